"""Upgrades a session of format version 3, which kept a checksum of its phone's rounds."""

import zlib
from typing import Any

import msgspec
from msgspec import Struct


class _Undone(Struct, forbid_unknown_fields=True):
    after: int
    outcomes: str
    refused: bool = False  # A phone logged these rounds after it had lost the game.


class _Received(Struct, forbid_unknown_fields=True):
    turn: int = 0
    sequence: int = 0
    checksum: str | None = None  # Of the rounds that were last accepted from the phone.
    taken: bool = False
    told: int = 0


class _Session(Struct):
    outcomes: str
    undone: tuple[_Undone, ...] = ()
    received: _Received | None = None


def upgraded(record: dict[str, Any]) -> dict[str, Any]:
    """Return a file's JSON in today's format. Refused rounds become a phone's late changes."""
    old = msgspec.convert(record, _Session)
    outcomes = "".join(old.outcomes.upper().split())
    late = [r for r in old.undone if r.refused and not outcomes.startswith(r.outcomes, r.after)]
    undone = [{"after": r.after, "outcomes": r.outcomes} for r in old.undone if r not in late]
    if not (old.received or late):
        return record | {"undone": undone}
    had = old.received or _Received()
    turns = [_late_turn(outcomes[: run.after], run, i) for i, run in enumerate(late, 1)]
    unedited = had.checksum == f"{zlib.crc32(outcomes.encode()):08x}"
    # After an edit the phone's rounds are unknown, so its turn is left without a record.
    turn = {"number": had.turn, "sequence": had.sequence} if unedited else {"number": had.turn + 1}
    turns.append(turn | {"rounds": outcomes.lower()})
    received = {"turns": turns, "taken": had.taken or not unedited, "told": had.told}
    return record | {"undone": undone, "received": received}


def _late_turn(before: str, run: _Undone, count: int) -> dict[str, Any]:
    late = before + run.outcomes
    return {"phone": f"earlier {count}", "rounds": before.lower(), "late": late.lower()}
