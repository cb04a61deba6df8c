"""A table's rows to games, following its layout."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.game.session import one_line
from rps_tui.storage.sheets import vocabulary
from rps_tui.storage.sheets.grid import Row
from rps_tui.storage.sheets.header import numbered, split_header
from rps_tui.storage.sheets.layout import Across, Down, Source, find_layout
from rps_tui.storage.sheets.messages import NoRounds, Notes, place, shown
from rps_tui.storage.sheets.rounds import BLANK, Game, Tally, letters_in

SAMPLE_CELLS = 10_000  # The layout is judged on these; the rest of the rows only pass through.
SAMPLE_ROWS = 5


def read_table(rows: Iterator[Row], notes: Notes) -> list[Game]:
    ours = Notes()  # Kept apart until the table has proved to hold rounds.
    header, body = split_header(_sample(rows), ours)
    if not (data := list(_data_rows(body, header, Notes()))):
        raise NoRounds
    layout = find_layout(header, data, ours)
    tallies = _Tallies(ours)
    every_row = _data_rows(chain(body, rows), header, ours)
    if isinstance(layout, Down):
        _read_down(layout, every_row, tallies)
    else:
        _read_across(layout, header, every_row, tallies)
    games = tallies.games()
    notes.extend(ours)
    return games


class _Tallies:
    """The games of one table, in the order met."""

    def __init__(self, notes: Notes) -> None:
        self.notes = notes
        self._by_name: dict[tuple[str, int], Tally] = {}
        self._by_cell: dict[tuple[str, int], Tally] = {}

    def get(self, cell: str, key: int = 0) -> Tally:
        """The game of this name, whatever its spacing or case. `key` parts games of one name."""
        if (cell, key) not in self._by_cell:
            name = one_line(cell[:1000])
            same = unicodedata.normalize("NFC", name).casefold()
            self._by_cell[cell, key] = self._by_name.setdefault(
                (same, key), Tally(name, self.notes)
            )
            limits.GROUPS.check(len(self._by_name))
        return self._by_cell[cell, key]

    def games(self) -> list[Game]:
        games = [tally.game() for tally in self._by_name.values()]
        if not any(game.outcomes for game in games):
            raise NoRounds
        for game in games:
            if not game.outcomes:
                self.notes.add(f"{shown(game.name)} has no rounds and was passed over", "no rounds")
        return [game for game in games if game.outcomes]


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
    repeat = header if any(vocabulary.meaning("heading", cell) for cell in header) else None
    under_totals = False
    for row in rows:
        first = row.cells[0] or next(filter(None, row.cells))
        if vocabulary.TOTALS.match(first) and not any(map(vocabulary.is_value, row.cells)):
            notes.add(f"totals in line {row.line} passed over", "totals")
            under_totals = True
        elif (under_totals or header) and _is_count(row, header, under_totals):
            notes.add(f"totals in line {row.line} passed over", "totals")
        elif row.cells == repeat:
            notes.add(f"the header repeated in line {row.line} passed over", "header")
        elif len(row.cells) == 1 and first.startswith("# "):
            notes.add(f"comment in line {row.line} passed over", "comment")
        else:
            yield row


def _is_count(row: Row, header: list[str], under_totals: bool) -> bool:
    """Whether this is a row such as "A wins, 12", with its label where a round's number belongs."""
    if len(row.cells) != 2 or not row.cells[1].isdecimal() or not vocabulary.is_value(row.cells[0]):
        return False
    return under_totals or vocabulary.meaning("heading", header[0]) == "round"


def _read_down(layout: Down, rows: Iterator[Row], tallies: _Tallies) -> None:
    group = ""
    for row in rows:
        if name := row.cell(layout.group):
            group = name
        elif group:
            tallies.notes.add("rows with no group read as the group above them")
        for source in layout.sources:
            _read_round(source, row, tallies.get(source.name or group, source.key))


def _read_round(source: Source, row: Row, tally: Tally) -> None:
    number = tally.next if source.round is None else vocabulary.number(row.cell(source.round))
    if number is None:
        if any(map(row.cell, (source.outcome, *(source.moves or ()), *source.ticks))):
            raise _not_a_round(row.cell(source.round), row.line)
        return
    letter = tally.outcome(row.cell(source.outcome), number, row.line)
    if source.moves:
        a, b = source.moves
        letter = tally.played(row.cell(a), row.cell(b), letter, number, row.line)
    elif source.ticks:
        letter = _ticked(source.ticks, row, place(number, row.line, tally.name))
    tally.put(number, letter, row.line)


def _ticked(ticks: dict[int, str], row: Row, where: str) -> str:
    marks = {letter: row.cell(at) for at, letter in ticks.items() if row.cell(at)}
    ticked = [letter for letter in marks if vocabulary.meaning("tick", marks[letter]) != "no"]
    if len(ticked) > 1 or any(not vocabulary.meaning("tick", marks[each]) for each in ticked):
        found = " and ".join(shown(marks[letter]) for letter in ticked)
        raise UserError(f"{where} has {found}; mark one of its three columns with x or 1")
    return ticked[0] if ticked else BLANK


def _read_across(layout: Across, header: list[str], rows: Iterator[Row], tallies: _Tallies) -> None:
    group = ""
    top = 0  # The line of the latest row of round numbers below the header.
    entries: Counter[tuple[str, int]] = Counter()
    for row in rows:
        if layout.numbers and (numbers := numbered(row.cells)):
            # A long game goes on under a second row of numbers.
            layout, top = replace(layout, columns=tuple(numbers), numbers=numbers), row.line
            continue
        name = row.cell(layout.group)
        if vocabulary.meaning("heading", name) == "outcome":
            name = ""
        if layout.stretches:
            group = name or group
            tally = tallies.get(group)
        else:
            entries[name.casefold(), top] += 1
            tally = tallies.get(name, entries[name.casefold(), top])
        _refuse_overflow(layout, header, row)
        _read_stretch(layout, row, tally, _first_round(layout, row, tally))


def _refuse_overflow(layout: Across, header: list[str], row: Row) -> None:
    for cell in row.cells[max(len(header), max(layout.columns) + 1) :]:
        if vocabulary.is_value(cell):
            raise UserError(
                f"line {row.line} has {shown(cell)} to the right of the last round; "
                "give its column a number, or delete it"
            )


def _first_round(layout: Across, row: Row, tally: Tally) -> int:
    label = row.cell(layout.start)
    if span := vocabulary.span(label):
        return span[0]
    if (number := vocabulary.number(label)) is not None:
        return max(0, number + layout.shift)
    lowest = min(layout.numbers.values(), default=1)
    # Spreadsheets turn the labels 1-10 and 11-20 into dates, so other labels go by their order.
    return max(tally.next, lowest) if layout.stretches else lowest


def _read_stretch(layout: Across, row: Row, tally: Tally, first: int) -> None:
    if layout.runs:
        run = letters_in(" ".join(map(row.cell, layout.columns)), first, row.line, tally.name)
        tally.put(first, run, row.line)
        return
    lowest = min(layout.numbers.values(), default=0)
    for offset, at in enumerate(layout.columns):
        number = first + layout.numbers.get(at, offset) - lowest
        tally.put(number, tally.outcome(row.cell(at), number, row.line), row.line)


def _not_a_round(cell: str, line: int) -> UserError:
    what = f"{shown(cell)} for its round" if cell else "no round number"
    return UserError(f"line {line} has {what}; number the rounds 1, 2, 3, or delete the line")
