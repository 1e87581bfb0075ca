"""The block of contact details, where a street, a town or a handle needs no label.

They take too many forms to list. What gives them away is that they stand among the details that
do have a fixed form, and say nothing about work.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, islice, pairwise, takewhile

from evenhand.resumes.redaction.rules.contact.addresses import (
    JOINING_WORDS,
    STATE,
    WAY,
    looks_like_a_place,
)
from evenhand.resumes.redaction.rules.contact.details import LABEL, NETWORKS
from evenhand.resumes.redaction.rules.names.shapes import CREDENTIAL
from evenhand.resumes.redaction.rules.numbers import is_a_standard
from evenhand.resumes.redaction.text.cuts import GAP, Cut
from evenhand.resumes.redaction.text.lines import Line, is_blind
from evenhand.resumes.redaction.vocabulary import TOOLS, is_about_work, is_ordinary, words_of

_LINES_BESIDE = 5
_LONGEST_DETAIL = 60
_MOST_WORDS = 12
_MOST_ROUNDS = 6
_MOST_DETAILS = 50
_ICON = re.compile(r"(?:^|[|\t])\s*[•\u2600-\u27bf] ?$")
_INNER_CAPITAL = re.compile(r"(?<!Mc|De|La)(?<!Mac)(?<=[a-z])[A-Z]|\b[BM][A-Z][a-z]")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_LINK = re.compile(rf"@|\w\.\w+/|^\W*(?i:{NETWORKS})\b|^[\u2600-\u26ff]")
_LABELS_ONLY = re.compile(
    rf"\W*(?:{LABEL}|(?:your )?address|city, state(?:, zip)?|[aemptw])\W*", re.I
)
_ENDS_IN_A_WAY = re.compile(rf"\w (?=[A-Z]){WAY}(?:,|$)")
_NUMBER = r"\d{1,6}[A-Za-z]?(?:[-/]\d{1,4})?,?"
_NUMBERED_STREET = re.compile(
    rf"(?<![\w$.]){_NUMBER} (?:[\w.'-]+ ){{1,3}}{WAY}(?:,|$| [A-Z])|^{_NUMBER}$"
    rf"|^{_NUMBER} (?!(?i:years?|yrs?|months?)\b)[^,]{{3,40}}, (?:\d+ )?[A-Z][^,]{{2,20}}(?:,|$)"
)
_AN_ORGANIZATION = re.compile(r"(?i)\b(?:society|association|institute|council|federation)\b")
_HOUSE_NUMBER = re.compile(r"(?<![\w$.-])(?!(?:19|20)\d\d\b)\d{1,6}[A-Za-zº]?\b(?![%+]|\.\d)")
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[a-z]+(?=[.,!?]?(?!\S))")
_SITE = re.compile(rf"\W*(?i:{NETWORKS})\W*")
_HANDLE = re.compile(
    rf"(?P<site>\W*(?i:{NETWORKS}|stack ?overflow|medium|youtube|leetcode|x):? )?"
    # A site's icon can be a letter or two.
    r"\W{0,3}(?:in ?/ ?|(?:in|[a-z]) /?)?(?P<handle>[^\W\d][\w.-]{2,39})/?"
    rf"(?P<site_after> \((?i:{NETWORKS})\))?"
)


def with_contact_block(lines: list[Line], text: str, contacts: Sequence[Cut]) -> list[Line]:
    """The first email address and phone number are the applicant's, under whatever heading."""
    firsts = {cut.rule: text[cut.start : cut.end] for cut in reversed(contacts)}
    own = [] if is_blind(text) else [firsts.get("email address"), firsts.get("phone number")]
    lines = lines.copy()
    for cut in contacts[:_MOST_DETAILS]:
        at = bisect_right(lines, cut.start, key=lambda line: line.start) - 1
        line = lines[at]
        if text[cut.start : cut.end] not in own or line.section in ("top", "references"):
            continue
        if all(len(segment) <= _LONGEST_DETAIL for _, segment in line.segments()):
            below = takewhile(partial(_is_detail, lines), range(at + 1, len(lines)))
            above = takewhile(partial(_is_street_or_aside, lines), range(at - 1, -1, -1))
            for near in [at, *islice(below, _LINES_BESIDE), *islice(above, _LINES_BESIDE)]:
                lines[near] = replace(lines[near], section="personal")
    return lines


def _is_street(line: Line) -> bool:
    is_short = len(line.text) <= _LONGEST_DETAIL and not is_about_work(line.text)
    return is_short and bool(_HOUSE_NUMBER.search(line.text)) and not _YEAR.search(line.text)


def _is_street_or_aside(lines: Sequence[Line], at: int) -> bool:
    """Under a heading such as "About", short lines are details as often as not."""
    line = lines[at]
    is_aside = line.section == "summary" and len(line.text) <= _LONGEST_DETAIL
    return not line.is_heading and (is_aside or _is_street(line))


def _is_detail(lines: Sequence[Line], at: int) -> bool:
    line = lines[at]
    is_place = looks_like_a_place(line.text) or _is_street(lines[at - 1])
    is_link = _LINK.search(line.text)
    is_short = not line.is_heading and len(line.text) <= _LONGEST_DETAIL
    return _is_street_or_aside(lines, at) or (is_short and bool(is_place or is_link))


def block_cuts(lines: list[Line], name_end: int, has_address: bool) -> list[Cut]:
    """`lines` are masked."""
    # Where a sidebar is read first, the name and its town come after other sections.
    if any(line.is_heading for line in takewhile(lambda line: line.end < name_end, lines)):
        below = [line for line in lines if line.start > name_end][:_LINES_BESIDE]
        with_the_name = list(takewhile(lambda line: not line.is_heading, below))
        lines = [replace(x, section="personal") if x in with_the_name else x for x in lines]
    has_gap = {at for at, line in enumerate(lines) if GAP in line.text}
    near = [at for at, line in enumerate(lines) if line.is_personal or at in has_gap]
    cuts = {*_broken_streets(lines), *_handles_under_sites(lines)}
    has_gap |= {at for at in near if any(c.start <= lines[at].start < c.end for c in cuts)}
    # A detail that is found makes its neighbors suspect in turn.
    for _ in range(_MOST_ROUNDS):
        before = len(has_gap)
        for at in near:
            # One word under the name is a job title if in capitals, or if the town is elsewhere.
            is_title = at and lines[at - 1].start < name_end <= lines[at].start
            is_title = is_title and lines[at].text.isalpha()
            is_title = is_title and (has_address or lines[at].text.isupper())
            is_beside = not is_title and not has_gap.isdisjoint((at - 1, at, at + 1))
            if not lines[at].is_heading and (found := set(_on_line(lines[at], is_beside))):
                cuts |= found
                has_gap.add(at)
        if len(has_gap) == before:
            break
    return sorted(cuts)


def _broken_streets(lines: Sequence[Line]) -> Iterator[Cut]:
    """A narrow column can leave one word of an address on each line."""
    for is_lone, group in groupby(lines, _is_one_word):
        words = list(group)
        if is_lone and len(words) > 1 and any(_HOUSE_NUMBER.fullmatch(w.text) for w in words):
            yield Cut(words[0].start, words[-1].end, "address", "street address")


def _handles_under_sites(lines: Sequence[Line]) -> Iterator[Cut]:
    for site, line in pairwise(lines):
        is_pair = len(site.text) < 16 and line.section != "skills" and _SITE.fullmatch(site.text)
        if is_pair and _is_handle(line.text.strip(), is_beside=True, has_icon=False):
            yield Cut(site.start, line.end, "contact", "handle")


def _is_one_word(line: Line) -> bool:
    is_word = " " not in line.text.strip() and GAP not in line.text and not line.is_heading
    return line.is_personal and is_word and not is_about_work(line.text)


def _on_line(line: Line, is_beside: bool) -> Iterator[Cut]:
    for start, text in line.segments():
        span = start, start + len(text)
        has_icon = bool(_ICON.search(line.text, 0, start - line.start))
        if line.is_personal and _LABELS_ONLY.fullmatch(text) and (len(text) > 1 or is_beside):
            yield Cut(*span, "contact", "link")
        elif line.is_personal and _is_handle(text, is_beside, has_icon):
            yield Cut(*span, "contact", "handle")
        elif _is_locality(text, line, is_beside):
            yield Cut(*span, "address", "place among contact details")


def _is_handle(text: str, is_beside: bool, has_icon: bool) -> bool:
    if not (match := _HANDLE.fullmatch(text)):
        return False
    handle = match["handle"]
    if handle.lower() in TOOLS or (handle.isalpha() and is_about_work(handle)):
        return False
    if CREDENTIAL.fullmatch(handle):
        return False
    if match["site"] or match["site_after"]:
        return not (handle.istitle() and is_ordinary(handle.lower()))
    if has_icon and not (handle.istitle() or handle.isupper()):
        return is_beside
    # SaaS and Node.js are skills.
    is_word = handle != handle.lower() and not re.search(r"_|\d\d", handle)
    is_word |= len(handle) < 4 or all(map(is_ordinary, re.split("[-.]", handle)))
    return is_beside and not is_word


def _is_locality(text: str, line: Line, is_beside: bool) -> bool:
    is_among_details = line.is_personal and is_beside
    if is_among_details and _NUMBERED_STREET.search(text):
        return len(text.split()) <= _MOST_WORDS and not _YEAR.match(text)
    words = [word for word in words_of(text) if word not in JOINING_WORDS]
    lower_case = set(_LOWER_CASE_WORD.findall(text)) - JOINING_WORDS
    if (
        len(words) > _MOST_WORDS
        or ":" in text
        or is_about_work(text)
        or _AN_ORGANIZATION.search(text)
    ):
        return False
    if not words:
        return re.fullmatch(r"\d{5,6}", text.strip(" ,*")) is not None
    if (not lower_case or text.islower()) and looks_like_a_place(text):
        return len(text.strip(" ,*")) > 3 or not re.search(STATE, text)
    if lower_case or not line.is_personal or any(word in TOOLS for word in words):
        return False
    number = _HOUSE_NUMBER.search(text)
    if (number and not is_a_standard(text, number.start())) or _ENDS_IN_A_WAY.search(text):
        return True
    is_proper = any(
        len(word) > (5 if text.isupper() else 3) and not is_ordinary(word) for word in words
    )
    is_proper &= not _INNER_CAPITAL.search(text)
    is_short = len(words) <= 4 and text.count(",") < 2
    return is_proper and is_beside and (GAP in line.text or is_short)
