"""The text layer of a PDF, in the order in which a person reads it."""

import re
from contextlib import closing
from threading import Lock
from typing import Any

from evenhand._extras import require
from evenhand.resumes.reading_order import in_reading_order
from evenhand.resumes.resume import Resume, TextLine
from evenhand.resumes.unreadable import ScannedPdfError, UnreadableResume

MAX_PAGES = 100
# A scanner's stamp, such as "Scanned with" and a brand, is not a text layer.
MOST_CHARACTERS_IN_A_STAMP = 60
_MOST_CHARACTERS_ON_A_PAGE = 100_000
_UNNAMED_LETTERS = re.compile(
    "[\ue000-\uf8ff\ufffd](?:(?<=[A-Za-z].)[\ue000-\uf8ff\ufffd]|(?<=[a-z].)[a-z])"
)
_PARTLY_GARBLED = "Some letters could not be read. Check that the blind copy holds no name."
# PDFium serves one thread at a time.
PDFIUM = Lock()


def pdf_text(content: bytes) -> Resume:
    require("pypdfium2", "resumes")
    from pypdfium2 import PdfDocument, PdfiumError, raw

    try:
        with PDFIUM, closing(PdfDocument(content)) as document:
            count = len(document)
            if count > MAX_PAGES:
                raise UnreadableResume(
                    f"It is too large: the limit is {MAX_PAGES} pages. "
                    "If it holds several resumes, split it."
                )
            pages = [_page(document, number) for number in range(count)]
    except PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableResume("It is encrypted. Ask for a copy without a password.") from error
        raise UnreadableResume("It is damaged, or is not a PDF. Ask for another copy.") from error
    lines = [line for page, _ in pages for line in page]
    scans = [is_scan for _, is_scan in pages]
    # A scanned certificate at the end of a typed resume is no reason to refuse it.
    if not lines or scans[0] or 2 * sum(scans) >= len(scans):
        raise ScannedPdfError
    is_partly_garbled = any(_UNNAMED_LETTERS.search(line.text) for line in lines)
    return Resume.of(lines, "pdf", [_PARTLY_GARBLED] * is_partly_garbled)


def _page(document: Any, number: int) -> tuple[list[TextLine], bool]:
    """Its lines, and whether it is a scan."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    from evenhand.resumes.pdf_pieces import pieces_by_direction

    with closing(document[number]) as page, closing(page.get_textpage()) as text:
        if text.count_chars() > _MOST_CHARACTERS_ON_A_PAGE:
            raise UnreadableResume(
                f"It is too large: the limit is {_MOST_CHARACTERS_ON_A_PAGE:,} characters a page."
            )
        lines = [
            line
            for pieces in pieces_by_direction(text.raw, number, page.get_height())
            for line in in_reading_order(pieces, is_last=number == len(document) - 1)
        ]
        is_bare = sum(len(line.text) for line in lines) <= MOST_CHARACTERS_IN_A_STAMP
        return lines, is_bare and any(page.get_objects([FPDF_PAGEOBJ_IMAGE]))
