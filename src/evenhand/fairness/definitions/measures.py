"""The measures behind the fairness definitions: each group against the reference."""

import math
from dataclasses import dataclass, replace

import numpy as np

from evenhand.fairness.comparing.adjustment import pooled_p_values
from evenhand.fairness.comparing.estimates import estimates, or_none
from evenhand.fairness.comparing.shares import Shares
from evenhand.fairness.comparing.verdicts import judge_both_ways
from evenhand.fairness.counting.tally import Confusion, Ints, Tally
from evenhand.fairness.definitions.rates import OUTCOME_RATES, errors
from evenhand.fairness.definitions.scores import ScoreCounts
from evenhand.fairness.records import Gap, GroupResult
from evenhand.results import Estimate
from evenhand.settings.audit import AuditSettings
from evenhand.stats import stratified
from evenhand.stats.intervals import Z95, Z975
from evenhand.stats.significance import bonferroni

PValues = list[float | None]


@dataclass(frozen=True)
class Evidence:
    """What the definitions may draw on. Each measure returns a gap for every group, in order."""

    spec: AuditSettings
    tally: Tally
    groups: tuple[GroupResult, ...]
    reference: int
    scores: ScoreCounts | None

    def p_adjusted(self, shares: Shares, looks: int = 1) -> PValues:
        tests = shares.comparisons(looks)
        return [
            bonferroni(exact.p_value, tests) if exact else None
            for exact in shares.against(self.reference).tests()
        ]

    def shares(self, rate: str) -> Shares:
        return self.tally.shares(OUTCOME_RATES[rate].counts)

    def differences(self, rate: str, z: float = Z95) -> list[Estimate]:
        shares, reason = self.shares(rate), OUTCOME_RATES[rate].undefined
        if not shares.n[self.reference]:
            reason = reason.replace("the group", "the reference group")
        return shares.against(self.reference).differences(reason, z)

    def judged(
        self, found: list[Estimate], p_adjusted: PValues, limits: tuple[float, float]
    ) -> list[Gap]:
        return [
            Gap(g.group, gap, None if gap.value is None else p, judge_both_ways(limits, gap, p))
            for g, gap, p in zip(self.groups, found, p_adjusted, strict=True)
        ]

    def unmeasured(self, reason: str) -> list[Gap]:
        nothing = Estimate.undefined(reason)
        return [Gap(group.group, nothing, None, "not_assessable") for group in self.groups]


def good_outcomes(c: Confusion) -> tuple[Ints, Ints]:
    return c.tp + c.fn, c.tp + c.fn + c.fp + c.tn


def impact_ratio(e: Evidence) -> list[Gap]:
    return [_raw_gap(group, group.ratio(e.spec.focus)) for group in e.groups]


def parity_difference(e: Evidence) -> list[Gap]:
    """The same gap as the ratio's, in other units, and so with the same verdict."""
    return [_raw_gap(group, group.parity_difference) for group in e.groups]


def _raw_gap(g: GroupResult, estimate: Estimate) -> Gap:
    if a := g.adjusted:
        return Gap(g.group, estimate, g.p_adjusted, a.raw_verdict, favored=a.raw_favored)
    return Gap(g.group, estimate, g.p_adjusted, g.verdict, favored=g.favored)


def adjusted_ratio(e: Evidence) -> list[Gap]:
    focus = e.spec.focus
    return [
        Gap(g.group, g.judged.ratio(focus), g.judged.p_adjusted, g.verdict, favored=g.favored)
        for g in e.groups
    ]


def rate_gap(rate: str, e: Evidence) -> list[Gap]:
    return e.judged(e.differences(rate), e.p_adjusted(e.shares(rate)), e.spec.difference_band)


def equalized_odds(e: Evidence) -> list[Gap]:
    # Two 97.5% intervals hold together 95% of the time, and so does the larger gap's.
    larger = list(map(_larger, e.differences("tpr", Z975), e.differences("fpr", Z975)))
    averages = map(_average, e.differences("tpr"), e.differences("fpr"))
    each = [e.p_adjusted(e.shares(rate), looks=2) for rate in ("tpr", "fpr")]
    p_values = [None if a is None or b is None else min(a, b) for a, b in zip(*each, strict=True)]
    low, high = e.spec.difference_band
    return [
        replace(gap, average_odds_difference=average)
        for gap, average in zip(
            e.judged(larger, p_values, (0, min(-low, high))), averages, strict=True
        )
    ]


def _figures(estimate: Estimate) -> tuple[float, float, float] | None:
    value, low, high = estimate.value, estimate.low, estimate.high
    return None if value is None or low is None or high is None else (value, low, high)


def _larger(one: Estimate, other: Estimate) -> Estimate:
    a, b = _figures(one), _figures(other)
    if a is None or b is None:
        return Estimate.undefined(str((other if a else one).reason))
    return Estimate(
        max(abs(a[0]), abs(b[0])), max(0, a[1], -a[2], b[1], -b[2]), max(map(abs, (*a, *b)))
    )


def _average(one: Estimate, other: Estimate) -> Estimate:
    """The two gaps come from different people, so their margins add in squares."""
    a, b = _figures(one), _figures(other)
    if a is None or b is None:
        return Estimate.undefined(str((other if a else one).reason))
    total = a[0] + b[0]
    below, above = (math.hypot(a[end] - a[0], b[end] - b[0]) for end in (1, 2))
    return Estimate(total / 2, (total - below) / 2, (total + above) / 2)


def treatment_equality(e: Evidence) -> list[Gap]:
    shares = e.tally.shares(errors)
    found = shares.against(e.reference).odds_ratios(
        "the group has no false positives, or the reference lacks one kind of error"
    )
    return e.judged(found, e.p_adjusted(shares), e.spec.ratio_band)


def calibration(e: Evidence) -> list[Gap]:
    unshared = "the group and the reference have no known outcomes at like scores"
    if e.scores is None or e.scores.layers is None:
        return e.unmeasured(unshared)
    layers, tests = e.scores.layers, e.tally.shares(good_outcomes).comparisons()
    if e.spec.cluster and layers.by_group.cells is None:
        return e.unmeasured("the scores were not counted by cluster")
    tables, effects = layers.against(e.reference)
    found = estimates(stratified.pooled_difference(tables), unshared, effects)
    p_values = np.minimum(pooled_p_values(tables, effects)[0] * tests, 1)
    gaps = e.judged(found, list(map(or_none, p_values)), e.spec.difference_band)

    # Gaps of opposite sign at low and high scores cancel in that average, so test each band too.
    pairs = layers.entries.pairs(np.arange(len(layers.n)), layers.entries_of(e.reference))
    by_band = zip(pairs.differences(unshared), pairs.tests(), strict=True)
    for at, (estimate, exact) in enumerate(by_band):
        group = layers.group[at]
        p_adjusted = bonferroni(exact.p_value, tests * len(e.scores.limits)) if exact else None
        uneven = judge_both_ways(e.spec.difference_band, estimate, p_adjusted) == "adverse"
        if uneven and gaps[group].verdict != "adverse":
            limits = e.scores.limits[layers.stratum[at]]
            gaps[group] = replace(
                gaps[group], verdict="adverse", p_adjusted=p_adjusted, uneven_band=limits
            )
    return gaps
