"""Like for like: each group against the reference, within strata."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from evenhand.fairness.comparing.comparison import verdict_of_reference
from evenhand.fairness.comparing.estimates import estimates, or_none
from evenhand.fairness.comparing.reference import Eligibility
from evenhand.fairness.comparing.settling import growth_to_settle_adjusted, with_people_needed
from evenhand.fairness.comparing.verdicts import ALPHA, Focus, RatioBand, is_significant
from evenhand.fairness.counting.clusters import TOO_FEW_CLUSTERS
from evenhand.fairness.counting.strata import Layers
from evenhand.fairness.records import Adjusted, BreslowDay, GroupResult
from evenhand.results import Estimate, Verdict
from evenhand.stats import pooled_exact, stratified
from evenhand.stats.intervals import Floats
from evenhand.stats.multiplicity import least_p
from evenhand.stats.significance import bonferroni
from evenhand.stats.stratified import Tables

_APART = Estimate.undefined("the group shares no stratum with the reference")
_NOBODY = "nobody of the reference was {} in shared strata"


def best_adjusted_rate(layers: Layers, eligibility: Eligibility, focus: Focus = "favorable") -> int:
    """Only people who share a stratum with another group say anything about the order."""
    shared = layers.shared
    group, x, n = layers.group[shared], layers.counting(focus).x[shared], layers.n[shared]
    rates = np.zeros(layers.groups)
    if shared.any():
        rates = stratified.relative_rates(layers.stratum[shared], group, x, n, layers.groups)
    merit = np.round(rates if focus == "favorable" else -rates, 6).tolist()
    sizes = dict(enumerate(np.bincount(group, n, layers.groups).astype(np.int64).tolist()))
    return max(eligibility.pool(sizes), key=lambda at: (sizes[at] > 0, merit[at], sizes[at]))


def pooled_p_values(tables: Tables, effects: Floats) -> tuple[Floats, Floats]:
    """The p-values to judge by, and the exact ones. An exact test needs independent rows."""
    exact = pooled_exact.exact_p_values(tables.only(effects[tables.owner] == 1))
    use_exact = (pooled_exact.small_pools(tables) > 0) & ~np.isnan(exact)
    p_values = np.where(use_exact, exact, stratified.mantel_haenszel(tables).p_value)
    return np.where(np.isnan(effects), np.nan, p_values), exact


def adjust(
    groups: tuple[GroupResult, ...],
    layers: Layers,
    reference: int,
    band: RatioBand,
    tests: int,
    steps: int = 1,
) -> tuple[tuple[GroupResult, ...], bool]:
    """The groups with their adjusted figures and verdicts, and whether the strata disagree."""
    tables, effects = layers.against(reference)
    testable = pooled_exact.least_p_values(tables) < ALPHA / tests
    tests += steps * int((testable & ~_testable_raw(groups, reference, tests)).sum())
    ratios, denials = (
        estimates(stratified.pooled_ratio(counts), _NOBODY.format(result), effects)
        for counts, result in ((tables, "selected"), (tables.opposite, "turned down"))
    )
    odds, test = stratified.pooled_odds_ratio(tables), stratified.mantel_haenszel(tables)
    p_values, exact = pooled_p_values(tables, effects)
    sameness, oddest = stratified.breslow_day(tables)
    compared, references = tables.total(tables.n1), tables.total(tables.n2)
    compared[reference] = layers.n[layers.shared & (layers.group == reference)].sum()
    ratios[reference] = denials[reference] = Estimate(1.0, 1.0, 1.0)
    in_focus = tables.total((tables if band.focus == "favorable" else tables.opposite).x1)

    adjusted = []
    for at, group in enumerate(groups):
        p_value = or_none(p_values[at])
        breslow_day = None
        if sameness.degrees[at] > 0 and p_value is not None:
            statistic, degrees, p_same = (float(column[at]) for column in sameness)
            breslow_day = BreslowDay(statistic, int(degrees), p_same)
        figures = Adjusted(
            impact_ratio=ratios[at] if compared[at] else _APART,
            denial_ratio=denials[at] if compared[at] else _APART,
            odds_ratio=or_none(odds[at]),
            chi_square=None if p_value is None else or_none(test.statistic[at]),
            p_value=p_value,
            exact_p_value=or_none(exact[at]),
            p_adjusted=None if p_value is None else bonferroni(p_value, tests),
            breslow_day=breslow_day,
            compared=int(compared[at]),
            not_compared=group.n - int(compared[at]),
            raw_verdict=group.verdict,
            raw_favored=group.favored,
            change=None,
        )
        bounds = figures.ratio(band.focus)
        ratio = math.inf if bounds.value is None and in_focus[at] else bounds.value
        verdict, favored = band.judge_group(ratio, bounds, figures.p_adjusted)
        growth = reason = None
        if verdict == "inconclusive":
            growth = growth_to_settle_adjusted(ratio, bounds, p_value, band, tests)
        elif verdict == "not_assessable" and at != reference:
            reason = TOO_FEW_CLUSTERS if np.isnan(effects[at]) else bounds.reason
        figures = replace(figures, change=_change(group, figures, verdict, band.focus))
        judged = replace(group, adjusted=figures, verdict=verdict, favored=favored, reason=reason)
        sides = float(compared[at]), float(references[at])
        adjusted.append(with_people_needed(judged, groups[reference].n, growth, sides))
    adjusted[reference] = replace(adjusted[reference], verdict=verdict_of_reference(adjusted))

    unlike = np.fmin(sameness.p_value, oddest)[~np.isnan(effects)]
    return tuple(adjusted), bool((unlike * max(testable.sum(), 1) < ALPHA).any())


def _testable_raw(groups: tuple[GroupResult, ...], reference: int, tests: int) -> NDArray[np.bool_]:
    """The groups whose pair with the reference the correction already counts."""
    x, n = [group.selected for group in groups], [group.n for group in groups]
    return least_p(x, n, x[reference], n[reference]) < ALPHA / tests


def _change(
    raw: GroupResult, adjusted: Adjusted, verdict: Verdict, focus: Focus
) -> Literal["removed", "reversed", "revealed", "narrowed"] | None:
    first, second = raw.ratio(focus).value, adjusted.ratio(focus).value
    if first is None or second is None or adjusted.p_adjusted is None:
        return None
    before, after = (math.log(max(value, 1e-9)) for value in (first, second))
    was_real, is_real = is_significant(raw.p_adjusted), is_significant(adjusted.p_adjusted)
    if is_real and before * after < 0:
        return "reversed"
    if is_real and not was_real:
        return "revealed"
    # A gap that only lost significance, because fewer people are compared, has not gone away.
    if was_real and not is_real and after / before < 0.5:
        return "removed"
    if raw.verdict == "adverse" and verdict == "clear":
        return "narrowed"
    return None
