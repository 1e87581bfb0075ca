"""Counting the certifications and the projects that a resume lists."""

import re
from collections.abc import Iterable
from itertools import pairwise

from evenhand.resumes.features.parsing.dates import MONTH_NAME
from evenhand.resumes.features.parsing.education import DEGREE
from evenhand.resumes.features.parsing.lines import Line, any_of
from evenhand.resumes.features.parsing.sections import Section
from evenhand.resumes.features.value import Value

_WRAPS_FROM = 70
_NOTHING = re.compile(
    r"(?:none|n/?a|nil|nothing|not (?:yet|applicable)|no (?!code)|(?:currently|i have) no(?:ne)?"
    r"|(?:i )?(?:do not|don't|have not|haven't)|(?:available )?(?:up)?on request)(?:\b|$)",
    re.IGNORECASE,
)
_NOT_HELD = any_of(
    r"in progress|pursuing|planning to|plans? to|planned|studying for|preparing for|candidate"
    r"|working (?:toward|towards|on)|expected|pending|looking to|interested in"
)
_AWARD = any_of(r"awards?|honou?rs?|dean's|winner|prize|scholarship|of the (?:month|year)")
_CLAIM = re.compile(
    r"\b(?:[A-Z]\w{1,20} )?Certified(?: [A-Z]\w{1,20}){1,4}|\b[A-Z]{2,8}[ -]certifi(?:ed|cation)"
)
_DETAIL = re.compile(
    r"(?:issued|issuer|expir\w+|valid|credential|obtained:|earned:|completed:|page \d|https?:|www\."
    r"|licen[sc]e (?:no|number|#)|(?:role|client|duration|description|technologies|tech stack|stack"
    r"|tools|skills|link|github|date|environment|team size|responsibilities)(?: used)? ?:)",
    re.IGNORECASE,
)
_DATE_WORDS = any_of(rf"{MONTH_NAME}|to|present|current")
_CREDENTIAL = any_of(
    r"certifi(?:ed|cates?|cations?)|licen[sc]ed?|(?:yellow|green|black) ?belt|first aid|servsafe"
    r"|comptia|(?-i:PMP|CAPM|CPA|CFA|CPR|BLS|ACLS|CCNA|CCNP|CISSP|CISA|CISM|CSM|CKA|PHR|SPHR|CDL"
    r"|ITIL|PRINCE2|SHRM-S?CP|TEFL|TESOL|OSHA[ -]\d\d)"
)
# Under `Education and certifications`, vendors' titles stand out by how they end.
_GRADE = re.compile(r"\w (?:Specialist|Practitioner|Associate|Professional|Expert|Fundamentals)$")
_ISSUER = re.compile(
    r"\b(?:institute|alliance|university|college|association|academy|board|council|society"
    r"|state of|red cross)\b|^(?:the )?(?:pmi|aicpa|isaca|coursera|udemy|edx|google|microsoft"
    r"|oracle|cisco|comptia|amazon(?: web services)?|linux foundation|associate|professional"
    r"|(?-i:[A-Z]{2}))$",
    re.IGNORECASE,
)
_PART = re.compile(r"(?:\([^()]{0,80}\)|[^,;|\u2022])+")


def certifications(sections: list[Section]) -> Value:
    listed = [section for section in sections if section.kind == "certifications"]
    found = [
        part
        for section in listed
        for line in _entries(section.lines)
        if not _NOTHING.match(line.text)
        and (_CREDENTIAL.search(line.text) or not _AWARD.search(line.text))
        for part in _credentials(line.text, only_line=len(section.lines) == 1)
    ]
    if not listed:
        found = _credentials_elsewhere(sections) or _claimed_in_summary(sections)
    return _counted(each for each in found if not _NOT_HELD.search(each))


def projects(sections: list[Section]) -> Value:
    found = []
    for section in sections:
        if section.kind == "projects":
            for line in _entries(section.lines):
                if not _NOTHING.match(line.text):
                    found += _titles(line.text) if len(section.lines) == 1 else [line.text]
    return _counted(found)


def _counted(entries: Iterable[str]) -> Value:
    distinct = {entry.strip(" .").casefold(): entry for entry in entries}
    return Value.found(len(distinct), distinct.values())


def _entries(all_lines: list[Line]) -> list[Line]:
    """The first line of each entry, by the strongest marking that the section uses."""
    lines = [line for line in all_lines if not _is_detail(line.text)]
    if any(line.bullet for line in lines):
        # `Cloud:` above some bullets names a group of entries, and is not one.
        lines = [line for line in lines if line.bullet or line.bold or line.text[-1] != ":"]
    if not lines:
        return []
    first = lines[0]
    if levels := [line.level for line in lines if line.level]:
        highest = min(levels)
        return [line for line in lines if line.level == highest]
    if first.bullet:
        return [line for line in lines if line.bullet and line.indent <= first.indent + 1]
    if first.bold:
        return [line for line in lines if line.bold and not line.bullet]
    if any(line.bullet for line in lines):
        return _titles_above_bullets(lines)
    return _unmarked_entries(lines)


def _is_detail(text: str) -> bool:
    return bool(_DETAIL.match(text)) or not re.search(r"[^\W\d]", _DATE_WORDS.sub("", text))


def _titles_above_bullets(lines: list[Line]) -> list[Line]:
    titles, in_title = lines[:1], True
    for above, line in pairwise(lines):
        if line.bullet:
            in_title = False
        elif (line.after_blank or not in_title) and not (
            _continues(above, line) or _is_sentence(line.text)
        ):
            titles.append(line)
            in_title = True
    return titles


def _unmarked_entries(lines: list[Line]) -> list[Line]:
    later = [line for above, line in pairwise(lines) if not _continues(above, line)]
    if not _is_sentence(lines[0].text):
        # Sentences describe the titles above them.
        later = [line for line in later if not _is_sentence(line.text) or _is_titled(line.text)]
    in_paragraphs = [line for line in later if line.after_blank]
    return [lines[0], *(in_paragraphs or later)]


def _continues(above: Line, line: Line) -> bool:
    if line.after_blank:
        return False
    starts_small = line.text.split()[0].islower() and not above.text.islower()
    broken = len(above.text) >= _WRAPS_FROM and re.search(
        r"(?:,|\b(?:and|of|in|the|for|with|using))$", above.text[-8:]
    )
    in_brackets = above.text.count("(") > above.text.count(")")
    return starts_small or bool(broken) or in_brackets or line.indent > above.indent + 1


def _is_sentence(text: str) -> bool:
    words = text.split()
    small = sum(word.islower() for word in words)
    past_tense = words[0].endswith("ed") or words[0] in ("Built", "Led", "Wrote", "Made", "A", "An")
    return small >= 2 and (text.endswith(".") or (past_tense and not _CREDENTIAL.match(text)))


def _is_titled(text: str) -> bool:
    return re.match(r"[^:,]{3,50}(?::| -) ", text) is not None


def _parts(text: str) -> list[str]:
    return [
        part for found in _PART.findall(text) if (part := found.strip()) and not _is_detail(part)
    ]


def _credentials(text: str, *, only_line: bool) -> list[str]:
    """Tell `PMP, CPA` from `Certified ScrumMaster, Scrum Alliance, 2020`."""
    parts = [part for part in _parts(text) if not _ISSUER.search(part) or part == text]
    if not only_line or _is_sentence(text) or re.search(r"[,|] [^,|]{0,10}\d{4}$", text):
        parts = [part for part in parts if _CREDENTIAL.search(part)]
    return parts if len(parts) > 1 else [text]


def _credentials_elsewhere(sections: list[Section]) -> list[str]:
    """Without a section of their own, only short phrases that say what they are can count."""
    return [
        part
        for section in sections
        if section.kind in ("education", "skills", "other", "top", "personal")
        or "certif" in section.heading.text.lower()
        for line in section.lines
        if not (_NOTHING.match(line.text) or _NOT_HELD.search(line.text))
        for part in _parts(line.text)
        if _CREDENTIAL.search(part) or _is_graded(part, line, section)
        if not DEGREE.search(part) and _is_a_name(part)
    ]


def _is_graded(part: str, line: Line, section: Section) -> bool:
    shares_heading = section.kind == "education" and "certif" in section.heading.text.lower()
    return shares_heading and bool(_GRADE.search(part)) and not DEGREE.search(line.text)


def _claimed_in_summary(sections: list[Section]) -> list[str]:
    return [
        claim
        for section in sections
        if section.kind == "summary"
        for line in section.lines
        if not _NOT_HELD.search(line.text)
        for claim in _CLAIM.findall(line.text)
    ]


def _is_a_name(text: str) -> bool:
    words = text.split()
    bare = re.fullmatch(r"(?i)certifi\w+|licen\w+", text)
    driving = re.search(r"(?i)driv(?:er|ing)", text) and "commercial" not in text.lower()
    return not (bare or driving) and sum(word.islower() for word in words) <= 2


def _titles(text: str) -> list[str]:
    if ";" in text and not _is_titled(text):
        return [part.strip() for part in text.split(";") if part.strip()]
    parts = _parts(text)
    is_list = "|" not in text and not _is_titled(text) and not _is_sentence(text)
    return parts if is_list and all(len(part.split()) <= 5 for part in parts) else [text]
