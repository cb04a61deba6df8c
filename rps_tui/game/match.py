"""A person against an opponent, in ordinary Rock-Paper-Scissors. The person is A."""

import numpy as np

from rps_tui import limits
from rps_tui.game import opponents
from rps_tui.game.moves import MOVES, outcome
from rps_tui.game.session import Session


class Match:
    def __init__(self, rng: np.random.Generator, opponent: str) -> None:
        self._rng = rng
        self.yours = self.its = self.outcomes = ""
        self.meet(opponent)

    def meet(self, name: str) -> None:
        """Change opponents. The new one has watched the rounds so far."""
        self.name = name
        self.opponent = opponents.make(name, self._rng)
        for its, yours in zip(self.its, self.yours, strict=True):
            self.opponent.observe(its, yours)
        self._committed = self.opponent.choose()

    def play(self, move: str) -> None:
        limits.ROUNDS.check(len(self.outcomes) + 1)
        its = self._committed  # Chosen before the person's move existed.
        self.yours += move
        self.its += its
        self.outcomes += outcome(move, its)
        self.opponent.observe(its, move)
        self._committed = self.opponent.choose()

    @property
    def counts(self) -> tuple[int, ...]:
        return tuple(self.yours.count(move) for move in MOVES)

    @property
    def session(self) -> Session:
        return Session(f"You v {self.name}", self.outcomes)
