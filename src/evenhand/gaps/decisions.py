"""Gaps in decisions, by logit. Each step of the fit is a weighted least squares."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, log_expit

from evenhand.gaps.design import Design
from evenhand.gaps.models import Comparison, Found, Modeled, figures
from evenhand.gaps.persons import Persons
from evenhand.gaps.regression import Fit, Indices, Regression, Sums
from evenhand.gaps.uncertainty import LEAST_ROOM, Figure
from evenhand.settings.gap import GapSettings
from evenhand.stats.intervals import Floats
from evenhand.tables.table import Powers

_MOST_STEPS = 60
_FEW_OF_A_RESULT = 10
# Summing is much quicker in pieces that fit the processor's cache.
_PEOPLE_IN_CACHE, _FEW_CELLS = 8_192, 8
# The error after a step of Newton's is about the square of the step.
_SETTLED, _ROUGHLY = 1e-4, 2e-2
_CERTAIN, _SURE_LOG_ODDS = 1e-4, 16.0


@dataclass(frozen=True)
class Logit:
    """Where the controls decide a result outright, its chance is within a millionth of 0 or 1."""

    log_odds: Floats
    coefficients: Floats
    regression: Regression
    fit: Fit

    def as_reference(self, design: Design, persons: Persons) -> Floats:
        """Each person's chance, had they been in the reference group."""
        assert design.group is not None
        own = self.coefficients[design.group_terms][design.group][persons.cell]
        return np.asarray(expit(self.log_odds - own))


def fit_logits(comparison: Comparison, persons: Persons) -> list[Logit]:
    """One for each step of adding the controls. Each starts from where the last ended."""
    design, steps = comparison.design, comparison.steps()
    stratum, weight = design.stratum[persons.cell], persons.weight * persons.times
    rates = np.bincount(stratum, weight * persons.numbers[:, -1]) / np.bincount(stratum, weight)
    with np.errstate(divide="ignore"):
        start = np.clip(np.log(rates) - np.log1p(-rates), -_SURE_LOG_ODDS, _SURE_LOG_ODDS)
    log_odds, coefficients, logits = start[stratum], np.zeros(design.within.size), []
    for controls in steps:
        terms = comparison.with_controls(controls).kept
        precision = _SETTLED if controls is steps[-1] else _ROUGHLY
        logits.append(logit := _newton(design, persons, terms, log_odds, coefficients, precision))
        log_odds, coefficients = logit.log_odds, logit.coefficients
    return logits


def _newton(
    design: Design,
    persons: Persons,
    terms: list[int],
    log_odds: Floats,
    coefficients: Floats,
    precision: float,
) -> Logit:
    result, weight = persons.numbers[:, -1], persons.weight * persons.times
    numbers, cell, chance = np.array(persons.numbers, order="F"), persons.cell, expit(log_odds)

    def likelihood(at: Floats) -> float:
        return float(weight @ log_expit(np.where(result > 0, at, -at)))

    for _ in range(_MOST_STEPS):
        variance = np.maximum(chance * (1 - chance), 1e-12)
        numbers[:, -1] = (result - chance) / variance
        regression = _regression(design, cell, numbers, weight * variance)
        fit = regression.fit(terms)
        step, size = numbers[:, -1] - regression.residual(fit).at(cell, numbers), 1.0
        if np.abs(step).max() > 3:
            before = likelihood(log_odds)
            while size > 1e-6 and likelihood(log_odds + size * step) < before:
                size /= 2
        log_odds, coefficients = log_odds + size * step, coefficients + size * fit.coefficients
        chance, last = expit(log_odds), chance
        if np.abs(chance - last).max() < precision:
            break
    return Logit(log_odds, coefficients, regression, fit)


def _regression(design: Design, cell: Indices, numbers: Floats, weight: Floats) -> Regression:
    size, width = len(design.cells), numbers.shape[1]
    by_cell, products = np.zeros((width + 1, size)), np.zeros((width, width))
    at_once = max(_PEOPLE_IN_CACHE, size)
    for start in range(0, len(cell), at_once):
        some = slice(start, start + at_once)
        weighted = numbers[some] * weight[some, None]
        by_cell += _by_cell(cell[some], [weight[some], *weighted.T], size)
        products += weighted.T @ numbers[some]
    sums = Sums(by_cell[0], by_cell[1:].T, products)
    return Regression(design.indicators, design.stratum, sums)


def _by_cell(cell: Indices, columns: list[Floats], size: int) -> list[Floats]:
    if size > _FEW_CELLS:
        return [np.bincount(cell, column, size).astype(np.float64) for column in columns]
    # Counting into a few bins is slow, as each addition waits for the one before it.
    members = (cell == np.arange(size)[:, None]).astype(np.float64)
    return [members @ column for column in columns]


def model_decisions(
    comparison: Comparison, persons: Persons, logits: list[Logit], spec: GapSettings
) -> Modeled:
    design, logit = comparison.design, logits[-1]
    assert design.group is not None
    cell, numbers, result = persons.cell, persons.numbers, persons.numbers[:, -1]
    chance, weight = expit(logit.log_odds), persons.weight * persons.times
    sizes = design.by_group(design.summed.weight[design.cells])

    def scaled(
        residual: Floats, regression: Regression, fit: Fit, variance: Floats | int
    ) -> Floats:
        leverage = regression.leverage(fit, with_intercepts=not spec.clusters_are_strata)
        room = 1 - persons.weight * variance * leverage.at(cell, numbers)
        return np.asarray(residual / np.sqrt(np.maximum(room, LEAST_ROOM)))

    raw_left = design.overall.residual(comparison.raw).at(cell, numbers)
    raw_residual = scaled(raw_left, design.overall, comparison.raw, 1)
    residual = scaled(result - chance, logit.regression, logit.fit, chance * (1 - chance))
    gaps = []
    for each in logits:
        expected = each.as_reference(design, persons)
        gaps.append(design.by_group(np.bincount(cell, weight * (result - expected))) / sizes)

    found, clustered = {}, bool(spec.cluster)
    for group in comparison.others:
        is_own = design.group[cell] == group
        raw_pull = persons.weight * comparison.raw_pull(group).at(cell, numbers)
        share = weight * is_own / sizes[group]
        pull = persons.weight * _pull(design, logit, persons, group, share, expected)
        raw_error, error = raw_pull * raw_residual, pull * residual
        informative = pull**2 * chance * (1 - chance)
        powers = [
            _powers(each, persons)
            for each in (raw_error, error, raw_error - error, raw_pull**2, informative)
        ]
        values = comparison.gap(comparison.raw, group), float(gaps[-1][group])
        raw, adjusted, explained = figures(comparison, values, powers, clustered=clustered)
        term, steps = design.group_terms[group], [float(gap[group]) for gap in gaps]
        odds_pull = logit.regression.line(logit.fit.inverse[term]).at(cell, numbers)
        odds_errors = _powers(persons.weight * odds_pull * residual, persons)
        spare = comparison.spare(adjusted=True)
        log_odds = Figure.of(
            logit.coefficients[term], odds_errors, powers[4], spare, clustered=clustered
        )
        certain = int(persons.times[is_own & (np.abs(result - expected) < _CERTAIN)].sum())
        parts = (-np.diff(steps)).tolist()
        found[group] = Found(raw, adjusted, explained, powers[1], steps, parts, log_odds, certain)
        found[group] = _with_floor(comparison, found[group], group, share, expected, chance)
    left = result - expected
    return Modeled(found, np.array([np.bincount(cell, weight * left**power) for power in (1, 2)]))


def _pull(
    design: Design, logit: Logit, persons: Persons, group: int, share: Floats, expected: Floats
) -> Floats:
    """How much each person's result counts in the group's average gap, by the delta method."""
    chance, regression = expit(logit.log_odds), logit.regression
    slope = share * (chance * (1 - chance) - expected * (1 - expected))
    by_cell = np.bincount(persons.cell, slope, len(design.cells))
    by_stratum = np.bincount(design.stratum, by_cell)
    gradient = np.concatenate([design.indicators.T @ by_cell, slope @ persons.numbers])
    gradient -= regression.means.T @ by_stratum
    gradient[design.group_terms[group]] += share @ (expected * (1 - expected))
    line = regression.line(logit.fit.inverse @ gradient)
    offsets = line.offsets + (by_stratum / regression.stratum_weights)[design.stratum]
    return replace(line, offsets=offsets).at(persons.cell, persons.numbers)


def _with_floor(
    comparison: Comparison,
    found: Found,
    group: int,
    share: Floats,
    expected: Floats,
    chance: Floats,
) -> Found:
    """Ten denials in ten show no variation, but are no certainty. So where either group has few of
    a result, the variance is at least what the two groups would have if they were treated alike."""
    design, pair = comparison.design, [group, comparison.reference]
    summed, cells = design.summed, design.cells
    weights, squares, favorable = (
        design.by_group(values[cells])[pair]
        for values in (summed.weight, summed.weight_squares, summed.numbers[:, -1])
    )
    sizes, rates = weights**2 / squares, favorable / weights
    if (sizes * np.minimum(rates, 1 - rates)).min() >= _FEW_OF_A_RESULT:
        return found
    pooled = favorable.sum() / weights.sum()
    alike = expected + (chance - expected) * weights[0] / weights.sum()
    return replace(
        found,
        raw=found.raw.at_least(pooled * (1 - pooled) * (1 / sizes).sum()),
        adjusted=found.adjusted.at_least(share @ (alike * (1 - alike)) * (1 / sizes).sum()),
    )


def _powers(values: Floats, persons: Persons) -> Powers:
    times = persons.times
    if persons.unit is not None:
        alone = persons.unit == 0
        totals = np.bincount(persons.unit, values * times)[1:]
        values, times = (
            np.append(totals, values[alone]),
            np.append(np.ones(len(totals)), times[alone]),
        )
    squares = values * values
    return Powers(*map(float, (times @ values, times @ squares, times @ squares**2, squares.max())))
