"""A form that was sent after its session ended waits here until its sender has signed in."""

import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from evenhand.web import uploads
from evenhand.web.cookies import set_cookie
from evenhand.web.posting.posts import Post

NOTICE = "Your session ended, so that was not saved. Sign in, and you get back what you typed."

_COOKIE = "evenhand_typed"
# It is swept like an upload, since a forgotten password can take longer than an answer lasts.
_KIND = f"{uploads.UPLOAD}-typed"
# Anyone can leave one, so their number is limited.
_MOST_WAITING = 200


def leave(request: Request, post: Post, response: Response) -> None:
    key = request.cookies.get(_COOKIE, "")
    key = key if key.isascii() and key.isalnum() else secrets.token_hex(32)
    with suppress(OSError):
        everyones = request.state.service.uploads.glob(f"{_KIND}-*/*")
        for path in sorted(everyones, key=lambda path: path.name)[: 1 - _MOST_WAITING]:
            shutil.rmtree(path.parent)
        (folder := _folder(request, key)).mkdir(exist_ok=True)
        for earlier in folder.glob(f"*-{post.digest[:16]}"):
            earlier.unlink(missing_ok=True)
        (folder / f"{time.time_ns()}-{post.digest[:16]}").write_text(
            post.model_dump_json(), "utf-8"
        )
        set_cookie(request, response, _COOKIE, key)


def any_for(request: Request) -> bool:
    return bool(_paths(request))


def take(request: Request) -> Post | None:
    """The newest from this browser. Nobody else who signs in on it gets to see it."""
    for path in _paths(request):
        with suppress(OSError, ValueError):
            post = Post.model_validate_json(path.read_bytes())
            if post.account == request.state.account.name:
                path.unlink()
                return post
    return None


def _paths(request: Request) -> list[Path]:
    key = request.cookies.get(_COOKIE)
    return sorted(_folder(request, key).glob("*"), reverse=True) if key else []


def _folder(request: Request, key: str) -> Path:
    return uploads.folder_of(request.state.service.uploads, key, "", _KIND)
