"""Names in the large type of the first page, where a person looks first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from evenhand.resumes.redaction.rules.contact.addresses import looks_like_a_place
from evenhand.resumes.redaction.rules.names.shapes import CREDENTIAL, Name, names_on, vouched_name
from evenhand.resumes.redaction.text.cuts import GAP, Cut
from evenhand.resumes.redaction.text.lines import DOCUMENT_TITLE, HISTORY, Line
from evenhand.resumes.redaction.vocabulary import (
    TOOLS,
    TRADES,
    is_about_work,
    is_ordinary,
    words_of,
)

LARGE = 1.15
"""Times the size of the body text."""
_DISPLAYED = 1.5
_MOST_WORDS = 6
_MOST_NAMES = 3
_LONGEST_SURNAME_THAT_IS_A_WORD = 9
_GREETING = re.compile(r"(?i)^\W*(?:(?:hello|hi|hey)(?: there)?\W+)?(?:i'm|i am|my name is)\b")
_DOTTED = re.compile(r"(?:\w\. ?){1,3}")
_INITIALS = re.compile(r"\W*(?:[^\W\d_]\W*){1,3}")


def large_names(lines: Sequence[Line]) -> list[tuple[float, Name]]:
    """Each with its size, the largest first."""
    large = large_lines(lines)
    large = [line for line in large if not _is_monogram(line, large)]
    largest = max((line.size for line in large), default=0.0)
    before = {line.start: above for above, line in pairwise(lines)}
    found: list[tuple[float, Name]] = []
    for line in large:
        above = before.get(line.start)
        is_next = bool(above and found and found[-1][1].end > above.start)
        line = replace(line, text=_GREETING.sub(lambda words: GAP * len(words[0]), line.text))
        names = list(names_on(line)) or _unlikely_name(line, is_next or line.size == largest)
        if above and is_next and names and _continues(found[-1][1], above, names[0], line):
            size, begun = found.pop()
            written = f"{begun.written} {names[0].written}"
            found.append((max(size, line.size), replace(begun, end=names[0].end, written=written)))
        elif above and names and above.size >= LARGE and _DOTTED.fullmatch(above.text):
            written = f"{above.text} {names[0].written}"
            found.append((line.size, replace(names[0], start=above.start, written=written)))
        else:
            found += [(line.size, name) for name in names]
    found = [(size, name) for size, name in found if name.written.lower() not in TRADES]
    # Under a heading, smaller display type is for employers and schools.
    top = max((size for size, _ in found), default=0.0)
    history = [line for line in large if line.section in HISTORY]
    found = [
        (s, n) for s, n in found if s == top or not any(x.start <= n.start < x.end for x in history)
    ]
    return sorted(found, key=lambda pair: -pair[0])[:_MOST_NAMES]


def large_lines(lines: Sequence[Line]) -> list[Line]:
    """Without headings, known or not, and whatever else is set in their size below the header."""
    headings = [line.size for line in lines if line.is_heading]
    least = min(headings, default=0.0) * 1.05
    return [
        line
        for line in lines
        if line.size >= LARGE
        and not line.is_heading
        and (line.section == "top" or (line.size > least and line.size not in headings))
    ]


def monogram_cuts(lines: Sequence[Line], name: Name) -> Iterator[Cut]:
    initials = {word[0] for word in name.words}
    for line in lines:
        if _INITIALS.fullmatch(line.text):
            letters = "".join(words_of(line.text))
            is_own = initials.issuperset(letters)
            is_work = letters in TOOLS or is_about_work(letters) or CREDENTIAL.search(line.text)
            is_displayed = line.size >= _DISPLAYED
            # A lone letter can be a skill, or the "N." of a street.
            if len(letters) > 1:
                is_likely = line.is_personal or not is_work
            else:
                is_likely = line.is_personal and "." not in line.text
            if (is_own and is_likely) or (is_displayed and (is_own or not is_work)):
                yield Cut(line.start, line.end, "name", "monogram")


def _is_monogram(line: Line, large: Sequence[Line]) -> bool:
    if not _INITIALS.fullmatch(line.text):
        return False
    letters = "".join(words_of(line.text))
    others = [word for other in large if other is not line for word in words_of(other.text)]
    initials = {word[0] for word in others if word != letters}
    is_alone = not any(other.size == line.size for other in large if other is not line)
    return len(letters) < 2 or (is_alone and initials.issuperset(letters))


def _unlikely_name(line: Line, stands_out: bool) -> list[Name]:
    """Some surnames are words of work, such as Cook and Service."""
    name = vouched_name(line.text, line.start) if stands_out and line.size >= _DISPLAYED else None
    if not name or re.search(rf"(?i)\b{DOCUMENT_TITLE}(?!\w)", line.text):
        return []
    is_unknown = any(
        len(word) > 3 and not (is_ordinary(word) or is_about_work(word) or word in TOOLS)
        for word in name.words[:1]
    )
    is_trade = len(name.words) == 1 and name.words[0] in TRADES
    return [name] if is_unknown or is_trade else []


def _continues(begun: Name, above: Line, rest: Name, line: Line) -> bool:
    """Whether a name goes on in the next line, as large type often makes it."""
    if words_of(above.text[begun.end - above.start :]) or len(begun.words) >= _MOST_WORDS:
        return False
    small, large = sorted((above.size, line.size))
    if large < 1.1 * small:
        is_whole = " " in begun.written and " " in rest.written
        return not (is_whole and (_is_a_phrase(begun) or _is_a_phrase(rest)))
    if _is_a_phrase(begun) or (line.size < above.size and _is_a_phrase(rest)):
        return False
    is_short = " " not in begun.written or " " not in rest.written
    return is_short and not (line.size < 0.6 * above.size and looks_like_a_place(rest.written))


def _is_a_phrase(name: Name) -> bool:
    """Everyday words that are more likely a job or a motto than half of a name."""
    is_long = len(name.written) > _LONGEST_SURNAME_THAT_IS_A_WORD
    return is_long and name.is_everyday
