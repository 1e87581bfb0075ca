"""Where the applicant lives. Where they worked or studied stays."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from evenhand.resumes.redaction.rules.contact.details import LABEL
from evenhand.resumes.redaction.text.cuts import GAP, Cut, Rule, Rules
from evenhand.resumes.redaction.text.lines import Line
from evenhand.resumes.redaction.text.prefilters import lines_with_digits
from evenhand.resumes.redaction.vocabulary import (
    PLACES,
    REGIONS,
    TOOLS,
    is_about_work,
    is_ordinary,
    words_of,
)

STATE = (
    r"(?:A[BKLRZ]|BC|C[AOT]|D\.?[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|NSW|O[HKNR]"
    r"|P[AR]|QC|QLD|RI|S[CD]|T[NX]|U[KST]|VIC|V[AT]|W[AIVY])\b"
)
_PROPER = r"[A-ZÀ-ÞĐŁİŞ][\w'.-]{0,30}+"
# It stops at the end of a sentence.
_TOWN_WORD = r"(?:[SFM]t\. )?[A-ZÀ-ÞĐŁİŞ](?:[\w'-]|\.(?=\w)){0,30}+"
_TOWN = rf"{_TOWN_WORD}(?: {_TOWN_WORD}){{0,2}}"
_POSTCODE = r"(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d)\b"
_ANY_CODE = rf"(?:{_POSTCODE}|\d{{4,6}}(?:-\d{{4}})?\b)"
_UNIT = (
    r"(?:(?i:apt|apartment|suite|ste|unit|flat|floor|plot|house|block|no)\.? ?#?|#)"
    r" ?\d{1,5}[A-Za-z]?\b"
)
_WAY = (
    r"(?i:street|st|avenue|ave|road|rd|boulevard|blvd|lane|ln|drive|dr|court|ct|place|pl|way|close"
    r"|terrace|crescent|circle|parkway|pkwy|highway|hwy|square|trail|gardens|grove|mews|row|loop"
    r"|parade|quay|esplanade|plaza|alley|nagar|marg|colony)\b\.?"
)
_STREET = (
    r"(?:(?:Blk|Block|Plot|House|(?:[HD]\. ?)?No)\.? )?\d{1,6}[A-Za-z]?(?:[-/]\d{1,4})?,? "
    rf"(?:(?:{_PROPER}|\d{{1,3}}(?:st|nd|rd|th)) ){{1,4}}"
    rf"(?=[A-Z]){_WAY}(?: [NS]?[EW]?\b(?<! ))?|(?i:p\.? ?o\.? box) \d{{1,6}}"
    rf"|(?:\d{{1,4}},? )?(?:[Rr]ue|Calle|Avenida|Rua|Jalan) "
    rf"(?:[a-z]{{2,3}} ){{0,2}}{_TOWN}(?: \d{{1,4}})?"
    r"|[A-ZÄÖÜ]\w{2,30}(?:straße|strasse|straat|gatan|weg) \d{1,4}"
)
_ADDRESS = re.compile(
    rf"(?<![\w$/.,-])(?=[\d#A-ZÄÖÜabfhnprsu])(?:{_UNIT},? )?(?:{_STREET})(?:,? {_UNIT})?"
    rf"(?P<rest>(?:, (?:{_ANY_CODE} )?{_TOWN}(?: {_ANY_CODE})?){{0,4}})"
)
_STARTS_WITH_A_YEAR = re.compile(r"(?:19|20)\d\d\b")
_POSTAL_CODE = re.compile(
    rf"\b(?=[A-Z])(?:{_TOWN}, ?{STATE}\.?,? \d{{5}}(?:-\d{{4}})?\b|{_POSTCODE})"
)
_MAY_BE_A_CODE = re.compile(r"\d(?:\d{4}|[A-Z])")
_RULES = Rules(
    Rule(
        "address",
        "place of residence",
        rf"\b(?:(?i:lives?|living|resides?|residing) in|(?<![a-z] )(?i:based|located) in) "
        rf"(?:{_ANY_CODE} )?{_TOWN}(?:, {_TOWN})?(?: {_ANY_CODE})?",
        clues="live|living|resid|based in|located in",
    ),
)
_ENDS_IN_STATE = re.compile(rf"[, ] ?{STATE}\.?(?:,? [\d-]+)?(?:, \w+)?\W*$")
_KIND_OF_PLACE = re.compile(r"\w (?:City|State|County|Province|Township)\W*$|\w-(?:up)?on-[A-Z]")
_ENDS_IN_A_WAY = re.compile(rf"\w (?=[A-Z]){_WAY}(?:,|$)")
_HOUSE_NUMBER = re.compile(r"(?<![\w$.])(?!(?:19|20)\d\d\b)\d{1,6}[A-Za-zº]?\b(?![%+]|\.\d)")
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[a-z]+(?=[.,!?]?(?!\S))")
_LINES_BELOW_A_NAME = 4
_LABELS_ONLY = re.compile(rf"\W*(?:{LABEL}|(?:your )?address|city, state(?:, zip)?)\W*", re.I)
_JOINING_WORDS = {"de", "del", "la", "upon", "on", "am", "greater", "area", "metro", "bay", "city"}


def address_cuts(text: str) -> list[Cut]:
    streets = [
        Cut(*match.span(), "address", "street address")
        for span in lines_with_digits(text)
        for match in _ADDRESS.finditer(text, *span)
        # "2019 Food Drive" is an event.
        if match["rest"] or not _STARTS_WITH_A_YEAR.match(match[0])
    ]
    codes = [
        Cut(*match.span(), "address", "postal code")
        for span in lines_with_digits(text)
        if _MAY_BE_A_CODE.search(text, *span)
        for match in _POSTAL_CODE.finditer(text, *span)
    ]
    return streets + codes + _RULES.cuts(text)


def looks_like_a_place(text: str) -> bool:
    parts = [" ".join(words_of(part)) for part in text.split(",")]
    known = " ".join(word for word in words_of(text) if word not in _JOINING_WORDS) in PLACES
    ends_in_region = len(parts) > 1 and (parts[-1] in REGIONS or parts[-1] in PLACES)
    return (
        known or ends_in_region or bool(_ENDS_IN_STATE.search(text) or _KIND_OF_PLACE.search(text))
    )


def locality_cuts(lines: Sequence[Line], name_end: int) -> Iterator[Cut]:
    """Places, and labels whose link was lost, among the contact details. `lines` are masked."""
    # Where a sidebar is read first, the name and its town come after other sections.
    if any(line.is_heading for line in takewhile(lambda line: line.end < name_end, lines)):
        below = [line for line in lines if line.start > name_end][:_LINES_BELOW_A_NAME]
        with_the_name = list(takewhile(lambda line: not line.is_heading, below))
        lines = [replace(x, section="personal") if x in with_the_name else x for x in lines]
    for above, line in zip([None, *lines], lines, strict=False):
        if line.is_heading or not (line.is_personal or GAP in line.text):
            continue
        for start, text in line.segments():
            span = start, start + len(text)
            if line.is_personal and _LABELS_ONLY.fullmatch(text):
                yield Cut(*span, "contact", "link")
            elif _is_locality(text, line, above):
                yield Cut(*span, "address", "place among contact details")


def _is_locality(text: str, line: Line, above: Line | None) -> bool:
    words = [word for word in words_of(text) if word not in _JOINING_WORDS]
    lower_case = set(_LOWER_CASE_WORD.findall(text))
    if len(words) > 12 or ":" in text or lower_case - _JOINING_WORDS or is_about_work(text):
        return False
    if not words:
        return re.fullmatch(r"\d{5,6}", text.strip(" ,*")) is not None
    if looks_like_a_place(text):
        return len(text.strip(" ,*")) > 3 or not re.search(STATE, text)
    if not line.is_personal or any(word in TOOLS for word in words):
        return False
    # Streets take too many forms to list, but little else up here has a number and only capitals.
    is_street = _HOUSE_NUMBER.search(text) or _ENDS_IN_A_WAY.search(text)
    is_proper = not text.isupper() and not all(len(w) < 4 or is_ordinary(w) for w in words)
    # No list has every town, but one stands beside the other details or on the line below them.
    is_below = above is not None and GAP in above.text and len(words) <= 4 and text.count(",") < 2
    return bool(is_street) or (is_proper and (GAP in line.text or is_below))
