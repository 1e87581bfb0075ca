"""The one split into training, calibration and test rows that every track shares."""

import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.scoring.reading.dataset import Dataset, Indices, People
from evenhand.stats.resampling import deal

_BLOCKS = 5
_CALIBRATION_BLOCKS = 4


@dataclass(frozen=True)
class Fold:
    train: Indices
    calibration: Indices
    test: Indices


@dataclass(frozen=True, slots=True)
class FoldRows:
    train: int
    calibration: int
    test: int
    assignment: str
    """A letter for each row of data, in order: T to train, C to calibrate, E to test, - unused."""


@dataclass(frozen=True, slots=True)
class Split:
    seed: int
    fingerprint: str
    folds: tuple[FoldRows, ...]


def make_folds(people: People, count: int, seed: int) -> list[Fold]:
    """With one fold, a fifth of the rows are tested. With more, every row is tested once."""
    random = np.random.default_rng(seed)
    blocks = deal(people.strata, count if count > 1 else _BLOCKS, random)
    return [_around(people, blocks == block, random) for block in range(count)]


def without_test(people: People, seed: int) -> Fold:
    return _around(people, np.zeros(len(people), np.bool_), np.random.default_rng(seed))


def _around(people: People, tested: NDArray[np.bool_], random: np.random.Generator) -> Fold:
    rest = np.flatnonzero(~tested)
    calibrates = deal(people.strata[rest], _CALIBRATION_BLOCKS, random) == 0
    return Fold(rest[~calibrates], rest[calibrates], np.flatnonzero(tested))


def describe(dataset: Dataset, folds: list[Fold], seed: int) -> Split:
    digest, described = hashlib.sha256(dataset.fingerprint.encode()), []
    for fold in folds:
        letters = np.full(dataset.size, b"-")
        for letter, rows in ((b"T", fold.train), (b"C", fold.calibration), (b"E", fold.test)):
            letters[dataset.places[rows]] = letter
        digest.update(letters[dataset.places].tobytes())
        sizes = len(fold.train), len(fold.calibration), len(fold.test)
        described.append(FoldRows(*sizes, letters.tobytes().decode()))
    return Split(seed, f"sha256:{digest.hexdigest()}", tuple(described))
