"""What the screens share, and changes during a lesson. Nothing here draws."""
