"""A score sheet's games, or the question that has to be answered first."""

import re
from collections import Counter
from dataclasses import replace
from itertools import islice

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.files.cells import Sheet, read_sheets, text_sheet
from rps_tui.game.session import PLANNED, Session, one_line
from rps_tui.sheets import printed, words
from rps_tui.sheets.layouts import table_candidates
from rps_tui.sheets.lines import line_candidates
from rps_tui.sheets.results import NO_OPTIONS, AmbiguousSheet, BadRow, Origin, Reading, ReadOptions
from rps_tui.sheets.rounds import Candidate, Entry, NoRounds, shown
from rps_tui.sheets.table import read_table

LONGEST_NAME = 200
TRIAL_ROWS = 110_000  # Enough to show that a game, or a class of usual games, is past its limit.


Game = tuple[Entry, str | BadRow]  # An entry, with its letters or its fault.


class _SeveralCandidates(Exception):
    def __init__(self, candidates: list[Candidate]) -> None:
        self.candidates = candidates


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
    """Read the sheets. Where there are several ways, try each, and ask unless they all agree."""
    try:
        return _read(sheets, name, options)
    except _SeveralCandidates as several:
        candidates = several.candidates
    doubt = " and ".join(dict.fromkeys(c.doubt for c in candidates if c.doubt))
    readings, failures = [], []
    for candidate in candidates:
        flags = candidate.options
        chosen = ReadOptions(flags.lines or options.lines, flags.columns or options.columns)
        try:
            readings.append(replace(_read(sheets, name, chosen), description=candidate.meaning))
        except _SeveralCandidates:
            failures.append(UserError(f"{doubt}; choose with both --columns and --lines"))
        except UserError as error:
            failures.append(error)
    if failures and all(reading.bad_rows for reading in readings):
        raise failures[-1]
    if failures or len({(*(g.outcomes for g in r.games), r.bad_rows) for r in readings}) > 1:
        raise AmbiguousSheet(doubt, readings)
    return replace(readings[-1], options=options)


def _read(sheets: list[Sheet], name: str, options: ReadOptions) -> Reading:
    """The games of all the sheets. A tab without rounds is passed over, and a bad one reported."""
    if not sheets:
        raise UserError("it holds no rounds; write A, X or B for each round")
    notes: list[str] = []
    found: list[tuple[tuple[int, int], str, bool, str | BadRow]] = []
    for at, sheet in enumerate(sheets):
        where, assumed = f"tab {shown(sheet.tab)}: " if sheets[1:] else "", list(sheet.notes)
        try:
            candidates = _candidates(sheet, options, assumed)
            if candidates[1:]:
                raise _SeveralCandidates(candidates)
            games = _games(candidates[0], assumed, where)
        except UserError as error:
            if not where:
                raise
            if isinstance(error, NoRounds):
                notes.append(f"tab {shown(sheet.tab)} holds no rounds and was passed over")
                continue
            games = [(Entry(""), BadRow("", 1, "", f"{where}{error}", 0))]
        default = words.meaning("tab", re.sub(r"\d+$", "", sheet.tab)) or not sheet.tab
        base = name if default else sheet.tab
        for place, (entry, game) in enumerate(games, 1):
            unnamed = f"{base} {place}" if games[1:] else base
            given = one_line(entry.name[:LONGEST_NAME])
            found.append(((at, entry.sent), given or unnamed, bool(given or not default), game))
        limits.GROUPS.check(len(found))
        notes += assumed
    return _reading(found, options, notes)


def _candidates(sheet: Sheet, options: ReadOptions, notes: list[str]) -> list[Candidate]:
    """The ways to read R's output, lines of letters, or else a table."""
    sheet = printed.strip_decoration(sheet, notes)
    if entries := printed.read_console(sheet, notes):
        return [Candidate(entries)]
    if found := line_candidates(printed.unwrap_code(sheet), options.lines):
        return found
    if sheet.text.count("\n") > 2 * TRIAL_ROWS:
        trial = table_candidates(read_table(sheet, [], TRIAL_ROWS), options)
        (_, game), *others = _games(trial[0], [], "")
        if isinstance(game, BadRow) and not others:
            raise UserError(game.message)
    return table_candidates(read_table(sheet, notes), options)


def _games(candidate: Candidate, notes: list[str], where: str) -> list[Game]:
    """Each of a candidate's entries that has rounds."""
    games: list[Game] = []
    notes += candidate.notes
    for entry in islice(candidate.entries, limits.GROUPS.most + 1):
        try:
            if letters := entry.letters(notes):
                games.append((replace(entry, parts=[]), letters))
            elif entry.name:
                notes.append(f"{shown(entry.name)} has no rounds and was passed over")
        except UserError as error:
            line = re.search(r"line (\d+)", str(error))
            first = int(line[1]) if line else entry.parts[0].line
            games.append((entry, BadRow("", first, entry.text(), f"{where}{error}", 0)))
    limits.GROUPS.check(len(games))
    # Among several tabs, one that has each outcome once is the list behind a drop-down menu.
    if not games or (where and [game for _, game in games] in (["AXB"], ["ABX"])):
        raise NoRounds
    return games


def _reading(
    found: list[tuple[tuple[int, int], str, bool, str | BadRow]],
    options: ReadOptions,
    notes: list[str],
) -> Reading:
    """Name the games apart. Every entry of a repeated name is kept."""
    by_time = sorted(range(len(found)), key=lambda at: found[at][0])
    order = {at: place for place, at in enumerate(by_time)}
    taken, seen = {name for _, name, _, _ in found}, Counter[str]()
    games, origins, bad_rows = [], [], []
    for at, (_, name, named, game) in enumerate(found):
        if isinstance(game, BadRow):
            bad_rows.append(replace(game, name=name, order=order[at], named=named))
            continue
        origins.append(Origin(name, order[at], named))
        seen[name] += 1
        if seen[name] > 1:
            while (free := f"{name} ({seen[name]})") in taken:
                seen[name] += 1
            name = free
        games.append(Session(name, game, planned=max(PLANNED, len(game))))
    if not games:
        raise UserError(bad_rows[0].message) if bad_rows else NoRounds()
    return Reading("", options, tuple(games), tuple(origins), tuple(bad_rows), _in_brief(notes))


def _in_brief(notes: list[str]) -> tuple[str, ...]:
    """The first of the notes that differ only in a number or a name, and their count."""
    kinds: dict[str, list[str]] = {}
    for note in dict.fromkeys(notes):
        kinds.setdefault(re.sub(r"(?: of)? (?:'.*'|\d+)|^'.*'", "", note), []).append(note)
    return tuple(f"{a} (and {len(more):,} like it)" if more else a for a, *more in kinds.values())
