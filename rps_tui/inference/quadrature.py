"""Integrates a likelihood over pi ~ Uniform(0, 1) and w ~ Dirichlet, as a weighted sum over a grid.

w is made by breaking a stick: its first share is a Beta fraction of the whole, its second a Beta
fraction of what is left, and so on. pi and those fractions are independent, so the grid is a
product of Gauss-Jacobi rules. A rule of m nodes is exact for polynomials of degree under 2m.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from rps_tui.inference.arrays import Floats, Ints, log_sum

LogLikelihood = Callable[[Floats, Floats], Floats]  # From pi [node] and w [share, node].

_NEGLIGIBLE = 25.0  # Nodes this far below the heaviest, in logs, are left out.
_SETTLED = 1e-4  # Once two rules agree this well, in logs, the finer is far better still.


@dataclass(frozen=True, eq=False)
class Nodes:
    pi: Floats  # [node]
    w: Floats  # [share, node]
    log_mass: Floats  # [node]: log(prior weight * likelihood). The masses sum to the integral.


def integrate(log_likelihood: LogLikelihood, degree: int, w_prior: Sequence[float]) -> Nodes:
    """The nodes that carry the integral of a product of `degree` factors, each linear in pi * w."""
    # The first count is exact, for means too. No peak is narrower than 1 / (2 sqrt(degree)), so
    # the second, which is the smaller past 40 factors, is right to about eight digits.
    most = min((degree + 1) // 2 + 1, math.ceil(3 * math.sqrt(degree)) + 2)
    # w has several dimensions and is seldom sharply known, so try it with fewer nodes first.
    count, previous = most if most <= 12 else 8, math.inf
    while True:
        rules = [_beta_rule(most, 1, 1)]
        rules += [_beta_rule(count, a, sum(w_prior[j + 1 :])) for j, a in enumerate(w_prior[:-1])]
        nodes = _heavy_nodes(log_likelihood, rules)
        total = log_sum(nodes.log_mass)
        if count == most or abs(total - previous) < _SETTLED:
            return nodes
        count, previous = min(count * 3 // 2, most), total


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
        pi, *fractions = (x[i] for (x, _), i in zip(rules, front, strict=True))
        w = _break_stick(fractions, len(pi))
        log_prior = sum(log_weights[i] for (_, log_weights), i in zip(rules, front, strict=True))
        log_mass = log_prior + log_likelihood(pi, w)
        best = max(best, log_mass.max())
        heavy = log_mass > best - _NEGLIGIBLE
        found.append((pi[heavy], w[:, heavy], log_mass[heavy]))
        front = _visit_neighbours(front[:, heavy], visited)
    pi, w, log_mass = (np.concatenate(parts, axis=-1) for parts in zip(*found, strict=True))
    heavy = log_mass > best - _NEGLIGIBLE
    return Nodes(pi[heavy], w.compress(heavy, axis=1), log_mass[heavy])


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
