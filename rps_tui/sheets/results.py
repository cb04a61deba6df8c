"""What the reader is told, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass

from rps_tui.errors import UserError
from rps_tui.game.session import Session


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
class Origin:
    """Where a game stands in its file."""

    name: str  # As the file gives it. A repeated name gets " (2)" only in the game itself.
    order: int  # From 0, oldest first: a form that is sorted newest first counts from its end.
    named: bool = True  # False where the name is only the file's, or was given for a paste.


@dataclass(frozen=True)
class BadRow:
    """A group whose rounds could not be read, in a file whose other groups could."""

    name: str
    line: int
    text: str  # Its rounds as they were typed, for someone to correct.
    message: str
    order: int  # In the same count as `Origin.order`.
    named: bool = True  # As in `Origin`.


@dataclass(frozen=True)
class Reading:
    """One way to read a sheet, and the games that it gives."""

    description: str
    options: ReadOptions
    games: tuple[Session, ...]  # Never empty.
    origins: tuple[Origin, ...] = ()  # One for each game.
    bad_rows: tuple[BadRow, ...] = ()
    notes: tuple[str, ...] = ()  # What was assumed.


class AmbiguousSheet(UserError):
    """The sheet's games depend on a choice that only its user can make.

    There may be a single reading, when the choice is between it and mending the sheet.
    """

    def __init__(self, doubt: str, readings: Sequence[Reading]) -> None:
        choices = (f"{_command_line(r.options)} for {r.description}" for r in readings)
        super().__init__(f"{doubt}. Add {', or '.join(choices)}")
        self.doubt = doubt
        self.readings = tuple(readings)


def _command_line(options: ReadOptions) -> str:
    # Double quotes are the only ones that every shell understands.
    plain = str.maketrans("", "", "-_=,.")
    return " ".join(p if p.translate(plain).isalnum() else f'"{p}"' for p in options.flags())
