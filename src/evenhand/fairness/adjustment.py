"""Like for like: each group against the reference, within strata."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from evenhand.fairness.estimates import estimates, or_none
from evenhand.fairness.records import Adjusted, BreslowDay, GroupResult
from evenhand.fairness.reference import Eligibility
from evenhand.fairness.strata import Layers
from evenhand.fairness.verdicts import ALPHA, RatioBand, is_significant, people_to_settle_adjusted
from evenhand.results import Estimate, Verdict
from evenhand.stats import stratified
from evenhand.stats.significance import bonferroni


def best_adjusted_rate(layers: Layers, eligibility: Eligibility) -> int:
    """Only people who share a stratum with another group say anything about the order."""
    shared = layers.shared
    group, n = layers.group[shared], layers.n[shared]
    rates = np.zeros(layers.groups)
    if shared.any():
        rates = stratified.relative_rates(
            layers.stratum[shared], group, layers.x[shared], n, layers.groups
        )
    sizes = dict(enumerate(np.bincount(group, n, layers.groups).astype(np.int64).tolist()))
    return max(eligibility.pool(sizes), key=lambda at: (round(float(rates[at]), 6), sizes[at]))


def adjust(
    groups: tuple[GroupResult, ...], layers: Layers, reference: int, band: RatioBand, tests: int
) -> tuple[tuple[GroupResult, ...], bool]:
    """The groups with their adjusted figures and verdicts, and whether the strata disagree."""
    tables = layers.against(reference)
    ratios = estimates(
        stratified.pooled_ratio(tables), "nobody of the reference was selected in shared strata"
    )
    denials = estimates(
        stratified.pooled_ratio(
            replace(tables, x1=tables.n1 - tables.x1, x2=tables.n2 - tables.x2)
        ),
        "nobody of the reference was turned down in shared strata",
    )
    odds, test = stratified.pooled_odds_ratio(tables), stratified.mantel_haenszel(tables)
    sameness, oddest = stratified.breslow_day(tables)
    compared, both = tables.total(tables.n1), tables.total(tables.n1 + tables.n2)
    compared[reference] = layers.n[layers.shared & (layers.group == reference)].sum()
    ratios[reference] = denials[reference] = Estimate(1.0, 1.0, 1.0)

    adjusted = []
    for at, group in enumerate(groups):
        ratio = ratios[at]
        if not compared[at]:
            ratio = Estimate.undefined("the group shares no stratum with the reference")
        p_value, chi_square = or_none(test.p_value[at]), or_none(test.statistic[at])
        p_adjusted = None if p_value is None else bonferroni(p_value, tests)
        verdict = "reference" if at == reference else band.judge(ratio.value, ratio, p_adjusted)
        breslow_day = None
        if sameness.degrees[at] > 0:
            statistic, degrees, p_same = (float(column[at]) for column in sameness)
            breslow_day = BreslowDay(statistic, int(degrees), p_same)
        figures = Adjusted(
            impact_ratio=ratio,
            denial_ratio=denials[at],
            odds_ratio=or_none(odds[at]),
            chi_square=chi_square,
            p_value=p_value,
            p_adjusted=p_adjusted,
            breslow_day=breslow_day,
            compared=int(compared[at]),
            not_compared=group.n - int(compared[at]),
            raw_verdict=group.verdict,
            change=_change(group, ratio, p_adjusted, verdict),
        )
        needed = None
        if verdict == "inconclusive":
            needed = people_to_settle_adjusted(ratio, chi_square, int(both[at]), band, tests)
        adjusted.append(replace(group, adjusted=figures, verdict=verdict, people_needed=needed))

    disagree = (np.fmin(sameness.p_value, oddest) * max(len(groups) - 1, 1) < ALPHA).any()
    return tuple(adjusted), bool(disagree)


def _change(
    raw: GroupResult, ratio: Estimate, p_adjusted: float | None, verdict: Verdict
) -> Literal["removed", "reversed", "revealed", "narrowed"] | None:
    if ratio.value is None or raw.impact_ratio.value is None:
        return None
    before, after = (math.log(max(value, 1e-9)) for value in (raw.impact_ratio.value, ratio.value))
    was_real, is_real = is_significant(raw.p_adjusted), is_significant(p_adjusted)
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
