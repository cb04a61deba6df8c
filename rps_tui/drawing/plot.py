"""A plot: a title, two axes, and marks on a grid of character cells.

The tick labels stand in the axis line itself, since at 80x24 every row counts.
"""

from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike
from rich.text import Text

from rps_tui.drawing import canvas
from rps_tui.drawing.axis import Axis
from rps_tui.drawing.gauges import sparkline
from rps_tui.drawing.layout import Picture, fit_width
from rps_tui.drawing.resampling import averaged, stretched
from rps_tui.inference.arrays import Floats, Ints

MARGIN = 6  # For the y ticks and the x label.


class Plot:
    """A grid of cells to draw on. Of its height, the title and the x axis take a row each."""

    def __init__(self, width: int, height: int, x: Axis, y: Axis, margin: int = MARGIN) -> None:
        self.width, self.x, self.y = width, x, y
        self.rows = max(height - 2, 1)
        for most in range(6, 1, -1):  # As many as leave a row between them.
            ticks = y.ticks(most)
            if np.all(np.diff(self.row_of(ticks)) > 1):
                break
        self._y_ticks = {int(self.row_of(tick)): y.write(tick) for tick in ticks}
        self.margin = max(margin, *map(len, self._y_ticks.values()))
        self.columns = max(width - self.margin - 1, 1)
        # Row 0 is at the bottom.
        self.glyphs = np.full((self.rows, self.columns), " ")
        self.styles = np.full((self.rows, self.columns), "", dtype=object)

    def row_of(self, y: ArrayLike) -> Ints:
        return (self.y.place(y) * self.rows).clip(0, self.rows - 1).astype(np.int64)

    def column_of(self, x: ArrayLike) -> Ints:
        return (self.x.place(x) * self.columns).clip(0, self.columns - 1).astype(np.int64)

    def bars(self, heights: Floats, style: str) -> None:
        """Draw a histogram across the x axis. There is room for two bars a column."""
        heights = self.y.place(averaged(heights, 2 * self.columns))
        self._paste(canvas.bars(heights, self.columns, self.rows), style)

    def smooth_bars(self, heights: Floats, style: str) -> None:
        """Draw a distribution with one bar in each column, to the nearest eighth of a row."""
        rows = sparkline(self.y.place(heights), self.columns, self.rows, style)
        self._paste([row.plain for row in rows], style)

    def dots(self, heights: Floats, style: str) -> None:
        """Draw a second histogram as one dot in each column, where the top of its bar would be.

        A dot is left out if its bar would be too low to see, or if it would hide a whole bar.
        """
        halves = stretched(averaged(heights, 2 * self.columns), 2 * self.columns)
        steps = np.rint(self.y.place(halves.reshape(-1, 2).max(axis=1)) * 2 * self.rows)
        for column in np.flatnonzero(steps):
            cell = min(int(steps[column]) // 2, self.rows - 1), int(column)
            under = self.glyphs[cell]
            if cell[0] > 0 or under == " ":
                self.glyphs[cell] = "•"
                self.styles[cell] = f"ink_on_{self.styles[cell]}" if under == "█" else style

    def dashes(self, heights: Floats, style: str) -> None:
        """Draw a curve as a dash a column, behind the other marks."""
        heights = stretched(averaged(heights, self.columns), self.columns)
        for column, at in enumerate((self.y.place(heights) * self.rows).tolist()):
            if 0.1 < at < self.rows and self.glyphs[int(at), column] == " ":
                self.write(int(at), column, "─" if at % 1 > 0.3 else "_", style)

    def line(self, x: ArrayLike, y: ArrayLike, style: str, joined: bool = True) -> None:
        rows = canvas.line(self.x.place(x), self.y.place(y), self.columns, self.rows, joined)
        self._paste(rows, style)

    def vertical_line(self, x: float, style: str, label: str = "", glyph: str = "┊") -> None:
        """Draw a vertical line behind the other marks. Its label goes where it hides the least."""
        column = int(self.column_of(x))
        self._behind(np.s_[:, column], glyph, style)
        if not label:
            return
        places = [
            (row, start, text)
            for row in range(self.rows - 1, max(self.rows - 3, -1), -1)
            for start, text in ((column, f"▼ {label}"), (column - len(label) - 1, f"{label} ▼"))
        ]
        row, start, text = min(places, key=lambda place: self._covered(*place))
        if self.rows > 1 and not 0 <= start <= self.columns - len(text):
            # It fits on neither side of the arrow, so it goes above.
            self.write(self.rows - 2, column, "▼", style)
            start = max(min(column - len(label) // 2, self.columns - len(label)), 0)
            row, text = self.rows - 1, label
        self.write(row, start, text, style)

    def shade(self, low: float, high: float, style: str) -> None:
        """Shade the columns from x = low to high, behind the other marks and under the top row."""
        self._behind(np.s_[:-1, int(self.column_of(low)) : self.column_of(high) + 1], "░", style)

    def _covered(self, row: int, start: int, text: str) -> int:
        """Count the marks that a label would hide here, and its characters that would be cut."""
        under = self.glyphs[row, max(start, 0) : start + len(text)]
        return int((under != " ").sum()) + 2 * (len(text) - len(under))

    def horizontal_line(self, y: float, style: str) -> None:
        self._behind(np.s_[int(self.row_of(y)), :], "┈", style)

    def write(self, row: int, column: int, text: str, style: str) -> None:
        """Put text on the grid, dropping what falls off either side. Row 0 is the lowest."""
        for at, glyph in enumerate(text, column):
            if 0 <= at < self.columns:
                self.glyphs[row, at], self.styles[row, at] = glyph, style

    def picture(self, title: Text | str) -> Picture:
        rows = [fit_width(title, self.width)]
        for row in reversed(range(self.rows)):
            tick = self._y_ticks.get(row, "")
            text = Text.assemble(tick.rjust(self.margin), ("┤" if tick else "│", "faint"))
            cells = zip(self.styles[row], self.glyphs[row].tolist(), strict=True)
            for style, run in groupby(cells, key=lambda cell: cell[0]):
                text.append("".join(glyph for _, glyph in run), style)
            rows.append(text)
        return [*rows, self.x_axis()]

    def _paste(self, rows: list[str], style: str) -> None:
        drawn = np.array([list(row) for row in reversed(rows)])
        self.glyphs[drawn != " "] = drawn[drawn != " "]
        self.styles[drawn != " "] = style

    def _behind(self, cells: tuple[slice | int, slice | int], glyph: str, style: str) -> None:
        empty = self.glyphs[cells] == " "
        self.glyphs[cells][empty], self.styles[cells][empty] = glyph, style

    def x_axis(self) -> Text:
        """Draw the bottom row: the axis's label, then its line with the ticks written in it."""
        usual = round(np.mean([len(self.x.write(tick)) for tick in self.x.ticks(6)]))
        text = Text.assemble(self.x.label[: self.margin].rjust(self.margin), ("└", "faint"))
        used = 0
        for tick in self.x.ticks(min(max(self.columns // (usual + 3), 2), 11)):
            label = self.x.write(tick)
            start = max(int(self.column_of(tick)) - len(label) // 2, 0)
            start = min(start, self.columns - len(label))
            if start >= used + (used > 0):
                text.append("─" * (start - used), "faint").append(label)
                used = start + len(label)
        return text.append("─" * (self.columns - used), "faint")
