"""Which of the kinds of table this is."""

from rps_tui.storage.sheets import vocabulary
from rps_tui.storage.sheets.columns import Column, Columns, hold_runs
from rps_tui.storage.sheets.header import numbered, tick_columns
from rps_tui.storage.sheets.long import Down, Source, long_layout
from rps_tui.storage.sheets.messages import NoRounds, Notes, shown
from rps_tui.storage.sheets.wide import Across, wide_layout


def find_layout(columns: Columns, notes: Notes) -> Down | Across:
    layout = _choose(columns, notes)
    used = layout.used()
    for column in columns.all:
        if column.at in used or not column.values or column.role in ("aside", "round"):
            continue
        if column.heading or not column.holds_numbers():
            notes.add(f"column {_label(column)} passed over", "column")
    return layout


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
