"""How a group may play before and after a change, and how well each way fits a game. Spoilers.

Category 0 is A's wins and category 2 is B's. A strategy is written for A holding the free card;
if B held it, the two ends swap.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rps_tui.inference.arrays import Floats, log_sum_over, normalised
from rps_tui.inference.exact import Posterior, indicators, log_marginals
from rps_tui.inference.k_prior import log_h
from rps_tui.inference.prior import Prior

# The Dirichlet parameters of theta2, as (free player wins, draw, restricted player wins).
KNOWN = {
    "drops paper": (40.0, 20.0, 20.0),
    "plays scissors": (15.0, 14.0, 1.0),
    "more draws": (15.0, 30.0, 15.0),
}
STRATEGIES = (*KNOWN, "other")  # The last has the single game's prior, with d2/3 in each place.
SHARES_PRIOR = (4.0, 1.0, 1.0, 1.0)  # The Dirichlet parameters of w: how common each strategy is.

# How every group of a class starts: the mean of theta1 divided by 1/3, and its prior.
# If no player has Rock, half the rounds are draws from the first, and that is no change.
STARTS = {"even": (1.0, 1.0, 1.0), "no rock": (0.75, 1.5, 0.75)}
STARTS_PRIOR = (0.95, 0.05)


@dataclass(frozen=True, eq=False)
class ChangePosterior:
    """The posterior of one group's change, given that it changed within its rounds."""

    k_pmf: Floats  # [k < n]
    strategy: Floats  # [strategy]
    p_a_free: float
    theta2_mean: Floats  # [free player wins, draw, restricted player wins]


class StrategyFit:
    """How well each kind of change fits one game, which must have two rounds or more.

    `timings` holds the class's prior under each timing.
    """

    def __init__(self, model: Posterior, timings: Sequence[Prior]) -> None:
        seen, d1 = indicators(model.codes, 3), float(model.prior_alpha[0].sum())
        before = np.array([log_marginals(seen, d1, np.array(tilt)) for tilt in STARTS.values()])
        self._alphas = np.array([*KNOWN.values(), model.prior_alpha[1]])  # [strategy, role]
        self._counts_after = model.counts[:-1, 1]  # [k, category]
        self._log_h = [log_h(timing, model.n) for timing in timings]
        # [start, k]: the rounds up to k, compared with all the rounds without a change.
        self._log_before = before[:, 1:-1] - before[:, -1:]
        # [strategy, holder, k]: the rounds after k. Each holder has a prior of 1/2.
        self._log_after = np.array(
            [[_log_endings(s, a)[1:-1] for s in (seen, seen[:, ::-1])] for a in self._alphas]
        ) - math.log(2)

        self.rounds = model.n
        self.log_unchanged: Floats = before[:, -1].copy()  # [start]: log L(n)
        self.log_late = np.array([h[-1] for h in self._log_h])  # [timing]: log P(k >= n)
        # [start, timing, strategy]: log C, the sum over k < n of h(k) L(k) / L(n).
        self.log_c = log_sum_over(self._log_terms(), axis=3)

    def change(self, log_p_changed: Floats) -> ChangePosterior:
        """Average the change over [start, timing, strategy], given the log probability of each."""
        log_joint = self._log_terms() + (log_p_changed - self.log_c)[..., None]
        joint = normalised(log_joint).sum(axis=(0, 1))  # [strategy, k]
        holder = np.exp(self._log_after - self._log_either_holder()[:, None])
        share = joint[:, None] * holder  # [strategy, holder, k]

        counts = np.array([self._counts_after, self._counts_after[:, ::-1]])
        means = self._alphas[:, None, None] + counts  # [strategy, holder, k, role]
        means /= means.sum(axis=3, keepdims=True)
        return ChangePosterior(
            k_pmf=np.minimum(joint.sum(axis=0), 1),
            strategy=np.minimum(joint.sum(axis=1), 1),
            p_a_free=min(float(share[:, 0].sum()), 1.0),
            theta2_mean=np.tensordot(share, means, axes=3),
        )

    def _log_terms(self) -> Floats:
        """[start, timing, strategy, k]: the logs of the terms of C. Too large to keep for all."""
        log_start = self._log_before[:, None] + np.array(self._log_h)[:, :-1]
        return log_start[:, :, None] + self._log_either_holder()

    def _log_either_holder(self) -> Floats:
        return np.logaddexp(self._log_after[:, 0], self._log_after[:, 1])


def _log_endings(seen: Floats, alpha: Floats) -> Floats:
    """Like `log_marginals`, but for the rounds after round k, under Dirichlet(alpha)."""
    return log_marginals(seen[::-1], float(alpha.sum()), alpha / alpha.mean())[::-1]
