"""Recognises a class's games by their opening rounds, wherever their rows have moved."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from rps_tui.classroom.class_entries import Entry
from rps_tui.classroom.duplicates import JUST_BEGUN
from rps_tui.classroom.groups import GroupId
from rps_tui.game.outcomes import tallies

# What a game must share with a known one, from its place and its opening. The strictest is first.
_SHARED: tuple[Callable[[GroupId, str], Hashable], ...] = (
    lambda place, opening: (place.file, place.row, opening),
    lambda place, opening: (place.file, place.row),
    lambda place, opening: None,
)


def identify(
    entries: Sequence[Entry],
    saved: Mapping[GroupId, str],
    seen: Mapping[GroupId, str],
    passed_over: Collection[GroupId],
) -> list[GroupId]:
    """Each entry's id: that of the known game which it is, or else one that no game has had.

    `saved` has the openings in the class file, and `seen` those met since the class was opened.
    Where one is left of two equal copies, it is not the one that was `passed_over`.
    """
    ids: dict[Entry, GroupId] = {}
    taken: set[GroupId] = set()
    seen = {group: opening for group, opening in seen.items() if group not in saved}
    for known, rules in ((saved, _SHARED), (seen, _SHARED[:2])):
        for shared in rules:
            free = defaultdict(list)
            for entry in entries:
                if entry not in ids:
                    free[shared(entry.place, entry.opening)].append(entry)
            matches = [
                ((slips, group in passed_over, abs(group.entry - entry.place.entry)), group, entry)
                for group, opening in known.items()
                if group not in taken
                for entry in free[shared(group, opening)]
                if (slips := _slips(group, opening, entry)) is not None
            ]
            for _, group, entry in sorted(matches, key=lambda match: match[0]):
                if entry not in ids and group not in taken:
                    ids[entry] = group
                    taken.add(group)
    taken.update(saved, seen)
    for entry in entries:
        if entry not in ids:
            group = entry.place
            while group in taken:
                group = replace(group, entry=group.entry + 1)
            ids[entry] = group
            taken.add(group)
    return [ids[entry] for entry in entries]


def _slips(group: GroupId, opening: str, entry: Entry) -> int | None:
    """How many of a known game's rounds differ in this entry, or None if it is another game."""
    game, opening = entry.game, opening[: max(entry.game.n, JUST_BEGUN)]
    slips, n = Levenshtein.distance(opening, game.outcomes[: len(opening)]), len(opening)
    if (group.file, group.row) == (entry.place.file, entry.place.row):
        taken_back = sum(len(run.outcomes) for run in game.undone)
        is_same = bool(game.phone) or slips <= min(n // 5 + 1, 12) + taken_back
    else:  # Under another name it takes a long and mixed game, which none equals by chance.
        is_same = not game.phone and slips < n // 10 and slips < (n - max(tallies(opening))) // 10
    return slips if is_same else None
