"""A sheet's rows to a table: titles, a header if there is one, and columns of cells."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, pairwise, zip_longest

from rps_tui import limits
from rps_tui.game.outcomes import MISSED, OUTCOMES
from rps_tui.storage.sheets import words
from rps_tui.storage.sheets.cells import Row, Sheet, split_spaces
from rps_tui.storage.sheets.rounds import NoRounds, Notes, shown, title_or_rounds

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
        return words.role(self.heading)

    @cached_property
    def values(self) -> list[str]:
        """The first cells that are not empty, enough to judge the column by."""
        return list(islice(filter(None, self.cells), 500))

    @property
    def label(self) -> str:
        return f"column {shown(self.heading) if self.heading else self.at + 1}"

    def mostly(self, test: Callable[[str], object]) -> bool:
        """Whether at least half of the values pass, missed rounds aside."""
        told = [cell for cell in self.values if words.outcome(cell) != (MISSED, "")]
        return bool(told) and 2 * sum(bool(test(cell)) for cell in told) >= len(told)

    @cached_property
    def holds(self) -> str:
        """One of "moves", "runs", "outcomes", "numbers" and "text", or "" if it is empty."""
        if self.mostly(lambda cell: words.meaning("move", cell)):
            return "moves"
        if self.mostly(words.is_game):
            return "runs"
        pools = {cell.upper() for cell in self.values} - {"1", "2", MISSED} == {"X"}
        if pools or self.mostly(words.is_value):
            return "outcomes"
        if self.mostly(lambda cell: words.number(cell) is not None):
            return "numbers"
        return "text" if self.values else ""


@dataclass
class Table:
    titles: list[str]
    header: list[str]
    lines: list[int]
    columns: list[Column]

    def headed(self, role: str) -> list[Column]:
        return [column for column in self.columns if column.role == role]


def read_table(sheet: Sheet, notes: Notes, most_rows: int | None = None) -> Table:
    """The table on a sheet, without its totals, comments and repeats of the header."""
    rows = _split_by_spaces(islice(sheet.rows(), most_rows))
    top = list(islice(rows, DEEPEST))
    at, start = _find_header(top)
    header = [] if at is None else top[at].cells
    for index, row in enumerate(top[:start]):
        text, numbered = " ".join(row.cells), re.fullmatch(r"\d{1,6}[.):]?", row.cells[0])
        if words.has_run(text) or (numbered and any(map(words.is_value, row.cells[1:2]))):
            raise title_or_rounds(text, row.line)
        if index != at:
            notes.add(f"title in line {row.line} passed over", "title")
    titles = [" ".join(row.cells) for row in top[: start if at is None else at]]
    body = _data_rows(chain(top[start:], rows), header, notes)
    if _lacks_corner(header, list(_data_rows(top[start:], header, Notes()))):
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
    return Table(titles, header, lines, columns)


def numbered(cells: list[str]) -> dict[int, int]:
    """Column -> round, if these cells count upwards like the top of a grid."""
    found = {at: n for at, cell in enumerate(cells) if (n := words.number(cell)) is not None}
    steps = [b - a for a, b in pairwise(found.values())]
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
    whole = sum(" " not in line or bool(words.outcome(line)) for line in lines)
    if 2 * (len(lines) - whole) < max(len(top), 1):
        return chain(top, rows)
    printed = [line for line in lines if not line.startswith(">")]  # Not R's prompt.
    spread = _spread_column(printed)
    return (
        Row(line, _words(" ".join(cells), spread))
        for line, cells in chain(top, rows)
        if not cells[0].startswith(">")
    )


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


def _find_header(rows: list[Row]) -> tuple[int | None, int]:
    """Which row is the header, if any, and which is the first below the header and titles."""
    start = next((at for at, row in enumerate(rows) if _count_values(row)), len(rows))
    header = _known_header(rows, start)
    if start == len(rows):
        if header is None:
            raise NoRounds(rows[-1].cells, rows[-1].line) if rows else NoRounds()
        return header, header + 1
    while start and _same_shape(rows[start - 1].cells, rows[start].cells):
        start -= 1  # A first round that is missed or mistyped is still a round.
    above = rows[start - 1].cells if start else []
    heads = bool(above) and _could_head(above, rows[start].cells)
    # "Results" alone, above headings that we do not know, is a title.
    if header is None or (heads and header < start and len(rows[header].cells) == 1 < len(above)):
        return start - 1 if heads else None, start
    return header, header + 1


def _known_header(rows: list[Row], start: int) -> int | None:
    """The row with the most headings that we know. `start` is the first that holds a value."""
    best, most = None, 0
    data = rows[start].cells if rows[start:] else [""]
    one_column = len(data) <= 1 + (data[0].isdecimal() or words.is_value(data[0]))
    for at, row in enumerate(rows):
        roles = set(map(words.role, row.cells[:200])) & {"round", "outcome", "loser", "group"}
        if at < start:
            narrow = len(row.cells) == 1 and not one_column
            score = 3 if numbered(row.cells) else len(roles) - (roles == {"group"} or narrow)
        elif at == start:
            headed = best is not None and len(rows[best].cells) >= max(len(row.cells), 2)
            score = 2 * (len(roles) > 1 or (not headed and _heads_values(rows[at:])))
        elif most < 2 and _count_values(rows[at - 1]) <= 3:  # Values above may be a key.
            score = 2 * ({"round", "outcome"} <= roles or len(numbered(row.cells)) >= 10)
        else:
            break
        if score >= max(most, 1):
            best, most = at, score
    return best


def _count_values(row: Row) -> int:
    """How many of a row's cells hold rounds. "Group, A" and "Player A, Ann" hold none."""
    first, second = [*row.cells, ""][:2]
    if words.names_the_game(" ".join(row.cells[:20])) and not first.isdecimal():
        return 0
    if words.role(first) in ("group", "name") and len(row.cells) == 2 and len(second) == 1:
        return 0
    if words.mentions(first, "player") and second.isalpha() and not words.is_value(second):
        return 0
    return sum(map(words.is_value, row.cells[:200]))


def _heads_values(rows: list[Row]) -> bool:
    """Whether a row that looks like a round is a header: round,A,B; R's x; two players; ticks."""
    cells, below = rows[0].cells, [row.cells for row in rows[1:]]
    for heading, cell in zip(cells, below[0] if below else [], strict=False):
        if words.role(heading) == "round" and words.number(cell) is not None:
            return True
        if words.role(heading) == "outcome" and not any(map(words.is_game, cells)):
            return sum(map(words.is_value, cells[:200])) <= 2
    if [cell.lower() for cell in cells[:2] if cell] == ["x"] and below:
        numbers = [any(words.number(cell) is not None for cell in row[:2]) for row in below[:5]]
        indexed = len(below[0]) > 1 and 2 * sum(numbers) > len(numbers)
        return indexed or (cells == ["x"] and all(len(row[0]) > 1 for row in below))
    moves = [sum(bool(words.meaning("move", cell)) for cell in row[:50]) for row in [cells, *below]]
    if not moves[0] and max(moves[:10]) >= 2:
        return True
    marks = [[row[at] for at in tick_columns(cells) if row[at:] and row[at]] for row in below]
    ticked = all(len(row) <= 1 for row in marks) and any(marks)
    return ticked or bool(marks and marks[0] and all(map(str.isdecimal, marks[0])))


def _same_shape(row: list[str], data: list[str]) -> bool:
    """Whether a row that shows no value of its own looks like the row of data below it."""
    if len(row) == len(data) == 1:
        return (
            len(row[0]) <= 2
            or row[0][0] == "#" != row[0][1].strip() != ""
            or bool(words.outcome(row[0]))
        )
    for above, below in zip(row, data, strict=False):
        first, second = words.number(above), words.number(below)
        counts = (
            first is not None and second is not None and (above[0].isdigit() or second == first + 1)
        )
        if (
            counts
            or (words.span(above) and words.span(below))
            or words.outcome(above) == (MISSED, "")
        ):
            return len(row) <= len(data) or not counts
    return False


def _could_head(row: list[str], data: list[str]) -> bool:
    if row[0].endswith(":") or (words.role(row[0]) == "group" and row[-1].isdecimal()):
        return False  # "Group: Owls" and "Table 1" are titles, though split into two cells.
    return len(row) >= len(data) - data[0].isdecimal() and (len(row) > 1 or len(data) == 1)


def _lacks_corner(header: list[str], body: list[Row]) -> bool:
    """Whether the rows' labels have no heading, as from R's write.table or over a typed grid."""
    if not header or not body or len(first := body[0].cells) != len(header) + 1:
        return False
    if 0 in numbered(header):
        return not words.is_value(first[0])
    if words.role(header[0]) == "round" and not first[1].isdecimal():
        return False
    return all(len(row.cells) == len(first) and row.cells[0].isdecimal() for row in body)


def _data_rows(rows: Iterable[Row], header: list[str], notes: Notes) -> Iterator[Row]:
    """The rows that are not totals, comments or repeats of the header."""
    roles = [words.role(cell) for cell in header[:200]]
    named, counts_may_follow = "group" in roles or "name" in roles, roles[:1] == ["round"]
    for row in rows:
        cells = row.cells
        first = cells[0] or next(filter(None, cells), "")
        if first.isdecimal() or not first:
            yield row
        elif words.is_totals(first) and not _holds_a_game(cells, named):
            notes.add(f"totals in line {row.line} passed over", "totals")
            counts_may_follow = True
        elif (
            counts_may_follow and len(cells) == 2 and cells[1].isdecimal() and words.is_value(first)
        ):
            notes.add(f"totals in line {row.line} passed over", "totals")
        elif cells == header and any(roles):
            notes.add(f"the header repeated in line {row.line} passed over", "header")
        elif len(cells) == 1 and first.startswith("# "):
            notes.add(f"comment in line {row.line} passed over", "comment")
        else:
            yield row


def _holds_a_game(cells: list[str], named: bool) -> bool:
    """Whether a row that starts with Total is a group of that name."""
    values = [cell for cell in cells if words.is_value(cell) or cell == MISSED]
    return len(values) > (0 if named else 4) or any(map(words.is_run, values))
