"""How many words OCR recovers from degraded pages, and whether its confidence tells.

    python benchmarks/ocr_accuracy.py FOLDER_OF_PDFS [PAGES_FOR_EACH_KIND] [FIRST_FILE]

The truth is each PDF's own text layer. Every row uses another file's first page.
"""

import re
import sys
import time
from collections import Counter
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter
from pypdfium2 import PdfDocument

from evenhand.resumes.ocr.pictures import picture_pages
from evenhand.resumes.ocr.recognition import read_page
from evenhand.resumes.reading import read_resume

# Dots per inch, degrees of tilt, blur in pixels, noise in gray levels, and JPEG quality.
KINDS = {
    "office scan": (200, 0.7, 0.5, 6, 75),
    "poor scan": (150, -2, 0.8, 14, 40),
    "upside down": (200, 181, 0.5, 6, 75),
    "sideways": (200, 89, 0.5, 6, 75),
    "fax": (100, 1, 0.4, 8, 50),
    "coarse": (90, 1, 0.6, 10, 40),
    "blurred": (100, 1, 1.1, 10, 40),
    "ruined": (55, 1, 0.7, 14, 30),
}


def degraded(page, dpi, tilt, blur, noise, quality):
    picture = page.render(scale=dpi / 72).to_pil().convert("L")
    picture = picture.rotate(tilt, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    gray = np.asarray(picture.filter(ImageFilter.GaussianBlur(blur))) * 0.85 + 20
    gray = gray + np.random.default_rng(0).normal(0, noise, gray.shape)
    Image.fromarray(gray.clip(0, 255).astype(np.uint8)).save(
        file := BytesIO(), "JPEG", quality=quality
    )
    return file.getvalue()


def words(text):
    return Counter(re.findall(r"[a-z0-9]+", text.lower()))


def main(folder, each=1, first=0):
    files = iter(sorted(Path(folder).glob("*.pdf"))[int(first) :])
    print("| Page | Words | Recovered | Confidence | Accepted | CPU seconds |\n" + "|---" * 6 + "|")
    for kind, harm in list(KINDS.items()) * int(each):
        page = PdfDocument(path := next(files))[0]
        typed = " ".join(line.text for line in read_resume(path).lines if line.page == 0)
        truth, content = words(typed), degraded(page, *harm)
        started = time.process_time()
        read = read_page(next(picture_pages(content)))
        share = (words(" ".join(read.texts)) & truth).total() / truth.total()
        print(
            f"| {kind} | {truth.total()} | {share:.1%} | {read.confidence:.3f} "
            f"| {'yes' if read.is_legible else 'no'} | {time.process_time() - started:.1f} |"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
