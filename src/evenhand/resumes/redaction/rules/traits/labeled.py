"""Labeled details, such as "Marital status: Single", which go with their labels."""

import re
from collections.abc import Iterator, Sequence

from evenhand.resumes.redaction.rules.contact.addresses import looks_like_a_place
from evenhand.resumes.redaction.rules.contact.details import LABEL
from evenhand.resumes.redaction.rules.names.shapes import CREDENTIAL
from evenhand.resumes.redaction.rules.traits.words import TELLING
from evenhand.resumes.redaction.text.clues import clues_of
from evenhand.resumes.redaction.text.cuts import Cut, Kind
from evenhand.resumes.redaction.text.lines import DOCUMENT_TITLE, Line
from evenhand.resumes.redaction.text.prefilters import lines_with, lowered
from evenhand.resumes.redaction.vocabulary import (
    DASHES,
    NUMBER_WORD,
    TOOLS,
    is_about_work,
    is_ordinary,
    words_of,
)

_RELATIVE = r"(?:father|mother|husband|wife|spouse|guardian|parents?)"
_ANYWHERE: dict[Kind, str] = {
    "age": r"date (?:of|and place of|& place of) birth|birth ?(?:date|day|year)|year of birth"
    r"|d\.? ?o\.? ?b\.?|born(?: on)?|age",
    "sex": r"sex|gender(?: identity)?|(?:preferred )?pronouns|salutation|sexual orientation",
    "religion": r"religion|religious (?:affiliation|beliefs?|views|denomination)|denomination|caste"
    r"|faith(?=\W{0,3}:)",
    "family": r"(?:marital|martial|civil|family|relationship|parental) stat(?:us|e)|marital|married"
    rf"|(?:no\.?|number) of (?:children|kids|depend[ae]nts)|depend[ae]nts|next of kin"
    rf"|{_RELATIVE}(?:'s)?(?: name| occupation)?|name of {_RELATIVE}|emergency contact"
    r"|[sdw]/o(?:(?:,| or| ?/) ?[sdw]/o)+|(?:son|daughter|wife) of(?= ?:)",
    "nationality": r"nationalit(?:y|ies)|citizenships?|(?:place|country|city) of birth|birth ?place"
    r"|(?:state|country|place) of (?:origin|citizenship|nationality)"
    r"|ethnicity|ethnic (?:origin|group|background)|tribe"
    r"|race(?: ?/ ?ethnicity)?|(?:visa|immigration|residency) status"
    r"|passport(?: no\.?| number|(?: [a-z]+){1,3}(?= ?:))?"
    r"|work (?:permit|authori[sz]ation)|home ?(?:town|country)(?! address)"
    r"|native place|national (?:id|origin)",
    "address": r"(?:(?:home(?: country)?|postal|mailing|permanent|present|current|residential"
    r"|street|local|provincial|city|correspondence|temporary|contact|house) )?address"
    r"|(?:(?:place|country) of )?residence|domicile|(?:zip|post|postal|pin) ?code"
    r"|(?:place|(?:resides?|residing|lives?|living|based) (?:in|at))(?=[ *_]{0,2}:)"
    r"|map-marker(?:-alt)?",
    "other": r"blood (?:group|type)|ssn|social security (?:no\.?|number)|id (?:no\.?|number)",
}
# Under a job, these labels describe the job.
_AMONG_PERSONAL_DETAILS: dict[Kind, str] = {
    "age": "birth",
    "family": "children|kids|family|status|relationship",
    "nationality": "origin|visa|citizen|lga",
    "address": "(?:current )?location|city|town|state|country|zip|base|a(?=:)",
    "contact": LABEL,
    "other": "height|weight|health|disability|photo|complexion",
}
_KINDS = [*_ANYWHERE, *_AMONG_PERSONAL_DETAILS]
_LABELS = [*_ANYWHERE.values(), *_AMONG_PERSONAL_DETAILS.values()]
_FIELD = re.compile(
    rf"\b(?<!')(?=[A-Za-z])(?i:(?:are you |what is your )?"
    rf"(?:{'|'.join(f'({label})' for label in _LABELS)}))"
    r"(?![\w'])(?: ?/ ?[A-Za-z ]{3,20}(?=:))?[*_]{0,2}+(?: ?\([^()\n]{1,20}\))?"
    rf"(?:(?P<colon>[ \t.]{{0,40}}(?:[:=]-?|\?(?= )|\.\.\. ))|(?P<column> ?\t| {{2}}| ?\|)"
    rf"| [{DASHES}] |(?P<alone> *$)| )"
)
# These read the text in lower case, which is quicker than ignoring case.
_OPENS_WITH_A_LABEL = re.compile(rf"\n[^\w\n]{{0,5}}+(?:{'|'.join(_ANYWHERE.values())})\b")
_HAS_A_LABEL = re.compile(rf"\b(?:{'|'.join(_ANYWHERE.values())})(?![\w'])")
_HAS_ANY_LABEL = re.compile(rf"\b(?:{'|'.join(_LABELS)})(?![\w'])")
_VALUE_END = re.compile(r"[|•·;\t]|  | [A-Z][a-z]+ ?:|(?<=[a-z\d]{4})\. (?=[A-Z])|$")
_STARTS_A_SEGMENT = re.compile(rf"(?:^[\W\d_]*|[|•·;,.(\t][ *_]*|  | [/{DASHES}] [*_]*)\Z")
_FURNITURE = re.compile(
    rf"[\W_]*(?:{DOCUMENT_TITLE}|page \d+(?: ?(?:of|/) ?\d+)?)[\W_]*", re.IGNORECASE
)
_FURNITURE_CLUES = clues_of(_FURNITURE.pattern)
_VAGUE = re.compile(r"(?i)(?:status|state|family|base|origin)\W*$")
_PRIVATE = TELLING | {"partner", "partnership", "resident", "visa"}
_HOUSEHOLD = re.compile(
    rf"(?i)\d|\b(?:{NUMBER_WORD}|{_RELATIVE}|son|daughter|child|kid|boy|girl|twin|bab|brother|sister"
    r"|sibling|depend|single|(?:un)?married|engaged|divorced|separated|widow|no|yes)"
)
_LONGEST_VALUE = 160
_WORDS_IN_A_SHORT_VALUE = 6


def field_cuts(text: str, lines: Sequence[Line]) -> Iterator[Cut]:
    lower = lowered(text)
    divided = {start for start, _ in lines_with(":=|\t", text)}
    opening = {label.start() for label in _OPENS_WITH_A_LABEL.finditer(f"\n{lower}")}
    furnished = {start for start, _ in lines_with(_FURNITURE_CLUES, lower)}
    for at, line in enumerate(lines):
        start, is_personal = line.start, line.is_personal
        if line.is_heading and line.section == "personal":
            yield Cut(start, line.end, "other", "heading of personal details")
        elif (
            start in opening
            or (is_personal and _HAS_ANY_LABEL.search(lower, start, line.end))
            or (start in divided and _HAS_A_LABEL.search(lower, start, line.end))
        ):
            yield from _fields(line, lines[at + 1] if at + 1 < len(lines) else None)
        if is_personal or start in furnished:
            yield from _furniture(line)


def _furniture(line: Line) -> Iterator[Cut]:
    """Titles and page numbers, which usually share a line with the name."""
    if _FURNITURE.fullmatch(line.text):
        yield Cut(line.start, line.end, "other", "title or page number")
    for start, text in line.segments():
        if _FURNITURE.fullmatch(text) and (line.is_personal or len(text) > 4):
            yield Cut(start, start + len(text), "other", "title or page number")


def _fields(line: Line, below: Line | None) -> Iterator[Cut]:
    labels = [label for label in _FIELD.finditer(line.text) if _is_label(label, line)]
    for label, following in zip(labels, [*labels[1:], None], strict=False):
        kind = _KINDS[_number(label)]
        limit = following.start() if following else len(line.text)
        value, end = _value(line.text, label.end(), limit, kind)
        if value and not _fits(value, kind, label, line):
            continue
        if not value and kind == "contact" and line.section != "personal":
            continue
        end += line.start
        if not value and len(labels) == 1 and below and _is_value(below, line, kind):
            end = below.end
        yield Cut(line.start + label.start(), end, kind, "labeled field")


def _number(label: re.Match[str]) -> int:
    return next(at for at, group in enumerate(label.groups()) if group)


def _is_label(label: re.Match[str], line: Line) -> bool:
    if _number(label) >= len(_ANYWHERE) and not line.is_personal:
        return False
    at = label.start()
    before = line.text[max(0, at - 12) : at]
    if _STARTS_A_SEGMENT.search(before if at <= 12 else f"x{before}"):
        opens = not words_of(re.split(r"[|•·;\t]|  ", before)[-1])
        is_capital = label[0][0].isupper() and at < 6
        return bool(label["colon"]) or (opens and (line.is_personal or is_capital))
    # In "Age: 45 Sex: F" nothing but a space comes before the second label.
    crowded = line.is_personal or ":" in line.text[max(0, at - 60) : at]
    return bool(label["colon"]) and crowded and label[0][0].isupper()


def _value(text: str, start: int, limit: int, kind: Kind) -> tuple[str, int]:
    rest = text[start : min(limit, start + _LONGEST_VALUE)]
    lead = len(rest) - len(rest.lstrip(" \t*_|"))
    value = _VALUE_END.split(rest[lead:], maxsplit=1)[0]
    first, _, others = value.partition(", ")
    if kind != "address" and is_about_work(others):
        value = first
    return value.strip(" *_"), start + lead + len(value.rstrip())


def _fits(value: str, kind: Kind, label: re.Match[str], line: Line) -> bool:
    """With no colon, "Gender Studies" and "Address customer concerns" are not fields."""
    if kind == "contact":
        return bool(label["colon"]) and len(value.split()) <= 3 and "," not in value
    if label["colon"]:
        # "Status: BSc Nursing" and "State: Licensed RN" are qualifications.
        is_work = is_about_work(value) or CREDENTIAL.search(value) or value.lower() in TOOLS
        # Few words can tell of a household, and any number can name a field: "Family: Law".
        if label[0].lower().startswith("family:") and not _HOUSEHOLD.search(value):
            is_work = is_work or all(map(is_ordinary, words_of(value)))
        is_telling = looks_like_a_place(value) or _PRIVATE.intersection(words_of(value))
        return not (_VAGUE.match(label[0]) and is_work) or bool(is_telling)
    short = kind == "address" or len(value.split()) <= _WORDS_IN_A_SHORT_VALUE
    if not short or value.removeprefix("the ")[0].islower() or is_about_work(value):
        return False
    if label["column"] or label[0].rstrip()[-1] in DASHES:
        return True
    # "Faith Okafor" is a name.
    plainly_a_label = len(label[0]) > 7 and _number(label) < len(_ANYWHERE)
    plainly_a_label |= value.lower() in TELLING or (kind == "sex" and value in ("M", "F"))
    return (plainly_a_label and line.is_personal) or (kind == "age" and value[0].isdigit())


def _is_value(below: Line, label: Line, kind: Kind) -> bool:
    """Whether a line holds the value of the label that stands alone above it."""
    if below.is_heading or ":" in below.text or is_about_work(below.text) or kind == "contact":
        return False
    short = kind == "address" or len(below.text.split()) <= _WORDS_IN_A_SHORT_VALUE
    return short and len(label.text) < 40 and not _FIELD.fullmatch(below.text.strip())
