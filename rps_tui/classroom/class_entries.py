"""Lists the games, bad rows and bad files of a class, each with its place."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from rps_tui.classroom.groups import GroupId
from rps_tui.files import disk
from rps_tui.game.session import Session, one_line
from rps_tui.sheets.opening import BadRow, GameFile

_OPENING = 100  # Rounds.


@dataclass(frozen=True, eq=False)
class Entry:
    """One game as its file has it, before any decision."""

    place: GroupId
    game: Session
    file: GameFile
    source: str  # For people: its file, and its row if the file holds several.
    given_name: str  # Without the " (2)" that a repeated name gets.
    order: int  # Its place in its file, from the oldest.

    @property
    def opening(self) -> str:
        """The rounds by which the game is recognised."""
        return self.game.outcomes[:_OPENING]


@dataclass(frozen=True)
class Unread:
    """A file that gave no games, or one bad row of a file that gave others."""

    id: GroupId
    file: GameFile
    row: BadRow | None = None
    left_out: bool = False

    @property
    def name(self) -> str:
        return one_line(self.row.name if self.row else Path(self.id.file).name)

    @property
    def message(self) -> str:
        if self.row is None:
            return self.file.error or ""
        where = disk.display_path(self.file.path) if self.file.path else "stdin"
        return f"{where}: {self.row.message}"


def file_id(path: Path | None, folder: Path) -> GroupId:
    """The identity of a whole file: its path from the class's folder."""
    if path is None:
        return GroupId("-")
    try:
        return GroupId(Path(os.path.relpath(path, folder)).as_posix())
    except ValueError:  # On Windows, a file on another drive.
        return GroupId(path.absolute().as_posix())


def entries_of(file: GameFile, folder: Path) -> Iterator[Entry | Unread]:
    """What a file holds: its bad rows first, then its games in the file's order."""
    whole = file_id(file.path, folder)
    if file.error:
        yield Unread(whole, file)
        return
    shown = one_line(whole.file) if file.path else "stdin"
    stem, seen = Path(whole.file).stem, Counter[str]()

    def place(name: str) -> GroupId:
        seen[name] += 1
        return GroupId(whole.file, name, seen[name])

    for row in file.bad_rows:  # Each is known by its text, until someone edits that.
        yield Unread(place(f"{row.name}: {row.text[:1000]}"), file, row)
    # A session may be renamed, and an unnamed game gains a number when a second one arrives.
    places = {
        o.order: place("" if file.session_bytes or o.name in (stem, f"{stem} 1") else o.name)
        for o in sorted(file.origins, key=lambda origin: origin.order)
    }
    several = len(file.games) + len(file.bad_rows) > 1
    for game, o in zip(file.games, file.origins, strict=True):
        source = f"{shown}, entry {o.order + 1}" if several else shown
        yield Entry(places[o.order], game, file, source, o.name or game.name, o.order)


def without_naming_notes(file: GameFile) -> GameFile:
    """Drop the reader's notes on repeated names, since a class names such games itself."""
    notes = tuple(note for note in file.notes if not note.startswith("another game named"))
    return file if notes == file.notes else replace(file, notes=notes)
