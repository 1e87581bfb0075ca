"""Which section of a resume a heading opens. Redaction and features both ask here."""

import re
from functools import lru_cache
from typing import Literal

Kind = Literal[
    "top", "personal", "summary", "work", "education", "certifications", "projects", "skills",
    "references", "activities", "other",
]  # fmt: skip
"""`top` comes before any heading. `activities`, such as volunteering, are dated but not jobs."""

# A heading is made of these words alone. The first kind with a word in it is its kind.
_NAMING: dict[Kind, str] = {
    "education": "education educational academics degrees schooling",
    "projects": "projects portfolio",
    "references": "references reference referees referee",
    "activities": "volunteer volunteering voluntary community affiliations memberships "
    "associations activities extracurricular extracurriculars interests hobbies publications "
    "presentations awards honors honours involvement conferences patents organizations",
    "skills": "skills skill skillset competencies expertise technologies proficiencies languages "
    "strengths",
    "certifications": "certifications certification certificates certificate certs licenses "
    "licences license licensure credentials accreditations",
    "work": "experience experiences employment internships internship positions appointments jobs",
    "summary": "summary profile objective objectives overview about statement biography",
    "personal": "contact contacts particulars dossier biographical links",
    "other": "accomplishments achievements highlights qualifications information details training "
    "trainings courses coursework recommendations recommendation testimonials testimonial "
    "declaration",
}
_KINDS = {word: kind for kind, words in _NAMING.items() for word in words.split()}
_QUALIFYING = (
    "abilities academic additional and areas background career clinical computer core data "
    "development earned executive held history industry info key leadership major me military my "
    "notable of open other personal previous prior professional programming project recent record "
    "registrations related relevant research sales select selected service set side software "
    "source teaching technical tools top university work working"
)
_WORDS = {*_KINDS, *_QUALIFYING.split()}
_ANY_WORD = re.compile("|".join(sorted(_WORDS, key=len, reverse=True)))
# Headings that their words alone would not name, or would name wrongly.
_WHOLE: dict[Kind, str] = {
    "work": "work|career|(work|career|professional) history|(professional|work) background"
    "|military service",
    "education": "academic (background|history|record|qualifications|profile)",
    "projects": "project (experience|work|highlights)",
    "summary": "experience summary|summary of experience",
    "skills": "(technical |computer |key |core )?(tools|software|tech stack|highlights)"
    "|(technical |key )?skills (and (?!edu|exp|work|proj)[a-z]{4,12}|interests|hobbies)",
    "personal": "personal( details?| info| information| data| background)?"
    "|(other |passport )?details|get in touch|profiles|socials",
    "activities": "leadership",
    "other": "professional development|background|history",
}
_WHOLE_LETTERS = {kind: re.compile(phrases.replace(" ", "")) for kind, phrases in _WHOLE.items()}
_MAY_OPEN_A_HEADING = re.compile(
    "|".join(pattern.pattern for pattern in (_ANY_WORD, *_WHOLE_LETTERS.values()))
)
_LETTERS = re.compile(r"[^\W\d_]+")
_LONGEST_HEADING = 70
_REMARK = re.compile(r"\([^()]*\)|,? continued", re.IGNORECASE)


# Each pass over a resume asks about the same lines.
@lru_cache(maxsize=256)
def heading_kind(text: str) -> Kind | None:
    """The kind of section that these words name, if they are a heading."""
    if len(text) > _LONGEST_HEADING or text.endswith("."):
        return None
    words = _LETTERS.findall((text := _REMARK.sub("", text)).casefold())
    letters = "".join(words)
    if not _MAY_OPEN_A_HEADING.match(letters) or re.search(r"\w.*\d|: ?\w", text):
        return None
    for kind, phrases in _WHOLE_LETTERS.items():
        if phrases.fullmatch(letters):
            return kind
    if not _WORDS.issuperset(words):
        # Letter-spaced type, and text from a PDF, can have its spaces anywhere.
        words = _ANY_WORD.findall(letters) if _ANY_WORD.match(letters) else []
        if "".join(words) != letters:
            return None
    return _kind_of_words(words, is_pair="and" in words or "&" in text or "/" in text)


def _kind_of_words(words: list[str], is_pair: bool) -> Kind | None:
    named = {_KINDS[word] for word in words if word in _KINDS}
    if is_pair:
        if {"work", "education"} <= named:
            return "other"
        if "certifications" in named or "work" in words:
            named -= {"activities", "references"}
        if "work" in named and "activities" not in named:
            return "work"
    return next((kind for kind in _NAMING if kind in named), None)
