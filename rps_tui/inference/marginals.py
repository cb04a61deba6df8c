"""The distribution of one chance, such as A's after the change.

The three chances together are a mixture of Dirichlets, so one of them is a mixture of Betas.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc

from rps_tui.inference.arrays import Floats
from rps_tui.inference.exact import Posterior

_MOST_PARTS = 1_000


@dataclass(frozen=True, eq=False)
class BetaMixture:
    weights: Floats
    a: Floats
    b: Floats

    @property
    def mean(self) -> float:
        return float(self.weights @ (self.a / (self.a + self.b)))

    def cdf(self, x: Floats) -> Floats:
        return betainc(self.a, self.b, np.clip(x, 0, 1)[:, None]) @ self.weights

    def quantiles(self, *probabilities: float) -> Floats:
        x, step = np.full(len(probabilities), 0.5), 0.25
        while step > 1e-10:
            x += np.where(self.cdf(x) < probabilities, step, -step)
            step /= 2
        return x


def marginal(weights: Floats, alpha: Floats, category: int) -> BetaMixture:
    """One category's distribution in a mixture of Dirichlets.

    `weights` is [part] and `alpha` is [part, category].
    """
    if len(weights) > _MOST_PARTS:
        # Evenly spaced quantiles of the parts move the CDF by far less than is ever shown.
        marks = (np.arange(_MOST_PARTS) + 0.5) / _MOST_PARTS
        picks, times = np.unique(np.searchsorted(np.cumsum(weights), marks), return_counts=True)
        weights, alpha = times / _MOST_PARTS, alpha[picks]
    # Past these sizes a Beta is a spike or two already, and SciPy's CDF stops being reliable.
    alpha = np.maximum(alpha / np.maximum(alpha.max(axis=1, keepdims=True) / 1e10, 1), 1e-30)
    return BetaMixture(weights, alpha[:, category], np.delete(alpha, category, 1).sum(axis=1))


def dirichlet_marginal(alpha: Floats, category: int) -> BetaMixture:
    return marginal(np.ones(1), alpha[None, :], category)


def theta_marginal(model: Posterior, side: int, category: int) -> BetaMixture:
    """The posterior of theta1 (side 0), or of theta2 if there was a change (side 1)."""
    if side == 0:
        return marginal(model.k_pmf, model.alpha[:, 0], category)
    if model.n <= 1:
        return dirichlet_marginal(model.prior_alpha[1], category)
    return marginal(model.k_pmf_given_change, model.alpha[:-1, 1], category)
