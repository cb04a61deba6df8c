"""Long games are drawn in bins, so that a plot costs what the page's width does."""

import math
from itertools import count

import numpy as np

from rps_tui.inference.arrays import Floats


def step(length: int, most: int) -> int:
    """The first of 1, 2, 5, 10, 20, ... that cuts `length` into `most` pieces or fewer."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return next(size for size in steps if math.ceil(length / size) <= most)


def edges(length: int, size: int) -> Floats:
    """Around rounds 1 to `length`, each of which stands in the middle of its own unit."""
    return np.append(np.arange(0, length, size), length) + 0.5


def outline(edges: Floats, heights: Floats) -> tuple[Floats, Floats]:
    """x and y around the tops of the bars, from the floor and back to it."""
    return edges.repeat(2), np.pad(heights.repeat(2), 1)
