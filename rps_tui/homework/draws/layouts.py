"""Turns each layout of a file of draws into headings, and a row for each draw."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, filterfalse, islice, takewhile

import numpy as np

from rps_tui.errors import UserError
from rps_tui.files.cells import Row, split_spaces
from rps_tui.homework.draws.cells import by_column, numbers, rises
from rps_tui.homework.draws.headings import plain_name
from rps_tui.wording import shown

SAMPLE_ROWS = 1_000  # The layout is judged from so many.
_TOP_ROWS = 20  # Enough for titles, headings and some draws.
_R_LINE = 5  # How many numbers R's write() puts on a line.
_COMMENT = re.compile(r"#(?!N/?[ADV]$|[A-Z/0]+[!?]$)")  # Not a spreadsheet's #N/A or #DIV/0!
_NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?|NA|NaN|nan|None")
_WHOLE_THETA = re.compile(r"(?:theta|θ|th)[\W_]*[12]")
# What stands around and between the numbers of a list: [0.2 0.8], c(0.2, 0.8), np.float64(0.2).
_LIST_MARKS = re.compile(r"(?:c|list|array|np\.\w+)\(|[][(){}\s,;|']")


def headings_and_rows(rows: Iterator[Row], notes: list[str]) -> tuple[list[str], Iterator[Row]]:
    """The headings, and the draws under them. Titles and comments are left out."""
    top, rest = _top_and_rest(_with_lists_opened(rows))
    if any(map(_has_parameters_down, top[:10])):
        raise UserError("it has a row for each parameter, but each needs a column of its own")
    above = list(takewhile(lambda row: not _is_numbers(row), top))
    body = list(filterfalse(_is_comment, top[len(above) :]))
    if not body:
        raise UserError(_why_no_draws(top))
    draws = chain(body, filterfalse(_is_comment, rest))
    if header := _header(above, len(body[0].cells)):
        return _fitted(header, body), draws
    return _unheaded(body, draws, notes)


def _has_parameters_down(row: Row) -> bool:
    """Whether a row is the headings `parameter,value`, or `k` followed by all its draws."""
    k_across = row.cells[0] == "k" and len(row.cells) > 50 and _is_numbers(Row(0, row.cells[1:]))
    return k_across or {"parameter", "value"} <= set(map(str.lower, row.cells[:50]))


def _why_no_draws(rows: list[Row]) -> str:
    """The cause to give for a file in which no row is made of numbers."""
    for row in filterfalse(_is_comment, rows[1:]):
        for cell in row.cells:
            if re.fullmatch(r"[\d.,]+ ?%", cell):
                return f"line {row.line} has {shown(cell)}, but a theta must be a number like 0.35"
            if len(_NUMBER.findall(cell[:200])) > 1:
                return f"line {row.line} has {shown(cell)} in a cell that must hold one number"
    return "it holds no draws"


def _with_lists_opened(rows: Iterator[Row]) -> Iterator[Row]:
    """The rows with three columns for a theta that was saved as a list in one cell.

    The row `45,[0.3 0.3 0.4]` under `k,theta1` becomes `45,0.3,0.3,0.4`. Other files pass through.
    """
    top = list(islice(rows, _TOP_ROWS))
    for at, row in enumerate(top[:-1]):
        header = list(chain.from_iterable(map(_three_if_theta, row.cells)))
        widths = {len(_opened(below).cells) for below in top[at + 1 :] if "." in str(below.cells)}
        if len(header) > len(row.cells) and len(header) in widths:
            return chain([Row(row.line, header)], map(_opened, chain(top[at + 1 :], rows)))
    return chain(top, rows)


def _three_if_theta(heading: str) -> list[str]:
    if _WHOLE_THETA.fullmatch(heading.lower()):
        return [f"{heading}[{number}]" for number in (1, 2, 3)]
    return [heading]


def _opened(row: Row) -> Row:
    """A row with each number of a list in a cell of its own."""
    parts = (_LIST_MARKS.sub(" ", cell).split() or ["NA"] * (not cell) for cell in row.cells)
    return row if _is_comment(row) else Row(row.line, list(chain.from_iterable(parts)) or [""])


def _top_and_rest(rows: Iterator[Row]) -> tuple[list[Row], Iterator[Row]]:
    """The first rows, and an iterator over the others.

    If the file has spaces between its numbers, as in "12 0.5 0.3", the rows are split at spaces.
    """
    top = list(islice(rows, SAMPLE_ROWS))
    if any(map(_is_spaced_numbers, top)):
        rows = (Row(r.line, split_spaces(" ".join(r.cells)) or [""]) for r in chain(top, rows))
        top = list(islice(rows, SAMPLE_ROWS))
    return top, rows


def _header(above: list[Row], width: int) -> list[str]:
    """The row of headings among the lines above the draws, or an empty list.

    It may be a comment, since numpy.savetxt writes "# k,theta1_A".
    """
    with_k = [header for header in map(_headings, above) if "k" in map(plain_name, header)]
    plain = map(_headings, filterfalse(_is_comment, above))
    wide = [header for header in plain if len(header) >= width - 1]
    return [[], *wide, *with_k][-1]


def _headings(row: Row) -> list[str]:
    """A line's cells, with theta[1,2] whole though it was written without quotes."""
    line = "\0".join(row.cells).removeprefix("#\0")
    return re.sub(r"(\[\w+)\0(\w+\])", r"\1,\2", line).split("\0")


def _fitted(header: list[str], body: list[Row]) -> list[str]:
    """A heading for each column of the draws, which is empty where the file has none."""
    columns, width = by_column(body), len(body[0].cells)
    if len(columns) == 1 and plain_name(header[0]) == "k" and len(body) > 1:
        return header[:1]  # k was saved alone, under the headings of the whole sampler.
    if header[0] and len(header) == width - 1 and rises(columns[0], by=1):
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
    if width == 1 or first[0] == "[1]":  # R prints a vector with each line's first index.
        return ["k"], _cell_by_cell(draws)
    if len(body) == 1 or width == _R_LINE:
        _refuse_unless_k(by_column(body[:-1]))
        return ["k"], _cell_by_cell(draws)
    if width > len(body):  # A row a chain, as numpy.savetxt writes an array of (chain, draw).
        _refuse_unless_k(row.cells for row in body)
        return ["chain", "k"], (Row(r.line, [str(r.line), c]) for r in draws for c in r.cells)
    _refuse_unless_k(by_column(body))
    return positions, draws


def _cell_by_cell(rows: Iterable[Row]) -> Iterator[Row]:
    return (Row(row.line, [cell]) for row in rows for cell in row.cells if cell[:1] != "[")


def _refuse_unless_k(series: Iterable[Sequence[str]]) -> None:
    """Refuse series of numbers without headings, unless each could be a chain's draws of k.

    A series that only rises is a counter, one of a few small numbers labels the chains, and one
    with fractions is a theta.
    """
    for cells in series:
        values = numbers(cells)
        counts = len(values) > 2 and rises(cells, by=0)
        labels = len(values) > 50 and values.max() <= 8
        if counts or labels or (values != np.floor(values)).any():
            raise UserError("its columns have no headings, as in CODA files or tables of counts")


def _is_comment(row: Row) -> bool:
    return bool(_COMMENT.match(row.cells[0]))


def _is_numbers(row: Row) -> bool:
    """Whether at least half of a row's first cells are numbers, as in a row of draws."""
    cells = row.cells[:50]
    found = sum(map(bool, map(_NUMBER.fullmatch, cells)))
    return 2 * found >= len(cells) and not _is_comment(row) and "k" not in cells


def _is_spaced_numbers(row: Row) -> bool:
    """Whether a row is one cell that holds several numbers, and is no title such as "Run 1"."""
    spaced = Row(row.line, split_spaces(re.sub(r"[][]", "", row.cells[0][:1000])))
    is_one_cell = len(row.cells) == 1 < len(spaced.cells)
    return is_one_cell and _is_numbers(spaced) and not spaced.cells[0].isalpha()
