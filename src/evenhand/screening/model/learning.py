"""Training the network, with attributes erased from what it can see.

scikit-learn's network is not used, because it can neither project sparse inputs nor take offsets.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import orth
from scipy.sparse import csr_array
from scipy.special import expit

from evenhand.screening.model.network import Network, Vector
from evenhand.stats.intervals import Floats

HIDDEN_UNITS = 16
_BATCH = 256
_MIN_STEPS, _EPOCHS = 120, 15
_LEARNING_RATE = 0.02
_PENALTY, _FEW_RESUMES = 0.01, 200
"""The penalty on weights fades as resumes grow in number, but stops rising when they are few:
beyond that it would flatten the network to a constant."""

Array = NDArray[Any]


def stacked(vectors: Sequence[Vector], size: int) -> csr_array:
    places, values = map(np.concatenate, zip(*vectors, strict=True))
    starts = np.cumsum([0, *(len(vector.places) for vector in vectors)])
    return csr_array((values.astype(np.float32), places, starts), shape=(len(vectors), size))


@dataclass(frozen=True)
class Layers:
    weights: Array
    biases: Array
    output_weights: Array
    output_biases: Array

    def log_odds(self, x: csr_array) -> Floats:
        """A column for each target."""
        hidden = np.maximum(x @ self.weights + self.biases, 0)
        return np.asarray(hidden @ self.output_weights + self.output_biases, np.float64)

    def network(self) -> Network:
        """For the first target, with no more digits than training gave."""

        def plain(values: Array) -> tuple[float, ...]:
            return tuple(values.astype(np.float64).round(6).tolist())

        return Network(
            weights=tuple(map(plain, self.weights.T)),
            biases=plain(self.biases),
            output_weights=plain(self.output_weights[:, 0]),
            output_bias=plain(self.output_biases)[0],
        )


class View:
    """The inputs as the network sees them: centered, scaled, and with equal means in all groups.

    `members` has a column of 1 and 0 for each group to erase, and NaN where a person gave no
    answer. Each step is linear, so it is applied to the weights and the inputs stay sparse.
    """

    def __init__(self, x: csr_array, members: Floats) -> None:
        self.mean = np.asarray(x.mean(axis=0), np.float32)
        spread = float((x.data**2).sum()) / x.shape[0] - float(self.mean @ self.mean)
        self.scale = 1 / math.sqrt(max(spread, 1e-6))
        shares = np.nansum(members, axis=0) / np.maximum((~np.isnan(members)).sum(axis=0), 1)
        centered = np.nan_to_num(members - shares)
        self.members = centered.astype(np.float32)
        gaps = x.T @ centered
        self._directions = (orth(gaps, rcond=1e-6) if gaps.size else gaps).astype(np.float32)

    def folded(self, weights: Array) -> Array:
        """Weights that give for the raw inputs what `weights` give for the seen ones."""
        if self._directions.size:
            weights = weights - np.dot(self._directions, self._directions.T @ weights)
        return weights * self.scale


def fit(x: csr_array, targets: Floats, view: View, seed: int, *, probing: bool = False) -> Layers:
    """Learn each column of `targets` (1, 0 or NaN for unknown) by Adam, on the logistic loss.

    Each erased group has an offset during training, which is then dropped. It takes up the
    labels' bias, so the network gains nothing by finding the group again. A network that is
    `probing` for the groups gets no offsets, and a lighter penalty, to pick up faint traces.
    """
    random = np.random.default_rng(seed)
    (count, size), outputs = x.shape, targets.shape[1]
    members = view.members[:, :0] if probing else view.members
    fading = min(1, _FEW_RESUMES / count)
    penalty = _PENALTY * (fading / (4 * outputs) if probing else math.sqrt(fading))
    parameters = [
        np.asarray(start, np.float32)
        for start in (
            random.normal(0, 0.05, (size, HIDDEN_UNITS)),
            np.full(HIDDEN_UNITS, 0.1),
            random.normal(0, 0.3, (HIDDEN_UNITS, outputs)),
            np.zeros(outputs),
            np.zeros((members.shape[1], outputs)),
        )
    ]
    optimizer = _Adam(parameters)
    steps = max(_MIN_STEPS, _EPOCHS * count // _BATCH)
    for step in range(steps):
        rows = random.permutation(count)[:_BATCH]
        slopes = gradients(parameters, x[rows], targets[rows], members[rows], view, penalty)
        optimizer.step(slopes, _LEARNING_RATE * (1 - step / steps))
    weights, biases, output_weights, output_biases, _ = parameters
    weights = view.folded(weights)
    return Layers(weights, biases - view.mean @ weights, output_weights, output_biases)


def gradients(
    parameters: Sequence[Array], x: csr_array, y: Floats, members: Array, view: View, penalty: float
) -> list[Array]:
    """Of the batch's mean loss, plus half the penalty times the squared weights."""
    weights, biases, output_weights, output_biases, offsets = parameters
    folded = view.folded(weights)
    hidden = np.maximum(x @ folded + (biases - view.mean @ folded), 0)
    chances = expit(hidden @ output_weights + output_biases + members @ offsets)
    errors = (np.nan_to_num(chances - y) / len(y)).astype(weights.dtype)
    back = (errors @ output_weights.T) * (hidden > 0)
    total = back.sum(axis=0)
    return [
        view.folded(x.T @ back - np.outer(view.mean, total)) + penalty * weights,
        total,
        hidden.T @ errors + penalty * output_weights,
        errors.sum(axis=0),
        members.T @ errors,
    ]


class _Adam:
    """Kingma and Ba's optimizer, which changes the parameters in place."""

    def __init__(self, parameters: Sequence[Array]) -> None:
        self._states = [(p, np.zeros_like(p), np.zeros_like(p)) for p in parameters]
        self._steps = 0

    def step(self, slopes: Sequence[Array], rate: float) -> None:
        self._steps += 1
        rate *= math.sqrt(1 - 0.999**self._steps) / (1 - 0.9**self._steps)
        for (parameter, mean, square), slope in zip(self._states, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope * slope - square)
            parameter -= rate * mean / (np.sqrt(square) + 1e-8)
