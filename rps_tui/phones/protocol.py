"""What a phone sends, what that does to its session, and what the phone is told.

A phone sends its whole game each time, with its turn and a sequence number that grows with every
change, so a message that is repeated, late or lost does no harm. `game/turns.py` says whether the
message's rounds go into the game.

The reply holds the laptop's rounds. The phone adopts them if it has changed nothing since it sent
the message, which is how a hand-over or a pasted line reaches it. `page/laptop.js` is that half.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from rps_tui.errors import UserError
from rps_tui.files.session_schema import Cards, Count, Letters, RoundOrNone
from rps_tui.game import turns
from rps_tui.game.session import Session, Truth, Turn, one_line
from rps_tui.limits import Limit
from rps_tui.phones.access import Ownership, digest
from rps_tui.phones.options import ROUNDS

CHANGES = Limit(5_000, "changes to a game on a phone")
UNDONE = Limit(20_000, "rounds taken back from a phone's game")
TURNS = Limit(200, "hand-overs and pasted lines for a game")
NAME = Limit(40, "characters a group's name")
REQUEST_BYTES = Limit(8_192, "bytes a request")

BUSY = "The laptop is busy."
CANNOT_SAVE = "The laptop cannot save just now."
GONE = "This game's file is no longer on the laptop."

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
    """One request. `code` and `id` matter only until the phone has joined."""

    secret: Annotated[str, Meta(pattern=r"^[0-9a-f]{32}\Z")]
    class_id: str
    code: str
    name: str
    turn: Count
    sequence: Count
    rounds: Letters
    saved: Letters  # The rounds that the laptop last acknowledged to this phone.
    id: Annotated[str, Meta(pattern=r"^([0-9a-f]{12,16})?\Z")] = ""  # What its line calls the game.
    renaming: bool = False
    abandoned: bool = False  # The observer started this game by mistake, and has left it.
    asking: bool = False  # To take over the game that has this name.
    prediction: RoundOrNone | None = None
    guess: RoundOrNone | None = None
    told: Told | None = None
    picture: str = ""  # The tag of the one that it has, which is then not sent again.

    @property
    def phone(self) -> str:
        """The label of its phone in a session."""
        return label(digest(self.secret))


def label(secret_digest: str) -> str:
    """Return what tells a game's phones apart in its session, which anyone may get to read."""
    return secret_digest[:8]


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


def with_rounds(session: Session, message: Message, owner: Ownership) -> Session:
    """Return the session with a message's rounds in the game, or kept as late changes."""
    last, phone = turns.present(session), label(owner.secret_digest)
    number = max(owner.turn, message.turn) if message.phone == phone else owner.turn
    if number > last.number or last.phone not in (phone, ""):
        # The file is behind: an old copy was put back, or the app stopped during a hand-over.
        latest = Turn(max(number, last.number + 1), phone, rounds=last.rounds)
        session = turns.with_next_turn(session, latest)
    turn = turns.find(session, message.phone, message.turn)
    if turn is None and message.rounds != message.saved:
        turn = _unknown_turn(session, message)
        session = turns.with_ended(session, turn)
    if turn is None or message.sequence <= turn.sequence:
        return session
    session = turns.with_message(session, turn, message.sequence, message.rounds)
    with refusing_errors():
        UNDONE.check(sum(len(run.outcomes) for run in session.undone))
        TURNS.check(len(turns.received(session).turns))
    # An old copy that was put back has too low a revision.
    return replace(session, revision=max(session.revision, message.sequence))


def _unknown_turn(session: Session, message: Message) -> Turn:
    """Make a Turn for a message whose turn is not in the session, trusting `message.saved`.

    If that is empty, the phone logged under a wrong name before it took this game over, so its
    rounds go after the game's.
    """
    offsets = () if message.saved else ((0, session.n),)
    return Turn(message.turn, message.phone, rounds=message.saved, offsets=offsets)


def with_guess(session: Session, message: Message) -> Session:
    """Return the session with the first guess that any of its phones sends, however late."""
    return replace(session, guess=session.guess or message.guess)


def with_told(session: Session, message: Message) -> Session:
    """Return the session with the players' latest word. It is only for after the reveal."""
    told, had = message.told, turns.received(session)
    if not (told and told.sequence > had.told):
        return session
    truth = replace(session.truth or Truth(), cards=told.cards, change=told.change)
    return replace(session, truth=truth, received=replace(had, told=told.sequence))


def has_late_changes(session: Session, message: Message) -> bool:
    """Say whether the instructor has still to decide about something that this phone sent."""
    return any(turn.phone in (message.phone, "") for turn in session.late_turns)


def describe(session: Session, revealed: bool) -> Reply:
    """Return what the game's own phone may know. It gets a truth only if its players gave it."""
    turn, told = turns.present(session), turns.received(session).told
    truth = (revealed and told and session.truth) or Truth()
    return {
        "state": "owner" if session.phone_owns else "taken",
        "id": session.game_id,
        "turn": turn.number,
        "sequence": turn.sequence,
        "rounds": session.outcomes,
        "planned": session.planned,
        "prediction": session.prediction,
        "guess": session.guess,
        "told": {"sequence": told, "cards": truth.cards, "change": truth.change},
        "revealed": revealed,
    }
