"""A double-click is one action: the second post waits for the first, and gets its answer.

The record is a folder, so that it holds whichever worker each post reaches.
"""

import asyncio
import json
import shutil
import time
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import Response

from evenhand.review.errors import ConflictError
from evenhand.web import uploads
from evenhand.web.cookies import SESSION_COOKIE
from evenhand.web.posting.posts import Post

_WAIT_SECONDS, _POLL_SECONDS = 600, 0.05
_FRESH_SECONDS = 2


class RepeatedError(Exception):
    """Stops a post before its route. `answer` is what the first one got."""

    def __init__(self, answer: Response) -> None:
        self.answer = answer


def answer_again(_: Request, error: Exception) -> Response:
    assert isinstance(error, RepeatedError)
    return error.answer


class Receipt:
    def __init__(self, request: Request, post: Post) -> None:
        root, session = request.state.service.uploads, request.cookies.get(SESSION_COOKIE, "")
        self._folder = uploads.folder_of(root, session, "posts", uploads.ANSWER) / post.digest[:32]

    async def claim(self) -> None:
        """Raises RepeatedError unless this post is the first of its kind."""
        while True:
            try:
                self._folder.mkdir(parents=True)
            except FileExistsError:
                if answer := await self.answer():
                    raise RepeatedError(answer) from None
            except OSError:
                # With no room for the record, the route can still work, or say what is wrong.
                return
            else:
                self._forget_earlier()
                return

    async def answer(self) -> Response | None:
        """None if there was no such post, or if it failed and may be tried again."""
        deadline = time.monotonic() + _WAIT_SECONDS
        while self._folder.exists():
            with suppress(FileNotFoundError):
                head, _, body = (self._folder / "answer").read_bytes().partition(b"\n")
                status, headers = json.loads(head)
                return Response(body, status, headers)
            if time.monotonic() > deadline:
                raise ConflictError(
                    "This form was sent twice, and the first has not finished. See whether it "
                    "took effect before you send it again."
                )
            await asyncio.sleep(_POLL_SECONDS)
        return None

    def settle(self, answer: Response | None) -> None:
        """With no answer, the same post may be made again."""
        if answer is not None:
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                head = json.dumps([answer.status_code, dict(answer.headers)]).encode()
                (part := self._folder / "part").write_bytes(head + b"\n" + answer.body)
                part.replace(self._folder / "answer")
                return
        shutil.rmtree(self._folder, ignore_errors=True)

    def _forget_earlier(self) -> None:
        """Someone who does something else, goes Back and sends a form again means it."""
        with suppress(OSError):
            for path in self._folder.parent.glob("*/answer"):
                # A second click may still be on its way to a fresh one.
                if time.time() - path.stat().st_mtime > _FRESH_SECONDS:
                    shutil.rmtree(path.parent)
