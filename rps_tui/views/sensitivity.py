"""The posterior of k under three priors that differ in one number."""

import math
from dataclasses import replace

import numpy as np
from rich.text import Text

from rps_tui import wording
from rps_tui.analysis import evidence
from rps_tui.analysis.sensitivity import PARAMETERS, lower_and_higher
from rps_tui.analysis.verdict import TOO_SHORT
from rps_tui.drawing.axis import up_to
from rps_tui.drawing.layout import Picture, centred_message, left_and_right, side_by_side
from rps_tui.drawing.plot import MARGIN, Plot
from rps_tui.game.session import Truth
from rps_tui.inference.exact import Posterior, posterior
from rps_tui.inference.prior import Prior
from rps_tui.views.change import (
    Pmf,
    close_up,
    k_plot_width,
    mark_truth,
    no_change_gauges,
    rounds_axis,
    true_round,
)
from rps_tui.views.verdict import level_style

_MEANINGS = {
    "d1": "how sure we are that chances start equal",
    "d2": "how sure we are of equal chances later",
    "m": "the round when we expect the change",
    "v": "how unsure we are of that round",
}
# In the order of their bars, from the left, so that they can be told apart without colour.
_STYLES = {"lower": "faint", "now": "draws", "higher": "strong"}
_STRETCHES = tuple(a * 10**e for e in range(6) for a in (1, 2, 5))  # Rounds to a group of bars.


def sensitivity(
    before: Posterior, now: Prior, parameter: str, truth: Truth | None, width: int, height: int
) -> Picture:
    """Overlay the posteriors under `now` and under a lower and a higher value of one parameter.

    `before` gives the rounds, and the prior that `now` was nudged from.
    """
    if before.n < 2:
        return centred_message([TOO_SHORT], width, height)
    lower, higher = lower_and_higher(now, parameter)
    models = [posterior(before.codes, prior) if prior else None for prior in (lower, now, higher)]
    labels = [f"{parameter} = {_value(m.prior, parameter)}" if m else "" for m in models]
    pad = max(map(len, labels))
    key, pmfs, levels = [], [], set()
    for model, label, (name, style) in zip(models, labels, _STYLES.items(), strict=True):
        if model is None:
            key.append(Text(f"    {name:<7}{parameter} cannot go {name} here", "faint"))
            continue
        level = evidence.level(model.log10_bayes_factor)
        words = Text(evidence.headline(model.log10_bayes_factor), level_style(level))
        place = "".join("▆" if other == name else "_" for other in _STYLES)
        key.append(Text.assemble((place, style), f" {name:<7}{label:<{pad}}  ", words))
        pmfs.append(Pmf(name, model.k_pmf, style=style))
        levels.add(level)
    if len(levels) > 1:
        answer = f"The verdict depends on {parameter} ({_MEANINGS[parameter]})"
    else:
        answer = f"The verdict is the same for each {parameter} ({_MEANINGS[parameter]})"
    top = [_values(before.prior, now, parameter, width), Text(answer, "strong"), *key]
    if height >= 17:
        top.append(Text())
    return top + _overlay(pmfs, truth, width, height - len(top))


def _overlay(pmfs: list[Pmf], truth: Truth | None, width: int, height: int) -> Picture:
    """Draw the pmfs on one axis, as a bar each for every stretch of (say) ten rounds."""
    n = len(pmfs[0].values)
    columns = k_plot_width(n, width) - MARGIN - 1
    x = close_up(pmfs, [true_round(truth)], columns) or rounds_axis(n)
    first, last = int(x.low), int(x.high)
    most = max(columns // (len(_STYLES) + 1), 1)
    stretch = next(rounds for rounds in _STRETCHES if rounds * most >= last - first)
    starts = np.arange(first, last, stretch)
    each = max(columns // len(starts), len(_STYLES) + 1)
    thickness = math.floor(each * 0.8 / len(_STYLES))
    sums = [np.add.reduceat(np.append(pmf.values[:-1], 0)[:last], starts) for pmf in pmfs]
    plot_width = MARGIN + 1 + each * len(starts)
    x = replace(x, high=x.low + stretch * len(starts))
    plot = Plot(plot_width, height, x, up_to(float(np.max(sums))))
    for pmf, heights in zip(pmfs, sums, strict=True):
        start = (each - thickness * len(_STYLES)) // 2 + thickness * list(_STYLES).index(pmf.name)
        by_column = np.zeros((len(starts), each))
        by_column[:, start : start + thickness] = heights[:, None]
        plot.smooth_bars(by_column.ravel(), pmf.style)
    mark_truth(plot, truth, n)
    title = Text(f"Chance of the change, in steps of {wording.count(stretch, 'round')}", "strong")
    gauge_width = width - plot_width - 2
    gauge = no_change_gauges(pmfs, truth, gauge_width, height)[:height]
    return side_by_side((plot.picture(title), plot_width), (gauge, gauge_width))


def _values(before: Prior, now: Prior, picked: str, width: int) -> Text:
    """Write the four values, with the picked one in brackets, and what the nudged ones were."""
    values = Text(" ").join(
        Text(f"[{name} = {_value(now, name)}]", "chosen")
        if name == picked
        else Text(f" {name} = {_value(now, name)} ")
        for name in PARAMETERS
    )
    moved = [name for name in PARAMETERS if getattr(before, name) != getattr(now, name)]
    was = ", ".join(f"{name} was {_value(before, name)}" for name in moved)
    return left_and_right(values, Text(was, "faint"), width)


def _value(prior: Prior, parameter: str) -> str:
    return f"{getattr(prior, parameter):.7g}"
