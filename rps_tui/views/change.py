"""Plots of k, the last round before the change: the paper's Figure 1."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from rich.text import Text

from rps_tui import wording
from rps_tui.analysis.verdict import TOO_SHORT
from rps_tui.drawing.axis import Axis, up_to
from rps_tui.drawing.gauges import bar, gauges
from rps_tui.drawing.layout import Picture, centred_message, left_and_right, legend, side_by_side
from rps_tui.drawing.plot import MARGIN, Plot
from rps_tui.drawing.resampling import averaged
from rps_tui.game.outcomes import OUTCOMES
from rps_tui.game.session import Truth
from rps_tui.inference.arrays import Floats, Ints
from rps_tui.inference.chains import Draws
from rps_tui.inference.exact import Posterior
from rps_tui.views.outcomes import outcome_rows
from rps_tui.views.trace import trace

# The ways to draw a pmf, as they appear in a legend.
BARS, SMOOTH_BARS, DOTS, DASHES = "█", "▇", "•", "─"
_TRACE_FROM = 16  # Rows. Below this, one clear plot beats two cramped ones.
_OUTCOMES_FROM = 9
_LEAST_GAUGE, _MOST_GAUGE = 14, 30  # Columns.


class Pmf(NamedTuple):
    """A distribution of k, and how to draw it."""

    name: str
    values: Floats  # For k = 1, ..., n - 1, and last for "no change seen".
    glyph: str = BARS
    style: str = "draws"


def figure_one(
    model: Posterior,
    sweeps: Draws,
    burn_in: int,
    truth: Truth | None,
    width: int,
    height: int,
    hidden: bool = False,
    in_class: bool = False,
) -> Picture:
    """Draw the histogram of k over the outcomes, then its trace. `sweeps` includes the burn-in.

    While the verdict is `hidden`, so is the posterior chance of no change. `in_class` means that
    the class's answer stands above, so the title says that this plot is the game on its own.
    """
    sampled = sweeps[burn_in:].k_pmf(model.n)
    if height < _TRACE_FROM or model.n < 2:
        return against_exact(model, sampled, truth, width, height, BARS, hidden, in_class)
    rows = max(height // 3, 5)
    y = Axis(0, model.n, whole=True)
    title = Text.assemble(
        ("Trace of k", "strong"), f": chain 1's latest samples ({model.n:,} means no change seen)"
    )
    likely, real = _likely(model.k_pmf), true_round(truth)
    return [
        *against_exact(model, sampled, truth, width, height - rows, BARS, hidden, in_class),
        *trace(sweeps.k[0], burn_in, y, likely, title, "draws", real, width, rows),
    ]


def against_exact(
    model: Posterior,
    sampled: Floats | None,
    truth: Truth | None,
    width: int,
    height: int,
    bars: str = SMOOTH_BARS,
    hidden: bool = False,
    in_class: bool = False,
) -> Picture:
    """Draw the exact posterior of k and its prior, with the samples of k if there are any.

    A live plot passes BARS, which plotext draws. The default needs no slow import of plotext.
    """
    pmfs = [Pmf("exact", model.k_pmf, SMOOTH_BARS)]
    if sampled is not None:
        pmfs = [Pmf("samples", sampled, bars), Pmf("exact", model.k_pmf, DOTS, "strong")]
    pmfs.append(Pmf("prior", np.exp(model.log_h), DASHES, "faint"))
    codes = model.codes if height >= _OUTCOMES_FROM else None
    title, short = "Round of the change, k", "k"
    if in_class:
        title, short = "This game on its own: k", "On its own"
    return k_plot(title, pmfs, width, height, truth, short_title=short, codes=codes, hidden=hidden)


def k_plot(
    title: str,
    pmfs: Sequence[Pmf],
    width: int,
    height: int,
    truth: Truth | None = None,
    *,
    short_title: str = "k",
    mark: tuple[int, str] | None = None,
    codes: Ints | None = None,
    hidden: bool = False,
) -> Picture:
    """Draw distributions of k on one axis, with "no change seen" as gauges on their own scale.

    `mark` is a k to point at, with its label. With `codes`, the game's outcomes stand under the
    axis. With `hidden`, only the last pmf, the prior, has its gauge.
    """
    n = len(pmfs[0].values)
    if n < 2:
        return centred_message([TOO_SHORT], width, height)
    plot_width = k_plot_width(n, width)
    near = close_up(pmfs, [mark[0] if mark else None, true_round(truth)], plot_width - MARGIN - 1)
    rows = height if codes is None else height - len(OUTCOMES)
    plot = _histograms(pmfs, near or rounds_axis(n), plot_width, rows)
    if mark and mark[0] < n:
        plot.vertical_line(mark[0], "strong", mark[1])
    mark_truth(plot, truth, n)
    ending = ", close up" if near else ""
    picture = plot.picture(_heading(title + ending, short_title + ending, pmfs, plot_width))
    if codes is not None:
        picture += outcome_rows(codes, plot)

    gauge_width = width - plot_width - 2
    gauge = no_change_gauges(pmfs[-1:] if hidden else pmfs, truth, gauge_width, height)
    if hidden:
        gauge.append(Text("v shows more", "faint"))
    if mark and mark[0] >= n:
        gauge.append(Text(f"▲ {mark[1]}", "strong"))
    return side_by_side((picture, plot_width), (gauge[:height], gauge_width))


def _histograms(pmfs: Sequence[Pmf], x: Axis, width: int, height: int) -> Plot:
    """Draw each pmf in its own way, over the rounds on the axis."""
    columns = width - MARGIN - 1
    # Round n is on the axis for its outcome; no change can be seen after it.
    shown = [np.append(pmf.values[:-1], 0)[int(x.low) : int(x.high)] for pmf in pmfs]
    heights = [
        averaged(values, columns if pmf.glyph == SMOOTH_BARS else 2 * columns)
        for values, pmf in zip(shown, pmfs, strict=True)
    ]
    if any(pmf.glyph == DOTS for pmf in pmfs):
        # The samples do not set the scale, so that the axis stands still while they come in.
        y = up_to(max(values.max() for values in heights[1:]), height - 2)
    else:
        y = up_to(max(values.max() for values in heights))
    plot = Plot(width, height, x, y)
    draw = {BARS: plot.bars, SMOOTH_BARS: plot.smooth_bars, DOTS: plot.dots, DASHES: plot.dashes}
    for values, pmf in zip(heights, pmfs, strict=True):
        draw[pmf.glyph](values, pmf.style)
    return plot


def _heading(title: str, short_title: str, pmfs: Sequence[Pmf], width: int) -> Text:
    """Write the title, and a legend for several pmfs. If both do not fit, use `short_title`."""
    if len(pmfs) == 1:
        return Text(title, "strong")
    key = legend(*((pmf.glyph, pmf.style, pmf.name) for pmf in pmfs))
    fits = len(title) + len(key) < width
    return left_and_right(Text(title if fits else short_title, "strong"), key, width)


def close_up(pmfs: Sequence[Pmf], marked: Sequence[int | None], columns: int) -> Axis | None:
    """Zoom in on a narrow peak in a long game, which would be only one bar. None if not needed."""
    n = len(pmfs[0].values)
    answers = [pmf.values for pmf in pmfs if pmf.name != "prior" and pmf.values.any()]
    wanted = [k for values in answers for k in _likely(values)]
    if not wanted or n <= 5 * columns or max(wanted) - min(wanted) >= n / 10:
        return None
    wanted += [k for k in marked if k]
    near = Axis(1, n, whole=True).zoomed_to(np.clip(wanted, 1, n - 1))
    return replace(rounds_axis(n), low=near.low - 0.5, high=near.high + 0.5)


def k_plot_width(n: int, width: int) -> int:
    """Return how much of the width `k_plot` gives to its histogram, axis included.

    Where that costs little, each round gets a whole number of half columns, so bars are equal.
    """
    most = max(width - _LEAST_GAUGE - 2 - MARGIN - 1, 1)
    even = (2 * most // n * n + 1) // 2
    usual = max(width - min(max(width // 5, _LEAST_GAUGE), _MOST_GAUGE) - 2 - MARGIN - 1, 1)
    return MARGIN + 1 + (even if even >= 0.8 * usual else usual)


def no_change_gauges(pmfs: Sequence[Pmf], truth: Truth | None, width: int, height: int) -> Picture:
    """Draw each pmf's chance that no change is seen, and point there if that is the truth."""
    entries = [(pmf.name, pmf.values[-1], pmf.style) for pmf in pmfs if pmf.values.any()]
    picture = [Text("No change seen", "strong")]
    if height < 2 * len(entries) + 2:
        picture += gauges(entries, width)
    else:
        for name, p, style in entries:
            picture += [left_and_right(name, wording.percent(p), width), bar(p, width, style)]
    if truth and (truth.change == "none" or (true_round(truth) or 0) >= len(pmfs[0].values)):
        picture.append(Text("▲ truth", "truth"))
    return picture


def _likely(pmf: Floats) -> list[int]:
    """Return the k at each end of the central 99.8%."""
    return (np.searchsorted(np.cumsum(pmf)[:-1], [0.001, 0.999]) + 1).tolist()


def rounds_axis(n: int) -> Axis:
    """Return an axis on which rounds 1 to n have equal room."""
    return Axis(0.5, n + 0.5, "round", whole=True)


def true_round(truth: Truth | None) -> int | None:
    """Return the real k, if there was a change and it is known."""
    return truth.change if truth and isinstance(truth.change, int) else None


def mark_truth(plot: Plot, truth: Truth | None, n: int) -> None:
    """Draw a labelled line at the real k, if it falls within the n rounds."""
    real = true_round(truth)
    if real is not None and real < n:
        plot.vertical_line(real, "truth", f"truth: {real:,}", "┃")
