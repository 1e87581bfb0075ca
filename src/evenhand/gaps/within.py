"""Each stratum's own gap: how its groups differ in what the controls leave unexplained."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evenhand.fairness.comparing.verdicts import is_significant
from evenhand.gaps.judging import FEWEST_PEOPLE, Judge
from evenhand.gaps.models import Comparison, Modeled
from evenhand.gaps.records import GroupGap, Measure, StratumGap
from evenhand.gaps.uncertainty import Figure
from evenhand.results import Estimate

LISTED = 100
# No gap under this many standard errors survives a correction for over LISTED strata.
_WORTH_TESTING = 3


@np.errstate(divide="ignore", invalid="ignore")
def own_gaps(
    comparison: Comparison,
    modeled: Modeled,
    judge: Judge,
    groups: Sequence[GroupGap],
    measure: Measure,
    *,
    clustered: bool,
) -> tuple[StratumGap, ...] | None:
    """By Welch's test, corrected for the strata in which both groups have enough people."""
    design, reference = comparison.design, comparison.reference
    summed, cells = design.summed, design.cells
    if summed.strata is None or design.group is None:
        return None
    shape = (len(summed.strata.members), len(design.names))
    place = np.ravel_multi_index((summed.strata.codes[cells], design.group), shape)
    n, weight, squares, total, total_square = (
        np.bincount(place, values, shape[0] * shape[1]).reshape(shape)
        for values in (
            summed.people[cells],
            summed.weight[cells],
            summed.weight_squares[cells],
            *modeled.left,
        )
    )
    size, mean = weight**2 / squares, total / weight
    spread = np.maximum(total_square / weight - mean**2, 0)
    gap = mean - mean[:, [reference]]
    own = spread / (size - 1)
    if measure.unit == "share":
        # Five denials in five show no variation, so both groups' results are pooled as well.
        share = size / (size + size[:, [reference]])
        pooled = (
            share * spread + (1 - share) * spread[:, [reference]] + share * (1 - share) * gap**2
        )
        floor = pooled * (1 / size + 1 / size[:, [reference]])
    else:
        floor = np.zeros(shape)
    variance = own + own[:, [reference]]
    degrees = variance**2 / (own**2 / (size - 1) + (own**2 / (size - 1))[:, [reference]])
    degrees = np.where(variance > 0, degrees, size + size[:, [reference]] - 2)
    variance = np.maximum(variance, floor)
    gap[np.abs(gap) < comparison.rounding] = 0

    is_judged = np.array(
        [g.verdict != "reference" and g.adjusted.value is not None for g in groups]
    )
    strata, members = np.nonzero(is_judged & (np.minimum(n, n[:, [reference]]) >= FEWEST_PEOPLE))
    judge = replace(judge, tests=judge.tests * len(set(strata)))
    listed = []
    for rank, at in enumerate(np.argsort(-n[strata, members], kind="stable")):
        cell = strata[at], members[at]
        if rank >= LISTED and (clustered or gap[cell] ** 2 <= _WORTH_TESTING**2 * variance[cell]):
            continue
        figure = Figure(float(gap[cell]), float(variance[cell]), float(degrees[cell]))
        names = summed.strata.name_of(cell[0]), (design.names[cell[1]],)
        sizes = int(n[cell]), int(n[cell[0], reference])
        if clustered or not figure.is_usable:
            bare = Estimate(figure.estimate.value, None, None, "one stratum holds too few clusters")
            listed.append(StratumGap(*names, *sizes, bare, None, "not_assessable"))
        elif is_significant((judged := judge.of(figure))[0]) or rank < LISTED:
            listed.append(StratumGap(*names, *sizes, figure.estimate, *judged))
    return tuple(sorted(listed, key=lambda each: each.verdict != "adverse"))
