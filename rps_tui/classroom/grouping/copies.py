"""The copies of one game: how far each decision reaches among them, and which copy counts."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic

from rps_tui.classroom.decisions import COUNT, LEFT_OUT, NAME, Decision, Setting, Value
from rps_tui.classroom.reading.likeness import Identity
from rps_tui.classroom.reading.records import Record

_NEARLY_ALL = 0.9  # A copy with less than this share of another's rounds is unfinished.
_LIMITED = (LEFT_OUT, NAME)  # These do not reach every copy.


@dataclass(frozen=True)
class Applied(Generic[Value]):
    """A decision, with the record that is most like the one that it was made about."""

    decision: Decision[Identity, Value]
    record: Record
    swapped: bool  # Whether A and B have changed places since it was made.
    grown_into: frozenset[Record]  # What that one has become. Empty if only its copies are left.

    def reaches(self, copy: Record) -> bool:
        """Say whether the decision holds for one of its game's records.

        Most decisions hold for every copy. Leaving out and renaming are also used on a spare or
        unfinished record, and must then leave the real game alone. For example, leaving out a
        phone at round 6 does not leave out the form that later brings that game's 100 rounds.
        """
        decision = self.decision
        if copy in self.grown_into:
            return True
        if copy.is_new_phone:
            return False
        if decision.setting not in _LIMITED or decision.every_copy:
            return True
        if decision.about.game_id and copy.identity.game_id:
            return False
        now = [] if decision.about.game_id else [record.game.n for record in self.grown_into]
        if decision.rounds is None and not now:  # An older class file has only the opening.
            return has_nearly_all(len(decision.about.opening), len(copy.identity.opening))
        return has_nearly_all(max([decision.rounds or 0, *now]), copy.game.n)


class Copies:
    """All the records of one game, and the decisions about them. Often there is only one record."""

    def __init__(self, longest: Record) -> None:
        self.swapped = {longest: False}  # For each record: whether its A is the first record's B.
        self.added: dict[Record, float] = {}  # When each was added on the board, if it was.
        self._applied = defaultdict[object, list[Applied[Any]]](list)

    @property
    def records(self) -> list[Record]:
        return list(self.swapped)

    def apply(self, applied: Applied[Any]) -> None:
        """Take in a decision. They must come oldest first, and before `counted` is read."""
        self._applied[applied.decision.setting].append(applied)

    def history(self, setting: Setting[Identity, Value]) -> list[Applied[Value]]:
        """Return the decisions on a setting, oldest first, whichever records they reach."""
        return self._applied.get(setting, [])

    def applied(self, setting: Setting[Identity, Value], record: Record) -> Applied[Value] | None:
        """Return the latest decision on a setting that reaches a record, if there is one."""
        return next((a for a in reversed(self.history(setting)) if a.reaches(record)), None)

    def value(self, setting: Setting[Identity, Value], record: Record) -> Value | None:
        """Return what was decided for a record, or None."""
        applied = self.applied(setting, record)
        return applied.decision.value if applied else None

    def leave_all_out(self) -> list[Decision[Identity, bool]]:
        """Return the decisions that leave out every copy, with any that comes later."""
        longest = max(self.records, key=lambda record: record.game.n)
        whole_game = replace(LEFT_OUT.decide(longest.identity, True), every_copy=True)
        new_phones = (r for r in self.records if r.is_new_phone and r is not longest)
        return [whole_game, *(decide(LEFT_OUT, phone, True) for phone in new_phones)]

    def turn_cards(self, cards: str | None, source: Record, target: Record) -> str | None:
        """Return cards that are given for one copy's A and B, as they are for another copy's."""
        return turned(cards, self.swapped[source] != self.swapped[target])

    @cached_property
    def kept(self) -> list[Record]:
        """The records that are not left out."""
        return [record for record in self.swapped if not self.value(LEFT_OUT, record)]

    @property
    def chosen(self) -> Record | None:
        """The copy that the instructor chose to count, unless it is left out and another is not."""
        for latest in self.history(COUNT)[-1:]:
            if latest.decision.value and latest.record in (self.kept or self.swapped):
                return latest.record
        return None

    @cached_property
    def counted(self) -> Record:
        """The record that stands for the game. It is left out only if all the records are.

        Unless the instructor chose one, it is the latest of those that are nearly complete.
        """
        records = self.kept or self.records
        if self.chosen or len(records) == 1:
            return self.chosen or records[0]
        editable = [record for record in records if record.file.session_bytes]
        left = [r for r in records if not any(e.corrects(r) for e in editable)] or records
        longest = max(record.game.n for record in left)
        resent, in_file = {}, Counter[str]()
        for record in sorted(self.records, key=lambda record: record.order):
            resent[record] = in_file[record.place.file]
            in_file[record.place.file] += 1
        return max(
            (record for record in left if has_nearly_all(record.game.n, longest)),
            key=lambda r: (self.added.get(r, 0), resent[r], r.game.n, *_tie_break(r)),
        )


def decide(
    setting: Setting[Identity, Value], record: Record, value: Value | None
) -> Decision[Identity, Value]:
    """Return a new decision about a record, which notes its length if that limits its reach."""
    rounds = record.game.n if setting in _LIMITED else None
    return Decision(setting, record.identity, value, rounds=rounds)


def has_nearly_all(rounds: int, of: int) -> bool:
    """Say whether a record with so many rounds is as good as complete: 90 of 100 is, 89 is not."""
    return rounds >= _NEARLY_ALL * of


def turned(cards: str | None, swapped: bool) -> str | None:
    """Return the cards with A and B changing places if `swapped`: "I1,I2" becomes "I2,I1"."""
    return ",".join(reversed(cards.split(","))) if cards and swapped else cards


def _tie_break(record: Record) -> tuple[bool, int, bool]:
    """Prefer a phone's game, then a form's fuller export, then a name. No file's date decides."""
    return bool(record.game.game_id), len(record.file.games), bool(record.identity.name)
