"""The features of a reference model: each one's kind, neutral value and columns of numbers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from evenhand.stats.intervals import Floats

Role = Literal["merit", "proxy"]

RARE = "(other values)"
UNDISCLOSED = "(undisclosed)"


@dataclass(frozen=True, slots=True)
class Feature:
    """A number, measured from `neutral`; or a category, whose `levels` are those not neutral.

    A feature's values are an array of floats: the number, or 0 for the neutral level and 1, 2 and
    so on for the others. NaN is a missing or undisclosed value.
    """

    column: str
    role: Role
    neutral: float | str
    levels: tuple[str, ...] = ()
    undisclosed: bool = False
    """Whether people who gave no value have a weight of their own, so they distort no other."""

    @property
    def is_numeric(self) -> bool:
        return not isinstance(self.neutral, str)

    @property
    def terms(self) -> list[str]:
        """The name of each column of numbers that stands for this feature."""
        several = [f"{self.column}={level}" for level in self.levels]
        own = several if len(several) > 1 else [self.column]
        return own + [f"{self.column}={UNDISCLOSED}"] * self.undisclosed

    def encode(self, values: Floats) -> list[Floats | NDArray[np.bool_]]:
        """Each term is 0 for someone at the neutral value."""
        own: list[Floats | NDArray[np.bool_]]
        if isinstance(self.neutral, str):
            own = [values == level for level in range(1, max(len(self.levels), 1) + 1)]
        else:
            distances = values - self.neutral
            distances[np.isnan(distances)] = 0
            own = [distances]
        return [*own, np.isnan(values)] if self.undisclosed else own

    def value_of(self, value: float) -> float | str | None:
        if math.isnan(value):
            return None
        return (self.neutral, *self.levels)[int(value)] if isinstance(self.neutral, str) else value


def matrix(
    features: Sequence[Feature], values: Sequence[Floats], rows: NDArray[np.intp] | slice
) -> Floats:
    terms = [term for f, own in zip(features, values, strict=True) for term in f.encode(own[rows])]
    return np.array(terms, np.float64).T


def owners(features: Sequence[Feature]) -> NDArray[np.intp]:
    """For each term, its feature. An undisclosed term has none, and gets one past the last."""
    return np.array(
        [
            len(features) if feature.undisclosed and term == len(feature.terms) - 1 else at
            for at, feature in enumerate(features)
            for term in range(len(feature.terms))
        ],
        np.intp,
    )
