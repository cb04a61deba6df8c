"""Limits on requests and connections, so that one client cannot shut out the class."""

import asyncio
import sys
from collections import Counter
from time import monotonic
from typing import cast

from uvicorn.protocols.http.h11_impl import H11Protocol

# Two for each of 200 groups, and some to spare. On Windows, asyncio can watch only 512 sockets.
MOST_CONNECTIONS = 450
WAITING_CONNECTIONS = 512  # Those that the system holds for us until we accept them.
_OPEN_FILES = 2_048  # Enough for both of those, and for saving.
_MOST_CLIENTS = 10_000


def allow_enough_open_files() -> None:
    """Raise this process's limit on open files and connections, which on a Mac starts at 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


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
    """An HTTP connection that makes room for itself when too many are open.

    It closes the oldest connection of the address that has the most. Uvicorn's own limit refuses
    the new connection, so one client's idle connections would shut out everyone else.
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
