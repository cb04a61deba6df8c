"""The format of the class file: decisions to JSON and back."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from rps_tui.classroom import decisions as settings
from rps_tui.classroom.decisions import AnyDecision, Decision, Decisions, Setting
from rps_tui.classroom.reading.likeness import Identity
from rps_tui.classroom.reading.records import Place
from rps_tui.classroom.storage import version_1
from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.game.session import DEALS
from rps_tui.inference.prior import FIELDS, broken_rules
from rps_tui.sheets.opening import ReadOptions

VERSION = 3

_Count = Annotated[int, msgspec.Meta(gt=0, lt=2**31)]
_Rounds = Annotated[str, msgspec.Meta(pattern=r"\A[AXB?]*\Z")]


class _Game(msgspec.Struct, forbid_unknown_fields=True):
    opening: _Rounds = ""
    name: str = ""
    game_id: str = msgspec.field(default="", name="phone")
    number: _Count = 1


class _Place(msgspec.Struct, forbid_unknown_fields=True):
    file: str
    row: str = ""
    entry: _Count = 1


class _Reach(msgspec.Struct, forbid_unknown_fields=True):
    rounds: Annotated[int, msgspec.Meta(ge=0, lt=2**31)] | None = None
    every_copy: bool = False


class _Reading(msgspec.Struct, forbid_unknown_fields=True):
    lines: Literal["groups", "rounds"] | None = None
    columns: str | None = None


class _File(msgspec.Struct, forbid_unknown_fields=True):
    version: Literal[1, 2, 3]
    decisions: list[Any] = []


_Types = dict[Setting[Any, Any], Any]  # The type that each setting's value must have in the file.
_Change = _Count | Literal["none"]
_OF_CLASS: _Types = {
    settings.TITLE: str,
    settings.DATE: str,
    settings.PRIOR: dict[Literal[FIELDS], float],  # type: ignore[valid-type]
}
_OF_FILE: _Types = {
    settings.READING: _Reading,
    settings.DISMISSED: settings.Dismissal,
    settings.ADDED_TO: list[str],
}
_OF_GAME: _Types = {
    settings.NAME: str,
    settings.LEFT_OUT: bool,
    settings.CARDS: Literal[DEALS],
    settings.CHANGE: _Change,
    settings.PREDICTION: _Change,
    settings.GUESS: _Change,
    settings.REVEALED: bool,
    settings.COUNT: bool,
    settings.SEPARATE: bool,
    settings.ADDED: bool,
}
_OF_PLACE_IN_VERSION_1: _Types = {
    **_OF_FILE,
    **{old: _OF_GAME[new] for old, new in version_1.TOLD.items()},
    version_1.LEFT_OUT: bool,
    version_1.OPENING: _Rounds,
    version_1.COPY_OF: _Place,
    version_1.NOT_A_COPY: bool,
    version_1.ADDED: _Count,
}


def dumps(decisions: Iterable[AnyDecision]) -> bytes:
    """Return a class file, with one decision a line."""
    lines = ",\n".join(f"    {json.dumps(_item(each), ensure_ascii=False)}" for each in decisions)
    text = f'{{\n  "version": {VERSION},\n  "decisions": [\n{lines}\n  ]\n}}\n'
    return text.encode(errors="backslashreplace")  # A file's name may not be valid Unicode.


def _item(decision: AnyDecision) -> dict[str, object]:
    about, value = decision.about, decision.value
    given = about._asdict().items() if about else ()
    fields = {"phone" if k == "game_id" else k: v for k, v in given if v not in ("", 1)}
    item = {"game": fields} if isinstance(about, Identity) else fields
    if isinstance(value, ReadOptions):
        value = {name: option for name, option in asdict(value).items() if option}
    item |= {"set": decision.setting.key, "to": value}
    if decision.every_copy:
        item["every_copy"] = True
    elif decision.rounds is not None:
        item["rounds"] = decision.rounds
    return item | {"at": decision.at.isoformat()}


def load_all(files: Sequence[tuple[Path, bytes]]) -> Decisions:
    """Return the decisions in one folder's class files, or raise a UserError that names one."""
    by_version: dict[int, list[AnyDecision]] = {1: [], 2: [], 3: []}
    for path, data in files:
        with disk.naming_errors(path):
            file = _file(data)
            by_version[file.version] += _decisions(file)
    if by_version[1]:
        by_version[1] = version_1.upgrade(Decisions(by_version[1]), files[0][0].parent)
    return Decisions(by_version[1], _upgrade_version_2(by_version[2]), by_version[3])


def _upgrade_version_2(old: list[AnyDecision]) -> list[AnyDecision]:
    """Mark the games that were replaced, since that leaves out every copy.

    Version 2 shows it only by leaving one game out at the very moment of adding another.
    """
    added = {
        decision.at for decision in old if decision.setting is settings.ADDED and decision.value
    }
    return [
        replace(each, every_copy=each.setting is settings.LEFT_OUT and each.at in added)
        for each in old
    ]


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


def _decisions(file: _File) -> list[AnyDecision]:
    decisions = []
    for number, item in enumerate(file.decisions, 1):
        try:
            decisions.append(_decision(file.version, **item))
        except (TypeError, ValueError, OverflowError, msgspec.ValidationError):
            raise _damaged(f"decision {number} has a field or value that it cannot have") from None
    return decisions


def _decision(version: int, /, set: str, to: Any, at: str, **fields: Any) -> AnyDecision:
    """Check one item of the list. The parameters after `version` are its fields."""
    about: Identity | Place | None = None
    types, reach = _OF_CLASS, _Reach()
    if "game" in fields and version > 1:
        game = msgspec.convert(fields.pop("game"), _Game)
        reach = msgspec.convert(fields, _Reach)
        about, types = Identity(**msgspec.structs.asdict(game)), _OF_GAME
    elif fields:
        about = Place(**msgspec.structs.asdict(msgspec.convert(fields, _Place)))
        types = _OF_FILE if version > 1 else _OF_PLACE_IN_VERSION_1
    (setting,) = (setting for setting in types if setting.key == set)
    checked, time = msgspec.convert(to, types[setting] | None), datetime.fromisoformat(at)
    if time.year > 9000 or (setting is settings.PRIOR and any(broken_rules(checked or {}))):
        raise ValueError(set)
    if isinstance(checked, _Reading | _Place):
        to = ReadOptions(**to) if isinstance(checked, _Reading) else Place(**to)
    return Decision(setting, about, to, time.astimezone(UTC), reach.rounds, reach.every_copy)


def _damaged(why: str) -> UserError:
    return UserError(
        f"this class file is damaged: {why}. It was left as it is; correct it, or move it away."
    )
