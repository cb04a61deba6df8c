"""Chooses each student's game, so that each usual mistake gives visibly wrong draws on it."""

import hashlib
from dataclasses import fields
from functools import cached_property

import numpy as np
from scipy.special import softmax

from rps_tui.analysis.fitting import fit
from rps_tui.game.session import Session
from rps_tui.game.simulator import Scenario, simulate
from rps_tui.homework.checking import mistakes
from rps_tui.homework.checking.simulated import printed_alpha
from rps_tui.inference.arrays import Floats
from rps_tui.inference.exact import Posterior
from rps_tui.inference.gibbs import sweep
from rps_tui.inference.prior import Prior

ROUNDS = 100
CHANGES = range(25, 76)
# How far, in total variation, each mistake must move the posterior of k. A right sampler's
# 20,000 draws are about 0.03 away.
LEAST_DISTANCE = 0.1
_CANDIDATES = 60
_SWEEPS = 45
_MOST_MIXING_GAP = 0.05


def choose_game(seed: int, key: str, prior: Prior) -> Session:
    """The game for this seed and this student's `match_key`, whoever else is in the class.

    Random games are tried until one shows every mistake and does not make the plain sampler stick.
    Some priors allow no such game (with d1 = d2, swapping them changes nothing), and get the game
    that comes nearest.
    """
    rng = np.random.default_rng([seed, *hashlib.sha256(key.encode()).digest()])
    others = []
    for _ in range(_CANDIDATES):
        game = simulate(rng, Scenario(ROUNDS, int(rng.choice(CHANGES)), "random"))
        model = fit(game.outcomes, prior)
        right = mistakes.right_target(model).pmf
        moved = np.array([distance(right, target.pmf) for target in mistakes.exact_targets(model)])
        shortfall = float((LEAST_DISTANCE - moved).clip(0).sum())
        if shortfall == 0 and _shows_misprint(model) and _mixes(model):
            return game
        others.append((shortfall, game, model))
    others.sort(key=lambda other: other[0])
    return next((game for _, game, model in others if _mixes(model)), others[0][1])


def distance(pmf: Floats, other: Floats) -> float:
    """The total variation distance between two distributions."""
    return float(np.abs(pmf - other).sum() / 2)


def _settled(model: Posterior) -> Floats:
    """The distribution of k that short chains reach, started from every k."""
    rng, k = np.random.default_rng(0), np.arange(1, model.n + 1).repeat(2)
    chances = []
    for _ in range(_SWEEPS):
        step = sweep(rng, model, k)
        k = step.k
        chances.append(softmax(step.log_weights, axis=1).mean(axis=0))
    return np.mean(chances[_SWEEPS // 3 :], axis=0)


class _AsPrinted(Posterior):
    """A model whose sweeps take steps 1 and 2 as the paper prints them."""

    @cached_property
    def alpha(self) -> Floats:
        return printed_alpha(self)


def _shows_misprint(model: Posterior) -> bool:
    printed = _AsPrinted(**{field.name: getattr(model, field.name) for field in fields(model)})
    return distance(_settled(printed), model.k_pmf) > LEAST_DISTANCE


def _mixes(model: Posterior) -> bool:
    """Whether the plain sampler gets near the exact posterior within a few sweeps."""
    return bool(np.abs(np.cumsum(_settled(model)) - model.k_cdf).max() < _MOST_MIXING_GAP)
