"""Figure 1: the trace of k, and its prior against its posterior."""

import math
from itertools import count

import numpy as np

from rps_tui import wording
from rps_tui.drawing import bins
from rps_tui.drawing.axis import Axis
from rps_tui.drawing.svg import (
    EXACT,
    FAINT,
    LEFT,
    PRIOR,
    RIGHT,
    SAMPLES,
    Figure,
    Panel,
    Pen,
    SvgFigure,
    percent_ticks,
    whole_ticks,
)
from rps_tui.inference.arrays import Floats, Ints, run_means
from rps_tui.inference.chains import Chains
from rps_tui.inference.exact import Posterior

MOST_BARS = 200
MOST_DOTS = 2_000
_MOST_JOINED = 400
_NO_CHANGE = 1.14  # Where "no change" stands in a trace, as a multiple of n.
_ROW, _TITLE, _PANEL = 128, 16, 83  # Heights: of a row of panels, and of two parts of it.
_DOT = Pen(SAMPLES, 1.4, round_ends=True)
_PRIOR_PEN, _EXACT_PEN = Pen(PRIOR, 1.1, dashes=(4, 2)), Pen(EXACT, 0.9)


def change_point_figure(model: Posterior, chains: Chains | None) -> SvgFigure | None:
    """Draw Figure 1; without chains, only its exact part. None for a game of under two rounds."""
    if model.n <= 1:
        return None
    prior, sampled, top, caption = np.exp(model.log_h), None, _TITLE, []
    figure = Figure(2 * _ROW if chains else _ROW)
    if chains:
        sampled, top = chains.draws.k_pmf(model.n), _ROW + _TITLE
        k, burn_in = chains.trace.k, chains.settings.burn_in
        caption.append(_start_of_trace(figure, k[0], burn_in, model.n))
        caption.append(_whole_trace(figure, k, burn_in, model.n))
    caption.append(_distribution(figure, top, prior, model.k_pmf, sampled))
    _gauge(figure, top, prior, model.k_pmf, sampled)
    caption.append("“No change seen” is k ≥ n, and has a scale of its own.")
    return figure.finished(" ".join(caption))


def _start_of_trace(figure: Figure, k: Ints, burn_in: int, n: int) -> str:
    """Draw chain 1's first sweeps, enough to see the burn-in. Returns their part of the caption."""
    shown = min(len(k), max(100, 2 * burn_in))
    every = bins.step(shown, _MOST_JOINED)
    sweeps = np.arange(0, shown, every)
    x, y = sweeps + 1, _heights(k[sweeps], n)
    panel = _trace_panel(figure, shown, burn_in, n, "k (round)", LEFT, 205)
    panel.line(x, y, Pen(SAMPLES, 0.6))
    panel.strokes(x, y, x, y, _DOT)
    panel.frame("Trace of k: chain 1 begins", whole_ticks(0, shown, 6), _trace_ticks(n))
    if burn_in:
        figure.text(LEFT + 2, _TITLE + 8, "burn-in", "start")
    thinned = f", one sweep in {every:,}" if every > 1 else ""
    shaded = f"with the burn-in of {wording.count(burn_in, 'sweep')} shaded"
    return f"Top: the start of chain 1{thinned}, {shaded if burn_in else 'with no burn-in'},"


def _whole_trace(figure: Figure, k: Ints, burn_in: int, n: int) -> str:
    """Draw every chain as dots. Returns their part of the caption."""
    chains, length = k.shape
    # A stride with no factor in common with the chains visits each, so a stuck one stands out.
    stride = next(s for s in count(math.ceil(k.size / MOST_DOTS)) if math.gcd(s, chains) == 1)
    picks = np.arange(0, k.size, stride)
    sweep, chain = np.divmod(picks, chains)
    x, y = sweep + 1, _heights(k[chain, sweep], n)
    panel = _trace_panel(figure, length, burn_in, n, "", 223, RIGHT - 6)
    panel.strokes(x, y, x, y, _DOT)
    title = f"The whole run: {wording.count(chains, 'chain')}"
    panel.frame(title, whole_ticks(0, length, 6), dict.fromkeys(_trace_ticks(n), ""))
    thinned = f" ({len(picks):,} of its {k.size:,} values of k)" if len(picks) < k.size else ""
    return f"and the whole run{thinned}. Bottom:"


def _heights(k: Ints, n: int) -> Floats:
    """Where each k is drawn: k = n stands for "no change", and is lifted clear of the rounds."""
    return np.where(k < n, k, _NO_CHANGE * n)


def _trace_panel(
    figure: Figure, sweeps: int, burn_in: int, n: int, label: str, left: float, right: float
) -> Panel:
    """An empty panel for a trace, with the burn-in shaded and a line under "no change"."""
    x, y = Axis(0, sweeps + 0.5, "Sweep"), Axis(0, 1.36 * n, label)
    panel = Panel(figure, x, y, _TITLE, _PANEL, left, right)
    if burn_in:
        panel.area(*bins.outline(np.array([0, burn_in + 0.5]), np.array([y.high])), FAINT)
    panel.horizontal_line(1.04 * n, Pen(PRIOR, 0.5, dashes=(0.5, 1)))
    return panel


def _trace_ticks(n: int) -> dict[float, str]:
    return whole_ticks(0 if n > 10 else 1, n - 1, 5) | {_NO_CHANGE * n: "no change"}


def _distribution(
    figure: Figure, top: float, prior: Floats, exact: Floats, sampled: Floats | None
) -> str:
    """Draw the probability of each k < n. Returns its part of the caption."""
    last = len(exact) - 1
    size = bins.step(last, MOST_BARS)
    edges = bins.edges(last, size)
    pmfs = (prior, exact) if sampled is None else (prior, exact, sampled)
    heights = [size * run_means(pmf[:-1], size) for pmf in pmfs]
    # An axis needs some height, even if "no change" has all the probability.
    highest = 1.05 * max(np.max(heights), 1e-3)
    x = Axis(0, last + 1, "k, the last round before the change")
    panel = Panel(figure, x, Axis(0, highest, "Probability"), top, _PANEL, right=374)

    legend = {"Prior": _PRIOR_PEN, "Exact": _EXACT_PEN}
    if sampled is not None:
        panel.area(*bins.outline(edges, heights[2]), SAMPLES)
        legend["Samples"] = Pen(SAMPLES, 5)
    # The prior is a smooth line, because dashes on steps would be a smudge.
    middles = np.r_[edges[0], (edges[:-1] + edges[1:]) / 2, edges[-1]]
    panel.line(middles, np.pad(heights[0], 1, "edge"), _PRIOR_PEN)
    panel.line(*bins.outline(edges, heights[1]), _EXACT_PEN)
    rounds = whole_ticks(0, last + 1, 11 if last < 1_000 else 6)
    panel.frame("Prior and posterior of k", rounds, percent_ticks(min(highest, 1)))
    for i, (label, pen) in enumerate(legend.items()):
        start = panel.right + 50 * (i - len(legend))
        figure.strokes(start, top - 7, start + 16, top - 7, pen)
        figure.text(start + 19, top - 4, label, "start")
    which = "of each k" if size == 1 else f"of k, per {size:,} rounds"
    return f"{'The' if sampled is None else 'the'} probability {which}."


def _gauge(
    figure: Figure, top: float, prior: Floats, exact: Floats, sampled: Floats | None
) -> None:
    """Draw the probability of k >= n as a bar for each of the prior, posterior and samples."""
    bars = [("Prior", PRIOR, prior[-1]), ("Exact", EXACT, exact[-1])]
    if sampled is not None:
        bars.append(("Samples", SAMPLES, sampled[-1]))
    x, y = Axis(-0.5, len(bars) - 0.5, "k ≥ n"), Axis(0, 1.15, "Probability")
    panel = Panel(figure, x, y, top, _PANEL, left=422, right=RIGHT + 8)
    for i, (_, colour, chance) in enumerate(bars):
        panel.strokes(i, 0, i, chance, Pen(colour, 18))
        figure.text(float(panel.across(i)), float(panel.down(chance)) - 2, wording.percent(chance))
    labels = {float(i): label for i, (label, _, _) in enumerate(bars)}
    panel.frame("No change seen", labels, percent_ticks(1, 3))
