"""The opponent that weighs many small models of you by how well each has predicted."""

import numpy as np

from rps_tui.game.moves import MOVES
from rps_tui.game.opponents.habits import Round, find_habit
from rps_tui.game.opponents.protocol import Floats, code


class Adaptive:
    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._rounds: list[Round] = []
        self._counts: dict[tuple[object, ...], Floats] = {}
        self._log_weights = np.zeros(5)

    def _rows(self) -> list[Floats]:
        last = self._rounds[-2:]
        own, theirs = [r[0] for r in last], [r[1] for r in last]
        contexts = [[], own[-1:], theirs[-1:], own[-1:] + theirs[-1:], theirs]
        return [self._counts.setdefault((i, *c), np.zeros(3)) for i, c in enumerate(contexts)]

    def choose(self) -> str:
        weights, alpha = self.belief()
        p = weights @ (alpha / alpha.sum(axis=1, keepdims=True))
        score = np.roll(p, 1) - np.roll(p, -1)
        return MOVES[self._rng.choice(np.flatnonzero(score >= score.max() - 1e-9))]

    def observe(self, own: str, theirs: str) -> None:
        alpha = self.belief()[1]
        self._log_weights *= 0.95
        self._log_weights += np.log(alpha[:, code(theirs)] / alpha.sum(axis=1))
        for row in self._rows():
            row *= 0.95
            row[code(theirs)] += 1
        self._rounds.append((code(own), code(theirs)))

    def belief(self) -> tuple[Floats, Floats]:
        weights = np.exp(self._log_weights - self._log_weights.max())
        return weights / weights.sum(), 1 + np.array(self._rows())

    def habit(self) -> str | None:
        return find_habit(self._rounds)
