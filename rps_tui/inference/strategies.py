"""What a group may play at first and once it has caught on, and how well each fits. Spoilers.

Category 0 is A's wins and category 2 is B's. A strategy is written for A holding the free card;
if B held it, the two ends swap.
"""

import math
from dataclasses import dataclass

import numpy as np

from rps_tui.inference.arrays import Floats
from rps_tui.inference.exact import Posterior, indicators, log_marginals

# The Dirichlet parameters of theta2, as (free player wins, draw, restricted player wins).
KNOWN = {
    "drops paper": (40.0, 20.0, 20.0),
    "plays scissors": (15.0, 14.0, 1.0),
    "more draws": (15.0, 30.0, 15.0),
}
STRATEGIES = (*KNOWN, "other")  # The last has the single game's prior, with d2/3 in each place.
SHARES_PRIOR = (4.0, 1.0, 1.0, 1.0)  # The Dirichlet parameters of w: how common each strategy is.

# How every group of a class starts: the mean of theta1 over even chances, and its prior.
# If no player has Rock, half the rounds are draws from the first, and that is no change.
STARTS = {"even": (1.0, 1.0, 1.0), "no rock": (0.75, 1.5, 0.75)}
STARTS_PRIOR = (0.95, 0.05)


@dataclass(frozen=True, eq=False)
class StrategyFit:
    """One game under each start, given that it changed within its rounds to each strategy."""

    log_unchanged: Floats  # [start]: log L(n)
    log_c: Floats  # [start, strategy]: log C, the sum over k < n of h(k) L(k) / L(n)
    k_pmf: Floats  # [start, strategy, k < n]
    p_a_free: Floats  # [start, strategy]
    theta2_mean: Floats  # [start, strategy, role]


def fit_strategies(model: Posterior) -> StrategyFit:
    """Sum over the round of the change and the holder of the free card. Needs two rounds."""
    seen, d1 = indicators(model.codes, 3), float(model.prior_alpha[0].sum())
    before = np.array([log_marginals(seen, d1, np.array(tilt)) for tilt in STARTS.values()])
    log_start = model.log_h[:-1] + before[:, 1:-1] - before[:, -1:]  # [start, k]

    # The holder's axis has the game as it is, for A holding the free card, and swapped for B.
    alphas = np.array([*KNOWN.values(), model.prior_alpha[1]])
    after = np.array([[_log_endings(s, a)[1:-1] for s in (seen, seen[:, ::-1])] for a in alphas])
    c2 = np.array([model.counts[:-1, 1], model.counts[:-1, 1, ::-1]])
    means = alphas[:, None, None] + c2  # [strategy, holder, k, role]
    means /= means.sum(axis=3, keepdims=True)

    log_terms = log_start[:, None, None] + after - math.log(2)  # [start, strategy, holder, k]
    top = log_terms.max(axis=(2, 3), keepdims=True)
    terms = np.exp(log_terms - top)
    total = terms.sum(axis=(2, 3), keepdims=True)
    share = terms / total
    return StrategyFit(
        log_unchanged=before[:, -1].copy(),
        log_c=(top + np.log(total))[:, :, 0, 0],
        k_pmf=share.sum(axis=2),
        p_a_free=share[:, :, 0].sum(axis=2),
        theta2_mean=np.einsum("sjhk,jhkr->sjr", share, means),
    )


def _log_endings(seen: Floats, alpha: Floats) -> Floats:
    """log P(the rounds after round k) for k = 0..n under Dirichlet(alpha), over even chances."""
    return log_marginals(seen[::-1], float(alpha.sum()), alpha / alpha.mean())[::-1]
