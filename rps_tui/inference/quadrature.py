"""Integrates a likelihood over pi ~ Uniform(0, 1) and w ~ Dirichlet, as a weighted sum over a grid.

w is made by breaking a stick: its first share is a Beta fraction of the whole, its second a Beta
fraction of what is left, and so on. pi and those fractions are independent, so the grid is a
product of Gauss-Jacobi rules. A rule of m nodes is exact for polynomials of degree under 2m.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from rps_tui.inference.arrays import Floats, Ints, log_sum

LogLikelihood = Callable[[Floats], Floats]  # From x [share, node] to [node].

_NEGLIGIBLE = 25.0  # Nodes this far below the heaviest, in logs, are left out.
_SETTLED = 1e-4  # Once two rules agree this well, in logs, the finer is far better still.


@dataclass(frozen=True, eq=False)
class Nodes:
    x: Floats  # [share, node]: 1 - pi, and then pi * w
    log_likelihood: Floats  # [node]
    log_mass: Floats  # [node]: log(prior weight * likelihood). The masses sum to the integral.


def integrate(log_likelihood: LogLikelihood, degree: int, w_prior: Sequence[float]) -> Nodes:
    """Integrate a product of `degree` factors, each linear in x. Return the nodes that matter."""
    most = len(pi_rule(degree)[0])
    # w has several dimensions and is seldom sharply known, so try it with fewer nodes first.
    count, previous = most if most <= 12 else 8, math.inf
    while True:
        rules = [pi_rule(degree)]
        rules += [_beta_rule(count, a, sum(w_prior[j + 1 :])) for j, a in enumerate(w_prior[:-1])]
        nodes = _heavy_nodes(log_likelihood, rules)
        total = log_sum(nodes.log_mass)
        if count == most or abs(total - previous) < _SETTLED:
            return nodes
        count, previous = min(count * 3 // 2, most), total


def pi_rule(degree: int) -> tuple[Floats, Floats]:
    """The nodes and log weights for pi, for a product of `degree` factors."""
    # The first count is exact, for means too. No peak is narrower than 1 / (2 sqrt(degree)), so
    # the second, which is the smaller past 40 factors, is right to about eight digits.
    return _beta_rule(min((degree + 1) // 2 + 1, math.ceil(3 * math.sqrt(degree)) + 2), 1, 1)


@cache
def _beta_rule(count: int, a: float, b: float) -> tuple[Floats, Floats]:
    """The nodes and log weights of the Gauss-Jacobi rule for a Beta(a, b) variable."""
    from scipy.special import roots_sh_jacobi  # Slow to import, and one game does not need it.

    x, weights = roots_sh_jacobi(count, a + b - 1, a)
    return x, np.log(weights / weights.sum())


def _heavy_nodes(log_likelihood: LogLikelihood, rules: list[tuple[Floats, Floats]]) -> Nodes:
    """Evaluate the product of the rules, leaving out the nodes of negligible mass.

    The likelihood has one peak. So spread from the middle of the grid, neighbour by neighbour, and
    go no further from a node that is negligible beside the best so far.
    """
    shape = [len(x) for x, _ in rules]
    visited = np.zeros(shape, dtype=bool)
    front = np.array(shape)[:, None] // 2  # [axis, node]
    visited[tuple(front)] = True
    found, best = [], -math.inf
    while front.size:
        pi, *fractions = (points[i] for (points, _), i in zip(rules, front, strict=True))
        x = np.vstack([1 - pi, pi * _break_stick(fractions, len(pi))])
        log_prior = sum(log_weights[i] for (_, log_weights), i in zip(rules, front, strict=True))
        values = log_likelihood(x)
        log_mass = log_prior + values
        best = max(best, log_mass.max())
        heavy = log_mass > best - _NEGLIGIBLE
        found.append((x.compress(heavy, axis=1), values[heavy], log_mass[heavy]))
        front = _visit_neighbours(front[:, heavy], visited)
    x, values, log_mass = (np.concatenate(parts, axis=-1) for parts in zip(*found, strict=True))
    heavy = log_mass > best - _NEGLIGIBLE
    return Nodes(x.compress(heavy, axis=1), values[heavy], log_mass[heavy])


def _break_stick(fractions: list[Floats], nodes: int) -> Floats:
    """[share, node]: each fraction takes its part of what is left, and the last share the rest."""
    shares, left = [], np.ones(nodes)
    for fraction in fractions:
        shares.append(left * fraction)
        left = left * (1 - fraction)
    return np.array([*shares, left])


def _visit_neighbours(places: Ints, visited: np.ndarray) -> Ints:
    """Mark and return the unvisited places that are one step from these along an axis."""
    fresh = []
    for axis, size in enumerate(visited.shape):
        for step, edge in ((-1, 0), (1, size - 1)):
            moved = places.compress(places[axis] != edge, axis=1)
            moved[axis] += step
            moved = moved.compress(~visited[tuple(moved)], axis=1)
            visited[tuple(moved)] = True
            fresh.append(moved)
    return np.concatenate(fresh, axis=1)
