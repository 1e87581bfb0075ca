"""What PDFium knows of each character on a page: its place, size, direction and font."""

import ctypes
import math
import re
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

_SPACES = [0x09, 0x0A, 0x0D, 0x20, 0xA0]
_HYPHEN_AT_A_LINE_END = 2
_USUAL_SIZE = 10.0
_LEAST_FULL_HEIGHT = 0.8
# The characters of these fonts are pictures, whatever letters they claim to be.
_ICON_FONT = re.compile(rb"awesome|icons|dings|dingbat|marvosym|fa-?(?:solid|brands)", re.I)
# It is called for every character, and the check of its arguments would take most of the time.
_loose_box = type(pdfium.FPDFText_GetLooseCharBox)(
    ctypes.cast(pdfium.FPDFText_GetLooseCharBox, ctypes.c_void_p).value
)


class Characters(NamedTuple):
    """All but the spaces. Each is measured with the page turned so that it stands upright."""

    text: str
    left: NDArray[np.float64]
    right: NDArray[np.float64]
    size: NDArray[np.float64]
    baseline: NDArray[np.float64]
    degrees: NDArray[np.float64]
    follows_a_space: NDArray[np.bool_]


def characters(page: Any) -> Characters | None:
    """`page` is PDFium's handle of a page's text."""
    codes = _codes(page)
    indexes = np.flatnonzero(~np.isin(codes, _SPACES))
    if not len(indexes):
        return None
    boxes = (pdfium.FS_RECTF * len(indexes))()
    offsets = range(0, ctypes.sizeof(boxes), ctypes.sizeof(pdfium.FS_RECTF))
    list(map(_loose_box, repeat(page), indexes.tolist(), map(ctypes.byref, repeat(boxes), offsets)))
    left, top, right, bottom = np.frombuffer(boxes, np.float32).reshape(-1, 4).T.astype(float)

    # Asking is slow, and the style can change only where the height of the box does.
    changes = np.append(True, (np.diff(bottom) != 0) | (abs(np.diff(top)) > 0.5))
    firsts = zip(indexes[changes].tolist(), (top - bottom)[changes].tolist(), strict=True)
    styles = np.array([_style(page, index, height) for index, height in firsts])
    size, baseline, degrees, is_icon = styles[np.cumsum(changes) - 1].T

    codes = np.where(is_icon, ord("•"), np.minimum(codes[indexes], 0x10FFFF))
    codes[codes == _HYPHEN_AT_A_LINE_END] = ord("-")
    text = codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
    follows_a_space = np.append(False, np.diff(indexes) > 1)
    # A browser's small capitals have boxes that fit their ink, and lack the margin at each side.
    is_tight = (top - bottom < _LEAST_FULL_HEIGHT * size) & (degrees == 0)
    for at in np.flatnonzero(is_tight).tolist():
        margin = max(0.0, left[at] - _origin(page, int(indexes[at]))[0])
        left[at], right[at] = left[at] - margin, right[at] + margin
    # The box of an f or a j takes in its overhang, which can fill the space beside it.
    for at in (f.start() for f in re.finditer("f(?=.)", text)):
        is_exempt = is_tight[at] or follows_a_space[at + 1]
        if not is_exempt and left[at + 1] - right[at] > -0.05 * size[at]:
            right[at] = min(right[at], _end_of_f(page, int(indexes[at]), size[at], right[at]))
    for at in (j.start() for j in re.finditer("j", text)):
        left[at] = max(left[at], _origin(page, int(indexes[at]))[0])
    turns = [degrees == turn for turn in (0, 90, 180, 270)]
    # PDFium puts a space wherever upended text changes its font.
    follows_a_space &= ~(turns[1] | turns[2] | turns[3])
    left, right = (
        np.select(turns, [left, bottom, -right, -top]),
        np.select(turns, [right, top, -left, -bottom]),
    )
    return Characters(text, left, right, size, baseline, degrees, follows_a_space)


def _codes(page: Any) -> NDArray[np.uint32]:
    count = pdfium.FPDFText_CountChars(page)
    units = (ctypes.c_ushort * (2 * count + 2))()
    length = pdfium.FPDFText_GetText(page, 0, count, units) - 1
    codes = np.frombuffer(units, np.uint16)[:count].astype(np.uint32)
    codes[codes == 0xFFFE] = _HYPHEN_AT_A_LINE_END
    # Taken all at once, the text lacks some characters and has two units for others.
    if length == count and not np.any(codes >> 11 == 0xD800 >> 11):
        return codes
    return np.fromiter(map(pdfium.FPDFText_GetUnicode, repeat(page), range(count)), np.uint32)


def _style(page: Any, index: int, height: float) -> tuple[float, float, int, bool]:
    matrix, font = pdfium.FS_MATRIX(), ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetMatrix(page, index, matrix)
    pdfium.FPDFText_GetFontInfo(page, index, font, len(font), None)
    size = pdfium.FPDFText_GetFontSize(page, index)
    angle = math.atan2(matrix.b * size, matrix.a * size)
    # A skew, as in false italics, adds nothing to the height.
    size = abs(size * (matrix.d * math.cos(angle) - matrix.c * math.sin(angle)))
    # A bitmap font states no real size.
    size = _USUAL_SIZE if size < 2 < height / 2 else max(size, 0.1)
    x, y = _origin(page, index)
    baseline = y * math.cos(angle) - x * math.sin(angle)
    degrees = 5 * round(math.degrees(angle) / 5) % 360
    return size, baseline, degrees, bool(_ICON_FONT.search(font.value))


def _origin(page: Any, index: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetCharOrigin(page, index, x, y)
    return x.value, y.value


def _end_of_f(page: Any, index: int, size: float, right: float) -> float:
    ink = [ctypes.c_double() for _ in range(4)]
    pdfium.FPDFText_GetCharBox(page, index, *ink)
    if ink[1].value < right - 0.01:
        return right
    font = pdfium.FPDFTextObj_GetFont(pdfium.FPDFText_GetTextObject(page, index))
    width = ctypes.c_float()
    pdfium.FPDFFont_GetGlyphWidth(font, ord("f"), size, width)
    x = _origin(page, index)[0]
    # The two of a ligature stand at one place.
    is_alone = x != _origin(page, index - 1)[0]
    return x + width.value if is_alone and width.value > 0.2 * size else right
