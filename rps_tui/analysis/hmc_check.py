"""Run Hamiltonian Monte Carlo on a player's move counts, and compare it with the exact answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.inference import diagnostics, hmc
from rps_tui.inference.arrays import Floats
from rps_tui.inference.marginals import BetaMixture, dirichlet_marginal


@dataclass(frozen=True, eq=False)
class HmcCheck:
    """The exact and the sampled posterior of the move probabilities: rock, paper, scissors."""

    exact: tuple[BetaMixture, ...]
    exact_mean: Floats
    exact_median: Floats
    draws: Floats  # [draw, move]
    mean: Floats
    median: Floats
    ess: float  # The smallest of the three.
    accept_rate: float


def check_hmc(rng: np.random.Generator, counts: Sequence[int]) -> HmcCheck:
    if min(counts) < 0:
        raise UserError("a count must be 0 or more")
    limits.MOVE_COUNT.check(max(counts))
    exact = tuple(dirichlet_marginal(np.add(counts, 1.0), move) for move in range(3))
    found = hmc.sample(rng, counts)
    draws = found.p.reshape(-1, 3)
    return HmcCheck(
        exact,
        np.array([chance.mean for chance in exact]),
        np.array([chance.quantiles(0.5)[0] for chance in exact]),
        draws,
        draws.mean(axis=0),
        np.median(draws, axis=0),
        min(diagnostics.ess(found.p[..., move]) or 0 for move in range(3)),
        found.accept_rate,
    )
