"""Whether the chains agree: each one's histogram of k, above the exact answer."""

from functools import partial

import numpy as np
from rich.text import Text

from rps_tui import wording
from rps_tui.analysis.mixing import LAGS, Mixing, agreement, disagree
from rps_tui.analysis.verdict import TOO_SHORT
from rps_tui.drawing.axis import Axis, logarithmic
from rps_tui.drawing.gauges import sparkline
from rps_tui.drawing.layout import (
    Picture,
    centred_message,
    equal_columns,
    left_and_right,
    side_by_side,
)
from rps_tui.drawing.plot import Plot
from rps_tui.drawing.resampling import averaged
from rps_tui.inference.arrays import Floats, Ints
from rps_tui.inference.chains import Draws
from rps_tui.views.change import rounds_axis

_MOST_CHAINS = 4
_LABEL_WIDTH = 7
_NO_CHANGE_WIDTH = 10
_TABLE_WIDTH = 19
_TRACES_FROM = 100  # Columns.
_DETAILS_FROM = 22  # Rows.


def mixing(
    found: Mixing, draws: Draws, n: int, width: int, height: int, hidden: bool = False
) -> Picture:
    """Say and show whether the chains agree; add traces and diagnostics where there is room.

    While the verdict is `hidden`, so is the chance of no change.
    """
    if n < 2:
        return centred_message([TOO_SHORT], width, height)
    chains = len(draws.k)
    style = "bad" if disagree(found.k.rhat) or found.k.beyond_error else "draws"
    rhat = f"R-hat {wording.estimate(found.k.rhat, '.2f')}" if chains > 1 else ""
    picture = [left_and_right(Text(agreement(found.k, chains), style), rhat, width)]
    room = height - 3 - (max(height // 3, 9) if height >= _DETAILS_FROM else 0)
    shown = min(chains, _MOST_CHAINS, max(room - 1, 1))
    # Chains start in order along the game, so an even pick includes the two furthest apart.
    picked = np.linspace(0, chains - 1, shown).round().astype(int).tolist()
    each = max(room // (shown + 1), 1)
    left = width * 3 // 5 if width >= _TRACES_FROM and each > 1 else width
    histograms = _histograms(found, draws, picked, left, each, hidden)
    if left < width:
        right = width - left - 2
        picture += side_by_side((histograms, left), (_traces(draws, picked, n, right, each), right))
    else:
        picture += histograms
    if height >= _DETAILS_FROM:
        rest, rows = width - _TABLE_WIDTH - 2, height - len(picture) - 1
        plots = equal_columns([partial(_autocorrelation, found), partial(_gaps, found)], rest, rows)
        picture += [Text(), *side_by_side((_table(found), _TABLE_WIDTH), (plots, rest))]
    return picture


def _histograms(
    found: Mixing, draws: Draws, picked: list[int], width: int, each: int, hidden: bool
) -> Picture:
    """Draw the picked chains' k and the exact answer, `each` rows high and on one scale."""
    n = len(found.exact_k_pmf)
    ruler = Plot(width - _NO_CHANGE_WIDTH, 3, rounds_axis(n), Axis(0, 1), _LABEL_WIDTH)
    pmfs = {f"chain {chain + 1}": _pmf(draws.k[chain], n) for chain in picked}
    pmfs["exact"] = found.exact_k_pmf
    heights = {name: averaged(np.append(pmf[:-1], 0), ruler.columns) for name, pmf in pmfs.items()}
    top = max(max(values.max() for values in heights.values()), 1e-9)
    title = "Where each chain puts the change"
    if len(picked) < len(draws.k):
        title += f" ({len(picked)} of {len(draws.k):,})"
    picture = [left_and_right(Text(title, "strong"), Text("No change", "strong"), width)]
    for name, values in heights.items():
        style = "strong" if name == "exact" else "draws"
        # A little short of the top, so that one chain's bars do not run into the next one's.
        *above, base = sparkline(values / top * (1 - 0.25 / each), ruler.columns, each, style)
        picture += [Text.assemble(" " * _LABEL_WIDTH, ("│", "faint"), row) for row in above]
        floor = Text.assemble(*((g, style) if g != " " else ("_", "faint") for g in base.plain))
        label = name if len(name) <= _LABEL_WIDTH else name.removeprefix("chain ")
        none = ("hidden" if hidden else wording.percent(pmfs[name][-1])).rjust(_NO_CHANGE_WIDTH)
        picture.append(Text.assemble(label.rjust(_LABEL_WIDTH), ("│", "faint"), floor, none))
    return [*picture, ruler.x_axis()]


def _pmf(k: Ints, n: int) -> Floats:
    return np.bincount(k, minlength=n + 1)[1:] / len(k)


def _traces(draws: Draws, picked: list[int], n: int, width: int, each: int) -> Picture:
    """Draw each picked chain's k over the whole run, level with its histogram."""
    x, y = Axis(0, len(draws), "sample", whole=True), Axis(0, n, whole=True)
    picture = [Text("Trace of k", "strong")]
    for chain in picked:
        plot = Plot(width, each + 2, x, y)
        at = np.unique(np.linspace(0, len(draws) - 1, plot.columns * 4).astype(int))
        plot.line(at + 0.5, draws.k[chain, at], "draws", joined=False)
        _, *rows, axis = plot.picture("")
        picture += rows
    return [*picture, axis]


def _table(found: Mixing) -> Picture:
    rows = [Text(f"{'':4}{'ESS':>8}{'R-hat':>7}", "strong")]
    for parameter in found.parameters:
        ess, rhat = wording.estimate(parameter.ess, ",.0f"), wording.estimate(parameter.rhat, ".2f")
        style = "bad" if disagree(parameter.rhat) else ""
        rows.append(Text.assemble(f"{parameter.name:4}{ess:>8}", (f"{rhat:>7}", style)))
    return rows


def _autocorrelation(found: Mixing, width: int, height: int) -> Picture:
    lags = min(LAGS, max(width - 6, 1), len(found.k_autocorrelation))
    plot = Plot(width, height, Axis(-0.5, lags - 0.5, "lag", whole=True), Axis(0, 1), margin=4)
    plot.bars(found.k_autocorrelation[:lags], "draws")
    return plot.picture(Text("Autocorrelation of k", "strong"))


def _gaps(found: Mixing, width: int, height: int) -> Picture:
    sizes, gaps = np.log10(found.sizes), np.log10(found.gaps.clip(1e-3))
    x, y = logarithmic(sizes, "samples"), logarithmic([-2, 0, *gaps])
    plot = Plot(width, height, x, y, margin=7)
    plot.line(sizes, gaps, "draws")
    return plot.picture(Text("Gap to the exact answer", "strong"))
