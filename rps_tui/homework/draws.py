"""Draws of a student's own sampler, as R, Python, Stan or JAGS saves them."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

import numpy as np

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.files.cells import NotCsv as NotCsv
from rps_tui.files.cells import Row, Sheet, read_sheets, split_spaces
from rps_tui.homework.draw_headings import (
    HOW_TO_SAVE,
    Columns,
    find_columns,
    plain_name,
    rises,
    shown,
)
from rps_tui.homework.draw_headings import UnplacedTheta as UnplacedTheta
from rps_tui.inference.arrays import Floats, Ints

SAVE_A_CSV = (
    'save a CSV file instead: in R, write.csv(draws, "draws.csv"); in Python, '
    'pandas.DataFrame(draws).to_csv("draws.csv")'
)
ROWS_AT_ONCE = 250  # Few enough to be freed before the garbage collector has to look at them.
LARGEST_K = 2**53  # Past this a float no longer tells whole numbers apart.
R_LINE = 5  # How many numbers R's write() puts on a line.

_SCRIPT = re.compile(r"(?m)^(?:[\w.]+ *<- |(?:import|from|def) \w|library\(|\w+ = [\w.]+\()")
_ERROR_VALUE = re.compile(r"#(?:N/?[ADV]|[A-Z/0]+[!?])")  # Of a spreadsheet: #N/A, #DIV/0!
_JSON = re.compile(r"\s*(?:\{|\[\s*[\[{]|\[\s*[\d.]+\s*,)")


@dataclass(frozen=True)
class StudentDraws:
    k: Ints  # [chain, draw]
    theta: dict[tuple[int, int], Floats]  # (side, category), both from 0 -> [chain, draw]
    notes: tuple[str, ...] = ()


def read_draws(data: bytes) -> StudentDraws:
    """The draws in a file, or a UserError, which may be a NotCsv or an UnplacedTheta."""
    try:
        sheets = read_sheets(data) or [Sheet()]
    except NotCsv as error:
        raise NotCsv(error.kind, SAVE_A_CSV) from None
    sheet, notes = sheets[0], []
    if _JSON.match(sheet.text):
        raise NotCsv("JSON", SAVE_A_CSV)
    if sheets[1:]:
        notes.append(f"only the first tab, {shown(sheet.tab)}, was read")
    if _SCRIPT.search(sheet.text[:5000]):
        raise NotCsv("a script, not the draws that it makes", SAVE_A_CSV)
    header, top, rest = _split_header(sheet, notes)
    columns = find_columns(header, [row.cells for row in top], notes)
    if (sheet.text.count("\n") + 1) * len(
        columns.k
    ) > limits.DRAWS.most:  # Quicker than reading them.
        lines = len(re.findall(r'\n(?=[ "]*\d)', sheet.text)) - (top[0].line - 2)
        limits.DRAWS.check(lines * len(columns.k))
    unended_line = 0 if data.endswith((b"\n", b"\r")) else sheet.text.count("\n") + 1
    owner, values = _read_rows(chain(top, rest), header, columns, unended_line)

    lengths = np.bincount(owner)
    if lengths.min() < lengths.max():
        notes.append(
            f"chains of {lengths.min():,} to {lengths.max():,} draws were cut to the shortest"
        )
    starts = np.cumsum(lengths) - lengths
    kept = np.argsort(owner, kind="stable")[starts[:, None] + np.arange(lengths.min())]
    k = np.concatenate([column[kept] for column in values[: len(columns.k)]])
    theta = dict(zip(columns.theta, values[len(columns.k) :, kept], strict=True))
    return StudentDraws(k.astype(np.int64), theta, tuple(notes))


def _split_header(sheet: Sheet, notes: list[str]) -> tuple[list[str], list[Row], Iterator[Row]]:
    """The headings, the first rows of draws, and the rest. Titles and comments are left out."""
    rows = sheet.rows()
    top = list(islice(rows, 1000))
    if any(len(row.cells) == 1 and _is_spaced_numbers(row.cells[0]) for row in top):
        rows = (
            Row(line, split_spaces(" ".join(cells)) or [""]) for line, cells in chain(top, rows)
        )
        top = list(islice(rows, 1000))
    start = next((at for at, row in enumerate(top) if _is_numbers(row.cells)), len(top))
    above = [row.cells for row in top[:start]]
    body = [row for row in top[start:] if not _is_comment(row.cells)]
    rest = (row for row in rows if row.cells[0][:1] != "#" or not _is_comment(row.cells))
    if any({"parameter", "value"} <= {*map(str.lower, row.cells)} for row in top[:5]):
        raise UserError(f"it has a row for each parameter, not a column; {HOW_TO_SAVE}")
    if not body:
        raise UserError(f"it holds no draws; {HOW_TO_SAVE}")
    first, width = body[0].cells, len(body[0].cells)
    if header := _header(above, width):
        # R's write.table gives its row names no heading.
        if len(header) == width - 1 and rises([row.cells[0] for row in body], strictly=True):
            header = ["", *header]
        return header, body, rest
    if body[1:] and [cell for cell in first if cell] == list(
        map(str, range(width - (not first[0])))
    ):
        # Taken for a draw, this one 0 would look like an off-by-one mistake.
        notes.append("the 0 in the first line was read as pandas' heading, not as a draw")
        return first, body[1:], rest
    if first[0] == "[1]" or width in (1, R_LINE) or not body[1:]:
        flat = (Row(r.line, [c]) for r in chain(body, rest) for c in r.cells if c[:1] != "[")
        if width > 1 and first[0] != "[1]":
            _refuse_unheaded(_by_column(body[:-1]))
        return ["k"], [next(flat)], flat
    if width > len(body):  # A row a chain, as numpy.savetxt writes an array of (chain, draw).
        _refuse_unheaded(row.cells for row in body)
        draws = (Row(r.line, [str(at), c]) for at, r in enumerate(body) for c in r.cells)
        return ["chain", "k"], [next(draws)], draws
    _refuse_unheaded(_by_column(body))
    return [f"k{at + 1}" for at in range(width)], body, rest


def _is_spaced_numbers(line: str) -> bool:
    cells = split_spaces(line[:1000])
    return (
        len(cells) > 1
        and _is_numbers([cell.strip("[],") for cell in cells])
        and not cells[0].isalpha()
    )


def _header(above: list[list[str]], width: int) -> list[str]:
    """The headings among the lines above the draws. numpy.savetxt writes them as a comment."""
    plain = [_headings(cells) for cells in above if not _is_comment(cells)]
    commented = [_headings(cells) for cells in above if _is_comment(cells)]
    wide = [header for header in commented + plain if len(header) >= width - 1]
    with_k = [header for header in wide if "k" in map(plain_name, header)]
    return (with_k or [header for header in plain if header in wide] or [[]])[-1]


def _headings(cells: list[str]) -> list[str]:
    """A line's cells, with theta[1,2] whole though it was written without quotes."""
    headings: list[str] = []
    for cell in cells[1:] if cells[0] == "#" else cells:
        if headings and headings[-1].count("[") > headings[-1].count("]"):
            headings[-1] += f",{cell}"
        else:
            headings.append(cell)
    return headings


def _by_column(rows: list[Row]) -> list[tuple[str, ...]]:
    return list(zip_longest(*[row.cells for row in rows], fillvalue=""))


def _refuse_unheaded(series: Iterable[Sequence[str]]) -> None:
    """Refuse series of numbers without headings, unless each could be a chain's draws of k."""
    for numbers in map(_numbers, series):
        counts = len(numbers) > 2 and (numbers[1:] >= numbers[:-1]).all()
        labels = len(numbers) > 50 and numbers.max() <= 8
        if counts or labels or (numbers != np.floor(numbers)).any():
            raise UserError(
                f"its columns have no headings, as in CODA files or tables of counts; {HOW_TO_SAVE}"
            )


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and not _ERROR_VALUE.fullmatch(cells[0])


def _is_numbers(cells: list[str]) -> bool:
    numbers = [c for c in cells[:50] if c in ("NA", "NaN", "nan") or math.isfinite(_number(c))]
    return 2 * len(numbers) >= len(cells[:50]) and not _is_comment(cells) and "k" not in cells


def _read_rows(
    rows: Iterator[Row], header: list[str], columns: Columns, unended_line: int
) -> tuple[Ints, Floats]:
    """Each row's chain, and an array of [column, row] with the columns of k and then of theta.

    `unended_line` is the number of a last line that has no line break, or 0.
    """
    chains: dict[str, int] = {}  # Name -> number, in the order met.
    owners: list[int] = []
    values: list[Floats] = []
    first = next(rows)
    whole = len(first.cells) == len(header) and not math.isnan(_number(first.cells[-1]))
    rows = chain([first], rows)
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        limits.DRAWS.check((len(owners) + len(batch)) * len(columns.k))
        cells = _by_column(batch)
        if len(cells) > len(header):
            line = next(row.line for row in batch if len(row.cells) > len(header))
            raise UserError(f"line {line} has more cells than the first line; {HOW_TO_SAVE}")
        cells += [("",) * len(batch)] * (len(header) - len(cells))
        last = batch[-1]
        short = len(last.cells) < len(header) or math.isnan(_number(last.cells[-1]))
        if last.line == unended_line and short and whole:
            raise UserError(
                f"line {last.line}, the last, looks truncated; save or upload the file again"
            )
        names = ("1",) * len(batch) if columns.chain is None else cells[columns.chain]
        if "" in names:
            line = batch[names.index("")].line
            raise UserError(f"line {line} has no chain; give each draw its chain's number")
        owners += [chains.setdefault(name, len(chains)) for name in names]
        limits.CHAINS.check(len(chains) * len(columns.k))
        k = [_k(cells[at], batch) for at in columns.k]
        theta = [_theta(cells[at], batch, header[at]) for at in columns.theta.values()]
        values.append(np.array([*k, *theta]))
    return np.array(owners), np.concatenate(values, axis=1)


def _k(cells: Sequence[str], batch: list[Row]) -> Floats:
    """Draws of k. 0 is let through: it is an off-by-one mistake, which the check will name."""
    k = _numbers(cells)
    if not (good := (k >= 0) & (k <= LARGEST_K) & (k == np.floor(k))).all():
        at = int(good.argmin())
        raise UserError(
            f"k is {shown(cells[at])} in line {batch[at].line}; each draw of k must be a round's "
            "number, a whole number that is not negative"
        )
    return k


def _theta(cells: Sequence[str], batch: list[Row], heading: str) -> Floats:
    """Draws of a theta. Values over 1 are let through: the check names them as not normalised."""
    theta = _numbers(cells)
    if not (good := (theta >= 0) & np.isfinite(theta)).all():
        at = int(good.argmin())
        raise UserError(
            f"{shown(heading)} is {shown(cells[at])} in line {batch[at].line}; each draw of theta "
            "must be a probability, from 0 to 1"
        )
    return theta


def _numbers(cells: Sequence[str]) -> Floats:
    try:
        return np.fromiter(map(float, cells), np.float64, len(cells))
    except ValueError:
        return np.fromiter(map(_number, cells), np.float64, len(cells))


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))  # R's write.csv2 has decimal commas.
    except ValueError:
        return math.nan
