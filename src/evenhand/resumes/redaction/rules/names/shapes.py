"""Reading a stretch of a line as a person's name, by its shape alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from evenhand.resumes.headings import heading_kind
from evenhand.resumes.redaction.rules.contact.addresses import STATE
from evenhand.resumes.redaction.text.cuts import GAP
from evenhand.resumes.redaction.text.lines import DOCUMENT_TITLE, Line
from evenhand.resumes.redaction.vocabulary import (
    FUNCTION_WORDS,
    LETTER,
    MONTH,
    PLACES,
    TITLE,
    TRADES,
    WORK,
    folded,
    is_a_trade,
    is_about_work,
    is_ordinary,
    is_work_word,
    words_of,
)

PARTICLES = frozenset(
    words_of("af al ap ben bin bint binti d da dal das de del dela delas delos della den der di")
    + words_of("do dos du e el ibn la las le los o st ten ter van von y zu")
)
GENERATION = r"(?:,? (?:(?i:jr|sr|jnr|snr)\b\.?|(?:II|III|IV)\b))"

_MOST_WORDS = 7
_MOST_EVERYDAY_WORDS = 3
_LONGEST_SEGMENT = 200
# In "HASAN, MD. RAKIBUL" the initials are a given name's.
_A_STATE = re.compile(rf"{STATE}(?!\. [A-Z]{{3,}}+(?<!USA))")
_ALSO_NAMES = set(words_of("a an be can do i in more my on per so than the to will you"))
_NEVER_IN_A_NAME = FUNCTION_WORDS - _ALSO_NAMES | set(
    words_of("dear hello hi sincerely regards male female married single")
)
_BEFORE_A_FORMER_NAME = ("nee", "formerly", "aka")
_OPENING = re.compile(
    rf"[\W_]*(?:(?i:(?:{DOCUMENT_TITLE}|portfolio|(?:\w+ )?profile|application|about|meet"
    r"|(?:personal|contact) (?:information|details|data))(?: of| for| from)?)"
    rf"(?![^\W_]|')[\W_]+)?(?P<titles>(?:(?i:{TITLE})(?:\.\s?|\s)\(?){{0,3}})[*_]*"
)
_WORD = re.compile(
    rf"(?:, ?| ?)[*_(\"“']{{0,2}}((?>{LETTER}+(?:['.-]{LETTER}+)*)\.?)(?![\d@+#])[)\"”']?[*_]*"
)
CREDENTIAL = re.compile(
    r"(?:Ph\.?D|M\.?B\.?A|[BM]\.?Sc|[BM]\.(?:[AS]|Ed)|M\.D|[BM]Eng|CPA|CFA|PMP|RN|BSN|MSN|LPN"
    r"|MPH|MSW|LCSW|DDS|Esq|ACCA|CISSP|SHRM-S?CP|S?PHR|PHD|PharmD|EdD|JD)\b\.?"
)
_AFTER_A_NAME = re.compile(rf"(?i:{DOCUMENT_TITLE}|jr|sr|jnr|snr|ii|iii|iv)\.?")
_SUFFIX = re.compile(rf"{GENERATION}?(?:(?:'s)? (?i:{DOCUMENT_TITLE})(?!\w))?")


@dataclass(frozen=True)
class Name:
    """`start` and `end` take in titles and suffixes; `written` is the name without them."""

    start: int
    end: int
    written: str
    has_title: bool = False
    runs_on: bool = False
    """What follows it casts doubt: a job title with nothing between, or a state's initials."""

    @property
    def words(self) -> list[str]:
        return [word for word in words_of(self.written) if word not in _BEFORE_A_FORMER_NAME]

    @property
    def is_everyday(self) -> bool:
        """Whether each word has an everyday meaning, as in Grace Young and Growth Hacker."""
        return all(is_ordinary(word) for word in self.words if len(word) > 1)


def names_on(line: Line) -> Iterator[Name]:
    if name := _widely_set(line):
        yield name
        return
    for start, text in line.segments():
        if len(text) <= _LONGEST_SEGMENT and (name := name_in(text, start)):
            yield name


def _widely_set(line: Line) -> Name | None:
    """Wide spaces between lone words are kerning, not columns."""
    words = re.split(r"\t[ \t]*|  [ \t]*", line.text.strip())
    if not 1 < len(words) <= 3 or any(" " in word or GAP in word for word in words):
        return None
    name = name_in(" ".join(words), line.start)
    return replace(name, end=line.end) if name and name.written == " ".join(words) else None


def name_in(text: str, start: int = 0) -> Name | None:
    """The name that `text` opens with, if it has the shape of one."""
    opening = _OPENING.match(text)
    words = _leading_words(text, opening.end() if opening else 0)
    if not opening or not 0 < len(words) <= _MOST_WORDS:
        return None
    end = suffix.end() if (suffix := _SUFFIX.match(text, words[-1].end())) else words[-1].end()
    written = text[words[0].start(1) : words[-1].end()].rstrip("*_").removesuffix("'s")
    rest = text[end:].strip(' *_#.=:"”)]').rstrip(", ")
    # A narrow column can break a name after its particles.
    runs_on = rest[:1].isalnum() and not (CREDENTIAL.match(rest) or {*rest.split()} <= PARTICLES)
    is_dated = rest.isdigit() and not re.fullmatch(MONTH, words[-1][1].lower())
    before_a_title = is_about_work(rest) and rest[:1].isupper()
    if runs_on and (len(words) < 2 or not (before_a_title or is_dated)):
        return None
    if not _is_plausible(written, rest):
        return None
    before_state = rest.startswith(",") and bool(_A_STATE.match(rest[1:].lstrip()))
    return Name(start, start + end, written, bool(opening["titles"]), runs_on or before_state)


def vouched_name(text: str, start: int) -> Name | None:
    """A few words that a label or an email address calls a name, even if one is a word of work."""
    written = text.strip(" *_#")
    words = words_of(written)
    if not 0 < len(words) <= 3 or re.search(r"[\d,:]", written) or written.islower():
        return None
    if sum(map(_is_foreign_to_names, words)) > 1 or heading_kind(written):
        return None
    return Name(start, start + len(text), written)


def name_opening(sentence: str) -> Name | None:
    """The name at the start of running text, where the first word in lower case ends it."""
    clause = re.split(rf"[,!;:|\t{GAP}]|(?<=\w{{3}})(?<!Mohd)\.", sentence, maxsplit=1)[0].split()
    words = []
    for word, following in pairwise([*clause, ""]):
        ends_it = word.islower() and not _is_particle(word, following)
        if ends_it or not word.lstrip("'")[:1].isalpha():
            break
        words.append(word)
    name = name_in(" ".join(words))
    return name if name and not name.runs_on and not name.written.islower() else None


def _leading_words(text: str, at: int) -> list[re.Match[str]]:
    words: list[re.Match[str]] = []
    while len(words) <= _MOST_WORDS and (word := _WORD.match(text, at)) and _continues(words, word):
        words.append(word)
        at = word.end()
    while words and words[-1][1].islower() and not text.islower():
        words.pop()
    return words


def _is_foreign_to_names(word: str) -> bool:
    return is_work_word(word) and word not in TRADES


def _continues(before: list[re.Match[str]], word: re.Match[str]) -> bool:
    text, key = word[1], folded(word[1]).rstrip(".")
    if key in _BEFORE_A_FORMER_NAME:
        return bool(before)
    if word[0].lstrip() in ("(b.", "(born"):
        return False
    if key in _NEVER_IN_A_NAME or any(map(_is_foreign_to_names, [key, *re.split("[-.]", key)])):
        return False
    # "Santos Jr., Rodel" goes on.
    is_inner = (
        len(before) == 1
        and key in ("jr", "sr", "ii", "iii")
        and word.string.startswith(",", word.end())
    )
    if before and not is_inner and (CREDENTIAL.fullmatch(text) or _AFTER_A_NAME.fullmatch(text)):
        return False
    if word[0].startswith(",") and not _follows_a_surname(before, word):
        return False
    # In "Maria Okafor Head Chef" the trade begins the job title.
    if key in TRADES and len(before) > 1 and is_about_work(word.string[word.end() :].split(",")[0]):
        return False
    if not text.islower() or key.split("-")[0] in PARTICLES or word.string.islower():
        return True
    return (bool(before) or len(text) <= 3) and _is_particle(
        text, word.string[word.end() :].lstrip()
    )


def _is_particle(word: str, following: str) -> bool:
    """No list has them all, so any short word that is not English may join two parts of a name."""
    is_english = word in FUNCTION_WORDS or (len(word) > 2 and is_ordinary(word))
    leads_on = following[:1].isupper() or following.partition(" ")[0] in PARTICLES
    return word in PARTICLES or (len(word) <= 5 and not is_english and leads_on)


def _follows_a_surname(before: list[re.Match[str]], word: re.Match[str]) -> bool:
    """Whether the words after a comma are given names, and not a town or qualification."""
    rest = CREDENTIAL.split(word.string[word.start(1) :])[0].rstrip(", ")
    surnames = [w[1] for w in before if folded(w[1]) not in PARTICLES]
    if not before or len(surnames) > 2 or "," in rest or _A_STATE.match(rest):
        return False
    is_acronym = word[1].isupper() and "." not in word[1] and not before[0][1].isupper()
    is_other = any(map(_is_foreign_to_names, words_of(rest))) or (
        len(surnames) == 2 and (is_about_work(rest) or folded(rest) in PLACES)
    )
    return not is_acronym and not is_other


def _is_plausible(written: str, rest: str) -> bool:
    words = words_of(written)
    is_job = len(words) == 1 or words[0] in ("head", "sales", "junior", "master", "branch")
    if is_job and all(map(is_a_trade, words)):
        return False
    # A lone word before a comma opens a list, or is a town.
    qualified = is_about_work(rest) or CREDENTIAL.search(rest) or re.fullmatch(r", \d\d", rest)
    if len(words) == 1 and rest.startswith(("/", ",")) and (rest[0] == "/" or not qualified):
        return False
    if len(words) > _MOST_EVERYDAY_WORDS and all(len(w) > 2 and is_ordinary(w) for w in words):
        return False
    # Capitals that were spaced evenly run together, as in DATAANALYST.
    if len(words) == 1 and any(len(word) > 6 and word in words[0] for word in WORK):
        return False
    has_word = any(len(word) > 1 and not _AFTER_A_NAME.fullmatch(word) for word in words)
    return has_word and heading_kind(written) is None
