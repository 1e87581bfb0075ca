"""Which protected basis a column shows, by its name or its values. Every command asks here."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from evenhand.tables import spellings
from evenhand.tables.spellings import name_words

SEX, RACE, AGE = "sex", "race or color", "age"

# Words that say whose value it is or how it is written, and not what it is.
_FILLER = re.compile(
    r"\b(applicants?|candidate|customer|client|borrower|employee|person|co|derived|is|has|flag"
    r"|code|status|years?|yrs|in|of|at|application|group|band|bracket|range|cat|category"
    r"|over|under|above|below|plus|\d+)\b"
)
# For each basis, from the surest sign down: the name of the question itself, what else may appear
# anywhere in a name, and what must be all of it. So `account_age` and `single_family` are free.
_NAMES = {
    SEX: ("sex|gender", "female|male|pregnan(t|cy)|sexual orientation|transgender", "woman|man"),
    RACE: (
        "race|ethnic(ity| group)?",
        "racial|skin colou?r|hispanic|latino|afam|african american"
        "|minority (population|share|percent|pct)|(percent|pct) minority",
        "black|white|asian|minority",
    ),
    "religion": ("religion", "religious|creed", "faith"),
    "national origin": (
        "nationality",
        "national origin|(native|birth) country|country of (birth|origin)"
        "|birth ?place|place of birth|foreign (worker|born)|ancestry",
        "foreign|immigrant",
    ),
    "marital status": (
        "marital ?status|marriage",
        "marital|(un)?married|divorced|widowed",
        "single",
    ),
    "public assistance": ("public assistance", "public assistance", "welfare"),
    "disability": ("disability", "disabilities", "disabled"),
    AGE: ("dob", "birth ?(date|day|year)|(date|year) of birth|days birth", "age|agegroup|born"),
}
_HINT = re.compile(r"\b(wom[ae]n|minority|black|white|asian)\b")
_SPELLINGS = {SEX: spellings.SEXES, RACE: spellings.RACES}
_MOST_VALUES = 200


def _has(pattern: str, words: str, then: str = r"\d*\b") -> bool:
    return bool(re.search(rf"\b({pattern}){then}", words))


@lru_cache(maxsize=4096)
def basis_of_name(column: str) -> str | None:
    words = name_words(column)
    core = " ".join(_FILLER.sub("", words).split())
    for basis, (question, anywhere, whole) in _NAMES.items():
        if _has(f"{question}|{anywhere}", words) or re.fullmatch(whole, core):
            return basis
    return None


def basis_of(column: str, categories: Sequence[str] = ()) -> str | None:
    """The basis that is plain enough to keep a column from a model, and from reviewers."""
    if basis := basis_of_name(column):
        return basis
    # Among other letters, M and F may be grades.
    initials = {c.casefold() for c in categories} - {"x", "u", ""} == {"m", "f"}
    names = _standard_names(categories)
    if initials or {spellings.MALE, spellings.FEMALE} <= names:
        return SEX
    # Among other words, Black and White may be paint.
    races = names & spellings.RACES.keys()
    return RACE if len(races) > 2 or len(races) == len(categories) == 2 else None


def hints_at_sex_or_race(column: str, categories: Sequence[str]) -> bool:
    """A weaker sign, which is enough for a column that the user has called a proxy."""
    return (
        basis_of(column, categories) in (SEX, RACE)
        or lists_groups(column, categories)
        or bool(_HINT.search(name_words(column)))
        or {"m", "f"} <= {category.casefold() for category in categories}
    )


def lists_groups(column: str, categories: Sequence[str]) -> bool:
    """Whether it holds each person's own sex or race, as opposed to a flag or a share."""
    return (
        any(columns_of(basis, [column]) for basis in (SEX, RACE))
        or len(_standard_names(categories)) > 1
        or basis_of("", categories) is not None
    )


def columns_of(basis: str, columns: Iterable[str]) -> list[str]:
    """Those named for the question itself, such as `Gender` but not `is_female`. Plainest first."""
    found = [column for column in columns if _has(_NAMES[basis][0], name_words(column))]
    return sorted(found, key=lambda column: len(name_words(column)))


def answered_in(column: str, values: Sequence[str]) -> set[str]:
    """Of sex and race, those whose ways of answering, such as `F` or `None`, apply to a column."""
    names = _standard_names(values)
    return {b for b, known in _SPELLINGS.items() if columns_of(b, [column]) or names & known.keys()}


def is_coded(column: str) -> bool:
    """Whether its whole numbers stand for groups, as in `race_code`, or for places."""
    questions = [names[0] for basis, names in _NAMES.items() if basis != AGE]
    named = "|".join([*questions, "zip|zipcode|postcode|postal"])
    return _has(named, name_words(column), then="( code| id| 1)?$")


def _standard_names(values: Sequence[str]) -> set[str]:
    return set(filter(None, map(spellings.standard_name, values[:_MOST_VALUES])))
