"""A table to an entry for each group. Its rounds run either down the columns or along the rows."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import repeat, zip_longest

from rps_tui import limits
from rps_tui.game import moves
from rps_tui.game.outcomes import MISSED
from rps_tui.game.session import one_line
from rps_tui.sheets import words
from rps_tui.sheets.columns import Roles
from rps_tui.sheets.lines import split_name
from rps_tui.sheets.rounds import BLANK, BadCell, Entry, Part, many_rounds, one_round, shown
from rps_tui.sheets.table import Column, numbered

JOIN = "\t"  # Between the cells that together tell one round.
_MISPLACED = re.compile(r"(?:\d+\W*)?[AXB]", re.I)
_FORMULA_GUARD = re.compile(r"^'(?=[=+@-])")  # As our own export puts it before a name.


def row_after_row(roles: Roles) -> Iterator[Entry]:
    """A group's game goes on from row to row, and then through any further blocks beside them."""
    decode, blocks = _blocks(roles)
    clock = next((column for column in roles.round if column.is_clock), None)
    groups = group_rows(roles)
    limits.GROUPS.check(len(groups))
    in_rows = roles.runs or len(blocks[0]) > 1
    labels = [_first_rounds(c) if in_rows else c.cells for c in roles.round if not clock]
    for name, rows in groups.items():
        parts = [
            Part(roles.table.lines[at], label[at] if label and not place else None, cells[at])
            for block, label in zip_longest(blocks, labels[: len(blocks)])
            for at in (in_time_order(clock, rows) if clock else rows)
            if not (in_rows and numbered([cells[at] for cells in block]))
            for place, cells in enumerate(block)
        ]
        yield Entry(name, parts, decode)


def a_game_a_row(roles: Roles) -> list[Entry]:
    """Each row holds a game. Under a second row of round numbers, the same games go on."""
    table, runs = roles.table, roles.runs
    decode, (block, *_) = _blocks(roles)
    rows = list(range(len(table.lines)))
    clock = next((column for column in table.columns[:50] if column.holds == "times"), None)
    sent = {at: n for n, at in enumerate(in_time_order(clock, rows) if clock else rows)}
    labels = [c.heading for c in roles.outcome] if numbered(table.header) and not runs else []
    entries: dict[tuple[str, int], Entry] = {}
    seen: Counter[str] = Counter()
    for at in rows:
        name = _group_name(roles.group[0].cells[at]) if roles.group else ""
        cells = [column[at] for column in block]
        if labels and numbered(cells):
            labels, seen = cells, Counter()
            continue
        if runs and (named := split_name(cells[0])):  # A phone's line, pasted into a form.
            name, cells = named[0] or name, [named[1]]
        name = "" if words.role(name) == "outcome" and labels else name
        seen[name] += 1
        entry = Entry(name, [], decode, sent[at])
        parts = map(Part, repeat(table.lines[at]), labels or repeat(None), cells)
        entries.setdefault((name, seen[name]), entry).parts += parts
    return list(entries.values())


def a_game_a_column(roles: Roles) -> Iterator[Entry]:
    """Each column holds a game, and its heading names the group."""
    for column in roles.outcome:
        for entry in row_after_row(replace(roles, outcome=[column], given=True)):
            yield replace(entry, name=entry.name or ("" if column.role else column.heading))


def group_rows(roles: Roles) -> dict[str, list[int]]:
    """Each group's rows. An empty cell continues the group above; case and spacing do not count."""
    if not roles.group:
        return {"": list(range(len(roles.table.lines)))}
    rows: dict[str, list[int]] = defaultdict(list)
    first, names = dict[str, str](), {}
    for cell in dict.fromkeys(roles.group[0].cells):
        name = _group_name(cell)
        names[cell] = first.setdefault(unicodedata.normalize("NFKC", name).casefold(), name)
    for at, cell in enumerate(roles.group[0].filled_down):
        rows[names[cell]].append(at)
    return rows


def in_time_order(column: Column, rows: list[int]) -> list[int]:
    """These rows, oldest first. Dates may have the day or the month first."""
    stamps = [words.moment(column.filled_down[at]) for at in rows]
    readings = [[stamp[way] for stamp in stamps] for way in (0, 1)]
    if any(times == sorted(times) for times in readings):
        return rows
    if any(times == sorted(times, reverse=True) for times in readings):
        return rows[::-1]
    times = readings[any(time[1:2] > [12] for time in readings[0])]
    return [rows[at] for at in sorted(range(len(rows)), key=times.__getitem__)]


def _blocks(roles: Roles) -> tuple[Callable[[str], str], list[list[list[str]]]]:
    """How to decode a cell, and the cells: by block, by round within a row, and by row."""

    def joined(columns: Sequence[Column], mark: str = JOIN) -> list[list[str]]:
        return [list(map(mark.join, zip(*[c.cells for c in columns], strict=True)))]

    if roles.ticks:
        return partial(_ticked, [c.heading for c in roles.outcome]), [joined(roles.outcome)]
    if roles.a:
        beside = [roles.outcome] if len(roles.outcome) == len(roles.a) else []
        blocks = list(map(joined, zip(roles.a, roles.b, *beside, strict=True)))
        return partial(_played, roles.a[0].heading, roles.b[0].heading), blocks
    if roles.runs:
        return many_rounds, [joined(roles.outcome, " ")]
    cells = [column.cells for column in roles.outcome] if roles.outcome[1:] else [_only(roles)]
    return one_round, [[block] for block in cells] if roles.round[1:] else [cells]


def _only(roles: Roles) -> list[str]:
    """The one column of outcomes. For an outcome typed beside its cell, the row stands there."""
    cells = roles.outcome[0].cells.copy()
    others = [c for c in roles.round + roles.spare if c.holds != "outcomes" or not c.repeats]
    for at in (at for at, cell in enumerate(cells) if not cell):
        if any(_MISPLACED.fullmatch(column.cells[at]) for column in others):
            cells[at] = ",".join(column.cells[at] for column in roles.table.columns)
    return cells


def _first_rounds(labels: Column) -> list[str | None]:
    """Where each row starts. Spreadsheets turn 1-10 into a date; that row follows the one above."""
    numbers = [words.number(cell) for cell in labels.cells]
    lowest = min((number for number in numbers if number is not None), default=1)
    return [
        str(span[0]) if span else None if number is None else str(number + 1 - lowest)
        for span, number in zip(map(words.span, labels.cells), numbers, strict=True)
    ]


def _group_name(cell: str) -> str:
    return _FORMULA_GUARD.sub("", one_line(cell[:1000]))


def _played(a_heading: str, b_heading: str, cells: str) -> str:
    """The letter for two moves, which must agree with an outcome written beside them."""
    first, second, written = [*cells.split(JOIN), ""][:3]
    names = {a_heading.casefold(): "A", b_heading.casefold(): "B", "": BLANK}
    letter = names.get(written.casefold()) or one_round(written)
    a, b = (words.meaning("move", cell) for cell in (first, second))
    for cell, move in (first, a), (second, b):
        if cell and not move and words.outcome(cell) != (MISSED, ""):
            raise BadCell(
                f"the value {shown(cell)} in {{where}} is not a move; write Rock, Paper or "
                "Scissors, or R, P or S"
            )
    if not (a and b) or letter == MISSED:
        return MISSED if letter == BLANK and (first or second) else letter
    if letter not in (BLANK, moves.outcome(a, b)):
        raise BadCell(
            f"the moves in {{where}} contradict its outcome: {shown(first)} against "
            f"{shown(second)} gives {moves.outcome(a, b)}, not {letter}; correct one or the other"
        )
    return moves.outcome(a, b)


def _ticked(headings: list[str], cells: str) -> str:
    """The letter at the top of the one column that is marked."""
    marks = zip(headings, cells.split(JOIN), strict=False)
    marked = [(h, cell) for h, cell in marks if cell and words.meaning("tick", cell) != "no"]
    if marked[1:] or not all(words.meaning("tick", cell) for _, cell in marked):
        found = " and ".join(shown(cell) for _, cell in marked)
        raise BadCell(f"{{where}} has {found}; mark one of its three columns with x or 1")
    return one_round(marked[0][0]) if marked else BLANK
