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

    game_id: str
    secret_digest: str  # Of the secret of the phone that asks.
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
            if now - request.heard < IN_TOUCH_SECONDS
            and games[request.game_id].secret_digest != request.secret_digest
        ]

    def agree(self, request: HandOverRequest) -> None:
        """Approve a request. The game moves when that phone next calls, if it ever does."""
        self._agreed.add(request.secret_digest)

    def join(self, message: Message, peer: str) -> str:
        """Return the game for a phone that owns none, or raise a Refusal that says why not."""
        store = self._store
        if game_id := store.game_of(message):  # The same request was ahead of this one.
            return game_id
        secret_digest = access.digest(message.secret)
        former = store.access.phones.get(secret_digest)
        if not message.asking:
            self._requests = {
                each.secret_digest: each
                for each in self.requests()
                if each.secret_digest != secret_digest
            }
            if former:
                return former
        if message.abandoned:
            raise Refusal(410, protocol.GONE, "gone")
        if not former and store.access.code_kind(message.code) != "current":
            raise Refusal(403, "This code is no longer in use. Scan the one on screen.", "refused")
        if game_id := former or store.game_named(message.name):
            if message.asking:
                return self._ask_for(game_id, secret_digest, peer)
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
            game_id = self._store.start_game(message)
        except OSError as error:
            self.problem = disk.describe_error(error)
            raise Refusal(503, protocol.CANNOT_SAVE) from None
        self.problem = None
        return game_id

    def _ask_for(self, game_id: str, secret_digest: str, peer: str) -> str:
        waiting, now = (
            {request.secret_digest: request for request in self.requests()},
            time.monotonic(),
        )
        if secret_digest in waiting and waiting[secret_digest].game_id == game_id:
            if secret_digest in self._agreed:
                return self._hand_over(game_id, secret_digest)
            waiting[secret_digest] = replace(waiting[secret_digest], heard=now)
        else:
            self._agreed.discard(secret_digest)
            with protocol.refusing_errors():
                REQUESTS.check(len(waiting) + 1)
            self._count_newcomer(peer)
            free = set(range(10, 100)) - {request.number for request in waiting.values()}
            waiting[secret_digest] = HandOverRequest(
                game_id, secret_digest, secrets.choice(list(free)), now
            )
        self._requests = waiting  # A new dictionary, since the screen may be reading the old one.
        number = waiting[secret_digest].number
        raise Refusal(202, f"Show the instructor this number: {number}", "asking")

    def _hand_over(self, game_id: str, secret_digest: str) -> str:
        self._agreed.discard(secret_digest)
        try:
            self._store.hand_over(game_id, secret_digest)
        except UserError as error:
            self.problem = str(error)
            raise Refusal(503, protocol.CANNOT_SAVE) from None
        self.problem = None
        return game_id

    def _count_newcomer(self, peer: str) -> None:
        if not self._newcomers.allows(peer):
            raise Refusal(429, protocol.BUSY)
