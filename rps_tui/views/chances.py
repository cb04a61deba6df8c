"""Plots of one probability: its samples, and its exact distribution."""

import numpy as np
from rich.text import Text

from rps_tui import wording
from rps_tui.analysis import thetas
from rps_tui.drawing.axis import CHANCE, Axis, up_to
from rps_tui.drawing.layout import Picture, left_and_right, legend, side_by_side
from rps_tui.drawing.plot import MARGIN, Plot
from rps_tui.game.outcomes import MEANINGS, OUTCOMES
from rps_tui.game.session import Truth
from rps_tui.inference.arrays import Floats
from rps_tui.inference.chains import Draws
from rps_tui.inference.exact import Posterior
from rps_tui.inference.marginals import BetaMixture, theta_marginal
from rps_tui.views.trace import trace

SAMPLES_AND_EXACT = (("█", "draws", "samples"), ("•", "strong", "exact"))
_MOST_DRAWS = 100_000  # More would not move a bar.
_MOST_BARS = 120  # More would only be slower to paint.


def distribution(
    title: Text | str,
    exact: BetaMixture,
    style: str,
    width: int,
    height: int,
    draws: Floats | None = None,
    truth: float | None = None,
    x: Axis = CHANCE,
) -> Picture:
    """Draw the histogram of a chance's samples under dots for its exact distribution.

    Without samples, the bars are the exact distribution. A bar's height is its slice's probability.
    """
    columns = max(width - MARGIN - 1, 1)
    halved = draws is not None and 2 * columns <= _MOST_BARS
    edges = np.linspace(x.low, x.high, (2 * columns if halved else columns) + 1)
    slices = np.diff(exact.cdf(edges))
    plot = Plot(width, height, x, up_to(slices.max(), None if draws is None else height - 2))
    if draws is None:
        plot.smooth_bars(slices, style)
    else:
        plot.bars(np.histogram(draws, edges)[0] / max(len(draws), 1), style)
        plot.dots(slices, "strong")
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
    """Draw one outcome's chance in theta1 above the same in theta2, each beside its trace."""
    letter, draws = OUTCOMES[category], sweeps[burn_in:].thinned(_MOST_DRAWS)
    left, rows = width * 7 // 10 + 1, (height - 2) // 2
    right = width - left - 2
    marginals = [theta_marginal(model, side, category) for side in (0, 1)]
    before, after = (wording.percent(exact.mean) for exact in marginals)
    answer = Text.assemble(
        (MEANINGS[letter], letter), (f": {before} before the change, {after} after it", "strong")
    )
    key = legend(("█", letter, "samples"), SAMPLES_AND_EXACT[1])
    picture = [left_and_right(answer, key, width)]
    for side, exact in enumerate(marginals):
        real = truth and (truth.theta1, truth.theta2)[side]
        real_chance = real[category] if real else None
        values = draws.theta[:, :, side, category]
        # Without a change, theta2 is only a sample of its prior.
        values = values[draws.k < model.n] if side else values.ravel()
        title = left_and_right(
            Text(thetas.SIDES[side], "strong"), f"90% sure: {thetas.interval(exact)}", left
        )
        histogram = distribution(title, exact, letter, left, rows, values, real_chance)
        chain, likely = sweeps.theta[0, :, side, category], exact.quantiles(0.001, 0.999)
        name = Text(f"Trace of θ{side + 1}, chain 1")
        latest = trace(chain, burn_in, CHANCE, likely, name, letter, real_chance, right, rows)
        picture += side_by_side((histogram, left), (latest, right))
    means = Text.assemble("Means before  ", shares(model.theta1_mean))
    if model.theta2_mean_given_change is not None:
        means = Text.assemble(means, "    after  ", shares(model.theta2_mean_given_change))
    return [*picture, means]


def shares(theta: Floats) -> Text:
    """Write the chances of A, X and B, as "A 50% X 25% B 25%"."""
    return Text(" ").join(
        Text.assemble((letter, letter), f" {wording.percent(p)}")
        for letter, p in zip(OUTCOMES, theta, strict=True)
    )
