"""The reader's options, and the values that it returns."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rps_tui import wording
from rps_tui.errors import UserError
from rps_tui.game.session import Session
from rps_tui.sheets.phone_lines import PhoneLine

ROLES = ("outcome", "group", "round", "a", "b")
_ROLE = re.compile(rf"(?:^|,)\s*({'|'.join(ROLES)})\s*=", re.I)


@dataclass(frozen=True)
class ReadOptions:
    """The text of `--lines` and `--columns`, which settle how a sheet is read."""

    lines: str | None = None  # "groups" or "rounds".
    columns: str | None = None  # Such as "outcome=Result,group=2".

    def flags(self) -> list[str]:
        """Return the command-line arguments that give these options."""
        given = {"--lines": self.lines, "--columns": self.columns}
        return [part for flag, value in given.items() if value for part in (flag, value)]


NO_OPTIONS = ReadOptions()


@dataclass(frozen=True)
class Choice:
    """ReadOptions with `--columns` parsed, which is the form that the reader works with."""

    lines: str | None = None
    columns: tuple[tuple[str, str], ...] = ()  # A role, and a column's heading or number.

    @staticmethod
    def of(options: ReadOptions) -> "Choice":
        before, *pairs = _ROLE.split(options.columns or "")
        if before:
            raise UserError("--columns takes outcome=H,group=H,round=H, or a=H,b=H for the moves")
        roles, names = map(str.lower, pairs[::2]), map(str.strip, pairs[1::2])
        return Choice(options.lines, tuple(zip(roles, names, strict=True)))

    def options(self) -> ReadOptions:
        return ReadOptions(self.lines, ",".join(map("=".join, self.columns)) or None)


@dataclass(frozen=True)
class Origin:
    """Where a game comes from in its file."""

    name: str  # As the file gives it. A repeated name gets " (2)" only in the game itself.
    order: int  # From 0, oldest first: a form that is sorted newest first counts from its end.
    named: bool = True  # False where the name is only the file's, or was given for a paste.
    lines: tuple[PhoneLine, ...] = ()  # For a game from a phone's page: all its lines in the file.


@dataclass(frozen=True)
class BadRow:
    """A group whose rounds could not be read, in a file whose other groups could."""

    name: str
    line: int
    text: str  # Its rounds as they were typed, for someone to correct.
    message: str
    order: int  # In the same count as `Origin.order`.
    named: bool = True  # As in `Origin`.
    line_id: str = ""  # For a line from a phone's page: its game's id...
    version: int = 0  # ...and its `v`. A good line with this version or a later one replaces it.


@dataclass(frozen=True)
class Reading:
    """One way to read a sheet, and the games that it gives."""

    choice: Choice
    games: tuple[Session, ...]  # Never empty.
    origins: tuple[Origin, ...]  # One for each game.
    bad_rows: tuple[BadRow, ...]
    notes: tuple[str, ...]  # What was assumed.

    @property
    def description(self) -> str:
        """The games in a few words, such as `3 groups` or `one game of 100 rounds`."""
        if len(self.games) + len(self.bad_rows) == 1:
            return f"one game of {wording.count(self.games[0].n, 'round')}"
        a_line_each = ", one a line" if self.choice.lines == "groups" else ""
        return f"{len(self.games) + len(self.bad_rows):,} groups{a_line_each}"

    @property
    def options(self) -> ReadOptions:
        return self.choice.options()


@dataclass(frozen=True)
class ColumnTop:
    """A column's heading and first cells, which are shown when the user is asked about it."""

    name: str  # What `--columns` calls it.
    heading: str
    cells: tuple[str, ...]


class AmbiguousSheet(UserError):
    """A sheet can be read in more than one way, so the user must choose.

    `readings` are the likely answers. For a table, the user may instead give roles to its
    `columns`, and `read` then tries that choice.
    """

    def __init__(
        self,
        why: str,
        readings: Sequence[Reading],
        columns: Sequence[ColumnTop],
        read: Callable[[Choice], Reading],
        where: str = "",
    ) -> None:
        self.why, self.where, self.read = why, where, read
        self.readings, self.columns = tuple(readings), tuple(columns)
        choices = (f"{_command_line(r.options)} for {r.description}" for r in readings)
        super().__init__(f"{self.doubt}. Add {', or '.join(choices)}")

    @property
    def doubt(self) -> str:
        """What is unclear, after the file's name if there is one."""
        return f"{self.where}: {self.why}" if self.where else self.why

    def about(self, where: str) -> "AmbiguousSheet":
        """Return the same question, with the file's name at its start."""
        return AmbiguousSheet(self.why, self.readings, self.columns, self.read, where)


def _command_line(options: ReadOptions) -> str:
    # Double quotes are the only ones that every shell understands.
    plain = str.maketrans("", "", "-_=,.")
    return " ".join(p if p.translate(plain).isalnum() else f'"{p}"' for p in options.flags())
