"""What every request passes first: who is asking, how much they send, and the headers and log."""

import logging
import re
import time
from collections.abc import Callable

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from evenhand.review import accounts
from evenhand.review.store.database import Database
from evenhand.web import limits
from evenhand.web.answers import to_sign_in
from evenhand.web.cookies import SESSION_COOKIE
from evenhand.web.problems import NO_SUCH_ADDRESS, fault, is_api, problem
from evenhand.web.service import Service

logger = logging.getLogger("evenhand.web")

API_PREFIX = "/api/v1"
OPEN_PATHS = ("/health", "/openapi.json", "/sign-in", "/open")

_UPLOAD_PATH = re.compile(r"/audit|/resumes|(/api/v1)?/scorers(/upload|/[^/]+/(files|resumes))?")
_HEADERS = [
    (
        b"content-security-policy",
        # Charts are SVG with style attributes. No page has a script.
        b"default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; "
        b"base-uri 'none'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


class Gate:
    """It runs before routing, so no route can be left open and none gets a stranger's body."""

    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._service = app, service

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        receive = _limited(receive, _most_bytes(scope["path"]))
        request, status, started = Request(scope, receive), 0, time.perf_counter()

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, message["headers"] = message["status"], [*message["headers"], *_HEADERS]
            await send(message)

        request.state.service, request.state.account = self._service, None
        try:
            answer = await self._refusal(request) or self._app
            await answer(scope, receive, sending)
        except Exception as error:
            answer = fault(request, error)
            if not status:
                await answer(scope, receive, sending)
        # The route's pattern, since the path itself can hold a candidate's id.
        prefix = API_PREFIX if scope["path"].startswith(API_PREFIX) else ""
        route = prefix + getattr(scope.get("route"), "path", "/-")
        elapsed = 1000 * (time.perf_counter() - started)
        logger.info("%s %s %d %.0f ms", scope["method"], route, status, elapsed)

    async def _refusal(self, request: Request) -> Response | None:
        path = request.scope["path"]
        if path not in OPEN_PATHS:
            # The API takes no cookie, so another site cannot make a browser call it.
            if is_api(request):
                scheme, _, token = request.headers.get("authorization", "").partition(" ")
                if scheme.lower() == "bearer":
                    request.state.account = await self._look_up(accounts.by_token, token.strip())
            elif secret := request.cookies.get(SESSION_COOKIE):
                request.state.account = await self._look_up(accounts.by_session, secret)
            if request.state.account is None:
                return await _unknown(request)
        declared = request.headers.get("content-length", "")
        if declared.isdecimal() and int(declared) > _most_bytes(path):
            return problem(request, 413, _too_large(_most_bytes(path)))
        if "\0" in path:
            return problem(request, 404, NO_SUCH_ADDRESS)
        return None

    async def _look_up(
        self, find: Callable[[Database, str], accounts.Caller | None], secret: str
    ) -> accounts.Caller | None:
        database = self._service.database
        # SQLite's readers wait for no one, and answer sooner than a thread can be woken.
        if database.is_sqlite:
            return find(database, secret)
        return await run_in_threadpool(find, database, secret)


async def _unknown(request: Request) -> Response:
    if not is_api(request):
        return await to_sign_in(request)
    message = "Send a valid API token in the header `Authorization: Bearer TOKEN`."
    return problem(request, 401, message, {"www-authenticate": "Bearer"})


def _most_bytes(path: str) -> int:
    if path in OPEN_PATHS:
        return limits.OPEN_BODY_BYTES
    return limits.UPLOAD_BYTES if _UPLOAD_PATH.fullmatch(path) else limits.BODY_BYTES


def _too_large(most: int) -> str:
    return f"The request is over {most / 1e6:g} MB, which is the limit here. Send less at a time."


def _limited(receive: Receive, most: int) -> Receive:
    """A chunked body declares no length, so it is counted as it arrives."""
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > most:
            raise HTTPException(413, _too_large(most))
        return message

    return counting
