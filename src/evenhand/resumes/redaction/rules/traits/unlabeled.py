"""Details with no label, as in "34 | Single | French"."""

import re
from collections.abc import Iterator, Sequence

from evenhand.resumes.redaction.rules.traits.phrases import CHILDREN, COUNT, DAY
from evenhand.resumes.redaction.rules.traits.words import TELLING
from evenhand.resumes.redaction.text.cuts import GAP, Cut, Kind
from evenhand.resumes.redaction.text.lines import PERSONAL_LABEL, Line
from evenhand.resumes.redaction.vocabulary import MONTH, NATIONALITIES, REGIONS

_VALUES: dict[Kind, re.Pattern[str]] = {
    "family": re.compile(
        rf"single|engaged|separated|partnered|(?:un)?married|divorced|widowed"
        rf"|(?:{COUNT}|no) {CHILDREN}"
    ),
    "age": re.compile(
        rf"\d\d(?: ?(?:years|yrs))?|{DAY}[ -]{MONTH},?[ -]\d{{4}}|{MONTH} {DAY},? \d{{4}}"
    ),
    "sex": re.compile("m|f"),
}
_ITEM = re.compile(r"[^\W_](?:[^,/()]|, (?=\d{4}))*(?<![\W_])")
_LONGEST_LINE = 200
_MOST_OTHER_ITEMS = 2


def unlabeled_cuts(lines: Sequence[Line]) -> Iterator[Cut]:
    """`lines` are masked."""
    for line in lines:
        if len(line.text) > _LONGEST_LINE or line.section == "skills" or line.is_heading:
            continue
        lowered = line.text.lower()
        if line.is_personal or GAP in line.text or "single" in lowered or "male" in lowered:
            yield from _on_line(line)


def _on_line(line: Line) -> list[Cut]:
    cuts, others = [], 0
    for start, segment in line.segments():
        label = PERSONAL_LABEL.match(segment)
        for item in _ITEM.finditer(segment, label.end() if label else 0):
            if kind := _kind(item[0].lower()):
                cuts.append(Cut(start + item.start(), start + item.end(), kind, "unlabeled detail"))
            else:
                others += item[0].lower() not in TELLING
    among_details = line.is_personal and "language" not in line.text.lower()
    announced = among_details and PERSONAL_LABEL.match(line.text)
    return cuts if announced or others <= _MOST_OTHER_ITEMS * among_details else []


def _kind(item: str) -> Kind | None:
    words = re.split("[ -]", item)
    is_nationality = words[-1] in NATIONALITIES and len(words) <= 2
    if item.removeprefix("the ") in REGIONS or (
        is_nationality and words[0] not in ("fluent", "basic", "business")
    ):
        return "nationality"
    return next((kind for kind, pattern in _VALUES.items() if pattern.fullmatch(item)), None)
