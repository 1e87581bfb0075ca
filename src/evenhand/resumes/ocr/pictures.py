"""The pages of a picture or a PDF, at the one size at which they are read."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps

from evenhand.resumes.pdf_text import PDFIUM
from evenhand.resumes.unreadable import UnreadableResume

MAX_PAGES = 10
MAX_MEGAPIXELS = 70
LONG_SIDE = 2200
"""In pixels: 200 to the inch on a letter-size page."""

# Pillow would hand some other formats to another program.
_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "BMP", "GIF")
_TOO_LARGE = f"It is too large: the limit is {MAX_MEGAPIXELS} megapixels. Ask for a smaller copy."
_DAMAGED = "It is a damaged picture, or one of another kind. Save it as JPEG, PNG or PDF."


def pdf_pages(content: bytes) -> list[Image.Image]:
    from pypdfium2 import PdfDocument

    with PDFIUM, closing(PdfDocument(content)) as document:
        _check_count(len(document))
        scaled = (page.render(scale=LONG_SIDE / max(page.get_size())) for page in document)
        return [bitmap.to_pil().convert("RGB") for bitmap in scaled]


def picture_pages(content: bytes) -> Iterator[Image.Image]:
    try:
        # Pillow warns of oddities that it reads past, and of sizes that are refused below.
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(BytesIO(content), formats=_FORMATS)
        # In other formats, the later frames are an animation or a phone's preview.
        count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
        _check_count(count)
        for number in range(count):
            picture.seek(number)
            if picture.width * picture.height > MAX_MEGAPIXELS * 10**6:
                raise UnreadableResume(_TOO_LARGE)
            with warnings.catch_warnings(action="ignore"):
                page = _as_seen(picture)
            yield page
    except UnreadableResume:
        raise
    except Image.DecompressionBombError as error:
        raise UnreadableResume(_TOO_LARGE) from error
    # A damaged file can fail anywhere in a decoder, with any kind of error.
    except Exception as error:
        raise UnreadableResume(_DAMAGED) from error


def _check_count(pages: int) -> None:
    if pages > MAX_PAGES:
        raise UnreadableResume(
            f"It is too large: the limit for a scanned resume is {MAX_PAGES} pages. "
            "If it holds several resumes, split it."
        )


def _as_seen(picture: Image.Image) -> Image.Image:
    """As a viewer shows it: upright, in proportion, and on white."""
    picture.draft("RGB", (LONG_SIDE, LONG_SIDE))
    # A fax has half as many dots down as across.
    across, down = map(
        float, picture.info.get("dpi", (1, 1)) if picture.format == "TIFF" else (1, 1)
    )
    stretch = across / down if down and 0.4 < across / down < 2.5 else 1.0
    page = ImageOps.exif_transpose(picture)
    if page.mode.startswith("I;16"):
        page = Image.fromarray((np.asarray(page) >> 8).astype(np.uint8))
    scale = LONG_SIDE / max(page.width, page.height * stretch)
    size = (max(1, round(page.width * scale)), max(1, round(page.height * stretch * scale)))
    page = page.convert("RGBA" if page.has_transparency_data else "RGB").resize(size)
    paper = Image.new("RGB", size, "white")
    paper.paste(page, mask=page if page.mode == "RGBA" else None)
    return paper
