"""h(k), the prior of k: a negative binomial with mean m and variance v, cut to 1..kmax."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from rps_tui.inference.arrays import Floats, Ints, log_sum, normalised
from rps_tui.inference.prior import Prior

_BLOCK = 4096
_NEGLIGIBLE = 60.0  # In logs: ten million such terms are still below double precision.


@lru_cache(maxsize=8)  # A class, or a thousand simulated games, share one prior.
def log_h(prior: Prior, n: int) -> Floats:
    """log P(k) for k = 1, ..., n - 1, and last log P(k >= n)."""
    head = np.concatenate([[0.0], np.cumsum(_log_ratios(prior, 1, n))])
    head[-1] += log_sum(np.array([log_sum(block) for block in _tail(prior, n)]))
    head -= log_sum(head)
    head.flags.writeable = False
    return head


def mode(prior: Prior) -> int:
    """The likeliest k under h. h(k + 1) <= h(k) from k = m - v / m on."""
    return min(max(math.ceil(prior.m - prior.v / prior.m), 1), prior.kmax)


def draw_past_the_end(rng: np.random.Generator, prior: Prior, n: int, size: int) -> Ints:
    """Draw k given k >= n. The data say nothing about these values, so this is the prior."""
    pmf = normalised(np.concatenate(list(_tail(prior, n))))
    return n + rng.choice(len(pmf), size, p=pmf)


def _log_ratios(prior: Prior, start: int, stop: int) -> Floats:
    """log h(k + 1) / h(k) for start <= k < stop. Log-gammas would cancel as v nears m."""
    k, m, v = np.arange(start, stop), prior.m, prior.v
    return np.log(k * ((v - m) / v) + m * (m / v)) - np.log(k + 1)


def _tail(prior: Prior, n: int) -> Iterator[Floats]:
    """log h(k) / h(n) for k = n..kmax, in blocks, stopping where the rest adds nothing."""
    last = top = 0.0
    yield np.zeros(1)
    for start in range(n, prior.kmax, _BLOCK):
        block = last + np.cumsum(_log_ratios(prior, start, min(start + _BLOCK, prior.kmax)))
        yield block
        last, top = block[-1], max(top, block.max())
        if last < top - _NEGLIGIBLE:
            return
