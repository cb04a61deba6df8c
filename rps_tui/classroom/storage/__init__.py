"""Saves the instructor's decisions, and the games that were typed or pasted."""
