"""Whether one word of the applicant's name means something else where it stands.

Were "May 2020" cut only from May's resume, the cut itself would tell her name. A word counts as the
name unless its surroundings show another meaning.
"""

import re
from typing import NamedTuple

from evenhand.resumes.headings import Kind
from evenhand.resumes.redaction.rules.contact.addresses import STATE
from evenhand.resumes.redaction.text.cuts import GAP, MARK
from evenhand.resumes.redaction.text.lines import HISTORY
from evenhand.resumes.redaction.vocabulary import (
    DASHES,
    EMPLOYERS,
    FUNCTION_WORDS,
    MONTH,
    NATIONALITIES,
    PLACES,
    REGIONS,
    TOOLS,
    TRADES,
    folded,
    is_ordinary,
    is_work_word,
    lemma,
    words_of,
)

_REACH = 60

_SEASON_OR_MONTH = re.compile(rf"{MONTH}|summer|autumn|winter|spring")
_TO = rf" ?(?:[/{DASHES}]|to|and|through|until) ?"
_DATE_AFTER = re.compile(rf"\.?,?\s?(?:of )?['/-]?[\d{MARK}]|{_TO}(?i:{MONTH}|present)\b")
_DATE_BEFORE = re.compile(
    rf"(?i:\d(?:st|nd|rd|th)?(?: of)?[ -]|\b{MONTH}{_TO}"
    r"|\b(?:in|since|until|every|each|last|next|during|early|late) )\Z"
)
_INSTITUTION_AFTER = re.compile(
    r"(?:'s)?(?:(?: &| and)? [A-Z][\w.]+){0,2} (?=[A-Z])(?i:University|College|Institute|School"
    r"|Academy|State|Hospital|Clinic|County|Library|Museum|Bank|Elementary|High|Memorial|Medical"
    r"|Street|Avenue|Road|Park|Hall|Airport|Post|Times)\b"
)
_INSTITUTION_BEFORE = re.compile(
    r"(?:(?i:university|college|institute|school|bank|state|city|port) (?i:of|at) (?:[A-Z]\w+ )?"
    r"|\b(?:St\.?|Saint|San|Santa|Fort|Lake|Mount) )\Z"
)
_PLACE_BEFORE = re.compile(r"(?:\b(?i:in|at|from|near|of|across|throughout|the) |\w, |[|(\t] ?)\Z")
_PERSON_BEFORE = re.compile(
    r"(?i:\b(?:recommend(?:ed|s)?|thanks?(?: to)?|hir(?:e|ed|ing)|supervis(?:ed|ing)|known|name is"
    r"|call me|contact|meet|met|ask|(?:mentor|coach|prais|describ|endors|promot)ed?s?"
    r"|dear|I am|I'm|award(?:ed)? to|regards,|sincerely,|(?:founder|owner)(?: of|,))\s"
    rf"|\bI, |[\"”] ?[{DASHES}] ?)\Z"
)
_BEFORE_A_DETAIL = re.compile(rf"[ |,{DASHES}]{{1,3}}{GAP}{{4}}")
_TOOL_BEFORE = re.compile(
    r"(?:\b(?i:in|with|us(?:e|ed|ing)|on|of|to|from|via|the|an?|learn\w*|ran|built|wrote|set up"
    r"|[a-z]+(?:ed|ing)) |[(:/•-] ?)\Z"
)
_NEXT_WORD = re.compile(r" (?:(?:always|also|never|often|[a-z]{3,20}ly) )?([a-z]+)\b")
_AUXILIARIES = set(words_of("is was has had will would can could does did who"))
_TOOL_NOUNS = set(
    words_of("api app based cluster code framework gem model pipeline plugin proposal script test")
)
_PRONOUNS = set(words_of("he she him her his"))
_OPENS_A_SENTENCE = re.compile(r"(?:\n|[.!?:] |[\"“•])[\W_]*\Z")
# The first word of a sentence has a capital anyway, as in "Under Hunter, sales rose".
_PROPER_BEFORE = re.compile(
    r"\b(?!(?:Under|With|By|For|To|From|After|Before|When|While|Since|As|If|That|But"
    r"|And|Both|Like) )"
    r"[A-Z][\w+#]*(?<!ed)(?: & | |-)\Z"
)
_PROPER_AFTER = re.compile(r"(?: & | |-)[A-Z][\w+#]")
_OWNED = re.compile(r"(?i)\b(?:founde[rd]|(?<!product )owner|proprietor|self.employed|freelance)")
_LISTED_BEFORE = re.compile(r"(?:(?<!\bI)[,;/|(:•·]|\band|&|\n[\W_]*) ?\Z")
_LISTED_AFTER = re.compile(r" ?(?:[,;/|()•·]|and\b|&|\.?\s*(?:\n|\Z))")


class _Use(NamedTuple):
    word: str
    before: str
    after: str
    section: Kind

    @property
    def neighbors(self) -> list[str]:
        """The other words of its line that are within reach."""
        return words_of(self.before.rpartition("\n")[2] + " " + self.after.partition("\n")[0])

    @property
    def is_listed(self) -> bool:
        return bool(_LISTED_BEFORE.search(self.before) and _LISTED_AFTER.match(self.after))


def has_another_meaning(text: str, start: int, end: int, section: Kind) -> bool:
    use = _use(text, start, end, section)
    if _is_date(use) or _is_institution(use):
        return True
    # Đặng is no English word, although it folds to one.
    if _is_person(use) or not text[start:end].isascii():
        return False
    is_acronym = text[start:end].isupper() and len(use.word) == 2 and bool(use.neighbors)
    return is_acronym or _is_skill(use) or _is_place(use) or _is_everyday(use)


def may_be_a_namesake(text: str, start: int, end: int) -> bool:
    """In "Fields Bakery", only a person can tell whether the word is the applicant's name."""
    use = _use(text, start, end, "top")
    is_known = use.word in TRADES or use.word in TOOLS or use.word in NATIONALITIES
    is_explained = is_known or _is_date(use) or _is_institution(use) or _is_place(use)
    return _is_in_a_title(use) and not is_explained


def _use(text: str, start: int, end: int, section: Kind) -> _Use:
    before = "\n" * (start < _REACH) + text[max(0, start - _REACH) : start]
    return _Use(folded(text[start:end]), before, text[end : end + _REACH], section)


def _is_in_a_title(use: _Use) -> bool:
    return bool(_PROPER_AFTER.match(use.after) or _PROPER_BEFORE.search(use.before))


def _is_date(use: _Use) -> bool:
    dated = _DATE_AFTER.match(use.after) or _DATE_BEFORE.search(use.before)
    return bool(dated and _SEASON_OR_MONTH.fullmatch(use.word))


def _is_institution(use: _Use) -> bool:
    if _INSTITUTION_AFTER.match(use.after) or _INSTITUTION_BEFORE.search(use.before):
        return True
    pairs = [f"{word} {use.word}" for word in words_of(use.before.rpartition("\n")[2])[-1:]]
    pairs += [f"{use.word} {word}" for word in words_of(use.after.partition("\n")[0])[:1]]
    return any(pair in EMPLOYERS or pair in PLACES for pair in pairs)


def _is_person(use: _Use) -> bool:
    if use.after.startswith(("'s", "'S", ", who", " and I ")) or _PERSON_BEFORE.search(use.before):
        return True
    if use.before.endswith("\n") and _BEFORE_A_DETAIL.match(use.after):
        return True
    if not (following := _NEXT_WORD.match(use.after)):
        return False
    verb = following[1]
    # "Grant wrote" has a verb where "Grant writing" and "Ruby scripts" have a noun.
    inflected = (lemma(verb) or verb) != verb or verb.endswith("ed")
    is_subject = _OPENS_A_SENTENCE.search(use.before) or use.before.endswith(
        (", ", "that ", "when ")
    )
    has_verb = inflected and not _is_noun(verb) and verb not in FUNCTION_WORDS
    return verb in _AUXILIARIES or bool(is_subject and has_verb)


def _is_noun(word: str) -> bool:
    return word.endswith(("ing", "tion")) or is_work_word(word) or word.rstrip("s") in _TOOL_NOUNS


def _is_skill(use: _Use) -> bool:
    neighbors = use.neighbors
    beside_a_tool = not TOOLS.isdisjoint(set(neighbors) - {use.word})
    if use.word not in TOOLS and use.word not in NATIONALITIES:
        # An item in a list of skills, even one that no word list has.
        return use.is_listed and (beside_a_tool or (use.section == "skills" and bool(neighbors)))
    if beside_a_tool or use.section == "skills":
        return True
    if not neighbors:
        around = {*words_of(use.before)[-2:], *words_of(use.after)[:2]} - {use.word}
        return not TOOLS.isdisjoint(around)
    following = "".join(words_of(use.after)[:1])
    before_a_noun = re.match(r"[ -]?[A-Z\d]", use.after) or (
        use.after[1:2].isalpha() and _is_noun(following)
    )
    in_a_name = _PROPER_BEFORE.search(use.before) or use.after.startswith(" on Rails")
    in_use = _TOOL_BEFORE.search(use.before) or before_a_noun or in_a_name
    return bool(in_use or use.is_listed) and _PRONOUNS.isdisjoint(neighbors)


def _is_place(use: _Use) -> bool:
    region = " ".join(words_of(use.after.partition("\n")[0])[:2])
    in_a_region = region in REGIONS or region.partition(" ")[0] in REGIONS
    if use.after.startswith(",") and (in_a_region or re.match(f", ?{STATE}", use.after)):
        return True
    placed = _PLACE_BEFORE.search(use.before) or re.match(r",? [A-Z]| area|-based", use.after)
    return bool(placed) and use.word in PLACES


def _is_everyday(use: _Use) -> bool:
    """An ordinary word that has a capital for another reason."""
    if not is_ordinary(use.word):
        return False
    # People name their own business after themselves.
    if use.word not in TRADES and _is_in_a_title(use) and _OWNED.search(" ".join(use.neighbors)):
        return False
    if use.word in TRADES and _OPENS_A_SENTENCE.search(use.before) and use.section in HISTORY:
        return True
    if _OPENS_A_SENTENCE.search(use.before):
        return bool(re.match(r"[ -][A-Za-z]|:", use.after)) and not use.after.startswith(" at ")
    if use.section == "skills" and _LISTED_BEFORE.search(use.before):
        return True
    return _is_in_a_title(use)
