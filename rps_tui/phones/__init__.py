"""The server for observers' phones, and its one page."""
