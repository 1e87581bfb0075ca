"""A text under revision that remembers where each character stood in the original."""

import re
from array import array
from collections.abc import Callable, Iterable
from functools import cache

from evenhand.resumes.redaction.text.prefilters import lines_with


@cache
def _counting_to(size: int) -> "array[int]":
    """Copying a part of this is far quicker than counting again for each text."""
    return array("i", range(size))


class Draft:
    def __init__(self, text: str) -> None:
        self.text = text
        self._origins = _counting_to(1 << len(text).bit_length())[: len(text) + 1]

    def origin(self, start: int, end: int) -> tuple[int, int]:
        return self._origins[start], self._origins[end - 1] + 1

    def edit(self, edits: Iterable[tuple[int, int, str]]) -> None:
        """Replace stretches, which must be in order and apart."""
        pieces: list[str] = []
        origins = array("i")
        at = 0
        for start, end, new in edits:
            if new == self.text[start:end]:
                continue
            pieces += [self.text[at:start], new]
            origins += self._origins[at:start]
            if new:
                origins += self._origins[start : start + 1] * (len(new) - 1)
                origins.append(self._origins[max(start, end - 1)])
            at = end
        if pieces:
            self.text = "".join([*pieces, self.text[at:]])
            self._origins = origins + self._origins[at:]

    def substitute(
        self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str], clues: str = ""
    ) -> None:
        """With `clues`, only the lines that have one of those characters are searched."""
        self.edit(
            (*match.span(), new if isinstance(new, str) else new(match))
            for span in (lines_with(clues, self.text) if clues else [(0, len(self.text))])
            for match in pattern.finditer(self.text, *span)
        )
