"""The joining screen for phones, and the server's life inside the app."""
