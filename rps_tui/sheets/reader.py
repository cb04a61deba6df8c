"""Runs the steps that read a score sheet, and returns its games or raises a question."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.files.cells import Sheet, read_sheets, text_sheet
from rps_tui.game.outcomes import MISSED
from rps_tui.game.session import PLANNED, Session, one_line
from rps_tui.sheets import doubts, printed, words
from rps_tui.sheets.answers import read_answers
from rps_tui.sheets.blocks import with_names_marked
from rps_tui.sheets.columns import chosen_plan, headed_plan
from rps_tui.sheets.header import is_header
from rps_tui.sheets.layouts import games_in_table, read_all_rows
from rps_tui.sheets.line_scanner import SEPARATOR, read_lines
from rps_tui.sheets.lines import (
    games_in_lines,
    lacks_colon,
    names_are_round_numbers,
)
from rps_tui.sheets.messages import Doubt, NoRounds, Notes
from rps_tui.sheets.parts import join_parts
from rps_tui.sheets.phone_lines import PhoneLine, merge
from rps_tui.sheets.phone_search import PhoneGames
from rps_tui.sheets.results import (
    NO_OPTIONS,
    AmbiguousSheet,
    BadRow,
    Choice,
    Origin,
    Reading,
    ReadOptions,
)
from rps_tui.sheets.rounds import LONGEST_NAME, Fault, GroupCells, assemble
from rps_tui.sheets.table import Table
from rps_tui.wording import shown

MOST_ANSWERS = 4

_Game = tuple[GroupCells, Session | BadRow]  # A group, with its game or its fault.


class _Found(NamedTuple):
    """A game or a bad row, with its name and its place in the file."""

    name: str
    named: bool
    time_order: tuple[int, int]  # Its tab, and its place in time there.
    game: Session | BadRow
    lines: tuple[PhoneLine, ...] = ()


def read_sheet(data: bytes, name: str, options: ReadOptions = NO_OPTIONS) -> Reading:
    """Return the games in a file, or raise a UserError. Unnamed games are called `name`."""
    return _File(read_sheets(data), name).read(Choice.of(options))


def read_text(text: str, name: str, options: ReadOptions = NO_OPTIONS) -> Reading:
    """Return the games in pasted or typed text, or raise a UserError."""
    return _File([text_sheet(text)], name).read(Choice.of(options))


class _Tab:
    """One sheet of a file. It is parsed once, even if several choices are then tried on it."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.table: Table | None = None
        self._text_notes, self._lines_notes, self._table_notes = Notes(), Notes(), Notes()

    def groups(self, choice: Choice, notes: Notes) -> Iterable[GroupCells]:
        """Return each group's cells, or raise a Doubt or a UserError."""
        vectors, lines = self._text
        notes.extend(self._text_notes)
        if vectors:
            return vectors
        if choice.columns and any(map(lacks_colon, lines)):
            lines = []  # The user has said that the names are a column.
        lines = lines if choice.columns else join_parts(lines, choice.lines)
        if lines and (choice.lines == "groups" or not names_are_round_numbers(lines)):
            notes.extend(self._lines_notes)
            return games_in_lines(lines, choice.lines, notes)
        table = self.table = self.table or Table(self._plain, self._table_notes)
        plan = chosen_plan(table, choice) if choice.columns else headed_plan(table, set())
        read_all_rows(plan)
        if not choice.columns:
            doubts.check(plan, choice.lines)
        notes.extend(self._table_notes)
        return games_in_table(plan, choice, notes)

    @cached_property
    def _plain(self) -> Sheet:
        for note in self.sheet.notes:
            self._text_notes.add(note)
        return printed.strip_decoration(self.sheet, self._text_notes)

    @cached_property
    def _text(self) -> tuple[list[GroupCells], list[GroupCells]]:
        """The groups in R's output, and those in lines of letters. A table has neither."""
        _, first = next(self._plain.lines(), (0, ""))
        if is_header([cell.strip('" ') for cell in SEPARATOR.split(first[:2000])]):
            return [], []
        if vectors := printed.read_console(self._plain, self._text_notes):
            return vectors, []
        lines = with_names_marked(printed.unwrap_code(self._plain).lines())
        return [], read_lines(lines, self._lines_notes)


class _File:
    """All the sheets of one file, which are read with the same choice."""

    def __init__(self, sheets: list[Sheet], name: str) -> None:
        if not sheets:
            raise UserError("it holds no rounds; write A, X or B for each round")
        self._name, self._several_tabs = name, len(sheets) > 1
        self._phones = PhoneGames()
        self._tabs = [_Tab(sheet) for sheet in sheets if not self._phones.search(sheet)]
        self._current = _Tab(sheets[0])  # The one being read, which a doubt is about.

    def read(self, choice: Choice) -> Reading:
        """Return the games that a choice gives.

        If a step raises a Doubt, each of its answers is tried, and those that give games are
        offered in an AmbiguousSheet.
        """
        try:
            return self._read(choice)
        except Doubt as doubt:
            why, answers, table = doubt.why, doubt.answers, self._current.table
        readings: dict[object, Reading] = {}
        failures: list[UserError] = []
        for answer in dict.fromkeys(answers):
            both = Choice(answer.lines or choice.lines, answer.columns or choice.columns)
            try:
                found: Sequence[Reading] = [self.read(both)]
            except AmbiguousSheet as further:
                found = further.readings
            except UserError as error:
                found, failures = [], [*failures, error]
            for reading in found:
                games = tuple(game.outcomes for game in reading.games)
                # An answer under which most rounds are missed is wrong, so it is not offered.
                if 2 * "".join(games).count(MISSED) <= sum(map(len, games)):
                    readings.setdefault((games, len(reading.bad_rows)), reading)
        best = sorted(readings.values(), key=lambda reading: bool(reading.bad_rows))
        if not best or (failures and best[0].bad_rows):
            raise failures[-1] if failures else NoRounds()
        raise AmbiguousSheet(why, best[:MOST_ANSWERS], table.tops() if table else [], self.read)

    def _read(self, choice: Choice) -> Reading:
        notes, found = Notes(), self._phone_games()
        notes.extend(self._phones.notes)
        for at, current in enumerate(self._tabs):
            self._current, tab = current, current.sheet.tab
            games = self._games(current, choice, notes)
            tab_names = bool(tab) and not words.meaning("tab", re.sub(r"\d+$", "", tab))
            base = tab if tab_names else self._name
            for place, (group, game) in enumerate(games, 1):
                given = one_line(group.name[:LONGEST_NAME])
                name = given or (f"{base} {place}" if len(games) > 1 else base)
                found.append(_Found(name, bool(given) or tab_names, (at, group.time_order), game))
            limits.GROUPS.check(len(found))
        return _reading(found, choice, notes)

    def _phone_games(self) -> list[_Found]:
        """Return one game for each id, and then the phones' lines that could not be read."""
        found = []
        for lines in self._phones.lines.values():
            game = merge(lines)
            found.append(_Found(game.name, True, (-1, 0), game, tuple(lines)))
        for row in self._phones.bad_rows():
            found.append(_Found(row.name or self._name, bool(row.name), (-1, 0), row))
        return found

    def _games(self, tab: _Tab, choice: Choice, notes: Notes) -> list[_Game]:
        """Return a tab's games. Among several tabs, an empty or bad one does not stop the rest."""
        if not self._several_tabs:
            return _assembled(tab.groups(choice, notes), notes, "")
        where, assumed = f"tab {shown(tab.sheet.tab)}: ", Notes()
        try:
            games = _assembled(tab.groups(choice, assumed), assumed, where)
        except NoRounds:
            games = []
        except UserError as error:
            return [(GroupCells(""), BadRow("", 1, "", f"{where}{error}", 0))]
        # A tab that has each outcome once is the list behind a drop-down menu.
        if [isinstance(game, Session) and game.outcomes for _, game in games] in (
            [],
            ["AXB"],
            ["ABX"],
        ):
            notes.add("skipped tab {}, which has no rounds", shown(tab.sheet.tab))
            return []
        notes.extend(assumed)
        return games


def _assembled(groups: Iterable[GroupCells], notes: Notes, where: str) -> list[_Game]:
    """Return each group that has rounds, with its game or else its bad row."""
    games: list[_Game] = []
    for group in groups:
        try:
            if letters := assemble(group, notes):
                games.append((replace(group, parts=[]), _session(group, letters, notes)))
            elif group.name:
                notes.add("skipped {}, which has no rounds", shown(group.name))
        except Fault as fault:
            text = " # ".join(filter(None, [group.text(), group.answers]))
            games.append((group, BadRow("", fault.line, text, where + fault.message, 0)))
        limits.GROUPS.check(len(games))
    return games


def _session(group: GroupCells, letters: str, notes: Notes) -> Session:
    """Return a group's game with its answers. It gets its name later."""
    answers = read_answers(group.answers, group.name, len(letters), notes)
    return Session(
        outcomes=letters,
        planned=max(PLANNED, len(letters)),
        truth=answers.truth,
        prediction=answers.prediction,
        guess=answers.guess,
    )


def _reading(found: list[_Found], choice: Choice, notes: Notes) -> Reading:
    """Return the final reading. A repeated name gets a number, as in `Owls (2)`."""
    by_time = sorted(range(len(found)), key=lambda at: found[at].time_order)
    order = {at: place for place, at in enumerate(by_time)}
    taken, seen = {each.name for each in found}, Counter[str]()
    games, origins, bad_rows = [], [], []
    for at, (name, named, _, game, lines) in enumerate(found):
        if isinstance(game, BadRow):
            bad_rows.append(replace(game, name=name, order=order[at], named=named))
            continue
        origins.append(Origin(name, order[at], named, lines))
        seen[name] += 1
        if seen[name] > 1:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            name = f"{name} ({seen[name]})"
        games.append(replace(game, name=name))
    if not games:
        raise UserError(bad_rows[0].message) if bad_rows else NoRounds()
    return Reading(choice, tuple(games), tuple(origins), tuple(bad_rows), notes.texts())
