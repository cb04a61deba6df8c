"""What a table's columns mean, judged from its header and its first rows."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise

from rps_tui.errors import UserError
from rps_tui.game.outcomes import MISSED
from rps_tui.storage.sheets import vocabulary
from rps_tui.storage.sheets.grid import Row
from rps_tui.storage.sheets.header import numbered, tick_columns
from rps_tui.storage.sheets.letters import SHORTEST_GAME
from rps_tui.storage.sheets.messages import NoRounds, Notes, shown


@dataclass(frozen=True)
class Source:
    """The columns that together tell one round."""

    round: int | None = None
    outcome: int | None = None
    moves: tuple[int, int] | None = None
    ticks: dict[int, str] = field(default_factory=dict)
    name: str = ""  # Sources of one name are one game.
    key: int = 0  # Unless their keys differ.


@dataclass(frozen=True)
class Down:
    """Rounds run down the page: a row holds one round for each source."""

    group: int | None
    sources: tuple[Source, ...]


@dataclass(frozen=True)
class Across:
    """Rounds run across the page: a row is a whole game, or the next stretch of one."""

    columns: tuple[int, ...]
    group: int | None = None
    numbers: dict[int, int] = field(default_factory=dict)  # Column -> round, from the header.
    runs: bool = False  # A cell holds many letters.
    stretches: bool = False  # Rows continue one game.
    start: int | None = None  # The column that says at which round a stretch starts,
    shift: int = 0  # once this is added.


@dataclass(frozen=True)
class Column:
    at: int
    heading: str
    role: str | None
    values: list[str]  # Without the empty ones.

    def mostly(self, test: Callable[[str], object]) -> bool:
        told = [cell for cell in self.values if vocabulary.meaning("neither side", cell) != MISSED]
        return bool(told) and 2 * sum(bool(test(cell)) for cell in told) >= len(told)

    def holds_moves(self) -> bool:
        return self.mostly(lambda cell: vocabulary.meaning("move", cell))

    def holds_outcomes(self) -> bool:
        if {cell.upper() for cell in self.values} - {"1", "2", MISSED} == {"X"}:
            return True
        return self.mostly(vocabulary.is_value) and not self.holds_moves()

    def holds_numbers(self) -> bool:
        return self.mostly(lambda cell: vocabulary.number(cell) is not None)

    def numbers(self) -> list[int]:
        return [n for cell in self.values if (n := vocabulary.number(cell)) is not None]


def find_layout(header: list[str], body: list[Row], notes: Notes) -> Down | Across:
    body = [row for row in body if row.cells != header] or body
    width = max(len(header), *(len(row.cells) for row in body))
    values: list[list[str]] = [[] for _ in range(width)]
    for row in body:
        for at, cell in enumerate(row.cells):
            if cell:
                values[at].append(cell)
    headings = header + [""] * (width - len(header))
    columns = [
        Column(at, heading, vocabulary.meaning("heading", heading), values[at])
        for at, heading in enumerate(headings)
    ]
    table = _Table(columns, body, bool(header), notes)
    layout = table.layout()
    table.note_unread(layout)
    return layout


class _Table:
    def __init__(self, columns: list[Column], body: list[Row], headed: bool, notes: Notes) -> None:
        self.columns = columns
        self.body = body
        self.headed = headed
        self.notes = notes
        self.headings = [column.heading for column in columns]

    def layout(self) -> Down | Across:
        if numbers := numbered(self.headings):
            return self._wide([self.columns[at] for at in numbers], numbers)
        outcomes = self._outcome_columns()
        moves = self._move_columns(required=not outcomes)
        ticks = tick_columns(self.headings)
        if ticks and not self._with_role("outcome") and self._ticked(ticks):
            self.notes.add("ticks read as the outcome at the top of their column")
            return self._long([Source(ticks=ticks)], list(ticks))
        if moves and len(outcomes) in (0, len(moves)):
            beside = [column.at for column in outcomes] or [None] * len(moves)
            sources = [Source(outcome=at, moves=two) for at, two in zip(beside, moves, strict=True)]
            if not outcomes:
                a, b = (shown(self.headings[at] or f"column {at + 1}") for at in moves[0])
                self.notes.add(f"outcomes worked out from the moves, with {a} as A and {b} as B")
            return self._long(sources, [*(c.at for c in outcomes), *moves[0], *moves[-1]])
        if not outcomes:
            raise NoRounds
        runs = any(column.mostly(vocabulary.is_run) for column in outcomes)
        if runs or (len(outcomes) > 1 and len(self._round_columns(outcomes)) < 2):
            return self._wide(outcomes, {}, runs)
        return self._long([Source(outcome=c.at) for c in outcomes], [c.at for c in outcomes])

    def note_unread(self, layout: Down | Across) -> None:
        read = {layout.group}
        if isinstance(layout, Across):
            read |= {layout.start, *layout.columns}
        else:
            for source in layout.sources:
                read |= {source.round, source.outcome, *(source.moves or ()), *source.ticks}
        for column in self.columns:
            if column.at in read or not column.values or column.role in ("aside", "round"):
                continue
            if column.heading or not column.holds_numbers():
                label = shown(column.heading) if column.heading else column.at + 1
                self.notes.add(f"column {label} passed over", "column")

    def _with_role(self, *roles: str) -> list[Column]:
        return [column for role in roles for column in self.columns if column.role == role]

    def _outcome_columns(self) -> list[Column]:
        named = self._with_role("outcome")
        if not named:
            return [c for c in self.columns if c.role is None and c.holds_outcomes()]
        # One heading may have been merged over several columns.
        for column in self.columns[named[-1].at + 1 :]:
            full = 2 * len(column.values) >= len(named[-1].values)
            if column.heading or not (full and column.holds_outcomes()):
                break
            named.append(column)
        return named

    def _move_columns(self, required: bool) -> list[tuple[int, int]]:
        # Beside a column of outcomes, Player A may hold the player's name.
        a, b = (
            [c.at for c in self._with_role(role) if required or c.holds_moves()]
            for role in ("move A", "move B")
        )
        if a and len(a) == len(b):
            return list(zip(a, b, strict=True))
        found = [c for c in self.columns if c.role not in ("group", "name") and c.holds_moves()]
        if len(found) != 2 or any(column.role == "outcome" for column in found):
            return []
        if found[0].role == "move B" or re.search(r"(?<![a-z])b$", found[0].heading, re.I):
            found.reverse()
        return [(found[0].at, found[1].at)]

    def _ticked(self, ticks: dict[int, str]) -> bool:
        marked = [self.columns[at] for at in ticks]
        if any(cell.isdecimal() and cell not in "01" for c in marked for cell in c.values):
            raise NoRounds  # Totals.
        return all(
            c.mostly(lambda cell: vocabulary.meaning("tick", cell)) for c in marked if c.values
        )

    def _round_columns(self, outcomes: list[Column]) -> list[Column]:
        """Those headed so, or else those that count: an index, or a heading that we do not know."""
        if named := [column for column in self._with_role("round") if column.values]:
            return named
        taken = {column.at for column in outcomes}
        return [c for c in self.columns if c.at not in taken and c.role is None and _counts(c)]

    def _group_column(self, taken: set[int | None]) -> Column | None:
        asked = [c for c in self.columns if vocabulary.GROUP_QUESTION.search(c.heading)]
        asked.sort(key=lambda column: "group" not in column.heading.lower())
        found = self._with_role("group") + asked + self._with_role("name")
        return next((c for c in found if c.at not in taken and c.values), None)

    def _spare(self, taken: set[int | None]) -> list[Column]:
        return [c for c in self.columns if c.at not in taken and c.role is None and c.values]

    def _long(self, sources: list[Source], used: list[int]) -> Down:
        """One game to a group: in one block, or in several that stand side by side."""
        rounds = self._round_columns([self.columns[at] for at in used])
        taken: set[int | None] = {*used, *(column.at for column in rounds)}
        group = self._group_column(taken)
        if not self._with_role("round"):
            if len(sources) == 1:
                rounds = rounds[-1:]
            if group and rounds and not _repeats(rounds[0]):
                rounds = []  # An index that runs on through all the groups.
        if not rounds:
            self._refuse_what_is_no_sequence(sources[0], taken)
        elif group is None and _repeats(rounds[0]):
            group = next((c for c in self._spare(taken) if self._parts(c, rounds[0])), None)
        if len(sources) > 1:
            if len(rounds) != len(sources):
                raise UserError("blocks stand side by side; give each its own column headed round")
            self.notes.add(f"{len(sources)} blocks side by side read as one game")
        if rounds:
            sources = [replace(s, round=c.at) for s, c in zip(sources, rounds, strict=False)]
        return Down(group.at if group else None, tuple(sources))

    def _parts(self, group: Column, rounds: Column) -> bool:
        """Whether a column tells apart the rows that have the same round."""
        pairs = {(row.cell(group.at), row.cell(rounds.at)) for row in self.body}
        return len(pairs) == len(self.body) >= 2 * len(set(group.values))

    def _refuse_what_is_no_sequence(self, source: Source, taken: set[int | None]) -> None:
        """Without round numbers, outcomes may also be a table of totals, a key or prose."""
        if source.outcome is None:
            return
        column = self.columns[source.outcome]
        others = any(c.values for c in self.columns if c.at not in taken)
        each_once = len(set(column.values)) == len(column.values) <= 4
        if self._with_role("count") or (others and each_once and not self._with_role("group")):
            raise NoRounds
        if column.role is None and others and not self.headed:
            raise UserError("the columns have no headings; add a first line such as group,outcome")

    def _wide(
        self, cells: list[Column], numbers: dict[int, int], runs: bool = False
    ) -> Down | Across:
        """Several outcomes to a row: a column a group, a row a group, or one game in rows of ten."""
        first, last = cells[0].at, cells[-1].at
        if not self.headed:  # Then nothing excuses a column from being read.
            last = len(self.columns) - 1
            if first and all(len(cell) == 1 for cell in self.columns[0].values):
                first = first if self.columns[0].holds_numbers() else 0
        at = tuple(c.at for c in cells) if self.headed else tuple(range(first, last + 1))
        taken: set[int | None] = set(at)
        group = self._group_column(taken)
        labels = [c for c in self.columns if c.at not in taken and c is not group and c.values]
        across = Across(at, group.at if group else None, numbers, runs)
        width = len(at)
        if runs:
            width = sum(len(vocabulary.squeezed(self.body[0].cell(column))) for column in at)

        for label in labels:
            if label.role in (None, "round") and (shift := _shift(label, width)) is not None:
                self.notes.add(f"rows of {width} read as one game, left to right")
                return replace(across, stretches=True, start=label.at, shift=shift)

        rounds = self._round_columns([self.columns[column] for column in at])
        counted = [c for c in rounds if c.holds_numbers()]
        if not runs and self._runs_down(counted, group, bool(numbers), width):
            return self._a_column_a_group(cells, counted, group)
        if group is None:
            spare = [c for c in labels if c.role in (None, "round") and not c.holds_numbers()]
            group = next((c for c in spare if c.at < first), None) or next(
                (c for c in spare if c.role is None and not numbers), None
            )
        if group is None and width < SHORTEST_GAME and not (runs and self.headed):
            if not runs and width % 5 and len(self.body) > width:
                raise UserError(
                    "it is unclear whether the rounds run across or down; add a first line that "
                    "names each column, such as round,Table 1,Table 2, or write a game on one line"
                )
            if len(self.body) > 1:
                self.notes.add(f"rows of {width} read as one game, left to right")
            return replace(across, stretches=True)
        if len(self.body) > 1:
            self.notes.add("each row read as a group")
        return replace(across, group=group.at if group else None)

    def _runs_down(
        self, rounds: list[Column], group: Column | None, grid: bool, width: int
    ) -> bool:
        if rounds and rounds[0].role == "round":
            # Ten numbered rows under 1 to 10 are the printed sheet, whatever its corner says.
            return not (grid and width == 10 and len(self.body) <= 10)
        if grid or group:
            return False
        if self.headed:
            return not self._has_row_names(width)
        return bool(rounds) and width < 10 and len(self.body) > width

    def _has_row_names(self, width: int) -> bool:
        names = self.columns[0]
        told = names.role is None and not (names.holds_numbers() or names.holds_outcomes())
        return told and bool(names.values) and len(self.body) < width

    def _a_column_a_group(
        self, cells: list[Column], rounds: list[Column], group: Column | None
    ) -> Down:
        if group:
            raise UserError(
                "there is a group column and more than one column of outcomes; keep one of them"
            )
        # A group's column may be empty for as far as we have looked.
        late = [c for c in self.columns if c.heading and c.role is None and not c.values]
        chosen = {column.at: column for column in cells + late}
        self.notes.add("each column read as a group")
        at = rounds[0].at if rounds else None
        sources = (
            Source(at, column.at, name="" if column.role else column.heading, key=column.at)
            for _, column in sorted(chosen.items())
        )
        return Down(None, tuple(sources))


def _counts(column: Column) -> bool:
    """Whether a column numbers the rows, in any order and perhaps with gaps."""
    numbers = set(column.numbers())
    if not numbers or not column.holds_numbers():
        return False
    if len(column.values) > 2 * len(numbers) and len(numbers) < 5:
        return False
    dense = max(numbers) - min(numbers) < 2 * len(numbers)
    return dense if column.heading else dense or min(numbers) <= 1


def _repeats(column: Column) -> bool:
    return len(set(column.values)) < len(column.values)


def _shift(label: Column, width: int) -> int | None:
    """What to add to a row's label to get its first round, if the labels number rows of `width`.

    They may be 1-10, 11-20; or 1, 11; or 0, 10; or 10, 20.
    """
    if any(map(vocabulary.span, label.values)):
        return 0
    numbers = sorted(set(label.numbers()))
    steps = [b - a for a, b in pairwise(numbers)]
    if width > 1 and steps and numbers[0] in (0, 1, width) and all(s % width == 0 for s in steps):
        return 1 - numbers[0]
    return None
