"""Figure 1: the trace of k, and its prior beside its posterior. Each half is also a slide."""

import math
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from rps_tui import wording
from rps_tui.drawing import bins
from rps_tui.drawing.axis import Axis
from rps_tui.drawing.svg import (
    EXACT,
    FAINT,
    PRIOR,
    SAMPLES,
    Figure,
    Panel,
    Pen,
    SvgFigure,
    at_both_widths,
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
_DOT, _KEY_DOT = Pen(SAMPLES, 1.4, ends="round"), Pen(SAMPLES, 4, ends="round")
_PRIOR_PEN, _EXACT_PEN = Pen(PRIOR, 1.1, dashes=(4, 2)), Pen(EXACT, 0.9)


class _Slot(NamedTuple):
    """Where a panel stands in a figure."""

    figure: Figure
    top: float
    left: float
    right: float

    def panel(self, x: Axis, y: Axis) -> Panel:
        height = self.figure.room(self.top, _PANEL)
        return Panel(self.figure, x, y, self.top, height, self.left, self.right)


def change_point_figure(model: Posterior, chains: Chains | None) -> SvgFigure | None:
    """Draw Figure 1; without chains, only its exact part. None for a game of under two rounds."""
    return at_both_widths(partial(_draw, model, chains)) if model.n > 1 else None


def _draw(model: Posterior, chains: Chains | None, figure: Figure) -> str:
    traces = [draw_traces(model, chains, figure)] if chains else []
    return " ".join([*traces, draw_posterior(model, chains, figure)])


def draw_traces(model: Posterior, chains: Chains, figure: Figure) -> str:
    """Draw the start of chain 1, and beside it the whole run. Returns the caption."""
    k, burn_in = chains.trace.k, chains.settings.burn_in
    if figure.is_slide:
        shading = {"Burn-in, which is thrown away": Pen(FAINT, 7)} if burn_in else {}
        figure.key({"A sample of k, the last round before the change": _KEY_DOT} | shading)
    first, second = _next_pair(figure, 205, 223)
    start = _start_of_trace(first, k[0], burn_in, model.n)
    return f"{start} {_whole_trace(second, k, burn_in, model.n)}"


def draw_posterior(model: Posterior, chains: Chains | None, figure: Figure) -> str:
    """Draw the probability of each k, and beside it that of no change. Returns the caption."""
    prior, sampled = np.exp(model.log_h), chains.draws.k_pmf(model.n) if chains else None
    key = {"Prior": _PRIOR_PEN, "Exact posterior": _EXACT_PEN}
    figure.key(key | {"Samples": Pen(SAMPLES, 5)} if chains else key)
    first, second = _next_pair(figure, figure.right - 152, figure.right - 102)
    caption = _distribution(first, prior, model.k_pmf, sampled)
    _gauge(second, prior, model.k_pmf, sampled)
    return f"{caption} “No change seen” is k ≥ n, and has a scale of its own."


def _next_pair(figure: Figure, first_ends: float, second_starts: float) -> tuple[_Slot, _Slot]:
    """Make room for two more panels: side by side as given, or stacked in a narrow figure."""
    top, left, right = figure.height + _TITLE, figure.left, figure.right
    if figure.narrow:
        return _Slot(figure, top, left, right), _Slot(figure, top + _ROW, left, right)
    return _Slot(figure, top, left, first_ends), _Slot(figure, top, second_starts, right - 4)


def _start_of_trace(slot: _Slot, k: Ints, burn_in: int, n: int) -> str:
    """Draw chain 1's first sweeps, enough to see the burn-in. Returns their part of the caption."""
    shown = min(len(k), max(100, 2 * burn_in))
    every = bins.step(shown, _MOST_JOINED)
    sweeps = np.arange(0, shown, every)
    x, y = sweeps + 1, _heights(k[sweeps], n)
    panel = _trace_panel(slot, shown, burn_in, n, "k (round)")
    panel.line(x, y, Pen(SAMPLES, 0.6))
    panel.dots(x, y, _DOT)
    panel.frame(
        "Trace of k: chain 1 begins", whole_ticks(0, shown, 6), _trace_ticks(n, slot.figure.narrow)
    )
    if burn_in and not slot.figure.is_slide:  # A slide has it in the key.
        slot.figure.text(slot.left + 2, slot.top + 8, "burn-in", "start")
    thinned = f", one sweep in {every:,}" if every > 1 else ""
    shaded = f"with the burn-in of {wording.count(burn_in, 'sweep')} shaded"
    how = shaded if burn_in else "with no burn-in"
    return f"The traces show the start of chain 1{thinned}, {how},"


def _whole_trace(slot: _Slot, k: Ints, burn_in: int, n: int) -> str:
    """Draw every chain as dots. Returns their part of the caption."""
    chains, length = k.shape
    # If the stride shares no factor with the number of chains, every chain gets some dots.
    stride = next(s for s in count(math.ceil(k.size / MOST_DOTS)) if math.gcd(s, chains) == 1)
    picks = np.arange(0, k.size, stride)
    sweep, chain = np.divmod(picks, chains)
    x, y = sweep + 1, _heights(k[chain, sweep], n)
    stacked = slot.figure.narrow  # Side by side, the two traces share one scale of k.
    panel = _trace_panel(slot, length, burn_in, n, "k (round)" if stacked else "")
    panel.dots(x, y, _DOT)
    title = f"The whole run: {wording.count(chains, 'chain')}"
    ticks = _trace_ticks(n, stacked)
    panel.frame(title, whole_ticks(0, length, 6), ticks if stacked else dict.fromkeys(ticks, ""))
    thinned = f" ({len(picks):,} of its {k.size:,} values of k)" if len(picks) < k.size else ""
    return f"and then the whole run{thinned}."


def _heights(k: Ints, n: int) -> Floats:
    """The height at which each k is drawn. k = n means "no change", and is drawn well above."""
    return np.where(k < n, k, _NO_CHANGE * n)


def _trace_panel(slot: _Slot, sweeps: int, burn_in: int, n: int, label: str) -> Panel:
    """An empty panel for a trace, with the burn-in shaded and a line under "no change"."""
    x, y = Axis(0, sweeps + 0.5, "Sweep"), Axis(0, 1.36 * n, label)
    panel = slot.panel(x, y)
    if burn_in:
        panel.area(*bins.outline(np.array([0, burn_in + 0.5]), np.array([y.high])), FAINT)
    panel.horizontal_line(1.04 * n, Pen(PRIOR, 0.5, dashes=(0.5, 1)))
    return panel


def _trace_ticks(n: int, narrow: bool) -> dict[float, str]:
    no_change = {_NO_CHANGE * n: "none" if narrow else "no change"}
    return whole_ticks(0 if n > 10 else 1, n - 1, 5) | no_change


def _distribution(slot: _Slot, prior: Floats, exact: Floats, sampled: Floats | None) -> str:
    """Draw the probability of each k < n. Returns its part of the caption."""
    last = len(exact) - 1
    size = bins.step(last, MOST_BARS)
    edges = bins.edges(last, size)
    pmfs = (prior, exact) if sampled is None else (prior, exact, sampled)
    heights = [size * run_means(pmf[:-1], size) for pmf in pmfs]
    # An axis needs some height, even if "no change" has all the probability.
    highest = 1.05 * max(np.max(heights), 1e-3)
    x = Axis(0, last + 1, "k, the last round before the change")
    figure, panel = slot.figure, slot.panel(x, Axis(0, highest, "Probability"))

    if sampled is not None:
        panel.area(*bins.outline(edges, heights[2]), SAMPLES)
    # The prior is a smooth line, because dashes on steps would be a smudge.
    middles = np.r_[edges[0], (edges[:-1] + edges[1:]) / 2, edges[-1]]
    panel.line(middles, np.pad(heights[0], 1, "edge"), _PRIOR_PEN)
    panel.line(*bins.outline(edges, heights[1]), _EXACT_PEN)
    rounds = whole_ticks(0, last + 1, 6 if figure.narrow or last >= 1_000 else 11)
    panel.frame("Prior and posterior of k", rounds, percent_ticks(min(highest, 1)))
    which = "of each k" if size == 1 else f"of k, per {size:,} rounds"
    return f"{'The' if sampled is None else 'The next plot is the'} probability {which}."


def _gauge(slot: _Slot, prior: Floats, exact: Floats, sampled: Floats | None) -> None:
    """Draw the probability of k >= n as a bar for each of the prior, posterior and samples."""
    bars = [("Prior", PRIOR, prior[-1]), ("Exact", EXACT, exact[-1])]
    if sampled is not None:
        bars.append(("Samples", SAMPLES, sampled[-1]))
    x, y = Axis(-0.5, len(bars) - 0.5, "k ≥ n"), Axis(0, 1.15, "Probability")
    figure, panel = slot.figure, slot.panel(x, y)
    for i, (_, colour, chance) in enumerate(bars):
        panel.strokes(i, 0, i, chance, Pen(colour, 18))
        figure.text(float(panel.across(i)), float(panel.down(chance)) - 2, wording.percent(chance))
    labels = {float(i): label for i, (label, _, _) in enumerate(bars)}
    panel.frame("No change seen", labels, percent_ticks(1, 3))
