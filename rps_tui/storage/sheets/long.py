"""Tables whose rounds run down the page."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from rps_tui.errors import UserError
from rps_tui.storage.sheets import vocabulary
from rps_tui.storage.sheets.columns import Column, Columns
from rps_tui.storage.sheets.grid import Row
from rps_tui.storage.sheets.messages import NoRounds, Notes, place, shown
from rps_tui.storage.sheets.rounds import BLANK, Tallies, Tally

_TIME = re.compile(r"\d:\d\d")
_DIGITS = re.compile(r"\d{1,9}")


@dataclass(frozen=True)
class Source:
    """The columns that together tell one round."""

    round: int | None = None
    outcome: int | None = None
    moves: tuple[int, int] | None = None
    ticks: dict[int, str] = field(default_factory=dict)  # Column -> outcome.
    name: str = ""  # Sources of one name are one game,
    key: int = 0  # unless their keys differ.

    def telling(self) -> list[int]:
        return [at for at in (self.outcome, *(self.moves or ()), *self.ticks) if at is not None]

    def read(self, row: Row, tally: Tally) -> None:
        label = row.cell(self.round)
        number = tally.next if self.round is None else vocabulary.number(label)
        if number is None:
            if any(map(row.cell, self.telling())):
                what = f"{shown(label)} for its round" if label else "no round number"
                raise UserError(
                    f"line {row.line} has {what}; number the rounds 1, 2, 3, or delete the line"
                )
            return
        letter = tally.outcome(row.cell(self.outcome), number, row.line)
        if self.moves:
            a, b = self.moves
            letter = tally.played(row.cell(a), row.cell(b), letter, number, row.line)
        elif self.ticks:
            letter = self._ticked(row, place(number, row.line, tally.name))
        tally.put(number, letter, row.line)

    def _ticked(self, row: Row, where: str) -> str:
        marks = {
            letter: cell
            for at, letter in self.ticks.items()
            if (cell := row.cell(at)) and vocabulary.meaning("tick", cell) != "no"
        }
        if len(marks) > 1 or not all(vocabulary.meaning("tick", cell) for cell in marks.values()):
            found = " and ".join(map(shown, marks.values()))
            raise UserError(f"{where} has {found}; mark one of its three columns with x or 1")
        return next(iter(marks), BLANK)


@dataclass(frozen=True)
class Down:
    """A row holds one round for each source."""

    group: int | None
    sources: tuple[Source, ...]

    def telling(self) -> list[int]:
        return [at for source in self.sources for at in source.telling()]

    def used(self) -> set[int | None]:
        return {self.group, *self.telling(), *(source.round for source in self.sources)}

    def read(self, rows: Iterable[Row], tallies: Tallies) -> None:
        group, last_line = "", 0
        for row in rows:
            if name := row.cell(self.group):
                group = name
            elif group:
                tallies.notes.add("rows with no group read as the group above them")
            if self.sources[0].round is None and row.line - 1 > last_line > 0:
                tallies.notes.empty_line(row.line - 1)
            last_line = row.line
            for source in self.sources:
                source.read(row, tallies.get(source.name or group, source.key))


def long_layout(columns: Columns, sources: list[Source], notes: Notes) -> Down:
    """One game to a group: in one block, or in several that stand side by side."""
    taken = {at for source in sources for at in source.telling()}
    rounds = columns.rounds(taken)
    taken |= {column.at for column in rounds}
    group = columns.group(taken)
    if rounds and not rounds[0].role and len(sources) == 1:
        rounds = rounds[-1:]
    if not rounds:
        _refuse_what_is_no_sequence(columns, sources[0], group, taken)
    elif rounds[0].repeats():
        group = group or _unheaded_group(columns, rounds[0], taken)
    elif group and not rounds[0].role:
        rounds = []  # An index that runs on through all the groups.
    elif group and group.role == "name" and len(set(group.values)) > 1:
        group = None  # The observers took turns.

    if len(sources) > 1:
        if len(rounds) != len(sources):
            raise UserError("blocks stand side by side; give each its own column headed round")
        notes.add(f"{len(sources)} blocks side by side read as one game")
    if rounds:
        sources = [replace(s, round=c.at) for s, c in zip(sources, rounds, strict=False)]
    return Down(group.at if group else None, tuple(sources))


def _unheaded_group(columns: Columns, rounds: Column, taken: set[int]) -> Column | None:
    """A column that tells apart the rows that have the same round."""
    for column in columns.spare(taken):
        pairs = {(row.cell(column.at), row.cell(rounds.at)) for row in columns.rows}
        if len(pairs) == len(columns.rows) >= 2 * len(set(column.values)):
            return column
    return None


def _refuse_what_is_no_sequence(
    columns: Columns, source: Source, group: Column | None, taken: set[int]
) -> None:
    """Without round numbers, outcomes may also be a table of totals, a key or a list of grades."""
    if source.outcome is None:
        return
    outcomes = columns.all[source.outcome]
    others = any(column.values for column in columns.all if column.at not in taken)
    explained = any(c.values for c in columns.all if c.at not in taken and c.role != "aside")
    a_key = explained and not outcomes.repeats() and not columns.headed("group")
    a_row_a_name = group and not group.repeats() and len(group.values) == len(columns.rows) > 1
    if columns.headed("count") or a_key or a_row_a_name:
        raise NoRounds
    if others and not columns.header:
        raise UserError("the columns have no headings; add a first line such as group,outcome")
    for column in columns.headed("aside"):
        times = [list(map(int, _DIGITS.findall(v))) for v in column.values if _TIME.search(v)]
        if len(times) > 2 and times[0] > times[-1] and times == sorted(times, reverse=True):
            raise UserError(
                f"column {shown(column.heading)} runs backwards; put the oldest row first, or "
                "add a column headed round"
            )
