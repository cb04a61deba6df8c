"""Gives each game, bad row and bad file of a class its identity."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rps_tui.analysis.groups import GroupId
from rps_tui.game.session import Session, one_line
from rps_tui.storage import files
from rps_tui.storage.games import BadRow, GameFile


@dataclass(frozen=True, eq=False)
class Entry:
    """One game as its file has it, before any decision."""

    id: GroupId
    game: Session
    file: GameFile
    source: str  # For people: its file, and its row if the file holds several.
    given_name: str  # Without the " (2)" that a repeated name gets.
    order: int  # Its place in its file, from the oldest.


@dataclass(frozen=True)
class Unread:
    """A file that gave no games, or one bad row of a file that gave others."""

    id: GroupId
    file: GameFile
    row: BadRow | None = None

    @property
    def name(self) -> str:
        return one_line(self.row.name if self.row else Path(self.id.file).name)

    @property
    def text(self) -> str:
        """A bad row's rounds as typed, by which it is known until someone edits it."""
        return self.row.text[:1000] if self.row else ""

    @property
    def message(self) -> str:
        if self.row is None:
            return self.file.error or ""
        where = files.display_path(self.file.path) if self.file.path else "stdin"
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
    ids = _row_ids(file, whole)
    for row in file.bad_rows:
        yield Unread(ids[row.order], file, row)
    for game, origin in zip(file.games, file.origins, strict=True):
        source = f"{shown}, entry {origin.order + 1}" if len(ids) > 1 else shown
        yield Entry(ids[origin.order], game, file, source, origin.name or game.name, origin.order)


def _row_ids(file: GameFile, whole: GroupId) -> dict[int, GroupId]:
    """Each row's identity, by its order. Bad rows count, so that mending one moves no other."""
    if file.session_bytes is not None:
        return {0: whole}  # A session may be renamed, and is still the same group.
    rows = [(origin.order, origin.name) for origin in file.origins]
    rows += [(row.order, row.name) for row in file.bad_rows]
    # An unnamed game is called after its file, and gains a number when a second one arrives.
    stem = Path(whole.file).stem
    seen: Counter[str] = Counter()
    ids = {}
    for order, given in sorted(rows):
        name = "" if given in (stem, f"{stem} 1") else given
        seen[name] += 1
        ids[order] = GroupId(whole.file, name, seen[name])
    return ids
