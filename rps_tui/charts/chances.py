"""Plots of one probability: its draws, and its exact distribution."""

from functools import partial

import numpy as np
from rich.text import Text

from rps_tui import wording
from rps_tui.analysis import thetas
from rps_tui.charts.axis import CHANCE, Axis, up_to
from rps_tui.charts.layout import Picture, equal_columns, left_and_right, legend
from rps_tui.charts.plot import MARGIN, Plot
from rps_tui.charts.trace import trace
from rps_tui.game.outcomes import MEANINGS, OUTCOMES
from rps_tui.game.session import Truth
from rps_tui.inference.arrays import Floats
from rps_tui.inference.chains import Draws
from rps_tui.inference.exact import Posterior
from rps_tui.inference.marginals import BetaMixture, theta_marginal

_MOST_DRAWS = 100_000  # More would not move a bar.


def distribution(
    title: Text | str,
    exact: BetaMixture | Floats,
    style: str,
    width: int,
    height: int,
    draws: Floats | None = None,
    truth: float | None = None,
    x: Axis = CHANCE,
) -> Picture:
    """Bars for the draws under an outline of the exact answer, or bars for that alone.

    `exact` may be a CDF on an even grid. A bar's height is the probability of its slice.
    """
    edges = np.linspace(x.low, x.high, max(width - MARGIN - 1, 1) + 1)
    if isinstance(exact, BetaMixture):
        slices = np.diff(exact.cdf(edges))
    else:
        slices = np.diff(np.interp(edges, np.linspace(0, 1, len(exact)), exact))
    plot = Plot(width, height, x, up_to(slices.max()))
    if draws is None:
        plot.bars(slices, style)
    else:
        plot.bars(np.histogram(draws, edges)[0] / max(len(draws), 1), style)
        plot.dots(slices, "•", "strong")
    if truth is not None:
        plot.vertical_line(truth, "truth", "truth", "┃")
    return plot.picture(title)


def before_and_after(
    model: Posterior,
    sweeps: Draws,
    burn_in: int,
    category: int,
    truth: Truth | None,
    width: int,
    height: int,
) -> Picture:
    """The trace and the histogram of one outcome's chance, in theta1 and in theta2."""
    letter, draws = OUTCOMES[category], sweeps[burn_in:].thinned(_MOST_DRAWS)

    def panel(side: int, width: int, height: int) -> Picture:
        real = truth and (truth.theta1, truth.theta2)[side]
        real_chance = real[category] if real else None
        values = draws.theta[:, :, side, category]
        top = (height - 1) * 2 // 5
        name = Text.assemble(
            "P(", (MEANINGS[letter], letter), "): ", (thetas.SIDES[side], "strong")
        )
        chain = sweeps.theta[0, :, side, category]
        key = legend(("█", letter, "draws"), ("•", "strong", "exact"))
        heading = left_and_right(Text(thetas.summary(model, side, category), "strong"), key, width)
        exact = theta_marginal(model, side, category)
        likely = exact.quantiles(0.001, 0.999)
        means = model.theta2_mean_given_change if side else model.theta1_mean
        return [
            *trace(chain, burn_in, CHANCE, likely, name, letter, real_chance, width, top),
            *distribution(
                heading,
                exact,
                letter,
                width,
                height - top - 1,
                # Without a change, theta2 is only a draw from its prior.
                values[draws.k < model.n] if side else values.ravel(),
                real_chance,
            ),
            Text() if means is None else Text.assemble(" Means  ", _shares(means)),
        ]

    return equal_columns([partial(panel, side) for side in (0, 1)], width, height)


def _shares(theta: Floats) -> Text:
    return Text("  ").join(
        Text.assemble((letter, letter), f" {wording.percent(p)}")
        for letter, p in zip(OUTCOMES, theta, strict=True)
    )
