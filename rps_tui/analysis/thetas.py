"""Summaries of the chances of A, X and B: before a change, after it, and round by round."""

from dataclasses import dataclass

import numpy as np

from rps_tui import wording
from rps_tui.game.outcomes import OUTCOMES
from rps_tui.game.session import Truth
from rps_tui.inference.arrays import Floats, Ints
from rps_tui.inference.chains import Draws
from rps_tui.inference.exact import Posterior
from rps_tui.inference.marginals import BetaMixture, theta_marginal

SIDES = ("θ1, before the change", "θ2, after it (if any)")


@dataclass(frozen=True, eq=False)
class Boxes:
    """A box plot of theta for each of some rounds. The five arrays are [round, category]."""

    rounds: Ints
    low: Floats  # Whiskers end at the last draw within 1.5 IQR of the box.
    q1: Floats
    median: Floats
    q3: Floats
    high: Floats
    outliers: tuple[tuple[Floats, ...], ...]  # [round][category], to three decimals, each once


def boxes(draws: Draws, rounds: Ints) -> Boxes:
    """Compute Tukey's box plot of each outcome's sampled chance in each of these rounds."""
    # With the draws in order of k, those that use theta2 in a round come first.
    order = np.argsort(draws.k.ravel())
    before, after = draws.theta.reshape(draws.size, 2, -1)[order].transpose(1, 2, 0).copy()
    changed = np.searchsorted(draws.k.ravel()[order], rounds)
    at = np.array([0.25, 0.5, 0.75]) * (draws.size - 1)
    below, above, part = np.floor(at).astype(int), np.ceil(at).astype(int), at % 1

    five = np.empty((5, len(rounds), len(before)))
    outliers = []
    for column, count in enumerate(changed):
        theta = np.hstack([after[:, :count], before[:, count:]])  # [category, draw]
        theta.sort(axis=1)
        quartiles = theta[:, below] + (theta[:, above] - theta[:, below]) * part
        found = []
        for category, (q1, median, q3) in enumerate(quartiles.tolist()):
            values = theta[category]
            first = values.searchsorted(q1 - 1.5 * (q3 - q1))
            last = values.searchsorted(q3 + 1.5 * (q3 - q1), side="right")
            five[:, column, category] = values[first], q1, median, q3, values[last - 1]
            found.append(np.unique(np.concatenate([values[:first], values[last:]]).round(3)))
        outliers.append(tuple(found))
    low, q1s, medians, q3s, high = five
    return Boxes(rounds, low, q1s, medians, q3s, high, tuple(outliers))


def interval(theta: BetaMixture) -> str:
    """Write the central 90% interval of a chance, as "26% to 41%"."""
    low, high = theta.quantiles(0.05, 0.95)
    return f"{wording.percent(low)} to {wording.percent(high)}"


def summary(model: Posterior, side: int, category: int) -> str:
    """Write the exact mean and 90% interval of one chance, before (side 0) or after (side 1)."""
    theta = theta_marginal(model, side, category)
    return f"{wording.percent(theta.mean)} ({interval(theta)})"


def biggest_mover(model: Posterior) -> int:
    """Return the category whose chance rose most at the change."""
    after = model.theta2_mean_given_change
    return 0 if after is None else int((after - model.theta1_mean).argmax())


def true_by_round(truth: Truth, rounds: Ints) -> Floats | None:
    """[round, category]: the real chances, where they are known."""
    if truth.theta1 and truth.change == "none":
        return np.broadcast_to(truth.theta1, (len(rounds), len(OUTCOMES)))
    if truth.theta1 and truth.theta2 and isinstance(truth.change, int):
        return np.where(rounds[:, None] <= truth.change, truth.theta1, truth.theta2)
    return None
