"""Makes a group from each record, by applying its game's decisions and its copies' answers."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from rps_tui.classroom.decisions import (
    CARDS,
    CHANGE,
    GUESS,
    NAME,
    PREDICTION,
    REVEALED,
    Value,
)
from rps_tui.classroom.grouping.copies import Copies, turned
from rps_tui.classroom.grouping.games import Games
from rps_tui.classroom.groups import Group, GroupId
from rps_tui.classroom.reading.records import Record
from rps_tui.game.session import Session, Truth, name_key


def make_groups(records: Sequence[Record], games: Games) -> tuple[Group, ...]:
    """Return a group for each record, in order."""
    names = _names([games.copies_of[r] for r in records if games.copies_of[r].counted is r])
    groups: dict[Record, Group] = {}
    for copies, name in names.items():
        first = groups[copies.counted] = _group(copies, copies.counted, name, None)
        for copy in copies.records:
            if copy is not copies.counted:
                own = _wanted_name(copies, copy)
                same = own == _wanted_name(copies, copies.counted)
                groups[copy] = _group(copies, copy, name if same else own, first)
    return tuple(groups[record] for record in records)


def _group(copies: Copies, record: Record, name: str, copy_of: Group | None) -> Group:
    """Return a record's group. The instructor's decisions come before what was handed in."""
    handed_in = _with_answers_of_copies(copies, record)
    entered = Truth(_entered_cards(copies, record), copies.value(CHANGE, record))
    session = replace(
        handed_in,
        name=name,
        prior={},
        truth=_combined(handed_in.truth, [entered, handed_in.truth]),
        prediction=copies.value(PREDICTION, record) or handed_in.prediction,
        guess=copies.value(GUESS, record) or handed_in.guess,
    )
    return Group(
        GroupId(record.lasting_place, record.identity),
        session,
        record.file.path,
        record.source,
        record.notes,
        entered=entered,
        left_out=record not in copies.kept,
        renamed=bool(copies.value(NAME, record)),
        revealed=bool(copies.value(REVEALED, record)),
        copy_of=copy_of,
        file=record.place.file,
    )


def _with_answers_of_copies(copies: Copies, record: Record) -> Session:
    """Return a record's session, with any answer that it lacks taken from another copy.

    For example, if a phone guessed and its game counts through a form, the form gets the guess.
    A copy that is left out is asked last.
    """
    if record.is_new_phone or len(copies.swapped) == 1:
        return record.game
    sources = dict.fromkeys([record, *copies.kept, *copies.records])
    truths = [
        Truth(copies.turn_cards(truth.cards, copy, record), truth.change)
        for copy in sources
        if (truth := copy.game.truth)
    ]
    return replace(
        record.game,
        truth=_combined(record.game.truth, truths),
        prediction=_first(copy.game.prediction for copy in sources),
        guess=_first(copy.game.guess for copy in sources),
    )


def _entered_cards(copies: Copies, record: Record) -> str | None:
    """Return the cards that the instructor entered, with A and B as this record has them."""
    if (applied := copies.applied(CARDS, record)) is None:
        return None
    cards = turned(applied.decision.value, applied.swapped)
    return copies.turn_cards(cards, applied.record, record)


def _combined(own: Truth | None, truths: Sequence[Truth | None]) -> Truth | None:
    """Return the first cards and the first round that any of the truths gives.

    If they are those of `own`, it is returned whole: a simulated game's truth also holds the
    chances, which are right only for its own cards and round.
    """
    given, before = [truth for truth in truths if truth], own or Truth()
    cards, change = _first(t.cards for t in given), _first(t.change for t in given)
    return own if (cards, change) == (before.cards, before.change) else Truth(cards, change)


def _first(values: Iterable[Value | None]) -> Value | None:
    return next(filter(None, values), None)


def _wanted_name(copies: Copies, record: Record) -> str:
    return copies.value(NAME, record) or record.name


def _names(games: Sequence[Copies]) -> dict[Copies, str]:
    """Give each game a name of its own: "Ants (friday)" for another folder's, or "Ants (2)"."""
    names = {copies: _wanted_name(copies, copies.counted) for copies in games}
    folders = defaultdict(set)
    for copies, name in names.items():
        folders[name_key(name)].add(copies.counted.place.file.rpartition("/")[0])
    paths = {g: g.counted.file.path for g in games if len(folders[name_key(names[g])]) > 1}
    labels = _folder_labels({path.parent for path in paths.values() if path})
    names |= {g: f"{names[g]} ({labels[path.parent]})" for g, path in paths.items() if path}
    return _numbered(names)


def _numbered(names: dict[Copies, str]) -> dict[Copies, str]:
    """Number repeated names, in the order of their files: "Owls", "Owls (2)".

    A game that was added on the board comes after the others, but before one that it replaced.
    """
    keys = {copies: name_key(name) for copies, name in names.items()}
    given, taken = set(keys.values()), set()
    numbered, numbers = dict(names), defaultdict[str, Iterator[int]](lambda: count(2))
    added = {keys[copies] for copies in names if copies.added}

    def place(copies: Copies) -> tuple[bool, list[float]]:
        replaced = not copies.kept and keys[copies] in added
        return replaced, sorted(copies.added.values())

    for copies in sorted(names, key=place):
        if keys[copies] in taken:
            others = (f"{names[copies]} ({number})" for number in numbers[keys[copies]])
            numbered[copies] = next(other for other in others if name_key(other) not in given)
        taken.add(keys[copies])
    return numbered


def _folder_labels(folders: Collection[Path]) -> dict[Path, str]:
    """Return the last part of each folder's path, or as many as it takes to tell them apart."""
    parts = {folder: folder.resolve().parts for folder in folders}
    different = len(set(parts.values()))
    size = next(n for n in count(1) if len({p[-n:] for p in parts.values()}) == different)
    return {folder: "/".join(p[-size:]) for folder, p in parts.items()}
