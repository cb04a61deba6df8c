"""Reads the draws of a student's own sampler, as R, Python, Stan or JAGS saves them."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.files.cells import NotCsv, Row, Sheet, read_sheets
from rps_tui.homework.draws.cells import by_column, is_missing, number, numbers
from rps_tui.homework.draws.headings import DrawColumns, find_columns
from rps_tui.homework.draws.layouts import SAMPLE_ROWS, headings_and_rows
from rps_tui.inference.arrays import Floats, Ints
from rps_tui.wording import shown

ROWS_AT_ONCE = 250  # Few enough to be freed before the garbage collector has to look at them.
LARGEST_K = 2**53  # Past this a float no longer tells whole numbers apart.

_BAD_THETA = (
    "Make every sweep of your sampler save a probability from 0 to 1 there, or leave the thetas "
    "out and save k alone"
)
_SCRIPT = re.compile(r"(?m)^(?:[\w.]+ *<- |(?:import|from|def) \w|library\(|\w+ = [\w.]+\()")
_JSON = re.compile(r"\s*(?:\{|\[\s*[\[{]|\[\s*[\d.]+\s*,)")


@dataclass(frozen=True)
class StudentDraws:
    k: Ints  # [chain, draw]
    theta: dict[tuple[int, int], Floats]  # (side, category), both from 0 -> [chain, draw]
    numbered: bool  # Whether the thetas' headings give the outcomes by number, not by letter.
    notes: tuple[str, ...]


def read_draws(data: bytes) -> StudentDraws:
    """The draws in a file, or a UserError that names the cause.

    For example, a file with the lines "k", "12" and "7" gives one chain, k = [[12, 7]].
    """
    notes: list[str] = []
    sheet = _first_sheet(data, notes)
    header, rows = headings_and_rows(sheet.rows(), notes)
    top = list(islice(rows, SAMPLE_ROWS))
    limits.CHAINS.check(len(header) // 2)  # No file of draws is wider, whatever its columns hold.
    columns = find_columns(header, by_column(top, len(header))[: len(header)], notes)
    _check_length(sheet.text, top[0].line, len(columns.k))
    rows = chain(top, rows)
    if not data.endswith((b"\n", b"\r")):
        rows = _untruncated(rows, len(header))
    chain_of_row, lines, values = _read_rows(_without_starts(rows, columns, notes), header, columns)
    if (unfilled := _unfilled(values[len(columns.k) :])).any():
        raise UserError(
            f"line {lines[unfilled.argmax()]} has 0 for every theta, so no draw was saved in it. "
            "Save only the rows that your sampler filled in"
        )
    thetas = _complete_thetas(values, lines, header, columns, notes)

    lengths = np.bincount(chain_of_row)
    if lengths.min() < lengths.max():
        notes.append(
            f"chains of {lengths.min():,} to {lengths.max():,} draws were cut to the shortest"
        )
    starts = np.cumsum(lengths) - lengths
    kept = np.argsort(chain_of_row, kind="stable")[starts[:, None] + np.arange(lengths.min())]
    k = np.concatenate([column[kept] for column in values[: len(columns.k)]])
    theta = {place: column[kept] for place, column in thetas.items()}
    return StudentDraws(k.astype(np.int64), theta, columns.numbered, tuple(dict.fromkeys(notes)))


def _first_sheet(data: bytes, notes: list[str]) -> Sheet:
    try:
        sheets = read_sheets(data)
    except NotCsv as error:
        raise UserError(f"it is {error.kind}") from None
    if not sheets:
        raise UserError("it holds no draws")
    if _JSON.match(sheets[0].text):
        raise UserError("it is JSON")
    if _SCRIPT.search(sheets[0].text[:5000]):
        raise UserError("it is a script, not the draws that it makes")
    if len(sheets) > 1:
        notes.append(f"only the first tab, {shown(sheets[0].tab)}, was read")
    return sheets[0]


def _check_length(text: str, first_line: int, draws_in_line: int) -> None:
    """Refuse too many draws by counting the lines, which is quicker than reading them."""
    if (text.count("\n") + 1) * draws_in_line > limits.DRAWS.most:
        lines = len(re.findall(r'\n(?=[ "]*\d)', text)) - (first_line - 2)
        limits.DRAWS.check(lines * draws_in_line)


def _untruncated(rows: Iterator[Row], width: int) -> Iterator[Row]:
    """Yield the rows, but refuse a last row that is cut short, as a failed upload leaves it."""

    def is_whole(row: Row) -> bool:
        end = row.cells[-1]
        return len(row.cells) >= width and (is_missing(end) or not math.isnan(number(end)))

    first = last = next(rows)
    for row in rows:
        yield last
        last = row
    if is_whole(first) and not is_whole(last):
        raise UserError(f"line {last.line}, the last, looks truncated, as by a failed upload")
    yield last


def _without_starts(rows: Iterator[Row], columns: DrawColumns, notes: list[str]) -> Iterator[Row]:
    """Skip the first row of each chain if it holds only starting values, as "50,NA,NA" does.

    An array that was made with np.zeros has "50,0,0,0" there instead.
    """
    places = [*columns.k, *columns.theta.values()]
    started: set[str] = set()
    for row in rows:
        name = "" if columns.chain is None else "".join(row.cells[columns.chain :][:1])
        if name not in started:
            started.add(name)
            gaps = any(at >= len(row.cells) or is_missing(row.cells[at]) for at in places)
            if gaps or _unfilled(numbers([row.cells[at] for at in columns.theta.values()])):
                notes.append("the first row was skipped, since it holds only starting values")
                continue
        yield row


def _unfilled(thetas: Floats) -> NDArray[np.bool_]:
    """Whether all the thetas of a row are 0, which no draw gives. They run along the first axis."""
    return np.asarray((thetas == 0).all(axis=0) & (len(thetas) >= 3))


def _read_rows(
    rows: Iterator[Row], header: list[str], columns: DrawColumns
) -> tuple[Ints, Ints, Floats]:
    """Each row's chain and line, and an array of [column, row] with k and then the thetas."""
    chains: dict[str, int] = {}  # Name -> number, in the order met.
    chain_of_row: list[int] = []
    lines: list[Ints] = []
    values: list[Floats] = []
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        limits.DRAWS.check((len(chain_of_row) + len(batch)) * len(columns.k))
        cells = by_column(batch, len(header))
        if len(cells) > len(header):
            line = next(row.line for row in batch if len(row.cells) > len(header))
            raise UserError(f"line {line} has more cells than the first line")
        names = ("1",) * len(batch) if columns.chain is None else cells[columns.chain]
        if "" in names:
            raise UserError(f"line {batch[names.index('')].line} has no chain")
        chain_of_row += [chains.setdefault(name, len(chains)) for name in names]
        limits.CHAINS.check(len(chains) * len(columns.k))
        k = [_k(cells[at], batch) for at in columns.k]
        theta = [_theta(cells[at], batch, header[at]) for at in columns.theta.values()]
        values.append(np.array([*k, *theta]))
        lines.append(np.array([row.line for row in batch]))
    if not values:
        raise UserError("it holds no draws")
    return np.array(chain_of_row), np.concatenate(lines), np.concatenate(values, axis=1)


def _k(cells: Sequence[str], batch: list[Row]) -> Floats:
    """The draws of k. A 0 is let through, so that the check can name the mistake behind it."""
    k = numbers(cells)
    if not (good := (k >= 0) & (k <= LARGEST_K) & (k == np.floor(k))).all():
        at = int(good.argmin())
        raise UserError(
            f"the draw of k is {shown(cells[at])} in line {batch[at].line}, but it must be the "
            "number of a round. Make every sweep of your sampler save a whole number from 1 to "
            "kmax as k"
        )
    return k


def _theta(cells: Sequence[str], batch: list[Row], heading: str) -> Floats:
    """The draws of a theta, with NaN where one is missing.

    A value over 1 is let through, so that the check can name the mistake behind it.
    """
    theta = numbers(cells)
    for at in np.flatnonzero(~((theta >= 0) & np.isfinite(theta))).tolist():
        if not is_missing(cells[at]):
            where = f"{shown(heading)} is {shown(cells[at])} in line {batch[at].line}"
            raise UserError(f"{where}. {_BAD_THETA}")
    return theta


def _complete_thetas(
    values: Floats, lines: Ints, header: list[str], columns: DrawColumns, notes: list[str]
) -> dict[tuple[int, int], Floats]:
    """The thetas that have a value in every row. `values` is as `_read_rows` gives it.

    Two kinds of column are skipped, with a note: one that is empty throughout, and a theta2 that
    is missing only for the largest k, which no rounds follow. Any other gap is refused.
    """
    k, complete = values[0], {}
    for (place, at), theta in zip(columns.theta.items(), values[len(columns.k) :], strict=True):
        name, missing = f"theta{place[0] + 1}", np.isnan(theta)
        if not missing.any():
            complete[place] = theta
        elif missing.all():
            notes.append(f"{shown(header[at])} has no values, and was not checked")
        elif name == "theta2" and (least := int(k[missing].min())) > k[~missing].max():
            notes.append(
                f"theta2 was not checked, because it is missing where k is {least} or more. "
                "When no rounds follow k, draw theta2 from its prior"
            )
        else:
            line = lines[missing.argmax()]
            raise UserError(f"{shown(header[at])} has no value in line {line}. {_BAD_THETA}")
    return complete
