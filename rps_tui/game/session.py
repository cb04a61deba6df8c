"""One group's game, and what is known about it."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from rps_tui import limits, wording
from rps_tui.errors import UserError
from rps_tui.game.outcomes import LETTERS, MISSED, OUTCOMES

PLANNED = 100
DEALS = ("I1,I2", "I2,I1", "I1,I1", "I2,I2")  # A's card, then B's; I1 is the free one.


@dataclass(frozen=True)
class Truth:
    """What really happened. None stands for a part that nobody has told."""

    cards: str | None = None
    change: int | Literal["none"] | None = None  # The last round of the old strategy.
    theta1: tuple[float, ...] | None = None
    theta2: tuple[float, ...] | None = None

    @property
    def free_player(self) -> str | None:
        return {"I1,I2": "A", "I2,I1": "B"}.get(self.cards or "")


@dataclass(frozen=True)
class Undone:
    """A run of rounds that was taken back, and how many rounds stood before it."""

    after: int
    outcomes: str


@dataclass(frozen=True)
class Session:
    name: str = ""
    outcomes: str = ""
    planned: int = PLANNED
    prior: Mapping[str, float] = field(default_factory=dict)  # Only what the user set.
    truth: Truth | None = None
    undone: tuple[Undone, ...] = ()
    from_sheet: str | None = None  # If it goes on from a score sheet: the outcomes there.

    def __post_init__(self) -> None:
        limits.ROUNDS.check(len(self.outcomes))
        limits.ROUNDS.check(self.planned, "planned")
        if self.planned < 1:
            raise UserError("the planned length must be 1 round or more", "planned")
        if stray := self.outcomes.lstrip(LETTERS):
            at = len(self.outcomes) - len(stray) + 1
            raise UserError(f"round {at} is {stray[0]!r}, which is not A, X, B or ?")
        object.__setattr__(self, "name", one_line(self.name))

    @property
    def n(self) -> int:
        return len(self.outcomes)

    @property
    def finished(self) -> bool:
        return self.n >= self.planned

    def summary(self) -> str:
        counts = [f"{letter} {self.outcomes.count(letter):,}" for letter in OUTCOMES]
        if missed := self.outcomes.count(MISSED):
            counts.append(f"{missed:,} missed")
        return f"{wording.count(self.n, 'round')} ({', '.join(counts)})"


def one_line(text: str) -> str:
    """Users' text without line breaks or control codes, which would steer a terminal."""
    shown = (" " if unicodedata.category(char) in ("Cc", "Cs") else char for char in text)
    return " ".join("".join(shown).split())
