"""The tour for a student who learns alone."""
