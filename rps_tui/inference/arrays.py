"""Names for array types, and the few sums that several layers need."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


def log_sum(logs: Floats) -> float:
    """log(sum(exp(logs))). SciPy's costs more per call than a short game's whole posterior."""
    top = logs.max(initial=-np.inf)
    return float(top + np.log(np.exp(logs - top).sum())) if top > -np.inf else -np.inf


def normalised(logs: Floats) -> Floats:
    """Probabilities in proportion to exp(logs)."""
    weights = np.exp(logs - logs.max())
    return weights / weights.sum()


def run_means(values: Floats, size: int) -> Floats:
    """Of each `size` neighbours. Not sums, so that a short last run does not look like a dip."""
    starts = np.arange(0, len(values), size)
    return np.add.reduceat(values, starts) / np.diff(starts, append=len(values))
