"""A resume's lines, the section that each is in, and the segments that a line divides into."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from evenhand.resumes.redaction.text.cuts import GAP, MARK
from evenhand.resumes.redaction.vocabulary import DASHES, words_of

Section = Literal["header", "personal", "summary", "skills", "references", "other"]

DOCUMENT_TITLE = (
    r"(?:(?:europass )?curriculum vitae?|(?:professional |my )?r[eé]sum[eé]|c\.?v\.?|bio[ -]?data)"
)
SEGMENT = re.compile(rf"(?:(?!  | [/{DASHES}]+ )[^|•·▪●◦■♦◆;~\t\n{GAP}\u2014\u2600-\u27bf])+")

_LONGEST_HEADING = 70
_MOST_HEADER_LINES = 25
_WORDS_IN_A_SENTENCE = 12
_QUALIFIER = (
    "(?:professional|work|career|relevant|technical|key|core|top|executive|academic|additional"
    "|other|selected|volunteer|computer|personal|my|areasof)*"
)
# Matched against a line's letters alone, which also finds letter-spaced headings.
_HEADINGS: dict[Section, str] = {
    "personal": "(?:personal|contacts?)(?:and(?:personal|contact))?(?:details?|info|information"
    "|data|particulars|me|dossier)|passportdetails|personalbackground|otherdetails"
    "|contacts?|personal|details|getintouch|links|biographicaldata",
    "summary": f"{_QUALIFIER}(?:summary|profile|objectives?|about(?:me)?|overview|statement"
    "|biography)(?:of[a-z]+)?",
    "skills": f"{_QUALIFIER}(?:skills?(?:set)?|technologies|tools|competencies|expertise|techstack"
    "|software|highlights|(?:programming)?languages)(?:and[a-z]{4,})?",
    "references": f"{_QUALIFIER}(?:references?|referees?)",
    "other": f"{_QUALIFIER}(?:experience|employment(?:history)?|history|education|projects?"
    "|qualifications|certifications?|certificates|awards|honors|publications|activities|interests"
    "|hobbies|achievements|accomplishments|affiliations|memberships|volunteering|training|courses"
    "|internships?|information|background|leadership|recommendations?|testimonials?|declaration)"
    "(?:and[a-z]{4,})?",
}
_HEADING = re.compile("|".join(f"(?P<{name}>{words})" for name, words in _HEADINGS.items()))
PERSONAL_LABEL = re.compile(r"\W{0,4}personal(?: details| data)?\W{0,2}: ", re.IGNORECASE)
_DATES = re.compile(rf"(?:19|20)\d\d ?(?:[{DASHES}]|to) ?(?:[A-Za-z]|(?:\d\d?/)?(?:19|20)\d\d)")


@dataclass(slots=True)
class Line:
    start: int
    text: str
    section: Section
    is_heading: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_personal(self) -> bool:
        """Whether it is where people put details about themselves."""
        return self.section in ("header", "personal")

    def segments(self) -> Iterator[tuple[int, str]]:
        """The start and text of each part between bars, bullets, dashes, tabs and gaps."""
        for match in SEGMENT.finditer(self.text):
            if text := match[0].strip():
                yield self.start + match.start() + match[0].index(text), text


def is_blind(text: str) -> bool:
    """Whether the text opens as blind text does, with a mark in place of its header."""
    return text[:2] in (MARK, f"{MARK}\n")


# Each pass over a resume asks about the same lines.
@lru_cache(maxsize=256)
def heading(text: str) -> Section | None:
    if not 4 < len(text) < _LONGEST_HEADING or text[-1] == ".":
        return None
    # Most lines are plain but for a bullet, and plain text is quicker to split.
    found = _HEADING.fullmatch("".join(words_of(text.lstrip("•"))))
    return found.lastgroup if found else None  # type: ignore[return-value]


def lines_of(text: str) -> list[Line]:
    """The lines that are not blank."""
    lines: list[Line] = []
    section: Section = "other" if is_blind(text) else "header"
    end = -1
    for line in text.split("\n"):
        start, end = end + 1, end + 1 + len(line)
        if not line or line.isspace():
            continue
        opens = heading(line) if len(line) < _LONGEST_HEADING else None
        in_header = section == "header" and len(lines) > 0
        if in_header and (len(lines) >= _MOST_HEADER_LINES or _DATES.search(line)):
            section = "other"
        elif in_header and _is_prose(line):
            section = "summary"
        section = opens or section
        is_labeled = section == "other" and ":" in line and PERSONAL_LABEL.match(line)
        lines.append(Line(start, line, "personal" if is_labeled else section, bool(opens)))
    return lines


def remasked(lines: list[Line], text: str) -> list[Line]:
    """The same lines, read from a masked copy of their text."""
    return [
        line
        if text.startswith(line.text, line.start)
        else Line(line.start, text[line.start : line.end], line.section, line.is_heading)
        for line in lines
    ]


def _is_prose(line: str) -> bool:
    plain_words = sum(word.isalpha() and word.islower() and len(word) > 1 for word in line.split())
    return plain_words >= _WORDS_IN_A_SENTENCE
