"""Post, redirect, get: a browser fetches the answer to its form, so that reloading and Back work.

A program that posts a form is answered at once, with the status.
"""

from contextlib import suppress
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from evenhand.web import uploads
from evenhand.web.cookies import SESSION_COOKIE
from evenhand.web.problems import is_api
from evenhand.web.rendering import go_to

SHOWN_ONCE = "x-shown-once"
"""The header of a page that holds a secret."""


def is_browser(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "")


class Answers:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope) if scope["type"] == "http" else None
        if not (request and request.state.account and is_browser(request)) or is_api(request):
            await self._app(scope, receive, send)
        elif request.method == "POST":
            await self._post(request, receive, send)
        else:
            await (_kept(request) or self._app)(scope, receive, send)

    async def _post(self, request: Request, receive: Receive, send: Send) -> None:
        messages: list[Message] = []

        async def holding(message: Message) -> None:
            messages.append(message)

        await self._app(request.scope, receive, holding)
        headers = dict(messages[0]["headers"])
        if not headers.get(b"content-type", b"").startswith(b"text/html"):
            for message in messages:
                await send(message)
            return
        root, session = request.state.service.uploads, request.cookies[SESSION_COOKIE]
        key, folder = uploads.new_folder(root, session, uploads.ANSWER)
        name = "once" if SHOWN_ONCE.encode() in headers else "page"
        (folder / name).write_bytes(b"".join(message.get("body", b"") for message in messages))
        query = request.url.include_query_params(answer=key).query
        path = quote("/" + request.scope["path"].lstrip("/"))
        await go_to(f"{path}?{query}")(request.scope, receive, send)


def _kept(request: Request) -> Response | None:
    """Once the answer is gone, its address shows the form again."""
    if key := request.query_params.get("answer"):
        root, session = request.state.service.uploads, request.cookies[SESSION_COOKIE]
        for path in uploads.folder_of(root, session, key, uploads.ANSWER).glob("*"):
            with suppress(OSError):
                content = path.read_bytes()
                if path.name == "once":
                    path.unlink()
                return HTMLResponse(content)
    return None
