"""A resume as it was read: its text, how each line looked, and how far to trust the reading."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, Self

from evenhand.resumes.characters import plain

Source = Literal["text", "pdf", "docx", "ocr"]


class TextLine(NamedTuple):
    """Sizes and places are in points, from the top left corner. Zero stands for unknown."""

    text: str
    size: float = 0.0
    page: int = 0
    left: float = 0.0
    top: float = 0.0
    right: float = 0.0


class Resume(str):
    """It serves wherever text does. A part or an edited copy is plain text again."""

    source: Source = "text"
    lines: tuple[TextLine, ...] = ()
    """One for each line of the text. Plain text has none."""
    doubts: tuple[str, ...] = ()
    """Why a person should check the reading, in sentences that quote nothing of the resume."""

    @classmethod
    def of(cls, lines: Iterable[TextLine], source: Source, doubts: Iterable[str] = ()) -> Self:
        """`lines` are in reading order."""
        single = tuple(
            line._replace(text=text) for line in lines for text in plain(line.text).split("\n")
        )
        resume = cls("\n".join(line.text for line in single))
        resume.lines, resume.source, resume.doubts = single, source, tuple(doubts)
        return resume

    def lines_with_starts(self) -> Iterator[tuple[int, TextLine]]:
        start = 0
        for line in self.lines:
            yield start, line
            start += len(line.text) + 1
