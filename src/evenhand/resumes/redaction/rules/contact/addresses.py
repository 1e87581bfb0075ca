"""Where the applicant lives. Where they worked or studied stays."""

import re

from evenhand.resumes.redaction.text.cuts import Cut, Rule, Rules
from evenhand.resumes.redaction.text.prefilters import lines_with_digits
from evenhand.resumes.redaction.vocabulary import (
    PLACES,
    REGIONS,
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
WAY = (
    r"(?i:street|st|avenue|ave|road|rd|boulevard|blvd|lane|ln|drive|dr|court|ct|place|pl|way|close"
    r"|terrace|crescent|circle|parkway|pkwy|highway|hwy|square|trail|gardens|grove|mews|row|loop"
    r"|parade|quay|esplanade|plaza|alley|nagar|marg|colony)\b\.?"
)
_STREET = (
    r"(?:(?:Blk|Block|Plot|House|(?:[HD]\. ?)?No)\.? )?\d{1,6}[A-Za-z]?(?:[-/]\d{1,4})?,? "
    rf"(?:(?:{_PROPER}|\d{{1,3}}(?:st|nd|rd|th)) ){{1,4}}"
    rf"(?=[A-Z]){WAY}(?: [NS]?[EW]?\b(?<! ))?|(?i:p\.? ?o\.? box) \d{{1,6}}"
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
    ),
)
_ENDS_IN_STATE = re.compile(rf"[, ] ?{STATE}\.?(?:,? [\d-]+)?(?:, \w+)?\W*$")
_KIND_OF_PLACE = re.compile(r"\w (?:City|State|County|Province|Township)\W*$|\w-(?:up)?on-[A-Z]")
JOINING_WORDS = {"de", "del", "la", "upon", "on", "am", "greater", "area", "metro", "bay", "city"}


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
    known = " ".join(word for word in words_of(text) if word not in JOINING_WORDS) in PLACES
    ends_in_region = len(parts) > 1 and (parts[-1] in REGIONS or parts[-1] in PLACES)
    return (
        known or ends_in_region or bool(_ENDS_IN_STATE.search(text) or _KIND_OF_PLACE.search(text))
    )
