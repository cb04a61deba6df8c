"""Turns a sheet's rows into a table with titles, a header if it has one, and columns."""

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

FEW_ROWS = 10  # A game with fewer rounds may have any pattern, even a single letter.
HEADER_ROWS = 50  # Rows in which to look for the header.
FIRST_ROWS = 110_000  # Enough to show that a game, or a class of usual games, is past its limit.
CELLS = limits.Limit(50_000_000, "cells in a table, empty ones included")
COLUMNS = limits.Limit(limits.ROUNDS.most + 100, "columns, and 100,000 rounds a game")


@dataclass(eq=False)
class Column:
    """One column of a table. `at` is its position, counted from 0."""

    at: int
    heading: str
    cells: list[str]  # One for each row of the table.

    @property
    def topic(self) -> str | None:
        return words.topic(self.heading)

    @property
    def label(self) -> str:
        """What a message calls it: `column 'Team'`, or `column 3` if it has no heading."""
        return f"column {shown(self.heading) if self.heading else self.at + 1}"

    @cached_property
    def values(self) -> list[str]:
        """The first cells that are not empty, enough to judge the column by."""
        return list(islice(filter(None, self.cells), 500))

    @cached_property
    def holds(self) -> str:
        """The most common `words.kind` of its cells, not counting missed rounds."""
        if set(map(str.upper, self.values)) - {"1", "2", MISSED} == {"X"}:
            return "outcomes"  # As in football pools.
        counts = Counter(map(words.kind, self.values))
        return max(("", *words.KINDS, "text"), key=counts.__getitem__)

    @property
    def repeats(self) -> bool:
        """Whether some value appears more than once."""
        return len({*self.cells} - {""}) < len(self.cells) - self.cells.count("")

    @property
    def is_sparse_or_constant(self) -> bool:
        """Whether it is mostly empty or always the same, and so is unlikely to be a game."""
        filled = bytes(map(bool, self.cells[:500])).rstrip(b"\0")
        sparse = 2 * sum(filled) + FEW_ROWS // 2 < len(filled)
        return sparse or (len(set(self.values)) == 1 and len(self.cells) >= FEW_ROWS)

    @property
    def tells_time(self) -> bool:
        return self.holds == "times" or self.topic == "time"

    def filled_down(self) -> list[str]:
        """Return the cells, with each empty one repeating the one above."""
        above = ""
        return [above := cell or above for cell in self.cells]


def holding(columns: Iterable[Column], *kinds: str) -> list[Column]:
    return [column for column in columns if column.holds in kinds]


def sparse_or_constant(columns: Iterable[Column]) -> list[Column]:
    return [column for column in columns if column.is_sparse_or_constant]


def without(columns: Iterable[Column], others: Iterable[Column]) -> list[Column]:
    return list(filterfalse(set(others).__contains__, columns))


def headings(columns: Iterable[Column]) -> list[str]:
    return [column.heading for column in columns]


class Table:
    """The table on a sheet, without its totals, comments and repeated headers.

    At first only FIRST_ROWS rows are read, so that a table far past a limit is refused quickly.
    """

    def __init__(self, sheet: Sheet, notes: Notes) -> None:
        rows = sheet.rows()
        top = list(islice(rows, HEADER_ROWS))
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
        """Read up to `most` more rows, or all the rest."""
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

    def flag_name(self, column: Column) -> str:
        """Return what `--columns` calls a column: a plain, unique heading, or else its number."""
        plain = re.fullmatch(r"(?!\d+$)[\w .()/-]{1,30}", column.heading)
        unique = plain and self._headings[column.heading.casefold()] == 1
        return column.heading if unique else str(column.at + 1)

    def tops(self) -> list[ColumnTop]:
        return [ColumnTop(self.flag_name(c), c.heading, tuple(c.cells[:10])) for c in self.columns]

    @cached_property
    def _headings(self) -> Counter[str]:
        return Counter(map(str.casefold, self.header))


def _data_rows(rows: Iterable[Row], header: list[str], notes: Notes) -> Iterator[Row]:
    """Yield the rows that are not totals, comments or repeated headers."""
    # A row such as "A wins, 40" is a total if the first column is for the rounds' numbers, or if
    # it comes after an empty line in a table of one column.
    counts_may_follow, above = "round" in map(words.topic, header[:1]), 0
    for row in rows:
        counts_may_follow |= len(header) < 2 and 0 < above < row.line - 1
        cells, above = row.cells, row.line
        first = cells[0] or next(filter(None, cells), "")
        if first.isdecimal():
            yield row
        elif _is_totals(cells, first, header) or (counts_may_follow and _is_count(cells)):
            notes.add("skipped the totals in line {}", row.line)
        elif cells == header and any(map(words.topic, header)):
            notes.add("skipped the repeated header in line {}", row.line)
        elif first.startswith('{"ImportId"'):  # The last of a Qualtrics form's three headers.
            notes.add("skipped the title in line {}", row.line)
        elif len(cells) == 1 and first.startswith("# "):
            notes.add("skipped the remark in line {}", row.line)
        else:
            yield row


def _is_totals(cells: list[str], first: str, header: list[str]) -> bool:
    """Say whether a row holds totals, as `Total,100` does. A group called Total does not."""
    if not words.is_totals(first):
        return False
    above = filter(None, header[cells.index(first) :][:1])
    named = {"group", "name"} & set(map(words.topic, header[:200]))
    noted = {"notes", None} & set(map(words.topic, above))
    values = sum(words.kind(cell) in ("outcomes", "moves", "missed") for cell in cells)
    return values <= (0 if named | noted else 4) and "runs" not in map(words.kind, cells)


def _is_count(cells: list[str]) -> bool:
    return list(map(words.kind, cells[:3])) == ["outcomes", "numbers"]
