"""Bytes to pages of text, and a page to rows of cells. Nothing here knows about the game."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.storage.sheets.workbook import is_workbook, tabs_of

DELIMITERS = ",;\t|"
SAMPLE = 3000  # Characters enough to tell the dialect, which is slow to find in more.
LONGEST_LINE = 20 * limits.ROUNDS.most  # Room for a whole game in words.

# Colour codes, code fences and Markdown's rule under a header come along with copied text.
_DECORATION = re.compile(r"\x1b\[[\d;]*m|^```.*|^\|? ?:?---+:? ?\|[-:| ]*$", re.M)
_FILLED_LINE = re.compile(r"[^\s,;|].*")
_SPACED_CELL = re.compile(r'"([^"]*)"|((?:player |round (?=\d))?\S+(?: (?:wins|won)\b)?)', re.I)


@dataclass(frozen=True)
class Page:
    """A text file, or one tab of a workbook written out as text."""

    text: str
    tab: str = ""
    delimiter: str = ""  # Known beforehand only for a tab.


class Row(NamedTuple):
    line: int
    cells: list[str]  # Stripped, and with no empty cell at the end.

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def pages_of(data: bytes) -> list[Page]:
    limits.FILE_BYTES.check(len(data))
    if is_workbook(data):
        return [Page(text, tab, "\t") for tab, text in tabs_of(data)]

    from charset_normalizer import from_bytes

    # Left to choose among all encodings, it garbles short Western names. The threshold is lifted
    # since a score sheet is nothing like prose.
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100).best()
    if match is None:
        raise UserError("it is neither text nor a workbook; save it as CSV (UTF-8), xlsx or ods")
    return [page_of(str(match))]


def page_of(text: str) -> Page:
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return Page(_DECORATION.sub("", text))


def lines_of(page: Page) -> Iterator[tuple[int, str]]:
    """Each line that holds more than separators, with its number.

    Lines and rows come one at a time, so that a limit is met before memory runs out.
    """
    number, start = 1, 0
    for match in _FILLED_LINE.finditer(page.text):
        number += page.text.count("\n", start, match.start())
        start = page.text.rfind("\n", 0, match.start()) + 1
        if match.end() - start > LONGEST_LINE:
            raise _too_long(number)
        yield number, page.text[start : match.end()]


def rows_of(page: Page) -> Iterator[Row]:
    """The rows that are not empty."""
    delimiter = page.delimiter or _delimiter(page)
    for line, cells in _delimited(page, delimiter) if delimiter else _spaced(page):
        if len(cells) > 2 * limits.ROUNDS.most:
            raise _too_long(line)
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(line, cells)


def _too_long(line: int) -> UserError:
    return UserError(
        f"line {line} is too long; the limit is {limits.ROUNDS.most:,} {limits.ROUNDS.what}"
    )


def _delimiter(page: Page) -> str:
    from clevercsv import Detector

    # Cutting each line keeps several in the sample, however long they are.
    sample = "\n".join(line[: SAMPLE // 10] for _, line in islice(lines_of(page), 100))[:SAMPLE]
    dialect = Detector().detect(sample, delimiters=list(DELIMITERS)) if sample else None
    return dialect.delimiter if dialect else ""


def _delimited(page: Page, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    numbers: list[int] = []  # The lines of the row being read: a quoted cell can span several.

    def lines() -> Iterator[str]:
        for number, line in lines_of(page):
            numbers.append(number)
            yield line + "\n"
        if numbers:
            raise csv.Error  # Or the open quote would swallow all later rounds unseen.

    try:
        for cells in csv.reader(lines(), delimiter=delimiter, skipinitialspace=True):
            yield numbers[0], cells
            numbers.clear()
    except csv.Error:
        raise UserError(
            f'line {numbers[0]} has a quote (") that is never closed, or a cell too long for the '
            f"limit of {limits.ROUNDS.most:,} {limits.ROUNDS.what}; correct that line"
        ) from None


def _spaced(page: Page) -> Iterator[tuple[int, list[str]]]:
    """Cells parted by spaces, as people type them and as R and pandas print them."""
    edges = _printed_edges(page)
    for number, line in lines_of(page):
        if line.startswith(">"):  # R's prompt.
            continue
        if edges and len(line) == edges[-1]:
            index = line.partition(" ")[0]
            yield number, [index, *(line[a:b] for a, b in pairwise([len(index), *edges]))]
        else:
            yield number, [quoted or bare for quoted, bare in _SPACED_CELL.findall(line)]


def _printed_edges(page: Page) -> list[int]:
    """Where the columns of a printed data frame end. Its cells may hold spaces, unquoted."""
    lines = [line for _, line in islice(lines_of(page), 20) if not line.startswith(">")]
    if len(lines) < 2 or not lines[0].startswith(" ") or '"' in lines[1]:
        return []
    edges = [word.end() for word in re.finditer(r"\S+", lines[0])]
    aligned = all(
        len(line) == edges[-1]
        and line[0].isdigit()
        and all(line[edge - 1] != " " and not line[edge : edge + 1].strip() for edge in edges)
        for line in lines[1:]
    )
    return edges if aligned else []
