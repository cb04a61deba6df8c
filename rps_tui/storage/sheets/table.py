"""A table's rows to games: find the header, then the layout, then read every row."""

from collections.abc import Iterable, Iterator
from itertools import chain

from rps_tui.storage.sheets import vocabulary
from rps_tui.storage.sheets.columns import Columns
from rps_tui.storage.sheets.grid import Row
from rps_tui.storage.sheets.header import split_header
from rps_tui.storage.sheets.layout import find_layout
from rps_tui.storage.sheets.messages import NoRounds, Notes
from rps_tui.storage.sheets.rounds import Game, Tallies

SAMPLE_CELLS = 10_000  # The layout is judged on these; the rest of the rows only pass through.
SAMPLE_ROWS = 5


def read_table(rows: Iterator[Row], notes: Notes) -> list[Game]:
    ours = Notes()  # Kept apart until the table has proved to hold rounds.
    titles, header, top = split_header(_sample(rows), ours)
    if not (sample := list(_data_rows(top, header, Notes()))):
        raise NoRounds
    columns = Columns(header, [row for row in sample if row.cells != header] or sample)
    layout = find_layout(columns, titles, ours)
    tallies = Tallies(ours)
    layout.read(_data_rows(chain(top, rows), header, ours), tallies)
    games = tallies.games()
    notes.extend(ours)
    return games


def _sample(rows: Iterator[Row]) -> list[Row]:
    sample, cells = [], 0
    for row in rows:
        sample.append(row)
        cells += len(row.cells)
        if cells > SAMPLE_CELLS and len(sample) >= SAMPLE_ROWS:
            break
    return sample


def _data_rows(rows: Iterable[Row], header: list[str], notes: Notes) -> Iterator[Row]:
    """The rows without totals, comments and repeats of the header."""
    roles = [vocabulary.meaning("heading", cell) for cell in header]
    counts_may_follow = roles[:1] == ["round"]
    for row in rows:
        first = row.cells[0] or next(filter(None, row.cells))
        if vocabulary.is_totals(first) and not _is_a_groups_row(row, roles):
            notes.add(f"totals in line {row.line} passed over", "totals")
            counts_may_follow = True
        elif counts_may_follow and _is_count(row):
            notes.add(f"totals in line {row.line} passed over", "totals")
        elif row.cells == header and any(roles):
            notes.add(f"the header repeated in line {row.line} passed over", "header")
        elif len(row.cells) == 1 and first.startswith("# "):
            notes.add(f"comment in line {row.line} passed over", "comment")
        else:
            yield row


def _is_a_groups_row(row: Row, roles: list[str | None]) -> bool:
    """A group may call itself Total."""
    values = [cell for cell in row.cells if vocabulary.is_value(cell) or cell == "?"]
    if "group" in roles or "name" in roles:
        return bool(values)
    return len(values) > 4 or any(map(vocabulary.is_run, values))


def _is_count(row: Row) -> bool:
    """Whether this is a row such as "A wins, 12", with its label where a round's number belongs."""
    return len(row.cells) == 2 and row.cells[1].isdecimal() and vocabulary.is_value(row.cells[0])
