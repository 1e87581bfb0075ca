"""Quick ways to find the few lines on which a slow pattern could match."""

import re
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_lowercase

_LETTERS_ONLY = bytes(code if chr(code) in ascii_lowercase else ord(" ") for code in range(256))
_MOST_WORDS_REMEMBERED = 50_000
_FROM_A_DIGIT = re.compile(r"\d.*")


# One rule after another asks about the same text.
@lru_cache(maxsize=1)
def lowered(text: str) -> str:
    # Only this letter grows in lower case, which would shift every position after it.
    return text.replace("İ", "I").lower()


@lru_cache(maxsize=1)
def plain_words(text: str) -> frozenset[str]:
    """The runs of the letters a to z, in lower case."""
    letters = lowered(text).encode("ascii", "replace").translate(_LETTERS_ONLY)
    return frozenset(letters.decode().split())


def longest_word(clue: str) -> str:
    return max(re.findall("[a-z]+", clue), key=len, default="")


def lines_with(clues: Iterable[str], text: str) -> list[tuple[int, int]]:
    """The start and end of each line in which a clue ends."""
    lines = set()
    for clue in clues:
        at = text.find(clue)
        while 0 <= at < len(text):
            end = text.find("\n", at + 1)
            end = len(text) if end < 0 else end
            lines.add((text.rfind("\n", 0, at + 1) + 1, end))
            at = text.find(clue, end + (not clue))
    return sorted(lines)


@lru_cache(maxsize=1)
def lines_with_digits(text: str) -> tuple[tuple[int, int], ...]:
    rests = _FROM_A_DIGIT.finditer(text)
    return tuple((text.rfind("\n", 0, rest.start()) + 1, rest.end()) for rest in rests)


class Clues:
    """Many clues at once. Looking up a text's words is quicker than searching it for each clue."""

    def __init__(self, clues: Iterable[str]) -> None:
        self._always: set[str] = set()
        self._by_word: dict[str, list[tuple[str, frozenset[str]]]] = {}
        for clue in set(clues):
            # A space marks where a word must begin or end.
            spaced = re.sub("[^a-z]", "  ", clue)
            if words := frozenset(w for w in re.findall(" ?[a-z]+ ?", spaced) if len(w) > 2):
                self._by_word.setdefault(max(words, key=len), []).append((clue, words))
            else:
                self._always.add(clue)
        self._words = {w for each in self._by_word.values() for _, words in each for w in words}
        self._any_word = re.compile("|".join(self._words))
        self._without_a_clue: set[str] = set()
        self._parts_of = lru_cache(maxsize=_MOST_WORDS_REMEMBERED)(self._look_up)

    def possible_in(self, text: str) -> set[str]:
        if len(self._without_a_clue) > _MOST_WORDS_REMEMBERED:
            self._without_a_clue = set()
        seen: set[str] = set()
        for word in plain_words(text) - self._without_a_clue:
            if parts := self._parts_of(word):
                seen.update(parts)
            else:
                self._without_a_clue.add(word)
        suggested = (pair for word in seen for pair in self._by_word.get(word, ()))
        return self._always | {clue for clue, words in suggested if words <= seen}

    def _look_up(self, word: str) -> tuple[str, ...]:
        if not self._any_word.search(word := f" {word} "):
            return ()
        return tuple(filter(word.__contains__, self._words))
