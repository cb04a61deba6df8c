"""The opponent that takes your moves for independent draws from p ~ Dirichlet(1, 1, 1)."""

import numpy as np

from rps_tui.game.moves import MOVES, beats
from rps_tui.game.opponents.habits import favourite_move
from rps_tui.game.opponents.protocol import Floats, code


class Frequency:
    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._counts = np.zeros(3)

    def choose(self) -> str:
        p = self._rng.dirichlet(1 + self._counts)
        guess = MOVES[self._rng.choice(3, p=p)]
        return beats(guess)

    def observe(self, own: str, theirs: str) -> None:
        self._counts[code(theirs)] += 1

    def belief(self) -> tuple[Floats, Floats]:
        return np.ones(1), 1 + self._counts[None, :]

    def habit(self) -> str | None:
        return favourite_move(self._counts)
