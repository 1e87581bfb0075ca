"""Whether the name that was chosen is the only likely one."""

import re
from collections.abc import Sequence

from evenhand.resumes.redaction.rules.contact.addresses import looks_like_a_place
from evenhand.resumes.redaction.rules.names.shapes import Name, names_on
from evenhand.resumes.redaction.text.lines import Line
from evenhand.resumes.redaction.vocabulary import (
    PLAIN_TOOLS,
    is_about_work,
    is_ordinary,
    is_work_word,
    words_of,
)

Sized = tuple[float, Name]

_A_JOB = re.compile(r"...(?:er|or|ist|ant|ian|ing|ment|tion|ics)$")


def contenders_of(name: Name, large: Sequence[Sized]) -> list[Name]:
    """What else in large type is as likely to be the name."""
    size = next((size for size, other in large if other == name), 0.0)
    return [
        other
        for other_size, other in large
        if _could_be_another(other, name) and (not other.is_everyday or other_size >= size)
    ]


def _could_be_another(other: Name, name: Name) -> bool:
    is_a_job = other.is_everyday and not name.is_everyday and _A_JOB.search(other.words[-1])
    is_known = set(other.words) <= {*name.words, *PLAIN_TOOLS} or looks_like_a_place(other.written)
    return not is_a_job and not is_known


def stands_out(name: Name, large: Sequence[Sized], lines: Sequence[Line]) -> bool:
    """Whether its place alone leaves no doubt: in the largest type, or first in the header."""
    if name.runs_on or not name.end:
        return False
    if sizes := [size for size, other in large if other == name]:
        close = [
            other
            for size, other in large
            if size > 0.65 * sizes[0] and not _A_JOB.search(other.words[-1])
        ]
        larger = [line.text for line in lines if line.size > sizes[0] and not line.is_heading]
        is_largest = all(len(text) <= 5 or is_about_work(text) for text in larger)
        has_rival = any(_could_be_another(other, name) for other in close)
        return not has_rival and (is_largest or not name.is_everyday)
    above = [line for line in lines if line.end < name.start]
    words = words_of(" ".join(line.text for line in above))
    is_first = all(line.section == "top" for line in above) and all(map(_is_common, words))
    is_plain = len(name.words) > 1 and not name.is_everyday and not looks_like_a_place(name.written)
    has_rival = any(len(n.words) > 1 for line in above for n in names_on(line))
    return is_first and is_plain and not (large or has_rival)


def _is_common(word: str) -> bool:
    return is_ordinary(word) or is_work_word(word)
