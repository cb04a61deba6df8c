"""Score sheets: anything but a session that holds outcomes."""
