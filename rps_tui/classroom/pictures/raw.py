"""View 4: the free players' lead by round, and their wins, draws and losses."""

import math

from rich.text import Text

from rps_tui import wording
from rps_tui.classroom.answers.raw import RESULTS, RawPicture
from rps_tui.drawing.axis import Axis
from rps_tui.drawing.gauges import gauges
from rps_tui.drawing.layout import Picture, side_by_side
from rps_tui.drawing.plot import Plot

_LEAST_PLOT_ROWS = 5
_LEAST_LEAD = 5  # Wins. On a shorter axis, noise would look like a lead.


def raw(picture: RawPicture, width: int, height: int) -> Picture:
    """Draw the whole view."""
    half = (width - 2) // 2
    shares = side_by_side(
        (_shares("Before a change", picture.before, half), half),
        (_shares("After it", picture.after, half), half),
    )
    rows = height - len(shares) - 1
    return [*_lead(picture, width, rows), Text(), *shares] if rows >= _LEAST_PLOT_ROWS else shares


def _lead(picture: RawPicture, width: int, height: int) -> Picture:
    lead = picture.lead
    y = Axis(math.floor(min(*lead, -1)), math.ceil(max(*lead, _LEAST_LEAD)), whole=True)
    plot = Plot(width, height, Axis(0, len(lead) - 1, "round", whole=True), y)
    plot.line(range(len(lead)), lead, "draws")
    plot.horizontal_line(0, "faint")
    return plot.picture("The free player's lead: wins minus losses so far")


def _shares(title: str, counts: tuple[int, ...], width: int) -> Picture:
    rounds = sum(counts)
    heading = Text.assemble((title, "strong"), f": {wording.count(rounds, 'round')}")
    if not rounds:
        return [heading]
    styles = ("draws", "X", "faint")
    bars = [
        (name, n / rounds, style) for name, n, style in zip(RESULTS, counts, styles, strict=True)
    ]
    return [heading, *gauges(bars, width)]
