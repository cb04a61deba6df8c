"""Gauss rules on pieces of 0..1, for integrals against a Beta density.

A Beta density may be infinite at 0 and at 1. A panel that touches either end takes that power of
the distance into its weights, and leaves a smooth function for the nodes to see.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import legval, legvander
from scipy.special import roots_jacobi

from rps_tui.inference.arrays import Floats

ORDER = 16


class Rule(NamedTuple):
    """Nodes t and weights for the integral of t^(power - 1) f(t) over 0..1."""

    t: Floats  # The first is 0.
    weights: Floats
    to_series: Floats  # From values at t[1:] to the coefficients of a Legendre series.


@lru_cache(maxsize=64)
def radau(order: int, power: float) -> Rule:
    """The Gauss rule with one node fixed at 0, which stays accurate for a power of 1e-290.

    Write f(t) = f(0) + t g(t). The first part integrates to f(0) / power, and the second has the
    harmless weight t^power.
    """
    z, weights = roots_jacobi(order, 0, power)
    t = (z + 1) / 2
    weights = weights / weights.sum() / (power + 1) / t
    at_zero = 1 / power - weights.sum()
    return Rule(np.r_[0, t], np.r_[at_zero, weights], np.linalg.inv(legvander(z, order - 1)))


@dataclass(frozen=True)
class Panel:
    """The piece from `low` to `high` of a Beta(p, q) density. It touches at most one end."""

    p: float
    q: float
    low: float
    high: float
    order: int = ORDER

    @property
    def gap(self) -> float:
        """The widest space between nodes, as an angle."""
        return (angle(self.high) - angle(self.low)) * math.pi / (2 * self.order)

    @cached_property
    def nodes(self) -> Floats:
        return self._place(self._rule.t)

    @cached_property
    def log_weights(self) -> Floats:
        """With the Beta density in them, up to a factor that is the same for every panel."""
        x, centre, width = self.nodes, self.p / (self.p + self.q), self.high - self.low
        log_density = (self.p - 1) * _log_ratio(x, centre, x - centre)
        log_density += (self.q - 1) * _log_ratio(1 - x, 1 - centre, centre - x)
        log_t = safe_log(1 - x if self.high == 1 else x) - math.log(width)
        return (
            np.log(self._rule.weights) + math.log(width) + log_density + (1 - self._power) * log_t
        )

    def halves(self) -> list["Panel"]:
        middle = math.sin((angle(self.low) + angle(self.high)) / 2) ** 2
        return [replace(self, high=middle), replace(self, low=middle)]

    def roughness(self, mass: Floats) -> float:
        """The share of mass[node, ...] that a polynomial may not follow: small once smooth."""
        _, weights, to_series = self._rule
        values = mass / weights[:, None]
        series = to_series @ values[1:]
        # A narrow peak at the very end shows in no term of the series, only at the end's own node.
        missed = values[0] - legval(-1, series)
        doubt = max(np.abs(series[-2:]).sum(), np.abs(missed).sum() / 2)
        return float(doubt * weights[1:].sum() / mass.sum())

    def cells(self) -> tuple[Floats, Floats]:
        """The edges of many small cells, and the matrix that shares the nodes' mass among them."""
        (t, weights, to_series), power = self._rule, self._power
        count = 2 * self.order + math.ceil(200 * (self.high - self.low))
        edges = np.linspace(0, 1, count + 1) ** (1 if power == 1 else 2)
        # As in the rule, f(t) = f(0) + t g(t); g is the polynomial through the other nodes.
        f = np.diag(1 / weights)
        g = (f[1:] - f[0]) / t[1:, None]
        g_in_cells = legvander(edges[:-1] + edges[1:] - 1, self.order - 1) @ to_series @ g
        share = np.outer(np.diff(edges**power) / power, f[0])
        share += g_in_cells * np.diff(edges ** (power + 1))[:, None] / (power + 1)
        return self._place(edges), share

    @property
    def _power(self) -> float:
        """The part of the density's exponent at this end that is not a whole number, in (0, 1]."""
        shape = self.p if self.low == 0 else self.q if self.high == 1 else 1
        return shape % 1 or 1.0

    @property
    def _rule(self) -> Rule:
        return radau(self.order, self._power)

    def _place(self, t: Floats) -> Floats:
        width = self.high - self.low
        return 1 - width * t if self.high == 1 else self.low + width * t


def cover(p: float, q: float, trials: int, top: float) -> list[Panel]:
    """Panels over all of 0..top that a Beta(p, q) prior can reach after so many trials."""
    reach = 6 / math.sqrt(p + q)  # Twelve standard deviations, or more.
    low = p / (p + q + trials) - reach
    high = (p + trials) / (p + q + trials) + reach
    # A panel that stopped just short of an end would see its infinity without allowing for it.
    whole = Panel(p, q, low if low > 0.1 else 0, min(high if high < 0.9 else 1, top))
    return whole.halves()


def angle(x: float) -> float:
    """On this scale a proportion from n trials has the same spread everywhere: 1 / (2 sqrt n)."""
    return math.asin(math.sqrt(x))


def safe_log(x: Floats) -> Floats:
    """A log that is finite at 0, so that no rounds times the log of no chance is 0."""
    return np.log(np.maximum(x, 1e-307))


def _log_ratio(x: Floats, centre: float, difference: Floats) -> Floats:
    """log(x / centre), with digits to spare near the centre, where p may multiply it by 1e16."""
    near = np.log1p(np.maximum(difference / centre, -0.5))
    return np.where(difference > -centre / 2, near, safe_log(x) - math.log(centre))
