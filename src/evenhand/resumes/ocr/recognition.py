"""The words on one page, where they stand, and how sure the reading is."""

import os
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from evenhand._extras import require
from evenhand.errors import EvenhandError
from evenhand.resumes.ocr.pictures import LONG_SIDE
from evenhand.resumes.resume import TextLine

LEGIBLE = 0.95
"""The least confidence in a page, as the mean over its characters."""
_CLEAR = 0.85
_FEWEST_TELLING = 4
_SPECK = 0.5
_FAINTEST_INK = 12
_POINTS = 792 / LONG_SIDE
# A line's box has room around its type, and varies by about a quarter for the same size.
_TYPE_IN_BOX, _SAME_SIZE = 0.72, 1.25
_MARGIN = 32


@dataclass(frozen=True)
class Page:
    texts: tuple[str, ...] = ()
    scores: tuple[float, ...] = ()
    boxes: tuple[NDArray[np.complex128], ...] = ()
    """Each line's corners as x + iy, clockwise from the top left."""

    @property
    def confidence(self) -> float:
        return self._mean(self.scores) if self.texts else 1.0

    @property
    def is_legible(self) -> bool:
        return self.confidence >= LEGIBLE

    @property
    def has_unclear_lines(self) -> bool:
        lines = zip(self.texts, self.scores, strict=True)
        return not self.is_legible or any(
            score < _CLEAR and len(text) >= _FEWEST_TELLING for text, score in lines
        )

    @property
    def is_sideways(self) -> bool:
        tall = [abs(box[3] - box[0]) > 1.5 * abs(box[1] - box[0]) for box in self.boxes]
        return bool(tall) and self._mean(tall) > 0.5

    def pieces(self, number: int) -> list[TextLine]:
        if not self.texts:
            return []
        boxes = np.array(self.boxes)
        # Undo the page's tilt, or the end of one line would be level with the start of the next.
        slope = np.sum(boxes[:, 1] - boxes[:, 0])
        boxes = boxes * np.exp(-1j * np.angle(slope)) * _POINTS
        heights = np.abs(boxes[:, 3] - boxes[:, 0])
        body = np.median(np.repeat(heights, [len(text) for text in self.texts]))
        sizes = _TYPE_IN_BOX * np.where(heights < _SAME_SIZE * body, body, heights)
        return [
            TextLine(
                text,
                float(size),
                number,
                left=float(box.real.min()),
                top=float(box.imag.mean() - size / 2),
                right=float(box.real.max()),
            )
            for text, score, size, box in zip(self.texts, self.scores, sizes, boxes, strict=True)
            if score >= _SPECK or len(text) >= _FEWEST_TELLING
        ]

    def _mean(self, values: Any) -> float:
        return float(np.average(values, weights=[len(text) for text in self.texts]))


def read_page(picture: Image.Image) -> Page:
    """Whichever way up it was scanned."""
    if np.ptp(np.asarray(picture.convert("L"))) < _FAINTEST_INK:
        return Page()
    page = _read(picture)
    if page.is_sideways:
        # The engine read each tall box as if the page were turned a quarter to the left.
        return _read(picture.rotate(90 if page.is_legible else -90, expand=True))
    if not page.is_legible:
        return max(page, _read(picture.rotate(180)), key=lambda each: each.confidence)
    return page


def _read(picture: Image.Image) -> Page:
    # The margin also gives a sliver of a picture enough height to be searched.
    framed = ImageOps.expand(picture, _MARGIN, "white")
    found = _engine()(np.ascontiguousarray(np.asarray(framed)[:, :, ::-1]))
    if not getattr(found, "txts", None):
        return Page()
    corners = np.asarray(found.boxes, float) - _MARGIN
    texts = tuple(text.strip() for text in found.txts)
    return Page(texts, tuple(found.scores), tuple(corners[..., 0] + 1j * corners[..., 1]))


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    for module in ("onnxruntime", "cv2"):
        require(module, "ocr")
    from rapidocr import RapidOCR

    settings = {
        "Global.log_level": "critical",
        "Global.use_preprocess_img": False,
        # Doubtful lines must count against the page, and not vanish from it.
        "Global.text_score": 0.0,
        # It turns some long, upright lines upside down.
        "Global.use_cls": False,
        # Lines are found on a smaller copy, and read one at a time so that none is padded.
        "Det.limit_type": "max",
        "Det.limit_side_len": 1280,
        "Rec.rec_batch_num": 1,
        # Each core has a process of its own.
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        # Unless it is given their paths, rapidocr downloads a model that it finds missing.
        "Det.model_path": _model("det"),
        "Rec.model_path": _model("rec"),
    }
    return RapidOCR(params=settings)


def _model(task: str) -> str:
    path = files("rapidocr") / "models" / f"PP-OCRv6_{task}_small.onnx"
    if not path.is_file():
        raise EvenhandError(
            "It is a scan, and the installed rapidocr lacks its models. "
            'Run: pip install --force-reinstall "rapidocr==3.10.*"'
        )
    return str(path)
