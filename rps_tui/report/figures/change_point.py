"""Figure 1: the trace of k, and its prior against its posterior."""

import math
from itertools import count

import numpy as np
from matplotlib.axes import Axes

from rps_tui import wording
from rps_tui.inference.arrays import Floats, Ints, run_means
from rps_tui.inference.chains import Chains
from rps_tui.inference.exact import Posterior
from rps_tui.report.figures import bins
from rps_tui.report.figures.drawing import (
    DRAWS,
    EXACT,
    FAINT,
    PRIOR,
    SvgFigure,
    drawing,
    panel,
    percent_ticks,
    picture,
    strokes,
    whole_ticks,
)

MOST_BARS = 200
MOST_DOTS = 2_000
_MOST_JOINED = 400
_NO_CHANGE = 1.14  # The height of its lane in a trace, where the rounds reach 1.


def change_point_figure(model: Posterior, chains: Chains | None) -> SvgFigure | None:
    """Without chains, the exact part alone. None for a game too short to hold a change."""
    if model.n <= 1:
        return None
    prior, sampled = np.exp(model.log_h), chains.draws.k_pmf(model.n) if chains else None
    caption = []
    with drawing(3.55 if chains else 1.8) as figure:
        if chains:
            start, whole = (
                panel(figure, 2.25, 1.08, right=2.85),
                panel(figure, 2.25, 1.08, left=3.1),
            )
            caption += [
                _start_of_trace(start, chains.trace.k[0], chains.settings.burn_in, model.n),
                _whole_trace(whole, chains.trace.k, chains.settings.burn_in, model.n),
            ]
        rounds, gauge = panel(figure, 0.4, 1.17, right=5.2), panel(figure, 0.4, 1.17, left=5.85)
        caption.append(_distribution(rounds, prior, model.k_pmf, sampled))
        _gauge(gauge, prior, model.k_pmf, sampled)
        caption.append("“No change seen” is k ≥ n, and has a scale of its own.")
        return picture(figure, " ".join(caption))


def _start_of_trace(axes: Axes, k: Ints, burn_in: int, n: int) -> str:
    """A burn-in of 20 sweeps would be a hair's breadth in the whole run."""
    shown = min(len(k), max(100, 2 * burn_in))
    every = bins.step(shown, _MOST_JOINED)
    sweeps = np.arange(0, shown, every)
    axes.plot(sweeps + 1, _heights(k[sweeps], n), ".-", color=DRAWS, linewidth=0.6, markersize=1.5)
    _trace_axes(axes, shown, burn_in, n)
    axes.set_title("Trace of k: chain 1 begins")
    axes.set_ylabel("k (round)", y=0.42)
    if burn_in:
        axes.text(0.015, 0.985, "burn-in", transform=axes.transAxes, va="top", fontsize=7)
    thinned = f", one sweep in {every:,}" if every > 1 else ""
    shaded = f"with the burn-in of {wording.count(burn_in, 'sweep')} shaded"
    return f"Top: the start of chain 1{thinned}, {shaded if burn_in else 'with no burn-in'},"


def _whole_trace(axes: Axes, k: Ints, burn_in: int, n: int) -> str:
    chains, length = k.shape
    # A stride with no factor in common with the chains visits each, so a stuck one stands out.
    stride = next(s for s in count(math.ceil(k.size / MOST_DOTS)) if math.gcd(s, chains) == 1)
    picks = np.arange(0, k.size, stride)
    sweep, chain = np.divmod(picks, chains)
    x, y = sweep + 1, _heights(k[chain, sweep], n)
    strokes(axes, x, y, x, y, color=DRAWS, linewidth=1.3, solid_capstyle="round")
    _trace_axes(axes, length, burn_in, n)
    axes.tick_params(labelleft=False)
    axes.set_title(f"The whole run: {wording.count(chains, 'chain')}")
    thinned = f" ({len(picks):,} of its {k.size:,} values of k)" if len(picks) < k.size else ""
    return f"and the whole run{thinned}. Bottom:"


def _heights(k: Ints, n: int) -> Floats:
    """k = n stands for "no change", and is lifted clear of the rounds."""
    return np.where(k < n, k, _NO_CHANGE * n)


def _trace_axes(axes: Axes, sweeps: int, burn_in: int, n: int) -> None:
    if burn_in:
        axes.axvspan(0, burn_in + 0.5, color=FAINT, linewidth=0, zorder=0)
    axes.axhline(1.04 * n, color=PRIOR, linewidth=0.5, linestyle=":")
    whole_ticks(axes.xaxis, 0, sweeps, 5)
    whole_ticks(axes.yaxis, 0 if n > 10 else 1, n - 1, 5)
    ticks = axes.get_yticks()
    axes.set_yticks([*ticks, _NO_CHANGE * n], [*(f"{tick:,}" for tick in ticks), "no change"])
    axes.set(xlim=(0, sweeps + 0.5), ylim=(0, 1.36 * n), xlabel="Sweep")


def _distribution(axes: Axes, prior: Floats, exact: Floats, sampled: Floats | None) -> str:
    last = len(exact) - 1
    size = bins.step(last, MOST_BARS)
    edges = bins.edges(last, size)
    pmfs = (prior, exact) if sampled is None else (prior, exact, sampled)
    heights = [size * run_means(pmf[:-1], size) for pmf in pmfs]
    # The prior is a smooth line, because dashes on steps would be a smudge.
    x = np.r_[edges[0], (edges[:-1] + edges[1:]) / 2, edges[-1]]
    axes.plot(x, np.pad(heights[0], 1, "edge"), "--", color=PRIOR, linewidth=1.1, label="Prior")
    axes.plot(*bins.outline(edges, heights[1]), color=EXACT, lw=0.9, label="Exact posterior")
    if sampled is not None:
        axes.fill_between(*bins.outline(edges, heights[2]), color=DRAWS, lw=0, label="Draws")
    # An axis needs some height, even if "no change" has all the probability.
    top = max(np.max(heights), 1e-3)
    whole_ticks(axes.xaxis, 0 if last >= 10 else 1, last + (last >= 10), 10 if last < 1_000 else 5)
    percent_ticks(axes.yaxis, min(1.2 * top, 1))
    # The room above the highest bar is for the legend.
    axes.set(xlim=(0, last + 1), ylim=(0, 1.27 * top), ylabel="Probability")
    axes.set_xlabel("k, the last round before the change")
    axes.set_title("Prior and posterior of k")
    axes.legend(loc="upper right", ncols=3, borderaxespad=0, borderpad=0, fontsize=7.5)
    which = "of each k" if size == 1 else f"of k, per {size:,} rounds"
    return f"{'The' if sampled is None else 'the'} probability {which}."


def _gauge(axes: Axes, prior: Floats, exact: Floats, sampled: Floats | None) -> None:
    bars = [("Prior", PRIOR, prior[-1]), ("Exact", EXACT, exact[-1])]
    if sampled is not None:
        bars.append(("Draws", DRAWS, sampled[-1]))
    labels, colours, chances = zip(*bars, strict=True)
    drawn = axes.bar(range(len(bars)), chances, 0.6, color=colours, tick_label=labels)
    axes.bar_label(drawn, [wording.percent(chance) for chance in chances], padding=1.5, fontsize=7)
    percent_ticks(axes.yaxis, 1, 2)
    axes.tick_params(axis="x", length=0, labelsize=7.5)
    axes.set(xlim=(-0.6, len(bars) - 0.4), ylim=(0, 1.15), xlabel="k ≥ n")
    axes.set_ylabel("Probability", labelpad=0)
    axes.set_title("No change seen")
