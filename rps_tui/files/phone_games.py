"""Changing a phone's session, which the phone and the instructor may both be writing to.

Each writer locks the file for one change, reads it afresh, and merges. Nobody holds the lock for
longer, so neither has to go on in a file of their own.
"""

import errno
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from rps_tui.errors import UserError
from rps_tui.files import disk, sessions
from rps_tui.game.session import Received, Session, Undone

_LOCK_SECONDS = 2
_ATTEMPTS = 3
_BUSY = "another program is writing the file"
_SAME_ENDING = 5  # Rounds. Two different endings agree on so many once in 243 times.


class _FileChanged(Exception):
    """An editor, which takes no lock, saved the file while we were writing ours."""


def lock_path(path: Path) -> Path:
    """Return the hidden file that stands for the right to write the session at `path`."""
    name = os.fsencode(path.name)
    fits = len(name) < 200  # A file's name may be as long as the system allows.
    return path.with_name(f".{path.name if fits else zlib.crc32(name)}.lock")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold a session's lock, after a short wait for it if need be."""
    from filelock import FileLock, Timeout  # The first frame comes sooner without it.

    try:
        with FileLock(lock_path(path), timeout=_LOCK_SECONDS):
            yield
    except Timeout:
        raise OSError(errno.EBUSY, _BUSY) from None


def update(path: Path, change: Callable[[Session], Session]) -> Session:
    """Apply `change` to the session on disk, and return the result once that is on disk."""
    with locked(path):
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
        disk.write_whole(path, [sessions.dumps(after)], check_unchanged)
    return after


def with_outcomes(session: Session, outcomes: str) -> Session:
    """Return the session with these outcomes, and the rounds that they replace in `undone`."""
    kept = _rounds_in_common(session.outcomes, outcomes)
    return _add_undone(replace(session, outcomes=outcomes), kept, session.outcomes[kept:])


def merge(corrected: Session, common: str, tapped: str) -> Session:
    """Join a correction and a phone's taps, which both started from the outcomes `common`.

    The correction always stands. If it only mended earlier rounds, the taps follow it. If it
    added or removed rounds at the end, it may already hold those rounds: it has overtaken the
    taps, and they go to `undone`.
    """
    kept = _rounds_in_common(common, tapped)
    taken_back, added = common[kept:], tapped[kept:]
    now = corrected.outcomes
    if _ends_at_the_same_round(common, now) and now.endswith(taken_back):
        return with_outcomes(corrected, now.removesuffix(taken_back) + added)
    return _add_undone(corrected, min(kept, corrected.n), added)


def merge_edit(on_disk: Session, before: Session, after: Session) -> Session:
    """Apply the instructor's edit, from `before` to `after`, to a session that has moved on."""
    settings = {
        name: getattr(after, name)
        for name in ("name", "planned", "prior", "truth")
        if getattr(after, name) != getattr(before, name)
    }
    undone = [run for run in on_disk.undone if run in after.undone or run not in before.undone]
    undone += [run for run in after.undone if run not in before.undone]
    merged = replace(on_disk, **settings, undone=tuple(undone))
    if after.outcomes == before.outcomes:
        return merged
    return merge(replace(merged, outcomes=after.outcomes), before.outcomes, on_disk.outcomes)


def checksum(outcomes: str) -> str:
    return f"{zlib.crc32(outcomes.encode()):08x}"


def phone_owns(session: Session) -> bool:
    """Say whether a phone may replace the rounds: nobody has taken the game, or edited them."""
    return session.received is not None and session.received.checksum == checksum(session.outcomes)


def owned_by(session: Session, *, phone: bool) -> Session:
    """Return the session with its present rounds marked as the phone's, or as the laptop's."""
    mark = checksum(session.outcomes) if phone else None
    return replace(session, received=replace(session.received or Received(), checksum=mark))


def take(path: Path) -> None:
    """Make the laptop the owner of a phone's game."""
    update(path, lambda session: owned_by(session, phone=False))


def continues(session: Session, outcomes: str) -> bool:
    """Say whether a pasted line of the same name can only be this phone's game, early or late."""
    shorter, longer = sorted((session.outcomes, outcomes), key=len)
    return session.phone is not None and longer.startswith(shorter)


def complete(path: Path, outcomes: str) -> Session:
    """Add to a phone's session the rounds that a pasted line has beyond it. None is replaced."""

    def change(session: Session) -> Session:
        if not continues(session, outcomes):
            raise UserError("this game has just changed, and differs from the line. Paste it again")
        return replace(session, outcomes=max(session.outcomes, outcomes, key=len))

    with disk.naming_errors(path):
        return update(path, change)


def _rounds_in_common(one: str, other: str) -> int:
    """Count the rounds before the first difference."""
    differences = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def _ends_at_the_same_round(before: str, after: str) -> bool:
    if len(before) == len(after):
        return True
    # A round was put in or taken out further back, and the latest ones only moved.
    only_the_end_changed = before.startswith(after) or after.startswith(before)
    return not only_the_end_changed and before[-_SAME_ENDING:] == after[-_SAME_ENDING:]


def _add_undone(session: Session, after: int, outcomes: str) -> Session:
    """Record rounds that the game does not hold, as part of the last run if they adjoin it."""
    if not outcomes or session.outcomes.startswith(outcomes, after):
        return session
    runs = list(session.undone)
    if runs and session.n == after and runs[-1].after == after + len(outcomes):
        outcomes += runs.pop().outcomes
    return replace(session, undone=(*runs, Undone(after, outcomes)))
