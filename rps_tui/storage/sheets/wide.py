"""Tables with several outcomes to a row: a row a group, a column a group, or a game in rows."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from rps_tui.errors import UserError
from rps_tui.storage.sheets import vocabulary
from rps_tui.storage.sheets.columns import Column, Columns, hold_runs
from rps_tui.storage.sheets.grid import Row
from rps_tui.storage.sheets.header import numbered
from rps_tui.storage.sheets.long import Down, Source
from rps_tui.storage.sheets.messages import Notes, shown
from rps_tui.storage.sheets.rounds import Tallies, Tally, letters_in
from rps_tui.storage.sheets.wrapping import ROW_WIDTHS, SHORTEST_GAME

MOST_ROWS = 49  # A game in more unlabelled rows than this could as well be a column a group.


@dataclass(frozen=True)
class Across:
    """A row is a whole game, or the next stretch of one."""

    rounds: dict[int, int]  # Column -> round.
    edge: int  # No outcome may stand in this column or past it.
    runs: bool  # A cell holds many letters.
    group: int | None = None
    stretches: bool = False  # Rows continue one game.
    start: int | None = None  # The column that says at which round a stretch starts,
    shift: int = 0  # once this is added.

    def telling(self) -> list[int]:
        return list(self.rounds)

    def used(self) -> set[int | None]:
        return {self.group, self.start, *self.rounds}

    def read(self, rows: Iterable[Row], tallies: Tallies) -> None:
        layout, group = self, ""
        entries: Counter[str] = Counter()
        for row in rows:
            if len(row.cells) > 2 and (numbers := numbered(row.cells)):
                # The same games go on under a second row of numbers.
                layout = replace(self, rounds=numbers, edge=len(row.cells))
                entries.clear()
                continue
            name = row.cell(self.group)
            if vocabulary.meaning("heading", name) == "outcome":
                name = ""
            if self.stretches:
                group = name or group
                layout._read_row(row, tallies.get(group))
            else:
                entries[name.casefold()] += 1
                layout._read_row(row, tallies.get(name, entries[name.casefold()]))

    def _read_row(self, row: Row, tally: Tally) -> None:
        if stray := next(filter(vocabulary.is_value, row.cells[self.edge :]), None):
            raise UserError(
                f"line {row.line} has {shown(stray)} to the right of the last round; "
                "give its column a number, or delete it"
            )
        lowest = min(self.rounds.values())
        first = self._labelled_round(row)
        if first is None:
            first = max(tally.next, lowest) if self.stretches else lowest
        if self.runs:
            text = " ".join(map(row.cell, self.rounds))
            tally.put(first, letters_in(text, first, row.line, tally.name), row.line)
            return
        for at, number in self.rounds.items():
            number += first - lowest
            tally.put(number, tally.outcome(row.cell(at), number, row.line), row.line)

    def _labelled_round(self, row: Row) -> int | None:
        """Spreadsheets turn 1-10 and 11-20 into dates; such labels give None, and go by order."""
        label = row.cell(self.start)
        if span := vocabulary.span(label):
            return span[0]
        number = vocabulary.number(label)
        return None if number is None else max(0, number + self.shift)


def wide_layout(
    columns: Columns, cells: list[Column], numbers: dict[int, int], notes: Notes
) -> Down | Across:
    """`cells` are the columns that hold outcomes, and `numbers` the rounds that head them."""
    runs = hold_runs(cells)
    rounds = numbers or {at: n for n, at in enumerate(_block(columns, cells), 1)}
    group = columns.group(rounds)
    edge = max(len(columns.header), max(rounds) + 1)
    across = Across(rounds, edge, runs, group.at if group else None)
    width, height = len(rounds), len(columns.rows)
    if runs:
        width = sum(len(vocabulary.strip_separators(columns.rows[0].cell(at))) for at in rounds)
    labels = [c for c in columns.headed("round") + columns.spare(rounds) if c is not group]

    for label in labels:
        if (shift := _shift(label, width)) is not None:
            notes.add("rows read as one game, left to right, following their labels")
            return replace(across, stretches=True, start=label.at, shift=shift)

    names = [c for c in labels if c.values and not c.holds_numbers()]
    names = [c for c in names if c.at < min(rounds) or not (c.role or numbers)]
    index = next((c for c in columns.rounds(rounds) if c.holds_numbers()), None)
    if index and index.role:
        # Ten numbered rows under 1 to 10 are the printed sheet, whatever its corner says.
        down = not (numbers and width == 10 and height <= 10)
    elif group:
        down = False
    elif columns.header and not numbers:
        down = not (names and names[0].at == 0 and height < width)
    else:
        down = bool(index) and height > width and width not in ROW_WIDTHS
    if down and not runs:
        notes.add("each column read as a group")
        return _a_column_a_group(columns, across, index)

    if names and not group:
        group = names[0]
        notes.add(f"{shown(group.values[0])} read as the name of a group")
    if group or height == 1 or width >= SHORTEST_GAME or (runs and columns.header):
        stretches = False
    elif not runs and height > width and (width not in ROW_WIDTHS or height > MOST_ROWS):
        raise UserError(
            "it is unclear whether the rounds run across or down; add a first line that names "
            "each column, such as round,Table 1,Table 2, or write a game on one line"
        )
    else:
        stretches = width in ROW_WIDTHS or not columns.header
    if stretches:
        notes.add(f"rows of {width} read as one game, left to right")
    elif height > 1:
        notes.add("each row read as a group")
    return replace(across, stretches=stretches, group=group.at if group else None)


def _block(columns: Columns, cells: list[Column]) -> list[int]:
    """The columns to read: one that stands among outcomes is read too, however bad its cells."""
    first, last = cells[0].at, cells[-1].at
    if columns.header:
        among = {c.at for c in columns.all[first:last] if c.heading and not c.role}
        return sorted({c.at for c in cells} | (set() if columns.headed("outcome") else among))
    corner = columns.all[0]
    slips = all(len(cell) == 1 for cell in corner.values) and not corner.holds_numbers()
    if slips and not hold_runs(cells):
        first = 0
    return list(range(first, len(columns.all)))


def _shift(label: Column, width: int) -> int | None:
    """What to add to a row's label to get its first round, if the labels number rows of `width`.

    They may be 1-10, 11-20; or 1, 11; or 0, 10; or 10, 20.
    """
    if any(map(vocabulary.span, label.values)):
        return 0
    numbers = sorted(label.numbers())
    steps = [b - a for a, b in pairwise(numbers)]
    if width > 1 and steps and numbers[0] in (0, 1, width) and all(s % width == 0 for s in steps):
        return 1 - numbers[0]
    return None


def _a_column_a_group(columns: Columns, across: Across, index: Column | None) -> Down:
    cells = [columns.all[at] for at in across.rounds]
    if across.group is not None or len({c.heading for c in cells if c.role == "outcome"}) > 1:
        raise UserError("more than one column holds a group's outcomes; keep one of them")
    if {cell.upper() for column in cells for cell in column.values} == {"X"}:
        raise UserError("its columns hold only ticks; head three columns A, X and B")
    # A group's column may be empty for as far as we have looked.
    late = [c for c in columns.all if c.heading and not c.role and not c.values]
    names = {c.at: "" if c.role else c.heading for c in cells + late}
    at = index.at if index else None
    return Down(None, tuple(Source(at, key, name=names[key], key=key) for key in sorted(names)))
