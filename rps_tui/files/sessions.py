"""The session format: a Session to JSON and back."""

import json
from dataclasses import asdict
from typing import Any

from rps_tui.errors import UserError
from rps_tui.game.outcomes import LETTERS
from rps_tui.game.session import DEALS, PLANNED, Change, Session, Truth, Undone
from rps_tui.inference.prior import FIELDS, broken_rules

VERSION = 3  # Version 2 added `phone` and `taps`, and version 3 `prediction` and `guess`.


def dumps(session: Session) -> bytes:
    """Return a session's file: the oldest version that can hold it."""
    record = {"version": VERSION, **asdict(session)}
    if session.phone is None:
        record["taps"] = None
    if session.prediction is None and session.guess is None:
        record["version"] = 2 if session.phone else 1
    if session.truth:
        record["truth"] = {key: v for key, v in asdict(session.truth).items() if v is not None}
    kept = {key: value for key, value in record.items() if value not in (None, (), {})}
    return (json.dumps(kept, indent=2, ensure_ascii=False) + "\n").encode()


def loads(data: bytes) -> Session:
    """Read a session's file of any version so far, or raise a UserError that names the fault."""
    try:
        record = json.loads(data)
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
        return _session(record)
    except UserError as error:
        raise _damaged(str(error)) from None


def _damaged(why: str) -> UserError:
    return UserError(f"this session is damaged: {why}. It was left as it is; mend it in an editor.")


def _session(record: dict[str, Any]) -> Session:
    _need(record["version"] >= 1, "version")
    _fields(
        record,
        version=int,
        name=str,
        outcomes=str,
        planned=int,
        prior=dict,
        truth=dict,
        prediction=(int, str),
        guess=(int, str),
        undone=list,
        from_sheet=str,
        phone=str,
        taps=int,
    )
    _need(record.get("phone", "none").isalnum(), "phone")
    _need(record.get("taps", 0) >= 0, "taps")
    _need("outcomes" in record, "outcomes")
    _need(not record.get("from_sheet", "").strip(LETTERS), "from_sheet")
    prior = _fields(record.get("prior") or {}, **dict.fromkeys(FIELDS, (int, float)))
    _need(all(abs(value) < 2**1023 or type(value) is float for value in prior.values()), "prior")
    for fault in broken_rules(prior):
        raise fault
    return Session(
        name=record.get("name", ""),
        outcomes="".join(record["outcomes"].upper().split()),
        planned=record.get("planned", PLANNED),
        prior=prior,
        truth=_truth(record["truth"]) if "truth" in record else None,
        prediction=_change(record, "prediction"),
        guess=_change(record, "guess"),
        undone=tuple(map(_undone, record.get("undone", ()))),
        from_sheet=record.get("from_sheet"),
        phone=record.get("phone"),
        taps=record.get("taps", 0),
    )


def _truth(record: dict[str, Any]) -> Truth:
    _fields(record, cards=str, change=(int, str), theta1=list, theta2=list)
    _need(record.get("cards") in (None, *DEALS), "cards")
    thetas = {}
    for name in {"theta1", "theta2"} & record.keys():
        theta = thetas[name] = tuple(record[name])
        _need(len(theta) == 3 and all(type(p) in (int, float) and 0 <= p <= 1 for p in theta), name)
    return Truth(record.get("cards"), _change(record, "change"), **thetas)


def _change(record: dict[str, Any], name: str) -> Change | None:
    change = record.get(name)
    _need(change in (None, "none") or (type(change) is int and 0 < change < 2**31), name)
    return change


def _undone(record: Any) -> Undone:
    _need(isinstance(record, dict), "undone")
    _fields(record, after=int, outcomes=str)
    outcomes = record.get("outcomes", "")
    _need(record.get("after", -1) >= 0 and outcomes and not outcomes.strip(LETTERS), "undone")
    return Undone(**record)


def _fields(record: dict[str, Any], **kinds: type | tuple[type, ...]) -> dict[str, Any]:
    """Check a record's types and drop its nulls. An unknown field would be lost on saving."""
    for name, value in list(record.items()):
        if name not in kinds:
            raise UserError(f"it has an unknown field, {name[:40]!r}")
        if value is None:
            del record[name]
        else:
            _need(isinstance(value, kinds[name]) and not isinstance(value, bool), name)
    return record


def _need(condition: object, name: str) -> None:
    if not condition:
        raise UserError(f'"{name}" is missing or has a value that it cannot have')
