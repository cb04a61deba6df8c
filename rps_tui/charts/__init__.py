"""Numbers in, Rich text out."""
