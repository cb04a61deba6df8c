"""Reads the cells of a file of draws as numbers, and groups them by column."""

import math
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from rps_tui.files.cells import Row
from rps_tui.inference.arrays import Floats


def number(cell: str) -> float:
    """The number in a cell, or NaN."""
    try:
        return float(cell.replace(",", "."))  # R's write.csv2 has decimal commas.
    except ValueError:
        return math.nan


def is_missing(cell: str) -> bool:
    """Whether a cell is empty, or holds what R, Python or a spreadsheet writes for no value."""
    return cell.lower() in ("", "na", "nan", "none", "null", "<na>", "#n/a")


def numbers(cells: Sequence[str]) -> Floats:
    try:
        return np.fromiter(map(float, cells), np.float64, len(cells))
    except ValueError:
        return np.fromiter(map(number, cells), np.float64, len(cells))


def rises(cells: Sequence[str], by: int) -> bool:
    """Whether each number is at least `by` above the one before: 1, 2, 3 rises by 1."""
    values = numbers([cell.strip("[],") for cell in cells])  # R prints row 7 as [7,].
    return bool(np.all(values[1:] >= values[:-1] + by))


def by_column(rows: Sequence[Row], width: int = 0) -> list[Sequence[str]]:
    """The cells of each column. Empty columns are added until there are `width` of them."""
    columns: list[Sequence[str]] = [*zip_longest(*[row.cells for row in rows], fillvalue="")]
    return columns + [("",) * len(rows)] * (width - len(columns))
