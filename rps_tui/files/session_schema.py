"""What each field of a session's file may hold. An unknown one is refused: saving would lose it."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict

from rps_tui.errors import UserError
from rps_tui.game.session import PLANNED, Received, Session, Truth, Undone, one_line
from rps_tui.inference.prior import broken_rules

Count = Annotated[int, Meta(ge=0)]
Letters = Annotated[str, Meta(pattern=r"^[AXB?]*\Z")]
Cards = Literal["I1,I2", "I2,I1", "I1,I1", "I2,I2"]
RoundOrNone = Annotated[int, Meta(gt=0, lt=2**31)] | Literal["none"]
_Chance = Annotated[float, Meta(ge=0, le=1)]
_Theta = tuple[_Chance, _Chance, _Chance]


class _Truth(Struct, forbid_unknown_fields=True):
    cards: Cards | None = None
    change: RoundOrNone | None = None
    theta1: _Theta | None = None
    theta2: _Theta | None = None


class _Undone(Struct, forbid_unknown_fields=True):
    after: Count
    outcomes: Annotated[str, Meta(pattern=r"^[AXB?]+\Z")]
    refused: bool = False


class _Received(Struct, forbid_unknown_fields=True):
    turn: Count = 0
    sequence: Count = 0
    checksum: str | None = None
    taken: bool = False
    told: Count = 0


class _Session(Struct, forbid_unknown_fields=True):
    version: Annotated[int, Meta(ge=1)]
    outcomes: str
    name: str = ""
    planned: int = PLANNED
    prior: dict[Literal["d1", "d2", "m", "v", "kmax"], int | float] = {}
    truth: _Truth | None = None
    prediction: RoundOrNone | None = None
    guess: RoundOrNone | None = None
    undone: tuple[_Undone, ...] = ()
    from_sheet: Letters | None = None
    phone: Annotated[str, Meta(pattern=r"^[^\W_]+\Z")] | None = None
    taps: Count = 0
    received: _Received | None = None


def to_session(record: dict[str, Any]) -> Session:
    """Check a file's decoded JSON and return its session, or raise a UserError."""
    try:
        file = msgspec.convert(record, _Session)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise UserError(one_line(str(error).replace("$.", ""))[:150]) from None
    if any(type(value) is int and abs(value) >= 2**1023 for value in file.prior.values()):
        raise UserError("a number in its prior is too large")
    fields = asdict(file)
    for fault in broken_rules(fields["prior"]):
        raise fault
    del fields["version"]
    fields["outcomes"] = "".join(file.outcomes.upper().split())
    fields["truth"] = file.truth and Truth(**asdict(file.truth))
    fields["undone"] = tuple(Undone(**asdict(run)) for run in file.undone)
    fields["received"] = file.received and Received(**asdict(file.received))
    return Session(**fields)
