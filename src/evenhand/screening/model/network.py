"""A network with one hidden layer, as plain numbers that score one resume at a time."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from evenhand.stats.intervals import Floats

_LARGEST_WEIGHT = 1e9


class Vector(NamedTuple):
    """The inputs that are not zero."""

    places: NDArray[np.int64]
    values: Floats

    @classmethod
    def of_unit_length(cls, places: NDArray[np.int64], values: Floats) -> Self:
        return cls(places, values / (math.sqrt(math.fsum((values * values).tolist())) or 1))


@dataclass(frozen=True, kw_only=True, repr=False)
class Network:
    """Any erasure is already part of the weights, so scoring needs no attribute."""

    weights: tuple[tuple[float, ...], ...]
    """For each hidden unit, the weight of every input."""
    biases: tuple[float, ...]
    output_weights: tuple[float, ...]
    output_bias: float

    def fits(self, inputs: int) -> bool:
        layers = (*self.weights, self.biases, self.output_weights, (self.output_bias,))
        return (
            0 < len(self.weights) == len(self.biases) == len(self.output_weights)
            and all(len(unit) == inputs for unit in self.weights)
            and all((np.abs(layer) < _LARGEST_WEIGHT).all() for layer in layers)
        )

    def log_odds(self, vector: Vector) -> float:
        # A matrix product may round differently from one call to the next; these sums cannot.
        sums = (self._by_input[vector.places] * vector.values[:, None]).sum(axis=0)
        hidden = np.maximum(sums + self.biases, 0)
        return math.fsum((hidden * self.output_weights).tolist()) + self.output_bias

    def score(self, vector: Vector) -> float:
        return (1 + math.tanh(self.log_odds(vector) / 2)) / 2

    @cached_property
    def _by_input(self) -> Floats:
        return np.ascontiguousarray(np.array(self.weights).T)
