"""Makes a class's report, slides and table, and the kit to print."""
