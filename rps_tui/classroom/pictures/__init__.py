"""The class's pictures, for the terminal and the report."""
