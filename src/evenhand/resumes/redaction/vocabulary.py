"""What the rules know about words. No list here holds people's names."""

import re
import unicodedata
from functools import lru_cache
from importlib.resources import files

# The scripts whose accents and vowels are separate characters, which \w does not match.
_MARKS = r"\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0970-\u0e4e"
LETTER = rf"(?:[^\W\d_]|[{_MARKS}])"
LETTERS = re.compile(rf"[^\W\d_]++(?:[{_MARKS}]++[^\W\d_]*+)*+")
DASHES = "\u2013\u2014-"
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
NUMBER_WORD = (
    r"(?:(?:twenty|thirty|forty|fifty|sixty|seventy)(?:[ -](?:one|two|three|four|five|six|seven"
    r"|eight|nine))?|(?:six|seven|eigh|nine)teen|one|two|three|four|five|six|seven|eight|nine|ten)"
)
TITLE = (
    r"(?:mr|mrs|ms|miss|mx|dr|prof|professor|sir|madam|dame|rev|engr|mme|mlle|shri|smt|alhaji"
    r"|alhaja|hajia)"
)
_ASCII_LETTERS = re.compile("[a-z]+")
# No list has every occupation. Surnames share other endings: Fournier, Lindqvist, Gilchrist.
_OCCUPATION = re.compile(r"[a-z]{3}(?:(?<!chr)(?<=[^euv])ist|ician|grapher|elier|keeper|ator)$")
_UNACCENTED = str.maketrans({"đ": "d", "ø": "o", "ł": "l", "\u0131": "i", "æ": "ae", "ð": "d"})


def _listed(name: str) -> frozenset[str]:
    lines = (files(__package__) / "lists" / f"{name}.txt").read_text("utf-8").splitlines()
    entries = (entry for line in lines if not line.startswith("#") for entry in line.split())
    return frozenset(entry.replace("_", " ") for entry in entries)


WORK = _listed("work")
TRADES = _listed("trades")
NAMESAKES = _listed("namesakes")
PLAIN_TOOLS = _listed("tools")
TOOLS = PLAIN_TOOLS | NAMESAKES
REGIONS = _listed("regions")
PLACES = REGIONS | _listed("cities")
EMPLOYERS = _listed("employers")
NATIONALITIES = _listed("nationalities")
ETHNIC_ASSOCIATIONS = _listed("associations")
HONOR_SOCIETIES = _listed("honors")
RELIGION = _listed("religion")
FAMILY = _listed("family")
FUNCTION_WORDS = _listed("function")
NEUTRAL_FORMS = {e.partition("=")[0]: e.partition("=")[2] for e in _listed("gendered")}


@lru_cache(maxsize=65_536)
def folded(text: str) -> str:
    """Without case or accents, as a name is typed in an email address."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_UNACCENTED))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def words_of(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_LETTERS.findall(text.lower())
    return [folded(word) for word in LETTERS.findall(text)]


def is_work_word(word: str) -> bool:
    return word in WORK or word.removesuffix("s") in WORK or word in PLAIN_TOOLS


def is_a_trade(word: str) -> bool:
    """Whether it is a job title when alone, though it may be a name beside another."""
    return word in TRADES or (len(word) > 7 and _OCCUPATION.search(word) is not None)


def is_about_work(text: str) -> bool:
    return any(is_work_word(word) or is_a_trade(word) for word in words_of(text))


@lru_cache(maxsize=65_536)
def lemma(word: str) -> str | None:
    """The dictionary form of a word in lower case. That of a proper noun has a capital."""
    import simplemma

    return simplemma.lemmatize(word, "en") if word and simplemma.is_known(word, "en") else None


def is_ordinary(word: str) -> bool:
    """Whether a word in lower case has an everyday meaning, as hill and grant do."""
    return (lemma(word) or "").islower()
