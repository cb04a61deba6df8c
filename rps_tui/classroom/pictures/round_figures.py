"""Figures that set several answers to "when?" one above another, on one axis of rounds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rps_tui import wording
from rps_tui.classroom.answers.answer import changed_count
from rps_tui.classroom.answers.story import Story
from rps_tui.classroom.answers.three_answers import When
from rps_tui.drawing import bins
from rps_tui.drawing.axis import Axis
from rps_tui.drawing.svg import (
    EXACT,
    GREY,
    OBSERVER,
    PALE,
    PREDICTION,
    PRIOR,
    SAMPLES,
    Figure,
    Panel,
    Pen,
    whole_ticks,
)
from rps_tui.game.session import Change
from rps_tui.inference.arrays import Floats, run_means
from rps_tui.inference.pooled import Pooled, PooledGroup

_LABEL = 13  # The height of a row's label, in points.
_CLASS_BARS, _GROUP_BARS = 20, 100  # At most so many across the axis.
_TALLEST = 0.92  # Of a histogram's row, so that no bar touches the label.
_LINE, _MIDDLE = Pen(PRIOR, 0.4), Pen(EXACT, 2)
_DOT_COLOURS = {"model": SAMPLES, "prediction": PREDICTION, "guess": OBSERVER}


@dataclass(frozen=True)
class _Rounds:
    """An axis of rounds from 0 to `last`, with a place for "no change" to the right of it."""

    figure: Figure
    last: int

    @property
    def no_change(self) -> float:
        return self.last * (1.27 if self.figure.narrow else 1.13)

    def place(self, change: Change) -> float:
        return self.no_change if change == "none" or change >= self.last else change

    def row(self, top: float, height: float, label: str) -> Panel:
        """Write a row's label, and return the panel under it. `height` is that of both."""
        self.figure.text(12, top + _LABEL - 3, label, "start", bold=True)
        panel = self._panel(top + _LABEL, height - _LABEL, Axis(0, 1))
        half = (self.no_change - self.last) / 2
        panel.strokes([0, self.no_change - half], 0, [self.last, self.no_change + half], 0, _LINE)
        return panel

    def finish(self, bottom: float) -> None:
        """Draw the axis under the last row."""
        ticks = whole_ticks(0, self.last, 3 if self.figure.narrow else 11)
        self._panel(bottom, 0, Axis(0, 1)).frame("", ticks | {self.no_change: "no change"}, {})

    def _panel(self, top: float, height: float, y: Axis) -> Panel:
        x = Axis(0, 1.7 * self.no_change - 0.7 * self.last, "The round after which play changed")
        return Panel(self.figure, x, y, top, height, 16, self.figure.width - 6)


def draw_when(when: When, pooled: Pooled, figure: Figure) -> str:
    """Draw the predictions, the class model and the players' word, as a histogram each."""
    last = len(pooled.k_pmf_given_change) + 1
    rounds, changed = _Rounds(figure, last), changed_count(pooled).median
    by_model = np.r_[changed * pooled.k_pmf_given_change, pooled.playing - changed]
    if when.games == "none":  # The rounds would then show only the prior.
        by_model = np.zeros(last)
    rows = [
        (when.you_predicted(), when.predicted, _counts(when.predictions, last), PREDICTION),
        (when.games_say(), when.games, by_model, SAMPLES),
        (when.players_say(), when.players, _counts(when.truths, last), OBSERVER),
    ]
    rows = [row for row in rows if row[1]]
    figure.key({"Taller bars hold more groups": Pen(GREY, 6), "The median": _MIDDLE})
    top = figure.height + 2
    each = figure.room(top, 56 * len(rows)) / len(rows)
    for i, (label, middle, counts, colour) in enumerate(rows):
        _histogram(rounds, top + i * each, each - 5, label.rstrip("."), counts, colour, middle)
    rounds.finish(top + len(rows) * each)
    return (
        "Each row has its own scale, and so has “no change”. The black mark is the median of the "
        "rounds, or stands at “no change” if that is the answer. A round past the end of the games "
        "counts as no change."
    )


def _counts(changes: Sequence[Change], last: int) -> Floats:
    """How many said each of the rounds 1 to last - 1, and then how many said no change."""
    places = [last if change == "none" else min(change, last) for change in changes]
    return np.bincount(np.array(places, dtype=int), minlength=last + 1)[1:].astype(float)


def _histogram(
    rounds: _Rounds,
    top: float,
    height: float,
    label: str,
    counts: Floats,
    colour: str,
    middle: Change | None,
) -> None:
    size = bins.step(rounds.last - 1, _CLASS_BARS)
    heights = np.add.reduceat(counts[:-1], np.arange(0, rounds.last - 1, size))
    panel = rounds.row(top, height, label)
    edges = bins.edges(rounds.last - 1, size)
    panel.area(*bins.outline(edges, _TALLEST * heights / (heights.max() or 1)), colour, 0.6)
    sides = rounds.no_change + np.array([-0.5, 0.5]) * min(size, rounds.last / 10)
    if counts.any():
        # This bar is a share of the row's groups. On the others' scale it would flatten them.
        share = _TALLEST * counts[-1:] / counts.sum()
        panel.area(*bins.outline(sides, share), colour, 0.6)
        above = float(panel.down(_TALLEST if middle == "none" else share[0])) - 3
        groups = wording.count(round(counts[-1]), "group")
        rounds.figure.text(float(panel.across(rounds.no_change)), above, groups)
    if middle:
        panel.strokes(rounds.place(middle), 0, rounds.place(middle), _TALLEST, _MIDDLE)


def draw_group(story: Story, pooled: PooledGroup, figure: Figure) -> str:
    """Draw one group: the class model's view of it, its prediction, its guess and the truth."""
    rounds, rows = _Rounds(figure, len(pooled.k_pmf_given_change) + 1), story.rows()
    has_bars = rows["model"][1] != "none"
    key = {"Each answer": Pen(PRIOR, 6, ends="round")}
    key |= {"The truth": _MIDDLE} if "truth" in rows else {}
    key |= {"The model's 90% interval": Pen(PALE, 6)} if has_bars else {}
    figure.key(key)
    top = figure.height + 2
    shares = [2 if has_bars and side == "model" else 1 for side in rows]
    unit = figure.room(top, 28 * sum(shares)) / sum(shares)
    for (side, (label, change)), share in zip(rows.items(), shares, strict=True):
        if side == "model" and not figure.narrow:
            label += f" (chance of a change: {wording.percent(pooled.p_change)})"
        # The spare room goes below the row's line, so that the line is nearest to its own label.
        panel = rounds.row(top, (share - 1) * unit + _LABEL + 4, label)
        top += share * unit
        if side == "model" and has_bars:
            _posterior(panel, pooled)
        if "truth" in rows:
            x, y = float(panel.across(rounds.place(rows["truth"][1]))), float(panel.down(0))
            figure.strokes(x, y - 5, x, y + 5, _MIDDLE)
        if side in _DOT_COLOURS:
            panel.dots(rounds.place(change), 0, Pen(_DOT_COLOURS[side], 6, ends="round"))
    rounds.finish(top)
    bars = " The bars show how likely each round is, if play changed." if has_bars else ""
    return f"The model here has learned from the whole class.{bars}"


def _posterior(panel: Panel, pooled: PooledGroup) -> None:
    """Draw how likely each round is, with the bars of the 90% interval in colour."""
    pmf = pooled.k_pmf_given_change
    size = bins.step(len(pmf), _GROUP_BARS)
    edges, heights = bins.edges(len(pmf), size), run_means(pmf, size)
    heights = heights / heights.max()
    panel.area(*bins.outline(edges, heights), GREY)
    if pooled.k_90:
        low, high = ((k - 1) // size for k in pooled.k_90)
        panel.area(*bins.outline(edges[low : high + 2], heights[low : high + 1]), PALE)
