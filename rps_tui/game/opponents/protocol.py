"""What every opponent can do. "Own" moves are the opponent's, and "theirs" are the person's."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from rps_tui.errors import UserError
from rps_tui.game.moves import MOVE_NAMES, MOVES

Floats = NDArray[np.float64]


class Round(NamedTuple):
    """Two moves, as codes."""

    own: int
    theirs: int

    @property
    def result(self) -> int:
        """0 for a draw, 1 if the person won, 2 if they lost."""
        return (self.theirs - self.own) % 3


class Opponent(Protocol):
    def choose(self) -> str:
        """Its next move: "R", "P" or "S"."""

    def observe(self, own: str, theirs: str) -> None:
        """Learn from a round. It need not have chosen `own`, so a match can be replayed."""

    def belief(self) -> tuple[Floats, Floats]:
        """Its posterior for the probabilities of their next move, as a mixture of Dirichlets.

        The weights are [m] and the parameters [m, 3], in the order R, P, S. Uses no randomness.
        """

    def habit(self) -> str | None:
        """A habit that it has found, in at most 70 characters, or None."""


def code(move: str) -> int:
    """A move as 0, 1 or 2. Adding 1 (mod 3) gives the move that beats it."""
    if move not in MOVE_NAMES:
        raise UserError(f"{move!r} is not a move. Use R, P or S.")
    return MOVES.index(move)


def expected_scores(p: Floats) -> Floats:
    """For each of R, P and S: the chance of winning less that of losing, if they play from p."""
    return p[[2, 0, 1]] - p[[1, 2, 0]]
