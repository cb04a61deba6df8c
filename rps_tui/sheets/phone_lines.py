"""The line that a phone's page writes for its game, and how several such lines make one game.

    Owls: AXB?A # prediction=30 guess=45 free=B change=none id=5c1e09a7b2d4 v=7

A group hands its line in more than once, so a class has several lines with the same id.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from rps_tui.game.session import DEALS, PLANNED, Change, Session, Truth

FREE_PLAYERS = dict(zip(DEALS, ("A", "B", "both", "neither"), strict=True))  # By the cards dealt.


@dataclass(frozen=True)
class Answers:
    """What a group wrote after the # of its line. None stands for an answer that is not there."""

    prediction: Change | None = None
    guess: Change | None = None
    truth: Truth | None = None  # From `free` and `change`.


@dataclass(frozen=True)
class PhoneLine:
    """One line from a phone's page: its game as it was at one moment."""

    id: str  # Names the game, in lower case.
    version: int  # The line's `v`, which grows with every change to the game.
    name: str
    outcomes: str  # Empty before the first round.
    answers: Answers = Answers()

    def text(self) -> str:
        """Return the line as the page writes it, such as "Owls: AXB # guess=2 id=5c1e v=7"."""
        truth = self.answers.truth or Truth()
        values = {
            "prediction": self.answers.prediction,
            "guess": self.answers.guess,
            "free": FREE_PLAYERS.get(truth.cards or ""),
            "change": truth.change,
            "id": self.id,
            "v": self.version,
        }
        pairs = (f"{key}={value}" for key, value in values.items() if value is not None)
        return f"{self.name}: {self.outcomes} # {' '.join(pairs)}"


def merge(lines: Iterable[PhoneLine]) -> Session:
    """Return the game that one or more lines with the same id describe, in any order.

    The latest line gives the name, the rounds and the truth. The prediction and the guess each
    come from the earliest line that has one, so that a group cannot improve them afterwards.
    For example, `AX # guess=1 v=3` and `AXB # guess=2 v=5` give the rounds AXB and the guess 1.
    """
    # Two different lines share a version only if one was edited. Even then, order must not matter.
    oldest_first = sorted(lines, key=lambda line: (line.version, len(line.outcomes), repr(line)))
    latest = oldest_first[-1]
    return Session(
        latest.name,
        latest.outcomes,
        planned=max(PLANNED, len(latest.outcomes)),
        truth=latest.answers.truth,
        prediction=_first_given(line.answers.prediction for line in oldest_first),
        guess=_first_given(line.answers.guess for line in oldest_first),
        game_id=latest.id,
        revision=latest.version,
    )


def _first_given(answers: Iterable[Change | None]) -> Change | None:
    return next((answer for answer in answers if answer is not None), None)
