"""Fitting a reference model, and measuring it on rows that it has not seen."""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from evenhand._extras import require, unavailable
from evenhand.attribution.expected import with_uncertainty
from evenhand.attribution.reference import trees
from evenhand.attribution.reference.collinearity import Leak, leaks, undetermined
from evenhand.attribution.reference.features import Feature, matrix, owners
from evenhand.attribution.reference.model import ReferenceModel, attribute
from evenhand.attribution.target import Target, piled_limits
from evenhand.errors import DataError, quoted
from evenhand.results import Estimate
from evenhand.settings.explain import ExplainSettings
from evenhand.stats.intervals import Z95, Floats
from evenhand.stats.regression import Basis, Regression, censored_least_squares, logistic
from evenhand.stats.scores import auc

logger = logging.getLogger(__name__)

GOOD_R_SQUARED, GOOD_AUC = 0.7, 0.85
TREES_MUST_CUT_ERROR_TO = 0.8
FEWEST_FOR_TREES = 500
MAX_TERMS = 1_000
_FOLDS, _FOLD_UP_TO = 5, 2_000
_MOST_TO_COMPARE, _MOST_FOR_TREES, _MOST_VALUES = 25_000, 100_000, 20_000_000
_SAVED_SETTINGS = {
    "decision", "favorable", "unfavorable", "score", "cutoff", "lower_is_better", "recode",
    "builtin_recodes", "wording", "watch_above", "flag_above",
}  # fmt: skip

Index = NDArray[np.intp]


@dataclass(frozen=True, slots=True)
class Fit:
    """How well the model imitates the scorer, on rows that it was not fitted to."""

    model: Literal["linear", "trees"]
    metric: Literal["r_squared", "auc"]
    held_out: Estimate
    rmse: float | None
    rows: int
    trustworthy: bool


@dataclass(frozen=True)
class Fitted:
    model: ReferenceModel
    fit: Fit
    leaks: tuple[Leak, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Problem:
    features: tuple[Feature, ...]
    values: Sequence[Floats]
    target: Target
    spec: ExplainSettings

    def fit(self, usable: Index) -> Fitted:
        terms = len(owners(self.features))
        self._check(usable, terms)
        rows = np.random.default_rng(self.spec.seed).permutation(usable)
        limits = piled_limits(self.target.values[usable]) if self.spec.score else (None, None)
        notes = []

        logger.info("Fitting the reference model")
        fitted_on = np.sort(rows[: _MOST_VALUES // terms])
        if len(fitted_on) < len(rows):
            notes.append(f"The model was fitted to a random {len(fitted_on):,} of the rows.")
        linear, basis = self._linear(fitted_on, limits)
        reasons, joint = undetermined(self.features, basis)
        undefined = {
            name: Estimate.undefined(reasons[term])
            for term, name in enumerate(linear.weights or ())
            if term in reasons
        }
        linear = replace(linear, joint=joint, weights={**(linear.weights or {}), **undefined})

        def plain(training: Index) -> ReferenceModel:
            return self._linear(training, limits)[0]

        trial = rows[:_MOST_TO_COMPARE]
        model, (fit, loss) = linear, self._held_out(plain, trial)
        tries_trees = self._tries_trees(len(rows), fit)
        if tries_trees and (problem := unavailable("lightgbm", "models")):
            notes.append(f"Only a linear model was tried, since trees need {problem}")
        elif tries_trees:
            logger.info("Trying trees")
            with_trees, tree_loss = self._held_out(lambda t: self._boosted(plain(t), t), trial)
            if self.spec.model == "trees" or tree_loss < TREES_MUST_CUT_ERROR_TO * loss:
                model, fit = self._boosted(linear, rows[:_MOST_FOR_TREES]), with_trees
        if model.unit == "log-odds":
            learned_from = fitted_on if model is linear else rows[:_MOST_FOR_TREES]
            model = with_uncertainty(model, self.values, learned_from)
        return Fitted(model, fit, leaks(self.features, basis, len(fitted_on)), tuple(notes))

    def _check(self, usable: Index, terms: int) -> None:
        if terms > MAX_TERMS:
            raise DataError(f"The features need {terms:,} weights; the limit is {MAX_TERMS:,}.")
        needed = FEWEST_FOR_TREES if self.spec.model == "trees" else 2 * terms + 5
        if len(usable) < needed:
            raise DataError(
                f"This model needs at least {needed:,} rows with a result and every merit value, "
                f"and the data have {len(usable):,}. Add rows, or name fewer features."
            )
        if np.ptp(self.target.values[usable]) == 0:
            raise DataError(
                f"Column {quoted(self.target.rule.column)} is the same for everyone, so there is "
                "nothing to explain."
            )
        if self.spec.model == "trees":
            require("lightgbm", "models")

    def _tries_trees(self, rows: int, linear: Fit) -> bool:
        if self.spec.model != "auto":
            return self.spec.model == "trees"
        return rows >= FEWEST_FOR_TREES and (linear.held_out.value or 0) < 0.9999

    def _linear(
        self, rows: Index, limits: tuple[float | None, float | None]
    ) -> tuple[ReferenceModel, Basis]:
        x, y = matrix(self.features, self.values, rows), self.target.values[rows]
        basis = Basis.of(x)
        if self.spec.score:
            fitted = censored_least_squares(x, y, basis, *limits)
            reach = float(stdtrit(max(len(y) - x.shape[1] - 1, 1), 0.975))
        else:
            fitted, reach = logistic(x, y, basis), Z95
        names = [term for feature in self.features for term in feature.terms]
        model = ReferenceModel(
            settings={k: v for k, v in self.spec.to_dict().items() if k in _SAVED_SETTINGS},
            unit="points" if self.spec.score else "log-odds",
            features=self.features,
            intercept=float(fitted.coefficients[0]),
            coefficients=tuple(fitted.coefficients[1:].tolist()),
            weights=dict(zip(names, _estimates(fitted, reach), strict=True)),
            limits=limits,
            noise=fitted.noise,
            spread=float(y.std()) if self.spec.score else 1.0,
        )
        return model, basis

    def _boosted(self, linear: ReferenceModel, rows: Index) -> ReferenceModel:
        """Trees on top of the linear model, which keeps it sensible out at the neutral person."""
        x, y = matrix(self.features, self.values, rows), self.target.values[rows]
        start = linear.intercept + x @ np.array(linear.coefficients)
        limits = linear.limits if self.spec.score else None
        model = replace(
            linear, leaves=trees.boost(x, y, start, limits, self.spec.seed), weights=None
        )
        errors = (y[:5000] - self._output(model, rows[:5000]))[
            ~np.isin(y[:5000], np.array(linear.limits, float))
        ]
        return (
            replace(model, noise=float(errors.std())) if self.spec.score and len(errors) else model
        )

    def _output(self, model: ReferenceModel, rows: Index) -> Floats:
        return attribute(model, [own[rows] for own in self.values]).output

    def _held_out(self, fit: Callable[[Index], ReferenceModel], rows: Index) -> tuple[Fit, float]:
        """Each fifth in turn when rows are few; otherwise one fifth is plenty."""
        folds = np.array_split(rows, _FOLDS)[: _FOLDS if len(rows) <= _FOLD_UP_TO else 1]
        outputs = []
        for fold in folds:
            model = fit(rows[~np.isin(rows, fold)])
            outputs.append(self._output(model, fold))
        return measure(model, self.target.values[np.concatenate(folds)], np.concatenate(outputs))


def _estimates(fitted: Regression, reach: float) -> list[Estimate]:
    return [
        Estimate(
            weight,
            None,
            None,
            "a rule separates the decisions exactly, so only ratios of weights are known",
        )
        if math.isnan(error)
        else Estimate(weight, weight - reach * error, weight + reach * error)
        for weight, error in zip(
            fitted.coefficients[1:].tolist(), fitted.errors[1:].tolist(), strict=True
        )
    ]


def measure(model: ReferenceModel, actual: Floats, output: Floats) -> tuple[Fit, float]:
    """The fit of these outputs, and their mean loss."""
    family: Literal["linear", "trees"] = "linear" if model.weights is not None else "trees"
    if model.unit == "log-odds":
        _, rank = np.unique(output, return_inverse=True)
        found = auc(*(np.bincount(rank, side).astype(np.float64) for side in (actual, 1 - actual)))
        value = Estimate(*found) if found else Estimate.undefined("all have the same decision")
        fit = Fit(family, "auc", value, None, len(actual), (value.value or 0) >= GOOD_AUC)
        return fit, float(np.sum(np.logaddexp(0, output) - actual * output) / max(len(actual), 1))

    if len(actual) < 3 or np.ptp(actual) == 0:
        few = Estimate.undefined("there are too few different scores to measure it on")
        return Fit(family, "r_squared", few, None, len(actual), trustworthy=False), math.inf
    errors, spread = (actual - np.clip(output, *model.limits)) ** 2, (actual - actual.mean()) ** 2
    unexplained = float(errors.mean() / spread.mean())
    # The delta method, on the log of the unexplained share.
    wobble = np.std(errors / max(errors.mean(), 1e-300) - spread / spread.mean(), ddof=1)
    margin = math.exp(Z95 * wobble / math.sqrt(len(actual)))
    value = Estimate(1 - unexplained, 1 - unexplained * margin, 1 - unexplained / margin)
    loss = float(errors.mean())
    return Fit(
        family, "r_squared", value, math.sqrt(loss), len(actual), 1 - unexplained >= GOOD_R_SQUARED
    ), loss
