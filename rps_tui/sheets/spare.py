"""Accounting for the spare columns of a table whose rounds run down.

A spare column that could name the groups or put the rounds in order gives another way to read it.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from rps_tui.sheets import words
from rps_tui.sheets.columns import Roles, group_column, is_regular
from rps_tui.sheets.entries import group_rows, in_time_order
from rps_tui.sheets.table import Column

MOST_TRIED = 30  # Columns.


def ways_to_read(roles: Roles) -> Iterator[tuple[Roles, str, str]]:
    """Each choice of group and round columns that fits, what it means, and the doubt behind it."""
    plain = _with_rounds(replace(roles, group=_named_groups(roles)))
    spare = [c for c in roles.spare if c.role not in ("notes", "round", "loser")]
    spare = [column for column in spare if column not in plain.group][:MOST_TRIED]
    groups = group_rows(plain).values()
    # Where round numbers repeat, the groups are whatever tells those rows apart.
    untold = bool(plain.round and plain.round[0].repeats and not plain.group)
    headed = bool(plain.round) and plain.round[0].role == "round"
    found = False
    for column in filter(_could_name_groups, spare if untold or not headed else []):
        other = _with_rounds(replace(roles, group=[column]))
        in_blocks = not untold and any(_in_blocks(column, rows) for rows in groups)
        if in_blocks or (not plain.group and _tells_rounds_apart(other)):
            found = True
            yield other, f"groups by {column.label}", f"{column.label} could name groups"
    if untold and found:
        return
    otherwise = f"groups by {plain.group[0].label}" if plain.group else "one game"
    for column in [] if plain.round else spare:
        if doubt := _doubt_about_order(column, list(groups), bool(plain.group)):
            meaning, otherwise = f"rounds in the order of {column.label}", "the order of the rows"
            yield replace(plain, round=[column]), meaning, f"{column.label} {doubt}"
    for column in spare:
        if column.holds == "outcomes" and all(map(words.outcome, column.values)):
            otherwise = f"outcomes in {(plain.outcome or plain.a)[0].label}"
            other = replace(plain, outcome=[column], a=[], b=[], ticks=False)
            yield other, f"outcomes in {column.label}", f"{column.label} could hold the outcomes"
    yield plain, otherwise, ""


def _named_groups(roles: Roles) -> list[Column]:
    """The column headed as the groups. If no round repeats, names are of observers in turn."""
    group = group_column(roles)
    rounds = [c for c in roles.spare if c.role == "round" and c.holds != "times"]
    took_turns = rounds and not any(column.repeats for column in rounds)
    several_names = group and group[0].role == "name" and len(set(group[0].values)) > 1
    return [] if took_turns and several_names else group


def _with_rounds(roles: Roles) -> Roles:
    """Add the column of round numbers: one headed so, or else one that counts up in each group."""
    groups = list(group_rows(roles).values())
    headed = [c for c in roles.spare if c.role == "round" and c.holds != "times"]
    if groups[1:] and all(rows[-1] - rows[0] < len(rows) for rows in groups):
        index = [str(at + 1) for at in range(len(roles.table.lines))]
        headed = [c for c in headed if c.cells != index]  # "No." may run on through all the groups.
    unknown = [c for c in roles.spare if c.holds == "numbers" and not c.role]
    found = headed or [column for column in reversed(unknown) if _counts_up(column, groups)]
    # An index that runs through several games stands beside their round numbers.
    return replace(roles, round=roles.round or sorted(found, key=lambda c: not c.repeats)[:1])


def _counts_up(column: Column, groups: list[list[int]]) -> bool:
    """Whether a column counts from 0 or 1 in each group, or starts again in an only group."""
    numbers = [words.number(cell) for cell in column.cells]
    series = [[n for at in rows if (n := numbers[at]) is not None] for rows in groups]
    steps = [(b - a, b) for counted in series for a, b in pairwise(counted)]
    rising = sum(step > 0 or (value <= 1 and not groups[1:]) for step, value in steps)
    by_one = 3 * sum(step == 1 for step, _ in steps) >= 2 * len(steps)
    return by_one and rising >= 0.95 * len(steps) and all(s[:1] <= [1] for s in series)


def _could_name_groups(column: Column) -> bool:
    clock = column.holds == "times" and ":" in column.cells[0]
    several = 1 < len({*column.cells} - {""}) < len(column.cells)
    return bool(column.cells[0]) and several and not clock


def _tells_rounds_apart(roles: Roles) -> bool:
    """Whether most groups have the first round, and none has a round twice."""
    if not roles.round:
        return False
    names, rounds = roles.group[0].filled_down, roles.round[0].cells
    once = len(set(zip(names, rounds, strict=True))) == len(names)
    # Two columns of numbers fit either way round, but many groups do not take turns for few rounds.
    swapped = len(set(names)) > len(set(rounds)) and names[0] != names[1]
    shared = 2 * rounds.count(rounds[0]) > len(set(names))
    return once and shared and not (swapped and roles.round[0].role is None)


def _in_blocks(column: Column, rows: list[int]) -> bool:
    """Whether these rows' values stand in blocks, take turns or fill a game each, as names do."""
    cells = [column.filled_down[at] for at in rows]
    sizes, kinds = [len(list(block)) for _, block in groupby(cells)], len(set(cells))
    # A running score stands in blocks too, but in short ones of uneven size.
    names = column.holds != "numbers" or len(set(sizes)) == 1
    short = names and 2 * len(cells) >= 3 * kinds and is_regular(cells)
    return kinds > 1 and (short or len(cells) >= min(5 * len(sizes), 60 * kinds))


def _doubt_about_order(column: Column, groups: list[list[int]], named: bool) -> str:
    """Why a column could put the rounds in another order, or "" if it could not."""
    if column.holds == "times" or column.role == "time":
        return "runs backwards" if any(in_time_order(column, r) != r for r in groups) else ""
    numbers = [words.number(cell) or 0 for cell in column.cells]
    if column.holds != "numbers" or (named and numbers == sorted(set(numbers))):  # A row index.
        return ""
    could = all(_could_count([numbers[at] for at in rows]) for rows in groups)
    return "could number the rounds" if could else ""


def _could_count(numbers: list[int]) -> bool:
    """Whether numbers fall all the way, or are all different and fill most of their range."""
    filled = len(numbers) / (max(numbers) - min(numbers) + 1)
    if numbers == sorted(set(numbers)):
        return filled >= 0.6 and numbers[0] <= 100
    falling = len(numbers) > 4 and numbers[::-1] == sorted(set(numbers))
    return falling or (len(set(numbers)) == len(numbers) and min(numbers) <= 3 and filled >= 0.8)
