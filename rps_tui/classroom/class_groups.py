"""Turns a class's entries and decisions into its groups: names, truths, and which copies count."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from rps_tui.classroom import duplicates
from rps_tui.classroom.class_entries import Entry
from rps_tui.classroom.class_file import Key, conflict_original
from rps_tui.classroom.groups import Group, GroupId
from rps_tui.game.session import Session, Truth

Decisions = Mapping[Key, Any]
Entries = Mapping[GroupId, Entry]
Pair = tuple[GroupId, GroupId]

_NEARLY_ALL = 0.9  # A copy with less than this share of the longest one's rounds is unfinished.


def find_pairs(entries: Sequence[Entry]) -> list[Pair]:
    """The places of entries that are probably one game, by their rounds or their files' names."""
    games = [replace(e.game, name=e.given_name) for e in entries]
    pairs = [(entries[i].place, entries[j].place) for i, j in duplicates.probable_copies(games)]
    by_phone: dict[str, GroupId] = {}
    for entry in entries:
        if entry.game.phone:
            pairs.append((entry.place, by_phone.setdefault(entry.game.phone, entry.place)))
        if original := conflict_original(Path(entry.place.file)):
            pairs.append((entry.place, replace(entry.place, file=original.as_posix())))
    return pairs


def make_groups(
    entries: Entries,
    pairs: Iterable[Pair],
    decisions: Decisions,
    leave_out: Collection[GroupId] = (),
) -> tuple[Group, ...]:
    """A group for each entry, in order. `leave_out` adds to the decisions for this run only."""
    games = _sets_of_copies(entries, pairs, decisions)
    names = _names(entries, games, decisions)
    groups: dict[GroupId, Group] = {}
    for copies in games:
        best = _best(copies, decisions)
        # A game stays out when a new copy of it arrives. One copy may be left out by itself.
        game_left_out = any(
            decisions.get(Key("left_out", g))
            for g in copies
            if g == best or Key("copy_of", g) not in decisions
        )
        for group in sorted(copies, key=lambda g: g != best):
            entry, name = entries[group], names[group]
            truth, told = _truth(group, copies, decisions)
            left_out = game_left_out if group == best else decisions.get(Key("left_out", group))
            if group == best and Key("name", group) not in decisions:
                name = next((names[g] for g in copies if Key("name", g) in decisions), name)
            groups[group] = Group(
                group,
                replace(entry.game, name=name, truth=truth, prior={}),
                entry.file.path,
                entry.source,
                entry.file.notes,
                told_holder=told,
                left_out=bool(left_out) or group in leave_out,
                copy_of=None if group == best else groups[best],
                file=entry.place.file,
            )
    return tuple(groups[group] for group in entries)


def _sets_of_copies(entries: Entries, pairs: Iterable[Pair], decisions: Decisions) -> list[Entries]:
    """The entries, split into one set for each game. The instructor's word comes first."""
    sets = {group: [group] for group in entries}

    def join(one: GroupId, other: GroupId, decided: bool) -> None:
        if one not in sets or other not in sets or sets[one] is sets[other]:
            return
        both = sets[one] + sets[other]
        if decided or len({entries[group].game.phone for group in both} - {None}) < 2:
            sets.update(dict.fromkeys(both, both))

    for (setting, group), original in decisions.items():
        if setting == "copy_of" and group is not None:
            join(group, original, decided=True)
    for pair in pairs:
        if not any(decisions.get(Key("not_a_copy", member)) for member in pair):
            join(*pair, decided=False)
    games = defaultdict[GroupId, dict[GroupId, Entry]](dict)
    for group, entry in entries.items():
        games[sets[group][0]][group] = entry
    return list(games.values())


def _best(copies: Entries, decisions: Decisions) -> GroupId:
    """The copy that counts. Each rule in turn drops some, unless it would drop them all."""
    if len(copies) == 1:
        return next(iter(copies))
    ids = {entry: group for group, entry in copies.items()}
    left = [e for e in ids if decisions.get(Key("copy_of", ids[e])) not in copies] or list(ids)
    left = [e for e in left if not conflict_original(Path(e.place.file))] or left
    taps = max(entry.game.taps for entry in left)
    left = [entry for entry in left if entry.game.taps == taps or not entry.game.phone]
    correctors = [e.game for e in left if e.game.undone or e.game.from_sheet]
    left = [e for e in left if not any(duplicates.corrects(c, e.game) for c in correctors)] or left
    longest = max(entry.game.n for entry in left)
    left = [entry for entry in left if entry.game.n >= _NEARLY_ALL * longest]

    # The later row of a form has more copies before it in its file.
    earlier_rows, in_file = {}, defaultdict[str, int](int)
    for entry in sorted(ids, key=lambda e: e.order):
        earlier_rows[entry] = in_file[entry.place.file]
        in_file[entry.place.file] += 1
    added = {entry: decisions.get(Key("added", ids[entry]), 0) for entry in left}
    return ids[max(left, key=lambda e: (added[e], earlier_rows[e], e.game.n))]


def _truth(
    group: GroupId, copies: Entries, decisions: Decisions
) -> tuple[Truth | None, str | None]:
    """The files' truth under the instructor's, and the card holder that the instructor entered.

    What is known of one copy of a game holds for the others, unless they say otherwise.
    """
    game = copies[group].game
    told = cards = told_change = change = None
    for copy, entry in ({group: copies[group]} | dict(copies)).items():
        in_file = entry.game.truth or Truth()
        told = told or _cards_as_in(game, entry.game, decisions.get(Key("cards", copy)))
        cards = cards or _cards_as_in(game, entry.game, in_file.cards)
        told_change = told_change or decisions.get(Key("change", copy))
        change = change or in_file.change
    own, truth = game.truth or Truth(), Truth(told or cards, told_change or change)
    unchanged = (truth.cards, truth.change) == (own.cards, own.change)
    return game.truth if unchanged else truth, Truth(told).free_player


def _cards_as_in(game: Session, copy: Session, cards: str | None) -> str | None:
    """A copy's cards, turned round if `game` has A and B the other way."""
    if cards and game is not copy and duplicates.sides_swapped(game, copy):
        return ",".join(reversed(cards.split(",")))
    return cards


def _names(entries: Entries, games: Sequence[Entries], decisions: Decisions) -> dict[GroupId, str]:
    """Each entry's name, followed by its folder if another folder has that name too.

    A sheet's "Owls", "Owls (2)"... go to its games of that name, so a resent row uses up none.
    """
    unused, names, folders = defaultdict(list), {}, defaultdict(set)
    for entry in reversed(list(entries.values())):
        unused[entry.place.file, entry.given_name].append(entry.game.name)
    for copies in games:
        rows = {(entry.place.file, entry.given_name) for entry in copies.values()}
        given = {row: unused[row].pop() for row in rows}
        for group, entry in copies.items():
            file = entry.place.file
            names[group] = decisions.get(Key("name", group)) or given[file, entry.given_name]
            folders[names[group].casefold()].add(file.rpartition("/")[0])
    clashing = {g: e for g, e in entries.items() if len(folders[names[g].casefold()]) > 1}
    parents = {group: e.file.path.parent for group, e in clashing.items() if e.file.path}
    labels = _folder_labels(set(parents.values()))
    return names | {group: f"{names[group]} ({labels[at]})" for group, at in parents.items()}


def _folder_labels(folders: Collection[Path]) -> dict[Path, str]:
    """The last part of each folder's path, or as many parts as it takes to tell them apart."""
    parts = {folder: folder.resolve().parts for folder in folders}
    different = len(set(parts.values()))
    size = next(n for n in count(1) if len({p[-n:] for p in parts.values()}) == different)
    return {folder: "/".join(p[-size:]) for folder, p in parts.items()}
