"""Draws of a student's own sampler, as R, Python or JAGS saves them: a row a draw."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

import numpy as np

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.game.outcomes import OUTCOMES
from rps_tui.inference.arrays import Floats, Ints
from rps_tui.storage.sheets.grid import Row, pages_of, rows_of
from rps_tui.storage.sheets.messages import shown

HOW_TO_SAVE = "save a row for each draw, under a first line such as chain,draw,k,theta1_A"
ROWS_AT_ONCE = 250  # Few enough to be freed before the garbage collector has to look at them.
LARGEST_K = 2**53  # Past this a float no longer tells whole numbers apart.

_COUNTERS = ("", "draw", "iteration", "iter", "index", "unnamed: 0")
_THETA = re.compile(r"(?:theta|θ)[\W_]*([12])[\W_]*([0-3axb])\W*")


class NotCsv(UserError):
    """The file is of a kind that we do not read, such as .rds or .npz."""


class UnplacedTheta(UserError):
    """A column looks like a theta, but its heading does not say which. Not the sampler's fault."""


@dataclass(frozen=True)
class StudentDraws:
    k: Ints  # [chain, draw]
    theta: dict[tuple[int, int], Floats]  # (side, category), both from 0 -> [chain, draw]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Columns:
    k: int
    chain: int | None
    theta: dict[tuple[int, int], int]


def read_draws(data: bytes) -> StudentDraws:
    """The draws in a file, or a UserError."""
    notes: list[str] = []
    pages = [page for page in pages_of(data) if page.text.strip()]
    if len(pages) > 1:
        notes.append(f"only the first tab, {shown(pages[0].tab)}, was read")
    header, rows = _split_header(rows_of(pages[0]) if pages else iter(()), notes)
    columns = _columns(header, notes)

    chains: dict[str, int] = {}  # Name -> number, in the order met.
    owners: list[Ints] = []
    values: list[Floats] = []
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        limits.DRAWS.check(len(values) * ROWS_AT_ONCE + len(batch))
        cells = _by_column(batch, len(header))
        names = ("1",) * len(batch) if columns.chain is None else cells[columns.chain]
        if "" in names:
            line = batch[names.index("")].line
            raise UserError(f"line {line} has no chain; give each draw its chain's number")
        owners.append(np.array([chains.setdefault(name, len(chains)) for name in names]))
        limits.CHAINS.check(len(chains))
        theta = [_theta(cells[at], batch, header[at]) for at in columns.theta.values()]
        values.append(np.column_stack([_k(cells[columns.k], batch), *theta]))

    owner = np.concatenate(owners)
    lengths = np.bincount(owner)
    if lengths.min() < lengths.max():
        notes.append(
            f"chains of {lengths.min():,} to {lengths.max():,} draws were cut to the shortest"
        )
    starts = np.cumsum(lengths) - lengths
    kept = np.argsort(owner, kind="stable")[starts[:, None] + np.arange(lengths.min())]
    k, *theta = (column[kept] for column in np.concatenate(values).T)
    thetas = dict(zip(columns.theta, theta, strict=True))
    return StudentDraws(k.astype(np.int64), thetas, tuple(notes))


def _split_header(rows: Iterator[Row], notes: list[str]) -> tuple[list[str], Iterator[Row]]:
    top = list(islice(rows, 2))
    first = top[0].cells if top else []
    if first in (["0"], ["", "0"]):
        # Taken for a draw, this one 0 would look like an off-by-one mistake.
        notes.append("the 0 in the first line was read as pandas' heading, not as a draw")
        return _with_draws([*first[:-1], "k"], top[1:], rows)
    if all(cell in ("NA", "NaN", "nan") or math.isfinite(_number(cell)) for cell in first):
        if len(first) > 1:
            raise UserError(f"its columns have no headings; {HOW_TO_SAVE}")
        return _with_draws(["k"], top, rows)
    if first[0] == "#":  # numpy.savetxt's mark before its header.
        first = first[1:]
    if len(top[-1].cells) == len(first) + 1 and top[-1].cells[0].isdecimal():
        first = ["", *first]  # R's write.table gives its row names no heading.
    return _with_draws(first, top[1:], rows)


def _with_draws(
    header: list[str], top: list[Row], rest: Iterator[Row]
) -> tuple[list[str], Iterator[Row]]:
    if not top:
        raise UserError(f"it holds no draws; {HOW_TO_SAVE}")
    return header, chain(top, rest)


def _columns(header: list[str], notes: list[str]) -> _Columns:
    names = [heading.strip("#. ").lower() for heading in header]
    for name in ("k", "chain"):
        if names.count(name) > 1:
            raise UserError(f"more than one column is headed {name}; keep one of them")
    theta = _theta_columns(header, notes)
    others = [
        at
        for at, name in enumerate(names)
        if name not in ("k", "chain", *_COUNTERS) and at not in theta.values()
    ]
    if "k" in names:
        k = names.index("k")
    elif len(others) == 1:  # R heads a lone vector x, V1 or var1.
        k = others.pop()
        notes.append(f"column {shown(header[k])} was read as k")
    else:
        raise UserError(f"no column is headed k; {HOW_TO_SAVE}")
    if others:
        more = f" and {len(others) - 1:,} more" if others[1:] else ""
        notes.append(f"passed over: column {shown(header[others[0]])}{more}")
    return _Columns(k, names.index("chain") if "chain" in names else None, theta)


def _theta_columns(header: list[str], notes: list[str]) -> dict[tuple[int, int], int]:
    found = {
        at: (int(match[1]) - 1, match[2].upper())
        for at, heading in enumerate(header)
        if (match := _THETA.fullmatch(heading.lower()))
    }
    digits = {label for _, label in found.values() if label.isdecimal()}
    if {"0", "3"} <= digits:
        raise UserError("theta is numbered from 0 to 3; head its columns theta1_A, theta1_X, ...")
    numbering = "012" if "0" in digits else "123"
    if digits:
        notes.append(f"theta's {', '.join(numbering)} were read as {', '.join(OUTCOMES)}")
    columns: dict[tuple[int, int], int] = {}
    for at, (side, label) in found.items():
        key = side, (numbering if label in digits else OUTCOMES).index(label)
        if columns.setdefault(key, at) != at:
            both = f"{shown(header[columns[key]])} and {shown(header[at])}"
            raise UserError(f"columns {both} are the same theta; keep one of them")
    return columns


def _by_column(batch: list[Row], width: int) -> list[tuple[str, ...]]:
    cells = list(zip_longest(*[row.cells for row in batch], fillvalue=""))
    if len(cells) > width:
        line = next(row.line for row in batch if len(row.cells) > width)
        raise UserError(f"line {line} has more cells than the first line; {HOW_TO_SAVE}")
    return cells + [("",) * len(batch)] * (width - len(cells))


def _k(cells: tuple[str, ...], batch: list[Row]) -> Floats:
    """0 is let through: it is a sampler's off-by-one mistake, which the check will name."""
    k = _numbers(cells)
    if not (good := (k >= 0) & (k <= LARGEST_K) & (k == np.floor(k))).all():
        at = good.argmin()
        raise UserError(
            f"k is {shown(cells[at])} in line {batch[at].line}; each draw of k must be a round's "
            "number, a whole number that is not negative"
        )
    return k


def _theta(cells: tuple[str, ...], batch: list[Row], heading: str) -> Floats:
    theta = _numbers(cells)
    if not (good := (theta >= 0) & (theta <= 1)).all():
        at = good.argmin()
        raise UserError(
            f"{shown(heading)} is {shown(cells[at])} in line {batch[at].line}; each draw of theta "
            "must be a probability, from 0 to 1"
        )
    return theta


def _numbers(cells: tuple[str, ...]) -> Floats:
    return np.fromiter(map(_number, cells), np.float64, len(cells))


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))  # R's write.csv2 has decimal commas.
    except ValueError:
        return math.nan
