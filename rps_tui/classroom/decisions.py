"""What the instructor can decide, and how lists of decisions add up."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from rps_tui.classroom.likeness import Identity
from rps_tui.classroom.records import Place


class Matter(NamedTuple):
    """What is decided: a setting of a game, of a file or bad row, or of the whole class."""

    setting: str
    about: Identity | Place | None = None


class Decision(NamedTuple):
    at: datetime
    value: Any  # None takes back what was decided before.

    @property
    def precedence(self) -> tuple[datetime, bool, str]:
        """The later wins. The rest only makes a tie come out the same in any order."""
        return self.at, self.value is not None, repr(self.value)


Decisions = Mapping[Matter, Decision]


def merged(lists: Iterable[Decisions]) -> dict[Matter, Decision]:
    """Return the latest decision on each matter."""
    latest: dict[Matter, Decision] = {}
    for decisions in lists:
        rivals = {
            m: max(latest[m], decisions[m], key=_precedence) for m in latest.keys() & decisions
        }
        latest |= {**decisions, **rivals}
    return latest


def value_of(decisions: Decisions, matter: Matter) -> Any:
    """Return what was decided, or None."""
    return decisions[matter].value if matter in decisions else None


def _precedence(decision: Decision) -> tuple[datetime, bool, str]:
    return decision.precedence
