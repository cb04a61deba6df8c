"""Finds by simulation the targets of the mistakes that have no formula.

A sweep leads from one k to the next. The chance of each such move is estimated once from draws of
the thetas, and kept in a table of [k, next k]. Most mistakes only shift the columns of that table
or replace its last row, so they share it.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from rps_tui.homework.checking import mistakes
from rps_tui.homework.checking.mistakes import Mistake, Target
from rps_tui.inference.arrays import Floats
from rps_tui.inference.exact import Posterior
from rps_tui.inference.gibbs import draw_log_sparse_dirichlet
from rps_tui.inference.k_prior import mode

ERROR = 0.008  # How far a probability may be out.
MOST_ROUNDS = 2_000  # The tables grow with its square, and here take some seconds.

_DRAWS = 40_000  # Of the thetas, for a table.
_SWEEPS = 45


class _Sampler(NamedTuple):
    mistake: Mistake
    alpha: Floats  # [k, side, category]: what steps 1 and 2 draw from, with a row for k = 0.
    sweep: Callable[[Floats], Floats]  # From the distribution of k to that of the next.
    error: float = ERROR


def mistake_targets(model: Posterior, drawn: Floats) -> list[Target]:
    """The target of each mistake, found by running its sweeps from the drawn distribution of k.

    If the student's sampler has that mistake, more of its sweeps leave the distribution as it is.
    Otherwise they move it away, and the target does not fit the draws.
    """
    return [_settle(sampler, drawn) for sampler in _samplers(model)[1:]]


def stuck_targets(model: Posterior, drawn: Floats) -> list[Target]:
    """The target of a right sampler that is stuck where the draws are, or an empty list.

    Right sweeps are run from the drawn distribution of k. If they cover half of the way to the
    exact posterior, a right sampler would not have stayed there, and the list is empty.
    """
    right = mistakes.right_target(model).pmf
    least = max(np.abs(np.cumsum(drawn - right)).max() / 2, 4 * ERROR)
    targets = [_settle(sampler, drawn) for sampler in _samplers(model)[:1]]
    return [target for target in targets if np.abs(np.cumsum(target.pmf - right)).max() > least]


def printed_alpha(model: Posterior) -> Floats:
    """The Dirichlet parameters of steps 1 and 2 as the paper misprints them: d * (1/3 + counts).

    With step 3 they are not the conditionals of any model, so there is no exact answer for them.
    """
    d = np.minimum([[model.prior.d1], [model.prior.d2]], 1e290)
    return model.prior_alpha + d * model.counts


def _settle(sampler: _Sampler, pmf: Floats) -> Target:
    """Run a sampler's sweeps from a distribution of k, and return the target that they reach."""
    visited = [pmf]
    for _ in range(_SWEEPS):
        visited.append(sampler.sweep(visited[-1]))
    settled = np.mean(visited[_SWEEPS // 3 :], axis=0)
    return Target(sampler.mistake, settled, settled, sampler.alpha, sampler.error)


@lru_cache(maxsize=1)
def _samplers(model: Posterior) -> list[_Sampler]:
    """The right sampler, and then the wrong ones."""
    if model.n > MOST_ROUNDS:
        return []
    alpha = mistakes.alpha_from_0(model)
    printed = np.r_[alpha[:1], printed_alpha(model)]
    # Most draws go evenly to every k, and the rest to those that are visited most.
    shares = 0.6 / len(alpha) + 0.4 * mistakes.right_target(model).pmf
    right, likeliest = _tables(model, alpha, shares)
    as_printed, _ = _tables(model, printed, shares / 2)
    at_n = mistakes.share_past_end(model, len(model.counts))

    def counting_past_end(mistake: Mistake, as_if_k: int) -> _Sampler:
        """The sampler whose step 2 takes any k >= n for another k."""
        wrong = alpha.copy()
        wrong[-1, 1] = alpha[as_if_k, 1]
        last_row = _tables(model, wrong[-1:], shares[-1:])[0][0]
        return _Sampler(mistake, wrong, lambda pmf: pmf[:-1] @ right[:-1] + pmf[-1] * last_row)

    return [
        _Sampler(mistakes.STUCK, alpha, lambda pmf: pmf @ right),
        _Sampler(mistakes.AS_PRINTED, printed, lambda pmf: pmf @ as_printed),
        # Counting the winners is rougher than averaging the chances.
        _Sampler(mistakes.LIKELIEST_K, alpha, lambda pmf: pmf @ likeliest, 6 * ERROR),
        # Step 3 returns a k that is off by one, and steps 1 and 2 go on from it.
        _Sampler(mistakes.TOO_LOW, alpha, lambda pmf: mistakes.one_lower(pmf @ right, at_n)),
        _Sampler(mistakes.TOO_HIGH, alpha, lambda pmf: mistakes.one_higher(pmf @ right)),
        counting_past_end(mistakes.PAST_END, -2),
        counting_past_end(mistakes.ALL_PAST_END, 0),
    ]


def _tables(model: Posterior, alpha: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """Two tables of [row of alpha, next k] with the chance of each next k.

    In the first, step 3 draws k. In the second, it takes the likeliest k. `shares` says how much of
    the simulation each row gets.
    """
    rng = np.random.default_rng(0)  # The same draws must always get the same answer.
    n = len(model.counts)
    # The last weight is that of all k >= n together, but only the likeliest of them can win.
    alone = np.r_[np.ones(n - 1), mistakes.share_past_end(model, max(n, mode(model.prior)))]
    drawn, likeliest = np.zeros((2, len(alpha), n + 1))
    for row, share in enumerate(shares):
        draws = int(min(share, 0.1) * _DRAWS) + 1
        log_theta = draw_log_sparse_dirichlet(rng, np.tile(alpha[row], (draws, 1, 1)))
        chances = softmax(model.log_h + log_theta.reshape(draws, -1) @ model.counts_by_k, axis=1)
        drawn[row, 1:] = chances.mean(axis=0)
        likeliest[row, 1:] = np.bincount((chances * alone).argmax(axis=1), minlength=n) / draws
    return drawn, likeliest
