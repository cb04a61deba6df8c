"""Keeps one game safe on disk while it is being logged."""

import errno
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from rps_tui.errors import UserError
from rps_tui.game.session import Session
from rps_tui.storage import files, sessions
from rps_tui.storage.games import GameFile


class Autosaver:
    """Nothing is written or locked until the first `save`.

    A file is replaced only while we hold its lock and it is as we last saw it. Otherwise someone
    else has rounds in it, and ours go to a new file beside it. The lock is the system's, so it
    ends with the process, however that ends.
    """

    def __init__(self, folder: Path, path: Path | None = None, stem: str | None = None) -> None:
        self.path = path and path.resolve()
        self.problem: str | None = None  # Why the last save failed.
        self.moved_from: Path | None = None
        self._sheet: Path | None = None
        self.folder, self._stem = folder, stem
        self._seen: bytes | None = None
        self._lock: BaseFileLock | None = None

    @classmethod
    def of(cls, source: GameFile) -> "Autosaver":
        """A session goes on in its file; a sheet, which is never written to, in one beside it."""
        assert source.path is not None
        folder, stem = source.path.absolute().parent, source.path.stem
        if source.session_bytes is None:
            autosaver = cls(folder, stem=stem)
            autosaver._sheet = source.path.absolute()
        else:
            autosaver = cls(folder, source.path, stem)
            autosaver._seen = source.session_bytes
        return autosaver

    @property
    def origin(self) -> Path | None:
        """The file that holds the game: its session, or the sheet until there is one."""
        return self.path or self._sheet

    def save(self, session: Session) -> None:
        """Never raises: a failure is left in `problem`, and the next save tries again."""
        data = sessions.dumps(session)
        try:
            files.write_whole(self._claim(), [data])
        except OSError as error:
            self.problem = files.describe_error(error)
        else:
            self._seen, self.problem = data, None

    def close(self) -> None:
        if self._lock is not None:
            with suppress(OSError):  # Tidiness only: a lock file that stays behind blocks nobody.
                Path(self._lock.lock_file).unlink()
            self._lock.release()
            self._lock = None

    def _claim(self) -> Path:
        if self.path is not None:
            self._lock = self._lock or _lock(self.path)
            if self._lock and _contents(self.path) in (self._seen, None):
                return self.path
            self.close()
            self.moved_from, self._stem, self.path = self.path, self.path.stem, None
        stem = self._stem or f"rps-{datetime.now():%Y-%m-%d-%H%M}"
        for path in files.unused_paths(self.folder, stem, ".json"):
            self._lock = _lock(path)
            if self._lock and not path.exists():
                self.path, self._seen = path, None
                return path
            self.close()
        raise OSError(errno.EEXIST, "no free file name")


def start_saving_at(place: Path, session: Session, stem: str | None = None) -> Autosaver:
    """Save in a folder, or under a .json name that is not taken."""
    with files.naming_errors(place):
        if place.is_dir():
            autosaver = Autosaver(place.absolute(), stem=stem)
        elif place.suffix.lower() != ".json":
            raise UserError("give a folder that exists, or a new name that ends in .json")
        elif place.exists():
            raise UserError("this file exists. Choose another name.")
        elif not place.parent.is_dir():
            raise UserError("its folder does not exist")
        else:
            autosaver = Autosaver(place.absolute().parent, place)
        autosaver.save(session)
        if autosaver.problem:
            autosaver.close()
            raise UserError(autosaver.problem)
    return autosaver


def _lock(path: Path) -> BaseFileLock | None:
    lock = FileLock(path.with_name(f".{path.name}.lock"), thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return None
    return lock


def _contents(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
