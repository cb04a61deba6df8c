"""A person against an opponent, in ordinary Rock-Paper-Scissors. The person is A."""

import numpy as np

from rps_tui import limits
from rps_tui.game import opponents
from rps_tui.game.moves import MOVES, outcome
from rps_tui.game.session import Session
from rps_tui.game.simulator import CARDS


class Match:
    def __init__(self, rng: np.random.Generator, opponent: str) -> None:
        self._rng = rng
        self.yours = self.its = self.outcomes = ""
        self._played: list[str] = []  # The opponents that have made a move, in order.
        self.set_opponent(opponent)

    @property
    def name(self) -> str:
        """Who the rounds so far were against, as in "frequency, then adaptive"."""
        return ", then ".join(self._played) or self.opponent_name

    def set_opponent(self, name: str) -> None:
        """Change opponents. The new one has watched the rounds so far."""
        self.opponent_name = name
        self.opponent = opponents.make(name, self._rng)
        for its, yours in zip(self.its, self.yours, strict=True):
            self.opponent.observe(its, yours)
        self._committed = self.opponent.choose()

    def play(self, move: str) -> None:
        limits.ROUNDS.check(len(self.outcomes) + 1)
        its = self._committed  # Chosen before the person's move existed.
        if not self._played or self._played[-1] != self.opponent_name:
            self._played.append(self.opponent_name)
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


class Matches:
    """The match being played, and those before it."""

    def __init__(self, rng: np.random.Generator, opponent: str = opponents.NAMES[0]) -> None:
        self._rng, self._all = rng, [Match(rng, opponent)]

    @property
    def current(self) -> Match:
        return self._all[-1]

    @property
    def played(self) -> list[Match]:
        return [match for match in self._all if match.outcomes]

    def start_another(self) -> None:
        self._all = [*self.played, Match(self._rng, self.current.opponent_name)]

    def go_back(self) -> None:
        """Take up the match before this one again."""
        if len(self._all) > 1:
            self._all = [self.current, *self._all[:-1]] if self.current.outcomes else self.played


class RiggedMatch:
    """The lesson's game against the computer, which is B and holds the restricted card."""

    def __init__(self, rng: np.random.Generator, yours: str = "", its: str = "") -> None:
        self._rng, self.yours, self.its = rng, yours, its

    @property
    def outcomes(self) -> str:
        return "".join(map(outcome, self.yours, self.its))

    def play(self, move: str) -> None:
        self.yours += move
        self.its += str(self._rng.choice(list(CARDS["I2"])))
