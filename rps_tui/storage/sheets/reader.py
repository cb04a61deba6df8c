"""A score sheet's games, or the question that has to be answered first."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from itertools import islice

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.game.session import PLANNED, Session, one_line
from rps_tui.storage.sheets import printed, words
from rps_tui.storage.sheets.cells import Sheet, read_sheets, text_sheet
from rps_tui.storage.sheets.layouts import read_layout
from rps_tui.storage.sheets.lines import read_lines
from rps_tui.storage.sheets.results import (
    NO_OPTIONS,
    AmbiguousSheet,
    BadRow,
    Origin,
    Reading,
    ReadOptions,
)
from rps_tui.storage.sheets.rounds import Doubt, Entry, NoRounds, Notes, shown
from rps_tui.storage.sheets.table import read_table

LONGEST_NAME = 200
TRIAL_ROWS = 110_000  # Enough to show that a game, or a class of usual games, is past its limit.


def read_sheet(data: bytes, name: str, options: ReadOptions = NO_OPTIONS) -> Reading:
    """The games in a file, or a UserError. `name` is for games that the sheet does not name."""
    sheets = read_sheets(data)
    try:
        return _settle(sheets, name, options)
    except UserError as error:
        # A word that was not understood may have been garbled by the code page.
        if type(error) in (UserError, NoRounds) and sheets and not str(error).isascii():
            raise UserError("; ".join([str(error), *sheets[0].notes])) from None
        raise


def read_text(text: str, name: str, options: ReadOptions = NO_OPTIONS) -> Reading:
    """The games in pasted or typed text, or a UserError."""
    sheet = text_sheet(text)
    return _settle([sheet] if sheet.text else [], name, options)


def _settle(sheets: list[Sheet], name: str, options: ReadOptions) -> Reading:
    """Read the sheets. In doubt, read them in each way, and ask unless all give the same games."""
    try:
        return _read(sheets, name, options)
    except Doubt as raised:
        doubt = raised
    readings, failures = [], []
    for choice, description in doubt.choices.items():
        chosen = ReadOptions(choice.lines or options.lines, choice.columns or options.columns)
        try:
            readings.append(replace(_read(sheets, name, chosen), description=description))
        except Doubt as another:
            failures.append(UserError(f"{doubt}, and {another}; choose with --columns and --lines"))
        except UserError as error:
            failures.append(error)
    if failures and all(reading.bad_rows for reading in readings):
        raise failures[-1]
    results = {(*(game.outcomes for game in r.games), r.bad_rows) for r in readings}
    if len(results) > 1 or failures:
        raise AmbiguousSheet(str(doubt), readings)
    return replace(readings[0], options=options)


def _read(sheets: list[Sheet], name: str, options: ReadOptions) -> Reading:
    if not sheets:
        raise UserError("it holds no rounds; write A, X or B for each round")
    notes = Notes()
    found: list[tuple[tuple[int, int], str, str | BadRow]] = []  # When sent, name, letters.
    for at, sheet in enumerate(sheets):
        where = f"tab {shown(sheet.tab)}: " if sheets[1:] else ""
        before = deepcopy(notes)
        try:
            games = _games(_entries(sheet, options, notes), notes, where)
        except UserError as error:
            if not where:
                raise
            if isinstance(error, NoRounds):
                notes = before
                notes.add(f"tab {shown(sheet.tab)} holds no rounds and was passed over", "tab")
                continue
            games = [(Entry(""), BadRow("", 1, "", f"{where}{error}", 0))]
        default = words.meaning("tab", re.sub(r"\d+$", "", sheet.tab)) or not sheet.tab
        base = name if default else sheet.tab
        for place, (entry, game) in enumerate(games, 1):
            given = one_line(entry.name[:LONGEST_NAME]) or (
                f"{base} {place}" if games[1:] else base
            )
            found.append(((at, entry.sent), given, game))
        limits.GROUPS.check(len(found))
        for note in sheet.notes:
            notes.add(note)
    return _reading(found, options, notes)


def _entries(sheet: Sheet, options: ReadOptions, notes: Notes) -> Iterable[Entry]:
    """The entries of R's output, of lines of letters, or else of a table."""
    sheet = printed.strip_decoration(sheet, notes)
    entries = printed.read_console(sheet, notes)
    if entries := entries or read_lines(printed.unwrap_code(sheet), options, notes):
        return entries
    if sheet.text.count("\n") > 2 * TRIAL_ROWS:
        with suppress(Doubt):
            trial = read_layout(read_table(sheet, Notes(), TRIAL_ROWS), options, Notes())
            games = _games(trial, Notes(), "")
            if isinstance(games[0][1], BadRow) and not games[1:]:
                raise UserError(games[0][1].message)
    return read_layout(read_table(sheet, notes), options, notes)


def _games(entries: Iterable[Entry], notes: Notes, where: str) -> list[tuple[Entry, str | BadRow]]:
    """Each entry that has rounds, with its letters or its fault."""
    games: list[tuple[Entry, str | BadRow]] = []
    for entry in islice(entries, limits.GROUPS.most + 1):
        try:
            if letters := entry.letters(notes, entry.name):
                games.append((replace(entry, parts=[]), letters))
            elif entry.name:
                notes.add(f"{shown(entry.name)} has no rounds and was passed over", "no rounds")
        except UserError as error:
            line = re.search(r"line (\d+)", str(error))
            first = int(line[1]) if line else entry.parts[0].line
            games.append((entry, BadRow("", first, entry.text(), f"{where}{error}", 0)))
    limits.GROUPS.check(len(games))
    if not games:
        raise NoRounds
    return games


def _reading(
    found: list[tuple[tuple[int, int], str, str | BadRow]], options: ReadOptions, notes: Notes
) -> Reading:
    """Name the games apart. Every entry of a repeated name is kept."""
    by_time = sorted(range(len(found)), key=lambda at: found[at][0])
    order = {at: place for place, at in enumerate(by_time)}
    taken, seen = {name for _, name, _ in found}, Counter[str]()
    games, origins, bad_rows = [], [], []
    for at, (_, name, game) in enumerate(found):
        if isinstance(game, BadRow):
            bad_rows.append(replace(game, name=name, order=order[at]))
            continue
        origins.append(Origin(name, order[at]))
        seen[name] += 1
        if seen[name] > 1:
            while (free := f"{name} ({seen[name]})") in taken:
                seen[name] += 1
            notes.add(f"another game named {shown(name)} kept as {shown(free)}", "same name")
            name = free
        games.append(Session(name, game, planned=max(PLANNED, len(game))))
    if not games:
        raise UserError(bad_rows[0].message) if bad_rows else NoRounds()
    return Reading("", options, tuple(games), tuple(origins), tuple(bad_rows), notes.all())
