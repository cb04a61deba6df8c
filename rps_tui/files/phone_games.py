"""Changing a phone's session, whose rounds belong either to the phone or to the laptop.

Each writer locks the file, reads it afresh, and changes only its own fields. The phone leaves a
checksum of the rounds, so any other change to them, even in an editor, takes the game from it.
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
        after = replace(after, taps=max(after.taps, before.taps + 1))
        disk.write_whole(path, [sessions.dumps(after)], check_unchanged)
    return after


def _checksum(outcomes: str) -> str:
    return f"{zlib.crc32(outcomes.encode()):08x}"


def phone_owns(session: Session) -> bool:
    """Say whether a phone may replace the rounds: nobody has taken the game, or edited them."""
    had = session.received
    return had is not None and not had.taken and had.checksum == _checksum(session.outcomes)


def owned_by(session: Session, *, phone: bool) -> Session:
    """Return the session with its present rounds marked as the phone's, or as the laptop's."""
    had = session.received or Received()
    checksum = _checksum(session.outcomes) if phone else had.checksum
    return replace(session, received=replace(had, checksum=checksum, taken=not phone))


def rounds_when_taken(session: Session, rounds: str) -> str:
    """Return the start of a phone's rounds that the laptop's edit began from.

    The phone cannot know: an editor may have saved over rounds that were acknowledged long ago.
    If the checksum fits no start, only what the session still holds is certain.
    """
    checksum = (session.received or Received()).checksum
    starts = (rounds[:n] for n in range(len(rounds), -1, -1))
    return next((start for start in starts if _checksum(start) == checksum), session.outcomes)


def take(path: Path) -> None:
    """Make the laptop the owner of a phone's game."""
    update(path, lambda session: owned_by(session, phone=False))


def with_edit(on_disk: Session, before: Session, after: Session) -> Session:
    """Apply the instructor's edit, from `before` to `after`, to a session that may have moved on.

    An edit of the rounds takes the game. What the phone added meanwhile is set aside.
    """
    settings = {
        name: getattr(after, name)
        for name in ("name", "planned", "prior", "truth")
        if getattr(after, name) != getattr(before, name)
    }
    undone = [run for run in on_disk.undone if run in after.undone or run not in before.undone]
    undone += [run for run in after.undone if run not in before.undone]
    edited = replace(on_disk, **settings, undone=tuple(undone))
    if after.outcomes == before.outcomes:
        return edited
    edited = owned_by(replace(edited, outcomes=after.outcomes), phone=False)
    return with_refused(edited, on_disk.outcomes, before.outcomes)


def with_outcomes(session: Session, outcomes: str) -> Session:
    """Return the session with these outcomes, and the rounds that they replace in `undone`."""
    run, runs = _only_in(session.outcomes, outcomes), list(session.undone)
    if run.outcomes:
        adjoins = runs and not runs[-1].refused and runs[-1].after == session.n
        if adjoins and run.after == len(outcomes):  # Undo after undo makes one run.
            run = Undone(run.after, run.outcomes + runs.pop().outcomes)
        runs.append(run)
    return replace(session, outcomes=outcomes, undone=tuple(runs))


def with_refused(session: Session, rounds: str, known: str) -> Session:
    """Keep in `undone` a phone's rounds, from where they part from the `known` ones.

    Those that the session holds already, in its outcomes or in `undone`, are not kept twice.
    """
    after = _rounds_in_common(rounds, known)
    after += _rounds_in_common(session.outcomes[after:], rounds[after:])
    run = Undone(after, rounds[after:], refused=True)
    if not run.outcomes or any(_holds(kept, run) for kept in session.undone):
        return session
    others = (kept for kept in session.undone if not (kept.refused and _holds(run, kept)))
    return replace(session, undone=(*others, run))


def _only_in(outcomes: str, other: str) -> Undone:
    """Return what is left of `outcomes` without the start and the end that `other` shares."""
    start = _rounds_in_common(outcomes, other)
    end = _rounds_in_common(outcomes[start:][::-1], other[start:][::-1])
    return Undone(start, outcomes[start : len(outcomes) - end])


def continues(session: Session, outcomes: str) -> bool:
    """Say whether a pasted line of the same name can only be this phone's game, early or late."""
    shorter, longer = sorted((session.outcomes, outcomes), key=len)
    return session.phone is not None and longer.startswith(shorter)


def complete(path: Path, outcomes: str) -> Session:
    """Add to a phone's session the rounds that a pasted line has beyond it. None is replaced."""

    def change(session: Session) -> Session:
        if not continues(session, outcomes):
            raise UserError("this game has just changed, and differs from the line. Paste it again")
        longer = replace(session, outcomes=max(session.outcomes, outcomes, key=len))
        return owned_by(longer, phone=True) if phone_owns(session) else longer

    with disk.naming_errors(path):
        return update(path, change)


def _rounds_in_common(one: str, other: str) -> int:
    """Count the rounds before the first difference."""
    differences = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def _holds(run: Undone, part: Undone) -> bool:
    return part.after >= run.after and run.outcomes.startswith(
        part.outcomes, part.after - run.after
    )
