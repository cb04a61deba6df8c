"""Draws figures as SVG: panels with two axes, and lines, areas and text on them.

We draw them ourselves because a class's report has dozens of figures, and a plotting library would
double the time that it takes.

All lengths are in points, measured down and right from the figure's top left corner.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from html import escape
from itertools import accumulate
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from rich.cells import cell_len

from rps_tui.drawing.axis import Axis
from rps_tui.inference.arrays import Ints

# Okabe and Ito's colours, which colour-blind readers can tell apart.
OUTCOME_COLOURS = ("#E69F00", "#CC79A7", "#0072B2")
PRIOR, SAMPLES, EXACT = "#808080", "#009E73", "#000000"
OBSERVER, PREDICTION = "#D55E00", "#0072B2"
UNTOLD = "#F7D5B8"
FAINT, GREY, PALE = "#DDDDDD", "#C8C8C8", "#7FCEB9"

# Text is 8 points high in every figure, so a figure's width decides how large the text looks.
WIDE = 518  # The page prints a figure at this size, so 8 points here are 8 points on paper.
NARROW = 236  # On a screen 360 px wide, 8 points here are over 11 px.
SLIDE, SLIDE_HEIGHT = 416, 234  # 16:9. On a slide 13.3 inches wide, 8 points here are 18.4.
TEXT_SIZE = 8

_UNITS = 10  # The file counts in whole tenths of a point, which keeps it small.
_TICK = 3
_DOT = 1 / _UNITS  # The length of a dot. A square one of no length is lost in print.
_UNDER_PANEL = 29  # For the ticks and the label of its x axis.
_KEY_ROW = 12
_NOT_IN_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")

Ticks = Mapping[float, str]  # A label for each of some values.


@dataclass(frozen=True)
class SvgFigure:
    """A report's figure as two SVG documents: one for paper and large screens, one for a phone."""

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
    """A drawing, built from the top down. Later marks cover earlier ones.

    `height` is how far down it has been filled so far.
    """

    def __init__(self, width: float) -> None:
        self.narrow, self.is_slide = width == NARROW, width == SLIDE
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

    def room(self, top: float, on_page: float) -> float:
        """The height for a panel at `top`: all that is left of a slide, or else `on_page`."""
        return SLIDE_HEIGHT - _UNDER_PANEL - top if self.is_slide else on_page

    def text(
        self,
        x: float,
        y: float,
        words: str,
        anchor: str = "middle",
        *,
        bold: bool = False,
        upwards: bool = False,
        size: float = TEXT_SIZE,
    ) -> None:
        """Write on the baseline y, with the "start", "middle" or "end" of the words at x."""
        if not words:
            return
        place = f'x="{_whole(x)}" y="{_whole(y)}" text-anchor="{anchor}"'
        if bold:
            place += ' font-weight="bold"'
        if size != TEXT_SIZE:
            place += f' font-size="{_whole(size)}"'
        if upwards:
            place += f' transform="rotate(-90 {_whole(x)} {_whole(y)})"'
        self._elements.append(f"<text {place}>{escape(_NOT_IN_XML.sub('', words))}</text>")

    def key(self, pens: Mapping[str, Pen]) -> None:
        """Add a key below what is drawn, on as many rows as it needs."""
        x = margin = self.left - 32.0
        self.height += _KEY_ROW
        for label, pen in pens.items():
            # A pen with ends makes a dot, a wide one a bar, and a thin one a line.
            length = _DOT if pen.ends else 9 if pen.width > 3 else 14
            mark = pen.width if pen.ends else length
            needed = mark + 4 + _text_width(label)
            if x > margin and x + needed > self.width:
                x, self.height = margin, self.height + _KEY_ROW
            start, y = x + (mark - length) / 2, self.height - 3
            self.strokes(start, y - 3, start + length, y - 3, pen)
            self.text(x + mark + 4, y, label, "start")
            x += needed + 9

    def svg(self) -> str:
        """Return the SVG document. Its background is white, so that it shows on a dark slide."""
        box = (SLIDE, SLIDE_HEIGHT) if self.is_slide else (self.width, self.height)
        size = (960, 540) if self.is_slide else box  # A slide of 13.3 by 7.5 inches, in points.
        width, height = _whole(box)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]:g}pt" '
            f'height="{size[1]:g}pt" viewBox="0 0 {width} {height}" '
            f'font-size="{TEXT_SIZE * _UNITS}" font-family="Helvetica, Arial, sans-serif" '
            'stroke-linejoin="round">'
            f'<rect width="{width}" height="{height}" fill="white"/>{"".join(self._elements)}</svg>'
        )


Draw = Callable[[Figure], str]  # Draws on a figure, and returns the caption.


def at_both_widths(draw: Draw) -> SvgFigure:
    """Draw a report's figure twice, since a wide one shrunk to a phone's screen has tiny text."""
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
    """Choose up to `most` round whole numbers from low to high, such as 0, 50 and 100."""
    return {tick: f"{tick:,.0f}" for tick in Axis(low, high, whole=True).ticks(most)}


def percent_ticks(high: float = 1, most: int = 5) -> dict[float, str]:
    """Choose up to `most` round probabilities from 0 to high, such as 0%, 50% and 100%."""
    return {tick: f"{100 * tick:.3g}%" for tick in Axis(0, high).ticks(most)}


def shortened(name: str, room: float, size: float = TEXT_SIZE) -> str:
    """Cut a name that is wider than `room` points, and end it with "…"."""
    if _text_width(name, size) <= room:
        return name
    widths = accumulate(_text_width(letter, size) for letter in name)
    return name[: sum(width <= room - size for width in widths)].rstrip() + "…"


def _text_width(text: str, size: float = TEXT_SIZE) -> float:
    """Guess how wide a text is, in points. We cannot know which font the reader will have."""

    def ems(letter: str) -> float:
        if letter in "MWmw@%ЖШЩЮ" or cell_len(letter) > 1:
            return 1
        if letter in " .,:;'fijlrt":
            return 0.35
        return 0.78 if letter.isupper() else 0.63

    return size * sum(map(ems, text))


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
