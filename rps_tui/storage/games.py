"""Opening games: a session, a score sheet, a stream, or folders of them."""

import codecs
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from rps_tui import limits, wording
from rps_tui.errors import UserError
from rps_tui.game.outcomes import MISSED
from rps_tui.game.session import Session
from rps_tui.storage import files, sessions

SUFFIXES = (".json", ".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")
BOARD_STEM = "rps-board"  # The board's own export often lands in the folder that it shows.
_NEVER_GAMES = (".html", ".md", ".ini", ".db")


@dataclass(frozen=True)
class GameFile:
    """What one file gave: games, or a reason why not."""

    path: Path | None
    games: tuple[Session, ...] = ()
    notes: tuple[str, ...] = ()
    session_bytes: bytes | None = None  # For a session: the file as it was read.
    error: str | None = None

    def summary(self) -> str:
        """What was read, so that a misread would be noticed."""
        lengths = sorted(game.n for game in self.games)
        if len(lengths) == 1:
            size = wording.count(lengths[0], "round")
        elif lengths[0] == lengths[-1]:
            size = f"{len(lengths):,} groups, {wording.count(lengths[0], 'round')} each"
        else:
            size = f"{len(lengths):,} groups, {lengths[0]:,} to {lengths[-1]:,} rounds"
        missed = sum(game.outcomes.count(MISSED) for game in self.games)
        return "; ".join([size + (f", {missed:,} missed" if missed else ""), *self.notes])


def open_file(path: Path) -> GameFile:
    with files.naming_errors(path):
        return _parse(files.read(path), path)


def open_stream(stream: BinaryIO) -> GameFile:
    with files.naming_errors("stdin"):
        return _parse(files.read_stream(stream), None)


def open_text(text: str, name: str) -> GameFile:
    """Typed or pasted outcomes."""
    from rps_tui.storage.sheets import read_text

    reading = read_text(text, name)
    return GameFile(None, reading.games, reading.notes)


def _parse(data: bytes, path: Path | None) -> GameFile:
    name = path.stem if path else "stdin"
    named_json = path is not None and path.suffix.lower() == ".json"
    if named_json or data.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{"):
        session = sessions.loads(data)
        return GameFile(path, (replace(session, name=session.name or name),), session_bytes=data)

    # Not at the top: the observer screen starts sooner without the sheet reader.
    from rps_tui.storage.sheets import read_sheet

    reading = read_sheet(data, name)
    return GameFile(path, reading.games, reading.notes)


class FolderScanner:
    """Files and folders, read again only where they have changed. Nothing is written or locked."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.paths = tuple(paths)
        self.passed_over: tuple[Path, ...] = ()  # In a folder, but not a kind that holds games.
        self._known: dict[Path, tuple[object, GameFile]] = {}

    def read(self) -> tuple[GameFile, ...]:
        known, groups = {}, 0
        for path in self._files():
            try:
                status = path.stat()
                stamp: object = status.st_mtime_ns, status.st_ctime_ns, status.st_size
            except OSError:
                stamp = None
            if path in self._known and self._known[path][0] == stamp:
                known[path] = self._known[path]
            else:
                known[path] = stamp, _attempt(path)
            groups += len(known[path][1].games)
            limits.GROUPS.check(groups)
        self._known = known
        return tuple(source for _, source in known.values())

    def _files(self) -> list[Path]:
        found: dict[Path, Path] = {}
        others = []
        for given in self.paths:
            with files.naming_errors(given):
                if not given.is_dir():
                    found.setdefault(given.resolve(), given)
                    continue
                for path in sorted(given.iterdir(), key=lambda p: wording.natural_order(p.name)):
                    # Hidden files, and the ones that Office keeps beside an open workbook.
                    if path.name.startswith((".", "~$", BOARD_STEM)) or not path.is_file():
                        continue
                    if path.suffix.lower() in SUFFIXES:
                        found.setdefault(path.resolve(), path)
                    elif path.suffix.lower() not in _NEVER_GAMES:
                        others.append(path)
        self.passed_over = tuple(others)
        return list(found.values())


def _attempt(path: Path) -> GameFile:
    try:
        return open_file(path)
    except UserError as error:
        return GameFile(path, error=str(error))


def only_group(games: Sequence[Session], name: str) -> Session:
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
    return ", ".join(game.name for game in games[:8]) + (", ..." if len(games) > 8 else "")


def unfinished_game(folder: Path) -> GameFile | None:
    """The latest session in the folder that was begun and is not finished."""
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
