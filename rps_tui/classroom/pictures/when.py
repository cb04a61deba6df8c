"""View 5: the predictions, the model's answer and the players' word, over one axis of rounds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rich.text import Text

from rps_tui import wording
from rps_tui.classroom.answers.answer import changed_count
from rps_tui.classroom.answers.three_answers import When
from rps_tui.drawing.axis import Axis
from rps_tui.drawing.gauges import sparkline
from rps_tui.drawing.layout import Picture, centred, fit_height, side_by_side
from rps_tui.drawing.plot import Plot
from rps_tui.game.session import PLANNED, Change
from rps_tui.inference.arrays import Floats, Ints
from rps_tui.inference.pooled import Pooled

_LABEL_WIDTH = 11
_NO_CHANGE = "no change"
_NO_CHANGE_WIDTH = len(_NO_CHANGE) + 2
_MOST_BARS = 21  # So 100 rounds get a bar for every five.
_TALLEST_BAND = 12


@dataclass(frozen=True, eq=False)
class _Band:
    """One of the three histograms."""

    label: tuple[str, str]  # On two rows.
    style: str
    median: Change | None
    rounds: Ints
    groups: Floats  # How many changed after each of those rounds. The model's are fractions.
    no_change: int  # How many groups did not.
    if_empty: str

    @property
    def marker_style(self) -> str:
        return "chosen" if self.style == "strong" else f"chosen_{self.style}"


def three_timings(found: When, pooled: Pooled, length: int, width: int, height: int) -> Picture:
    """Draw the three histograms with their medians marked. `length` is a typical game's."""
    bands = _bands(found, pooled)
    medians = [band.median for band in bands if isinstance(band.median, int)]
    named = [*bands[0].rounds.clip(max=PLANNED), *bands[2].rounds]
    axis = Axis(0, int(max(length, 10, *medians, *named)), "round", whole=True)
    each = min((height - 2) // len(bands), _TALLEST_BAND)
    plot_width = width - _NO_CHANGE_WIDTH
    if each < 2 or plot_width < 2 * _LABEL_WIDTH:
        return []
    plots = [_histogram(band, axis, plot_width, each) for band in bands]
    for at, band in enumerate(bands):
        if isinstance(band.median, int):  # Its line goes on down to the axis.
            for lower in plots[at:]:
                lower.vertical_line(band.median, band.style)
    rows = [row for band, plot in zip(bands, plots, strict=True) for row in _band_rows(band, plot)]
    rows.append(Text.assemble(plots[0].x_axis(), _NO_CHANGE.rjust(_NO_CHANGE_WIDTH)))
    key = "Taller bars hold more groups. ▼ marks the median."
    if any(band.rounds.max(initial=0) > axis.high for band in bands):
        key += " The last bar has later rounds."
    return [Text()] * (height > len(rows) + 1) + rows + [centred(Text(key, "faint"), width)]


def _bands(found: When, pooled: Pooled) -> list[_Band]:
    predictions, truths = _counted(found.predictions), _counted(found.truths)
    games = _expected(found, pooled)
    return [
        _Band(("You", "predicted"), "strong", found.predicted, *predictions, "No predictions."),
        _Band(("The games", "say"), "draws", found.games, *games, "No clear change."),
        _Band(("The players", "say"), "truth", found.players, *truths, "Not told yet."),
    ]


def _counted(changes: Sequence[Change]) -> tuple[Ints, Floats, int]:
    rounds = np.array([change for change in changes if change != "none"], dtype=np.int64)
    return rounds, np.ones(len(rounds)), len(changes) - len(rounds)


def _expected(found: When, pooled: Pooled) -> tuple[Ints, Floats, int]:
    """Spread the groups that the model thinks changed over the rounds at which they may have."""
    if not isinstance(found.games, int):
        return _counted(())
    pmf, changed = pooled.k_pmf_given_change, changed_count(pooled).median
    return np.arange(1, len(pmf) + 1), changed * pmf, pooled.playing - changed


def _histogram(band: _Band, axis: Axis, width: int, height: int) -> Plot:
    # Above the tallest bar there is a small gap, and then a row for the median's label.
    y = Axis(0, height / (height - 1.25), write=lambda _: "")
    plot = Plot(width, height + 2, axis, y, _LABEL_WIDTH)
    # Bars are centred on round numbers, because those are what people say.
    centres = axis.ticks(min(_MOST_BARS, plot.columns // 2))
    step, last = centres[1], len(centres) - 1

    def bar_of(rounds: Ints | Floats) -> Ints:
        return np.minimum((rounds / step + 0.5).astype(np.int64), last)

    bars = np.bincount(bar_of(band.rounds), band.groups, len(centres))
    heights = bars / max(bars.max(), 1e-9)
    heights[bars >= 1] = heights[bars >= 1].clip(min=y.high / height / 8)  # One group still shows.
    round_at_column = (np.arange(plot.columns) + 0.5) / plot.columns * axis.high
    plot.smooth_bars(heights[bar_of(round_at_column)], band.style)
    if not (bars.any() or band.no_change):
        plot.write((height - 1) // 2, plot.columns - len(band.if_empty) - 1, band.if_empty, "faint")
    return plot


def _band_rows(band: _Band, plot: Plot) -> Picture:
    """Label a band's median, and put its name at the left and "no change" at the right."""
    if isinstance(band.median, int):
        column, label = int(plot.column_of(band.median)), f" {band.median:,} "
        start = column if column + len(label) < plot.columns else column - len(label)
        plot.write(
            plot.rows - 1, start, f"▼{label}" if start == column else f"{label}▼", band.marker_style
        )
    for empty in np.flatnonzero(plot.glyphs[0] == " "):
        plot.write(0, int(empty), "_", "faint")
    name = [Text()] * ((plot.rows - 1) // 2) + [Text(word, band.style) for word in band.label]
    bars = [row[_LABEL_WIDTH:] for row in plot.picture("")[1:-1]]
    return side_by_side(
        (fit_height(name, plot.rows), _LABEL_WIDTH),
        (bars, plot.width - _LABEL_WIDTH),
        (_no_change_bar(band, plot.rows), _NO_CHANGE_WIDTH),
        gap=0,
    )


def _no_change_bar(band: _Band, rows: int) -> Picture:
    """Draw the share of the groups that have no change as a bar, with their number on top.

    It has its own scale. On the histogram's, it would flatten the bars of five rounds each.
    """
    if not (band.no_change or band.groups.any()):
        return []
    share = band.no_change / (band.no_change + band.groups.sum())
    bar = sparkline(np.array([share]), len(_NO_CHANGE) - 2, rows - 1, band.style)
    style = band.marker_style if band.median == "none" else band.style
    count = Text(wording.count(band.no_change, "group"), style)
    column = [count, *(row for row in bar if row.plain.strip())]
    column = [Text()] * (rows - len(column)) + column
    return [Text.assemble(" ", centred(row, _NO_CHANGE_WIDTH - 1)) for row in column]
