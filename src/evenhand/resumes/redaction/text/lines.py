"""A resume's lines, the section that each is in, and the segments that a line divides into."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

from evenhand.resumes.headings import Kind, heading_kind
from evenhand.resumes.redaction.text.cuts import GAP, MARK
from evenhand.resumes.redaction.vocabulary import DASHES

DOCUMENT_TITLE = (
    r"(?:(?:europass )?curriculum ?vitae?|(?:professional |my )?r[eé]sum[eé]|c\.?v\.?|bio[ -]?data)"
)
SEGMENT = re.compile(rf"(?:(?!  | [/{DASHES}]+ )[^|•·▪●◦■♦◆;~\t\n{GAP}\u2014\u2600-\u27bf])+")

HISTORY = ("work", "education", "certifications", "projects", "activities", "other")
"""The sections that tell what the applicant has done."""

_MOST_HEADER_LINES = 25
_WORDS_IN_A_SENTENCE = 12
PERSONAL_LABEL = re.compile(r"\W{0,4}personal(?: details| data)?\W{0,2}: ", re.IGNORECASE)
# Among personal details, these label the next line, and more details follow.
_ALSO_A_LABEL = re.compile(r"\W*(?:portfolio|community|licen[cs]e)\W*", re.IGNORECASE)
_DATES = re.compile(rf"(?:19|20)\d\d ?(?:[{DASHES}]|to) ?(?:[A-Za-z]|(?:\d\d?/)?(?:19|20)\d\d)")


@dataclass(slots=True)
class Line:
    start: int
    text: str
    section: Kind
    is_heading: bool
    size: float = 0.0
    """Times that of the body text. It is 0 after the first page, and in plain text."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_personal(self) -> bool:
        """Whether it is where people put details about themselves."""
        return self.section in ("top", "personal")

    def segments(self) -> Iterator[tuple[int, str]]:
        """The start and text of each part between bars, bullets, dashes, tabs and gaps."""
        for match in SEGMENT.finditer(self.text):
            if text := match[0].strip():
                yield self.start + match.start() + match[0].index(text), text


def is_blind(text: str) -> bool:
    """Whether the text opens as blind text does, with a mark in place of its header."""
    return text[:2] in (MARK, f"{MARK}\n")


def lines_of(text: str, sizes: Sequence[float] = ()) -> list[Line]:
    """The lines that are not blank. `sizes` are those of all lines."""
    lines: list[Line] = []
    section: Kind = "other" if is_blind(text) else "top"
    end = -1
    for line, size in zip(text.split("\n"), chain(sizes, repeat(0.0)), strict=False):
        start, end = end + 1, end + 1 + len(line)
        if not line or line.isspace():
            continue
        opens = heading_kind(line)
        if opens and section in ("top", "personal") and _ALSO_A_LABEL.fullmatch(line):
            opens = None
        in_header = section == "top" and len(lines) > 0
        if in_header and (len(lines) >= _MOST_HEADER_LINES or _DATES.search(line)):
            section = "other"
        elif in_header and _is_prose(line):
            section = "summary"
        section = opens or section
        is_labeled = section in HISTORY and ":" in line and PERSONAL_LABEL.match(line)
        lines.append(Line(start, line, "personal" if is_labeled else section, bool(opens), size))
    return lines


def remasked(lines: list[Line], text: str) -> list[Line]:
    """The same lines, read from a masked copy of their text."""
    return [
        line
        if text.startswith(line.text, line.start)
        else Line(line.start, text[line.start : line.end], line.section, line.is_heading, line.size)
        for line in lines
    ]


def _is_prose(line: str) -> bool:
    plain_words = sum(word.isalpha() and word.islower() and len(word) > 1 for word in line.split())
    return plain_words >= _WORDS_IN_A_SENTENCE
