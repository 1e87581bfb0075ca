"""The text of a resume in PDF, DOCX, plain text or Markdown, or the reason why there is none."""

import re
import stat
from collections.abc import Callable
from io import BytesIO
from pathlib import Path, PurePath

from evenhand.decoding import encoding_of
from evenhand.resumes.docx_text import docx_text
from evenhand.resumes.ocr import scan_text
from evenhand.resumes.pdf_text import pdf_text
from evenhand.resumes.resume import Resume
from evenhand.resumes.unreadable import ScannedPdfError, UnreadableResume

__all__ = ["UnreadableResume", "read_resume", "resume_text"]

MAX_MEGABYTES = 25
MAX_CHARACTERS = 300_000
_MAX_BYTES = MAX_MEGABYTES * 2**20

_TEXT = (".txt", ".text", ".md", ".markdown")
_PICTURES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".heic", ".gif", ".webp", ".bmp")
_PICTURE = re.compile(rb"\xff\xd8\xff|\x89PNG|II\*\0|MM\0\*")
_SAVE_AS = "Save it as PDF, DOCX or text."
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"
_MARKUP = re.compile(rb"\s*(?:\{\\rtf|<!doctype html|<html|<\?xml)", re.IGNORECASE)


def read_resume(path: Path, before_page: Callable[[], None] = lambda: None) -> Resume:
    """`before_page` is called for each page that needs OCR, which is slow."""
    try:
        # Opening a pipe would wait for ever.
        if not stat.S_ISREG(path.stat().st_mode):
            raise UnreadableResume("It is not an ordinary file.")
        with path.open("rb") as stream:
            content = stream.read(_MAX_BYTES + 1)
    except OSError as error:
        raise UnreadableResume(f"It cannot be opened: {error.strerror}.") from error
    return resume_text(content, path.name, before_page)


def resume_text(
    content: bytes, name: str, before_page: Callable[[], None] = lambda: None
) -> Resume:
    """The text of a file called `name`. No error repeats the name, which may be a person's."""
    if len(content) > _MAX_BYTES:
        raise UnreadableResume(
            f"It is too large: the limit is {MAX_MEGABYTES} MB. Ask for a smaller copy."
        )
    try:
        text = _extracted(content, PurePath(name).suffix.lower(), before_page) if content else ""
    except ScannedPdfError:
        text = scan_text(content, before_page, is_pdf=True)
    if len(text) > MAX_CHARACTERS:
        raise UnreadableResume(
            f"It is too large: the limit is {MAX_CHARACTERS:,} characters. "
            "If it holds several resumes, split it."
        )
    resume = text if isinstance(text, Resume) else Resume.of_text(text)
    if not any(map(str.isalpha, resume)):
        raise UnreadableResume("It is empty, or has no words. Ask for another copy.")
    return resume


def _extracted(content: bytes, suffix: str, before_page: Callable[[], None]) -> str:
    """The content decides the format where it can, because uploads are often misnamed."""
    if content[:1024].lstrip().startswith(b"%PDF-"):
        return pdf_text(content)
    if content.startswith(b"PK\x03\x04") and suffix in (".docx", ".doc", ".pdf", "", *_TEXT):
        return docx_text(content)
    if content.startswith(_OFFICE_CONTAINER):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise UnreadableResume("It is encrypted. Ask for a copy without a password.")
        raise UnreadableResume(f"It is in an old Office format. {_SAVE_AS}")
    if _PICTURE.match(content) or suffix in _PICTURES:
        return scan_text(content, before_page, is_pdf=False)
    if suffix == ".pdf":
        return pdf_text(content)
    if suffix == ".docx":
        return docx_text(content)
    if suffix not in _TEXT or _MARKUP.match(content):
        raise UnreadableResume(f"Its file type is not supported. {_SAVE_AS}")
    try:
        return content.decode(encoding_of(BytesIO(content)))
    except UnicodeError as error:
        raise UnreadableResume(
            "It is not text, or is in an unusual encoding. Save it as UTF-8."
        ) from error
