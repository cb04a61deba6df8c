"""Collects each group's cells from a table, in the layout that the table's plan describes."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise, repeat, zip_longest

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.game.outcomes import MISSED
from rps_tui.sheets import words
from rps_tui.sheets.answers import answers_text
from rps_tui.sheets.columns import OTHER_TOPICS, PRINTED_ROW, Plan, counts_rows, headed
from rps_tui.sheets.header import round_headings
from rps_tui.sheets.lines import as_one_game, games_in_unnamed_rows
from rps_tui.sheets.messages import Notes, refuse_loser
from rps_tui.sheets.names import NamedLine, split_at_colon
from rps_tui.sheets.notation import JOIN, many_rounds, one_round, played, ticked
from rps_tui.sheets.results import Choice
from rps_tui.sheets.rounds import GroupCells, Part, group_name
from rps_tui.sheets.table import FIRST_ROWS, Column, headings, without
from rps_tui.sheets.times import in_time_order


def read_all_rows(plan: Plan) -> None:
    """Read the rest of a long table, unless its first rows already exceed a limit."""
    if len(plan.table.lines) == FIRST_ROWS:
        limits.GROUPS.check(0 if plan.round or plan.runs_down else FIRST_ROWS)
        limits.ROUNDS.check(max(map(len, group_rows(plan).values())))
        plan.table.read()


def games_in_table(plan: Plan, choice: Choice, notes: Notes) -> Iterable[GroupCells]:
    """Return each group's cells. A table has a row a round, a row a group or a column a group."""
    _note_roles(plan, notes)
    if len(plan.outcome) == 1:
        refuse_loser(plan.outcome[0].heading)
    if plan.a_row_a_round:
        return _a_row_a_round(plan)
    if plan.in_labelled_rows:
        return _labelled_rows(plan)
    if plan.group or plan.runs or _rows_are_games(plan):
        return _a_row_a_group(plan, choice, notes)
    groups = _a_column_a_group(plan)
    spans = all(map(words.span, headings(plan.outcome)))
    if spans or (choice.columns and choice.lines == "rounds"):
        notes.add("read the columns one after another, as one game")
        return [as_one_game(groups)]
    notes.add("read each column as a group")
    return groups


def group_rows(plan: Plan) -> dict[str, list[int]]:
    """Return the positions of each group's rows. An empty cell continues the group above.

    `Owls` and `owls` are one group, unless both start at the same round.
    """
    if not plan.group:
        return {"": list(range(len(plan.table.lines)))}
    names: dict[str, str] = {}  # By the cell.
    first: dict[str, tuple[str, str | None]] = {}  # By the folded name: its spelling and round.
    rows: dict[str, list[int]] = defaultdict(list)
    for at, cell in enumerate(plan.group[0].filled_down()):
        if cell not in names:
            limits.GROUPS.check(len(rows))
            name, start = group_name(cell), plan.round[0].cells[at] if plan.round else None
            folded = unicodedata.normalize("NFKC", name).casefold()
            spelling, its_start = first.setdefault(folded, (name, start))
            names[cell] = name if start and start == its_start else spelling
        rows[names[cell]].append(at)
    return rows


def _a_row_a_round(plan: Plan) -> Iterator[GroupCells]:
    """Yield the groups of a table with a round in each row, such as `Owls,1,A`.

    If blocks stand side by side, a game runs down the first block and then down the next.
    """
    decode, blocks = _round_cells(plan)
    lines = plan.table.lines
    times = [column.filled_down() for column in plan.round if _holds_timestamps(column)]
    labels = [] if times else [column.cells for column in plan.round]
    for name, rows in group_rows(plan).items():
        if times:
            rows = [rows[at] for at in in_time_order([times[0][row] for row in rows])]
        parts = [
            Part(lines[at], label[at] if label else None, cells[at])
            for cells, label in zip_longest(blocks, labels[: len(blocks)])
            for at in rows
        ]
        yield GroupCells(name, parts, decode)


def _labelled_rows(plan: Plan) -> Iterator[GroupCells]:
    """Yield the groups of a table like the printed sheet, with rows such as `11-20,A,X,B,...`."""
    labels = words.first_rounds(plan.round[0].cells)
    for name, rows in group_rows(plan).items():
        parts: list[Part] = []
        for at in rows:
            if not round_headings(cells := _row(plan, at)):
                firsts = chain([labels[at]], repeat(None))
                parts += map(Part, repeat(plan.table.lines[at]), firsts, cells)
        yield GroupCells(name, parts, many_rounds if plan.runs else one_round)


def _a_row_a_group(plan: Plan, choice: Choice, notes: Notes) -> list[GroupCells]:
    """Return the groups of a table with a game in each row, such as `Owls,A,X,B`."""
    if plan.group and plan.round and not plan.runs:
        raise UserError("beside a group and a round, only one column can hold the outcomes")
    rows = [_game_in_row(plan, at) for at in range(len(plan.table.lines))]
    for clock in plan.table.holding("times")[:1]:
        for place, at in enumerate(in_time_order(clock.filled_down())):
            rows[at].time_order = place
    form = plan.runs and plan.table.header and plan.unused and choice == Choice()
    if form or any(row.name for row in rows):
        return rows
    return _unnamed_rows(plan, rows, choice.lines, notes)


def _game_in_row(plan: Plan, at: int) -> GroupCells:
    line, cells = plan.table.lines[at], _row(plan, at)
    name = group_name(plan.group[0].cells[at]) if plan.group else ""
    if plan.runs:
        typed = split_at_colon(cells[0]) or NamedLine("", cells[0])  # A whole line, in a form.
        part = Part(line, None, typed.letters, answers_text(cells[0]), bool(typed.name))
        return GroupCells(typed.name or name, [part], many_rounds)
    if round_headings(cells[:20]):
        raise UserError(f"line {line} numbers more rounds; give each group one row")
    return GroupCells(name, list(map(Part, repeat(line), plan.round_numbers, cells)))


def _row(plan: Plan, at: int) -> list[str]:
    """Return a row's cells of outcomes. Runs of letters are joined into one cell."""
    cells = [column.cells[at] for column in plan.outcome]
    return [" ".join(cells)] if plan.runs else cells


def _unnamed_rows(
    plan: Plan, rows: list[GroupCells], lines_flag: str | None, notes: Notes
) -> list[GroupCells]:
    """Return rows without names as a game each or as one game, or raise a Doubt.

    If the table is narrow or is a matrix from R, reading down its columns is offered too.
    """
    lengths = [len(words.strip_separators(row.text())) for row in rows]
    lengths[-1] = len(words.strip_separators(rows[-1].text().rstrip(MISSED)))
    width, downwards = len(plan.outcome), []
    narrow = width < min(10, len(rows)) and width != 5
    if not plan.runs and (narrow or plan.round or plan.outcome[0].heading in ("V1", "[,1]")):
        downwards = [plan.choice(), plan.choice("rounds")]
    return games_in_unnamed_rows(rows, lengths, lines_flag, notes, downwards)


def _a_column_a_group(plan: Plan) -> list[GroupCells]:
    """Return the groups of a table with a game in each column, as under `round,Owls,Wrens`."""
    limits.GROUPS.check(len(plan.outcome))
    if {cell.upper() for column in plan.outcome for cell in column.values} == {"X"}:
        raise UserError("its columns hold only ticks; give three of them the headings A, X and B")
    return [
        replace(group, name=group_name(column.heading))
        for column in plan.outcome
        for group in _a_row_a_round(replace(plan, outcome=[column]))
    ]


def _rows_are_games(plan: Plan) -> bool:
    """Say whether a table without a column of groups is read along its rows.

    It is under `1,2,3`. Under `round,1,2,3` it is not, since the numbers then name groups. The
    exception is up to ten rows under `round,1,...,10`, which could be the printed sheet.
    """
    printed = len(plan.outcome) == PRINTED_ROW and len(plan.table.lines) <= 10
    return plan.across and not words.span(plan.outcome[0].heading) and (printed or not plan.round)


def _round_cells(plan: Plan) -> tuple[Callable[[str], str], list[list[str]]]:
    """Return the function that turns a round's text into a letter, and each block's texts.

    A round's text may join several cells, such as the two players' moves.
    """
    if plan.ticks:
        return partial(ticked, headings(plan.outcome)), [_joined(plan.outcome)]
    if plan.a:
        beside = [plan.outcome] if len(plan.outcome) == len(plan.a) else []
        blocks = list(map(_joined, zip(plan.a, plan.b, *beside, strict=True)))
        return partial(played, plan.a[0].heading, plan.b[0].heading), blocks
    return one_round, [_with_misplaced(plan, column) for column in plan.outcome]


def _joined(columns: Sequence[Column]) -> list[str]:
    return list(map(JOIN.join, zip(*[column.cells for column in columns], strict=True)))


def _with_misplaced(plan: Plan, column: Column) -> list[str]:
    """Return a column's cells, with a mark where an outcome was typed one cell too far right.

    The row `7,,A` is then reported as a mistake, and is not read as a missed round.
    """
    following = plan.table.columns[column.at + 1 :]
    if not following or following[0].holds == "outcomes":
        return column.cells
    return [
        f"{after}, one cell too far" if not cell and after.upper() in ("A", "X", "B") else cell
        for cell, after in zip(column.cells, following[0].cells, strict=True)
    ]


def _holds_timestamps(column: Column) -> bool:
    """Say whether a column holds times, which sort the rounds but do not number them."""
    large = all((words.number(cell) or 0) > 1000 for cell in column.values)
    return column.tells_time or (large and column.topic != "round")


def _note_roles(plan: Plan, notes: Notes) -> None:
    """Add notes on how the columns were read, where their headings do not make that obvious."""
    if plan.a:
        notes.add("read {} as A's moves and {} as B's", plan.a[0].label, plan.b[0].label)
    elif plan.ticks:
        notes.add("read each tick as the outcome at the top of its column")
    if len(plan.round) > 1:
        notes.add("read the {} blocks of columns as one game", len(plan.round))
    for column in without(plan.unused, headed(plan.unused, *OTHER_TOPICS)):
        if not counts_rows(column):
            notes.add("skipped {}", column.label)
    if plan.a_row_a_round and not plan.round:
        for above, line in pairwise(plan.table.lines):
            if line > above + 1:
                notes.add("skipped empty line {}; write ? for a missed round", line - 1)
