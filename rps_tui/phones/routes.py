"""The two things that the server answers: GET /CODE for the page, and POST /sync for taps."""

import asyncio
from collections import defaultdict
from ipaddress import ip_address

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from rps_tui.errors import UserError
from rps_tui.phones import protocol
from rps_tui.phones.page import observer_page
from rps_tui.phones.store import PhoneStore, Refusal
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
_TOO_FAST = "The laptop is busy. Trying again."


class Routes:
    """Answers phones on behalf of a store. Disk work goes to threads, one at most for a game."""

    def __init__(self, store: PhoneStore) -> None:
        self._store = store
        self._syncs = RateLimit(burst=40, per_second=15)  # A game.
        self._joins = RateLimit(burst=20, per_second=0.2)  # An address, which a class may share.
        self._pages = RateLimit(burst=200, per_second=20)  # An address.
        self._game_turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._joining_turn = asyncio.Lock()
        self.app = Starlette(
            routes=[
                Route("/sync", self._sync, methods=["POST"]),
                Route("/{code:path}", self._page, methods=["GET"]),
            ],
            exception_handlers={405: _not_allowed},
        )

    async def _page(self, request: Request) -> Response:
        code = request.path_params["code"].removesuffix("/")
        kind = self._store.code_kind(code)
        if kind is None:
            await asyncio.sleep(WRONG_CODE_SECONDS)
            return PlainTextResponse(_WRONG_CODE, 404)
        if not self._pages.allows(_peer(request)):
            await asyncio.sleep(REFUSAL_SECONDS)
            return PlainTextResponse("The laptop is busy. Reload in a moment.", 429)
        access = self._store.access
        page = observer_page(access.planned, access.class_id, self._store.handover_name(code))
        # From its cache, a phone that has lost the network can still open its game.
        cache = "private, max-age=14400" if kind == "class" else "private, no-cache"
        return HTMLResponse(page, 410 if kind == "old" else 200, {"Cache-Control": cache})

    async def _sync(self, request: Request) -> Response:
        try:
            message = await _read_message(request)
            game = self._store.game_of(message.secret) or await self._join(message, _peer(request))
            if not self._syncs.allows(game):
                raise Refusal(429, _TOO_FAST)
            async with self._game_turns[game]:
                self._store.game_of(message.secret)  # It may have been handed over meanwhile.
                session = await asyncio.to_thread(self._store.save_taps, game, message.log)
        except Refusal as refusal:
            await asyncio.sleep(REFUSAL_SECONDS)
            return JSONResponse({"error": str(refusal)}, refusal.status)
        return JSONResponse(
            {
                "name": self._store.shown_names.get(game, session.name),
                "planned": session.planned,
                "taps": session.taps,
                "outcomes": session.outcomes,
                "setAside": self._store.set_aside(game, session),
            }
        )

    async def _join(self, message: protocol.Message, peer: str) -> str:
        if self._store.code_kind(message.code) is None:
            await asyncio.sleep(WRONG_CODE_SECONDS)
            raise Refusal(403, _WRONG_CODE)
        self._store.check_joining_is_open(message.code)  # Waiting uses up no allowance.
        if not ip_address(peer).is_loopback and not self._joins.allows(peer):
            raise Refusal(429, _TOO_FAST)
        async with self._joining_turn:
            return await asyncio.to_thread(self._store.join, message)


async def _read_message(request: Request) -> protocol.Message:
    """Return a request's message, refusing what another site sent and what is too large."""
    # A browser lets another site send JSON only if we agree to it first, and we never do.
    own_origin = f"http://{request.headers.get('host')}"
    kind = request.headers.get("content-type", "").partition(";")[0]
    if kind != "application/json" or request.headers.get("origin", own_origin) != own_origin:
        raise Refusal(403, "Only the observer's page may send rounds.")
    body = b""
    try:
        protocol.REQUEST_BYTES.check(int(request.headers.get("content-length", 0)))
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                protocol.REQUEST_BYTES.check(len(body))
    except UserError as error:
        raise Refusal(413, f"Sorry, {error}.") from None
    except (TimeoutError, ClientDisconnect):
        raise Refusal(408, "The request did not arrive whole.") from None
    try:
        return protocol.read_message(body)
    except UserError as error:
        raise Refusal(400, f"Sorry, {error}.") from None


async def _not_allowed(request: Request, error: Exception) -> Response:
    await asyncio.sleep(REFUSAL_SECONDS)
    return PlainTextResponse(_WRONG_CODE, 405)


def _peer(request: Request) -> str:
    return request.client.host if request.client else "0.0.0.0"
