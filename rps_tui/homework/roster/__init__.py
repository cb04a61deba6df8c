"""Reads the class list."""
