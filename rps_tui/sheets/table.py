"""A sheet's rows to a table: titles, a header if there is one, and columns of cells."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, pairwise, zip_longest

from rps_tui import limits
from rps_tui.files.cells import Row, Sheet, split_spaces
from rps_tui.game.outcomes import MISSED, OUTCOMES
from rps_tui.sheets import words
from rps_tui.sheets.rounds import NoRounds, shown, title_or_rounds

DEEPEST = 50  # Rows in which to look for the header.
CELLS = limits.Limit(50_000_000, "cells in a table, empty ones included")
COLUMNS = limits.Limit(limits.ROUNDS.most + 100, "columns, and 100,000 rounds a game")


@dataclass(eq=False)
class Column:
    at: int
    heading: str
    cells: list[str]  # One for each row of the table.

    @cached_property
    def role(self) -> str | None:
        """What the heading says. Under "Game", numbers that never repeat are not names."""
        role = words.role(self.heading)
        counts = role == "name" and self.holds == "numbers" and not self.repeats
        return None if counts else role

    @cached_property
    def values(self) -> list[str]:
        """The first cells that are not empty, enough to judge the column by."""
        return list(islice(filter(None, self.cells), 500))

    @property
    def label(self) -> str:
        return f"column {shown(self.heading) if self.heading else self.at + 1}"

    @cached_property
    def holds(self) -> str:
        """The commonest `words.kind` of cell, missed rounds aside, or "" if there is none."""
        if {cell.upper() for cell in self.values} - {"1", "2", MISSED} == {"X"}:
            return "outcomes"  # As in football pools.
        return _commonest(self.values, (*words.KINDS, "text"))

    @cached_property
    def is_clock(self) -> bool:
        """Whether the column could put rounds in order without numbering them."""
        large = all((words.number(cell) or 0) > 1000 for cell in self.values)
        return self.holds == "times" or self.role == "time" or (large and self.role != "round")

    @cached_property
    def repeats(self) -> bool:
        """Whether some value stands twice."""
        return len({*self.cells} - {""}) < len(self.cells) - self.cells.count("")

    @cached_property
    def filled_down(self) -> list[str]:
        """The cells, with each empty one repeating the one above."""
        above = ""
        return [above := cell or above for cell in self.cells]


@dataclass
class Table:
    titles: list[str]
    header: list[str]
    lines: list[int]
    columns: list[Column]

    def headed(self, role: str) -> list[Column]:
        return [column for column in self.columns if column.role == role]


def read_table(sheet: Sheet, notes: list[str], most_rows: int | None = None) -> Table:
    """The table on a sheet, without its totals, comments and repeats of the header."""
    rows = _split_by_spaces(islice(sheet.rows(), most_rows))
    top = list(islice(rows, DEEPEST))
    if not top:
        raise NoRounds
    at, start = _find_header([row.cells[:200] for row in top])
    header = [] if at is None else top[at].cells
    titles = [row for row in top[:start] if row.cells is not header]
    for line, row in top[:start]:
        text = " ".join(row)
        labelled = row[0].isdecimal() and any(map(words.is_value, row))
        rounds = "runs" in map(words.kind, [] if row is header and row[1:] else row)
        if words.has_run(text) or labelled or rounds:
            raise title_or_rounds(text, line)
    notes += [f"title in line {title.line} passed over" for title in titles]
    if header == ["x"]:
        notes.append("the x in the first line read as R's heading, not as a draw")
    if header and not words.role(header[0]) and top[start:] and top[start].cells == [""]:
        start += 1  # The empty row under a title, as a CSV of one column writes it.
    body = _data_rows(chain(top[start:], rows), header, notes)
    if _lacks_corner(header, list(_data_rows(top[start:], header, []))):
        header = ["", *header]

    lines: list[int] = []
    cells: list[list[str]] = [[] for _ in header]
    same: dict[str, str] = {}  # Equal cells share one string, which saves most of the memory.
    while batch := list(islice(body, 250)):
        width = max(len(cells), *(len(row.cells) for row in batch))
        COLUMNS.check(width)
        CELLS.check(width * (len(lines) + len(batch)))
        cells += [[""] * len(lines) for _ in range(width - len(cells))]
        down = zip_longest(*[row.cells for row in batch], fillvalue="")
        for column, new in zip_longest(cells, down, fillvalue=[""] * len(batch)):
            column.extend(map(same.setdefault, new, new))
        lines += [row.line for row in batch]
    if not lines:
        raise NoRounds
    headings = chain(header, [""] * len(cells))
    columns = [Column(at, next(headings), column) for at, column in enumerate(cells)]
    return Table([" ".join(title.cells) for title in titles], header, lines, columns)


def numbered(cells: list[str]) -> dict[int, int]:
    """Column -> round, if these cells count upwards like the top of a grid."""
    found = {at: n for at, cell in enumerate(cells) if (n := words.number(cell)) is not None}
    numbers = sorted(found.values()) if len(found) >= 10 else found.values()  # As in 1, 10, 2.
    steps = [b - a for a, b in pairwise(numbers)]
    counts = len(found) >= 3 and abs(sum(steps)) >= len(steps)
    counts = counts and steps.count(1) + steps.count(-1) > 0.7 * len(steps)
    short = [*found.values()] in ([1], [1, 2]) and words.role(cells[0]) == "group"
    return found if counts or (short and len(found) + 1 == len(cells) > 2) else {}


def tick_columns(cells: list[str]) -> dict[int, str]:
    """Column -> outcome, if there is one column for each of the three."""
    found = {at: word[0] for at, cell in enumerate(cells[:50]) if (word := words.outcome(cell))}
    return found if sorted(found.values()) == sorted(OUTCOMES) else {}


def _split_by_spaces(rows: Iterator[Row]) -> Iterator[Row]:
    """The rows, with a single column split as people type and as R and pandas print tables."""
    top = list(islice(rows, DEEPEST))
    lines = [row.cells[0] for row in top if len(row.cells) == 1]
    whole = sum(" " not in line or _is_phrase(line) for line in lines)
    if 2 * (len(lines) - whole) < max(len(top), 1):
        return chain(top, rows)
    printed = [line for line in lines if not line.startswith(">")]  # Not R's prompt.
    spread = _spread_column(printed)
    return (
        Row(line, _words(" ".join(cells), spread))
        for line, cells in chain(top, rows)
        if not cells[0].startswith(">")
    )


def _is_phrase(line: str) -> bool:
    """Whether a line is one cell though it has spaces: "A wins", or a sentence."""
    text = [word for word in line[:200].split() if words.kind(word) == "text"]
    return bool(words.outcome(line)) or (len(text) > 3 and line[0].isalpha())


def _spread_column(lines: list[str]) -> tuple[int, int]:
    """Which word starts a group's name that may hold spaces, and how many words follow it."""
    for line in lines[:5]:
        roles = [words.role(word) for word in split_spaces(line)]
        if "outcome" in roles and "group" in roles and '"' not in line:
            index = [words.number(split_spaces(x)[0]) for x in lines[lines.index(line) + 1 :] if x]
            indexed = None not in index and len(set(index)) == len(index) and roles[0] != "round"
            return roles.index("group") + indexed, len(roles) - roles.index("group") - 1
    return -1, 0


def _words(line: str, spread: tuple[int, int]) -> list[str]:
    """A line's cells, of which "Player A", "A wins" and "Round 3" are one each."""
    cells: list[str] = []
    for word in split_spaces(words.unremarked(line) or line) if line[:2] != "# " else [line]:
        before = cells[-1] if cells and " " not in cells[-1] else ""
        label = words.role(before) == "round" and word[:1].isdigit()
        phrase = before.isalpha() and len(before + word) > 3 and words.outcome(f"{before} {word}")
        cells.append(f"{cells.pop()} {word}" if label or phrase else word)
    first, end = spread[0], len(cells) - spread[1]
    if 0 <= first < end - 1:
        cells[first:end] = [" ".join(cells[first:end])]
    return cells or [""]


def _commonest(cells: Iterable[str], kinds: tuple[str, ...]) -> str:
    counts = Counter(map(words.kind, cells))
    return max(("", *kinds), key=lambda kind: counts[kind] if kind else 0)


def _find_header(rows: list[list[str]]) -> tuple[int | None, int]:
    """Which row is the header, if any, and which is the first below the header and titles."""
    start = _first_round(rows)
    data = rows[start]
    known = [{*map(words.role, row)} & {"round", "outcome", "loser", "group"} for row in rows]
    wide = [len(row) >= max(len(data) - data[0].isdecimal(), len(data[:2])) for row in rows]
    sure = [at for at, row in enumerate(rows[: start + 1]) if len(known[at]) > 1 or numbered(row)]
    named = [at for at in range(start) if known[at] - {"group"} and (wide[at] or rows[at][1:])]
    if found := sure[:1] or named[-1:] or ([start] if _heads_values(rows[start:]) else []):
        return found[0], found[0] + 1
    for at in range(start + 1, len(rows)):  # A few values above a header are a key to the letters.
        if sum(map(words.is_value, rows[at - 1])) > 3:
            break
        if {"round", "outcome"} <= known[at] or len(numbered(rows[at])) >= 10:
            return at, at + 1
    title = not start or rows[start - 1][0].endswith(":") or _is_field(rows[start - 1])
    return None if title or not wide[start - 1] else start - 1, start


def _first_round(rows: list[list[str]]) -> int:
    """The first row with the kind of value that its column has further down.

    Rows just above it that are like it in another way hold missed or mistyped rounds.
    """
    columns = list(zip_longest(*rows[len(rows) // 3 :], fillvalue=""))

    def alike(row: list[str], kinds: list[str]) -> bool:
        title = _is_field(row) or (words.names_the_game(" ".join(row)) and not row[0].isdecimal())
        pairs = zip(map(words.kind, row), kinds, strict=False)
        return not title and any(kind in (below, "missed") for kind, below in pairs if below)

    values = [_commonest(column, words.VALUES) for column in columns]
    found = (
        at for at, row in enumerate(rows) if any(map(words.is_value, row)) and alike(row, values)
    )
    start = next(found, len(rows) - 1)
    kinds = [_commonest(column, words.KINDS) for column in columns]
    for row in reversed(rows[:start]):
        slip = len(row) == len(kinds) == 1 and re.fullmatch(r".{0,2}|#\S+", row[0])
        fits = len(row) <= len(kinds) or words.kind(row[0]) == "missed"
        if not (slip or (fits and alike(row, kinds))):
            break
        start -= 1
    return start


def _is_field(row: list[str]) -> bool:
    """Whether a row is a title in cells, such as "Group, A", "Table, 1" or "Player A, Ann"."""
    first, second = [*row, ""][:2]
    if words.role(first) in ("group", "name") and not words.role(second):
        labelled = first.endswith(":") or second.isdecimal() or (len(second) == 1 and not row[2:])
        return labelled and sum(map(words.is_value, row)) <= 2
    a_name = words.kind(second) == "text" and not (words.role(second) or words.sides(second))
    return a_name and words.mentions(first, "player") and bool(words.sides(first))


def _heads_values(rows: list[list[str]]) -> bool:
    """Whether a row that looks like a round is a header: round,A,B; R's x; or ticks' A,X,B."""
    cells, *below = rows
    for heading, cell in zip(cells, below[0] if below else [], strict=False):
        if words.role(heading) == "round" and words.number(cell) is not None:
            return True
        if words.role(heading) == "outcome" and not any(map(words.is_game, cells)):
            return sum(map(words.is_value, cells)) <= 2
    if [cell.lower() for cell in cells[:2] if cell] == ["x"] and below:
        indexed = any(row[1:] and "numbers" in map(words.kind, row[:2]) for row in below[:5])
        letters = [row[0] for row in below if len(row[0]) == 1]
        capitals = below[2:] and not any(map(str.islower, letters))
        return indexed or (cells == ["x"] and bool(capitals or not letters))
    marks = [[row[at] for at in tick_columns(cells) if row[at:] and row[at]] for row in below]
    totals = marks and marks[0] and all(map(str.isdecimal, marks[0]))
    return bool(totals) or (all(len(row) <= 1 for row in marks) and any(marks))


def _lacks_corner(header: list[str], body: list[Row]) -> bool:
    """Whether the rows' labels have no heading, as from R's write.table or over a typed grid."""
    if not header or not body or len(first := body[0].cells) != len(header) + 1:
        return False
    if 0 in numbered(header):
        return not words.is_value(first[0])
    if words.role(header[0]) == "round" and not first[1].isdecimal():
        return False
    return all(len(row.cells) == len(first) and row.cells[0].isdecimal() for row in body)


def _data_rows(rows: Iterable[Row], header: list[str], notes: list[str]) -> Iterator[Row]:
    """The rows that are not totals, comments or repeats of the header."""
    roles = [words.role(cell) for cell in header[:200]]
    named = "group" in roles or {"name", "round"} <= {*roles}
    counts_may_follow, above = roles[:1] == ["round"], Row(0, [])
    for row in rows:
        if row.line > above.line + 1 and len(above.cells) == 1:
            counts_may_follow = True  # As in "A,40" after an empty line under a single column.
        cells, above = row.cells, row
        first = cells[0] or next(filter(None, cells), "")
        if first.isdecimal() or not first:
            yield row
        elif (words.is_totals(first) and not _holds_a_game(cells, named)) or (
            counts_may_follow and len(cells) == 2 and cells[1].isdecimal() and words.is_value(first)
        ):
            notes.append(f"totals in line {row.line} passed over")
            counts_may_follow = True
        elif cells == header and any(roles):
            notes.append(f"the header repeated in line {row.line} passed over")
        elif len(cells) == 1 and first.startswith("# "):
            notes.append(f"comment in line {row.line} passed over")
        else:
            yield row


def _holds_a_game(cells: list[str], named: bool) -> bool:
    """Whether a row that starts with Total is a group of that name."""
    values = [cell for cell in cells if words.is_value(cell) or cell == MISSED]
    return len(values) > (0 if named else 4) or any(map(words.is_run, values))
