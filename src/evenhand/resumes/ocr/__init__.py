"""The text of a scanned PDF or a picture, read on this machine by the `ocr` extra."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from importlib.util import find_spec
from typing import TYPE_CHECKING

from evenhand.resumes.pdf_text import MOST_CHARACTERS_IN_A_STAMP
from evenhand.resumes.reading_order import in_reading_order
from evenhand.resumes.resume import Resume, TextLine
from evenhand.resumes.unreadable import UnreadableResume

if TYPE_CHECKING:
    from PIL.Image import Image

READ_BY_OCR = "It was read by OCR, which can misspell a word, or a name so that it is missed."
_PARTLY_UNCLEAR = "Some of its lines are unclear. Compare them with the original."
_MOST_SPECKS = 20
_ASK = "Ask for the original, or a sharper copy."
_NO_EXTRA = (
    "It is a picture, or a scanned PDF with no text layer. Ask for the original, or install OCR: "
    'in the Evenhand folder, run pip install ".[ocr]"'
)


def scan_text(content: bytes, before_page: Callable[[], None], *, is_pdf: bool) -> Resume:
    if find_spec("rapidocr") is None:
        raise UnreadableResume(_NO_EXTRA)
    from evenhand.resumes.ocr.pictures import pdf_pages, picture_pages

    return _text_of(pdf_pages(content) if is_pdf else picture_pages(content), before_page)


def _text_of(pages: Iterable[Image], before_page: Callable[[], None]) -> Resume:
    from evenhand.resumes.ocr.recognition import read_page

    lines: list[TextLine] = []
    has_unclear = False
    for number, picture in enumerate(pages):
        before_page()
        page = read_page(picture)
        if page.is_legible:
            lines += in_reading_order(page.pieces(number))
        # The dust on the back of a sheet can pass for a few letters.
        elif len("".join(page.texts)) > _MOST_SPECKS:
            raise UnreadableResume(
                f"It is a scan or a picture, and OCR read page {number + 1} with low confidence. "
                + _ASK
            )
        has_unclear |= page.has_unclear_lines
    # A scanner's stamp, or a name in large type, can be all that is legible.
    if sum(len(line.text) for line in lines) <= MOST_CHARACTERS_IN_A_STAMP:
        raise UnreadableResume(
            f"It is scanned, or a picture, and OCR found few words or none. {_ASK}"
        )
    return Resume.of(lines, "ocr", [READ_BY_OCR, *[_PARTLY_UNCLEAR] * has_unclear])
