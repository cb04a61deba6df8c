"""Upgrades the decisions of a version 1 class file, which knew a game by its file and row."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from rps_tui.classroom.decisions import Decision, Decisions, Matter, merged, value_of
from rps_tui.classroom.games import Games
from rps_tui.classroom.likeness import Identity, likeness, opening_of
from rps_tui.classroom.records import Place, Record, records_of, relative_path
from rps_tui.game.outcomes import tallies
from rps_tui.sheets.opening import FolderScanner, ReadOptions

_UNCHANGED = ("title", "date", "prior", "reading", "dismissed", "added_to")


def upgrade(old: Decisions, folder: Path) -> Decisions:
    """Return the same decisions, each about a game. The folder's files are only read."""
    kept = {matter: decision for matter, decision in old.items() if matter.setting in _UNCHANGED}
    old_class = _OldClass(old, folder)
    return merged(
        [kept]
        + [
            {Matter(new_setting, identity): Decision(decision.at, value)}
            for (setting, place), decision in old.items()
            if isinstance(place, Place) and setting not in _UNCHANGED
            for new_setting, identity, value in old_class.upgrade(setting, place, decision.value)
        ]
    )


class _OldClass:
    """The records that version 1's decisions are about."""

    def __init__(self, old: Decisions, folder: Path) -> None:
        def reading(path: Path) -> ReadOptions:
            return ReadOptions(**self._value("reading", Place(relative_path(path, folder))) or {})

        self._old = old
        places = sorted({m.about for m in old if isinstance(m.about, Place)})
        files = [path for place in places if (path := folder / place.file).is_file()]
        # The files of other folders were decided about here too, so they are named as well.
        self._records = records_of(FolderScanner([*files, folder]).read(reading), folder)
        self._games = Games(self._records, {})
        self._by_row = defaultdict(list)
        for record in self._records:
            for row in {record.place.row, record.game.name}:  # An unnamed line was "sheet 2".
                self._by_row[record.place.file, row].append(record)
        self._record = cache(self._find_record)
        self._places = {self._identity(place): place for place in places}

    def upgrade(
        self, setting: str, place: Place, value: object
    ) -> Iterator[tuple[str, Identity, object]]:
        """Yield the settings, games and values that take the place of one old decision."""
        identity, counted = self._identity(place), self._counted_instead(place)
        replaced = counted is not None and not likeness(identity, counted)
        if setting in ("name", "cards", "change"):
            yield from self._upgrade_told(setting, place, value, counted if replaced else None)
        elif setting == "copy_of" and counted:
            yield ("left_out", identity, True) if replaced else ("count", counted, True)
        elif setting == "added" and not counted:
            yield setting, identity, value and True
        elif setting == "left_out" and not counted:
            yield setting, identity, value
        if value and not counted and (other := self._kept_apart_from(setting, place)):
            yield from (("separate", each, True) for each in (identity, other.identity))

    def _upgrade_told(
        self, setting: str, place: Place, value: object, replacement: Identity | None
    ) -> Iterator[tuple[str, Identity, object]]:
        """Yield a name or a truth, and again for a replacement, which took these over."""
        if setting == "cards" and value and self._swapped_since(place):
            value = ",".join(reversed(str(value).split(",")))
        yield setting, self._identity(place), value
        if replacement and not self._value(setting, self._places.get(replacement)):
            yield setting, replacement, value

    def _kept_apart_from(self, setting: str, place: Place) -> Record | None:
        """Return a record that would now be a copy of this one, against an old decision.

        Leaving out one of two games that were both counted must not now leave out the other.
        """
        record = self._record(place)
        if record is None or setting not in ("not_a_copy", "left_out"):
            return None
        alike = self._games.resembling(record)
        return next((r for r in alike if setting == "not_a_copy" or _were_apart(record, r)), None)

    def _swapped_since(self, place: Place) -> bool:
        then = Identity("the same", opening_of(self._value("opening", place) or ""))
        like = likeness(then, then._replace(opening=self._identity(place).opening))
        return like is not None and not like.same_way_round

    def _counted_instead(self, place: Place) -> Identity | None:
        """Return the game that was chosen over this one, if it is still there."""
        target = self._value("copy_of", place)
        record = self._record(Place(**target)) if target else None
        return record.identity if record else None

    def _identity(self, place: Place) -> Identity:
        record = self._record(place)
        opening = opening_of(self._value("opening", place) or "")
        return record.identity if record else Identity(place.row, opening)

    def _find_record(self, place: Place) -> Record | None:
        """Return the record at that file and row whose rounds agree, or else one that has moved."""
        saved = self._value("opening", place)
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

    def _value(self, setting: str, place: Place | None) -> Any:
        return value_of(self._old, Matter(setting, place))


def _were_apart(one: Record, other: Record) -> bool:
    """Say whether release 2.0 counted both of two records that now pass for one game."""
    like = likeness(one.identity, other.identity)
    if like is None or like.one_phone:
        return False
    short = min(one.identity.opening, other.identity.opening, key=len)
    slips = (len(short) - like.agreement) // 2
    allowed = len(short) // 10 if like.one_name else (len(short) - max(tallies(short)) - 20) // 10
    two_phones = bool(one.game.phone and other.game.phone)
    return two_phones or len(short) < 20 or slips > max(allowed, 0)
