"""Closing up words typed as M A R I A  O K A F O R, so that no rule needs to know of them."""

import re
from collections.abc import Iterator

from evenhand.resumes.headings import heading_kind

_ONE = r"[\w'.,&@()-][\u0300-\u036f]*"
# It opens with a space, so that the search can skip over ordinary text.
_LONE_LETTERS = re.compile(r" \S[\u0300-\u036f]* {1,5}\S[\u0300-\u036f]*(?!\S)")
_SPACED = re.compile(rf"(?<!\S)(?=\w)(?:{_ONE} {{1,5}}){{2,80}}{_ONE}(?!\S)")
_FEWEST_LETTERS = 4
_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,}")
_WORD_STARTS = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=\d)(?=[A-Z][A-Za-z]{2})|(?<=,)(?=\S)")


def closings(text: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and usual spelling of each letter-spaced stretch."""
    known = None
    for spaced in _SPACED.finditer(text) if _LONE_LETTERS.search(text) else ():
        if sum(map(str.isalpha, spaced[0])) < _FEWEST_LETTERS:
            continue
        narrowest = min(map(len, re.findall(" +", spaced[0])))
        words = [word.replace(" ", "") for word in re.split(f" {{{narrowest + 1},}}", spaced[0])]
        if len(words) == 1 and not heading_kind(words[0]):
            if known is None:
                known = {word.casefold() for word in _WORD.findall(text) if not word.islower()}
            words = _divided(_WORD_STARTS.sub(" ", words[0]), known)
        yield *spaced.span(), " ".join(words)


def _divided(letters: str, known: set[str]) -> list[str]:
    """Even spacing hides where words divide, but the rest of the resume may spell one of them."""
    if " " not in letters and letters.casefold() not in known:
        for length in range(len(letters) - 2, 1, -1):
            if letters[:length].casefold() in known:
                return [letters[:length], *_divided(letters[length:], known)]
            if letters[-length:].casefold() in known:
                return [*_divided(letters[:-length], known), letters[-length:]]
    return [letters]
