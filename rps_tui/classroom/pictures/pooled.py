"""The Pooled view: how many groups changed, then the evidence, then the strategies they found."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from rich.text import Text

from rps_tui import wording
from rps_tui.analysis import evidence
from rps_tui.classroom import answer as words
from rps_tui.drawing.axis import Axis, logarithmic, up_to
from rps_tui.drawing.gauges import bar
from rps_tui.drawing.layout import (
    Picture,
    centred_message,
    equal_columns,
    left_and_right,
    legend,
    wrapped,
)
from rps_tui.drawing.plot import Plot
from rps_tui.inference.pooled import Pooled
from rps_tui.views.verdict import level_style

_LEAST_PLOT_ROWS = 5
_MOST_PLOT_ROWS = 26


def pooled(
    found: Pooled,
    width: int,
    height: int,
    *,
    named: bool = False,
    climb: Mapping[int, float] | None = None,
    groups: int = 0,
    hint: str = "",
) -> Picture:
    """Draw the whole view. Until `named` is true no move is mentioned, and `hint` is shown.

    During a replay of `groups` groups, `climb` holds the log10 Bayes factor of the first so many.
    """
    if not found.playing:
        return centred_message([f"{words.headline(found)}."], width, height)
    top = wrapped(Text(words.headline(found), "strong"), width)
    bottom = _evidence(found, width)
    if not found.caveats:  # If nobody had Rock there was no free player, and no strategy to find.
        bottom += _strategies(found, named, hint, width)
    rows = min(height - len(top) - len(bottom), _MOST_PLOT_ROWS)
    if rows < _LEAST_PLOT_ROWS:
        return [*top, *bottom][:height]
    if rows > 12:
        rows, bottom = rows - 1, [Text(), *bottom]
    painters = [partial(_how_many, found)]
    if climb:
        painters.append(partial(_climb, climb, max(groups, *climb)))
    return [*top, *equal_columns(painters, width, rows), *bottom]


def _evidence(found: Pooled, width: int) -> Picture:
    style = level_style(evidence.level(found.log10_bayes_factor))
    lines = [Text(words.evidence_line(found), style), *map(Text, words.caveat_lines(found))]
    return [row for line in lines for row in wrapped(line, width)]


def _strategies(found: Pooled, named: bool, hint: str, width: int) -> Picture:
    """A bar for each strategy, as long as the expected number of groups that took it."""
    counts = words.strategies_found(found, named)
    pad, digits = max(len(label) for label, _ in counts), len(f"{found.playing:.1f}")
    rows = [
        Text.assemble(
            f"  {label:<{pad}} {count:{digits}.1f} groups ",
            bar(count / found.playing, width - pad - digits - 11, "draws"),
        )
        for label, count in counts
    ]
    title = Text("After the change, the free player…", "strong")
    return [left_and_right(title, Text("" if named else hint, "faint"), width), *rows]


def _how_many(found: Pooled, width: int, height: int) -> Picture:
    """The posterior of the number of groups that changed, with its 90% interval picked out."""
    count, pmf = words.changed_count(found), found.changed_pmf
    x = Axis(-0.5, found.playing + 0.5, "groups", whole=True)
    plot = Plot(width, height, x, up_to(pmf.max()))
    # Where several counts share a column, it shows the likeliest of them.
    at = (np.arange(plot.columns) + 0.5) / plot.columns * len(pmf)
    counts = at.astype(int)
    heights = pmf[counts]
    np.maximum.at(heights, plot.column_of(np.arange(len(pmf))), pmf)
    if plot.columns >= 3 * len(pmf):
        heights[np.diff(counts, append=len(pmf)) > 0] = 0  # A gap between neighbouring bars.
    inside = (counts >= count.low) & (counts <= count.high)
    inside[plot.column_of([count.low, count.high])] = True
    plot.smooth_bars(np.where(inside, 0, heights), "faint")
    plot.smooth_bars(np.where(inside, heights, 0), "draws")
    key = legend(("█", "draws", f"90%: {count.low:,} to {count.high:,}"))
    title = "How many groups changed?"
    return plot.picture(left_and_right(title, key, width) if width > 50 else title)


def _climb(climb: Mapping[int, float], groups: int, width: int, height: int) -> Picture:
    """The Bayes factor after each group of a replay."""
    x, y = [0, *climb], [0.0, *climb.values()]
    plot = Plot(width, height, Axis(0, groups, "groups", whole=True), logarithmic([1, *y]))
    plot.line(x, y, "draws")
    plot.write(int(plot.row_of(y[-1])), int(plot.column_of(x[-1])), "█", "draws")
    plot.horizontal_line(0, "faint")
    return plot.picture(f"Bayes factor after {wording.count(x[-1], 'group')}")
