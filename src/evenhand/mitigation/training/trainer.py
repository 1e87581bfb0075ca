"""Fitting within one fold. A trainer is never given the test rows, so no fit can see them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.mitigation.training.search import search
from evenhand.scoring.decider import Decider, chance
from evenhand.scoring.encoder import Encoder, Feature
from evenhand.scoring.fitting import families, frontier
from evenhand.scoring.fitting.linear import ridge_logistic
from evenhand.scoring.fitting.sample import Fitted, Penalty, Sample, Settings
from evenhand.scoring.reading.dataset import People
from evenhand.settings.compare import CompareSettings
from evenhand.stats.intervals import Floats
from evenhand.stats.resampling import deal, plain_auc
from evenhand.stats.selection import cutoff_for_rate, reweighing_weights

# With fewer calibration rows than this, cross-validated scores of the training rows join them.
ENOUGH_TO_CALIBRATE = 2_000
_FLATTEST = 0.01
_NO_HAND = -1
STRENGTHS = (1, 3, 10, 20, 50, 200)
_STRONGER = (1_000, 10_000, 100_000)


@dataclass(frozen=True)
class Recipe:
    """A tuned family, and an intervention in how it is fitted."""

    family: str
    reweigh: bool = False
    penalty: float = 0.0
    step: int = 0
    """In place of a strength: how far a penalty takes it to parity, out of `frontier.STEPS`."""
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
        incumbent_scores: Floats | None = None,
    ) -> None:
        self.spec, self._features, self._age_feature = spec, features, age_feature
        train, calibration = np.flatnonzero(~calibrates), np.flatnonzero(calibrates)
        self.train = people.take(train)
        self.encoder = Encoder.fit(features, self.train.values)
        self.x, self._calibration_x = (self.encode(people.values[r]) for r in (train, calibration))
        self._cross_fits = len(calibration) < ENOUGH_TO_CALIBRATE
        held_out = np.append(calibration, train[: len(train) * self._cross_fits])
        self.held_out = people.take(held_out)
        self.incumbent_held_out = None if incumbent_scores is None else incumbent_scores[held_out]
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
        random = np.random.default_rng([spec.seed, 1])
        self._hands = deal(self.train.strata, spec.search_folds, random)
        self._fits: dict[tuple[Recipe, int], Fitted] = {}
        self._steps: dict[tuple[str, int], list[Fitted]] = {}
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
        return families.fit(
            family,
            x,
            good,
            settings=self._settings(family),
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
        fitted = self._fit_without(_NO_HAND, recipe, x)
        margins = fitted.margins(self._calibration_x[:, terms])
        if self._cross_fits:
            crossed = np.empty(len(x))
            for hand in np.unique(self._hands).tolist():
                held = self._hands == hand
                crossed[held] = self._fit_without(hand, recipe, x).margins(x[held])
            margins = np.append(margins, crossed)
        slope, offset = platt(margins, self.held_out.good)
        held_out = chance(slope * margins + offset)
        return TrainedRecipe(
            recipe, fitted, terms, slope, offset, self._threshold(held_out), held_out
        )

    def _fit_without(self, hand: int, recipe: Recipe, x: Floats) -> Fitted:
        """The intervention is worked out afresh from just the rows that are fitted."""
        if recipe.step:
            if (recipe.family, hand) not in self._steps:
                self._steps[recipe.family, hand] = self._trace(hand, recipe.family)
            return self._steps[recipe.family, hand][recipe.step - 1]
        if (recipe, hand) not in self._fits:
            rows = np.flatnonzero(self._hands != hand)
            people = self.train.take(rows)
            weights = reweighing_weights(people.cells, people.good) if recipe.reweigh else None
            penalty = None
            if recipe.penalty:
                threshold = np.clip(self.baseline.threshold, 0.001, 0.999)
                cutoff = np.log(threshold / (1 - threshold))
                penalty = Penalty(recipe.penalty, people.groups, cutoff)
            self._fits[recipe, hand] = self.fit(
                recipe.family, x[rows], people.good, weights, penalty, recipe.dropped
            )
        return self._fits[recipe, hand]

    def _trace(self, hand: int, family: str) -> list[Fitted]:
        """A fit for each step to parity. The penalty rises no further than the last one needs."""

        def refit(strength: float) -> Fitted:
            return self._fit_without(hand, Recipe(family, penalty=strength), self.x)

        def path() -> frontier.Path:
            if family != "boosting":
                yield from tracer.through(map(refit, (*STRENGTHS, *_STRONGER)))
                return
            yield from tracer.through(map(refit, STRENGTHS))
            last = self.build(Recipe(family, penalty=STRENGTHS[-1]))
            start = refit(STRENGTHS[-1]).rescaled(last.slope, last.offset)
            settings = {**families.FAMILIES[family].usual, **self._settings(family)}
            yield from tracer.adding_trees(start, settings, self.spec.seed)

        rows, baseline = self._hands != hand, self.baseline
        groups = tuple(codes[rows] for codes in self.train.groups)
        gap = frontier.Gap(groups, float((baseline.held_out >= baseline.threshold).mean()))
        tracer = frontier.Tracer(refit(0), self.x[rows], gap)
        return tracer.steps(path())

    def _settings(self, family: str) -> Settings:
        return next((tuned.settings for tuned in self.tuned if tuned.family == family), {})

    def _threshold(self, held_out: Floats) -> float:
        if self.approval_rate:
            return float(np.clip(cutoff_for_rate(held_out, self.approval_rate), 0, 1))
        return self.break_even

    @property
    def break_even(self) -> float:
        """The chance of the good outcome at which approving costs as much as declining."""
        ratio = self.spec.cost_ratio or 1.0
        return ratio / (1 + ratio)


def platt(margins: Floats, good: NDArray[np.bool_]) -> tuple[float, float]:
    """The slope and offset that turn margins into log-odds. The order is never reversed."""
    spread = max(float(margins.std()), 1e-6)
    sample = Sample((margins / spread)[:, None], good.astype(np.float64), np.ones(len(good)))
    offset, (slope,) = ridge_logistic(sample, 0.1)
    if slope < _FLATTEST:
        return _FLATTEST / spread, sample.log_odds - _FLATTEST * float(margins.mean()) / spread
    return float(slope) / spread, offset
