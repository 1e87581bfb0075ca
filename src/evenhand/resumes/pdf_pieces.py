"""The pieces of text on a PDF page, with words divided where a reader sees them divided.

PDFium's own spaces are missing where type is set tight, and fall between letters where it is set
wide. The gaps between the characters settle both.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.resumes.pdf_characters import Characters, characters
from evenhand.resumes.resume import TextLine

# Gaps, as shares of the size of the type.
_LETTER_SPACED = 0.07
_BETWEEN_WORDS = 0.12
_BETWEEN_SPACED_WORDS = 0.15
_BETWEEN_PIECES = 1.0
_NEVER_WITHIN_A_PIECE = 2.5

_ANOTHER_SIZE = 1.3
_FAR_LARGER = 3.5
_ASCENT = 0.8
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
# Adobe's private codes for old-style digits and small capitals.
_STYLED = {0xF700 + c: c for c in [*range(0x30, 0x3A), *range(0x61, 0x7B), *range(0xE0, 0x100)]}
# TeX draws an accent and then its letter.
_ACCENTS = {
    accent: unicodedata.normalize("NFKD", accent)[-1] for accent in "\xb4¨\xb8¯˘˙˚\u02db˝\u02dc"
} | {"`": "\u0300", "\u02c6": "\u0302", "ˇ": "\u030c"}
# A letter that is drawn in parts can be spelled once for each.
_REPEATED_CLUSTER = re.compile(r"(\w[\u0300-\u036f]+)\1+")
_ACCENTED = re.compile(rf"([{''.join(_ACCENTS)}])([A-Za-z\u0131])")


def pieces_by_direction(text_page: Any, page: int, height: float) -> list[list[TextLine]]:
    """The pieces that run the way most do, and then any that run up an edge or aslant."""
    if not (found := characters(text_page)):
        return []
    # Some scripts run from right to left.
    gaps = np.maximum(found.left[1:] - found.right[:-1], found.left[:-1] - found.right[1:])
    gaps = np.append(0.0, gaps)
    directions: dict[float, list[TextLine]] = {}
    for run in pairwise([*_run_starts(found, gaps), len(found.text)]):
        for start, end, text in _pieces(found, gaps, *run):
            size = _size(found, start, end)
            left = float(min(found.left[start], found.left[end - 1]))
            right = float(max(found.right[start], found.right[end - 1]))
            top = height - float(found.baseline[(start + end) // 2]) - _ASCENT * size
            piece = TextLine(_spelled(text), size, page, left, top, right)
            directions.setdefault(found.degrees[start], []).append(piece)
    return sorted(directions.values(), key=lambda pieces: -sum(len(p.text) for p in pieces))


def _run_starts(found: Characters, gaps: NDArray[np.float64]) -> list[int]:
    """A run is characters that follow one another on a line, in words of one size."""
    size = np.maximum(found.size[1:], found.size[:-1])
    is_apart = (gaps[1:] > _NEVER_WITHIN_A_PIECE * size) | (np.diff(found.degrees) != 0)
    is_apart |= abs(np.diff(found.baseline)) > 0.55 * size
    resized = size > _ANOTHER_SIZE * np.minimum(found.size[1:], found.size[:-1])
    is_apart |= size > _FAR_LARGER * np.minimum(found.size[1:], found.size[:-1])
    starts = [0]
    for at in (1 + np.flatnonzero(is_apart | (resized & found.follows_a_space[1:]))).tolist():
        # Small capitals differ in size within a word, so the first letters are compared.
        first = _LETTER_OR_DIGIT.search(found.text, starts[-1], at)
        small, large = sorted((found.size[first.start() if first else at], found.size[at]))
        # PDFium can put a space after the capital of a word in small capitals.
        is_in_a_word = found.text[at - 1 : at + 1].istitle() and gaps[at] < 0.2 * large
        is_new = large > _ANOTHER_SIZE * small and found.text[at].isalnum() and not is_in_a_word
        if is_apart[at - 1] or is_new:
            starts.append(at)
    return starts


def _pieces(
    found: Characters, all_gaps: NDArray[np.float64], start: int, end: int
) -> Iterator[tuple[int, int, str]]:
    gaps = all_gaps[start + 1 : end] / _size(found, start, end)
    ordered = np.sort(gaps) if len(gaps) else [0.0]
    usual = min(ordered[(len(ordered) - 1) // 2], _BETWEEN_PIECES)
    is_wide = ordered[(len(ordered) - 1) // 4] > _LETTER_SPACED
    if is_wide and sum(map(str.isalnum, found.text[start:end])) > 0.6 * (end - start):
        divides = gaps > usual + _BETWEEN_SPACED_WORDS
    else:
        usual = min(usual, 0.0)
        divides = (gaps > usual + _BETWEEN_WORDS) | found.follows_a_space[start + 1 : end]
    edges = [start, *(start + 1 + np.flatnonzero(divides)).tolist(), end]
    is_far = (gaps[divides] > _BETWEEN_PIECES + 3 * max(usual, 0.0)).tolist()
    words: list[str] = []
    for (first, last), ends in zip(pairwise(edges), [*is_far, True], strict=True):
        words.append(found.text[first:last])
        # A bullet or an icon belongs to what follows it.
        if ends and (last == end or last > start + 1 or words[0].isalnum()):
            yield start, last, " ".join(words)
            start, words = last, []


def _size(found: Characters, start: int, end: int) -> float:
    first = _LETTER_OR_DIGIT.search(found.text, start, end)
    return float(found.size[first.start() if first else start])


def _spelled(text: str) -> str:
    if text.isascii():
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_STYLED)
    text = _REPEATED_CLUSTER.sub(r"\1", text)
    return _ACCENTED.sub(lambda m: m[2].replace("\u0131", "i") + _ACCENTS[m[1]], text)
