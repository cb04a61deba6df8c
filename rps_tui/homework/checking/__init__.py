"""Compares draws with the exact posterior, and names the mistake behind wrong ones."""
