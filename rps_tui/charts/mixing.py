"""The chains side by side, and what they are worth."""

from functools import partial

import numpy as np
from rich.text import Text

from rps_tui import wording
from rps_tui.analysis.mixing import LAGS, Mixing
from rps_tui.charts.axis import Axis, logarithmic
from rps_tui.charts.layout import Picture, equal_columns, side_by_side
from rps_tui.charts.plot import Plot
from rps_tui.inference.chains import Draws

_TABLE_WIDTH = 19


def mixing(found: Mixing, draws: Draws, n: int, width: int, height: int) -> Picture:
    bottom = max(height // 2, 8)
    shown = min(len(draws.k), max(width // 19, 1), 4)
    chains = [partial(_chain, draws, chain, n) for chain in range(shown)]
    rest = width - _TABLE_WIDTH - 2
    plots = equal_columns([partial(_autocorrelation, found), partial(_gaps, found)], rest, bottom)
    return [
        *equal_columns(chains, width, max(height - bottom, 3)),
        *side_by_side((_table(found), _TABLE_WIDTH), (plots, rest)),
    ]


def _chain(draws: Draws, chain: int, n: int, width: int, height: int) -> Picture:
    x, y = Axis(0, len(draws), "draw", whole=True), Axis(0, max(n, 1), whole=True)
    plot = Plot(width, height, x, y, margin=4)
    at = np.unique(np.linspace(0, len(draws) - 1, plot.columns * 8).astype(int))
    plot.line(at + 0.5, draws.k[chain, at], "draws", joined=False)
    return plot.picture(Text(f"k, chain {chain + 1} of {len(draws.k)}", "strong"))


def _table(found: Mixing) -> Picture:
    rows = [Text(f"{'':4}{'ESS':>8}{'R-hat':>7}", "strong")]
    for parameter in found.parameters:
        ess, rhat = wording.estimate(parameter.ess, ",.0f"), wording.estimate(parameter.rhat, ".2f")
        style = "bad" if (parameter.rhat or 1) > 1.1 else ""
        rows.append(Text.assemble(f"{parameter.name:4}{ess:>8}", (f"{rhat:>7}", style)))
    return rows


def _autocorrelation(found: Mixing, width: int, height: int) -> Picture:
    lags = min(LAGS, max(width - 6, 1), len(found.k_autocorrelation))
    plot = Plot(width, height, Axis(-0.5, lags - 0.5, "lag", whole=True), Axis(0, 1), margin=4)
    plot.bars(found.k_autocorrelation[:lags], "draws")
    return plot.picture(Text("Autocorrelation of k", "strong"))


def _gaps(found: Mixing, width: int, height: int) -> Picture:
    sizes, gaps = np.log10(found.sizes), np.log10(found.gaps.clip(1e-3))
    plot = Plot(width, height, logarithmic(sizes, "draws"), logarithmic([-2, 0, *gaps]), margin=5)
    plot.line(sizes, gaps, "draws")
    return plot.picture(Text("Gap to the exact answer", "strong"))
