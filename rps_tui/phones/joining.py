"""Lets in phones that have the class's code: to a new game, or to wait for a hand-over."""

import secrets
import time
from dataclasses import dataclass, replace

from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.limits import Limit
from rps_tui.phones import access, protocol
from rps_tui.phones.protocol import Message, Refusal
from rps_tui.phones.store import IN_TOUCH_SECONDS, PhoneStore
from rps_tui.phones.throttle import RateLimit

GROUPS = Limit(200, "groups on phones")
REQUESTS = Limit(50, "phones waiting for a hand-over")

# Behind a proxy all phones share one address, and any group may need a second phone.
_NEWCOMERS_AT_ONCE = 2 * GROUPS.most


@dataclass(frozen=True)
class HandOverRequest:
    """A phone's wish to take a game over. It ends when that phone cancels or falls silent."""

    game: str
    phone: str  # Its secret's digest.
    number: int  # The phone shows it too, so the instructor can see whose request this is.
    heard: float


class Joining:
    """The way into a store's class. One thread at a time may call `join`."""

    def __init__(self, store: PhoneStore) -> None:
        self.problem: str | None = None  # Why the last phone's joining was not saved.
        self._store = store
        self._requests: dict[str, HandOverRequest] = {}  # By phone.
        self._agreed: set[str] = set()  # Phones.
        self._newcomers = RateLimit(burst=_NEWCOMERS_AT_ONCE, per_second=0.5)  # For an address.

    def requests(self) -> list[HandOverRequest]:
        """List the requests that are waiting, oldest first."""
        now, games = time.monotonic(), self._store.access.games
        return [
            request
            for request in self._requests.values()
            if now - request.heard < IN_TOUCH_SECONDS and games[request.game].phone != request.phone
        ]

    def agree(self, request: HandOverRequest) -> None:
        """Let a phone have the game when it next asks, so one that has gone strands nothing."""
        self._agreed.add(request.phone)

    def join(self, message: Message, peer: str) -> str:
        """Return the game for a phone that owns none, or raise a Refusal that says why not."""
        store = self._store
        if game := store.game_of(message):  # The same request was ahead of this one.
            return game
        phone = access.digest(message.secret)
        former = store.access.phones.get(phone)
        if not message.asking:
            self._requests = {each.phone: each for each in self.requests() if each.phone != phone}
            if former:
                return former
        if message.abandoned:
            raise Refusal(410, protocol.GONE, "gone")
        if not former and store.access.code_kind(message.code) != "current":
            raise Refusal(403, "This code is no longer in use. Scan the one on screen.", "refused")
        if game := former or store.game_named(message.name):
            if message.asking:
                return self._ask_for(game, phone, peer)
            raise Refusal(409, f"Another group is called {message.name}.", "nameTaken")
        if message.asking:
            raise Refusal(404, "No group has that name any more.", "refused")
        if not store.access.joining_open:
            closed = "Joining is closed. You will join when the instructor opens it."
            raise Refusal(423, closed, "closed")
        return self._start_game(message, peer)

    def _start_game(self, message: Message, peer: str) -> str:
        if not message.name:
            raise Refusal(400, "Type a name for your group.", "refused")
        with protocol.refusing_errors():
            protocol.NAME.check(len(message.name))
            GROUPS.check(len(self._store.groups()) + 1)
        self._count_newcomer(peer)
        try:
            game = self._store.start_game(message)
        except OSError as error:
            self.problem = disk.describe_error(error)
            raise Refusal(503, protocol.CANNOT_SAVE) from None
        self.problem = None
        return game

    def _ask_for(self, game: str, phone: str, peer: str) -> str:
        waiting, now = {request.phone: request for request in self.requests()}, time.monotonic()
        if phone in waiting and waiting[phone].game == game:
            if phone in self._agreed:
                return self._hand_over(game, phone)
            waiting[phone] = replace(waiting[phone], heard=now)
        else:
            self._agreed.discard(phone)
            with protocol.refusing_errors():
                REQUESTS.check(len(waiting) + 1)
            self._count_newcomer(peer)
            free = set(range(10, 100)) - {request.number for request in waiting.values()}
            waiting[phone] = HandOverRequest(game, phone, secrets.choice(list(free)), now)
        self._requests = waiting  # A new dictionary, since the screen may be reading the old one.
        raise Refusal(202, f"Show the instructor this number: {waiting[phone].number}", "asking")

    def _hand_over(self, game: str, phone: str) -> str:
        self._agreed.discard(phone)
        try:
            self._store.hand_over(game, phone)
        except UserError as error:
            self.problem = str(error)
            raise Refusal(503, protocol.CANNOT_SAVE) from None
        self.problem = None
        return game

    def _count_newcomer(self, peer: str) -> None:
        if not self._newcomers.allows(peer):
            raise Refusal(429, protocol.BUSY)
