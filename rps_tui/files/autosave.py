"""Saving one game after every change, without ever replacing someone else's rounds."""

import errno
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from rps_tui.errors import UserError
from rps_tui.files import disk, phone_games, sessions
from rps_tui.game import turns
from rps_tui.game.session import Session

if TYPE_CHECKING:
    from filelock import BaseFileLock


class Autosaver:
    """Saves one game to its session file. Nothing is written or locked until the first `save`.

    A file is replaced only while we hold its lock and it is as we last saw it. Otherwise someone
    else has rounds in it, and ours go to a new file beside it. The lock is the system's, so it
    ends with the process, however that ends.

    A phone's game is shared with its phone instead: each save changes only what was edited in the
    file as it is then, and `reload` fetches the result.
    """

    def __init__(self, folder: Path, path: Path | None = None, stem: str | None = None) -> None:
        self.path = path and path.resolve()
        self.problem: str | None = None  # Why the last save failed.
        self.moved_from: Path | None = None  # The file that someone else was found to be using.
        self._sheet: Path | None = None
        self.folder, self._stem = folder, stem
        self._seen: bytes | None = None
        self._lock: BaseFileLock | None = None
        self._phone_game: Session | None = None  # If it is one: as the caller last had it.

    @classmethod
    def of(cls, path: Path, game: Session, session_bytes: bytes | None) -> "Autosaver":
        """Return the saver for an opened game: to its file or, for a sheet, to one beside it."""
        folder, stem = path.absolute().parent, path.stem
        if session_bytes is None:
            autosaver = cls(folder, stem=stem)
            autosaver._sheet = path.absolute()
        else:
            autosaver = cls(folder, path, stem)
            autosaver._seen = session_bytes
            if game.game_id is not None:
                autosaver._phone_game = game
        return autosaver

    @property
    def origin(self) -> Path | None:
        """The file that holds the game: its session, or the sheet until there is one."""
        return self.path or self._sheet

    def save(self, session: Session) -> None:
        """Write the session. A failure is left in `problem`, and the next save tries again."""
        if self._phone_game is not None:
            self._change_shared_file(self._phone_game, session)
            return
        data = sessions.dumps(session)
        try:
            disk.write_whole(self._claim(), [data])
        except OSError as error:
            self.problem = disk.describe_error(error)
        else:
            self._seen, self.problem = data, None

    def reload(self) -> Session | None:
        """Return a phone's game if the file has moved on. The caller must then go on from it."""
        if self._phone_game is None or self.path is None or self.problem:
            return None
        try:
            on_disk = sessions.loads(disk.read(self.path))
        except (OSError, UserError):  # The next save will report it.
            return None
        if on_disk == self._phone_game:
            return None
        self._phone_game = on_disk
        return on_disk

    def close(self) -> None:
        """Let others write the file."""
        if self._lock is not None:
            with suppress(OSError):  # Tidiness only: a lock file that stays behind blocks nobody.
                Path(self._lock.lock_file).unlink()
            self._lock.release()
            self._lock = None

    def _change_shared_file(self, before: Session, after: Session) -> None:
        assert self.path is not None
        try:
            phone_games.update(self.path, lambda now: turns.with_edit(now, before, after))
        except OSError as error:
            self.problem = disk.describe_error(error)
        except UserError as error:
            self.problem = str(error)
        else:
            self._phone_game, self.problem = after, None

    def _claim(self) -> Path:
        """Lock and return the file to write: the present one if it is ours, else a new one."""
        if self.path is not None:
            self._lock = self._lock or _lock(self.path)
            if self._lock and _contents(self.path) in (self._seen, None):
                return self.path
            self.close()
            self.moved_from, self._stem, self.path = self.path, self.path.stem, None
        stem = self._stem or f"rps-{datetime.now():%Y-%m-%d-%H%M}"
        for path in disk.unused_paths(self.folder, stem, ".json"):
            self._lock = _lock(path)
            if self._lock and not path.exists():
                self.path, self._seen = path, None
                return path
            self.close()
        raise OSError(errno.EEXIST, "no free file name")


def start_saving_at(place: Path, session: Session, stem: str | None = None) -> Autosaver:
    """Save a session in a folder or under a new .json name, and return its saver."""
    with disk.naming_errors(place):
        disk.check_name(place)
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


def _lock(path: Path) -> "BaseFileLock | None":
    """Take a session's lock, or return None if someone else has it."""
    from filelock import FileLock, Timeout  # The first frame comes sooner without it.

    lock = FileLock(phone_games.lock_path(path), thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return None
    return lock


def _contents(path: Path) -> bytes | None:
    try:
        return disk.read(path)
    except FileNotFoundError:
        return None
    except UserError:  # It has grown past the limit, so it is not what we wrote.
        return b""
