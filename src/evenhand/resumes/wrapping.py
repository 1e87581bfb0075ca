"""Joining the lines of a paragraph again.

Where a line breaks depends on the length of every word before it, the applicant's name included.
Left in, the breaks would tell one blind copy from another.
"""

import re
from collections.abc import Sequence

from evenhand.resumes.headings import heading_kind
from evenhand.resumes.resume import TextLine

_FEWEST_WORDS = 4
_OPENS_AN_ITEM = re.compile(r"[^\w(\"“$£€&]|\d\d?[.)] |o |[\w ]{2,25}: ")
_BROKEN_WORD = re.compile(r"([^\W\d_]+)[-\xad\u2010]$")
_SENTENCE_END = re.compile(r"[a-z]{3}\.(?: |$)")
_WORD = re.compile(r"[^\W\d_]+")
_YEARS = re.compile(r"\b(?:19|20)\d\d ?(?:[\u2013\u2014-]|to)")


def unwrapped(lines: Sequence[TextLine]) -> list[TextLine]:
    """`lines` are those of one column."""
    edge = max((line.right for line in lines), default=0.0)
    joined: list[TextLine] = []
    for above, line in zip([None, *lines], lines, strict=False):
        if above and _wraps(above, line, edge, joined[-1].text):
            joined[-1] = joined[-1]._replace(text=_joined(joined[-1].text, line.text, lines))
        else:
            joined.append(line)
    return joined


def _wraps(above: TextLine, line: TextLine, edge: float, paragraph: str) -> bool:
    size = above.size
    is_next = abs(line.size - size) < 0.1 * size and 0 < line.top - above.top < 1.9 * size
    if not is_next or "\t" in above.text + line.text or _OPENS_AN_ITEM.match(line.text):
        return False
    if not -0.5 * size < line.left - above.left < 2.5 * size:
        return False
    words, first = paragraph.split(), line.text.partition(" ")[0]
    if len(words) < _FEWEST_WORDS or "@" in first:
        return False
    # The first word would have fitted on the line above, had the writer wanted it there.
    has_room = above.right + size * (1.5 + 0.65 * len(first)) < edge
    # A paragraph can be narrower than its column, and then only its sentences show the break.
    is_long = above.right - above.left > 0.5 * (edge - above.left)
    is_unfinished = is_long and above.text[-1].islower() and bool(_SENTENCE_END.search(line.text))
    if has_room and not is_unfinished:
        return False
    if first.islower():
        return first.rstrip(",.;").replace("-", "").isalpha() and not heading_kind(line.text)
    is_prose = sum(word.isalpha() and word.islower() for word in words) >= max(4, len(words) / 3)
    is_open = above.text.endswith((",", "-", "&"))
    return (is_prose or is_open) and not heading_kind(line.text) and not _YEARS.search(line.text)


def _joined(text: str, rest: str, lines: Sequence[TextLine]) -> str:
    head, tail = _BROKEN_WORD.search(text[-40:]), _WORD.match(rest)
    if not head or not tail:
        return f"{text} {rest}"
    import simplemma

    # "Fore-cast" is one word, and "cross-functional" is two.
    whole = head[1] + tail[0]
    is_one = text[-1] == "\xad" or any(whole in line.text for line in lines)
    if not is_one and tail[0].islower():
        is_one = simplemma.is_known(whole.lower(), "en") or not simplemma.is_known(tail[0], "en")
    return text[:-1] + rest if is_one else text + rest
