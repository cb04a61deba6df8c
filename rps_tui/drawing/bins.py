"""Bins for long games, so that a figure's size does not grow with the rounds."""

import math
from itertools import count

import numpy as np

from rps_tui.inference.arrays import Floats


def step(length: int, most: int) -> int:
    """A round bin size: the first of 1, 2, 5, 10, 20, ... that makes `most` bins or fewer."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return next(size for size in steps if math.ceil(length / size) <= most)


def edges(length: int, size: int) -> Floats:
    """The edges of bins of `size` rounds over rounds 1 to `length`. They fall between rounds."""
    return np.append(np.arange(0, length, size), length) + 0.5


def outline(edges: Floats, heights: Floats) -> tuple[Floats, Floats]:
    """The x and y of a histogram's outline, which starts and ends at height 0."""
    return edges.repeat(2), np.pad(heights.repeat(2), 1)
