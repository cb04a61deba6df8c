"""Bayesian opponents for ordinary Rock-Paper-Scissors. Each chooses before it sees your move."""

import numpy as np

from rps_tui.errors import UserError
from rps_tui.game.opponents.adaptive import Adaptive
from rps_tui.game.opponents.frequency import Frequency
from rps_tui.game.opponents.protocol import Opponent

__all__ = ["NAMES", "Opponent", "make"]

NAMES = ("frequency", "adaptive")


def make(name: str, rng: np.random.Generator) -> Opponent:
    if name == "frequency":
        return Frequency(rng)
    if name == "adaptive":
        return Adaptive(rng)
    raise UserError(f"There is no opponent called {name!r}. Choose {' or '.join(NAMES)}.")
