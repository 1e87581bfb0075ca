"""Fitting within one fold. A trainer is never given the test rows, so no fit can see them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.mitigation.training.search import search
from evenhand.scoring.decider import Decider, chance
from evenhand.scoring.encoder import Encoder, Feature
from evenhand.scoring.fitting import families
from evenhand.scoring.fitting.linear import ridge_logistic
from evenhand.scoring.fitting.sample import Fitted, Penalty, Sample
from evenhand.scoring.reading.dataset import Indices, People
from evenhand.settings.models import CompareSettings
from evenhand.stats.intervals import Floats
from evenhand.stats.resampling import deal, plain_auc
from evenhand.stats.selection import cutoff_for_rate, reweighing_weights

# With fewer calibration rows than this, cross-validated scores of the training rows join them.
ENOUGH_TO_CALIBRATE = 2_000
_FLATTEST = 0.01


@dataclass(frozen=True)
class Recipe:
    """A tuned family, and an intervention in how it is fitted."""

    family: str
    reweigh: bool = False
    penalty: float = 0.0
    dropped: tuple[str, ...] = ()


@dataclass(frozen=True)
class TrainedRecipe:
    """A fitted recipe, calibrated and given its threshold."""

    recipe: Recipe
    fitted: Fitted
    terms: NDArray[np.bool_]
    slope: float
    offset: float
    threshold: float
    held_out: Floats
    """The scores of the trainer's `held_out` people, from fits that did not see them."""

    def scores(self, x: Floats) -> Floats:
        return chance(self.slope * self.fitted.margins(x[:, self.terms]) + self.offset)


class FoldTrainer:
    def __init__(
        self,
        features: Sequence[Feature],
        people: People,
        calibrates: NDArray[np.bool_],
        spec: CompareSettings,
        age_feature: str | None,
        stage: str = "",
    ) -> None:
        self.spec, self._features, self._age_feature = spec, features, age_feature
        train, calibration = np.flatnonzero(~calibrates), np.flatnonzero(calibrates)
        self.train = people.take(train)
        self.encoder = Encoder.fit(features, self.train.values)
        self.x, self._calibration_x = (self.encode(people.values[r]) for r in (train, calibration))
        self._cross_fits = len(calibration) < ENOUGH_TO_CALIBRATE
        self.held_out = people.take(np.append(calibration, train[: len(train) * self._cross_fits]))
        self.approval_rate = (
            float(people.good.mean()) if spec.approval_rate == "historical" else spec.approval_rate
        )
        self.families = tuple(dict.fromkeys(spec.family)) or families.SEARCHED
        self.tuned = search(
            self.x,
            self.train.good,
            trials=spec.trials,
            folds=spec.search_folds,
            seed=spec.seed,
            among=self.families,
            owners=self.encoder.owners,
            stage=stage,
        )
        self._built: dict[Recipe, TrainedRecipe] = {}
        self.baseline = self.build(Recipe(self.tuned[0].family))
        if plain_auc(self.baseline.fitted.margins(self.x), self.train.good) < 0.45:
            raise RuntimeError("The fitted model gives higher scores to the bad outcome.")

    def encode(self, values: Floats) -> Floats:
        return self.encoder.encode(self.encoder.renumber(self._features, values))

    def fit(
        self,
        family: str,
        x: Floats,
        good: NDArray[np.bool_],
        weights: Floats | None = None,
        penalty: Penalty | None = None,
        dropped: Sequence[str] = (),
    ) -> Fitted:
        settings = next((tuned.settings for tuned in self.tuned if tuned.family == family), None)
        return families.fit(
            family,
            x,
            good,
            settings=settings,
            seed=self.spec.seed,
            weights=weights,
            penalty=penalty,
            owners=self.encoder.owners[~self.encoder.terms_of(dropped)],
        )

    def build(self, recipe: Recipe) -> TrainedRecipe:
        if recipe not in self._built:
            self._built[recipe] = self._build(recipe)
        return self._built[recipe]

    def decider(self, built: TrainedRecipe) -> Decider:
        scorer = built.fitted.export().rescaled(built.slope, built.offset)
        encoder = self.encoder.without(built.recipe.dropped)
        return Decider(encoder, (scorer,), built.threshold, None, self.spec.seed, self._age_feature)

    def _build(self, recipe: Recipe) -> TrainedRecipe:
        terms = ~self.encoder.terms_of(recipe.dropped)
        x = self.x if terms.all() else self.x[:, terms]
        fitted = self._fit_rows(recipe, x, np.arange(len(x)))
        margins = fitted.margins(self._calibration_x[:, terms])
        if self._cross_fits:
            margins = np.append(margins, self._cross_validated(recipe, x))
        slope, offset = _platt(margins, self.held_out.good)
        held_out = chance(slope * margins + offset)
        return TrainedRecipe(
            recipe, fitted, terms, slope, offset, self._threshold(held_out), held_out
        )

    def _fit_rows(self, recipe: Recipe, x: Floats, rows: Indices) -> Fitted:
        """The intervention is worked out afresh from just the rows that are fitted."""
        people = self.train.take(rows)
        weights = reweighing_weights(people.cells, people.good) if recipe.reweigh else None
        penalty = None
        if recipe.penalty:
            threshold = np.clip(self.baseline.threshold, 0.001, 0.999)
            penalty = Penalty(recipe.penalty, people.groups, np.log(threshold / (1 - threshold)))
        return self.fit(recipe.family, x[rows], people.good, weights, penalty, recipe.dropped)

    def _cross_validated(self, recipe: Recipe, x: Floats) -> Floats:
        random = np.random.default_rng([self.spec.seed, 1])
        hands, margins = deal(self.train.strata, self.spec.search_folds, random), np.empty(len(x))
        for held in (hands == hand for hand in np.unique(hands)):
            margins[held] = self._fit_rows(recipe, x, np.flatnonzero(~held)).margins(x[held])
        return margins

    def _threshold(self, held_out: Floats) -> float:
        if self.approval_rate:
            return float(np.clip(cutoff_for_rate(held_out, self.approval_rate), 0, 1))
        ratio = self.spec.cost_ratio or 1.0
        return ratio / (1 + ratio)


def _platt(margins: Floats, good: NDArray[np.bool_]) -> tuple[float, float]:
    """The slope and offset that turn margins into log-odds. The order is never reversed."""
    spread = max(float(margins.std()), 1e-6)
    sample = Sample((margins / spread)[:, None], good.astype(np.float64), np.ones(len(good)))
    offset, (slope,) = ridge_logistic(sample, 0.1)
    if slope < _FLATTEST:
        return _FLATTEST / spread, sample.log_odds - _FLATTEST * float(margins.mean()) / spread
    return float(slope) / spread, offset
