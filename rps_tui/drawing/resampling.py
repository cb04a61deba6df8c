"""Fit evenly spaced values to the number of columns that there is room for."""

import numpy as np

from rps_tui.inference.arrays import Floats, run_means


def averaged(values: Floats, most: int) -> Floats:
    """Average equal runs of neighbours, so that no more than `most` values are left."""
    return run_means(values, -(-len(values) // max(most, 1)))


def stretched(values: Floats, count: int) -> Floats:
    """Repeat the values to fill `count` places: [1, 2] and 4 give [1, 1, 2, 2]."""
    return values[((np.arange(count) + 0.5) / max(count, 1) * len(values)).astype(int)]
