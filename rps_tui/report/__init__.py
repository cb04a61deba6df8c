"""HTML pages for print: the kit and the report."""
