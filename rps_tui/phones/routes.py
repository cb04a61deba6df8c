"""The two things that the server answers: GET /CODE for the page, and POST /sync for a game.

Only the last part of a path counts, so a proxy may keep its own prefix (/rps/CODE) or remove it.
"""

import asyncio
from collections import defaultdict
from contextlib import suppress

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from rps_tui.errors import UserError
from rps_tui.phones import options, protocol
from rps_tui.phones.joining import Joining
from rps_tui.phones.page import notice_page, observer_page
from rps_tui.phones.protocol import Refusal
from rps_tui.phones.store import PhoneStore
from rps_tui.phones.throttle import RateLimit

WRONG_CODE_SECONDS = 1.0
REFUSAL_SECONDS = 0.2  # Quick for a person, and it slows down a script that keeps trying.
BODY_SECONDS = 5

HEADERS = [
    (
        "Content-Security-Policy",
        "connect-src 'self'; img-src data:; form-action 'none'; frame-ancestors 'none'",
    ),
    ("Referrer-Policy", "same-origin"),  # The address holds the code.
    ("X-Content-Type-Options", "nosniff"),
]
_WRONG_CODE = "This is not the class's address. Scan the code on the screen, or type all of it."
_WRONG_SITE = (
    "This page cannot send rounds, because the laptop expects them from another address. "
    "Keep it open, and tell the instructor."
)


class Routes:
    """Answers the phones' requests. Disk work runs in threads, at most one for each game.

    `public_url` is the address of the instructor's proxy or tunnel, if phones come through one.
    """

    def __init__(self, store: PhoneStore, joining: Joining, public_url: str | None) -> None:
        self._store, self._joining, self._public_url = store, joining, public_url
        self._syncs = RateLimit(burst=40, per_second=15)  # For each game.
        # For each address. All 200 groups may share one, and every student may scan the code.
        self._pages = RateLimit(burst=1_000, per_second=50)
        self._game_queues: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._joining_queue = asyncio.Lock()
        self.app = Starlette(
            routes=[
                Route("/{path:path}", self._page, methods=["GET"]),
                Route("/sync", self._sync, methods=["POST"]),
                Route("/{prefix:path}/sync", self._sync, methods=["POST"]),
            ],
            exception_handlers={405: self._not_allowed},
        )

    async def _page(self, request: Request) -> Response:
        access = self._store.access
        kind = access.code_kind(request.path_params["path"].rstrip("/").rpartition("/")[2])
        if kind is None:
            await self._slow_down(WRONG_CODE_SECONDS)
            return HTMLResponse(notice_page(_WRONG_CODE), 404)
        if not self._pages.allows(_peer(request)):
            await self._slow_down(REFUSAL_SECONDS)
            return HTMLResponse(notice_page("The laptop is busy. Reload in a moment."), 429)
        page = observer_page(access.planned, access.class_id)
        # From its cache, a phone that has lost the network can still open its game.
        cache = "private, max-age=14400" if kind == "current" else "private, no-cache"
        return HTMLResponse(page, 200 if kind == "current" else 410, {"Cache-Control": cache})

    async def _sync(self, request: Request) -> Response:
        try:
            self._check_sender(request)
            message = await _read_message(request)
            if message.class_id != self._store.access.class_id:
                raise Refusal(409, "The laptop now has another class.", "otherClass")
            game_id = self._store.game_of(message) or await self._join(message, _peer(request))
            if not self._syncs.allows(game_id):
                raise Refusal(429, protocol.BUSY)
            async with self._game_queues[game_id]:
                reply = await asyncio.to_thread(self._store.receive, game_id, message)
        except Refusal as refusal:
            await self._slow_down(REFUSAL_SECONDS)
            return JSONResponse({"state": refusal.state, "error": str(refusal)}, refusal.status)
        if self._store.game_of(message):  # A phone that was replaced has no game.
            await self._remember_address(game_id)
        return JSONResponse(reply)

    async def _join(self, message: protocol.Message, peer: str) -> str:
        if self._store.access.code_kind(message.code) is None:
            await self._slow_down(WRONG_CODE_SECONDS)
            raise Refusal(403, _WRONG_CODE, "refused")
        async with self._joining_queue:
            return await asyncio.to_thread(self._joining.join, message, peer)

    async def _remember_address(self, game_id: str) -> None:
        """Record the address that a game's phone uses, so that a later run can see a change."""
        if self._store.access.public_urls.get(game_id) == self._public_url:
            return
        async with self._joining_queue:
            urls = self._store.access.public_urls | {game_id: self._public_url}
            with suppress(UserError):  # The rounds are saved, and the next request tries again.
                await asyncio.to_thread(self._store.remember, public_urls=urls)

    def _check_sender(self, request: Request) -> None:
        """Refuse a request that a page of another site has sent."""
        # A browser lets another site send JSON only if we agree to it first, and we never do.
        own = f"http://{request.headers.get('host')}"
        if self._public_url:
            own = options.origin(self._public_url)
        kind = request.headers.get("content-type", "").partition(";")[0]
        if kind != "application/json" or request.headers.get("origin", own) != own:
            raise Refusal(403, _WRONG_SITE, "refused")

    async def _not_allowed(self, request: Request, error: Exception) -> Response:
        await self._slow_down(REFUSAL_SECONDS)
        return HTMLResponse(notice_page(_WRONG_CODE), 405)

    async def _slow_down(self, seconds: float) -> None:
        """Wait before a refusal, unless there is a proxy: it carries only so many requests."""
        if not self._public_url:
            await asyncio.sleep(seconds)


async def _read_message(request: Request) -> protocol.Message:
    """Return a request's message, or refuse one that is too large, too slow or malformed."""
    body = b""
    try:
        with protocol.refusing_errors(413):
            protocol.REQUEST_BYTES.check(int(request.headers.get("content-length", 0)))
            async with asyncio.timeout(BODY_SECONDS):
                async for chunk in request.stream():
                    body += chunk
                    protocol.REQUEST_BYTES.check(len(body))
    except (TimeoutError, ClientDisconnect):
        raise Refusal(408, "The request did not arrive whole.") from None
    with protocol.refusing_errors():
        return protocol.read_message(body)


def _peer(request: Request) -> str:
    return request.client.host if request.client else "0.0.0.0"
