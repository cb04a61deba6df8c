"""A plot: a title, two axes, and marks on a grid of character cells.

The tick labels stand in the axis line itself, since at 80x24 every row counts.
"""

from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike
from rich.text import Text

from rps_tui.charts import canvas
from rps_tui.charts.axis import Axis
from rps_tui.charts.layout import Picture, fit_width
from rps_tui.inference.arrays import Floats, Ints, run_means

RISING = " ▁▂▃▄▅▆▇█"
MARGIN = 6  # For the y ticks and the x label.


class Plot:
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

    def stretched(self, values: Floats) -> Floats:
        """Evenly spaced values, each repeated over the columns that it covers."""
        return values[((np.arange(self.columns) + 0.5) / self.columns * len(values)).astype(int)]

    def bars(self, heights: Floats, style: str) -> None:
        eighths = np.rint(self.y.place(self.stretched(heights)).clip(0, 1) * self.rows * 8)
        filled = (eighths - 8 * np.arange(self.rows)[:, None]).clip(0, 8).astype(int)
        self.glyphs[filled > 0] = np.array(list(RISING))[filled[filled > 0]]
        self.styles[filled > 0] = style

    def dots(self, heights: Floats, glyph: str, style: str, behind: bool = False) -> None:
        """An outline to hold against bars. Near zero it would only hide them, so it stops."""
        heights = self.stretched(heights)
        for column in np.flatnonzero(self.y.place(heights) * self.rows > 0.25):
            cell = self.row_of(heights[column]), column
            in_bar = self.glyphs[cell] in RISING[5:]
            if (behind or cell[0] == 0) and self.glyphs[cell] in RISING[1:5]:
                continue
            self.styles[cell] = f"ink_on_{self.styles[cell]}" if in_bar else style
            self.glyphs[cell] = glyph

    def line(self, x: ArrayLike, y: ArrayLike, style: str, joined: bool = True) -> None:
        rows = canvas.draw(self.x.place(x), self.y.place(y), self.columns, self.rows, joined)
        drawn = np.array([list(row) for row in reversed(rows)])
        self.glyphs[drawn != " "] = drawn[drawn != " "]
        self.styles[drawn != " "] = style

    def vertical_line(self, x: float, style: str, label: str = "", glyph: str = "┊") -> None:
        """A rule behind the other marks, with an arrow and a label at its top."""
        column = int(self.column_of(x))
        self._behind(np.s_[:, column], glyph, style)
        if label:
            leftwards = column + len(label) + 2 > self.columns
            text = f"{label} ▼" if leftwards else f"▼ {label}"
            self.write(self.rows - 1, column - len(text) + 1 if leftwards else column, text, style)

    def horizontal_line(self, y: float, style: str) -> None:
        self._behind(np.s_[int(self.row_of(y)), :], "┈", style)

    def write(self, row: int, column: int, text: str, style: str) -> None:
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
        return [*rows, self._x_axis()]

    def _behind(self, cells: tuple[slice | int, slice | int], glyph: str, style: str) -> None:
        empty = self.glyphs[cells] == " "
        self.glyphs[cells][empty], self.styles[cells][empty] = glyph, style

    def _x_axis(self) -> Text:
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


def averaged(values: Floats, most: int) -> Floats:
    """Means of equal runs of neighbours, so that no more than `most` values are left."""
    return run_means(values, -(-len(values) // max(most, 1)))
