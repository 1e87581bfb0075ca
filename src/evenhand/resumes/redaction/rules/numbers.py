"""Numbers in digits, except those that are part of a skill's name."""

import re
from collections.abc import Iterator, Sequence

from evenhand.resumes.headings import heading_kind
from evenhand.resumes.redaction.text.cuts import GAP, MARK, Cut
from evenhand.resumes.redaction.text.lines import Line
from evenhand.resumes.redaction.vocabulary import MONTH, TOOLS

_DIGITS = re.compile(r"\d\d*(?:[.,:/-]\d+)*")  # Far quicker to search for than \d+.
_CURRENCY = tuple("$£€₹₦¥#~")
_UNIT = re.compile(r"(?:(?i:st|nd|rd|th|'?s|k|mm?|bn?|x|am|pm)\b)?(?: ?%)?\+?")
_LIST_NUMBER = re.compile(r"\d\d?[.)] ")
_YEAR = re.compile(r"(?:19[5-9]|20[0-3])\d\b")
_QUANTITY = re.compile(
    r" ?(?:%|\+(?![,;)]|$)|(?i:years?|yrs?|months?|hours?|days?|times|users|people)\b)"
)

_SKILL_FROM_DIGITS = re.compile(
    r"(?:[2-5][dD]s?|3DS|[56]S|8D|[2-6]G|2FA|[34]PL|[48]K(?= (?i:video|edit))|1Password|7-?[Zz]ip"
    r"|3CX|4HANA|40[13] ?\(?[kKbB]\)?|501 ?\(?[cC]\)?\(?3\)?|10-[KQ]|8-K|1099s?|1040|1-2-3|340B"
    r"|802\.\d\d?[A-Za-z]{0,2}|(?:32|64)-bit|6 [Ss]igma|5 [Ww]hys|10[ -][Kk]ey|837[IP]|8051|8086"
    r"|360(?=[ -](?:degree|feedback|review))|\d\d(?= CFR)|(?<=\bR/)[23]|(?<=\bX\.)(?:25|509)"
    r"|(?<=\bRS-)(?:232|422|485))(?!\w)"
)
# Standards and products whose number is their name, with the numbers that they take.
_NUMBERED = {
    "iso iec ieee iatf ohsas astm ansi nist sp nfpa rfc en bs as ts std fips asc": r"\d[\d.:-]+",
    "ifrs ias fas gasb soc sox ssae osha series cfr part form section tier layer": r"\d{1,4}",
    "office microsoft ms dynamics fusion bim autodesk sage mas": r"36[05]|50|90|[1-5]00",
    "cinema primavera web industry struts http usb tls itil oauth analytics icd": r"\d(?:\.\d)?|10",
    "wcag engine llama saml dss bluetooth openapi opengl directx": r"\d\d?(?:\.\d)?",
    "articulate ads customer insta": "360",
    "route": "53",
}
_NUMBERED_WORD = {word: re.compile(n) for words, n in _NUMBERED.items() for word in words.split()}
_VERSION = re.compile(r"\d\d?(?:\.\d\d?){0,2}(?:/\d\d?(?:\.\d)?){0,4}")
_WORD_BEFORE = re.compile(r"([A-Za-z]+)[ /-]?\Z")
_LETTERS_BEFORE = re.compile(r"[^\W\d_]\w{0,20}-?\Z")
_BEFORE_A_PLAIN_NUMBER = re.compile(
    rf"(?i:{MONTH}|fy|cy|aged?|since|in|of|to|from|top|over|gpa|usd|rs|no|grade|level|score)-?"
)
_LISTED_PRODUCT = re.compile(r"\d{1,3}(?:\.\d\d?)?(?:[,;]| \||$)")
_IN_A_WORD = re.compile(r"\d{1,4}(?:[./-]\d{1,2})?")


def number_cuts(lines: Sequence[Line]) -> Iterator[Cut]:
    for line in lines:
        if not _DIGITS.search(line.text):
            continue
        skill_ends = 0
        for digits in _DIGITS.finditer(line.text):
            text, (start, end) = line.text, digits.span()
            is_money = text.endswith(_CURRENCY, 0, start)
            if not is_money and (skill := _SKILL_FROM_DIGITS.match(text, start)):
                skill_ends = skill.end()
            if start < skill_ends or _is_in_a_name(digits, line):
                continue
            if start == 0 and _LIST_NUMBER.match(text):
                yield Cut(line.start, line.start + end + 1, "number", "list number", GAP)
            else:
                end = unit.end() if (unit := _UNIT.match(text, end)) else end
                yield Cut(line.start + start - is_money, line.start + end, "number", "digits", MARK)


def _is_in_a_name(digits: re.Match[str], line: Line) -> bool:
    number = digits[0]
    before = line.text[max(0, digits.start() - 22) : digits.start()]
    word = _WORD_BEFORE.search(before)
    if _YEAR.match(number) or (word and _BEFORE_A_PLAIN_NUMBER.fullmatch(word[1])):
        return False
    if word and not _QUANTITY.match(line.text, digits.end()):
        if _is_version(word[1], number):
            return True
        listed = _LISTED_PRODUCT.match(line.text, digits.start()) and word[1][0].isupper()
        if listed and (line.section == "skills" or _is_labeled_skills(line.text)):
            return True
    # S3, HTML5 and ICD-10, but not an identifier or "mid-30s".
    letters = _LETTERS_BEFORE.search(before)
    joined = letters is not None and (letters[0].isupper() or not letters[0].endswith("-"))
    return joined and _IN_A_WORD.fullmatch(number) is not None


def is_a_standard(text: str, start: int) -> bool:
    """Whether the digits at `start` are those of a name such as ISO 9001-2000."""
    word = _WORD_BEFORE.search(text, max(0, start - 22), start)
    digits = _DIGITS.match(text, start)
    return bool(word and digits and _is_version(word[1], digits[0]))


def _is_labeled_skills(text: str) -> bool:
    label, colon, _ = text[:40].partition(":")
    return bool(colon) and heading_kind(label) == "skills"


def _is_version(word: str, number: str) -> bool:
    key = word.lower()
    # "As 12" and "part 2" in a sentence are not standards.
    is_proper = word.isupper() or (len(word) > 2 and word != key) or key in ("iso", "office")
    if is_proper and key in _NUMBERED_WORD and _NUMBERED_WORD[key].fullmatch(number):
        return True
    return key in TOOLS and word != key and _VERSION.fullmatch(number) is not None
