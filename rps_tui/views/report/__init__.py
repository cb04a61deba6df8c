"""The report on one game, and its figures."""
