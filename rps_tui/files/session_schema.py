"""What each field of a session's file may hold. An unknown one is refused: saving would lose it."""

from dataclasses import replace
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field
from msgspec.structs import asdict

from rps_tui.errors import UserError
from rps_tui.files import session_version_3
from rps_tui.game.session import PLANNED, Received, Session, Truth, Turn, Undone, one_line
from rps_tui.inference.prior import broken_rules

Count = Annotated[int, Meta(ge=0)]
Letters = Annotated[str, Meta(pattern=r"^[AXB?]*\Z")]
_SmallLetters = Annotated[str, Meta(pattern=r"^[axb?]*\Z")]
Cards = Literal["I1,I2", "I2,I1", "I1,I1", "I2,I2"]
RoundOrNone = Annotated[int, Meta(gt=0, lt=2**31)] | Literal["none"]
_GameId = Annotated[str, Meta(pattern=r"^[^\W_]+\Z")]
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


class _Turn(Struct, forbid_unknown_fields=True):
    number: Annotated[int, Meta(ge=-1)] = -1
    phone: str = ""
    sequence: Count = 0
    rounds: _SmallLetters = ""
    late: _SmallLetters | None = None
    offsets: tuple[tuple[Count, int], ...] = ()
    pasted: Count = 0
    goes_on_after: Count | None = None


class _Received(Struct, forbid_unknown_fields=True):
    turns: Annotated[tuple[_Turn, ...], Meta(min_length=1)]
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
    game_id: _GameId | None = field(default=None, name="phone")
    revision: Count = field(default=0, name="taps")
    received: _Received | None = None


def to_session(record: dict[str, Any]) -> Session:
    """Check a file's decoded JSON and return its session, or raise a UserError."""
    try:
        current = session_version_3.upgraded(record) if record["version"] <= 3 else record
        file = msgspec.convert(current, _Session)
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
    fields["received"] = file.received and Received(
        tuple(map(_turn, file.received.turns)), file.received.taken, file.received.told
    )
    return Session(**fields)


def _turn(turn: _Turn) -> Turn:
    late = turn.late and turn.late.upper()
    return replace(Turn(**asdict(turn)), rounds=turn.rounds.upper(), late=late)
