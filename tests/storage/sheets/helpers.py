"""Two small games, and ways to lay them out and read them back."""

import random

from rps_tui.storage.sheets.reader import read_sheet


def game(rounds, seed=0):
    return "".join(random.Random(seed).choices("AXB", k=rounds))


ONE = "AXBBAAXAXBAB"
TWO = "BBXAXABAAXXA"
FULL = game(100)


def read(text):
    return read_sheet(text.encode(), "sheet")


def outcomes(text):
    return [each.outcomes for each in read(text).games]


def named(text):
    return {each.name: each.outcomes for each in read(text).games}


def table(*rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def cut(letters, width):
    return [letters[at : at + width] for at in range(0, len(letters), width)]


def long(cells, header="round,outcome", start=1):
    return f"{header}\n" + table(*enumerate(cells, start))
