"""The encoder that needs no download: lemmas, numbered by a vocabulary, in their order."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from evenhand.screening.model.network import Vector
from evenhand.screening.model.words import lemmas_of, tokens_of

# A word that fewer resumes share could be a name that redaction missed.
MIN_RESUMES = 5
MAX_WORDS = MAX_PAIRS = 10_000
UNKNOWN = 0
_SENTENCE_END = -1

Codes = NDArray[np.int64]
Parts = Sequence[NDArray[Any]]
"""A resume as its encoder reads it: an array for each sentence."""


@dataclass(frozen=True, kw_only=True, repr=False)
class SequenceEncoder:
    """Gives the network an input for each known lemma, and for each known pair of neighbors."""

    kind: Literal["sequence"] = "sequence"
    vocabulary: tuple[int, ...] = ()
    """The lemmas' digests, ascending, so that no word is written out. Numbers count from 1."""
    pairs: tuple[int, ...] = ()
    rarity: tuple[float, ...] = ()
    """The inverse document frequency of each lemma, and then of each pair."""

    @property
    def name(self) -> str:
        return "token sequences"

    @property
    def size(self) -> int:
        return len(self.vocabulary) + len(self.pairs)

    @property
    def is_sound(self) -> bool:
        return (
            len(self.rarity) == self.size
            and all(0 < weight < 100 for weight in self.rarity)
            and all(
                list(codes) == sorted(set(codes)) and all(0 <= code < 2**63 for code in codes)
                for codes in (self.vocabulary, self.pairs)
            )
        )

    def read(self, sentences: Sequence[str]) -> Parts:
        return [
            np.array([*map(_digest, lemmas_of(tokens_of(sentence))), _SENTENCE_END], np.int64)
            for sentence in sentences
        ]

    def joined(self, parts: Parts) -> Parts:
        return [np.concatenate(parts)]

    def fitted(self, resumes: Sequence[Parts]) -> "SequenceEncoder":
        digests = [np.concatenate(parts) for parts in resumes]
        words, word_counts = _shared([own[own != _SENTENCE_END] for own in digests], MAX_WORDS)
        pairs, pair_counts = _shared([_pairs(_numbers(words, own)) for own in digests], MAX_PAIRS)
        rarity = 1 + np.log(len(resumes) / np.concatenate([word_counts, pair_counts]))
        return SequenceEncoder(
            vocabulary=tuple(words.tolist()),
            pairs=tuple(pairs.tolist()),
            rarity=tuple(rarity.round(4).tolist()),
        )

    def sequence(self, lemmas: Sequence[str]) -> list[int]:
        """Each lemma's number in the vocabulary, or UNKNOWN."""
        digests = np.array([_digest(lemma) for lemma in lemmas], np.int64)
        return list(_numbers(self._arrays[0], digests).tolist())

    def known_share(self, parts: Parts) -> float:
        digests = np.concatenate(parts)
        return float(np.isin(digests[digests != _SENTENCE_END], self._arrays[0]).mean())

    def vector(self, parts: Parts) -> Vector:
        words, pairs, rarity = self._arrays
        sequence = _numbers(words, np.concatenate([np.empty(0, np.int64), *parts]))
        paired = _numbers(pairs, _pairs(sequence))
        inputs = [sequence[sequence != UNKNOWN], paired[paired != UNKNOWN] + len(words)]
        places, counts = np.unique(np.concatenate(inputs) - 1, return_counts=True)
        return Vector.of_unit_length(places, np.sqrt(counts) * rarity[places])

    @cached_property
    def _arrays(self) -> tuple[Codes, Codes, NDArray[np.float64]]:
        codes = np.array(self.vocabulary, np.int64), np.array(self.pairs, np.int64)
        return *codes, np.array(self.rarity)


@lru_cache(maxsize=100_000)
def _digest(lemma: str) -> int:
    return int.from_bytes(hashlib.blake2b(lemma.encode(), digest_size=6).digest())


def _numbers(known: Codes, codes: Codes) -> Codes:
    """Each code's place among the ascending `known`, from 1, or UNKNOWN."""
    if not len(known):
        return np.full_like(codes, UNKNOWN)
    places = np.searchsorted(known, codes).clip(max=len(known) - 1)
    return np.where(known[places] == codes, places + 1, UNKNOWN)


def _pairs(sequence: Codes) -> Codes:
    first, second = sequence[:-1], sequence[1:]
    known = (first != UNKNOWN) & (second != UNKNOWN)
    return np.asarray(first[known] * (MAX_WORDS + 1) + second[known])


def _shared(resumes: Sequence[Codes], most: int) -> tuple[Codes, Codes]:
    """The commonest codes that enough resumes hold, ascending, and how many hold each."""
    codes, counts = np.unique(np.concatenate([*map(np.unique, resumes)]), return_counts=True)
    kept = np.sort(np.argsort(-counts, kind="stable")[: min(most, (counts >= MIN_RESUMES).sum())])
    return codes[kept], counts[kept]
