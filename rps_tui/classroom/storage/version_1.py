"""Upgrades the decisions of a version 1 class file, which knew a game by its file and row."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from rps_tui.classroom import decisions as new
from rps_tui.classroom.decisions import AnyDecision, Decisions, Setting
from rps_tui.classroom.grouping.copies import turned
from rps_tui.classroom.grouping.games import Games
from rps_tui.classroom.reading.likeness import Identity, likeness, opening_of
from rps_tui.classroom.reading.listing import records_of
from rps_tui.classroom.reading.records import Place, Record, relative_path
from rps_tui.game.outcomes import tallies
from rps_tui.game.session import Change
from rps_tui.sheets.opening import NO_OPTIONS, FolderScanner, ReadOptions

NAME = Setting[Place, str](new.NAME.key)
CARDS = Setting[Place, str](new.CARDS.key)
CHANGE = Setting[Place, Change](new.CHANGE.key)
LEFT_OUT = Setting[Place, bool](new.LEFT_OUT.key)
ADDED = Setting[Place, int](new.ADDED.key)
OPENING = Setting[Place, str]("opening")  # The game's first rounds, when it was decided about.
COPY_OF = Setting[Place, Place]("copy_of")  # The game that is counted in place of this one.
NOT_A_COPY = Setting[Place, bool]("not_a_copy")

# A game's name and truth, each with the setting that it has become.
TOLD: dict[Setting[Place, Any], Setting[Identity, Any]] = {
    NAME: new.NAME,
    CARDS: new.CARDS,
    CHANGE: new.CHANGE,
}
_UNCHANGED = (new.TITLE, new.DATE, new.PRIOR, new.READING, new.DISMISSED, new.ADDED_TO)


def upgrade(old: Decisions, folder: Path) -> list[AnyDecision]:
    """Return the same decisions, each about a game. The folder's files are only read."""
    old_class = _OldClass(old, folder)
    return [decision for decision in old if decision.setting in _UNCHANGED] + [
        replace(upgraded, at=decision.at)
        for decision in old
        if decision.setting not in _UNCHANGED
        for upgraded in old_class.upgrade(decision)
    ]


class _OldClass:
    """The records that version 1's decisions are about."""

    def __init__(self, old: Decisions, folder: Path) -> None:
        def reading(path: Path) -> ReadOptions:
            return old.value(new.READING, Place(relative_path(path, folder))) or NO_OPTIONS

        self._old = old
        places = sorted({each.about for each in old if isinstance(each.about, Place)})
        files = [path for place in places if (path := folder / place.file).is_file()]
        # The files of other folders were decided about here too, so they are named as well.
        self._records = records_of(FolderScanner([*files, folder]).read(reading), folder)
        self._games = Games(self._records, Decisions())
        self._by_row = defaultdict(list)
        for record in self._records:
            for row in {record.place.row, record.game.name}:  # An unnamed line was "sheet 2".
                self._by_row[record.place.file, row].append(record)
        self._record = cache(self._find_record)
        self._places = {self._identity(place): place for place in places}

    def upgrade(self, decision: AnyDecision) -> Iterator[AnyDecision]:
        """Yield the decisions that take the place of one old decision."""
        setting, place, value = decision.setting, decision.about, decision.value
        identity, counted = self._identity(place), self._counted_instead(place)
        replaced = counted is not None and not likeness(identity, counted)
        if setting in TOLD:
            yield from self._upgrade_told(decision, counted if replaced else None)
        elif setting is COPY_OF and replaced:
            yield replace(new.LEFT_OUT.decide(identity, True), every_copy=True)
        elif setting is COPY_OF and counted:
            yield new.COUNT.decide(counted, True)
        elif setting is ADDED and not counted:
            yield new.ADDED.decide(identity, value and True)
        elif setting is LEFT_OUT and not counted:
            yield new.LEFT_OUT.decide(identity, value)
        if value and not counted and (other := self._kept_apart_from(setting, place)):
            yield new.SEPARATE.decide(identity, True)
            yield new.SEPARATE.decide(other.identity, True)

    def _upgrade_told(
        self, decision: AnyDecision, replacement: Identity | None
    ) -> Iterator[AnyDecision]:
        """Yield a name or a truth. In version 1, a game that replaced this one got it too."""
        setting, place, value = decision.setting, decision.about, decision.value
        if setting is CARDS:
            value = turned(value, self._swapped_since(place))
        yield TOLD[setting].decide(self._identity(place), value)
        if replacement and not self._old.value(setting, self._places.get(replacement)):
            yield TOLD[setting].decide(replacement, value)

    def _kept_apart_from(self, setting: Setting[Place, Any], place: Place) -> Record | None:
        """Return a record that was a game of its own, but would now be taken for this one's copy.

        For example, if two similar games were both counted and one was then left out, the other
        must still count.
        """
        record = self._record(place)
        if record is None or setting not in (NOT_A_COPY, LEFT_OUT):
            return None
        alike = self._games.resembling(record)
        return next((r for r in alike if setting is NOT_A_COPY or _were_apart(record, r)), None)

    def _swapped_since(self, place: Place) -> bool:
        then = Identity("the same", opening_of(self._old.value(OPENING, place) or ""))
        like = likeness(then, then._replace(opening=self._identity(place).opening))
        return like is not None and not like.same_way_round

    def _counted_instead(self, place: Place) -> Identity | None:
        """Return the game that was chosen over this one, if it is still there."""
        target = self._old.value(COPY_OF, place)
        record = self._record(target) if target else None
        return record.identity if record else None

    def _identity(self, place: Place) -> Identity:
        record = self._record(place)
        opening = opening_of(self._old.value(OPENING, place) or "")
        return record.identity if record else Identity(place.row, opening)

    def _find_record(self, place: Place) -> Record | None:
        """Return the record at that file and row whose rounds agree, or else one that has moved."""
        saved = self._old.value(OPENING, place)
        opening, there = opening_of(saved or ""), self._by_row[place.file, place.row]
        found = []
        for record in there or self._records:
            name = "the same" if there else ""
            then = Identity(name or place.row, opening)
            versions = (record.identity, *record.earlier_identities)
            # A game that has only just begun in a file of the same name agrees with anything.
            begun = (v for v in versions if 2 * len(v.opening) >= len(opening))
            likes = (likeness(then, Identity(name or v.name, v.opening)) for v in begun)
            if like := max(filter(None, likes), default=None):
                nearness = -abs(record.place.entry - place.entry)
                found.append((like.same_way_round, like.agreement, nearness, record))
        return max(found, key=lambda each: each[:-1])[-1] if found else None


def _were_apart(one: Record, other: Record) -> bool:
    """Say whether release 2.0 counted both of two records that now look like one game."""
    like = likeness(one.identity, other.identity)
    if like is None or like.one_phone:
        return False
    short = min(one.identity.opening, other.identity.opening, key=len)
    slips = (len(short) - like.agreement) // 2
    allowed = len(short) // 10 if like.one_name else (len(short) - max(tallies(short)) - 20) // 10
    two_phones = bool(one.game.game_id and other.game.game_id)
    return two_phones or len(short) < 20 or slips > max(allowed, 0)
