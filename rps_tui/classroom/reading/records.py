"""A record is one game as one file has it. A file or row that gave no game is `Unread`."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rps_tui.classroom.reading.likeness import Identity, opening_of
from rps_tui.files import disk
from rps_tui.game.session import Session, one_line
from rps_tui.sheets.opening import BadRow, GameFile
from rps_tui.sheets.phone_lines import PhoneLine

_CORRECTIONS_FOLLOWED = 10
_FIRST_ROUNDS = 10  # With fewer, a phone's rounds say little about whose game it is logging.


class Place(NamedTuple):
    """A file, or a row in it."""

    file: str  # From the class's folder, with forward slashes.
    row: str = ""
    entry: int = 1  # Tells apart equal rows of one file.


@dataclass(frozen=True, eq=False)
class Record:
    """One game as a session or a sheet's row has it, before any decision."""

    place: Place
    identity: Identity
    game: Session
    file: GameFile
    source: str  # For people: its file, and its row if the file holds several.
    name: str  # As its file gives it, without the " (2)" of a repeated name.
    order: int  # Its place in its file, from the oldest.
    notes: tuple[str, ...] = ()  # What the reader assumed or skipped.
    lines: tuple[PhoneLine, ...] = ()  # If a phone's page wrote it: its lines from all the files.

    @property
    def lasting_place(self) -> Place:
        """Its place. A game of lines has only its id, as its next line may be in another file."""
        only_lines = self.lines and not self.file.session_bytes
        return Place("", self.identity.game_id) if only_lines else self.place

    @property
    def is_served(self) -> bool:
        """Whether this is the session that our server keeps for a phone."""
        return bool(self.file.session_bytes) and self.game.is_served

    @property
    def is_new_phone(self) -> bool:
        """Whether this is a phone's game with so few rounds that it takes nothing from a copy."""
        return bool(self.identity.game_id) and self.game.n < _FIRST_ROUNDS

    def corrects(self, other: "Record") -> bool:
        """Say whether this session is a later state of another record.

        For example, `l` on a sheet's row makes a session that goes on from that row.
        """
        game, rounds = self.game, other.game.outcomes
        if (
            game.game_id
            and game.game_id == other.game.game_id
            and game.revision != other.game.revision
        ):
            return game.revision > other.game.revision
        if game.from_sheet == rounds and other.game.from_sheet is None:
            return True
        held = any(earlier.startswith(rounds) for earlier in self.earlier_outcomes)
        return held and not game.outcomes.startswith(rounds)

    @cached_property
    def earlier_outcomes(self) -> list[str]:
        """Its rounds before each correction, latest first: ["AXB"] if B was undone to leave AX."""
        outcomes, earlier = self.game.outcomes, []
        for run in reversed(self.game.undone[-_CORRECTIONS_FOLLOWED:]):
            outcomes = outcomes[: run.after] + run.outcomes + outcomes[run.after :]
            earlier.append(outcomes)
        return earlier

    @cached_property
    def earlier_identities(self) -> list[Identity]:
        """Its identity before each correction, and that of any sheet that it goes on from."""
        earlier = [self.identity._replace(opening=opening_of(o)) for o in self.earlier_outcomes]
        if self.game.from_sheet:
            on_sheet = opening_of(self.game.from_sheet)
            earlier += [Identity(self.identity.name, on_sheet), Identity("", on_sheet)]
        return earlier


@dataclass(frozen=True)
class Unread:
    """A file that gave no games, or one bad row of a file that gave others."""

    id: Place
    file: GameFile
    row: BadRow | None = None
    left_out: bool = False

    @property
    def name(self) -> str:
        return one_line(self.row.name if self.row else Path(self.id.file).name)

    @property
    def why(self) -> str:
        """What is wrong, without the file's name."""
        return self.row.message if self.row else self.file.why

    @property
    def message(self) -> str:
        if self.row is None:
            return self.file.error or ""
        where = disk.display_path(self.file.path) if self.file.path else "stdin"
        return f"{where}: {self.row.message}"


def relative_path(path: Path | None, folder: Path) -> str:
    """Return a file's path from a class's folder, or "-" for standard input."""
    if path is None:
        return "-"
    if path.parent == folder:  # Nearly always, and far quicker.
        return path.name
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # On Windows, a file on another drive.
        return path.absolute().as_posix()
