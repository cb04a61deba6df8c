"""`rps-class.json`: the decisions that are kept in one folder.

Two lists are merged by keeping the later decision on each setting of each game. So nothing is lost
when a second app has the class open, or a sync tool leaves a copy such as "rps-class 2.json". A
decision that was taken back stays in the list as null, or an older list would restore it.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from rps_tui.classroom.decisions import AnyDecision, Decisions
from rps_tui.classroom.storage import class_format
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.sheets.opening import CLASS_STEM

NAME = f"{CLASS_STEM}.json"
PATTERN = f"{CLASS_STEM}*.json"

_LOCK_SECONDS = 1.0
# What sync tools add to a name: a word for "conflict", a number, or a computer's name. A file that
# somebody has moved aside, such as rps-class-old.json, is not read.
_CONFLICT_COPY = re.compile(r"(?i:.*(conflict|conflit|konflikt).*)| ?\(\d+\)| \d+|-[A-Z].*|")


class ClassFile:
    """One folder's class file, with any copies by sync tools. `save` creates the file."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / NAME
        self.decisions = Decisions()  # Replaced, and never changed in place.
        self.problem: str | None = None  # Why the file could not be saved, or read again.
        self._on_disk = Decisions()
        self._made_here = Decisions()
        self._contents: list[tuple[Path, bytes]] | None = None

    def refresh(self) -> None:
        """Take in others' decisions, and save again any of ours that the file lacks.

        A file that is damaged when the class is opened raises a UserError. Later damage only sets
        `problem`, so that the lesson can go on.
        """
        try:
            self._read()
        except UserError as error:
            if self._contents is None:
                raise
            self.problem = str(error)
            return
        self.problem = None
        if self._unsaved():
            self._write()

    def save(self, decisions: Iterable[AnyDecision]) -> None:
        """Add decisions to the file. A failure is left in `problem`."""
        self._made_here = Decisions(self._made_here, decisions)
        self.decisions = Decisions(self._on_disk, self._made_here)
        self._write()

    def unsaved_lines(self) -> list[str]:
        """Return the decisions that could not be saved, as text that the user can save by hand."""
        if not (self.problem and self._unsaved()):
            return []
        names = (f"{CLASS_STEM} {number}.json" for number in count(2))
        name = next(name for name in names if not any(self.folder.glob(name)))
        how = f'To keep these decisions, save them as "{name}" in the class\'s folder:'
        text = class_format.dumps(self._unsaved()).decode()
        return [f"NOT SAVED ({self.problem}). {how}", *text.splitlines()]

    def _unsaved(self) -> list[AnyDecision]:
        return [d for d in self._made_here if d in self.decisions and d not in self._on_disk]

    def _write(self) -> None:
        lock = FileLock(self.path.with_name(f".{NAME}.lock"), timeout=_LOCK_SECONDS)
        try:
            self.folder.stat()  # Or the lock would make a folder that has been moved away.
            with lock:
                self._read()
                data = class_format.dumps(self.decisions)
                disk.write_whole(self.path, [data])
                with suppress(OSError):  # Tidiness only. Windows removes it on release instead.
                    Path(lock.lock_file).unlink()
            # What we wrote need not be parsed again.
            self._contents = sorted({**dict(self._contents or ()), self.path: data}.items())
            self._on_disk, self.problem = self.decisions, None
        except Timeout:
            self.problem = f"{disk.display_path(self.path)}: another program is saving it"
        except OSError as error:
            self.problem = f"{disk.display_path(self.path)}: {disk.describe_error(error)}"
        except UserError as error:
            self.problem = str(error)

    def _read(self) -> None:
        contents = []
        for path in sorted(self.folder.glob(PATTERN)):
            if _CONFLICT_COPY.fullmatch(path.stem.removeprefix(CLASS_STEM)):
                with disk.naming_errors(path), suppress(FileNotFoundError):
                    contents.append((path, disk.read(path)))
        if contents != self._contents:
            self._on_disk, self._contents = class_format.load_all(contents), contents
            self.decisions = Decisions(self._on_disk, self._made_here)
