"""Pronouns. "They" goes too, or it would stand out from "he" and "she"."""

import re
from collections.abc import Iterator

from evenhand.resumes.redaction.text.cuts import MARK, Cut
from evenhand.resumes.redaction.text.prefilters import lines_with, lowered, plain_words
from evenhand.resumes.redaction.vocabulary import FUNCTION_WORDS, lemma, words_of

_ANY = "(?:they|them(?:sel(?:f|ves))?|theirs?|s?he|hi[ms]|hers?|(?:him|her)self)"
_PRONOUNS = re.compile(
    rf"\b(?=the[ymi]|s[h/]|h[ei]|[zx]e)"
    r"(?:(?P<declared>(?:s?he|they|ze|xe) ?/ ?(?:him|her|them|they|hir|zir|xem)"
    rf"(?: ?/ ?{_ANY})?)"
    rf"|(?:s/)?{_ANY}(?:(?:/| or ){_ANY})?(?:'(?:s|re|ve|d|ll))?)\b",
    re.IGNORECASE,
)
_CLUES = set(
    words_of("they them themself themselves their theirs she he him his her hers himself herself")
) | {"ze", "xe"}
_VERB = re.compile(r" (?:(?:always|also|never|often|still|[a-z]{3,20}ly) )?([a-z]+(?:'t)?)\b")
_SINGULAR = {
    "are": "is",
    "were": "was",
    "have": "has",
    "do": "does",
    "don't": "doesn't",
    "aren't": "isn't",
}
_UNCHANGING = FUNCTION_WORDS | {
    "may",
    "might",
    "must",
    "shall",
    "put",
    "set",
    "cut",
    "let",
    "can't",
    "left",
    "found",
}


def pronoun_cuts(text: str) -> Iterator[Cut]:
    lines = lines_with(_CLUES & plain_words(text), lowered(text))
    for match in (match for line in lines for match in _PRONOUNS.finditer(text, *line)):
        if match["declared"]:
            yield Cut(*match.span(), "sex", "pronoun")
        elif not _is_acronym(match):
            yield Cut(*match.span(), "sex", "pronoun", MARK)
            verb = _VERB.match(text, match.end()) if match[0].lower() == "they" else None
            if verb and (singular := _singular(verb[1])):
                yield Cut(*verb.span(1), "sex", "verb after a pronoun", singular)


def _is_acronym(match: re.Match[str]) -> bool:
    """HIS is a hospital information system, unless its neighbors are in capitals too."""
    around = match.string[max(0, match.start() - 10) : match.end() + 10]
    return match[0] in ("HE", "HIS", "HIM", "SHE", "HERS") and not around.isupper()


def _singular(verb: str) -> str | None:
    if verb in _SINGULAR:
        return _SINGULAR[verb]
    if (
        verb in _UNCHANGING
        or lemma(verb) != verb
        or (verb.endswith("ed") and not verb.endswith("eed"))
    ):
        return None
    if re.search("[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return f"{verb}es" if verb.endswith(("s", "sh", "ch", "x", "z", "o")) else f"{verb}s"
