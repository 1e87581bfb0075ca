"""Mean and median pay, and who is in each quarter of it, from one count of finely binned pay."""

from functools import partial

import numpy as np

from evenhand.gaps.cells import weight_sql
from evenhand.gaps.design import Design
from evenhand.gaps.reading import RESULT, Variables
from evenhand.gaps.records import Pay
from evenhand.gaps.regression import Indices
from evenhand.gaps.uncertainty import settled
from evenhand.settings.gap import GapSettings
from evenhand.stats.intervals import Floats
from evenhand.tables.table import LogSteps, Total

# Up to this many rows no two amounts share a bin. Beyond it, a bin spans a thousandth of its
# distance from the middle.
_EXACT_UP_TO, _FINE_STEPS, _COARSE_STEPS = 200_000, 2**30, 1_024


def pay_of(design: Design, variables: Variables, spec: GapSettings, reference: int) -> list[Pay]:
    assert design.group is not None
    summed, weight = design.summed, partial(weight_sql, spec)
    at = [dimension.column for dimension in summed.groups].index(design.column)
    steps = _FINE_STEPS if summed.rows <= _EXACT_UP_TO else _COARSE_STEPS
    counts = summed.table.count(
        [summed.keys[at], LogSteps(RESULT, 0.0, steps)],
        weight=spec.count,
        totals=[
            Total("sum", weight),
            Total("sum", lambda row: f"{weight(row)} * {row.number(RESULT)}"),
        ],
    )
    known = {
        summed.levels[cell][at]: own for cell, own in zip(design.cells, design.group, strict=True)
    }
    group = np.array([known.get(level, -1) for level in counts.keys[0].levels])[
        counts.keys[0].codes
    ]
    used = (group >= 0) & (counts.totals[0] > 0)
    group, weights, bins = group[used], counts.totals[0][used], counts.keys[1].codes[used]
    values = counts.totals[1][used] / weights + variables.result.center
    values = np.exp(values) if spec.log else values

    groups = range(len(design.names))
    medians = [_median(values[group == own], weights[group == own]) for own in groups]
    means = design.by_group(summed.amount[design.cells]) / design.by_group(
        summed.weight[design.cells]
    )
    quarters = _quarters(values, weights, bins)
    return [
        Pay(
            settled(medians[own]),
            _under(means[own], means[reference]),
            _under(medians[own], medians[reference]),
            tuple(
                settled(share) for share in quarters[group == own].sum(axis=0) / (weights.sum() / 4)
            ),
        )
        for own in groups
    ]


def _median(values: Floats, weights: Floats) -> float:
    order = np.argsort(values)
    reached = np.cumsum(weights[order]) / weights.sum()
    return float(values[order][np.searchsorted(reached, [0.5 - 1e-12, 0.5 + 1e-12])].mean())


def _under(value: float, reference: float) -> float | None:
    return settled(1 - value / reference) if reference > 0 else None


def _quarters(values: Floats, weights: Floats, bins: Indices) -> Floats:
    """Each cell's weight in each quarter. Those tied across a boundary are split in proportion."""
    _, first, place = np.unique(bins, return_index=True, return_inverse=True)
    sizes, order = np.bincount(place, weights), np.argsort(values[first])
    ends = np.empty(len(sizes))
    ends[order] = np.cumsum(sizes[order])
    edges = np.linspace(0, sizes.sum(), 5)
    passed = np.clip((edges - (ends - sizes)[:, None]) / sizes[:, None], 0, 1)
    return np.asarray(np.diff(passed, axis=1)[place] * weights[:, None])
