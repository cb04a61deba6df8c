"""Fit the model to a game: choose its prior, compute its posterior and start its chains."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from rps_tui.game.outcomes import codes
from rps_tui.game.session import Session
from rps_tui.inference.chains import Chains
from rps_tui.inference.exact import Posterior, posterior
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings

# Long work calls one of these now and then. It raises if the result is no longer wanted.
Checkpoint = Callable[[], None]


def never_cancel() -> None:
    """Do nothing: the default checkpoint, for work that cannot be cancelled."""


def prior_for(game: Session, chosen: Mapping[str, float]) -> Prior:
    """Build a game's prior: chosen values first, then the session's own, then the defaults."""
    return Prior.for_game(game.n, {**game.prior, **chosen})


def fit(outcomes: str, prior: Prior) -> Posterior:
    return posterior(codes(outcomes), prior)


def seeded(settings: Settings) -> Settings:
    """Pick a seed if there is none, so that every run can be quoted and repeated."""
    return settings if settings.seed is not None else replace(settings, seed=secrets.randbits(20))


def start_chains(model: Posterior, settings: Settings) -> Chains:
    """Start the chains. One seed gives a game the same samples in the app and in every command."""
    return Chains(np.random.default_rng(settings.seed), model, settings)
