"""Cells parted by spaces, as people type them and as R and pandas print them."""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise

from rps_tui.storage.sheets import vocabulary

_CELL = re.compile(r'"([^"]*)"|((?:player |rounds? (?=\d))?\S+(?: (?:wins|won)\b)?)', re.I)


def spaced_cells(line: str) -> list[str]:
    before = vocabulary.unremarked(line).split() if "#" in line else []
    if before and (vocabulary.outcome(before[-1]) or vocabulary.is_run(before[-1])):
        line = vocabulary.unremarked(line)
    return [quoted or bare for quoted, bare in _CELL.findall(line)]


def spaced_rows(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, list[str]]]:
    lines = (each for each in lines if not each[1].startswith(">"))  # R's prompt.
    top = list(islice(lines, 20))
    edges = _printed_edges([line for _, line in top])
    for number, line in chain(top, lines):
        if edges and len(line) == edges[-1]:
            index = line.partition(" ")[0]
            yield number, [index, *(line[a:b] for a, b in pairwise([len(index), *edges]))]
        else:
            yield number, spaced_cells(line)


def _printed_edges(lines: list[str]) -> list[int]:
    """Where the columns of a printed data frame end. Its cells may hold spaces, unquoted."""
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
