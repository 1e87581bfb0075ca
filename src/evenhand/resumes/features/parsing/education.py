"""Recognizing degrees and schools, and the lines of a resume that are about study."""

import re

from evenhand.resumes.features.parsing.lines import any_of
from evenhand.resumes.features.parsing.sections import Section

SECONDARY = any_of(r"high ?school|secondary school|h\.s\.|ged|gcses?|a[ -]levels|matriculation")
DEGREE = re.compile(
    any_of(
        r"bachelor'?s?|master'?s|master of|associate'?s? (?:of|degree|in)|doctor(?:ate| of)|degree"
        r"|diploma|graduated|class of|gpa|[bm]\.? ?(?:sc|eng|tech|com)|[bm]\.?[bf]\.?a|ph\.? ?d"
        r"|[bm]\. ?[ase]|a\.a(?:\.s)?|bsn|ll\.?[bm]|j\.d"
    ).pattern
    # Without periods, MA and MS may be states, and MS may be Microsoft.
    + r"|(?-i:\b(?:B[AS]\b|M[AS](?= in | ?:)|^M[AS]\b(?! (?:Office|Word|Excel|SQL|Project))))",
    re.IGNORECASE,
)
SCHOOL = any_of(r"universit\w{1,3}|univ|college|institute|school|academy|polytechnic")
ONLINE_COURSE = any_of(r"coursera|edx|udemy|udacity|futurelearn|moocs?|online course")
JOB_TITLE = any_of(
    r"accountant|administrator|advisor|analyst|architect|assistant|cashier|clerk|coach|consultant"
    r"|coordinator|counselor|designer|developer|director|engineer|fellow|instructor|intern"
    r"|lecturer|librarian|manager|nurse|officer|professor|programmer|representative|researcher"
    r"|scientist|specialist|supervisor|teacher|technician|tutor|worked"
)
_MIXED_SECTIONS = ("top", "personal", "summary", "other")


def is_about_study(text: str) -> bool:
    """A degree is. So is a school, unless someone held a job there."""
    if DEGREE.search(text):
        return True
    return bool(SCHOOL.search(text) or SECONDARY.search(text)) and not JOB_TITLE.search(text)


def study_lines(sections: list[Section]) -> list[str]:
    """The education section; without one, the lines elsewhere that are about study."""
    headed = [line.text for s in sections if s.kind == "education" for line in s.lines]
    if headed:
        return headed
    found = []
    for section in sections:
        follows_study = False
        for line in section.lines:
            if section.kind in _MIXED_SECTIONS and is_about_study(line.text):
                found.append(line.text)
                follows_study = True
                continue
            if follows_study and not line.after_blank and not JOB_TITLE.search(line.text):
                found.append(line.text)
            follows_study = False
    return found
