"""Countries and nationalities in sentences about the applicant's own origin or status.

No list has every wording. So a country or nationality goes from any sentence about origin, and from
any clause in which applicants speak of themselves and not of work. Those of markets, employers,
languages and cuisines stay.
"""

import re
from collections.abc import Iterator

from evenhand.resumes.redaction.text.cuts import GAP_OR_MARK, MARK, Cut
from evenhand.resumes.redaction.text.prefilters import (
    lines_with,
    longest_word,
    lowered,
    plain_words,
)
from evenhand.resumes.redaction.vocabulary import (
    FUNCTION_WORDS,
    NATIONALITIES,
    REGIONS,
    TRADES,
    folded,
    is_about_work,
    is_work_word,
    words_of,
)

_REACH = 120
_CLUES = set(map(longest_word, REGIONS | NATIONALITIES))
_OWN = r"(?:my|his|her)"
_ABOUT_ORIGIN = re.compile(
    r"\b(?:born|by birth|birthplace|gr[eo]w(?:ing|n)? up|brought up|upbringing|raised (?:in|on|by)"
    r"|home ?(?:country|land|town)|(?:mother|father)land|country of (?:birth|origin)|indigene"
    r"|native (?:of|country|land)|[ie]m+igrat(?:ed|ing)|naturali[sz]ed|domiciled?|nationality"
    r"|citizenship|(?:a|dual) (?:citizen|national(?= of))|passport|ancest(?:ry|ors)|descent"
    r"|(?:an?|former) (?:refugee|immigrant|migrant|expat(?:riate)?|newcomer)(?= from| in|,)"
    r"|(?:first|second|third)[ -]generation|(?:hail(?:s|ing)?|originally|comes|relocating) from"
    r"|fle(?:d|eing)"
    r"|(?:i|s?he) (?:\w+ly )?(?:c[ao]mes? from|belongs? to|left|(?:am|is) from)|i'm from"
    r"|as a (?:child|teenager)|call\w* [\w' ]{2,30} home|back home|right to work|work permit"
    rf"|{_OWN} (?:[\w-]+ ){{0,2}}(?:roots|heritage|origins?|childhood|parents|native"
    r"|family(?! and i| business)|ethnicity|culture|identity|country|visa))\b"
)
_ABOUT_ONESELF = re.compile(
    r"\b(?:i(?= [a-z]|')|my|me|s?he|his|her)\b|^\W*(?:an?|being|having|coming|proud(?:ly)?) "
)
_AT_WORK = re.compile(
    r"\b(?:work|employ|stud(?:y|ie)|t(?:each|aught)|train|serv(?:e|ing)|s(?:ell|old)|trad(?:e|ing)"
    r"|[ie][mx]port|ship|travel|visit|tour|manag|le(?:d|ad)\b|r[au]n\b|buil[dt]|launch|open|cover"
    r"|deploy|station|intern|volunteer|help|client|customer|supplier|partner|office|team|compan"
    r"|firm|market|project|licen[sc]|certif|regist|degree|graduat|speak|fluen|languag|across"
    r"|throughout|state of|relocate\b)"
)
_PLACED = re.compile(r"(?:\b(?:from|in|of|to|left|rural|[a-z]+ern)|^\W*\w+) \Z|^\W*\Z")
_OF_A_PERSON = re.compile(
    r" *(?:$|[,.;)]|(?:and|but|by|who|with|background|family|household|home|parents|blood|side)\b)"
)
_SENTENCE = re.compile(r"(?:[^.!?;|•]|\.(?! ))+")
_CLAUSE_END = re.compile(r",| (?:to|and|but|so|when|after|before) ")
_INSTITUTION = re.compile(r"(?:University|College|Institute|Bank|Government|Embassy) of \Z")
_CAPITALIZED = re.compile(
    r"(?:\b[Tt]he )?\b(?P<words>[A-Z][^\W\d]+(?:(?:[ -]| d')[A-Z][^\W\d]+)*)(?:'s)?"
)
_PARTS_OF_THE_WORLD = set(
    words_of("north south east west northern southern eastern western sri puerto costa latin new")
) | {"sierra"}
_AS_A_SKILL_BEFORE = re.compile(
    r"(?i:\b(?:in|into|speak\w*|spoke|fluent|native|learn\w*|stud\w+|t(?:each|aught)\w*|cook\w*"
    r"|languages?(?: is|:)?|tongue(?: is|:)?) )(?:[A-Z]\w+(?:,| and|, and) )*\Z"
)
_AS_A_SKILL = frozenset(
    words_of(
        "speaker speaking language teacher tutor translator interpreter instructor lecturer major "
        "professor linguist writer editor copywriter proofreader transcriber customer support "
        "cuisine food cooking restaurant chef cook literature history market law tax gaap patent"
    )
)
_ADJECTIVE = (
    r"(?:[\w-]+(?:ed|ing|ive|ic|ous|ful|ble|al|ent|ant|ate|ly|en)|young|proud|senior|junior|eager)"
)
_OPENS_A_DESCRIPTION = re.compile(
    rf"(?:^\W*(?:an? )?|(?:\b(?:am|is|as)|'m|\d,) an? )(?:{_ADJECTIVE}(?:,| and)? ){{0,3}}\Z",
    re.IGNORECASE,
)
_ONE_PERSON = re.compile(
    r"[a-z]{3,}(?:er|or|ist|ant|ian|yst)|professional|graduate|student|nurse|architect|executive"
    r"|mechanic|entrepreneur|native|resident|lady|gentleman"
)
_DESCRIBED = re.compile(r"(?: [a-z]+){1,3}")
_PRAISE = re.compile(
    r"(?i:experienced|motivated|dedicated|qualified|skilled|seasoned|talented|accomplished"
    r"|licensed|certified|registered|oriented|driven|working) \Z"
)


def origin_cuts(text: str) -> Iterator[Cut]:
    lower = lowered(text)
    clues = _CLUES & plain_words(text)
    for line in lines_with(clues, lower):
        for sentence in _SENTENCE.finditer(text, *line):
            if any(map(lower[sentence.start() : sentence.end()].__contains__, clues)):
                is_about_origin = bool(_ABOUT_ORIGIN.search(lower, *sentence.span()))
                yield from _in_sentence(sentence, is_about_origin)


def _in_sentence(sentence: re.Match[str], is_about_origin: bool) -> Iterator[Cut]:
    text = sentence.string
    for name in _CAPITALIZED.finditer(text, *sentence.span()):
        start, end = name.span("words")
        # The first word of a sentence has a capital anyway: "Hardworking Kenyan accountant".
        opens = start - sentence.start() < 8 and not words_of(text[sentence.start() : start])
        if opens and not _is_nationality(name["words"]):
            start += name["words"].find(" ") + 1
        before, after = text[max(sentence.start(), start - 80) : start], text[end : end + 60]
        if _is_nationality(text[start:end]):
            is_skill = _AS_A_SKILL_BEFORE.search(before) or _AS_A_SKILL & {*words_of(after)[:1]}
            is_color = text[start:end] in ("Black", "White")
            is_own = is_about_origin or (
                not is_color and _OF_A_PERSON.match(after) and _is_personal(sentence, start, end)
            )
            if (is_own and not is_skill) or (not is_color and _describes(before, after)):
                yield Cut(start, end, "nationality", "nationality or ethnicity", GAP_OR_MARK)
        elif cut := _region(name, start):
            before = text[max(sentence.start(), cut.start - 80) : cut.start]
            is_own = is_about_origin or (
                _PLACED.search(before) and _is_personal(sentence, start, end)
            )
            if is_own and not _INSTITUTION.search(before):
                yield cut


def _region(name: re.Match[str], second_word: int) -> Cut | None:
    for start, words in ((name.start(), name.start("words")), (second_word, second_word)):
        if _is_region(name.string[words : name.end("words")]):
            return Cut(start, name.end(), "nationality", "place of origin", MARK)
    return None


def _is_personal(sentence: re.Match[str], start: int, end: int) -> bool:
    """Whether applicants speak of themselves here, in a clause with nothing about work."""
    text = sentence.string
    before = text[max(sentence.start(), start - _REACH) : start].lower()
    after = text[end : min(sentence.end(), end + _REACH)].lower()
    clause = f"{before} {_CLAUSE_END.split(after)[0].removeprefix(' background')}"
    is_work = _AT_WORK.search(clause) or is_about_work(clause)
    return not is_work and bool(_ABOUT_ONESELF.search(f"{before} {after}"))


def _is_nationality(text: str) -> bool:
    words = words_of(text)
    known = all(word in NATIONALITIES or word in _PARTS_OF_THE_WORLD for word in words)
    return known and not NATIONALITIES.isdisjoint(words)


def _is_region(text: str) -> bool:
    first, _, rest = folded(text).partition(" ")
    return folded(text) in REGIONS or (first in _PARTS_OF_THE_WORLD and rest in REGIONS)


def _describes(before: str, after: str) -> bool:
    """Whether the word stands as in "is a Kenyan engineer", and not "Managed Kenyan supplier"."""
    if not (described := _DESCRIBED.match(after)) or not _OPENS_A_DESCRIPTION.search(before):
        return False
    opening = words_of(before)
    has_article = not {"a", "an"}.isdisjoint(opening)
    if before.endswith(("ed ", "ing ")) and not has_article and not _PRAISE.search(before):
        return False
    for word in described[0].split():
        if word in FUNCTION_WORDS or word in _AS_A_SKILL:
            return False
        if _ONE_PERSON.fullmatch(word) and (has_article or is_work_word(word) or word in TRADES):
            return True
    return False
