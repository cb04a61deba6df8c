"""Decides which lines of letters make one game, and asks where that is unclear."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from rps_tui.game.session import PLANNED
from rps_tui.sheets import words
from rps_tui.sheets.line_scanner import is_field
from rps_tui.sheets.messages import Doubt, Notes
from rps_tui.sheets.results import Choice
from rps_tui.sheets.rounds import GroupCells
from rps_tui.wording import shown

WHOLE_GAME = range(85, 131)  # About 100 rounds, and longer than an editor's line of 80.
LONGEST_JOINED = 1.1 * PLANNED  # Lines that hold more together may be several games.


def names_are_round_numbers(groups: list[GroupCells]) -> bool:
    """Say whether the groups' names are really round numbers, which makes the text a table.

    They are in `1: AXBAB` above `6: BBXAA`, since each number follows on from the line before.
    """
    labels = [group.name for group in groups]
    numbers = [number for number in map(words.first_round, labels) if number is not None]
    if len(numbers) < max(2, len(labels)) or labels == ["1", "2"]:
        return False
    lengths = [sum(group.lengths()) for group in groups]
    steps = [b - a for a, b in pairwise(numbers)]
    in_step = 3 * sum(map(operator.eq, steps, lengths)) >= len(steps)
    rows = set(steps) == {1} and _reads_as_one_game(lengths)
    return max(lengths) == 1 or (numbers[0] <= 1 and (in_step or rows))


def games_in_lines(
    groups: list[GroupCells], lines_flag: str | None, notes: Notes
) -> list[GroupCells]:
    """Return the games in these lines, or raise a Doubt.

    Each name has one game. Lines without names are judged by their lengths.
    """
    first, last = groups[0], groups[-1]
    if len(groups) == 1 and not (first.name or first.parts[0].label):
        return games_in_unnamed_rows(_a_game_a_line(first), first.lengths(), lines_flag, notes)
    split = [game for group in groups for game in _whole_games(group)]
    if lines_flag == "groups":
        return split
    total = sum(as_one_game(groups).lengths())
    if len(groups) > 1 and total <= LONGEST_JOINED and any(map(lacks_colon, groups)):
        if not lines_flag:  # As in "First half AXB..." and "Second half AXB...".
            raise _groups_or_rounds(len(groups))
        return [as_one_game(groups)]
    if set(map(is_field, groups[:-1])) == {True} and words.topic(last.name) == "outcome":
        games = [replace(last, name="")]
        doubt = Doubt(f"{shown(first.name)} does not seem to be a group", [Choice("rounds")])
    elif len(games := _without_remarks(groups)) < len(groups):
        why = "a line that starts with # could be a remark or a group's name"
        doubt = Doubt(why, [Choice("rounds"), Choice("groups")])
    else:
        doubt = _groups_or_rounds(len(split))
    if len(split) > len(games) and not lines_flag:
        raise doubt
    return games


def lacks_colon(group: GroupCells) -> bool:
    """Say whether a group's name was followed by a dash, a space or a delimiter, and no colon."""
    return group.divider not in ("", "#", ":")


def games_in_unnamed_rows(
    rows: list[GroupCells],
    lengths: list[int],
    lines_flag: str | None,
    notes: Notes,
    downwards: Sequence[Choice] = (),
) -> list[GroupCells]:
    """Return rows without names as a game each, or joined into one game, or raise a Doubt.

    Rows of about 100 rounds are a game each, and ten rows of ten are one game. `downwards` holds
    the answers that would read the table column by column. If there are any, the user is asked.
    """
    if len(rows) == 1:
        return rows
    usual = "groups" if reads_as_groups(lengths) else "rounds"
    if not lines_flag and (downwards or (usual == "rounds" and not _reads_as_one_game(lengths))):
        raise _groups_or_rounds(len(rows), *downwards)
    if (lines_flag or usual) == "groups":
        notes.add("read each of the {:,} lines as a group", len(rows))
        return rows
    notes.add("read the {:,} lines as one game", len(rows))
    return [as_one_game(rows)]


def as_one_game(groups: list[GroupCells]) -> GroupCells:
    """Join the groups' rounds, one after another, into one game without a name."""
    parts = [part._replace(label=None) for group in groups for part in group.parts]
    return GroupCells("", parts, groups[0].decode)


def reads_as_groups(lengths: Sequence[int]) -> bool:
    """Say whether unnamed lines of these lengths, such as [100, 98], are plainly a game each."""
    whole = sum(length in WHOLE_GAME for length in lengths)
    return len(lengths) == 1 or 2 * whole >= max(len(lengths), 4)


def _reads_as_one_game(lengths: Sequence[int]) -> bool:
    """Say whether lines of these lengths, such as [20, 20, 20, 20, 17], are plainly one game."""
    width, *_, last = lengths
    in_rows = set(lengths[:-1]) == {width} and last <= width and sum(lengths) <= LONGEST_JOINED
    short_games = width == 20 and last == 20 and sum(lengths) != PLANNED
    return in_rows and width in (5, 10, 20) and not short_games


def _groups_or_rounds(count: int, *others: Choice) -> Doubt:
    why = f"its {count:,} lines of letters could be groups or one game"
    return Doubt(why, [Choice("groups"), Choice("rounds"), *others])


def _without_remarks(groups: list[GroupCells]) -> list[GroupCells]:
    """Join the groups that only a line such as `# half time` divides.

    They are joined only if that gives a game of the usual length.
    """
    games = groups[:1]
    for group in groups[1:]:
        joined = replace(games[-1], parts=games[-1].parts + group.parts)
        remark = group.by_remark and not words.mentions(group.name, "group")
        if remark and sum(joined.lengths()) <= LONGEST_JOINED:
            games[-1] = joined
        else:
            games.append(group)
    longest = max(sum(game.lengths()) for game in games)
    return games if longest >= WHOLE_GAME.start else groups


def _whole_games(group: GroupCells) -> list[GroupCells]:
    """Split a group whose lines are each a whole game, and leave any other as it is."""
    whole = reads_as_groups(group.lengths()) and not group.parts[0].label
    return _a_game_a_line(group) if whole else [group]


def _a_game_a_line(group: GroupCells) -> list[GroupCells]:
    return [replace(group, parts=[part]) for part in group.parts]
