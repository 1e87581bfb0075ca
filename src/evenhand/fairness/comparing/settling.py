"""Roughly how many people would settle an inconclusive gap, if the rates stayed as they are.

A z statistic grows with the square root of the sample, which gives a factor to scale by.
"""

import math
from dataclasses import replace
from statistics import NormalDist

from evenhand.fairness.comparing.verdicts import ALPHA, Pair, Ratio, RatioBand, exactly
from evenhand.fairness.records import GroupResult, MorePeople
from evenhand.results import Estimate
from evenhand.stats.intervals import Z95, as_floats, ratio_score
from evenhand.stats.significance import pooled_z

_MOST_PEOPLE_WORTH_NAMING = 10**9
_LEAST_GROWTH = 1.1


def growth_to_settle(pair: Pair, band: RatioBand, tests: int, effect: float = 1) -> float | None:
    pair = pair.counting(band.focus)
    ratio = pair.ratio_or_infinity
    if ratio is None or ratio == band.limit(ratio):
        return None
    if band.excludes(ratio):
        factor = (_critical_z(tests) / pooled_z(pair.x1, pair.n1, pair.x2, pair.n2)) ** 2
        # Fisher's test behaves like z with a continuity correction; this is Fleiss's allowance.
        slack = (1 / pair.n1 + 1 / pair.n2) / abs(pair.x1 / pair.n1 - pair.x2 / pair.n2)
        return effect * factor * (1 + math.sqrt(1 + 2 * slack / factor)) ** 2 / 4
    x1, n1, x2, n2 = as_floats(pair.x1, pair.n1, pair.x2, pair.n2)
    return effect * (Z95 / float(ratio_score(x1, n1, x2, n2, float(band.limit(ratio)))[0])) ** 2


def growth_to_settle_adjusted(
    ratio: Ratio | None, bounds: Estimate, p_value: float | None, band: RatioBand, tests: int
) -> float | None:
    if ratio is None or exactly(ratio) == band.limit(ratio):
        return None
    if band.excludes(ratio):
        if not p_value or p_value > 0.999:
            return None
        return (_critical_z(tests) / NormalDist().inv_cdf(p_value / 2)) ** 2
    end = bounds.low if band.is_floor(ratio) else bounds.high
    if not (end and ratio):
        return None
    return (math.log(ratio / end) / math.log(ratio / band.limit(ratio))) ** 2


def with_people_needed(
    group: GroupResult, reference_n: int, growth: float | None, compared: tuple[float, float]
) -> GroupResult:
    """`compared` has the people of the group and of the reference that the gap rests on."""
    present = group.n + reference_n
    if growth is None or not growth * present < _MOST_PEOPLE_WORTH_NAMING:
        return replace(group, people_needed=None, more_people=None)
    growth = max(growth, _LEAST_GROWTH)
    more = [(growth - 1) * n for n in (group.n, reference_n)]

    # The smaller side supplies most of the variance, so more of it alone may be enough.
    smaller = int(compared[1] < compared[0])
    share = 1 - compared[smaller] / sum(compared)
    if (room := 1 / growth - (1 - share)) > 0:
        alone = (share / room - 1) * (group.n, reference_n)[smaller]
        if alone < 0.8 * sum(more):
            more = [0, alone] if smaller else [alone, 0]
    return replace(
        group,
        people_needed=_round_up(growth * present),
        more_people=MorePeople(*map(_round_up, more)),
    )


def _critical_z(tests: int) -> float:
    return NormalDist().inv_cdf(1 - ALPHA / 2 / tests)


def _round_up(people: float) -> int:
    """To two significant figures, as befits a rough figure."""
    step: int = 10 ** max(0, len(str(int(people))) - 2)
    return math.ceil(people / step) * step
