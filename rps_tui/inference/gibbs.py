"""The Gibbs sampler: one sweep, for all chains at once.

Every array's first axis is the chain. `model.counts[k - 1]` holds c1 and c2, the counts up to
round k and after it. All k >= n have the same likelihood, so k = n stands for them all.
"""

from typing import NamedTuple

import numpy as np

from rps_tui.inference.arrays import Floats, Ints
from rps_tui.inference.exact import Posterior


class Sweep(NamedTuple):
    """A draw of (theta1, theta2, k), with the working that led to it."""

    collapsed: bool
    cut: Ints  # [chain]: the k that steps 1 and 2 were given
    alpha: Floats  # [chain, side, category]: side 0 is theta1, side 1 is theta2
    log_theta: Floats  # [chain, side, category]
    k_weights: Floats  # [chain, k]: the full conditional of k, up to a factor
    k: Ints  # [chain]


def sweep(rng: np.random.Generator, model: Posterior, k: Ints, collapsed: bool = False) -> Sweep:
    chains, n = len(k), len(model.counts)

    # The three steps alone can stay in one mode for ever. A draw of k with the thetas integrated
    # out forgets where the chain was. It must come first, so that the thetas are drawn anew.
    if collapsed:
        k = draw_k(rng, model.k_cdf[None, :], chains)

    # Step 1: theta1 | k ~ Dirichlet(d1/3 + c1)
    # Step 2: theta2 | k ~ Dirichlet(d2/3 + c2)
    # Given k the two are independent, so one call draws both.
    alpha = model.alpha.take(k - 1, axis=0)
    log_theta = draw_log_dirichlet(rng, alpha)

    # Step 3: P(k | theta1, theta2) is proportional to h(k) * prod(theta1^c1) * prod(theta2^c2).
    # In logs the products are sums of count * log(theta): one matrix product for every k.
    log_weights = log_theta.reshape(chains, -1) @ model.counts.reshape(n, -1).T
    log_weights += model.log_h
    log_weights -= log_weights.max(axis=1, keepdims=True)
    k_weights = np.exp(log_weights, out=log_weights)
    new_k = draw_k(rng, k_weights.cumsum(axis=1), chains)

    return Sweep(collapsed, k, alpha, log_theta, k_weights, new_k)


def draw_log_dirichlet(rng: np.random.Generator, alpha: Floats) -> Floats:
    """The log of a Dirichlet draw: independent Gamma(alpha) draws, divided by their sum.

    For small alpha a gamma draw underflows to 0, and 0 * log(0) would spoil step 3. So use
    Gamma(alpha) = Gamma(alpha + 1) * U^(1 / alpha), in logs, where -log(U) is exponential.
    """
    log_gamma = np.log(rng.standard_gamma(alpha + 1))
    log_gamma -= rng.standard_exponential(alpha.shape) / alpha
    return log_gamma - np.logaddexp.reduce(log_gamma, axis=-1, keepdims=True)


def draw_k(rng: np.random.Generator, running_total: Floats, chains: int) -> Ints:
    """For each chain, the first k at which the running total of weights passes a uniform mark."""
    mark = rng.random((chains, 1)) * running_total[:, -1:]
    return (running_total > mark).argmax(axis=1) + 1
