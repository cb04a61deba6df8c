"""Keeping one client from using up what the class shares: requests, and connections."""

import asyncio
from collections import Counter
from time import monotonic
from typing import cast

from uvicorn.protocols.http.h11_impl import H11Protocol

MOST_CONNECTIONS = 200  # A Mac lets a process open 256 files, and saving needs some.
_MOST_CLIENTS = 10_000


class RateLimit:
    """Lets each client act `burst` times at once, and then `per_second` times a second."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst, self._per_second = burst, per_second
        self._allowances: dict[str, tuple[float, float]] = {}  # What was left, and when.

    def allows(self, client: str) -> bool:
        """Count one action, or return False if the client has none left."""
        now = monotonic()
        left, then = self._allowances.pop(client, (self._burst, now))
        left = min(self._burst, left + (now - then) * self._per_second)
        self._allowances[client] = (left - 1 if left >= 1 else left, now)
        if len(self._allowances) > _MOST_CLIENTS:
            del self._allowances[next(iter(self._allowances))]
        return left >= 1


class FairConnection(H11Protocol):
    """An HTTP connection that, past the limit, closes the oldest of whoever has the most.

    Uvicorn's own limit refuses the newcomer, so one client's idle connections would shut out all.
    """

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.opened = monotonic()
        self.peer = self.client[0] if self.client else ""
        if len(self.connections) > MOST_CONNECTIONS:
            everyone = cast(set[FairConnection], self.connections)
            held = Counter(each.peer for each in everyone)
            oldest = min(everyone, key=lambda each: (-held[each.peer], each.opened))
            everyone.discard(oldest)
            oldest.transport.abort()
