"""Demographic parity by fairlearn's ExponentiatedGradient, around the baseline's own family."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.fairness.comparing.reference import MIN_PEOPLE, MIN_PERCENT
from evenhand.mitigation.training.trainer import FoldTrainer
from evenhand.scoring.decider import Decider
from evenhand.scoring.formula import Formula
from evenhand.scoring.reading.dataset import Indices
from evenhand.stats.intervals import Floats
from evenhand.stats.selection import cheapest_cutoff, cutoff_for_rate

BOUND = 0.01
_MOST_ROUNDS = 20
_MOST_ROWS = 50_000
_NEGLIGIBLE = 1e-6


def sizable(cells: Indices) -> Indices:
    """The cells large enough to be held to a rate; all known cells, if that leaves under two."""
    sizes = np.bincount(cells + 1)
    large = (sizes >= MIN_PEOPLE) & (100 * sizes >= MIN_PERCENT * sizes[1:].sum())
    return np.where(large[cells + 1], cells, -1) if large[1:].sum() > 1 else cells


def constrain(shop: FoldTrainer) -> Decider:
    from fairlearn.reductions import DemographicParity, ErrorRate, ExponentiatedGradient

    cells, baseline = sizable(shop.train.cells), shop.decider(shop.baseline)
    rows = np.flatnonzero(cells >= 0)
    rows = rows[:: 1 + len(rows) // _MOST_ROWS]
    good = shop.train.good[rows]
    if len(np.unique(cells[rows])) < 2 or good.all() or not good.any():
        return baseline
    # These costs make the baseline's threshold the best one, so the tracks aim at the same thing.
    costs = {"fp": 2 * baseline.threshold, "fn": 2 - 2 * baseline.threshold}
    reduction = ExponentiatedGradient(
        _Oracle(shop),
        DemographicParity(difference_bound=BOUND),
        objective=ErrorRate(costs=costs),
        max_iter=_MOST_ROUNDS,
    )
    with warnings.catch_warnings():
        # fairlearn's own use of pandas, which no user can act on.
        warnings.filterwarnings("ignore", category=DeprecationWarning, module="fairlearn|pandas")
        reduction.fit(shop.x[rows], good.astype(int), sensitive_features=cells[rows])
    used = {at: weight for at, weight in reduction.weights_.items() if weight > _NEGLIGIBLE}
    return replace(
        baseline,
        scorers=tuple(_scorer(reduction.predictors_[at], shop.x.shape[1]) for at in used),
        chances=tuple(float(weight / sum(used.values())) for weight in used.values()),
        threshold=0.5,
    )


class _Oracle:
    """Answers each of the reduction's weighted problems with a fit and a cutoff."""

    def __init__(self, shop: FoldTrainer) -> None:
        self._shop = shop

    def __sklearn_clone__(self) -> "_Oracle":
        return _Oracle(self._shop)

    def fit(self, x: Floats, labels: Any, sample_weight: Any) -> "_Oracle":
        shop, wanted, weights = self._shop, np.asarray(labels) == 1, np.asarray(sample_weight)
        self.fitted = shop.fit(shop.baseline.recipe.family, np.asarray(x), wanted, weights)
        margins = self.fitted.margins(np.asarray(x))
        self.cutoff = (
            cutoff_for_rate(margins, shop.approval_rate)
            if shop.approval_rate
            else cheapest_cutoff(margins, np.where(wanted, weights, -weights))
        )
        self._passed = (margins >= self.cutoff).astype(np.intp)
        return self

    def predict(self, x: Floats) -> NDArray[np.intp]:
        """While fitting, the reduction only ever asks about the rows that it gave to `fit`."""
        return self._passed


def _scorer(predictor: Any, terms: int) -> Formula:
    if isinstance(predictor, _Oracle):
        return predictor.fitted.export().rescaled(1.0, -predictor.cutoff)
    # Where every weighted label agrees, the reduction puts a constant in the oracle's place.
    return Formula.of_leaves(1.0 if predictor.constant else -1.0, terms)
