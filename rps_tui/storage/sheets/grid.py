"""Bytes to pages of text, and a page to rows of cells. Nothing here knows about the game."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.storage.sheets.spaces import spaced_rows
from rps_tui.storage.sheets.workbook import is_workbook, tabs_of

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
NOT_TEXT = "it is neither text nor a workbook; save it as CSV (UTF-8), xlsx or ods"
DELIMITERS = ",;\t|"
SAMPLE = 3000  # Characters enough to tell the dialect, which is slow to find in more.
LONGEST_LINE = 20 * limits.ROUNDS.most  # Room for a whole game in words.
MOST_LINES = 2 * limits.DRAWS.most

# Colour codes, code fences and Markdown's rule under a header come along with copied text.
_DECORATION = re.compile(r"\x1b\[[\d;]*m|\n(?:```\w*|\|? ?:?---+:? ?\|[-:| ]*)$", re.M)
_FILLED = re.compile(r"[^\s,;|]")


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

    # The library judges by what prose looks like, which garbles a few names among many letters.
    # So the threshold is lifted, and of the encodings that fit, our own order decides.
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=100)
    if not matches:
        raise UserError(NOT_TEXT)
    return [page_of(str(min(matches, key=lambda match: ENCODINGS.index(match.encoding))))]


def page_of(text: str) -> Page:
    if "\0" in text:
        raise UserError(NOT_TEXT)
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip()
    if text.count("\n") > MOST_LINES:
        raise UserError(
            f"it has over {MOST_LINES:,} lines; the limits are {limits.ROUNDS.most:,} "
            f"{limits.ROUNDS.what} and {limits.DRAWS.most:,} {limits.DRAWS.what}"
        )
    return Page(_DECORATION.sub(lambda match: "\n" * match[0].count("\n"), f"\n{text}")[1:])


def lines_of(page: Page) -> Iterator[tuple[int, str]]:
    """Each line that holds more than separators, with its number."""
    for number, line in enumerate(_lines(page), 1):
        if _FILLED.search(line):
            yield number, line.rstrip("\n")


def rows_of(page: Page) -> Iterator[Row]:
    """The rows that are not empty."""
    one_column = not any(char in page.text for char in DELIMITERS + " ")
    delimiter = page.delimiter or ("," if one_column else _delimiter(page))
    for line, cells in _delimited(page, delimiter) if delimiter else spaced_rows(lines_of(page)):
        if len(cells) > 2 * limits.ROUNDS.most:
            raise _too_long(f"line {line}")
        cells = list(map(str.strip, cells))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(line, cells)


def _lines(page: Page) -> Iterator[str]:
    """One at a time, so that a limit is met before memory runs out."""
    lines = io.StringIO(page.text)
    if max(map(len, lines), default=0) > LONGEST_LINE:
        raise _too_long("a line")
    lines.seek(0)
    return lines


def _delimiter(page: Page) -> str:
    from clevercsv import Detector

    # Cutting each line keeps several in the sample, however long they are.
    sample = "\n".join(line[: SAMPLE // 10] for _, line in islice(lines_of(page), 100))[:SAMPLE]
    dialect = Detector().detect(sample, delimiters=list(DELIMITERS)) if sample else None
    return dialect.delimiter if dialect else ""


def _delimited(page: Page, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    # Strict, or a quote that is left open would swallow the later rounds unseen.
    reader = csv.reader(_lines(page), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise UserError(
            f'line {line} has a quote (") that is not closed at the end of its cell, or a cell '
            f"past the limit of {limits.ROUNDS.most:,} {limits.ROUNDS.what}; correct that line"
        ) from None


def _too_long(what: str) -> UserError:
    return UserError(
        f"{what} is too long; the limit is {limits.ROUNDS.most:,} {limits.ROUNDS.what}"
    )
