"""A resume as it was read: its text, how each line looked, and how far to trust the reading."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple, Self

from evenhand.resumes.characters import edited, is_garbled, plain
from evenhand.resumes.letter_spacing import closings
from evenhand.resumes.unreadable import UnreadableResume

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
    def of_text(cls, text: str) -> Self:
        if is_garbled(text):
            raise UnreadableResume(
                "Its text is garbled, or is not text at all. Save it as PDF, DOCX or text."
            )
        text = plain(text)
        return cls(edited(text, closings(text)))

    @classmethod
    def of(cls, lines: Iterable[TextLine], source: Source, doubts: Iterable[str] = ()) -> Self:
        """`lines` are in reading order."""
        parts = [(line, text) for line in lines for text in line.text.splitlines() or [""]]
        resume = cls.of_text("\n".join(text for _, text in parts))
        texts = zip(parts, resume.split("\n"), strict=False)
        single = tuple(line._replace(text=text) for (line, _), text in texts)
        resume.lines, resume.source, resume.doubts = single, source, tuple(doubts)
        return resume

    def sizes_on_page_one(self) -> list[float]:
        """The size of each line as a multiple of the body text's, and 0 on later pages."""
        characters: Counter[float] = Counter()
        for line in self.lines:
            characters[round(line.size * 2) / 2] += len(line.text)
        body = max(characters, key=characters.__getitem__, default=0.0) or 1.0
        first = min((line.page for line in self.lines), default=0)
        return [round(line.size / body, 2) * (line.page == first) for line in self.lines]
