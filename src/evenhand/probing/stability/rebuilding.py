"""The models that the stability test builds. None leaves it, so none can be saved for use."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from evenhand._extras import require
from evenhand.errors import DataError
from evenhand.people.values.bands import plain_number
from evenhand.probing.applicants import Indices
from evenhand.probing.scorers.function import described
from evenhand.probing.scorers.models import as_frame
from evenhand.scoring.encoder import UNSEEN, Encoder, Feature
from evenhand.scoring.fitting import families
from evenhand.settings.probe import ProbeSettings
from evenhand.stats.intervals import Floats

if TYPE_CHECKING:
    from evenhand.scoring.decision_tree import DecisionTree

Decisions = NDArray[np.bool_]

# A tree has a branch for each value, so a number with more values than this is cut in quarters.
MOST_BRANCHES = 10


@dataclass(frozen=True)
class RebuildData:
    """The rows to learn from and then the rows to decide on, in one table."""

    features: Sequence[Feature]
    values: Floats
    raw: Mapping[str, NDArray[Any]]
    """The same columns as the file has them. Only an estimator needs these."""
    good: Decisions
    """For the rows to learn from."""

    @property
    def tested(self) -> slice:
        return slice(len(self.good), None)


class Builder(ABC):
    title: str

    @abstractmethod
    def decide(self, rows: Indices, seed: int) -> Decisions:
        """Learn from these rows, and say who passes among those to decide on."""


class FamilyBuilder(Builder):
    def __init__(self, material: RebuildData, family: str, spec: ProbeSettings) -> None:
        if family in ("boosting", "forest"):
            require("lightgbm", "models")
        self.title, self._family = families.FAMILIES[family].title, family
        self._material, self._cutoff = material, 0.5 if spec.cutoff is None else spec.cutoff
        encoder = Encoder.fit(material.features, material.values[: len(material.good)])
        self._terms = encoder.encode(encoder.renumber(material.features, _seen(material)))

    def decide(self, rows: Indices, seed: int) -> Decisions:
        fitted = families.fit(self._family, self._terms[rows], self._material.good[rows], seed=seed)
        margins = fitted.margins(self._terms[self._material.tested])
        return np.asarray(0.5 + 0.5 * np.tanh(margins / 2) >= self._cutoff)


def _seen(material: RebuildData) -> Floats:
    """With a category that training never saw as a blank."""
    is_category = np.array([feature.kind == "category" for feature in material.features])
    return np.where(is_category & (material.values == UNSEEN), np.nan, material.values)


class TreeBuilder(Builder):
    title = "decision tree"

    def __init__(self, material: RebuildData, spec: ProbeSettings) -> None:
        require("sklearn", "models")
        self._material, self._spec = material, spec
        pairs = zip(material.features, material.values.T, strict=True)
        self._texts = np.column_stack([_branches(f, own, len(material.good)) for f, own in pairs])

    def _grown(self, rows: Indices, seed: int, outcomes: NDArray[Any]) -> "DecisionTree":
        from evenhand.scoring.decision_tree import DecisionTree

        tree = DecisionTree(self._spec.split, max_depth=self._spec.max_depth, random_state=seed)
        return tree.fit(self._texts[rows], outcomes[rows])

    def decide(self, rows: Indices, seed: int) -> Decisions:
        tree = self._grown(rows, seed, self._material.good)
        tested = self._texts[self._material.tested]
        if self._spec.cutoff is None:
            return tree.predict(tested)
        return np.asarray(tree.predict_proba(tested)[:, 1] >= self._spec.cutoff)

    def to_show(self, seed: int) -> "DecisionTree":
        """The tree of all the training rows."""
        good = self._material.good
        tree = self._grown(np.arange(len(good)), seed, np.where(good, "pass", "fail"))
        tree.feature_names_in_ = np.array([f.column for f in self._material.features], object)
        return tree


def _branches(feature: Feature, values: Floats, learned: int) -> NDArray[np.object_]:
    blank = np.isnan(values)
    places: NDArray[Any]
    if feature.kind == "category":
        names, places = [*feature.categories, "a value never seen"], np.nan_to_num(values)
    elif len(np.unique(known := values[:learned][~blank[:learned]])) <= MOST_BRANCHES:
        levels, places = np.unique(np.nan_to_num(values), return_inverse=True)
        names = list(map(plain_number, levels))
    else:
        edges = np.unique(np.quantile(known, [0.25, 0.5, 0.75], method="lower"))
        shown = list(map(plain_number, edges))
        between = (f"over {low}, up to {high}" for low, high in pairwise(shown))
        names = [f"up to {shown[0]}", *between, f"over {shown[-1]}"]
        places = np.searchsorted(edges, values)
    return np.where(blank, "", np.array(names, object)[places.astype(np.intp)])


class EstimatorBuilder(Builder):
    def __init__(
        self, material: RebuildData, estimator: Any, name: str, spec: ProbeSettings
    ) -> None:
        self.title, self._estimator, self._material = name, estimator, material
        self._frame, self._cutoff = as_frame(material.raw), spec.cutoff

    def decide(self, rows: Indices, seed: int) -> Decisions:
        from sklearn.base import clone

        try:
            model = clone(self._estimator)
            seeded = [key for key in model.get_params() if key.endswith("random_state")]
            model.set_params(**dict.fromkeys(seeded, seed))
            model.fit(self._frame.iloc[rows], self._material.good[rows].astype(np.int64))
            tested = self._frame.iloc[self._material.tested]
            if self._cutoff is not None and hasattr(model, "predict_proba"):
                chances = np.asarray(model.predict_proba(tested))[:, 1]
            else:
                chances = np.asarray(model.predict(tested)).ravel()
        # The estimator is the user's own code, and may raise anything.
        except Exception as error:
            raise DataError(
                f"{self.title} cannot be rebuilt on these rows: {described(error)}. It is given a "
                "data frame of the features as the file has them, and outcomes of 1 and 0."
            ) from error
        return np.asarray(chances >= (0.5 if self._cutoff is None else self._cutoff))
