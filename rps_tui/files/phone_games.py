"""Changes a phone's session on disk. Phones, the board and a text editor may all be writing it.

Each of our writers locks the file, reads it afresh, and changes only its own fields.
"""

import errno
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from rps_tui.files import disk, sessions
from rps_tui.game import pasted_lines, turns
from rps_tui.game.session import Session

_LOCK_SECONDS = 2
_ATTEMPTS = 3
_BUSY = "another program is writing the file"


class _FileChanged(Exception):
    """An editor, which takes no lock, saved the file while we were writing ours."""


def lock_path(path: Path) -> Path:
    """Return the hidden file that stands for the right to write the session at `path`."""
    name = os.fsencode(path.name)
    fits = len(name) < 200  # A file's name may be as long as the system allows.
    return path.with_name(f".{path.name if fits else zlib.crc32(name)}.lock")


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Hold a session's lock, after a short wait for it if need be."""
    from filelock import FileLock, Timeout  # The first frame comes sooner without it.

    try:
        with FileLock(lock_path(path), timeout=_LOCK_SECONDS):
            yield
    except Timeout:
        raise OSError(errno.EBUSY, _BUSY) from None


def update(path: Path, change: Callable[[Session], Session]) -> Session:
    """Apply `change` to the session on disk, and return the result once that is on disk."""
    path.stat()  # Taking the lock would make a missing folder anew.
    with _locked(path):
        for _ in range(_ATTEMPTS):
            with suppress(_FileChanged):
                return _update_once(path, change)
    raise OSError(errno.EBUSY, _BUSY)


def _update_once(path: Path, change: Callable[[Session], Session]) -> Session:
    def check_unchanged() -> None:
        if disk.read(path) != data:
            raise _FileChanged

    before = sessions.loads(data := disk.read(path))
    if (after := change(before)) != before:
        after = replace(after, revision=max(after.revision, before.revision + 1))
        disk.write_whole(path, [sessions.dumps(after)], check_unchanged)
    return after


def take(path: Path) -> None:
    """Make the laptop the owner of a phone's game."""
    update(path, turns.taken)


def add_line(path: Path, line: Session) -> Session:
    """Save what a pasted line adds to a phone's game, and return the game as it then is."""
    with disk.naming_errors(path):
        return update(path, lambda session: pasted_lines.with_line(session, line))
