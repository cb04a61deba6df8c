"""The exact posterior of the one-change model, in O(n).

Arrays over k have n entries, for k = 1, ..., n - 1 and last for all k >= n: "no change seen".
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from rps_tui.errors import UserError
from rps_tui.inference.arrays import Floats, Ints, log_sum, normalised
from rps_tui.inference.k_prior import log_h
from rps_tui.inference.prior import Prior, broken_rules


@dataclass(frozen=True, eq=False)
class Posterior:
    """One game's exact posterior, and the tables by k that the sampler uses."""

    prior: Prior
    codes: Ints  # [round]: its category, or -1 where it was missed
    counts: Floats  # [k, side, category]: c1 on side 0 and c2 on side 1
    log_h: Floats  # [k]
    log_likelihood: Floats  # [k]: log of L(k) divided by the likelihood under even chances
    log_likelihood_never_even: float  # the same with every round under theta2's prior

    @property
    def n(self) -> int:
        return len(self.codes)

    @property
    def categories(self) -> int:
        return self.counts.shape[2]

    @cached_property
    def prior_alpha(self) -> Floats:
        """[side, category]: the Dirichlet parameters before any data."""
        d = np.array([[self.prior.d1], [self.prior.d2]], dtype=float)
        # Past these ends a Dirichlet is a corner or the centre anyway, and its draws overflow.
        return (d / self.categories).clip(1e-290, 1e300).repeat(self.categories, axis=1)

    @cached_property
    def least_alpha(self) -> float:
        return float(self.prior_alpha.min())

    @cached_property
    def counts_by_k(self) -> Floats:
        """[side and category, k]: the same counts, with a column for each k."""
        return self.counts.reshape(len(self.counts), -1).T.copy()

    @cached_property
    def alpha(self) -> Floats:
        """[k, side, category]: the Dirichlet parameters of theta1 and theta2 given k."""
        return self.prior_alpha + self.counts

    @cached_property
    def k_pmf(self) -> Floats:
        return normalised(self.log_h + self.log_likelihood)

    @cached_property
    def k_cdf(self) -> Floats:
        return np.cumsum(self.k_pmf)

    @cached_property
    def k_pmf_given_change(self) -> Floats:
        """The posterior of k given k < n; empty with under two rounds."""
        return normalised((self.log_h + self.log_likelihood)[:-1]) if self.n > 1 else np.zeros(0)

    @property
    def prior_p_change(self) -> float:
        return min(math.exp(log_sum(self.log_h[:-1])), 1.0)

    @property
    def p_change(self) -> float:
        return min(float(self.k_pmf[:-1].sum()), 1.0)

    @property
    def log_likelihood_of_change(self) -> float:
        """The log of the average of L(k) over k < n, weighted by h."""
        return log_sum((self.log_h + self.log_likelihood)[:-1]) - log_sum(self.log_h[:-1])

    @property
    def log10_bayes_factor(self) -> float | None:
        """The evidence for a change within the rounds, against none. None under two rounds."""
        if self.n <= 1:
            return None
        return float(self.log_likelihood_of_change - self.log_likelihood[-1]) / math.log(10)

    @cached_property
    def _means(self) -> Floats:
        """[k, side, category]: the means of theta1 and theta2 given k."""
        share = self.alpha / self.alpha.max(axis=2, keepdims=True)
        return share / share.sum(axis=2, keepdims=True)

    @property
    def theta1_mean(self) -> Floats:
        return self.k_pmf @ self._means[:, 0]

    @property
    def theta2_mean_given_change(self) -> Floats | None:
        return self.k_pmf_given_change @ self._means[:-1, 1] if self.n > 1 else None

    @property
    def theta_by_round_mean(self) -> Floats:
        """[round, category]: the mean chances in round i: theta1 if k >= i, else theta2."""
        weighted = self.k_pmf[:, None, None] * self._means
        old = np.cumsum(weighted[::-1, 0], axis=0)[::-1]
        new = np.cumsum(weighted[:, 1], axis=0) - weighted[:, 1]
        return (old + new)[: self.n]


def posterior(codes: ArrayLike, prior: Prior, categories: int = 3) -> Posterior:
    """The posterior for a sequence of category numbers, with -1 for a missed observation."""
    y = np.asarray(codes, dtype=np.int64)
    if y.ndim != 1 or np.any((y < -1) | (y >= categories)):
        raise UserError(f"codes must be one sequence of numbers from -1 to {categories - 1}")
    for fault in broken_rules({"kmax": prior.kmax}, len(y)):
        raise fault
    # A game of no rounds has the posterior of one missed round: the prior, with no change seen.
    seen = indicators(y if len(y) else np.array([-1]), categories)
    c1 = np.cumsum(seen, axis=0)
    before = log_marginals(seen, prior.d1)
    after = log_marginals(seen[::-1], prior.d2)[::-1]
    return Posterior(
        prior=prior,
        codes=y,
        counts=np.stack([c1, c1[-1] - c1], axis=1),
        log_h=log_h(prior, len(seen)),
        log_likelihood=before[1:] + after[1:],
        log_likelihood_never_even=float(after[0]),
    )


def indicators(codes: Ints, categories: int) -> Floats:
    """[round, category]: 1 for what happened. A missed round is all zeros."""
    return (codes[:, None] == np.arange(categories)).astype(float)


def log_marginals(seen: Floats, d: float, tilt: Floats | None = None) -> Floats:
    """The log probability of the first j rounds, for j = 0..n, under a Dirichlet of total d.

    Each probability is divided by what even chances would give. With three categories and d = 3,
    the rounds AA have the probability 1/3 * 2/4, against 1/9, so the result is log([1, 1, 1.5]).

    `tilt` multiplies the Dirichlet's parameters, category by category, and must average 1.
    This is a running sum of log predictive probabilities: log-gammas would cancel for large d.
    """
    earlier = np.cumsum(seen, axis=0) - seen
    alike, total = (earlier * seen).sum(axis=1), earlier.sum(axis=1)
    own_d = d if tilt is None else d * (1 + seen @ (tilt - 1))
    steps = np.log(own_d + seen.shape[1] * alike) - np.log(d + total)
    return np.concatenate([[0.0], np.cumsum(steps * seen.sum(axis=1))])
