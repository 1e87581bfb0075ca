"""Names that a label announces, as on a form."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evenhand.resumes.redaction.rules.names.shapes import Name, name_in, vouched_name
from evenhand.resumes.redaction.text.clues import clues_of
from evenhand.resumes.redaction.text.cuts import Cut
from evenhand.resumes.redaction.text.lines import SEGMENT, Line
from evenhand.resumes.redaction.text.prefilters import lines_with
from evenhand.resumes.redaction.vocabulary import DASHES

_WHICH = "(?:full|legal|first|last|given|family|middle|maiden|preferred|other|candidate|applicant)"
_NAME = (
    rf"(?:(?:(?:{_WHICH}(?:'s)? ?){{1,2}}|sur|fore|nick)?names?(?:\(s\))?"
    r"(?: of (?:the )?(?:candidate|applicant)| in full"
    r"| \(?(?:as )?(?:per|in|on) (?:the )?(?:passport|id)\)?)?)"
)
_LABEL = re.compile(
    rf"\b(?P<label>{_NAME}(?: ?(?:[/&,]|and) ?{_NAME})?|candidate|applicant|known as|goes by"
    rf"|signed|signature|prepared by|from(?=:)|author(?=:))\b"
    rf"[*_]{{0,2}}(?:\(s\))?(?: ?\([^()]{{1,25}}\))?"
    rf"(?:[ \t.]{{0,40}}(?P<colon>[:|\t]|(?<=signed),|(?<=\.\.) |(?<= )[{DASHES}]|$)-?| )[ \t*_|]*",
    re.IGNORECASE,
)
_CLUES = clues_of(_LABEL.pattern)
_AFTER_A_WORD = re.compile(r"[^\W\d]'?s? \Z")
_NEXT_LABEL = re.compile(r",? [A-Za-z]+ ?:")


class Labeled(NamedTuple):
    name: Name | None
    """None if the field was left blank."""
    cut: Cut
    is_own: bool
    """Under a project or an employer, a plain "Name:" is usually theirs."""


def labeled_names(lines: Sequence[Line]) -> Iterator[Labeled]:
    whole = "\n".join(line.text for line in lines).lower()
    at = counted_to = 0
    for start, _ in lines_with(_CLUES, whole):
        at, counted_to = at + whole.count("\n", counted_to, start), start
        line = lines[at]
        if line.section != "references":
            yield from _on_line(line, lines[at + 1] if at + 1 < len(lines) else None)


def _on_line(line: Line, below: Line | None) -> Iterator[Labeled]:
    labels = list(_LABEL.finditer(line.text))
    found = False
    for label, following in zip(labels, [*labels[1:], None], strict=False):
        is_plain = label["label"].lower() in ("name", "from", "author")
        # "Company name:" is not the applicant's, but "First name: Ana Last name: Roy" is.
        after_word = _AFTER_A_WORD.search(line.text[max(0, label.start() - 4) : label.start()])
        if after_word and (is_plain or not found):
            continue
        if label["colon"] is None and not (line.is_personal and "name" in label[0].lower()):
            continue
        value = SEGMENT.match(line.text, label.end(), following.start() if following else 10**9)
        is_sure = line.is_personal and bool(label["colon"] or not is_plain)
        name = value and _name(value, line.start, sure=is_sure)
        has_own_label = below and (":" in below.text or _LABEL.match(below.text))
        if not value and below and not below.is_heading and not has_own_label:
            value = SEGMENT.search(below.text)
            name = value and _name(value, below.start, sure=False)
        if name or (not value and line.is_personal):
            found = True
            end = name.end if name else line.start + label.end()
            cut = Cut(line.start + label.start(), end, "name", "labeled name")
            yield Labeled(name, cut, line.is_personal or not is_plain)


def _name(value: re.Match[str], offset: int, *, sure: bool) -> Name | None:
    text, start = _NEXT_LABEL.split(value[0])[0].rstrip(), offset + value.start()
    return name_in(text, start) or (vouched_name(text, start) if sure else None)
