"""Single words that tell sex, religion, family or origin."""

import re
from collections.abc import Iterator

from evenhand.resumes.redaction.text.cuts import GAP_OR_MARK, Cut, in_case_of
from evenhand.resumes.redaction.text.prefilters import (
    lines_with,
    longest_word,
    lowered,
    plain_words,
)
from evenhand.resumes.redaction.vocabulary import (
    ETHNIC_ASSOCIATIONS,
    FAMILY,
    NATIONALITIES,
    NEUTRAL_FORMS,
    RELIGION,
    is_work_word,
    words_of,
)

TELLING = NEUTRAL_FORMS.keys() | RELIGION | NATIONALITIES | FAMILY | ETHNIC_ASSOCIATIONS

_CLUES = set(map(longest_word, TELLING))
_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*(?:(?<=[sS])')?")
_HARMLESS = re.compile(
    r"man[ -](?:hours?|days?|months?|made|pages?|in-the|the\b|lifts?|power)|mother ?board"
    r"|sisters? (?:compan|site|store|propert|hotel|school|cit|plant)|brother print"
    r"|(?:maternity|pregnancy) (?:ward|unit|nurs|care|test)|christian (?:dior|louboutin)",
    re.IGNORECASE,
)
_ORIGIN = re.compile(
    r"[ -](?:born|national\b(?! [A-Z])|descent|heritage|origin|ancestry"
    r"|by birth|by naturali[sz]ation)"
)
_PEOPLE = re.compile(
    r"[ -](?:immigrant|expat|wom[ae]n|m[ae]n\b|(?:fe)?male"
    r"|(?:students?'? |cultural |community |business |law )?(?:association|society|union|caucus"
    r"|alliance|diaspora|community|professionals|engineers|mba)"
    r"|students?'? (?:(?-i:[A-Z])|club|org))",
    re.IGNORECASE,
)
_HYPHENATED = re.compile(r"[ -]american\b(?! sign)", re.IGNORECASE)
# A profession's body is named for its country, and not for the origin of its members.
_NATIONAL_BODY = re.compile(
    r"american (?:(?:business|law) )?(?:association|society)"
    r"|(?!asian|african|black|hispanic|latin|arab)\w+ "
    r"(?:association|society) (?:of|for) (?!\w+ stud)",
    re.IGNORECASE,
)
_I_AM = re.compile(r"(?i:\b(?:I am|I'm|as(?= a)) (?:an? )?(?:(?:proud|young) )?|year[ -]old )\Z")
_REGION = re.compile(
    r"(?i:(?:south|east|west|north|native|sri|puerto|costa|latin|new|sierra)[ -])\Z"
)
_OF_A_LANGUAGE = ("teacher", "tutor", "speaker", "translator", "interpreter", "major", "instructor")


def word_cuts(text: str) -> Iterator[Cut]:
    for start, end in lines_with(_CLUES & plain_words(text), lowered(text)):
        for word in _WORD.finditer(text, start, end):
            if (word[0].lower() in TELLING or not word[0].isalpha()) and (cut := _cut(word)):
                yield cut


def _cut(word: re.Match[str]) -> Cut | None:
    text, (start, end) = word.string, word.span()
    whole = word[0].lower()
    key = whole if whole in TELLING else whole.removesuffix("'s").rstrip("'")
    parts = [key] if key in TELLING else key.split("-")
    if TELLING.isdisjoint(parts) or _HARMLESS.match(text, start) or _is_acronym(word):
        return None
    if not RELIGION.isdisjoint(parts):
        return Cut(start, end, "religion", "religious word", GAP_OR_MARK)
    if not FAMILY.isdisjoint(parts):
        return Cut(start, end, "family", "children or spouse", GAP_OR_MARK)
    if not ETHNIC_ASSOCIATIONS.isdisjoint(parts):
        return Cut(start, end, "nationality", "ethnic association", GAP_OR_MARK)
    gendered = next((part for part in parts if part in NEUTRAL_FORMS), None)
    if gendered and (neutral := NEUTRAL_FORMS[gendered]):
        start += whole.index(gendered)
        end = start + len(gendered)
        return Cut(start, end, "sex", "gendered word", in_case_of(text[start:end], neutral))
    if gendered:
        return Cut(start, end, "sex", "gendered word", GAP_OR_MARK)
    return _origin(word, parts[0]) if word[0][0].isupper() and parts[0] in NATIONALITIES else None


def _is_acronym(word: re.Match[str]) -> bool:
    """MoM is month on month, and MAN makes trucks, unless their neighbors are in capitals too."""
    around = word.string[max(0, word.start() - 10) : word.end() + 10]
    is_short = len(word[0]) == 3 and (word[0].lower() in FAMILY or word[0] == "MAN")
    return is_short and word[0][-1].isupper() and not around.isupper()


def _origin(word: re.Match[str], first: str) -> Cut | None:
    """A nationality that describes people. The language or the cuisine is a skill."""
    text, (start, end) = word.string, word.span()
    after_first = start + len(first)
    if region := _REGION.search(text, max(0, start - 8), start):
        start = region.start()
    following = "".join(words_of(text[end : end + 30])[:1])
    about_self = (
        _I_AM.search(text, max(0, start - 24), start)
        and following not in _OF_A_LANGUAGE
        and (first not in ("black", "white") or is_work_word(following))
    )
    if origin := _ORIGIN.match(text, after_first):
        end = max(end, origin.end())
    elif second := _HYPHENATED.match(text, after_first):
        end = max(end, second.end())
    elif not about_self and (
        not _PEOPLE.match(text, after_first) or _NATIONAL_BODY.match(text, start)
    ):
        return None
    return Cut(start, end, "nationality", "nationality or ethnicity", GAP_OR_MARK)
