"""Drawing: axes, and the primitives of the terminal's plots, SVG and HTML pages."""
