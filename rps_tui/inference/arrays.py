"""Names for array types, and the few sums that several layers need."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


def log_sum(logs: Floats) -> float:
    """log(sum(exp(logs))), without overflow. SciPy's logsumexp is too slow on short arrays."""
    top = logs.max(initial=-np.inf)
    return float(top + np.log(np.exp(logs - top).sum())) if top > -np.inf else -np.inf


def log_sum_over(logs: Floats, axis: int | tuple[int, ...]) -> Floats:
    """log(sum(exp(logs))) along these axes. Each sum must have a finite term."""
    top = logs.max(axis=axis, keepdims=True)
    return np.log(np.exp(logs - top).sum(axis=axis)) + top.squeeze(axis)


def normalised(logs: Floats) -> Floats:
    """Probabilities in proportion to exp(logs)."""
    weights = np.exp(logs - logs.max())
    return weights / weights.sum()


def quantiles(pmf: Floats, *shares: float) -> list[int]:
    """For each share, the first index at which the running sum of `pmf` reaches it.

    For example, quantiles([0.2, 0.3, 0.5], 0.5, 0.95) is [1, 2].
    """
    # The margin keeps a sum that is exactly the share from falling short by rounding.
    places: list[int] = np.searchsorted(np.cumsum(pmf), np.array(shares) - 1e-12).tolist()
    return places


def run_means(values: Floats, size: int) -> Floats:
    """The mean of each `size` neighbouring values. The last run may be shorter."""
    starts = np.arange(0, len(values), size)
    return np.add.reduceat(values, starts) / np.diff(starts, append=len(values))
