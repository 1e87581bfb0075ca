"""The model families. To add one, write its fit function and give it a row here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.scoring.fitting import linear, tree_family, trees
from evenhand.scoring.fitting.sample import Fitted, Penalty, Sample, Settings
from evenhand.scoring.formula import Formula
from evenhand.stats.intervals import Floats


@dataclass(frozen=True)
class Range:
    """A setting's usual value, and what a search may try, on a log scale. Ints stay whole."""

    usual: float
    low: float
    high: float


@dataclass(frozen=True)
class Family:
    title: str
    fit: Callable[[Sample, Settings, int], Fitted]
    ranges: Mapping[str, Range]
    penalized_as: str | None = None
    """The nearest family that can be trained with a disparity penalty, if this one cannot."""

    @property
    def usual(self) -> dict[str, float]:
        return {name: allowed.usual for name, allowed in self.ranges.items()}


TREE = "tree"
FAMILIES = {
    "logistic": Family("logistic regression", linear.logistic, {"ridge": Range(10.0, 0.1, 300.0)}),
    "boosting": Family(
        "gradient boosting",
        trees.boosting,
        {
            "trees": Range(100, 40, 200),
            "learning_rate": Range(0.05, 0.02, 0.2),
            "depth": Range(3, 2, 5),
            "smallest_leaf": Range(20, 5, 100),
            "share_of_terms": Range(0.4, 0.1, 1.0),
            "ridge": Range(5.0, 0.1, 50.0),
        },
    ),
    "scorecard": Family(
        "scorecard", linear.scorecard, {"ridge": Range(20.0, 1.0, 300.0), "bands": Range(8, 3, 12)}
    ),
    "forest": Family(
        "random forest",
        trees.forest,
        {
            "depth": Range(6, 3, 6),
            "smallest_leaf": Range(5, 2, 50),
            "share_of_terms": Range(0.2, 0.1, 0.7),
        },
        penalized_as="boosting",
    ),
    TREE: Family(
        "decision tree",
        tree_family.tree,
        {
            # A banded number with blanks takes two of a leaf's eight conditions.
            "depth": Range(3, 2, 4),
            "bands": Range(3, 2, 5),
            "toll": Range(2.5, 1.5, 8.0),
            "shrinkage": Range(10.0, 1.0, 100.0),
        },
    ),
}
SEARCHED = tuple(name for name in FAMILIES if name != TREE)
"""The families of a search that names none."""


def fit(
    family: str,
    x: Floats,
    good: Floats | NDArray[np.bool_],
    *,
    settings: Settings | None = None,
    seed: int = 0,
    weights: Floats | None = None,
    penalty: Penalty | None = None,
    owners: NDArray[np.intp] | None = None,
) -> Fitted:
    """Fit a family to encoded rows. A higher margin always means that `good` is likelier."""
    weights = np.ones(len(x)) if weights is None else weights
    sample = Sample(x, np.asarray(good, np.float64), weights, penalty, owners)
    if not (np.ptp(sample.good) and (x != x[0]).any()):
        return Fitted.of(Formula.of_leaves(sample.log_odds, x.shape[1]))
    return FAMILIES[family].fit(sample, {**FAMILIES[family].usual, **(settings or {})}, seed)
