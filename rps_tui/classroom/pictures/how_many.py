"""View 2: how many groups changed. Its details are the evidence and the strategies they found."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from rich.text import Text

from rps_tui import wording
from rps_tui.analysis import evidence
from rps_tui.classroom.answers import answer as words
from rps_tui.classroom.answers.three_answers import HowMany
from rps_tui.drawing.axis import Axis, logarithmic, up_to
from rps_tui.drawing.gauges import bar
from rps_tui.drawing.layout import (
    Picture,
    equal_columns,
    left_and_right,
    legend,
    wrapped,
)
from rps_tui.drawing.plot import Plot
from rps_tui.inference.pooled import Pooled
from rps_tui.views.verdict import level_style

_LEAST_PLOT_ROWS = 5
_MOST_PLOT_ROWS = 36
_ANOTHER_BAYES_FACTOR = (
    "This Bayes factor asks whether any group changed. It also uses the rules of the game, so even "
    "for one group it differs from the one in view 1."
)


def how_many_picture(
    found: Pooled,
    width: int,
    height: int,
    *,
    told: HowMany | None = None,
    details: bool = False,
    named: bool = False,
    climb: Mapping[int, float] | None = None,
    groups: int = 0,
) -> Picture:
    """Draw the posterior of the count, with what the players have `told` marked on it.

    `details` adds the evidence and the strategies, whose moves are mentioned only if `named`.
    During a replay of `groups` groups, `climb` holds the log10 Bayes factor of the first so many.
    """
    if not found.playing:
        return []
    bottom = _evidence(found, width) if details or climb else []
    if details and not found.caveats:  # If nobody had Rock, nobody had a strategy to find.
        bottom += _strategies(found, named, width)
    rows = min(height - len(bottom), _MOST_PLOT_ROWS)
    if rows < _LEAST_PLOT_ROWS:
        return bottom[:height]
    painters = [partial(_count, found, told)]
    if climb:
        painters.append(partial(_climb, climb, max(groups, *climb)))
    if rows > 10:
        return [Text(), *equal_columns(painters, width, rows - 1), *bottom]
    return [*equal_columns(painters, width, rows), *bottom]


def _evidence(found: Pooled, width: int) -> Picture:
    style = level_style(evidence.level(found.log10_bayes_factor))
    lines = Text(words.evidence_line(found), style), Text(_ANOTHER_BAYES_FACTOR, "faint")
    return [row for line in lines for row in wrapped(line, width)]


def _strategies(found: Pooled, named: bool, width: int) -> Picture:
    """Draw a bar for each strategy, as long as the expected number of groups that took it."""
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
    hint = Text("" if named else "n names the moves", "faint")
    return [left_and_right(title, hint, width), *rows, Text(words.WHO_IS_FREE, "faint")]


def _count(found: Pooled, told: HowMany | None, width: int, height: int) -> Picture:
    """Draw the posterior of the number of groups that changed, with its 90% interval in colour."""
    count, pmf = words.changed_count(found), found.changed_pmf
    x = Axis(-0.5, found.playing + 0.5, "groups", whole=True)
    # Two rows stay free for the players' mark, so that the bars do not move when it comes.
    plot = Plot(width, height, x, up_to(pmf.max(), (height - 2) // 2))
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
    keys = [("█", "draws", "90% interval")]
    if told and told.players is not None:
        so_far = " so far" if told.not_told else ""
        plot.vertical_line(told.players, "truth", f"The players say {told.players:,}{so_far}", "┃")
        if told.not_told:
            plot.shade(told.players, told.players_at_most, "truth")
            keys.append(("░", "truth", told.could_rise()))
    title = "The chance of each number"
    while keys and len(title) + legend(*keys).cell_len >= width:
        del keys[0]
    return plot.picture(left_and_right(title, legend(*keys), width))


def _climb(climb: Mapping[int, float], groups: int, width: int, height: int) -> Picture:
    """Draw the Bayes factor after each group of a replay."""
    x, y = [0, *climb], [0.0, *climb.values()]
    plot = Plot(width, height, Axis(0, groups, "groups", whole=True), logarithmic([1, *y]))
    plot.line(x, y, "draws")
    plot.write(int(plot.row_of(y[-1])), int(plot.column_of(x[-1])), "█", "draws")
    plot.horizontal_line(0, "faint")
    return plot.picture(f"Bayes factor after {wording.count(x[-1], 'group')}")
