"""The format of the class file: decisions to JSON and back."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from rps_tui.classroom import version_1
from rps_tui.classroom.decisions import Decision, Decisions, Matter, merged
from rps_tui.classroom.likeness import Identity
from rps_tui.classroom.records import Place
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.game.session import DEALS
from rps_tui.inference.prior import FIELDS, broken_rules

VERSION = 3

_Count = Annotated[int, msgspec.Meta(gt=0, lt=2**31)]
_Rounds = Annotated[str, msgspec.Meta(pattern=r"\A[AXB?]*\Z")]


class _Game(msgspec.Struct, forbid_unknown_fields=True):
    opening: _Rounds = ""
    name: str = ""
    phone: str = ""
    number: _Count = 1


class _Place(msgspec.Struct, forbid_unknown_fields=True):
    file: str
    row: str = ""
    entry: _Count = 1


class _Reading(msgspec.Struct, forbid_unknown_fields=True):
    lines: Literal["groups", "rounds"] | None = None
    columns: str | None = None


class _File(msgspec.Struct, forbid_unknown_fields=True):
    version: Literal[1, 2, 3]
    decisions: list[Any] = []


# The type of each setting's value.
_OF_CLASS: dict[str, Any] = {"title": str, "date": str, "prior": dict[Literal[FIELDS], float]}  # type: ignore[valid-type]
_OF_FILE: dict[str, Any] = {
    "reading": _Reading,
    "dismissed": Literal["left out", "corrected"],
    "added_to": list[str],
}
_OF_GAME: dict[str, Any] = {
    "name": str,
    "cards": Literal[DEALS],
    **dict.fromkeys(("change", "prediction", "guess"), _Count | Literal["none"]),
    **dict.fromkeys(("left_out", "revealed", "count", "separate", "added"), bool),
}
_OF_PLACE_IN_VERSION_1: dict[str, Any] = {
    **_OF_FILE,
    **{setting: _OF_GAME[setting] for setting in ("name", "cards", "change", "left_out")},
    "opening": _Rounds,
    "copy_of": _Place,
    "not_a_copy": bool,
    "added": _Count,
}


def dumps(decisions: Decisions) -> bytes:
    """Return a class file, with one decision a line."""
    items = []
    for (setting, about), (at, value) in decisions.items():
        fields = {k: v for k, v in about._asdict().items() if v not in ("", 1)} if about else {}
        item = {"game": fields} if isinstance(about, Identity) else fields
        items.append(item | {"set": setting, "to": value, "at": at.isoformat()})
    lines = ",\n".join(f"    {json.dumps(item, ensure_ascii=False)}" for item in items)
    text = f'{{\n  "version": {VERSION},\n  "decisions": [\n{lines}\n  ]\n}}\n'
    return text.encode(errors="backslashreplace")  # A file's name may not be valid Unicode.


def load_all(files: Sequence[tuple[Path, bytes]]) -> Decisions:
    """Return the decisions in one folder's class files, or raise a UserError that names one."""
    by_version: dict[int, list[Decisions]] = {1: [], 2: []}
    for path, data in files:
        with disk.naming_errors(path):
            file = _file(data)
            by_version[min(file.version, 2)].append(_decisions(file))
    if by_version[1]:
        by_version[2].append(version_1.upgrade(merged(by_version[1]), files[0][0].parent))
    return merged(by_version[2])


def _file(data: bytes) -> _File:
    try:
        found = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise _damaged(f"it is not valid JSON ({error})") from None
    version = found.get("version") if isinstance(found, dict) else None
    if type(version) is int and version > VERSION:
        raise UserError(
            f"this class file has format version {version}, from a newer rps-tui. "
            "Upgrade rps-tui to open it."
        )
    try:
        return msgspec.convert(found, _File)
    except msgspec.ValidationError:
        raise _damaged('it must hold only a "version" number and a list of "decisions"') from None


def _decisions(file: _File) -> Decisions:
    decisions = {}
    for number, item in enumerate(file.decisions, 1):
        try:
            matter, decision = _decision(file.version, **item)
        except (TypeError, ValueError, KeyError, OverflowError, msgspec.ValidationError):
            raise _damaged(f"decision {number} has a field or value that it cannot have") from None
        decisions[matter] = decision
    return decisions


def _decision(
    version: int, /, set: str, to: Any, at: str, **fields: Any
) -> tuple[Matter, Decision]:
    """Check one item of the list. The parameters after `version` are its fields."""
    about: Identity | Place | None = None
    types = _OF_CLASS
    if fields.keys() == {"game"} and version > 1:
        game = msgspec.convert(fields["game"], _Game)
        about, types = Identity(**msgspec.structs.asdict(game)), _OF_GAME
    elif fields:
        about = Place(**msgspec.structs.asdict(msgspec.convert(fields, _Place)))
        types = _OF_FILE if version > 1 else _OF_PLACE_IN_VERSION_1
    checked, time = msgspec.convert(to, types[set] | None), datetime.fromisoformat(at)
    if time.year > 9000 or (set == "prior" and any(broken_rules(checked or {}))):
        raise ValueError(set)
    return Matter(set, about), Decision(time.astimezone(UTC), to)


def _damaged(why: str) -> UserError:
    return UserError(
        f"this class file is damaged: {why}. It was left as it is; mend it, or move it away."
    )
