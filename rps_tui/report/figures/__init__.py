"""The figures of a report, as SVG. No text of a user's ever goes into one."""
