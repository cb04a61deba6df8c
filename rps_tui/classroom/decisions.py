"""What the instructor can decide, and how lists of decisions add up.

`NAME.decide(owls, "Table 1")` is a decision. Each setting says what it is about and what its value
is, so mypy refuses `NAME.decide(owls, True)` and knows that `decisions.value(NAME, owls)` is text.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Generic, Literal, TypeVar

from rps_tui.classroom.reading.likeness import Identity
from rps_tui.classroom.reading.records import Place
from rps_tui.game.session import Change
from rps_tui.sheets.opening import ReadOptions

About = TypeVar("About", bound=Identity | Place | None)
Value = TypeVar("Value")
Dismissal = Literal["left out", "corrected"]

_NOT_SAVED_YET = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True, eq=False)
class Setting(Generic[About, Value]):
    """Something that can be decided about a game, a file or row, or (with None) the whole class."""

    key: str  # Its name in the class file.

    def decide(self, about: About, value: Value | None) -> "Decision[About, Value]":
        """Return a new decision. It gets its time when it is saved."""
        return Decision(self, about, value)


@dataclass(frozen=True)
class Decision(Generic[About, Value]):
    """One value for one setting of one game, file or class."""

    setting: Setting[About, Value]
    about: About
    value: Value | None  # None takes back what was decided before.
    at: datetime = _NOT_SAVED_YET
    # These two say how far leaving out or renaming a record reaches among the copies of its game.
    rounds: int | None = None  # How many the record had at the time.
    every_copy: bool = False

    @property
    def precedence(self) -> tuple[datetime, bool, str, int, bool]:
        """A key for sorting: the later decision wins, and a tie comes out the same in any order."""
        return self.at, self.value is not None, repr(self.value), self.rounds or 0, self.every_copy


AnyDecision = Decision[Any, Any]

TITLE = Setting[None, str]("title")
DATE = Setting[None, str]("date")
PRIOR = Setting[None, Mapping[str, float]]("prior")

READING = Setting[Place, ReadOptions]("reading")  # How an ambiguous sheet is read.
DISMISSED = Setting[Place, Dismissal]("dismissed")  # For a file or row that cannot be read.
ADDED_TO = Setting[Place, Sequence[str]]("added_to")  # The single files that a new file goes with.

NAME = Setting[Identity, str]("name")
LEFT_OUT = Setting[Identity, bool]("left_out")
CARDS = Setting[Identity, str]("cards")
CHANGE = Setting[Identity, Change]("change")
PREDICTION = Setting[Identity, Change]("prediction")
GUESS = Setting[Identity, Change]("guess")
REVEALED = Setting[Identity, bool]("revealed")
COUNT = Setting[Identity, bool]("count")  # Of a game's copies, this is the one to count.
SEPARATE = Setting[Identity, bool]("separate")  # This record is not a copy, however alike it is.
ADDED = Setting[Identity, bool]("added")  # This record was typed or pasted on the board.


class Decisions:
    """The latest of some decisions, for each setting of each thing. It never changes.

    `Decisions(mine, theirs)` merges two lists, and gives the same result in either order.
    """

    def __init__(self, *lists: Iterable[AnyDecision]) -> None:
        self._latest: dict[tuple[object, object], AnyDecision] = {}
        for decisions in lists:
            for new in decisions:
                old = self._latest.setdefault((new.setting, new.about), new)
                if old is not new and new.precedence > old.precedence:
                    self._latest[new.setting, new.about] = new

    def __iter__(self) -> Iterator[AnyDecision]:
        return iter(self._latest.values())

    def __contains__(self, decision: AnyDecision) -> bool:
        return self.get(decision.setting, decision.about) == decision

    def get(self, setting: Setting[About, Value], about: About) -> Decision[About, Value] | None:
        """Return the latest decision on a setting, if there is one."""
        return self._latest.get((setting, about))

    def value(self, setting: Setting[About, Value], about: About) -> Value | None:
        """Return what was decided, or None."""
        decision = self.get(setting, about)
        return decision.value if decision else None

    def on(self, setting: Setting[About, Value]) -> list[Decision[About, Value]]:
        """Return all the decisions on one setting, such as every game's new name."""
        return [decision for decision in self if decision.setting is setting]
