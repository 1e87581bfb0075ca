"""Post, redirect, get: a browser fetches the answer to its form, so that reloading and Back work.

A form that fails comes back as it was typed, with the reason. A program that posts a form is
answered at once, with the status.
"""

import secrets
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel
from starlette.datastructures import URL, QueryParams
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from evenhand.web import uploads
from evenhand.web.cookies import SESSION_COOKIE
from evenhand.web.posting import once, posts, waiting
from evenhand.web.posting.refilling import refilled
from evenhand.web.problems import fault, is_api
from evenhand.web.rendering import go_to, page

SHOWN_ONCE = "x-shown-once"
"""The header of a page that holds a secret."""

_SIGNED_IN = "Your session had ended, so this was not saved yet. Check it, and send it again."
_WAS_SHOWN = "That was done. Its password or token is shown only once: if you missed it, reset it."


class Returned(BaseModel):
    """A form to show again on its own page."""

    post: posts.Post
    why: str


def is_browser(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "")


async def to_sign_in(request: Request) -> Response:
    """The answer to someone with no session, who may have been in the middle of a form."""
    response = go_to("/sign-in")
    is_ours = request.headers.get("sec-fetch-site", "same-origin") == "same-origin"
    if request.method == "POST" and is_ours and (post := await posts.skim(request)):
        # The first of two clicks may be what ended the session.
        if answer := await once.Receipt(request, post).answer():
            return answer
        if post.action != "/sign-out":
            waiting.leave(request, post, response)
    return response


class Answers:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer: ASGIApp | None = None
        if scope["type"] == "http" and not is_api(request := Request(scope, receive)):
            if not request.state.account:
                if scope["path"] == "/sign-in" and waiting.any_for(request):
                    request.state.notice = waiting.NOTICE
            elif request.method == "POST":
                answer = await self._post(request)
            elif scope["path"] == "/" and (post := waiting.take(request)):
                answer = _send_back(request, post, _SIGNED_IN)
            elif key := request.query_params.get("answer"):
                answer = await self._kept(request, key)
        await (answer or self._app)(scope, receive, send)

    async def _post(self, request: Request) -> Response:
        # `access.check_form` fills in the first two, and `problems.problem` the last.
        state, key, repeatable = request.state, secrets.token_hex(16), None
        state.post = state.receipt = state.problem = None
        state.shown_at = _with_answer(posts.address_of(request), key)
        try:
            response = await self._run(request)
            answer = _delivered(request, response, key)
            if response.status_code < 500:
                repeatable = go_to(state.shown_at) if SHOWN_ONCE in answer.headers else answer
            return answer
        finally:
            if state.receipt:
                state.receipt.settle(repeatable)

    async def _kept(self, request: Request, key: str) -> Response | None:
        """Once the answer is gone, its address shows the form again."""
        folder = _folder(request, key)
        request.scope["query_string"] = request.url.remove_query_params("answer").query.encode()
        request = Request(request.scope, request.receive)
        with suppress(OSError):
            return HTMLResponse((folder / "page").read_bytes())
        with suppress(OSError):
            content = (folder / "once").read_bytes()
            (folder / "once").unlink()
            return HTMLResponse(content)
        with suppress(OSError):
            returned = Returned.model_validate_json((folder / "returned").read_bytes())
            return await self._show_again(request, returned)
        if folder.exists():
            request.state.notice = _WAS_SHOWN
        return None

    async def _show_again(self, request: Request, returned: Returned) -> Response:
        html = _earlier_answer(request, returned.post)
        html = html or bytes((await self._run(request)).body).decode()
        return _with_form(request, html, returned)

    async def _run(self, request: Request) -> Response:
        """The route's whole answer, held back."""
        messages: list[Message] = []

        async def holding(message: Message) -> None:
            messages.append(message)

        try:
            await self._app(request.scope, request.receive, holding)
        except Exception as error:
            return fault(request, error)
        body = b"".join(message.get("body", b"") for message in messages)
        response = Response(body, messages[0]["status"])
        response.raw_headers = list(messages[0]["headers"])
        return response


def _delivered(request: Request, response: Response, key: str) -> Response:
    is_page = response.headers.get("content-type", "").startswith("text/html")
    if not (is_page and is_browser(request)):
        return response
    post, content = request.state.post, bytes(response.body)
    if post and response.status_code >= 400 and post.account == request.state.account.name:
        if request.state.problem:
            return _send_back(request, post, request.state.problem)
        if filled := refilled(content.decode(), request.state.shown_at, post):
            content = filled.encode()
    name = "once" if SHOWN_ONCE in response.headers else "page"
    if _keep(request, key, name, content):
        return go_to(request.state.shown_at)
    return HTMLResponse(content, response.status_code)


def _send_back(request: Request, post: posts.Post, why: str) -> Response:
    key, returned = secrets.token_hex(16), Returned(post=post, why=why)
    if _keep(request, key, "returned", returned.model_dump_json().encode()):
        return go_to(_with_answer(post.page, key))
    return _with_form(request, "", returned)


def _with_form(request: Request, html: str, returned: Returned) -> Response:
    """If the page no longer has the form, what was typed is shown as text."""
    post = returned.post
    filled = refilled(html, posts.address_of(request), post)
    why = returned.why + " Choose the file again." * post.had_files
    homeless = [] if filled else [pair for pair in post.typed if pair[1]]
    note = bytes(page(request, "returned.html", why=why, homeless=homeless).body).decode()
    if "<h1>" not in html:
        html = bytes(page(request, "problem.html", title="That did not work").body).decode()
    return HTMLResponse((filled or html).replace("</h1>", f"</h1>{note}", 1))


def _earlier_answer(request: Request, post: posts.Post) -> str | None:
    """The form's page, if that was itself an answer, such as a preview, and not a refusal."""
    key = QueryParams(URL(post.page).query).get("answer", "")
    with suppress(OSError):
        html = (_folder(request, key) / "page").read_text("utf-8")
        return None if 'role="alert"' in html else html
    return None


def _keep(request: Request, key: str, name: str, content: bytes) -> bool:
    """False on a full disk, where the answer must still reach its reader."""
    try:
        (folder := _folder(request, key)).mkdir(parents=True)
        (folder / name).write_bytes(content)
    except OSError:
        return False
    return True


def _folder(request: Request, key: str) -> Path:
    root, session = request.state.service.uploads, request.cookies[SESSION_COOKIE]
    return uploads.folder_of(root, session, key, uploads.ANSWER)


def _with_answer(address: str, key: str) -> str:
    return str(URL(address).include_query_params(answer=key))
