"""An axis: its range, its round ticks and how they are written."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from rps_tui.inference.arrays import Floats

_ROUND_TOPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)


def number(value: float) -> str:
    return f"{value:,.0f}" if 1_000 <= abs(value) < 1e7 else f"{value:.4g}"


def share(value: float) -> str:
    return f"{100 * value:.3g}%"


def power_of_ten(exponent: float) -> str:
    return number(10**exponent) if -4 < exponent < 5 else f"10^{exponent:.0f}"


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    label: str = ""
    write: Callable[[float], str] = number
    whole: bool = False  # Ticks only at whole numbers.

    def place(self, values: ArrayLike) -> Floats:
        """Convert values to positions: 0 at the low end of the axis, and 1 at the high end."""
        return (np.asarray(values, dtype=float) - self.low) / (self.high - self.low or 1)

    def zoomed_to(self, values: ArrayLike) -> "Axis":
        """Return the part of the axis that holds these values, widened to round numbers."""
        low, high = float(np.min(values)), float(np.max(values))
        step = 10.0 ** math.floor(math.log10(max(high - low, 1 if self.whole else 1e-3)))
        low, high = math.floor(low / step) * step, math.ceil(high / step) * step
        if low == high:
            low, high = low - step, high + step
        return replace(self, low=max(low, self.low), high=min(high, self.high))

    def ticks(self, most: int) -> list[float]:
        """Return evenly spaced round values: as many as possible up to `most`, and two or more."""
        span = self.high - self.low
        if not span > 0:
            return [self.low]
        start = math.floor(math.log10(span / max(most, 1))) - 1
        steps = (a * 10.0**e for e in count(start) for a in (1, 2, 2.5, 5))
        finer: list[float] = []
        while True:
            step = next(steps)
            if self.whole and step != round(step):
                continue
            first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
            ticks = [i * step for i in range(first, last + 1)]
            if len(ticks) <= max(most, 1):
                # One tick gives no scale.
                return ticks if len(ticks) > 1 or not finer else finer[:: len(finer) - 1]
            finer = ticks


CHANCE = Axis(0, 1, "chance", share)


def up_to(top: float, rows: int | None = None) -> Axis:
    """Return an axis of probabilities from 0 to a round number at or above `top`.

    Given the plot's `rows`, it leaves the highest of them free for dots.
    """
    top = max(top, 1e-6)
    if rows is not None and rows > 1:
        top *= rows / (rows - 0.75)
    unit = 10.0 ** math.floor(math.log10(top))
    rounded = next(a * unit for a in _ROUND_TOPS if a * unit >= top * (1 - 1e-9))
    return Axis(0, min(rounded, max(top, 1)), write=share)


def logarithmic(exponents: ArrayLike, label: str = "") -> Axis:
    """Return an axis for values given as their log10, wide enough for two powers of ten."""
    low, high = float(np.min(exponents)), float(np.max(exponents))
    if math.floor(high) - math.ceil(low) < 1:
        low, high = math.floor(low), max(math.ceil(high), math.floor(low) + 1)
    return Axis(low, high, label, power_of_ten, whole=True)
