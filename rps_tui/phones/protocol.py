"""What a phone sends, what that does to its session, and what the phone is told.

A game has one owner, and each hand-over starts a new turn. A phone sends its whole game each time,
with its turn and a sequence number that grows with every change. The newest message of the current
turn replaces the rounds, so one that is repeated, late or lost does no harm. Rounds from any other
turn, or for a game that the laptop has taken, are set aside.

The reply holds the laptop's rounds. The owner adopts them if it has changed nothing since it sent
the message, which is how a hand-over or a pasted line reaches it. `page/game.js` is that half.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from rps_tui.errors import UserError
from rps_tui.files import phone_games
from rps_tui.files.session_schema import Cards, Count, Letters, RoundOrNone
from rps_tui.game.session import Received, Session, Truth, one_line
from rps_tui.limits import Limit
from rps_tui.phones.options import ROUNDS

CHANGES = Limit(5_000, "changes to a game on a phone")
UNDONE = Limit(20_000, "rounds taken back from a phone's game")
NAME = Limit(40, "characters a group's name")
REQUEST_BYTES = Limit(8_192, "bytes a request")

BUSY = "The laptop is busy."
CANNOT_SAVE = "The laptop cannot save just now."

Reply = dict[str, object]
RefusalState = Literal["retry", "refused", "otherClass", "closed", "nameTaken", "asking", "gone"]


class Refusal(Exception):
    """A request that is turned down: its HTTP status, a sentence, and the state for the page."""

    def __init__(self, status: int, message: str, state: RefusalState = "retry") -> None:
        super().__init__(message)
        self.status, self.state = status, state


@contextmanager
def refusing_errors(status: int = 400) -> Iterator[None]:
    """Turn a UserError, such as that of a limit, into a Refusal that the page shows."""
    try:
        yield
    except UserError as error:
        raise Refusal(status, f"Sorry, {error}.", "refused") from None


class Told(Struct, frozen=True):
    """What the players said after the reveal. A `change` of None is "don't know"."""

    sequence: Count
    cards: Cards
    change: RoundOrNone | None = None


class Message(Struct, frozen=True, rename="camel"):
    """One request. `code` and `prediction` matter only until the phone has joined."""

    secret: Annotated[str, Meta(pattern=r"^[0-9a-f]{32}\Z")]
    class_id: str
    code: str
    name: str
    turn: Count
    sequence: Count
    rounds: Letters
    saved: Letters  # The rounds that the laptop last acknowledged to this phone.
    renaming: bool = False
    asking: bool = False  # To take over the game that has this name.
    prediction: RoundOrNone | None = None
    guess: RoundOrNone | None = None
    told: Told | None = None
    picture: str = ""  # The tag of the one that it has, which is then not sent again.


def read_message(body: bytes) -> Message:
    """Parse a request, or raise a UserError if it is malformed or past a limit."""
    try:
        # Unlike msgspec's own decoder, json accepts an emoji that a browser has cut in half.
        message = msgspec.convert(json.loads(body), Message)
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise UserError("the laptop did not understand. Scan its code again") from None
    ROUNDS.check(max(len(message.rounds), len(message.saved)))
    CHANGES.check(max(message.sequence, message.told.sequence if message.told else 0))
    return msgspec.structs.replace(message, name=one_line(message.name))


def with_rounds(session: Session, message: Message, owners_turn: int | None) -> Session:
    """Return the session with the message's rounds in place, or else set aside.

    `owners_turn` is the current turn, or None if the message is from a phone that was replaced.
    """
    had = session.received or Received()
    if message.turn == had.turn and message.sequence <= had.sequence:
        return session
    if message.turn == owners_turn:
        session = replace(
            _with_owners_rounds(session, message.rounds),
            taps=max(session.taps, message.sequence),  # An old copy that was put back has too few.
        )
        now = replace(session.received or had, turn=message.turn, sequence=message.sequence)
        session = replace(session, received=now)
    else:
        session = phone_games.with_refused(session, message.rounds, message.saved)
    with refusing_errors():
        UNDONE.check(sum(len(run.outcomes) for run in session.undone))
    return session


def _with_owners_rounds(session: Session, rounds: str) -> Session:
    if phone_games.phone_owns(session):
        return phone_games.owned_by(phone_games.with_outcomes(session, rounds), phone=True)
    known = phone_games.rounds_when_taken(session, rounds)
    return phone_games.owned_by(phone_games.with_refused(session, rounds, known), phone=False)


def with_answers(session: Session, message: Message, revealed: bool) -> Session:
    """Return the session with its first guess and, after the reveal, the players' latest word."""
    if session.guess is None and message.guess is not None:
        session = replace(session, guess=message.guess)
    told, had = message.told, session.received or Received()
    if not (revealed and told and told.sequence > had.told):
        return session
    truth = replace(session.truth or Truth(), cards=told.cards, change=told.change)
    return replace(session, truth=truth, received=replace(had, told=told.sequence))


def describe(session: Session, turn: int) -> Reply:
    """Return what the phone that holds this turn may know of its game at any time."""
    had, truth = session.received or Received(), session.truth or Truth()
    told = {"sequence": had.told, "cards": truth.cards, "change": truth.change}
    return {
        "state": "owner" if phone_games.phone_owns(session) else "taken",
        "turn": turn,
        "sequence": had.sequence if had.turn == turn else 0,
        "rounds": session.outcomes,
        "setAside": session.set_aside,
        "planned": session.planned,
        "guess": session.guess,
        "told": told,
    }
