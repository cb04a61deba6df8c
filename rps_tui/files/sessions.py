"""The session format: a Session to JSON and back."""

import json
from dataclasses import asdict
from typing import Any

from rps_tui.errors import UserError
from rps_tui.game.session import Session

VERSION = 4

_NAMES_IN_FILE = {"game_id": "phone", "revision": "taps"}


def dumps(session: Session) -> bytes:
    """Return a session's file: the oldest version that can hold it."""
    record = {"version": _oldest_version(session), **asdict(session, dict_factory=_fields_given)}
    if session.game_id is None:
        del record["taps"]
    for turn in record.get("received", {}).get("turns", ()):
        # In small letters, so that "replace all" on the outcomes in an editor leaves them alone.
        turn |= {field: turn[field].lower() for field in ("rounds", "late") if field in turn}
    return (json.dumps(record, indent=2, ensure_ascii=False) + "\n").encode()


def loads(data: bytes) -> Session:
    """Read a session's file of any version so far, or raise a UserError that names the fault."""
    from rps_tui.files.session_schema import to_session  # The first frame does not wait for it.

    try:
        record = json.loads(data, object_pairs_hook=_without_nulls)
    except (ValueError, RecursionError) as error:
        raise _damaged(f"it is not valid JSON ({error})") from None
    if not isinstance(record, dict) or type(record.get("version")) is not int:
        raise UserError('this is not a session file: it has no "version" number')
    if record["version"] > VERSION:
        raise UserError(
            f"this session has format version {record['version']}, from a newer rps-tui. "
            "Upgrade rps-tui to open it."
        )
    try:
        return to_session(record)
    except UserError as error:
        raise _damaged(str(error)) from None


def _oldest_version(session: Session) -> int:
    if session.received:
        return 4
    if session.prediction or session.guess:
        return 3
    return 2 if session.game_id else 1


def _fields_given(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {
        _NAMES_IN_FILE.get(name, name): value
        for name, value in fields
        if value is not False and value not in (None, (), {})
    }


def _without_nulls(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, value in fields if value is not None}


def _damaged(why: str) -> UserError:
    return UserError(
        f"this session is damaged: {why}. It was left as it is, to be corrected in a text editor."
    )
