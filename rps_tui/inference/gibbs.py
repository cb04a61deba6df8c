"""The Gibbs sampler: one sweep, for all chains at once.

c1 holds the counts up to round k, and c2 those after it. All k >= n have the same likelihood, so
k = n stands for them all. The model keeps tables with an entry for each k.

Read `reference.py` first: it takes the same steps, one chain at a time.
"""

from typing import NamedTuple

import numpy as np

from rps_tui.inference.arrays import Floats, Ints
from rps_tui.inference.exact import Posterior


class Sweep(NamedTuple):
    """A draw of (theta1, theta2, k), with the numbers from which it was drawn."""

    collapsed: bool
    cut: Ints  # [chain]: the k that steps 1 and 2 were given
    alpha: Floats  # [chain, side, category]: side 0 is theta1, side 1 is theta2
    log_theta: Floats  # [chain, side, category]
    log_weights: Floats  # [chain, k]: the full conditional of k, up to a factor
    k: Ints  # [chain]


def sweep(rng: np.random.Generator, model: Posterior, k: Ints, collapsed: bool = False) -> Sweep:
    """Draw new thetas and then a new k for each chain, starting from its k."""
    chains = len(k)

    # The three steps alone can stay in one mode for ever. A draw of k with the thetas integrated
    # out forgets where the chain was. It must come first, so that the thetas are drawn anew.
    if collapsed:
        k = model.k_cdf[:-1].searchsorted(rng.random(chains), side="right") + 1

    # Step 1: theta1 | k ~ Dirichlet(d1/3 + c1)
    # Step 2: theta2 | k ~ Dirichlet(d2/3 + c2)
    # Given k the two are independent, so one call draws both.
    alpha = model.alpha.take(k - 1, axis=0)
    draw = draw_log_dirichlet if model.least_alpha > 0.1 else draw_log_sparse_dirichlet
    log_theta = draw(rng, alpha)

    # Step 3: P(k | theta1, theta2) is proportional to h(k) * prod(theta1^c1) * prod(theta2^c2).
    # In logs the products are sums of count * log(theta): one matrix product for every k.
    log_weights = model.log_h + log_theta.reshape(chains, -1).dot(model.counts_by_k)
    new_k = draw_k(rng, log_weights)

    return Sweep(collapsed, k, alpha, log_theta, log_weights, new_k)


def draw_log_dirichlet(rng: np.random.Generator, alpha: Floats) -> Floats:
    """The log of a Dirichlet draw: independent Gamma(alpha) draws, divided by their sum."""
    gamma = rng.standard_gamma(alpha)
    return np.log(gamma / np.add.reduce(gamma, axis=-1, keepdims=True))


def draw_log_sparse_dirichlet(rng: np.random.Generator, alpha: Floats) -> Floats:
    """The log of a Dirichlet draw for small alpha, where a gamma draw would underflow to 0.

    It stays in logs, with Gamma(alpha) = Gamma(alpha + 1) * U^(1 / alpha). -log(U) is exponential.
    """
    log_gamma = np.log(rng.standard_gamma(alpha + 1))
    log_gamma -= rng.standard_exponential(alpha.shape) / alpha
    return log_gamma - np.logaddexp.reduce(log_gamma, axis=-1, keepdims=True)


def draw_k(rng: np.random.Generator, log_weights: Floats) -> Ints:
    """Draw a k for each chain, with probability in proportion to its weight.

    Each k gets an exponential waiting time whose rate is its weight. The shortest belongs to k
    with probability weight / (sum of weights), so the weights never need to be normalised.
    """
    log_waits = np.log(rng.standard_exponential(log_weights.shape)) - log_weights
    return log_waits.argmin(axis=1) + 1
