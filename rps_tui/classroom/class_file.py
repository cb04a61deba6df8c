"""`rps-class.json`: what the instructor has decided about a class.

The file lists decisions, each with its time. Two lists are merged by keeping the later decision on
each matter, so neither a second app nor a sync tool's conflict copy loses one. A decision that was
taken back stays in the list as null, or an older list would restore it.
"""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from rps_tui.classroom.groups import GroupId
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.game.session import DEALS
from rps_tui.inference.prior import FIELDS, broken_rules
from rps_tui.sheets.opening import CLASS_STEM

VERSION = 1
NAME = f"{CLASS_STEM}.json"

_LOCK_SECONDS = 1.0
# Dropbox, Nextcloud, Syncthing and Google Drive in several languages; OneDrive on Windows.
_CONFLICT = re.compile(
    r"(?i: ?[(\[][^()\[\]]*(conflict|conflit|konflikt)[^()\[\]]*[)\]]|[._](sync-)?conflict-\d).*"
    r"|-(DESKTOP|LAPTOP)-\w+(-\d+)?$"
)
# Sync tools also add a number, or any computer's name. On a game's file that proves nothing.
_NUMBER_OR_COMPUTER = re.compile(r" ?\(\d+\)| \d+|-[A-Z].*")


class Key(NamedTuple):
    """What a decision is about: a setting of one group or file, or of the whole class."""

    setting: str
    group: GroupId | None = None


class _Decision(NamedTuple):
    at: datetime
    value: Any  # None once it has been taken back.


def conflict_original(path: Path) -> Path | None:
    """The file of which this one is a sync tool's conflict copy, if its name says that it is."""
    stem = _CONFLICT.sub("", path.stem)
    return path.with_name(stem + path.suffix) if stem and stem != path.stem else None


class ClassFile:
    """The decisions kept in one folder. Nothing is written until the first `decide`."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / NAME
        self.values: Mapping[Key, Any] = {}
        self.problem: str | None = None  # Why the file could not be saved, or read again.
        self._on_disk: dict[Key, _Decision] = {}
        self._made_here: dict[Key, _Decision] = {}
        self._contents: list[tuple[Path, bytes]] | None = None

    def refresh(self) -> None:
        """Take in others' decisions, and save again any of ours that the file lacks.

        A damaged file raises a UserError at first. Damage that comes later is a `problem`, so
        that the lesson can go on.
        """
        try:
            self._read()
        except UserError as error:
            if self._contents is None:
                raise
            self.problem = str(error)
            return
        self.problem = None
        if _merged(self._on_disk, self._made_here) != self._on_disk:
            self._save()

    def decide(self, changes: Mapping[Key, Any]) -> None:
        """Save new values; None takes a decision back. A failure is left in `problem`."""
        with suppress(UserError):  # Saving reads the file again, and reports what is wrong.
            self._read()
        # Later than all that we know of, even if another computer's clock is ahead.
        known = _merged(self._on_disk, self._made_here).values()
        at = max([datetime.now(UTC), *(d.at + timedelta(microseconds=1) for d in known)])
        self._made_here |= {key: _Decision(at, value) for key, value in changes.items()}
        self._update_values()
        self._save()

    def unsaved_lines(self) -> list[str]:
        """The decisions that are in no file, as a class file that would be merged with this one."""
        decisions = _merged(self._on_disk, self._made_here)
        unsaved = {key: d for key, d in decisions.items() if d != self._on_disk.get(key)}
        if not (self.problem and unsaved):
            return []
        names = (f"{CLASS_STEM} {number}.json" for number in count(2))
        name = next(name for name in names if not any(self.path.parent.glob(name)))
        how = f'To keep these decisions, save them as "{name}" in the class\'s folder:'
        return [f"NOT SAVED ({self.problem}). {how}", *_dumps(unsaved).decode().splitlines()]

    def _save(self) -> None:
        lock = FileLock(self.path.with_name(f".{NAME}.lock"), timeout=_LOCK_SECONDS)
        try:
            self.path.parent.stat()  # Or the lock would make a folder that has been moved away.
            with lock:
                self._read()
                disk.write_whole(self.path, [_dumps(_merged(self._on_disk, self._made_here))])
                with suppress(OSError):  # Tidiness only. Windows removes it on release instead.
                    Path(lock.lock_file).unlink()
            self.problem = None
        except Timeout:
            self.problem = f"{disk.display_path(self.path)}: another program is saving it"
        except OSError as error:
            self.problem = f"{disk.display_path(self.path)}: {disk.describe_error(error)}"
        except UserError as error:
            self.problem = str(error)

    def _read(self) -> None:
        contents = []
        for path in sorted(self.path.parent.glob(f"{CLASS_STEM}*.json")):
            extra = path.stem.removeprefix(CLASS_STEM)
            if not extra or conflict_original(path) or _NUMBER_OR_COMPUTER.fullmatch(extra):
                with disk.naming_errors(path), suppress(FileNotFoundError):
                    contents.append((path, disk.read(path)))
        if contents == self._contents:
            return
        on_disk: dict[Key, _Decision] = {}
        for path, data in sorted(contents, key=lambda pair: pair[0] != self.path):
            with disk.naming_errors(path):
                on_disk = _merged(on_disk, _loads(data))
        self._on_disk, self._contents = on_disk, contents
        self._update_values()

    def _update_values(self) -> None:
        decisions = _merged(self._on_disk, self._made_here)
        self.values = {key: d.value for key, d in decisions.items() if d.value is not None}


def _merged(first: dict[Key, _Decision], second: dict[Key, _Decision]) -> dict[Key, _Decision]:
    """The later decision on each matter. A tie goes to `first`."""
    return first | {k: d for k, d in second.items() if k not in first or d.at > first[k].at}


def _dumps(decisions: Mapping[Key, _Decision]) -> bytes:
    """JSON with one decision a line."""
    records = []
    for (setting, group), (at, value) in decisions.items():
        to = _id_record(value) if isinstance(value, GroupId) else value
        about = _id_record(group) if group else {}
        records.append(about | {"set": setting, "to": to, "at": at.isoformat()})
    lines = ",\n".join(f"    {json.dumps(record, ensure_ascii=False)}" for record in records)
    text = f'{{\n  "version": {VERSION},\n  "decisions": [\n{lines}\n  ]\n}}\n'
    return text.encode(errors="backslashreplace")  # A file's name may not be valid Unicode.


def _id_record(group: GroupId) -> dict[str, Any]:
    return {name: value for name, value in asdict(group).items() if value not in ("", 1)}


def _loads(data: bytes) -> dict[Key, _Decision]:
    try:
        record = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise _damaged(f"it is not valid JSON ({error})") from None
    version = record.get("version") if isinstance(record, dict) else None
    if type(version) is int and version > VERSION:
        raise UserError(
            f"this class file has format version {version}, from a newer rps-tui. "
            "Upgrade rps-tui to open it."
        )
    if version != VERSION:
        raise _damaged('it has no "version" number')
    listed = record.get("decisions", [])
    if not (record.keys() <= {"version", "decisions"} and isinstance(listed, list)):
        raise _damaged('it must hold only "version" and a list of "decisions"')
    decisions = {}
    for number, item in enumerate(listed, 1):
        try:
            key, decision = _decision(**item)
        except (TypeError, ValueError, KeyError, OverflowError):
            raise _damaged(f"decision {number} has a field or value that it cannot have") from None
        decisions[key] = decision
    return decisions


def _damaged(why: str) -> UserError:
    return UserError(
        f"this class file is damaged: {why}. It was left as it is; mend it, or move it away."
    )


def _decision(set: str, to: Any, at: str, **about: Any) -> tuple[Key, _Decision]:
    """One item of the list, checked. The parameters are its fields."""
    group = _group_id(**about) if about else None
    is_valid = (_GROUP_SETTINGS if group else _CLASS_SETTINGS)[set]
    time = datetime.fromisoformat(at).astimezone(UTC)
    if (to is not None and not is_valid(to)) or time.year > 9000:
        raise ValueError(set)
    value = _group_id(**to) if set == "copy_of" and to is not None else to
    return Key(set, group), _Decision(time, value)


def _group_id(file: Any, row: Any = "", entry: Any = 1) -> GroupId:
    if not (_is_text(file) and _is_text(row) and _is_count(entry)):
        raise ValueError(file)
    return GroupId(file, row, entry)


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_count(value: Any) -> bool:
    return type(value) is int and 0 < value < 2**31


def _is_prior(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and value.keys() <= {*FIELDS}
        and all(type(number) in (int, float) for number in value.values())
        and not any(broken_rules({name: float(number) for name, number in value.items()}))
    )


def _is_reading(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and value.keys() <= {"lines", "columns"}
        and value.get("lines") in (None, "groups", "rounds")
        and _is_text(value.get("columns") or "")
    )


_CLASS_SETTINGS: dict[str, Callable[[Any], bool]] = {
    "title": _is_text,
    "date": _is_text,
    "prior": _is_prior,
}
_GROUP_SETTINGS: dict[str, Callable[[Any], bool]] = {
    "name": _is_text,
    "left_out": lambda value: type(value) is bool,
    "cards": lambda value: value in DEALS,
    "change": lambda value: value == "none" or _is_count(value),
    "copy_of": lambda value: isinstance(value, dict),
    "not_a_copy": lambda value: type(value) is bool,
    "added": _is_count,
    "added_to": lambda value: isinstance(value, list) and all(map(_is_text, value)),
    "opening": lambda value: _is_text(value) and re.fullmatch(r"[AXB?]*", value) is not None,
    "dismissed": lambda value: value in ("left out", "corrected"),
    "reading": _is_reading,
}
