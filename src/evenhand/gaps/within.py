"""Each stratum's own gap, from a fit of its own.

A control can count for more in one job than in another. Under slopes shared by all jobs, that
would show as a gap wherever the groups differ in the control.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evenhand.fairness.comparing.verdicts import is_significant
from evenhand.gaps.design import Design
from evenhand.gaps.judging import Judge
from evenhand.gaps.models import Comparison
from evenhand.gaps.records import FEWEST_PEOPLE, StratumGap
from evenhand.gaps.regression import Indices
from evenhand.gaps.uncertainty import Figure
from evenhand.results import Estimate
from evenhand.stats.intervals import Floats

LISTED = 100
# No gap under this many standard errors survives a correction for many strata.
_WORTH_TESTING = 3
_TOO_FEW = Estimate.undefined("too few people here are alike in the controls")


@dataclass(frozen=True)
class Fitter:
    """How to find the gaps among some cells, and for how many strata there is time to."""

    fit: Callable[[Indices], dict[int, Figure]]
    most: int


def own_gaps(
    comparison: Comparison, left: Floats, fitter: Fitter, judge: Judge, judged: Sequence[bool]
) -> tuple[StratumGap, ...] | None:
    """Of the largest strata, and of others that stand out in what the shared fit has `left`."""
    design, reference = comparison.design, comparison.reference
    if (strata := design.summed.strata) is None or design.group is None:
        return None
    codes = strata.codes[design.cells]
    n, scores = _screen(design, codes, left, reference)
    is_enough = np.array(judged) & (np.minimum(n, n[:, [reference]]) >= FEWEST_PEOPLE)
    candidates = np.flatnonzero(is_enough.any(axis=1))
    judge = replace(judge, tests=judge.tests * len(candidates))
    by_size = candidates[np.argsort(-n[candidates].sum(axis=1), kind="stable")]
    scores, rest = np.where(is_enough, scores, 0).max(axis=1), by_size[fitter.most :]
    odd = rest[np.argsort(-scores[rest], kind="stable")][: fitter.most]
    order = np.argsort(codes, kind="stable")
    starts = np.searchsorted(codes[order], np.arange(len(n) + 1))

    listed = []
    for rank, at in enumerate([*by_size[: fitter.most], *odd[scores[odd] > _WORTH_TESTING]]):
        figures = fitter.fit(order[starts[at] : starts[at + 1]])
        for group in np.flatnonzero(is_enough[at]).tolist():
            figure, pair = figures.get(group), [group, reference]
            # The group that does best overall can be the one behind here.
            if figure and figure.is_usable and judge.is_adverse_for_reference(figure):
                figure, pair = replace(figure, value=-figure.value), pair[::-1]
            own, other = ((design.names[each],) for each in pair)
            size, other_size = map(int, n[at, pair])
            gap = StratumGap(strata.name_of(at), own, other, size, other_size, _TOO_FEW)
            if figure and figure.is_usable:
                p_adjusted, verdict = judge.of(figure)
                gap = replace(gap, adjusted=figure.estimate, p_adjusted=p_adjusted, verdict=verdict)
            listed += [gap] * (rank < LISTED or is_significant(gap.p_adjusted))
    return tuple(sorted(listed, key=lambda each: each.verdict != "adverse"))


@np.errstate(divide="ignore", invalid="ignore")
def _screen(design: Design, codes: Indices, left: Floats, reference: int) -> tuple[Floats, Floats]:
    """For each stratum and group: its people, and its gap in standard errors under shared
    slopes."""
    assert design.group is not None
    summed, shape = design.summed, (int(codes.max()) + 1, len(design.names))
    place = np.ravel_multi_index((codes, design.group), shape)
    n, weight, total, squares = (
        np.bincount(place, values, shape[0] * shape[1]).reshape(shape)
        for values in (summed.people[design.cells], summed.weight[design.cells], *left)
    )
    mean = total / weight
    variance = np.maximum(squares / weight - mean**2, 0) / (n - 1)
    scores = np.abs(mean - mean[:, [reference]]) / np.sqrt(variance + variance[:, [reference]])
    return n.astype(np.float64), np.nan_to_num(scores)


def from_sums(comparison: Comparison, places: Indices) -> dict[int, Figure]:
    """Least squares among some cells, with a spread for each group. With no controls, Welch's
    test."""
    design = comparison.design
    assert design.group is not None
    summed, cells, group = design.summed, design.cells[places], design.group[places]
    present = np.unique(group).tolist()
    others = [each for each in present if each != comparison.reference]
    columns = [group[:, None] == others, np.ones((len(cells), 1))]
    for dimension in summed.categories.values():
        codes = dimension.codes[cells]
        columns.append(codes[:, None] == np.unique(codes))
    labels = np.hstack(columns, dtype=np.float64)

    def products_of(own: int) -> Floats:
        rows, at = labels[group == own], cells[group == own]
        mixed = rows.T @ summed.numbers[at]
        top = np.hstack([rows.T * summed.weight[at] @ rows, mixed])
        return np.vstack([top, np.hstack([mixed.T, summed.products[at].sum(axis=0)])])

    products = np.array([products_of(own) for own in present])
    whole = products.sum(axis=0)
    scale = np.sqrt(np.maximum(np.diag(whole)[:-1], 1e-300))
    scaled = whole[:-1, :-1] / np.outer(scale, scale)
    inverse = np.linalg.pinv(scaled, rcond=1e-10, hermitian=True)
    known = np.diag(inverse @ scaled)
    inverse /= np.outer(scale, scale)
    residual = np.append(-inverse @ whole[:-1, -1], 1)
    n, weight, squares = (
        np.bincount(group, values[cells])[present]
        for values in (summed.people, summed.weight, summed.weight_squares)
    )
    if (spare := n.sum() - round(known.sum())) < 1:
        return {}
    degrees = np.maximum((n - 1) * spare / (n.sum() - len(n)), 1e-9)
    spread = np.maximum(products @ residual @ residual, 0) / weight * n / degrees
    figures = {}
    for at, own in enumerate(others):
        parts = spread * squares / weight * (products[:, :-1, :-1] @ inverse[at] @ inverse[at])
        variance, gap = float(parts.sum()), float(-residual[at])
        if known[at] > 1 - 1e-6:
            carriers = variance**2 / (parts**2 / degrees).sum() if variance > 1e-100 else spare
            figures[own] = Figure(gap * (abs(gap) > comparison.rounding), variance, float(carriers))
    return figures
