"""Blind text as sentences, tokens and lemmas."""

import re
from functools import lru_cache

from evenhand.resumes.redaction import PLACEHOLDER

_WRAPPED_LINE = re.compile(r"(?<![.!?:\s])[ \t]*\n[ \t]*(?=[a-z])")
_SENTENCE_END = re.compile(r"\n|[\u2022\u25aa\u25cf]|(?<=[\w)\]%+#]{2}[.!?])\s+(?=[A-Z\[])")
_MARKUP = re.compile(r"^[\W_]+\s|\*\*|__")
# Keeps ASP.NET, .NET, C++, C#, R&D and S3 whole.
_TOKEN = re.compile(r"(?:(?<![\w.])\.(?=[A-Za-z]))?[^\W_]+(?:[.&'][^\W_]+)*(?:\+\+|#)?")
_LONGEST_ACRONYM = 4
# Tools that a dictionary takes for inflected words, where no capital shows them to be names.
_NOT_INFLECTED = frozenset({"aws", "cms", "lan", "ml", "pandas", "rails", "sox", "windows"})
# The dictionary gives obsolete spellings for these common verbs, which would split their forms.
_RESPELLED = {
    "deposite": "deposit",
    "determin": "determine",
    "develope": "develop",
    "fixe": "fix",
    "growe": "grow",
    "mixe": "mix",
    "playe": "play",
    "preferr": "prefer",
    "thinke": "think",
}


def sentences_of(blind: str) -> list[str]:
    """The sentences, headings and list items that hold a word."""
    text = blind.replace("\u2019", "'")
    lines = "\n".join(" ".join(line.split()) for line in text.splitlines())
    pieces = _SENTENCE_END.split(_WRAPPED_LINE.sub(" ", lines))
    tidied = (_MARKUP.sub("", piece.strip()).strip() for piece in pieces)
    return [sentence for sentence in tidied if _TOKEN.search(without_placeholders(sentence))]


def without_placeholders(sentence: str) -> str:
    """How many details someone gave is itself personal, so no encoder sees a placeholder."""
    return " ".join(sentence.replace(PLACEHOLDER, " ").split())


def tokens_of(sentence: str) -> list[str]:
    return _TOKEN.findall(without_placeholders(sentence))


def lemmas_of(tokens: list[str]) -> list[str]:
    """One sentence's tokens in their dictionary forms, in lower case."""
    return [_lemma(token, at == 0) for at, token in enumerate(tokens)]


@lru_cache(maxsize=100_000)
def _lemma(token: str, opens_sentence: bool) -> str:
    from simplemma import lemmatize

    word = token.lower().removesuffix("'s")
    if _is_name(token, opens_sentence) or word in _NOT_INFLECTED or not word.isalpha():
        return word
    lemma = lemmatize(word, lang="en").lower()
    return _RESPELLED.get(lemma, lemma)


def _is_name(token: str, opens_sentence: bool) -> bool:
    """Capitals that grammar does not explain mark a name, which has no other form."""
    if token.isupper():
        return len(token) <= _LONGEST_ACRONYM
    return any(letter.isupper() for letter in (token[1:] if opens_sentence else token))
