"""The ways applicant systems and lenders spell sex, race and having no answer."""

import re

MALE, FEMALE = "Male", "Female"
HISPANIC, NOT_HISPANIC = "Hispanic or Latino", "Not Hispanic or Latino"
TWO_OR_MORE, JOINT = "Two or More Races", "Joint"
YES_WORDS, NO_WORDS = ("yes", "y", "true"), ("no", "n", "false")

SEXES = {
    MALE: "male|males|man|men|man male|male man|cis male|cis man|cisgender male|cisgender man",
    FEMALE: (
        "female|females|woman|women|woman female|female woman|cis female|cis woman"
        "|cisgender female|cisgender woman"
    ),
    "Non-binary": "non binary|nonbinary",
}
_LATINO = "latin[oaxe]( [ax]| latin[ax])*"
_HISPANIC = f"(hispanic( {_LATINO})?|{_LATINO}( hispanic)?)( (of )?spanish origin)?"
RACES = {
    HISPANIC: f"(yes )?{_HISPANIC}( (of )?any race)?",
    "White": (
        "white|caucasian|white caucasian|caucasian white|white (british|irish|other|european)"
    ),
    "Black or African American": (
        "black|african american|black african american|african american black|afro american"
        "|black of african descent"
    ),
    "Native Hawaiian or Pacific Islander": (
        "(native )?hawaiian( (other )?pac(ific)? island(er)?)?|(other )?pacific islander|nhpi|nhopi"
    ),
    "Asian": "asian|asian american",
    "Native American or Alaska Native": (
        "(american indian|native american)( alaskan?( native)?)?|alaskan? native|aian|ai an"
    ),
    TWO_OR_MORE: (
        "(two|2)( more)?( minority)? races|(two|2) more|multi ?racial|multiple races|mixed race"
        "|biracial"
    ),
}
_OTHERS = {NOT_HISPANIC: f"(no )?(not|non) ?(of )?{_HISPANIC}", JOINT: "joint"}
_SEX_INITIALS = {"m": MALE, "f": FEMALE, "w": FEMALE}

_PATTERNS = {name: re.compile(pattern) for name, pattern in (SEXES | RACES | _OTHERS).items()}
_NOT_HISPANIC = re.compile(r"\b(not|non) ?(of )?hispanic( latin[oax])?( origin)?\b")
_COUNTRY = re.compile(
    r"\((united states( of america)?|u\.?s\.?a?\.?|united kingdom|uk|canada|puerto rico)\)\s*$",
    re.IGNORECASE,
)
# A list's own code beside the words, as in `1 - White` and `Female (F)`.
_CODE = re.compile(r"^(\d{1,2}|[A-Z]) ?[-:=.)] ?(?=[A-Z][A-Za-z])|\((\d{1,2}|[A-Z])\)$")
_MISSING = re.compile(r"|n a|na|nan|nat|null|missing|blank|empty")
_NO_ANSWER = re.compile(
    r"(i )?declin(e|ed|es|ing)( .*)?|refused?( .*)?|opt(ed)? out|withheld"
    r"|(.* )?(prefer(s|red)?|rather|cho(o)?se|elect(ed)?|wish) not( .*)?"
    r"|(.* )?(not|dont|doesnt|didnt) (wish|want|care|choose) to .*"
    r"|(.* )?(did|does) ?no?t (self )?(answer|identify|disclose|respond|reply|say|specify|provide"
    r"|report|state|indicate|complete|declare)"
    r"|(.* )?not (self )?(declared|disclosed|specified|stated|provided|reported|available"
    r"|applicable|known|given|answered|collected|recorded|identified|indicated|selected)"
    r"(?! as )( .*)?"
    r"|not (entered|set|asked|assigned|defined|captured|supplied|obtained|on file)"
    r"|un(known|disclosed|specified|declared|reported|stated|answered|available|identified"
    r"|defined|assigned|determined)( \w+){0,2}"
    r"|non ?(disclosed|disclosure|response)|unable to (determine|collect|obtain)|pnt[sad]"
    r"|please (select|choose)( .*)?|(select|choose) (one|an option)"
    r"|\w+ unknown|unk|no (answer|response|reply|data|information|selection|value|entry)( \w+)?"
    r"|(i )?(do not|dont) know|free form text only"
)
_LONGEST_SPELLING = 300


def words(text: str) -> str:
    """Lowercase words with no punctuation and no `or`: `Black/African-American` has three."""
    found = re.findall(r"[^\W_]+", text[:_LONGEST_SPELLING].casefold().replace("'", ""))
    return " ".join(word for word in found if word != "or" or len(found) == 1)


def name_words(column: str) -> str:
    """A column's name as plain words: `applicantAge` and `APPLICANT_AGE` give `applicant age`."""
    return words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column))


def is_missing(text: str) -> bool:
    """Whether this is a stand-in for an empty cell, such as `N/A` or a dash."""
    spelled = words(text)
    return bool(_MISSING.fullmatch(spelled)) and (bool(spelled) or not text.strip(" -?._"))


def is_no_answer(text: str, *, sex_or_race: bool) -> bool:
    """Whether a person's group is unknown. `None` can be a real answer on religion, say."""
    spelled = words(_CODE.sub("", _COUNTRY.sub("", text)))
    return (
        is_missing(text)
        or bool(_NO_ANSWER.fullmatch(spelled))
        or (sex_or_race and spelled in ("none", "u", "select", "choose"))
    )


def standard_name(text: str, *, sex: bool = False) -> str | None:
    """The category that a spelling stands for, if it is a known one. Initials need `sex`."""
    local, countries = _COUNTRY.subn("", text)
    spelled = words(_CODE.sub("", local))
    if sex and spelled in _SEX_INITIALS:
        return _SEX_INITIALS[spelled]
    race_alone = " ".join(_NOT_HISPANIC.sub("", spelled).split())
    if name := _named(spelled) or _named(race_alone):
        return name
    # Lists for one country subdivide a race after a dash: `White - Other European`.
    return _named(words(local.partition(" - ")[0])) if countries else None


def yes_or_no(text: str) -> bool | None:
    """What a flag says, however it is written; None for any other value."""
    spelled = text.casefold()
    return True if spelled in (*YES_WORDS, "1") else False if spelled in (*NO_WORDS, "0") else None


def _named(spelled: str) -> str | None:
    return next((name for name, pattern in _PATTERNS.items() if pattern.fullmatch(spelled)), None)
