"""Plots of k: the paper's Figure 1."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from rich.text import Text

from rps_tui import wording
from rps_tui.charts.axis import Axis, up_to
from rps_tui.charts.gauges import bar, gauges
from rps_tui.charts.layout import Picture, centred_message, left_and_right, legend, side_by_side
from rps_tui.charts.plot import MARGIN, Plot, averaged
from rps_tui.charts.trace import trace
from rps_tui.game.session import Truth
from rps_tui.inference.arrays import Floats
from rps_tui.inference.chains import Draws
from rps_tui.inference.exact import Posterior

TOO_SHORT = "A change needs a round before it and a round after it."
_OUTLINES = (("•", "strong"), ("·", "faint"))


class Pmf(NamedTuple):
    name: str
    values: Floats  # For k = 1, ..., n - 1, and last for "no change seen".


def figure_one(
    model: Posterior, sweeps: Draws, burn_in: int, truth: Truth | None, width: int, height: int
) -> Picture:
    """`sweeps` includes the burn-in."""
    sampled, top = sweeps[burn_in:].k_pmf(model.n), max(height * 3 // 8, 5)
    if height < 11:  # One clear plot beats two cramped ones.
        return against_exact(model, sampled, truth, width, height)
    y = Axis(0, model.n, whole=True)
    real = truth.change if truth and isinstance(truth.change, int) else None
    title = Text.assemble(("Trace of k", "strong"), f", chain 1 ({model.n:,} is no change seen)")
    likely = _likely(model.k_pmf)
    return [
        *trace(sweeps.k[0], burn_in, y, likely, title, "draws", real, width, top),
        *against_exact(model, sampled, truth, width, height - top),
    ]


def against_exact(
    model: Posterior, sampled: Floats | None, truth: Truth | None, width: int, height: int
) -> Picture:
    pmfs = [Pmf("exact", model.k_pmf), Pmf("prior", np.exp(model.log_h))]
    if sampled is not None:
        pmfs.insert(0, Pmf("draws", sampled))
    # Scaled to the answer, so that the axis stands still while the draws come in.
    return k_plot("Round of the change", pmfs, width, height, truth, scale_from=len(pmfs) - 2)


def k_plot(
    title: str,
    pmfs: Sequence[Pmf],
    width: int,
    height: int,
    truth: Truth | None = None,
    scale_from: int = 0,
    mark: tuple[int, str] | None = None,
) -> Picture:
    """The first pmf as bars and the others as outlines, with "no change seen" on its own scale."""
    n = len(pmfs[0].values)
    if n < 2:
        return centred_message([TOO_SHORT], width, height)
    gauge_width = min(max(width // 5, 16), 30)
    plot_width = width - gauge_width - 2
    columns, x = plot_width - MARGIN - 1, rounds_axis(n)
    wanted = [k for pmf in pmfs if pmf.name != "prior" for k in _likely(pmf.values)]
    if wanted and n > 5 * columns and max(wanted) - min(wanted) < n / 10:
        # In a long game a sharp answer would be one bar, however sure or unsure it is.
        wanted += [mark[0]] if mark else []
        wanted += [truth.change] if truth and isinstance(truth.change, int) else []
        near = Axis(1, n - 1, whole=True).zoomed_to(np.clip(wanted, 1, n - 1))
        x, title = replace(x, low=near.low - 0.5, high=near.high + 0.5), f"{title}, close up"
    heights = [averaged(pmf.values[int(x.low) : int(x.high)], columns) for pmf in pmfs]
    y = up_to(max(values.max() for values in heights[scale_from:]))
    plot = Plot(plot_width, height, x, y)
    outlines = [_OUTLINES[pmf.name == "prior"] for pmf in pmfs[1:]]
    plot.bars(heights[0], "draws")
    for values, (glyph, style) in reversed(list(zip(heights[1:], outlines, strict=True))):
        plot.dots(values, glyph, style, behind=style == "faint")
    if mark and mark[0] < n:
        plot.vertical_line(mark[0], "strong", mark[1])
    mark_truth(plot, truth, n)

    marks = list(zip([("█", "draws"), *outlines], pmfs, strict=True))
    key = legend(*((glyph, style, pmf.name) for (glyph, style), pmf in marks))
    label = Text(title if len(title) + len(key) < plot_width or not outlines else "k", "strong")
    heading = left_and_right(label, key if outlines else "", plot_width)
    entries = [
        (pmf.name, pmf.values[-1], style) for (_, style), pmf in reversed(marks) if pmf.values.any()
    ]
    gauge = [Text("No change seen", "strong")]
    if height < 2 * len(entries) + 2:
        gauge += gauges(entries, gauge_width)
    else:
        for name, p, style in entries:
            gauge += [
                left_and_right(name, wording.percent(p), gauge_width),
                bar(p, gauge_width, style),
            ]
    if mark and mark[0] >= n:
        gauge.append(Text(f"▲ {mark[1]}", "strong"))
    if truth and (truth.change == "none" or (truth.change or 0) >= n):
        gauge.append(Text("▲ truth", "truth"))
    return side_by_side((plot.picture(heading), plot_width), (gauge[:height], gauge_width))


def _likely(pmf: Floats) -> list[int]:
    """The k at each end of the central 99.8%."""
    return (np.searchsorted(np.cumsum(pmf)[:-1], [0.001, 0.999]) + 1).tolist()


def rounds_axis(n: int) -> Axis:
    """For the n - 1 places where a change can be."""
    return Axis(0.5, n - 0.5, "round", whole=True)


def mark_truth(plot: Plot, truth: Truth | None, n: int) -> None:
    if truth and isinstance(truth.change, int) and truth.change < n:
        plot.vertical_line(truth.change, "truth", f"truth: {truth.change:,}", "┃")
