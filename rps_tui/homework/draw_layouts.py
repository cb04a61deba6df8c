"""Turns each layout of a file of draws into headings, and a row for each draw."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np

from rps_tui.errors import UserError
from rps_tui.files.cells import Row, split_spaces
from rps_tui.homework.draw_cells import by_column, number, numbers, rises
from rps_tui.homework.draw_headings import plain_name

SAMPLE_ROWS = 1_000  # The layout is judged from so many.
_R_LINE = 5  # How many numbers R's write() puts on a line.
_ERROR_VALUE = re.compile(r"#(?:N/?[ADV]|[A-Z/0]+[!?])")  # Of a spreadsheet: #N/A, #DIV/0!


def headings_and_rows(rows: Iterator[Row], notes: list[str]) -> tuple[list[str], Iterator[Row]]:
    """The headings, and the draws under them. Titles and comments are left out."""
    top, rest = _top_and_rest(rows)
    if any({"parameter", "value"} <= set(map(str.lower, row.cells)) for row in top[:5]):
        raise UserError("it has a row for each parameter, not a column")
    start = next((at for at, row in enumerate(top) if _is_numbers(row.cells)), None)
    if start is None:
        raise UserError("it holds no draws")
    body = list(_uncommented(top[start:]))
    draws = chain(body, _uncommented(rest))
    if header := _header([row.cells for row in top[:start]], len(body[0].cells)):
        return _fitted(header, body), draws
    return _unheaded(body, draws, notes)


def _top_and_rest(rows: Iterator[Row]) -> tuple[list[Row], Iterator[Row]]:
    """The first rows and the others, parted at spaces if that is what stands between numbers."""
    top = list(islice(rows, SAMPLE_ROWS))
    if any(len(row.cells) == 1 and _is_spaced_numbers(row.cells[0]) for row in top):
        rows = (Row(r.line, split_spaces(" ".join(r.cells)) or [""]) for r in chain(top, rows))
        top = list(islice(rows, SAMPLE_ROWS))
    return top, rows


def _header(above: list[list[str]], width: int) -> list[str]:
    """The headings among the lines above the draws. numpy.savetxt writes them as a comment."""
    plain = [_headings(cells) for cells in above if not _is_comment(cells)]
    commented = [_headings(cells) for cells in above if _is_comment(cells)]
    with_k = [header for header in commented + plain if "k" in map(plain_name, header)]
    wide = [header for header in plain if len(header) >= width - 1]
    return (with_k or wide or [[]])[-1]


def _headings(cells: list[str]) -> list[str]:
    """A line's cells, with theta[1,2] whole though it was written without quotes."""
    headings: list[str] = []
    for cell in cells[1:] if cells[0] == "#" else cells:
        if headings and headings[-1].count("[") > headings[-1].count("]"):
            headings[-1] += f",{cell}"
        else:
            headings.append(cell)
    return headings


def _fitted(header: list[str], body: list[Row]) -> list[str]:
    """A heading for each column of the draws, which is empty where the file has none."""
    columns, width = by_column(body), len(body[0].cells)
    if len(columns) == 1 and plain_name(header[0]) == "k" and len(body) > 1:
        return header[:1]  # k was saved alone, under the headings of the whole sampler.
    if len(header) == width - 1 and rises(columns[0], by=1):
        return ["", *header]  # R's write.table gives its row names no heading.
    return header + [""] * (width - len(header))


def _unheaded(
    body: list[Row], draws: Iterator[Row], notes: list[str]
) -> tuple[list[str], Iterator[Row]]:
    """The headings and rows of a file that starts with numbers."""
    first, width = body[0].cells, len(body[0].cells)
    positions = list(map(str, range(width)))
    if len(body) > 1 and first in (positions, ["", *positions[:-1]]):
        # Taken for a draw, this one 0 would look like an off-by-one mistake.
        notes.append("the 0 in the first line was read as pandas' heading, not as a draw")
        return first, islice(draws, 1, None)
    if first[0] == "[1]" or width == 1:  # R prints a vector with each line's first index.
        return ["k"], _cell_by_cell(draws)
    if width == _R_LINE or len(body) == 1:
        _refuse_unless_k(by_column(body[:-1]))
        return ["k"], _cell_by_cell(draws)
    if width > len(body):  # A row a chain, as numpy.savetxt writes an array of (chain, draw).
        _refuse_unless_k(row.cells for row in body)
        return ["chain", "k"], (Row(r.line, [str(r.line), c]) for r in draws for c in r.cells)
    _refuse_unless_k(by_column(body))
    return [f"k{at}" for at in positions], draws


def _cell_by_cell(rows: Iterable[Row]) -> Iterator[Row]:
    return (Row(row.line, [cell]) for row in rows for cell in row.cells if cell[:1] != "[")


def _refuse_unless_k(series: Iterable[Sequence[str]]) -> None:
    """Refuse series of numbers without headings, unless each could be a chain's draws of k."""
    for cells in series:
        values = numbers(cells)
        counts = len(values) > 2 and rises(cells, by=0)
        labels = len(values) > 50 and values.max() <= 8
        if counts or labels or (values != np.floor(values)).any():
            raise UserError("its columns have no headings, as in CODA files or tables of counts")


def _uncommented(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if not _is_comment(row.cells))


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and not _ERROR_VALUE.fullmatch(cells[0])


def _is_numbers(cells: list[str]) -> bool:
    found = [c for c in cells[:50] if c in ("NA", "NaN", "nan") or math.isfinite(number(c))]
    return 2 * len(found) >= len(cells[:50]) and not _is_comment(cells) and "k" not in cells


def _is_spaced_numbers(line: str) -> bool:
    cells = split_spaces(line[:1000])
    return (
        len(cells) > 1
        and _is_numbers([cell.strip("[],") for cell in cells])
        and not cells[0].isalpha()
    )
