"""Finds the earlier rounds that best match the latest ones, and the moves that followed them."""

import numpy as np
from numpy.typing import NDArray

from rps_tui.game.opponents.protocol import Round

# Rounds remembered. A fixed number keeps a move as quick in a long match as in a short one.
MEMORY = 1000


class Precedents:
    """The longest earlier runs that match the latest moves: mine, yours, and both together."""

    KINDS = 3

    def __init__(self) -> None:
        # Both are [kind, age], with the latest round at age 0.
        self._past = np.full((self.KINDS, MEMORY), -1)
        # How many rounds in a row, just before the round of this age, match the latest ones.
        self._matching = np.zeros((self.KINDS, MEMORY), dtype=int)

    def add(self, played: Round) -> None:
        now = np.array([played.own, played.theirs, 3 * played.own + played.theirs])
        # A run grows by one if the move that followed it has come again, and otherwise starts over.
        self._matching = (self._matching + 1) * (self._past == now[:, None])
        self._past[:, 1:] = self._past[:, :-1]
        self._past[:, 0] = now

    def next_moves(self) -> NDArray[np.int64]:
        """My move and yours after each kind's longest match; the latest, if several tie."""
        ages = self._matching.argmax(axis=1)
        return self._past[:2, ages].ravel().clip(min=0)
