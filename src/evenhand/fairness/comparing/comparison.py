"""Comparing every group of one table with its reference."""

from collections.abc import Sequence
from dataclasses import replace

from evenhand.fairness.comparing.estimates import or_none, usable
from evenhand.fairness.comparing.settling import growth_to_settle, with_people_needed
from evenhand.fairness.comparing.verdicts import FOUR_FIFTHS, Pair, RatioBand
from evenhand.fairness.counting.clusters import TOO_FEW_CLUSTERS
from evenhand.fairness.counting.tally import Tally
from evenhand.fairness.definitions.rates import errors_ratios, rates_of
from evenhand.fairness.records import GroupResult, OutcomeCounts, Shortfall, StratumGroup
from evenhand.results import Estimate, Verdict
from evenhand.stats.significance import Exact, bonferroni, pooled_z, two_sided_p

NOBODY_SELECTED = "nobody in the reference group was selected"
NOBODY_TURNED_DOWN = "nobody in the reference group was turned down"


def compare_groups(
    tally: Tally, reference: int, band: RatioBand, pairs: int
) -> tuple[GroupResult, ...]:
    compared = tally.selection.against(reference)
    ratios, denials = compared.ratios(NOBODY_SELECTED), compared.opposite.ratios(NOBODY_TURNED_DOWN)
    differences = compared.differences("the group is empty")
    tests, effects = compared.tests(), usable(compared.effect).tolist()
    errors = errors_ratios(tally)
    groups = []
    for at, (name, rates) in enumerate(zip(tally.grouping.names, rates_of(tally), strict=True)):
        pair = compared[at]
        untested = replace(
            _untested(name, pair.n1, pair.x1, rates, ratios[at]),
            parity_difference=differences[at],
            denial_ratio=denials[at],
            below_four_fifths=None if pair.ratio is None else pair.ratio < FOUR_FIFTHS,
            outcomes=_outcomes(tally, at),
            errors_ratio=errors[at] if errors else None,
        )
        if at == reference:
            groups.append(_as_reference(untested))
        else:
            groups.append(_tested(untested, pair, tests[at], effects[at], band, pairs))
    groups[reference] = replace(groups[reference], verdict=verdict_of_reference(groups))
    return tuple(groups)


def verdict_of_reference(groups: Sequence[GroupResult | StratumGroup]) -> Verdict:
    """A gap is adverse for the side that is behind, even if that is the named reference."""
    return "adverse" if any(group.favored for group in groups) else "reference"


def empty_group(name: tuple[str, ...], rates: Sequence[str]) -> GroupResult:
    nothing = Estimate.undefined("nobody is in this group")
    group = _untested(name, 0, 0, dict.fromkeys(rates, nothing), nothing)
    return replace(group, reason=nothing.reason)


def _untested(
    name: tuple[str, ...], n: int, selected: int, rates: dict[str, Estimate], ratio: Estimate
) -> GroupResult:
    return GroupResult(
        group=name,
        n=n,
        selected=selected,
        rates=rates,
        impact_ratio=ratio,
        parity_difference=ratio,
        denial_ratio=ratio,
        below_four_fifths=None,
        z=None,
        z_p_value=None,
        p_value=None,
        mid_p_value=None,
        p_adjusted=None,
        shortfall=None,
        flip_flop=None,
        verdict="not_assessable",
    )


def _as_reference(group: GroupResult) -> GroupResult:
    return replace(
        group,
        impact_ratio=without_error(group.impact_ratio),
        parity_difference=without_error(group.parity_difference),
        denial_ratio=without_error(group.denial_ratio),
    )


def without_error(estimate: Estimate) -> Estimate:
    """Against itself a group has no sampling error."""
    return replace(estimate, low=estimate.value, high=estimate.value)


def _tested(
    group: GroupResult, pair: Pair, exact: Exact | None, effect: float, band: RatioBand, pairs: int
) -> GroupResult:
    x1, n1, x2, n2 = pair.x1, pair.n1, pair.x2, pair.n2
    shortfall = Shortfall(pooled=n1 * (x1 + x2) / (n1 + n2) - x1, parity=n1 * x2 / n2 - x1)
    if exact is None:
        return replace(group, shortfall=shortfall, reason=TOO_FEW_CLUSTERS)
    z = pooled_z(x1, n1, x2, n2) / effect**0.5
    p_adjusted, bounds = bonferroni(exact.p_value, pairs), group.ratio(band.focus)
    ratio = pair.counting(band.focus).ratio_or_infinity
    verdict, favored = band.judge_group(ratio, bounds, p_adjusted)
    group = replace(
        group,
        z=or_none(z),
        z_p_value=or_none(two_sided_p(z)),
        p_value=exact.p_value,
        mid_p_value=exact.mid_p_value,
        p_adjusted=p_adjusted,
        shortfall=shortfall,
        flip_flop=pair.flips,
        verdict=verdict,
        favored=favored,
        reason=bounds.reason if verdict == "not_assessable" else None,
    )
    if verdict != "inconclusive":
        return group
    return with_people_needed(group, n2, growth_to_settle(pair, band, pairs, effect), (n1, n2))


def _outcomes(tally: Tally, at: int) -> OutcomeCounts | None:
    if (c := tally.confusion) is None:
        return None
    tp, fp, fn, tn = (int(counts[at]) for counts in (c.tp, c.fp, c.fn, c.tn))
    return OutcomeCounts(tp, fp, fn, tn, unknown=int(tally.n[at]) - tp - fp - fn - tn)
