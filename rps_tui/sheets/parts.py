"""Joins the lines of a game that was written in parts, such as `Owls 1-50` and `Owls 51-100`."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

from rps_tui import limits
from rps_tui.sheets import words
from rps_tui.sheets.lines import LONGEST_JOINED, WHOLE_GAME
from rps_tui.sheets.messages import Doubt
from rps_tui.sheets.names import ENOUGH_FOR_A_NAME, PART_LABEL, without_label
from rps_tui.sheets.results import Choice
from rps_tui.sheets.rounds import GroupCells
from rps_tui.wording import shown

_ALIKE = 10  # Lines that start with so many equal rounds are one game handed in twice.
_PLACES = {"first": "1", "before": "1", "second": "2", "after": "2", "last": "99"}


def join_parts(groups: list[GroupCells], lines_flag: str | None) -> list[GroupCells]:
    """Return the groups with each game's parts joined, or raise a Doubt.

    Parts whose labels give their rounds are joined. The user is asked about other parts, such as
    `First half` and `Second half`, or two lines of 50 rounds with the same name.
    """
    if lines_flag == "groups":
        return groups
    by_owner: dict[str, list[GroupCells]] = defaultdict(list)
    owner, spellings = "", dict[str, str]()
    last_under: dict[str, str] = {}  # The last owner under each heading, or from each sender.
    labelled = _under_one_name(groups)
    for group in groups:
        # A bare label, such as 51-100, belongs to the last name above it.
        above = last_under.get(group.heading, group.heading) if group.heading else owner
        own_name = "" if id(group) in labelled else without_label(group.name)
        owner = last_under[group.heading] = own_name or above
        by_owner[spellings.setdefault(owner.casefold(), owner)].append(group)
    games: dict[int, list[GroupCells]] = {}  # What takes the place of a part, by the part's id.
    for owner, (first, *rest) in by_owner.items():
        is_part = rest or _is_a_later_part(first, owner)
        if is_part and (game := _as_one_game(owner, [first, *rest], lines_flag)):
            games |= {id(first): [game]} | {id(group): [] for group in rest}
    return [game for group in groups for game in games.get(id(group), [group])]


def _under_one_name(groups: list[GroupCells]) -> set[int]:
    """Return the ids of lines that stand under a name, and only together make a whole game.

    Under `Owls:`, the lines `Before: ...` and `After: ...` may be its parts, whatever their labels.
    """
    starts = [at for at, group in enumerate(groups) if group.heading]
    blocks = (groups[start:end] for start, end in pairwise([*starts, len(groups)]))
    return {id(group) for block in blocks if _make_one_whole_game(block) for group in block}


def _make_one_whole_game(groups: list[GroupCells]) -> bool:
    lengths = [sum(group.lengths()) for group in groups]
    starts = {words.strip_separators(group.text())[:_ALIKE] for group in groups}
    whole = max(lengths) < WHOLE_GAME.start <= sum(lengths) <= LONGEST_JOINED
    return whole and len(starts) == len(groups)


def _as_one_game(owner: str, groups: list[GroupCells], lines_flag: str | None) -> GroupCells | None:
    """Return the lines of one owner as one game, or None if they are not its parts."""
    game = replace(groups[0], name=owner, divider=":", parts=[])
    firsts = list(map(_first_round, groups))
    if min(firsts) > 0 and len(set(firsts)) == len(firsts):
        for first, group in sorted(zip(firsts, groups, strict=True), key=lambda pair: pair[0]):
            game.parts += [group.parts[0]._replace(label=str(first)), *group.parts[1:]]
        return game
    if not _could_be_parts(groups):
        return None
    if not lines_flag:
        lines = " and ".join(str(group.parts[0].line) for group in groups[:2])
        whose = f"the game of {shown(game.name)}" if game.name else "one game"
        why = f"lines {lines} could be separate games, or parts of {whose}"
        raise Doubt(why, [Choice("groups"), Choice("rounds")])
    in_order = sorted(groups, key=_place) if all(map(_place, groups)) else groups
    return replace(game, parts=[part for group in in_order for part in group.parts])


def _is_a_later_part(group: GroupCells, owner: str) -> bool:
    """Say whether a line starts after round 1, as `Owls 51-100` does.

    `Rooms 101-200` before a whole game is more likely a name. So is `11-20` before a few rounds,
    if there is no other name.
    """
    length = sum(group.lengths())
    if without_label(group.name) and length in WHOLE_GAME:
        return False
    return _first_round(group) > 1 and (bool(owner) or length >= ENOUGH_FOR_A_NAME)


def _place(group: GroupCells) -> int:
    """Return 2 for a label such as `Second half` or `part 2`, or 0 if it gives no order."""
    label = PART_LABEL.search(group.name)
    text = label[0].lower() if label and not label["span"] else ""
    word = re.search(r"first|before|second|after|last|\d", text)
    return int(_PLACES.get(word[0], word[0])) if word else 0


def _first_round(group: GroupCells) -> int:
    """Return the round at which a label such as `51-100` starts, or 0 if the name has none."""
    label = PART_LABEL.search(group.name)
    text = re.sub(r"(?i)end$", str(limits.ROUNDS.most), (label and label["span"]) or "")
    first, last = words.span(text) or (0, 0)
    fits = sum(group.lengths()) < 1.5 * (last - first + 1)  # "Seats 1-4" is a name.
    return first if fits else 0


def _could_be_parts(groups: list[GroupCells]) -> bool:
    """Say whether lines with one owner have labels, or only together make a whole game."""
    lengths = [sum(group.lengths()) for group in groups]
    if sum(lengths) > LONGEST_JOINED or all(words.first_round(g.name) for g in groups):
        return False
    label = PART_LABEL.search(groups[-1].name)
    return _make_one_whole_game(groups) or bool(label and not label["span"])
