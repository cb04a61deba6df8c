"""What a group may play once it has caught on, and how well each strategy fits one game. Spoilers.

Category 0 is A's wins and category 2 is B's. A strategy is written for A holding the free card;
if B held it, the two ends swap.
"""

import math
from dataclasses import dataclass

import numpy as np

from rps_tui.inference.arrays import Floats, log_sum, normalised
from rps_tui.inference.exact import Posterior, indicators, log_marginals

# The Dirichlet parameters of theta2, as (free player wins, draw, restricted player wins).
KNOWN = {
    "drops paper": (40.0, 20.0, 20.0),
    "plays scissors": (15.0, 14.0, 1.0),
    "more draws": (15.0, 30.0, 15.0),
}
STRATEGIES = (*KNOWN, "other")  # The last has the single game's prior, with d2/3 in each place.
SHARES_PRIOR = (4.0, 1.0, 1.0, 1.0)  # The Dirichlet parameters of w: how common each strategy is.


@dataclass(frozen=True, eq=False)
class StrategyFit:
    """One game, given that it changed within its rounds to each strategy in turn."""

    log_c: Floats  # [strategy]: log C, the sum over k < n of h(k) L(k) / L(n)
    k_pmf: Floats  # [strategy, k < n]
    p_a_free: Floats  # [strategy]
    theta2_mean: Floats  # [strategy, role]


def fit_strategies(model: Posterior) -> StrategyFit:
    """Sum over the round of the change and the holder of the free card. Needs two rounds."""
    seen = indicators(model.codes, 3)
    before = log_marginals(seen, model.prior.d1)
    log_start = model.log_h[:-1] + before[1:-1] - before[-1]
    # [holder, round or k, role]: the game as it is for A holding the free card, and swapped for B.
    by_role = np.array([seen, seen[:, ::-1]])
    c2 = np.array([model.counts[:-1, 1], model.counts[:-1, 1, ::-1]])

    fits = []
    for alpha in (*map(np.array, KNOWN.values()), model.prior_alpha[1]):
        after = np.array([_log_endings(rounds, alpha)[1:-1] for rounds in by_role])
        log_terms = log_start + after - math.log(2)  # [holder, k]
        share = normalised(log_terms)
        means = (alpha + c2) / (alpha + c2).sum(axis=2, keepdims=True)
        theta2_mean = np.einsum("hk,hkr->r", share, means)
        fits.append((log_sum(log_terms), share.sum(axis=0), share[0].sum(), theta2_mean))
    return StrategyFit(*map(np.array, zip(*fits, strict=True)))


def log_ratio_uneven(model: Posterior) -> float:
    """The log likelihood of "more draws" from round 1, over that of theta1 throughout."""
    whole_game = _log_endings(indicators(model.codes, 3), np.array(KNOWN["more draws"]))[0]
    return float(whole_game - model.log_likelihood[-1])


def _log_endings(seen: Floats, alpha: Floats) -> Floats:
    """log P(the rounds after round k) for k = 0..n under Dirichlet(alpha), over even chances."""
    return log_marginals(seen[::-1], float(alpha.sum()), alpha / alpha.mean())[::-1]
