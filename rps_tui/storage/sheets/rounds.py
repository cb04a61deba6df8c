"""Cells to rounds: one game is filled in, and each cell is understood or reported."""

import re
import unicodedata
from typing import NamedTuple

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.game import moves
from rps_tui.game.outcomes import LETTERS, MISSED
from rps_tui.game.session import one_line
from rps_tui.storage.sheets import vocabulary
from rps_tui.storage.sheets.messages import (
    HOW_TO_WRITE,
    NoRounds,
    Notes,
    not_an_outcome,
    place,
    shown,
)

BLANK = " "  # A round whose cell is empty.
ABSENT = "\0"  # A round that the sheet does not mention.
LONG_GAP = 10  # A last row after so many that are not listed has a mistyped number.

_DASHES = re.compile(r" ?-+ ?")
_FORMULA_GUARD = re.compile(r"^'(?=[=+@-])")  # As our own export puts it before a name.


class Game(NamedTuple):
    name: str
    outcomes: str


def check_rounds(rounds: int, line: int) -> None:
    try:
        limits.ROUNDS.check(rounds)
    except UserError as error:
        raise UserError(f"line {line} reaches round {rounds:,}; {error}") from None


def letters_in(text: str, first: int, line: int, group: str = "") -> str:
    """A run of letters whose first is round `first`."""
    run = vocabulary.strip_separators(text)
    if stray := run.lstrip(LETTERS):
        raise not_an_outcome(stray[0], place(first + len(run) - len(stray), line, group))
    if "-" in text and run.count(MISSED) >= text.count("-") and _evenly_dashed(text):
        raise UserError(
            f"the dashes in {shown(text)} (line {line}) could part the letters or be missed "
            "rounds; write ? for a missed round, and leave out the dashes"
        )
    return run


def _evenly_dashed(text: str) -> bool:
    parts = _DASHES.split(text.strip("- "))
    if len(parts) < 2 or not all(part.replace(MISSED, "A").isalpha() for part in parts):
        return False
    *widths, last = map(len, parts)
    if len(widths) == 1:
        return last == widths[0] and last in (1, 5, 10)
    return len(set(widths)) == 1 and last <= widths[0]


class Tally:
    """One game, whose rounds may arrive in any order."""

    def __init__(self, name: str, notes: Notes) -> None:
        self.name = name
        self.next = 1  # The round after the one put in last.
        self._notes = notes
        self._rounds = bytearray()  # Indexed by round, with a place for those who count from 0.
        self._letters = {"": BLANK}  # The cells met so far, and what each stands for.
        self._kinds: dict[str, str] = {}  # Where each way of naming the winner was first met.
        self._jump = (0, 0, 0, 0)  # The last put out of order: the round due, first, end, line.
        self._farthest = (0, 0, 0)  # The put after the last gap: first, end, line.
        self._instead: dict[int, tuple[int, int]] = {}  # Round -> what stood in its place, where.

    def put(self, first: int, letters: str, line: int) -> None:
        end = first + len(letters)
        if end > limits.ROUNDS.most:
            check_rounds(end - 1, line)
        if first != self.next:
            due, met, met_end, where = self._jump
            if met > due and self.next == met_end and first == due + met_end - met:
                self._instead[due] = met, where
            self._jump = self.next, first, end, line
        if first > len(self._rounds):
            self._farthest = first, end, line
            self._rounds += bytes(first - len(self._rounds))
        elif taken := self._rounds[first:end].lstrip(ABSENT.encode()):
            twice = min(end, len(self._rounds)) - len(taken)
            raise UserError(
                f"round {twice} stands twice{self._of_group()}, the second time in line {line}; "
                "correct its number, or tell the games apart in a column headed group"
            )
        self._rounds[first:end] = letters.encode()
        self.next = end

    def outcome(self, cell: str, number: int, line: int) -> str:
        """The letter for the cell of one round."""
        if cell not in self._letters:
            self._letters[cell] = self._learn(cell, place(number, line, self.name))
        return self._letters[cell]

    def played(self, move_a: str, move_b: str, written: str, number: int, line: int) -> str:
        """The letter for two moves, which must agree with the one `written` beside them."""
        a, b = self._move(move_a, number, line), self._move(move_b, number, line)
        if not (a and b):
            return MISSED if written == BLANK and (move_a or move_b) else written
        letter = moves.outcome(a, b)
        if written not in (letter, BLANK, MISSED):
            raise UserError(
                f"the moves in {place(number, line, self.name)} contradict its outcome: "
                f"{shown(move_a)} against {shown(move_b)} gives {letter}, not {written}; "
                "correct one or the other"
            )
        return letter if written != MISSED else MISSED

    def game(self) -> Game:
        if "football pools" in self._kinds and "X" not in self._letters.values():
            raise self._numbers_refused(self._kinds["football pools"])
        text = self._rounds.decode()
        self._refuse_stray_number(text)
        if text.startswith(ABSENT):
            text = text[1:]
        elif text:
            self._notes.add("rounds numbered from 0 read as numbered from 1")
        # Sheets are numbered before the game, so empty rounds at the end were never played.
        listed, text = len(text), text.rstrip(BLANK + ABSENT)
        if 0 < len(text) < listed:
            self._notes.add(f"empty rounds after {len(text)}{self._of_group()} passed over", "end")
        for mark, what in (BLANK, "is empty"), (ABSENT, "is not listed"):
            if mark in text:
                first = text.index(mark) + 1
                self._notes.add(f"round {first}{self._of_group()} {what}: read as missed", what)
                self._notes.repeat(what, text.count(mark) - 1)
                text = text.replace(mark, MISSED)
        return Game(self.name, text)

    def _refuse_stray_number(self, text: str) -> None:
        """A mistyped number, as in 1, 2, 33, 4, would move its round and add missed ones."""
        strays = [stray for due, stray in self._instead.items() if text[due : due + 1] == ABSENT]
        first, end, line = self._farthest
        before = text[:first].rstrip(ABSENT)
        if end == len(text) and before and first - len(before) >= LONG_GAP * (end - first):
            strays.append((first, line))
        if strays:
            raise UserError(
                f"{place(*strays[0], self.name)} is out of step with the rounds around it; "
                "correct its number, or list the missed rounds with ?"
            )

    def _learn(self, cell: str, where: str) -> str:
        value = vocabulary.number(cell) if cell[0].isdigit() else None
        found = vocabulary.outcome(cell if value is None else str(value))
        if not found:
            if cell in ("0", "0.0", "3", "-1") and "sides" not in self._kinds:
                raise self._numbers_refused(f"{shown(cell)} in {where}")
            raise not_an_outcome(cell, where)
        letter, kind = found
        if kind != "neither side":
            # Among As and Bs, a lone W or 2 is a slip of the finger.
            self._kinds.setdefault(kind, f"{shown(cell)} in {where}")
            if len(self._kinds) > 1:
                both = " and ".join(self._kinds.values())
                raise UserError(f"{both} name the winner in different ways; {HOW_TO_WRITE}")
        if (cell := vocabulary.unremarked(cell) or cell).upper() != letter:
            word = shown(cell.capitalize() if cell.islower() else cell)[1:-1]
            self._notes.add(f"{word} read as {'missed' if letter == MISSED else letter}")
        return letter

    def _move(self, cell: str, number: int, line: int) -> str | None:
        move = vocabulary.meaning("move", cell)
        if cell and not move and vocabulary.meaning("neither side", cell) != MISSED:
            raise UserError(
                f"the value {shown(cell)} in {place(number, line, self.name)} is not a move; "
                "write Rock, Paper or Scissors, or R, P or S"
            )
        return move

    def _of_group(self) -> str:
        return f" in {shown(self.name)}" if self.name else ""

    @staticmethod
    def _numbers_refused(example: str) -> UserError:
        return UserError(
            f"the outcomes are numbers, such as {example}, and which of them is a draw is "
            f"unknown; {HOW_TO_WRITE}"
        )


class Tallies:
    """The games of one table, in the order met."""

    def __init__(self, notes: Notes) -> None:
        self.notes = notes
        self._by_name: dict[tuple[str, int], Tally] = {}
        self._by_cell: dict[tuple[str, int], Tally] = {}

    def get(self, cell: str, key: int = 0) -> Tally:
        """The game of this name, whatever its spacing or case. `key` parts games of one name."""
        if (cell, key) not in self._by_cell:
            name = _FORMULA_GUARD.sub("", one_line(cell[:1000]))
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
