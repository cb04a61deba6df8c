"""Was one change enough? The exact posterior of up to three changes, in O(n^2) time.

The first segment has the prior of theta1 and each later one the prior of theta2. The number of
changes is uniform, and so are their positions given the number. The forward and backward sums are
those of Fearnhead (2006), Statistics and Computing 16.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rps_tui import limits
from rps_tui.inference.arrays import Floats, log_sum, normalised
from rps_tui.inference.exact import Posterior, indicators, log_marginals

MOST_CHANGES = 3
_BLOCK = 32  # Segment ends taken at once: enough to keep NumPy busy, and memory stays O(n).


@dataclass(frozen=True, eq=False)
class SeveralChanges:
    count_pmf: Floats  # [0, 1, 2 or 3 changes]
    p_change_after: Floats  # [round 1, ..., n - 1]
    prior_count_pmf: Floats  # like count_pmf: even over the counts that the game has room for


def several_changes(
    model: Posterior, *, checkpoint: Callable[[], None] = lambda: None
) -> SeveralChanges:
    """The posterior of the number of changes, and of a change after each round.

    `checkpoint` is called between pieces of work, and may raise to cancel the rest.
    """
    limits.SEVERAL_CHANGES_ROUNDS.check(model.n)
    gaps, d2 = max(model.n - 1, 0), model.prior.d2
    seen = indicators(model.codes, model.categories)
    first = log_marginals(seen, model.prior.d1)

    # Both are [further changes, gap]: the rounds up to a gap, and the rounds after it. A segment's
    # likelihood ignores the order of its rounds, so the backward sums are forward ones reversed.
    before = _forward(seen, first, d2, checkpoint)
    after = _forward(seen[::-1], log_marginals(seen[::-1], d2), d2, checkpoint)[:, ::-1]

    possible = range(min(MOST_CHANGES, gaps) + 1)
    log_count = np.full(MOST_CHANGES + 1, -np.inf)
    log_count[0] = first[-1]
    log_at_gap = np.full(gaps, -np.inf)
    for count in possible[1:]:
        # Row j has j changes before the one at this gap. Each row sums over every arrangement.
        ways = before[:count] + after[:count][::-1] - math.log(math.comb(gaps, count))
        log_count[count] = log_sum(ways[0])
        log_at_gap = np.logaddexp(log_at_gap, np.logaddexp.reduce(ways))

    return SeveralChanges(
        count_pmf=normalised(log_count),
        p_change_after=np.exp(np.minimum(log_at_gap - log_sum(log_count), 0)),
        prior_count_pmf=np.isin(np.arange(MOST_CHANGES + 1), possible) / len(possible),
    )


def _forward(seen: Floats, opening: Floats, d: float, checkpoint: Callable[[], None]) -> Floats:
    """[j, t]: the log likelihood of rounds 1..t, summed over all ways to put j changes in them.

    `opening[t]` is that of rounds 1..t as one segment, and t runs from 1 to n - 1.
    """
    categories = seen.shape[1]
    counts = np.cumsum(seen[:-1], axis=0).astype(np.int64).T
    totals = counts.sum(axis=0)
    by_count, by_total = _log_rising(d, categories, len(seen)), _log_rising(d, 1, len(seen))

    gaps = np.arange(len(totals))
    sums = np.full((MOST_CHANGES, len(gaps)), -np.inf)
    sums[0] = opening[1:-1]
    for start in range(1, len(gaps), _BLOCK):
        checkpoint()
        ends, cuts = slice(start, start + _BLOCK), slice(start + _BLOCK)
        # [end, cut]: the Dirichlet-multinomial likelihood of the rounds between the two.
        segment = -by_total.take(totals[ends, None] - totals[cuts], mode="clip")
        for count in counts:
            segment += by_count.take(count[ends, None] - count[cuts], mode="clip")
        segment[gaps[ends, None] <= gaps[cuts]] = -np.inf
        for j in range(1, MOST_CHANGES):
            sums[j, ends] = _log_row_sums(segment + sums[j - 1, cuts])
    return sums


def _log_rising(d: float, step: int, most: int) -> Floats:
    """log d (d + step) (d + 2 step) ... with 0 to `most` factors.

    Each factor is divided by d if d is large, which keeps the logs small and so accurate. A
    segment's likelihood has as many factors in its numerator as in its denominator, so this
    division cancels.
    """
    factors = (d + step * np.arange(most, dtype=float)) / max(d, 1)
    return np.concatenate([[0.0], np.cumsum(np.log(factors))])


def _log_row_sums(logs: Floats) -> Floats:
    """log(sum(exp(logs))) for each row."""
    top = logs.max(axis=1)
    shifted = logs - np.where(top > -np.inf, top, 0)[:, None]
    # exp is slow where it underflows, and the floor is far too low to alter a sum of 1 or more.
    return top + np.log(np.exp(np.maximum(shifted, -100)).sum(axis=1))
