"""Turns a class's entries and decisions into its groups: names, truths, and which copies count."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

from rps_tui.analysis import duplicates
from rps_tui.analysis.groups import Group, GroupId
from rps_tui.game.session import Session, Truth
from rps_tui.lesson.class_entries import Entry
from rps_tui.storage.class_file import Key, conflict_original

Decisions = Mapping[Key, Any]
Pair = tuple[GroupId, GroupId]

_NEARLY_ALL = 0.9  # A copy with less than this share of the longest one's rounds is unfinished.


def find_pairs(entries: Sequence[Entry]) -> list[Pair]:
    """The pairs of entries that are probably one game, by their rounds or their files' names."""
    games = [replace(e.game, name=e.given_name) for e in entries]
    pairs = [(entries[i].id, entries[j].id) for i, j in duplicates.probable_copies(games)]
    by_phone: dict[str, GroupId] = {}
    for entry in entries:
        if entry.game.phone:
            pairs.append((entry.id, by_phone.setdefault(entry.game.phone, entry.id)))
        if original := conflict_original(Path(entry.id.file)):
            pairs.append((entry.id, replace(entry.id, file=original.as_posix())))
    return pairs


def make_groups(
    entries: Sequence[Entry],
    pairs: Iterable[Pair],
    decisions: Decisions,
    leave_out: Collection[GroupId] = (),
) -> tuple[Group, ...]:
    """A group for each entry, in order. `leave_out` adds to the decisions for this run only."""
    names = _names(entries, decisions)
    groups: dict[GroupId, Group] = {}
    for copies in _sets_of_copies(entries, pairs, decisions):
        best = _best(copies, decisions)
        # A game stays out when a new copy of it arrives. One copy may be left out by itself.
        game_left_out = any(
            decisions.get(Key("left_out", e.id))
            for e in copies
            if e is best or Key("copy_of", e.id) not in decisions
        )
        for entry in sorted(copies, key=lambda e: e is not best):
            truth, told = _truth(entry, copies, decisions)
            left_out = game_left_out if entry is best else decisions.get(Key("left_out", entry.id))
            name = names[entry.id]
            if entry is best and Key("name", entry.id) not in decisions:
                name = next((names[e.id] for e in copies if Key("name", e.id) in decisions), name)
            groups[entry.id] = Group(
                entry.id,
                replace(entry.game, name=name, truth=truth, prior={}),
                entry.file.path,
                entry.source,
                entry.file.notes,
                told_holder=told,
                left_out=bool(left_out) or entry.id in leave_out,
                copy_of=None if entry is best else groups[best.id],
            )
    return tuple(groups[entry.id] for entry in entries)


def _sets_of_copies(
    entries: Sequence[Entry], pairs: Iterable[Pair], decisions: Decisions
) -> Iterable[list[Entry]]:
    """The entries, split into one list for each game. The instructor's word comes first."""
    sets = {entry.id: [entry] for entry in entries}

    def join(one: GroupId, other: GroupId, decided: bool) -> None:
        if one not in sets or other not in sets or sets[one] is sets[other]:
            return
        both = sets[one] + sets[other]
        if decided or len({entry.game.phone for entry in both} - {None}) < 2:
            sets.update({entry.id: both for entry in both})

    for (setting, group), original in decisions.items():
        if setting == "copy_of" and group is not None:
            join(group, original, decided=True)
    for pair in pairs:
        if not any(decisions.get(Key("not_a_copy", member)) for member in pair):
            join(*pair, decided=False)
    games = defaultdict(list)
    for entry in entries:
        games[sets[entry.id][0].id].append(entry)
    return games.values()


def _best(copies: Sequence[Entry], decisions: Decisions) -> Entry:
    """The copy that counts. Each rule in turn drops some, unless it would drop them all."""
    if len(copies) == 1:
        return copies[0]
    ids = {entry.id for entry in copies}
    left = [e for e in copies if decisions.get(Key("copy_of", e.id)) not in ids] or copies
    left = [e for e in left if not conflict_original(Path(e.id.file))] or left
    taps = max(entry.game.taps for entry in left)
    left = [entry for entry in left if entry.game.taps == taps or not entry.game.phone]
    correctors = [e.game for e in left if e.game.undone or e.game.from_sheet]
    left = [e for e in left if not any(duplicates.corrects(c, e.game) for c in correctors)] or left
    longest = max(entry.game.n for entry in left)
    left = [entry for entry in left if entry.game.n >= _NEARLY_ALL * longest]

    # The later row of a form has more copies before it in its file.
    earlier_rows, in_file = {}, defaultdict[str, int](int)
    for entry in sorted(copies, key=lambda e: e.order):
        earlier_rows[entry] = in_file[entry.id.file]
        in_file[entry.id.file] += 1
    return max(
        left, key=lambda e: (decisions.get(Key("added", e.id), 0), earlier_rows[e], e.game.n)
    )


def _truth(
    entry: Entry, copies: Sequence[Entry], decisions: Decisions
) -> tuple[Truth | None, str | None]:
    """The file's truth under the instructor's, and the card holder that the instructor entered.

    What was entered for one copy of a game holds for the others.
    """
    cards = change = None
    for copy in [entry, *copies]:
        change = change or decisions.get(Key("change", copy.id))
        if cards is None and (told := decisions.get(Key("cards", copy.id))):
            cards = _cards_as_in(entry.game, copy.game, told)
    own = entry.game.truth or Truth()
    truth = Truth(cards or own.cards, change or own.change)
    unchanged = (truth.cards, truth.change) == (own.cards, own.change)
    return entry.game.truth if unchanged else truth, Truth(cards).free_player


def _cards_as_in(game: Session, copy: Session, cards: str) -> str:
    """A copy's cards, turned round if `game` has A and B the other way."""
    return ",".join(reversed(cards.split(","))) if duplicates.sides_swapped(game, copy) else cards


def _names(entries: Sequence[Entry], decisions: Decisions) -> dict[GroupId, str]:
    """Each entry's name, followed by its folder if another folder has that name too."""
    names = {e.id: decisions.get(Key("name", e.id)) or e.game.name for e in entries}
    folders = defaultdict(set)
    for group, name in names.items():
        folders[name.casefold()].add(PurePosixPath(group.file).parent)
    parents = {entry.file.path.parent for entry in entries if entry.file.path}
    labels = _folder_labels(parents)
    for entry in entries:
        if entry.file.path and len(folders[names[entry.id].casefold()]) > 1:
            names[entry.id] += f" ({labels[entry.file.path.parent]})"
    return names


def _folder_labels(folders: Collection[Path]) -> dict[Path, str]:
    """The last part of each folder's path, or as many parts as it takes to tell them apart."""
    parts = {folder: folder.resolve().parts for folder in folders}
    different = len(set(parts.values()))
    size = next(n for n in count(1) if len({p[-n:] for p in parts.values()}) == different)
    return {folder: "/".join(p[-size:]) for folder, p in parts.items()}
