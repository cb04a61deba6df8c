"""Where a table starts: which row is its header, and which rows above that are titles."""

import re
from itertools import pairwise

from rps_tui.errors import UserError
from rps_tui.game.outcomes import OUTCOMES
from rps_tui.storage.sheets import vocabulary
from rps_tui.storage.sheets.grid import Row
from rps_tui.storage.sheets.messages import NoRounds, Notes, title_or_rounds

DEEPEST = 50  # Rows in which to look for the header.

_NUMBER = re.compile(r"\d{1,6}[.):]?")


def split_header(rows: list[Row], notes: Notes) -> tuple[list[str], list[str], list[Row]]:
    """The titles, the headings if there are any, and the rows below them."""
    top = rows[:DEEPEST]
    start = next((at for at, row in enumerate(top) if _count_values(row)), None)
    at = _known_header(top, start)
    if at is None:
        if start is None:
            raise NoRounds
        # A first round that is missed or mistyped is still a round.
        while start and _same_shape(top[start - 1], top[start]):
            start -= 1
        at = start - 1 if start and _could_head(top[start - 1], top[start]) else None
    header, body = ([], rows[start:]) if at is None else (rows[at].cells, rows[at + 1 :])
    titles = rows[: start if at is None else at]
    for row in rows[: len(rows) - len(body)]:
        text = " ".join(row.cells)
        if vocabulary.has_run(text) or (
            _NUMBER.fullmatch(row.cells[0]) and vocabulary.is_value(row.cell(1))
        ):
            raise title_or_rounds(text, row.line)
    for row in titles:
        if _count_values(row) and any(map(str.isdecimal, row.cells[:2])):
            raise UserError(f"line {row.line} holds a round above the header; move it below")
        notes.add(f"title in line {row.line} passed over", "title")
    if not body:
        raise NoRounds
    if _lacks_corner(header, body):
        header = ["", *header]
    return [" ".join(row.cells) for row in titles], header, body


def numbered(cells: list[str]) -> dict[int, int]:
    """Column -> round, if these cells count upwards like the top of a grid."""
    found = {at: n for at, cell in enumerate(cells) if (n := vocabulary.number(cell)) is not None}
    steps = [b - a for a, b in pairwise(found.values())]
    counts = len(found) >= 3 and abs(sum(steps)) >= len(steps)
    return found if counts and steps.count(1) + steps.count(-1) > 0.7 * len(steps) else {}


def tick_columns(cells: list[str]) -> dict[int, str]:
    """Column -> outcome, if there is one column for each of the three."""
    found = {
        at: word[0]
        for at, cell in enumerate(cells)
        if (word := vocabulary.outcome(cell)) and word[0] in OUTCOMES
    }
    return found if sorted(found.values()) == sorted(OUTCOMES) else {}


def _known_header(rows: list[Row], start: int | None) -> int | None:
    """The row that looks most like a header. `start` is the first row that holds a value."""
    best, most = None, 0
    for at in range(len(rows)):
        score = _score(rows, at, start)
        # Of equals the lowest wins, but a header repeated further down does not.
        if score > most or (score == most > 0 and (start is None or at <= start)):
            best, most = at, score
    if most == 1 and best is not None and start and best < start - 1:
        below = rows[start - 1]
        if len(below.cells) > 1 and _could_head(below, rows[start]):
            return None  # A title such as "Results" over headings that we do not know.
    return best


def _score(rows: list[Row], at: int, start: int | None) -> int:
    """Roughly, how many headings of this row we know."""
    row = rows[at]
    roles = set(map(_role, row.cells)) - {None, "count"}
    if start is not None and at > start:  # The values above may be a key in the title.
        titles = all(_count_values(above) <= 3 for above in rows[:at])
        grid = titles and len(numbered(row.cells)) >= 10
        return max(len(roles), 3 * grid) if grid or {"round", "outcome"} <= roles else 0
    if at == start and "round" not in roles and len(roles) < 2:
        return int(_is_r_heading(row, rows[at + 1 :]) or _heads_moves(rows[at:]))
    if numbered(row.cells):
        return 3
    if not roles & {"round", "outcome"} and not ("move A" in roles and _moves_below(rows[at:])):
        return 0
    narrow = start is not None and len(row.cells) == 1 and len(rows[start].cells) > 2
    return len(roles) - narrow


def _lacks_corner(header: list[str], body: list[Row]) -> bool:
    """Whether the rows' labels have no heading, as from R's write.table or over a typed grid."""
    first = body[0]
    if not header or len(first.cells) != len(header) + 1:
        return False
    if 0 in numbered(header):
        return not vocabulary.is_value(first.cells[0])
    if _role(header[0]) == "round" and not first.cells[1].isdecimal():
        return False
    return all(len(row.cells) == len(first.cells) and row.cells[0].isdecimal() for row in body)


def _count_values(row: Row) -> int:
    if _is_field(row):
        return 0
    values = list(filter(vocabulary.is_value, row.cells[:200]))
    return sum(len(cell) if vocabulary.is_run(cell) else 1 for cell in values)


def _is_field(row: Row) -> bool:
    """Whether this is a title such as "Group, A" or "Player A, Ann", which only seems a round."""
    role, filled_in = _role(row.cells[0]), row.cell(1)
    if role in ("move A", "move B"):
        return filled_in.isalpha() and not vocabulary.is_value(filled_in)
    return role in ("group", "name") and len(row.cells) == 2 and len(filled_in) == 1


def _moves_below(rows: list[Row]) -> bool:
    """Whether a row soon after the first holds two moves. One S alone may be a slip for A."""
    return any(
        sum(bool(vocabulary.meaning("move", cell)) for cell in row.cells[:200]) >= 2
        for row in rows[1:10]
    )


def _is_r_heading(row: Row, below: list[Row]) -> bool:
    """R calls a lone vector x, which is also a draw."""
    if [cell for cell in row.cells if cell] != ["x"] or not below:
        return False
    return below[0].cell(0) == "1" or all(len(other.cells[0]) > 1 for other in below)


def _heads_moves(rows: list[Row]) -> bool:
    """Headings such as A and B, or A, X and B, look like a round until the next row is seen."""
    cells = [cell.upper() for cell in rows[0].cells]
    if sorted(cells[-2:]) == ["A", "B"] and _moves_below(rows):
        return True
    if not tick_columns(cells) or len(rows) < 2:
        return False
    marks = [rows[1].cell(at) for at in tick_columns(cells)]
    return all(mark.isdecimal() for mark in marks) or all(
        sum(bool(row.cell(at)) for at in tick_columns(cells)) <= 1 for row in rows[1:]
    )


def _same_shape(row: Row, data: Row) -> bool:
    """Whether a row that shows no value of its own looks like the row of data below it."""
    if len(row.cells) == len(data.cells) == 1:
        return len(row.cells[0]) <= 2 or bool(vocabulary.outcome(row.cells[0]))
    return len(row.cells) <= len(data.cells) and any(map(_same_label, row.cells, data.cells))


def _same_label(above: str, below: str) -> bool:
    """Whether both cells number rounds. V1 is a heading, unless a 2 stands below it."""
    first, second = vocabulary.number(above), vocabulary.number(below)
    if first is None or second is None:
        return bool(vocabulary.span(above) and vocabulary.span(below))
    return above[0].isdigit() or second == first + 1


def _role(cell: str) -> str | None:
    return vocabulary.meaning("heading", cell)


def _could_head(row: Row, data: Row) -> bool:
    return len(row.cells) >= len(data.cells) - data.cell(0).isdecimal() and (
        len(row.cells) > 1 or len(data.cells) == 1
    )
