"""A sheet's rows to a table: titles, a header if there is one, and columns of cells."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, filterfalse, islice, zip_longest

from rps_tui import limits
from rps_tui.files.cells import Row, Sheet
from rps_tui.game.outcomes import MISSED
from rps_tui.sheets import header as headers
from rps_tui.sheets import words
from rps_tui.sheets.messages import NoRounds, Notes
from rps_tui.sheets.results import ColumnTop
from rps_tui.wording import shown

FEW_ROWS = 10  # In fewer, a game may have any pattern.
DEEPEST = 50  # Rows in which to look for the header.
FIRST_ROWS = 110_000  # Enough to show that a game, or a class of usual games, is past its limit.
CELLS = limits.Limit(50_000_000, "cells in a table, empty ones included")
COLUMNS = limits.Limit(limits.ROUNDS.most + 100, "columns, and 100,000 rounds a game")


@dataclass(eq=False)
class Column:
    at: int
    heading: str
    cells: list[str]  # One for each row of the table.

    @property
    def role(self) -> str | None:
        return words.role(self.heading)

    @property
    def label(self) -> str:
        return f"column {shown(self.heading) if self.heading else self.at + 1}"

    @cached_property
    def values(self) -> list[str]:
        """The first cells that are not empty, enough to judge the column by."""
        return list(islice(filter(None, self.cells), 500))

    @cached_property
    def holds(self) -> str:
        """The commonest `words.kind` of cell, missed rounds aside, or "" if there is none."""
        if set(map(str.upper, self.values)) - {"1", "2", MISSED} == {"X"}:
            return "outcomes"  # As in football pools.
        counts = Counter(map(words.kind, self.values))
        return max(("", *words.KINDS, "text"), key=counts.__getitem__)

    @property
    def repeats(self) -> bool:
        """Whether some value stands twice."""
        return len({*self.cells} - {""}) < len(self.cells) - self.cells.count("")

    @property
    def is_marginal(self) -> bool:
        """Whether it is mostly empty up to its last value, or always the same, as no game is."""
        filled = bytes(map(bool, self.cells[:500])).rstrip(b"\0")
        sparse = 2 * sum(filled) + FEW_ROWS // 2 < len(filled)
        return sparse or len(set(self.values)) == 1 <= len(self.cells) // FEW_ROWS

    @property
    def tells_time(self) -> bool:
        return self.holds == "times" or self.role == "time"

    def filled_down(self) -> list[str]:
        """The cells, with each empty one repeating the one above."""
        above = ""
        return [above := cell or above for cell in self.cells]


def holding(columns: Iterable[Column], *kinds: str) -> list[Column]:
    return [column for column in columns if column.holds in kinds]


def marginal(columns: Iterable[Column]) -> list[Column]:
    return [column for column in columns if column.is_marginal]


def without(columns: Iterable[Column], others: Iterable[Column]) -> list[Column]:
    return list(filterfalse(set(others).__contains__, columns))


def headings(columns: Iterable[Column]) -> list[str]:
    return [column.heading for column in columns]


class Table:
    """The table on a sheet, without its totals, comments and repeats of the header.

    Only its first rows are read at once, so that one past a limit is refused quickly.
    """

    def __init__(self, sheet: Sheet, notes: Notes) -> None:
        rows = sheet.rows()
        top = list(islice(rows, DEEPEST))
        spaced = headers.is_spaced(top)
        if spaced:
            top, rows = list(headers.split_by_spaces(top)), headers.split_by_spaces(rows)
        self.titles, self.header, below = headers.find_header(top, notes)
        body: Iterable[Row] = chain(below, rows)
        if spaced:
            body = headers.join_names(body, self.header)
        self._unread = _data_rows(body, self.header, notes)
        self.lines: list[int] = []
        self.columns = [Column(at, heading, []) for at, heading in enumerate(self.header)]
        self.read(FIRST_ROWS)
        if not self.lines:
            raise NoRounds

    def read(self, most: int | None = None) -> None:
        """Read so many more rows, or all."""
        rows = islice(self._unread, most)
        same: dict[str, str] = {}  # Equal cells share one string, which saves most of the memory.
        while batch := list(islice(rows, 250)):
            down = list(zip_longest(*[row.cells for row in batch], fillvalue=""))
            COLUMNS.check(len(down))
            CELLS.check(max(len(down), len(self.columns)) * (len(self.lines) + len(batch)))
            for at in range(len(self.columns), len(down)):
                self.columns.append(Column(at, "", [""] * len(self.lines)))
            down += [("",) * len(batch)] * (len(self.columns) - len(down))
            for column, new in zip(self.columns, down, strict=True):
                column.cells.extend(map(same.setdefault, new, new))
            self.lines += [row.line for row in batch]

    def holding(self, kind: str) -> list[Column]:
        return holding(self.columns, kind)

    def name(self, column: Column) -> str:
        """What `--columns` calls a column: its heading if plain and unique, else its number."""
        plain = re.fullmatch(r"(?!\d+$)[\w .()/-]{1,30}", column.heading)
        unique = plain and self._headings[column.heading.casefold()] == 1
        return column.heading if unique else str(column.at + 1)

    def tops(self) -> list[ColumnTop]:
        return [ColumnTop(self.name(c), c.heading, tuple(c.cells[:10])) for c in self.columns]

    @cached_property
    def _headings(self) -> Counter[str]:
        return Counter(map(str.casefold, self.header))


def _data_rows(rows: Iterable[Row], header: list[str], notes: Notes) -> Iterator[Row]:
    """The rows that are not totals, comments or repeats of the header."""
    # "A wins, 40" is a count where a round's number belongs, or after a single column's end.
    counts_may_follow, above = "round" in map(words.role, header[:1]), 0
    for row in rows:
        counts_may_follow |= len(header) < 2 and 0 < above < row.line - 1
        cells, above = row.cells, row.line
        first = cells[0] or next(filter(None, cells), "")
        if first.isdecimal():
            yield row
        elif _is_totals(cells, first, header) or (counts_may_follow and _is_count(cells)):
            notes.add("totals in line {} passed over", row.line)
        elif cells == header and any(map(words.role, header)):
            notes.add("the header repeated in line {} passed over", row.line)
        elif first.startswith('{"ImportId"'):  # The last of a Qualtrics form's three headers.
            notes.add("title in line {} passed over", row.line)
        elif len(cells) == 1 and first.startswith("# "):
            notes.add("comment in line {} passed over", row.line)
        else:
            yield row


def _is_totals(cells: list[str], first: str, header: list[str]) -> bool:
    """Whether a row is like "Total, 100", and no group or note that says Total."""
    if not words.is_totals(first):
        return False
    above = filter(None, header[cells.index(first) :][:1])
    named = {"group", "name"} & set(map(words.role, header[:200]))
    noted = {"notes", None} & set(map(words.role, above))
    values = sum(words.kind(cell) in ("outcomes", "moves", "missed") for cell in cells)
    return values <= (0 if named | noted else 4) and "runs" not in map(words.kind, cells)


def _is_count(cells: list[str]) -> bool:
    return list(map(words.kind, cells[:3])) == ["outcomes", "numbers"]
