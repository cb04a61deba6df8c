"""Draws figures as SVG: panels with two axes, and lines, areas and text on them.

A class report has two figures a group. For twelve groups a plotting library needs about four
seconds, which is as long as all the rest of the report.

All lengths are in points, measured down and right from the figure's top left corner.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from rps_tui.drawing.axis import Axis
from rps_tui.inference.arrays import Ints

# Okabe and Ito's colours, which colour-blind readers can tell apart.
OUTCOME_COLOURS = ("#E69F00", "#CC79A7", "#0072B2")
PRIOR, SAMPLES, EXACT = "#808080", "#009E73", "#000000"
FAINT = "#DDDDDD"

# Every figure is drawn at both widths, since a wide one shrunk to a phone's screen has 5 px text.
WIDE = 518  # The page prints a figure at this size, so 8 points here are 8 points on paper.
NARROW = 236  # On a screen 360 px wide, 8 points here are over 11 px.

_UNITS = 10  # A point is so many of the file's units, which are whole numbers to keep it small.
_TICK = 3
_DOT = 1 / _UNITS  # The length of a dot. A square one of no length is lost in print.
_UNDER_PANEL = 29  # For the ticks and the label of its x axis.
_LETTER = 4.8  # About the width of a letter.

Ticks = Mapping[float, str]  # A label for each of some values.


@dataclass(frozen=True)
class SvgFigure:
    """A figure as two SVG documents: for paper, slides and large screens, and for a phone."""

    wide: str
    narrow: str
    caption: str


@dataclass(frozen=True)
class Pen:
    colour: str
    width: float
    dashes: tuple[float, float] | None = None  # The lengths of a dash and of a gap.
    ends: Literal["round", "square"] | None = None  # With ends, a very short line is a dot.

    def __str__(self) -> str:
        """As SVG attributes."""
        text = f'fill="none" stroke="{self.colour}" stroke-width="{self.width * _UNITS:.4g}"'
        if self.dashes:
            text += f' stroke-dasharray="{self.dashes[0] * _UNITS:g} {self.dashes[1] * _UNITS:g}"'
        if self.ends:
            text += f' stroke-linecap="{self.ends}"'
        return text


_AXIS_PEN = Pen(EXACT, 0.6)


class Figure:
    """A drawing. Later marks cover earlier ones, and it is as tall as its panels need."""

    def __init__(self, width: float) -> None:
        self.narrow = width == NARROW
        self.left, self.right = (44, width - 10) if self.narrow else (54, width - 14)  # Of a panel.
        self.width, self.height = width, 0.0
        self._elements: list[str] = []

    def strokes(self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, pen: Pen) -> None:
        """Draw separate straight lines."""
        x0, y0, x1, y1 = (_whole(part).ravel() for part in np.broadcast_arrays(x0, y0, x1, y1))
        # Each line is written as a move from the end of the last, then a step.
        moves = np.column_stack([x0 - np.r_[0, x1][:-1], y0 - np.r_[0, y1][:-1], x1 - x0, y1 - y0])
        path = "".join(f"m{x} {y}{_step(dx, dy)}" for x, y, dx, dy in moves.tolist())
        self._elements.append(f'<path d="{path}" {pen}/>')

    def line(self, x: ArrayLike, y: ArrayLike, pen: Pen) -> None:
        self._elements.append(f'<path d="{_joined(x, y)}" {pen}/>')

    def area(self, x: ArrayLike, y: ArrayLike, colour: str, opacity: float = 1) -> None:
        """Fill the polygon with these corners."""
        self._elements.append(f'<path d="{_joined(x, y)}z" fill="{colour}" opacity="{opacity}"/>')

    def panel(self, x: Axis, y: Axis, top: float, height: float) -> "Panel":
        """A panel as wide as the figure allows."""
        return Panel(self, x, y, top, height, self.left, self.right)

    def text(
        self,
        x: float,
        y: float,
        words: str,
        anchor: str = "middle",
        *,
        bold: bool = False,
        upwards: bool = False,
    ) -> None:
        """Write on the baseline y, with the "start", "middle" or "end" of the words at x."""
        if not words:
            return
        place = f'x="{_whole(x)}" y="{_whole(y)}" text-anchor="{anchor}"'
        if bold:
            place += ' font-weight="bold"'
        if upwards:
            place += f' transform="rotate(-90 {_whole(x)} {_whole(y)})"'
        self._elements.append(f"<text {place}>{escape(words)}</text>")

    def key(self, right: float, y: float, pens: Mapping[str, Pen]) -> None:
        """Write a legend that ends at `right`. The wider a pen, the shorter its mark."""
        for label, pen in reversed(list(pens.items())):
            start = right - _LETTER * len(label)
            self.text(start, y, label, "start")
            length = _DOT if pen.ends else np.interp(pen.width, [1, 5, 9], [14, 9, 1.5])
            end = start - (6 if pen.ends else 3)
            self.strokes(end - length, y - 3, end, y - 3, pen)
            right = end - length - (11 if pen.ends else 8)

    def svg(self) -> str:
        """As a document that needs nothing else, on white so that it shows on a dark slide."""
        width, height = _whole(self.width), _whole(self.height)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self.width:g}pt" '
            f'height="{self.height:g}pt" viewBox="0 0 {width} {height}" font-size="{8 * _UNITS}" '
            'font-family="Helvetica, Arial, sans-serif" stroke-linejoin="round">'
            f'<rect width="{width}" height="{height}" fill="white"/>{"".join(self._elements)}</svg>'
        )


def at_both_widths(draw: Callable[[Figure], str]) -> SvgFigure:
    """Call `draw` on a wide figure and on a narrow one. It returns a caption for both."""
    wide, narrow = Figure(WIDE), Figure(NARROW)
    caption = draw(wide)
    draw(narrow)
    return SvgFigure(wide.svg(), narrow.svg(), caption)


@dataclass(frozen=True)
class Panel:
    """A rectangle of a figure, whose marks are placed in the units of its two axes."""

    figure: Figure
    x: Axis
    y: Axis
    top: float
    height: float
    left: float
    right: float

    def across(self, x: ArrayLike) -> np.ndarray:
        """The points from the figure's left edge to these values of x."""
        return self.left + self.x.place(x) * (self.right - self.left)

    def down(self, y: ArrayLike) -> np.ndarray:
        """The points from the figure's top to these values of y."""
        return self.top + (1 - self.y.place(y)) * self.height

    def dots(self, x: ArrayLike, y: ArrayLike, pen: Pen) -> None:
        at, down = self.across(x), self.down(y)
        self.figure.strokes(at, down, at + _DOT, down, pen)

    def strokes(self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, pen: Pen) -> None:
        self.figure.strokes(self.across(x0), self.down(y0), self.across(x1), self.down(y1), pen)

    def line(self, x: ArrayLike, y: ArrayLike, pen: Pen) -> None:
        self.figure.line(self.across(x), self.down(y), pen)

    def area(self, x: ArrayLike, y: ArrayLike, colour: str, opacity: float = 1) -> None:
        self.figure.area(self.across(x), self.down(y), colour, opacity)

    def horizontal_line(self, y: float, pen: Pen) -> None:
        self.strokes(self.x.low, y, self.x.high, y, pen)

    def frame(self, title: str, x_ticks: Ticks, y_ticks: Ticks) -> None:
        """Draw the title, and both axes with their ticks and labels."""
        figure, left, bottom = self.figure, self.left, self.top + self.height
        figure.height = max(figure.height, bottom + _UNDER_PANEL)
        figure.text(left, self.top - 4, title, "start", bold=True)
        figure.line([left, left, self.right], [self.top, bottom, bottom], _AXIS_PEN)
        xs, ys = self.across(list(x_ticks)), self.down(list(y_ticks))
        figure.strokes(xs, bottom, xs, bottom + _TICK, _AXIS_PEN)
        figure.strokes(left - _TICK, ys, left, ys, _AXIS_PEN)
        for x, label in zip(xs, x_ticks.values(), strict=True):
            figure.text(x, bottom + 12, label)
        for y, label in zip(ys, y_ticks.values(), strict=True):
            figure.text(left - 5, y + 2.8, label, "end")
        figure.text((left + self.right) / 2, bottom + 23, self.x.label)
        digits = max((len(label) for label in y_ticks.values() if label[:1].isdigit()), default=0)
        figure.text(
            left - max(34, 10 + 5 * digits), self.top + self.height / 2, self.y.label, upwards=True
        )


def whole_ticks(low: int, high: int, most: int = 11) -> dict[float, str]:
    """At most so many round whole numbers from low to high."""
    return {tick: f"{tick:,.0f}" for tick in Axis(low, high, whole=True).ticks(most)}


def percent_ticks(high: float = 1, most: int = 5) -> dict[float, str]:
    """At most so many round probabilities from 0 to high."""
    return {tick: f"{100 * tick:.3g}%" for tick in Axis(0, high).ticks(most)}


def _whole(points: ArrayLike) -> Ints:
    return np.rint(np.multiply(points, _UNITS)).astype(np.int64)


def _joined(x: ArrayLike, y: ArrayLike) -> str:
    """SVG path data for a line through these points."""
    xs, ys = _whole(x), _whole(y)
    return f"M{xs[0]} {ys[0]}" + "".join(map(_step, np.diff(xs).tolist(), np.diff(ys).tolist()))


def _step(dx: int, dy: int) -> str:
    """The shortest SVG path command that draws this step."""
    if dx and dy:
        return f"l{dx} {dy}"
    return f"v{dy}" if dy else f"h{dx}"
