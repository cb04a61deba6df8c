"""What the reader is told, and what it gives back."""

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
        """The command-line arguments that give these options."""
        given = {"--lines": self.lines, "--columns": self.columns}
        return [part for flag, value in given.items() if value for part in (flag, value)]


NO_OPTIONS = ReadOptions()


@dataclass(frozen=True)
class Choice:
    """ReadOptions as a value, which is how the reader and its dialog pass them on."""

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
    """Where a game stands in its file."""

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
        """What the games are, in a few words."""
        if len(self.games) + len(self.bad_rows) == 1:
            return f"one game of {wording.count(self.games[0].n, 'round')}"
        a_line_each = ", one a line" if self.choice.lines == "groups" else ""
        return f"{len(self.games) + len(self.bad_rows):,} groups{a_line_each}"

    @property
    def options(self) -> ReadOptions:
        return self.choice.options()


@dataclass(frozen=True)
class ColumnTop:
    """The top of a table's column, for someone to say what it holds."""

    name: str  # What `--columns` calls it.
    heading: str
    cells: tuple[str, ...]


class AmbiguousSheet(UserError):
    """The sheet's games depend on a choice that only its user can make.

    `readings` are the likely answers. For a table, `read` tries any other roles for `columns`.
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
        """The same question, starting with the file's name."""
        return AmbiguousSheet(self.why, self.readings, self.columns, self.read, where)


def _command_line(options: ReadOptions) -> str:
    # Double quotes are the only ones that every shell understands.
    plain = str.maketrans("", "", "-_=,.")
    return " ".join(p if p.translate(plain).isalnum() else f'"{p}"' for p in options.flags())
