"""Quadrature over three probabilities whose ends can be swapped, on a grid that follows the mass.

Write theta = ((1 - x)(1 - v), x, (1 - x) v). Under Dirichlet(a, a, a), x ~ Beta(a, 2a) and
v ~ Beta(a, a) are independent. The grid covers only v < 1/2, so the fold is the edge of a panel
and costs no accuracy.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import block_diag

from rps_tui.inference.arrays import Floats, log_sum, normalised
from rps_tui.inference.panels import Panel, cover

_SHARPEST = 1e16  # A prior any sharper is a point for every purpose, and too narrow for nodes.
_NEGLIGIBLE = -25.0  # The log of a share of the mass.
_ROUGH = 0.01  # Above this, a panel's nodes may have missed a peak between them.
_TOLERANCE = 1e-3  # For a panel's polynomial. Its integral is good to about the square of this.


@dataclass(frozen=True)
class Grid:
    x_panels: list[Panel]
    v_panels: list[Panel]

    @cached_property
    def x(self) -> Floats:
        return np.concatenate([panel.nodes for panel in self.x_panels])

    @cached_property
    def v(self) -> Floats:
        return np.concatenate([panel.nodes for panel in self.v_panels])

    @cached_property
    def log_weights(self) -> Floats:
        """[x, v], up to a factor that depends on the prior alone."""
        x, v = (
            np.concatenate([panel.log_weights for panel in panels])
            for panels in (self.x_panels, self.v_panels)
        )
        return x[:, None] + v

    def finer(self, factor: float) -> "Grid":
        x, v = (
            [replace(panel, order=max(round(panel.order * factor), 2)) for panel in panels]
            for panels in (self.x_panels, self.v_panels)
        )
        return Grid(x, v)

    def mean(self, mass: Floats) -> Floats:
        """[category]: the mean of theta, given the probability at each node."""
        rest = (1 - self.x) @ mass
        return np.array([rest @ (1 - self.v), self.x @ mass.sum(axis=1), rest @ self.v])

    def cdf(self, mass: Floats, points: Floats) -> Floats:
        """[category, point]. Adding up the nodes themselves would give a staircase."""
        x, dx, to_x = _cells(self.x_panels)
        v, dv, to_v = _cells(self.v_panels)
        cells = to_x @ mass @ to_v.T
        rest, d_rest = 1 - x[:, None], dx[:, None]
        return np.array(
            [
                _spread(cells, rest * (1 - v), np.hypot(d_rest * (1 - v), rest * dv), points),
                _spread(cells.sum(axis=1), x, dx, points),
                _spread(cells, rest * v, np.hypot(d_rest * v, rest * dv), points),
            ]
        )


def fit_grid(a: float, trials: int, log_likelihood: Callable[[Grid], Floats]) -> tuple[Grid, float]:
    """A grid for a mixture of likelihoods of at most so many trials, and the log integral on it.

    Rough panels are halved and empty ones dropped, until none is left to halve.
    """
    a = min(a, _SHARPEST)
    grid = Grid(cover(a, 2 * a, trials, 1), cover(a, a, trials, 0.5))
    while True:
        log_mass = grid.log_weights + log_likelihood(grid)
        log_total = log_sum(log_mass)
        x = _survey(grid.x_panels, log_mass - log_total, trials + 3 * a)
        v = _survey(grid.v_panels, log_mass.T - log_total, trials + 3 * a)
        x_pieces = [piece.refined(max(other.hidden for other in v)) for piece in x]
        v_pieces = [piece.refined(max(other.hidden for other in x)) for piece in v]
        grid = Grid(*([p for panels in axis for p in panels] for axis in (x_pieces, v_pieces)))
        if all(len(panels) < 2 for panels in x_pieces + v_pieces):
            return grid, log_total


@dataclass(frozen=True)
class _Piece:
    """What the nodes of one panel found."""

    panel: Panel
    log_share: float
    roughness: float
    log_peak: float  # How far the sharpest possible peak could rise between two nodes.

    @property
    def hidden(self) -> float:
        return self.log_peak if self.roughness > _ROUGH else 0.0

    def refined(self, hidden_across: float) -> list[Panel]:
        if self.log_share + self.log_peak + hidden_across < _NEGLIGIBLE:
            return []
        at_most = self.log_share + (self.hidden and self.hidden + hidden_across)
        accurate = self.roughness * math.exp(min(at_most, 0)) < _TOLERANCE
        return [self.panel] if accurate or self.log_peak < 0.02 else self.panel.halves()


def _survey(panels: list[Panel], log_mass: Floats, trials: float) -> list[_Piece]:
    return [
        _Piece(panel, log_sum(logs), panel.roughness(normalised(logs)), trials * panel.gap**2)
        for panel, logs in zip(panels, np.split(log_mass, len(panels)), strict=True)
    ]


def _cells(panels: list[Panel]) -> tuple[Floats, Floats, Floats]:
    """The centres and widths of small cells along one axis, and the matrix from nodes to cells."""
    edges, shares = zip(*(panel.cells() for panel in panels), strict=True)
    centres = np.concatenate([(edge[:-1] + edge[1:]) / 2 for edge in edges])
    widths = np.concatenate([np.abs(np.diff(edge)) for edge in edges])
    return centres, widths, block_diag(*shares)


def _spread(mass: Floats, centres: Floats, widths: Floats, points: Floats) -> Floats:
    """The CDF at even points on 0..1 of masses that are each spread evenly about a centre."""
    half = np.maximum(widths.ravel(), 1e-7) / 2
    low, high = np.maximum(centres.ravel() - half, 0), np.minimum(centres.ravel() + half, 1)
    # Each mass is a ramp that starts at `low`, less one as steep that starts at `high`.
    slope = mass.ravel() / (high - low)
    starts, slopes = np.concatenate([low, high]), np.concatenate([slope, -slope])
    first = np.ceil(starts * (len(points) - 1)).astype(np.int64)
    rise = np.bincount(first, slopes, len(points)).cumsum()
    return points * rise - np.bincount(first, slopes * starts, len(points)).cumsum()
