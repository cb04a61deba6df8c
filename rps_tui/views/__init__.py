"""One game's pictures in the terminal, and its report."""
