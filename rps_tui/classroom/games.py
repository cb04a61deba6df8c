"""Sorts a class's records into games, and gives each decision to its game. Nothing here changes."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic

from rps_tui.classroom.decisions import (
    ADDED,
    COUNT,
    SEPARATE,
    AnyDecision,
    Decision,
    Decisions,
    Setting,
    Value,
)
from rps_tui.classroom.likeness import Identity, find_alike
from rps_tui.classroom.records import Record

RECORD_SETTINGS = (ADDED, SEPARATE)  # About one record. The others are about its whole game.
_NEARLY_ALL = 0.9  # A copy with less than this share of the longest one's rounds is unfinished.


@dataclass(frozen=True)
class Applied(Generic[Value]):
    """A decision, and the record that it went to."""

    decision: Decision[Identity, Value]
    record: Record
    swapped: bool  # Whether A and B have changed places since it was made.


@dataclass(eq=False)
class Game:
    """The records of one game, and the latest decision on each of its settings."""

    swapped: dict[Record, bool]  # For each record: whether its A is the first record's B.
    decided: dict[object, Applied[Any]] = field(default_factory=dict)
    added: dict[Record, float] = field(default_factory=dict)  # When, if it was on the board.

    @property
    def records(self) -> list[Record]:
        return list(self.swapped)

    def applied(self, setting: Setting[Identity, Value]) -> Applied[Value] | None:
        """Return the latest decision on a setting, if there is one."""
        return self.decided.get(setting)

    def value(self, setting: Setting[Identity, Value]) -> Value | None:
        """Return what was decided, or None."""
        applied = self.applied(setting)
        return applied.decision.value if applied else None

    def turn_cards(self, cards: str | None, source: Record, target: Record) -> str | None:
        """Return cards that are given for one copy's A and B, as they are for another copy's."""
        return turned(cards, self.swapped[source] != self.swapped[target])

    @cached_property
    def counted(self) -> Record:
        """The chosen copy, or else the latest of those that are nearly complete."""
        if (chosen := self.applied(COUNT)) and chosen.decision.value:
            return chosen.record
        records = self.records
        if len(records) == 1:
            return records[0]
        editable = [record for record in records if record.file.session_bytes]
        left = [r for r in records if not any(_corrects(e, r) for e in editable)] or records
        longest = max(record.game.n for record in left)
        resent, in_file = {}, Counter[str]()
        for record in sorted(records, key=lambda record: record.order):
            resent[record] = in_file[record.place.file]
            in_file[record.place.file] += 1
        return max(
            (record for record in left if record.game.n >= _NEARLY_ALL * longest),
            key=lambda r: (self.added.get(r, 0), resent[r], r.game.n, *_tie_break(r)),
        )


class Games:
    """A class's games, as they follow from its records and its decisions, in any order."""

    def __init__(self, records: Sequence[Record], decisions: Decisions) -> None:
        self.records = {record.identity: record for record in records}
        about_games = [each for each in decisions if isinstance(each.about, Identity)]
        self._alike = find_alike(
            frozenset([*self.records, *(decision.about for decision in about_games)]),
            frozenset((r.identity, then) for r in records for then in r.earlier_identities),
        )
        # A decision stays with a separate game that has gone, and does not pass to its like.
        known = {*self.records, *self._separate_and_gone(decisions)}
        applied: list[Applied[Any]] = []
        self._absent: list[AnyDecision] = []
        for decision in sorted(about_games, key=lambda decision: decision.precedence):
            closest, swapped = self._closest(decision.about, known)
            if closest in self.records:
                applied.append(Applied(decision, self.records[closest], swapped))
            else:
                self._absent.append(decision)
        # Here and below, the latest comes last and wins.
        self.of_records = {(each.decision.setting, each.record): each for each in applied}
        self.game_of = self._sort(records)
        for each in applied:
            self.game_of[each.record].decided[each.decision.setting] = each
        for (setting, record), each in self.of_records.items():
            if setting is ADDED and each.decision.value:
                self.game_of[record].added[record] = each.decision.at.timestamp()

    @cached_property
    def absent(self) -> int:
        """How many decisions still stand on games that are not there."""
        absent = Decisions(self._absent)

        def overruled(decision: AnyDecision) -> bool:
            rivals = (absent.get(decision.setting, other) for other in self._alike[decision.about])
            return any(rival and rival.precedence > decision.precedence for rival in rivals)

        standing = (d for d in absent if d.value is not None and d.setting is not ADDED)
        return sum(not overruled(decision) for decision in standing)

    def is_separate(self, record: Record) -> bool:
        """Say whether the instructor has made a record a game of its own."""
        applied = self.of_records.get((SEPARATE, record))
        return bool(applied and applied.decision.value)

    def resembling(self, record: Record) -> list[Record]:
        """Return the other records that pass for the same game, closest first."""
        alike = self._alike[record.identity]
        closest_first = sorted(alike, key=lambda other: (alike[other], other), reverse=True)
        return [self.records[other] for other in closest_first if other in self.records]

    def _sort(self, records: Sequence[Record]) -> dict[Record, Game]:
        """Let each record, longest first, join the closest game whose first record it matches.

        Matching only the first keeps two games from being chained by a third that is like both.
        """
        firsts: dict[Identity, Record] = {}
        game_of: dict[Record, Game] = {}
        for record in sorted(
            records, key=lambda r: (not self.is_separate(r), -r.game.n, r.identity)
        ):
            closest, swapped = self._closest(record.identity, firsts)
            if closest and not self.is_separate(record):
                game_of[record] = game_of[firsts[closest]]
                game_of[record].swapped[record] = swapped
            else:
                firsts[record.identity], game_of[record] = record, Game({record: False})
        return game_of

    def _separate_and_gone(self, decisions: Decisions) -> Iterator[Identity]:
        """Yield the games that were counted apart from another, of which only that one is left."""
        together = defaultdict(list)
        for each in decisions.on(SEPARATE):
            if each.value:
                together[each.at, self._closest(each.about, self.records)[0]].append(each.about)
        for (_, record), claimants in together.items():
            if record and len(claimants) > 1:
                owner, _ = self._closest(record, claimants)
                yield from (claimant for claimant in claimants if claimant != owner)

    def _closest(
        self, identity: Identity, among: Container[Identity]
    ) -> tuple[Identity | None, bool]:
        """Return the closest of the same game, if any, and whether it has A and B swapped."""
        if identity in among:
            return identity, False
        found = [(like, other) for other, like in self._alike[identity].items() if other in among]
        if not found:
            return None, False
        like, other = max(found, key=lambda f: (f[0], f[1].number == identity.number, f[1]))
        return other, not like.same_way_round


def turned(cards: str | None, swapped: bool) -> str | None:
    """Return the cards with A and B changing places if `swapped`: "I1,I2" becomes "I2,I1"."""
    return ",".join(reversed(cards.split(","))) if cards and swapped else cards


def _tie_break(record: Record) -> tuple[bool, int, bool]:
    """Prefer a phone's game, then a form's fuller export, then a name. No file's date decides."""
    return bool(record.game.phone), len(record.file.games), bool(record.identity.name)


def _corrects(session: Record, other: Record) -> bool:
    """Say whether a session is a later state of the other record."""
    game, rounds = session.game, other.game.outcomes
    if game.phone and game.phone == other.game.phone and game.taps != other.game.taps:
        return game.taps > other.game.taps
    if game.from_sheet == rounds and other.game.from_sheet is None:
        return True
    held = any(earlier.startswith(rounds) for earlier in session.earlier_outcomes)
    return held and not game.outcomes.startswith(rounds)
