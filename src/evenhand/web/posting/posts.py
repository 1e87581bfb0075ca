"""What a form sent, and the page that it was on."""

import hashlib
import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import Self
from urllib.parse import parse_qsl, quote

from pydantic import BaseModel
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.requests import Request

STAMP, SECRET = "_page", "_secret:"
"""Hidden fields. One says which showing of which page this is; the other, with a
field's name after it, marks a password."""

_MOST_TEXT_BYTES = 500_000
# Anything else could send the browser to another site.
_OUR_ADDRESS = re.compile(r"/(?![/\\])[!-~]*")

Fields = list[tuple[str, str]]


def address_of(request: Request) -> str:
    path, query = quote("/" + request.scope["path"].lstrip("/")), request.url.query
    return f"{path}?{query}" if query else path


def stamp(request: Request) -> str:
    account = getattr(request.state, "account", None)
    shown_at = getattr(request.state, "shown_at", None) or address_of(request)
    return f"{secrets.token_hex(8)} {shown_at} {account.name if account else ''}"


class Post(BaseModel):
    action: str
    page: str
    account: str
    """To whom the page was shown."""
    typed: Fields
    """Without passwords, since this may be written to disk."""
    had_files: bool
    digest: str
    """The same for both clicks of a double-click, and for no other post."""

    @classmethod
    def of(cls, request: Request, fields: Fields, files: Sequence[str]) -> Self | None:
        """None if it did not come from one of our pages."""
        parts = dict(fields).get(STAMP, "").split(" ", 2)
        if len(parts) < 3 or not _OUR_ADDRESS.fullmatch(parts[1]):
            return None
        marks = {name for name, _ in fields if name.startswith(SECRET)}
        unkept = {"csrf", STAMP, *marks, *(mark.removeprefix(SECRET) for mark in marks)}
        content = ascii((address_of(request), fields, files))
        return cls(
            action=request.scope["path"],
            page=parts[1],
            account=parts[2],
            typed=[(name, value) for name, value in fields if name not in unkept],
            had_files=bool(files),
            digest=hashlib.sha256(content.encode()).hexdigest(),
        )


async def read(request: Request) -> Post | None:
    items = (await request.form()).multi_items()
    fields = [(name, value) for name, value in items if isinstance(value, str)]
    files = [value.filename for _, value in items if not isinstance(value, str)]
    return Post.of(request, fields, list(filter(None, files)))


async def skim(request: Request) -> Post | None:
    """The same for someone who is not signed in, and so may not fill the disk or the memory."""
    kind, options = parse_options_header(request.headers.get("content-type"))
    parts = _Parts()
    with suppress(FormParserError, OverflowError):
        if kind != b"multipart/form-data":
            async for chunk in request.stream():
                parts.add(parts.value, chunk)
            fields = parse_qsl(parts.value.decode("latin-1"), keep_blank_values=True)
            return Post.of(request, fields, [])
        parser = parts.parser(options.get(b"boundary", b""))
        async for chunk in request.stream():
            parser.write(chunk)
        return Post.of(request, parts.fields, parts.files)
    return None


class _Parts:
    """Collects the texts of a multipart body, and lets the files go by."""

    def __init__(self) -> None:
        self.fields: Fields = []
        self.files: list[str] = []
        self.value, self._header = bytearray(), bytearray()
        self._options: dict[bytes, bytes] = {}
        self._size = 0

    def parser(self, boundary: bytes) -> MultipartParser:
        return MultipartParser(
            boundary,
            {
                "on_header_value": lambda data, start, end: self.add(self._header, data[start:end]),
                "on_header_end": self._end_header,
                "on_part_data": self._take,
                "on_part_end": self._end_part,
            },
        )

    def add(self, to: bytearray, data: bytes) -> None:
        self._size += len(data) + 1
        if self._size > _MOST_TEXT_BYTES:
            raise OverflowError
        to += data

    def _end_header(self) -> None:
        self._options |= parse_options_header(bytes(self._header))[1]
        self._header.clear()

    def _take(self, data: bytes, start: int, end: int) -> None:
        if b"filename" not in self._options:
            self.add(self.value, data[start:end])

    def _end_part(self) -> None:
        name, file = self._options.get(b"name"), self._options.get(b"filename")
        if file:
            self.files.append(file.decode(errors="replace"))
        elif name and file is None:
            self.fields.append((name.decode(errors="replace"), self.value.decode(errors="replace")))
        self.value.clear()
        self._options = {}
