"""A fitted reference model, as plain data that is safe to save and load."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from evenhand._atomic import write_bytes
from evenhand.attribution.reference import trees
from evenhand.attribution.reference.features import Feature, matrix, owners
from evenhand.attribution.reference.trees import Leaf, Tests
from evenhand.errors import DataError
from evenhand.results import Estimate, to_plain
from evenhand.stats.intervals import Floats
from evenhand.stored import read_stored

MODEL_FORMAT = 1
_VALUES_AT_A_TIME = 500_000


@dataclass(frozen=True)
class Attribution:
    """For each person, `base` plus the contributions is the model's output."""

    base: Floats
    contributions: Floats
    """A row for each feature."""
    proxy_effect: Floats

    @property
    def output(self) -> Floats:
        return np.asarray(self.base + self.contributions.sum(axis=0))


@dataclass(frozen=True, slots=True)
class Uncertainty:
    """How far a model of log-odds may be from the truth."""

    boxes: tuple[Tests, ...]
    root: tuple[tuple[float, ...], ...]
    """A square root of the covariance of the intercept, each weight, and a value for each box."""

    def fits(self, terms: int) -> bool:
        return (
            len(self.root) == 1 + terms + len(self.boxes)
            and len(set(map(len, self.root))) == 1
            and all(box and all(0 <= test[0] < terms for test in box) for box in self.boxes)
        )


@dataclass(frozen=True, kw_only=True, repr=False)
class ReferenceModel:
    """An imitation of a scorer, learned from its past results. Pass it to `explain` as `using`."""

    format: int = MODEL_FORMAT
    kind: Literal["reference_model"] = "reference_model"
    settings: Mapping[str, Any]
    """How the data were read, so that new decisions are read alike."""
    unit: Literal["points", "log-odds"]
    features: tuple[Feature, ...]
    intercept: float
    coefficients: tuple[float, ...]
    weights: Mapping[str, Estimate] | None
    leaves: tuple[Leaf, ...] = ()
    joint: tuple[tuple[int, ...], ...] = ()
    """Sets of collinear features. Only their sum is known, and it is given to the first."""
    limits: tuple[float | None, float | None]
    noise: float
    spread: float
    """The standard deviation of the scores, as a yardstick for what is worth mentioning."""
    uncertainty: Uncertainty | None = None

    def __repr__(self) -> str:
        return f"<ReferenceModel of {len(self.features)} features, in {self.unit}>"

    @cached_property
    def _plan(self) -> tuple[NDArray[np.intp], NDArray[np.bool_], Floats]:
        """Who is credited with each term, which of those are proxies, and each one's weights."""
        everyone = np.arange(len(self.features) + 1)
        player = everyone.copy()
        for joint in self.joint:
            player[list(joint)] = joint[0]
        owner = player[owners(self.features)]
        is_proxy = np.array([feature.role == "proxy" for feature in self.features] + [False])
        return owner, is_proxy, (owner == everyone[:, None]) * np.array(self.coefficients)

    @property
    def proxy_terms(self) -> NDArray[np.bool_]:
        owner, is_proxy, _ = self._plan
        return is_proxy[owner]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON. It holds weights and labels, and no one's record."""
        write_bytes(Path(path), json.dumps(to_plain(self), allow_nan=False).encode())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "ReferenceModel":
        model: ReferenceModel = read_stored(
            path, {"reference_model": cls}, MODEL_FORMAT, "--save-model"
        )
        terms = len(owners(model.features))
        if (
            len(model.coefficients) != terms
            or any(len(leaf.tests) > trees.MAX_DEPTH for leaf in model.leaves)
            or any(not 0 <= test[0] < terms for leaf in model.leaves for test in leaf.tests)
            or any(not 0 <= at < len(model.features) for joint in model.joint for at in joint)
            or (model.uncertainty is not None and not model.uncertainty.fits(terms))
        ):
            raise DataError(
                f"{path} is damaged: its weights do not fit its features. Fit it again."
            )
        return model


def attribute(model: ReferenceModel, values: Sequence[Floats]) -> Attribution:
    count, size = len(model.features), len(values[0])
    owner, is_proxy, weights = model._plan

    shares, effect = np.zeros((count + 1, size)), np.zeros(size)
    step = max(1, _VALUES_AT_A_TIME // len(owner))
    for rows in (slice(start, start + step) for start in range(0, size, step)):
        x = matrix(model.features, values, rows)
        shares[:, rows] = weights @ x.T
        effect[rows] = shares[is_proxy, rows].sum(axis=0)
        if model.leaves:
            more, change = trees.shapley(model.leaves, x, owner, is_proxy)
            shares[:, rows] += more
            effect[rows] += change
    # Giving no value is neither merit nor a proxy, so its weight moves the person's base.
    return Attribution(
        model.intercept + trees.at_neutral(model.leaves) + shares[-1], shares[:-1], effect
    )
