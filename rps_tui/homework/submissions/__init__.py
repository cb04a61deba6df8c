"""Lists the files that a class handed in, and finds out whose each one is."""
