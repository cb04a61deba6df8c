"""The two things that the server answers: GET /CODE for the page, and POST /sync for a game."""

import asyncio
from collections import defaultdict

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from rps_tui.phones import protocol
from rps_tui.phones.joining import Joining
from rps_tui.phones.page import notice_page, observer_page
from rps_tui.phones.protocol import Refusal
from rps_tui.phones.store import PhoneStore
from rps_tui.phones.throttle import RateLimit

WRONG_CODE_SECONDS = 1.0
REFUSAL_SECONDS = 0.2  # Quick for a person, and it keeps a script that retries from spinning us.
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


class Routes:
    """Answers phones on behalf of a store. Disk work goes to threads, one at most for a game."""

    def __init__(self, store: PhoneStore, joining: Joining) -> None:
        self._store, self._joining = store, joining
        self._syncs = RateLimit(burst=40, per_second=15)  # A game.
        self._pages = RateLimit(burst=200, per_second=20)  # An address.
        self._game_queues: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._joining_queue = asyncio.Lock()
        self.app = Starlette(
            routes=[
                Route("/sync", self._sync, methods=["POST"]),
                Route("/{code:path}", self._page, methods=["GET"]),
            ],
            exception_handlers={405: _not_allowed},
        )

    async def _page(self, request: Request) -> Response:
        access = self._store.access
        kind = access.code_kind(request.path_params["code"].removesuffix("/"))
        if kind is None:
            await asyncio.sleep(WRONG_CODE_SECONDS)
            return HTMLResponse(notice_page(_WRONG_CODE), 404)
        if not self._pages.allows(_peer(request)):
            await asyncio.sleep(REFUSAL_SECONDS)
            return HTMLResponse(notice_page("The laptop is busy. Reload in a moment."), 429)
        page = observer_page(access.planned, access.class_id)
        # From its cache, a phone that has lost the network can still open its game.
        cache = "private, max-age=14400" if kind == "current" else "private, no-cache"
        return HTMLResponse(page, 200 if kind == "current" else 410, {"Cache-Control": cache})

    async def _sync(self, request: Request) -> Response:
        try:
            message = await _read_message(request)
            if message.class_id != self._store.access.class_id:
                raise Refusal(409, "The laptop now has another class.", "otherClass")
            game = self._store.game_of(message) or await self._join(message, _peer(request))
            if not self._syncs.allows(game):
                raise Refusal(429, protocol.BUSY)
            async with self._game_queues[game]:
                reply = await asyncio.to_thread(self._store.receive, game, message)
        except Refusal as refusal:
            await asyncio.sleep(REFUSAL_SECONDS)
            return JSONResponse({"state": refusal.state, "error": str(refusal)}, refusal.status)
        return JSONResponse(reply)

    async def _join(self, message: protocol.Message, peer: str) -> str:
        if self._store.access.code_kind(message.code) is None:
            await asyncio.sleep(WRONG_CODE_SECONDS)
            raise Refusal(403, _WRONG_CODE, "refused")
        async with self._joining_queue:
            return await asyncio.to_thread(self._joining.join, message, peer)


async def _read_message(request: Request) -> protocol.Message:
    """Return a request's message, refusing what another site sent and what is too large."""
    # A browser lets another site send JSON only if we agree to it first, and we never do.
    own_origin = f"http://{request.headers.get('host')}"
    kind = request.headers.get("content-type", "").partition(";")[0]
    if kind != "application/json" or request.headers.get("origin", own_origin) != own_origin:
        raise Refusal(403, "Only the observer's page may send rounds.", "refused")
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


async def _not_allowed(request: Request, error: Exception) -> Response:
    await asyncio.sleep(REFUSAL_SECONDS)
    return HTMLResponse(notice_page(_WRONG_CODE), 405)


def _peer(request: Request) -> str:
    return request.client.host if request.client else "0.0.0.0"
