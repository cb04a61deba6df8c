"""Two small games, and ways to lay them out and read them back."""

import csv
import io
import random

import pytest
from openpyxl import Workbook

from rps_tui.sheets.opening import AmbiguousSheet, ReadOptions
from rps_tui.sheets.reader import read_sheet


def game(rounds, seed=0):
    return "".join(random.Random(seed).choices("AXB", k=rounds))


ONE = "AXBBAAXAXBAB"
TWO = "BBXAXABAAXXA"
FULL = game(100)


def read(text, **options):
    return read_sheet(text.encode(), "sheet", ReadOptions(**options))


def outcomes(text, **options):
    return [each.outcomes for each in read(text, **options).games]


def choices(text):
    """The question that a text raises: each reading's flags, and its games."""
    with pytest.raises(AmbiguousSheet) as asked:
        read(text)
    readings = asked.value.readings
    return {" ".join(r.options.flags()): [game.outcomes for game in r.games] for r in readings}


def named(text):
    return {each.name: each.outcomes for each in read(text).games}


def table(*rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def xlsx(tabs, stray=None, hidden=None):
    book = Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if hidden:
        book[hidden].sheet_state = "hidden"
    if stray:
        sheet[stray] = "."
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def cut(letters, width):
    return [letters[at : at + width] for at in range(0, len(letters), width)]


def long(cells, header="round,outcome", start=1):
    return f"{header}\n" + table(*enumerate(cells, start))
