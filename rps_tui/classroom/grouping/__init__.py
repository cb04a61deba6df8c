"""Sorts a class's records into games, and applies the instructor's decisions to them."""
