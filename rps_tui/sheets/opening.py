"""Opens games from a session, a score sheet, a stream or a folder."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from rps_tui import limits, wording
from rps_tui.errors import UserError
from rps_tui.files import disk, sessions
from rps_tui.files.autosave import Autosaver
from rps_tui.game.outcomes import MISSED
from rps_tui.game.session import Session
from rps_tui.sheets.results import NO_OPTIONS as NO_OPTIONS
from rps_tui.sheets.results import AmbiguousSheet as AmbiguousSheet
from rps_tui.sheets.results import BadRow as BadRow
from rps_tui.sheets.results import Choice as Choice
from rps_tui.sheets.results import ColumnTop as ColumnTop
from rps_tui.sheets.results import Origin as Origin
from rps_tui.sheets.results import Reading as Reading
from rps_tui.sheets.results import ReadOptions as ReadOptions

SUFFIXES = (".json", ".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".csv.zip")
CLASS_STEM = "rps-class"
BOARD_STEM = "rps-board"  # The board's own export often lands in the folder that it shows.
_JSON_OBJECT = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*["}]')
_NEVER_GAMES = (".html", ".md", ".ini", ".db")


@dataclass(frozen=True)
class GameFile:
    """The games that one file holds, or the error that it gave."""

    path: Path | None
    games: tuple[Session, ...] = ()
    notes: tuple[str, ...] = ()  # What the reader assumed.
    session_bytes: bytes | None = None  # For a session: the file as it was read.
    error: str | None = None  # The whole message, which starts with the file's name.
    why: str = ""  # With `error`: only its cause, without the file's name or the flags to add.
    question: AmbiguousSheet | None = None  # With `error`, where ReadOptions would settle it.
    origins: tuple[Origin, ...] = ()  # One for each game.
    bad_rows: tuple[BadRow, ...] = ()
    is_missing: bool = False  # With `error`: there is no such file.

    def autosaver(self) -> Autosaver:
        """Return the saver for going on with this file's first game."""
        assert self.path is not None
        return Autosaver.of(self.path, self.games[0], self.session_bytes)

    def summary(self) -> str:
        """Describe what was read, such as `3 groups, 100 rounds each`, followed by the notes."""
        lengths = sorted(game.n for game in self.games)
        if len(lengths) == 1:
            size = wording.count(lengths[0], "round")
        elif lengths[0] == lengths[-1]:
            size = f"{len(lengths):,} groups, {wording.count(lengths[0], 'round')} each"
        else:
            size = f"{len(lengths):,} groups, {lengths[0]:,} to {lengths[-1]:,} rounds"
        missed = sum(game.outcomes.count(MISSED) for game in self.games)
        size += f", {missed:,} missed" if missed else ""
        return "; ".join([size, *self.notes, *self._renamed()])

    def _renamed(self) -> list[str]:
        """Return a note if any game got a number because its name was taken."""
        pairs = zip(self.origins, self.games, strict=False)
        renamed = [(origin.name, game.name) for origin, game in pairs if origin.name != game.name]
        more = f" (and {len(renamed) - 1:,} like it)" if len(renamed) > 1 else ""
        return [f"another game named {old!r} kept as {new!r}{more}" for old, new in renamed[:1]]


def open_file(path: Path, options: ReadOptions = NO_OPTIONS) -> GameFile:
    """Return the games in a file, or raise a UserError, which may be an AmbiguousSheet."""
    return _or_raise(_attempt(path, options))


def open_stream(stream: BinaryIO, options: ReadOptions = NO_OPTIONS) -> GameFile:
    """Return the games on standard input."""
    return _or_raise(_attempt(stream, options))


def open_text(text: str, name: str, options: ReadOptions = NO_OPTIONS) -> GameFile:
    """Return the games in typed or pasted text. Unnamed games are called `name`."""
    from rps_tui.sheets.reader import read_text

    return _sheet(None, read_text(text, name, options))


def _or_raise(found: GameFile) -> GameFile:
    if found.error:
        raise found.question or UserError(found.error)
    return found


def _attempt(source: Path | BinaryIO, options: ReadOptions = NO_OPTIONS) -> GameFile:
    """Read a file or a stream. What goes wrong is returned in the GameFile, and not raised."""
    path = source if isinstance(source, Path) else None
    where = disk.display_path(path) if path else "stdin"
    try:
        data = disk.read(source) if isinstance(source, Path) else disk.read_stream(source)
        return _parse(data, path, options)
    except AmbiguousSheet as unnamed:
        question = unnamed.about(where)
        return GameFile(path, error=str(question), why=question.why, question=question)
    except (UserError, OSError) as error:
        why = disk.describe_error(error) if isinstance(error, OSError) else str(error)
        is_missing = isinstance(error, FileNotFoundError)
        return GameFile(path, error=f"{where}: {why}", why=why, is_missing=is_missing)


def _parse(data: bytes, path: Path | None, options: ReadOptions) -> GameFile:
    name = Path(path.name.removesuffix(".zip")).stem if path else "stdin"
    if path and is_class_file(path):
        raise UserError("it holds a class's settings, not a game. Give its folder instead.")
    if (path and path.suffix.lower() == ".json") or _JSON_OBJECT.match(data):
        session = sessions.loads(data)
        game = replace(session, name=session.name or name)
        origin = Origin(game.name, 0, named=bool(session.name))
        return GameFile(path, (game,), session_bytes=data, origins=(origin,))

    # Not at the top: the observer screen starts sooner without the sheet reader.
    from rps_tui.sheets.reader import read_sheet

    return _sheet(path, read_sheet(data, name, options))


def _sheet(path: Path | None, reading: Reading) -> GameFile:
    return GameFile(
        path, reading.games, reading.notes, origins=reading.origins, bad_rows=reading.bad_rows
    )


def is_class_file(path: Path) -> bool:
    """Say whether this is a class file, or a copy of one that a sync tool made."""
    return path.name.lower().startswith(CLASS_STEM) and path.suffix.lower() == ".json"


class FolderScanner:
    """Reads files and folders, and later rereads only what has changed. It never writes."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.paths = tuple(paths)
        self.skipped: tuple[Path, ...] = ()  # In a folder, but not a kind that holds games.
        self._known: dict[Path, tuple[object, GameFile]] = {}

    def read(
        self, options_for: Callable[[Path], ReadOptions] = lambda _: NO_OPTIONS
    ) -> tuple[GameFile, ...]:
        """Return each file's games or error. An unchanged file gives the same object again."""
        known = {}
        groups: set[object] = set()  # A phone's game counts once, however many files hold it.
        for path in self._files():
            options = options_for(path)
            try:
                status = path.stat()
                stamp: object = status.st_mtime_ns, status.st_ctime_ns, status.st_size, options
            except OSError:
                stamp = None
            if path in self._known and self._known[path][0] == stamp:
                found = self._known[path][1]
            else:
                found = _attempt(path, options)
            if found.is_missing and path not in self.paths:
                continue  # It has just left its folder, as a game does that its phone abandons.
            known[path] = stamp, found
            groups.update(game.game_id or object() for game in found.games)
            limits.GROUPS.check(len(groups))
        self._known = known
        return tuple(source for _, source in known.values())

    def _files(self) -> list[Path]:
        """List the files that may hold games, each once. With phones, this runs very often."""
        found: dict[Path, Path] = {}
        others = []
        for given in self.paths:
            with disk.naming_errors(given):
                real = given.resolve()
                if not given.is_dir():
                    found.setdefault(real, given)
                    continue
                with os.scandir(given) as listing:
                    # Not hidden files, nor the ones that Office keeps beside an open workbook.
                    entries = [e for e in listing if not e.name.startswith((".", "~$", BOARD_STEM))]
                for entry in sorted(entries, key=lambda e: wording.natural_order(e.name)):
                    path, name = given / entry.name, entry.name.lower()
                    if name.endswith(_NEVER_GAMES) or not entry.is_file():
                        continue
                    if name.endswith(SUFFIXES):
                        target = path.resolve() if entry.is_symlink() else real / entry.name
                        found.setdefault(target, path)
                    else:
                        others.append(path)
        self.skipped = tuple(others)
        return [path for path in found.values() if not is_class_file(path)]


def only_group(games: Sequence[Session], name: str) -> Session:
    """Return the one game with this name in any letter case, or raise a UserError."""
    found = [game for game in games if game.name == name] or [
        game for game in games if game.name.casefold() == name.strip().casefold()
    ]
    if len(found) > 1:
        raise UserError(
            f"{len(found)} groups are called {name!r}. Give only the file that you mean."
        )
    if not found:
        raise UserError(f"no group is called {name!r}. The groups are: {some_names(games)}")
    return found[0]


def some_names(games: Sequence[Session]) -> str:
    """Return the names of the first few games, for a message."""
    return ", ".join(game.name for game in games[:8]) + (", ..." if len(games) > 8 else "")


def unfinished_game(folder: Path) -> GameFile | None:
    """Return the latest session in the folder that was begun and is not finished."""
    try:
        candidates = [(p.stat(), p) for p in folder.glob("[!.]*.json") if p.is_file()]
    except OSError:
        return None
    for status, path in sorted(candidates, key=lambda pair: -pair[0].st_mtime)[:200]:
        # Someone else's huge JSON file must not hold up the start.
        if status.st_size < 1_000_000 and not (source := _attempt(path)).error:
            game = source.games[0]
            if (game.n or game.undone) and not game.finished:
                return source
    return None
