"""Which of the kinds of table this is."""

from rps_tui.errors import UserError
from rps_tui.game.outcomes import MISSED
from rps_tui.storage.sheets import vocabulary
from rps_tui.storage.sheets.columns import Column, Columns, hold_runs
from rps_tui.storage.sheets.header import numbered, tick_columns
from rps_tui.storage.sheets.long import Down, Source, long_layout
from rps_tui.storage.sheets.messages import HOW_TO_WRITE, NoRounds, Notes, shown
from rps_tui.storage.sheets.sides import check_sides
from rps_tui.storage.sheets.wide import Across, wide_layout


def find_layout(columns: Columns, titles: list[str], notes: Notes) -> Down | Across:
    _refuse_rows_of_pools(columns)
    layout = _choose(columns, notes)
    check_sides(columns, [columns.all[at] for at in layout.telling()], titles)
    used = layout.used()
    for column in columns.all:
        if column.at in used or not column.values or column.role in ("aside", "round"):
            continue
        if column.at == 0 and not column.heading and column.counts() and not column.repeats():
            continue  # The rows' index.
        if not column.role and _only_outcomes(column):
            line = next(row.line for row in columns.rows if row.cell(column.at))
            raise UserError(
                f"{shown(column.values[0])} in line {line}, column {_label(column)}, may be an "
                "outcome too; delete the column, or head it group, round or notes"
            )
        notes.add(f"column {_label(column)} passed over", "column")
    return layout


def _only_outcomes(column: Column) -> bool:
    """Under a heading, 1 and 2 could be anything."""
    words = [vocabulary.outcome(cell) for cell in column.values if not vocabulary.has_run(cell)]
    kinds = {word and word[1] for word in words if not word or word[0] != MISSED}
    if len(words) == len(column.values) and not kinds:
        return False
    return None not in kinds and not (column.heading and kinds == {"football pools"})


def _refuse_rows_of_pools(columns: Columns) -> None:
    """In 1 X 2 2 1, with no headings to go by, a digit could also number a round or a group."""
    cells = {cell.upper() for column in columns.all for cell in column.values} - {MISSED, "-"}
    headed = any(column.role for column in columns.all) or numbered(columns.header)
    if len(columns.all) > 2 and not headed and {"X"} < cells <= {"1", "2", "X"}:
        raise UserError(
            f"1 and 2 in line {columns.rows[0].line} could be outcomes or round numbers; put "
            f"them one a line under the heading outcome, or {HOW_TO_WRITE}"
        )


def _choose(columns: Columns, notes: Notes) -> Down | Across:
    if numbers := numbered(columns.header):
        return wide_layout(columns, [columns.all[at] for at in numbers], numbers, notes)

    if ticks := _ticks(columns):
        notes.add("ticks read as the outcome at the top of their column")
        return long_layout(columns, [Source(ticks=ticks)], notes)

    outcomes = columns.outcomes()
    moves = columns.moves(required=not outcomes)
    if moves and not outcomes:
        a, b = (_label(columns.all[at]) for at in moves[0])
        notes.add(f"outcomes worked out from the moves, with column {a} as A and {b} as B")
        return long_layout(columns, [Source(moves=pair) for pair in moves], notes)
    if not outcomes:
        raise NoRounds
    if len(moves) == len(outcomes):
        both = [Source(outcome=c.at, moves=pair) for c, pair in zip(outcomes, moves, strict=True)]
        return long_layout(columns, both, notes)

    side_by_side = len(columns.rounds({column.at for column in outcomes})) > 1
    if hold_runs(outcomes) or (len(outcomes) > 1 and not side_by_side):
        return wide_layout(columns, outcomes, {}, notes)
    if len(outcomes) == 1 and outcomes[0].heading and not outcomes[0].role:
        word = outcomes[0].heading.split()[0]
        if word != "x" and vocabulary.outcome(word) and not columns.rounds({outcomes[0].at}):
            raise UserError(
                f"{shown(outcomes[0].heading)} could be a heading or the first round; head the "
                "column outcome, and put # before a remark"
            )
        notes.add(f"outcomes taken from the column headed {_label(outcomes[0])}")
    return long_layout(columns, [Source(outcome=column.at) for column in outcomes], notes)


def _ticks(columns: Columns) -> dict[int, str]:
    """Column -> outcome, if a round is told by a mark in one of three columns."""
    ticks = {} if columns.headed("outcome") else tick_columns(columns.header)
    marked = [columns.all[at] for at in ticks if columns.all[at].values]
    if any(cell.isdecimal() and cell not in ("0", "1") for c in marked for cell in c.values):
        raise NoRounds  # Totals.
    ticked = all(column.mostly(lambda cell: vocabulary.meaning("tick", cell)) for column in marked)
    return ticks if ticked else {}


def _label(column: Column) -> str:
    return shown(column.heading) if column.heading else str(column.at + 1)
