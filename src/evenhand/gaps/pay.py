"""Mean and median pay, and who is in each quarter of it, from one count of finely binned pay."""

import numpy as np

from evenhand.gaps.cells import weighted
from evenhand.gaps.design import Design
from evenhand.gaps.reading import Variables
from evenhand.gaps.records import Pay
from evenhand.gaps.regression import Indices
from evenhand.gaps.rounding import settled
from evenhand.settings.gap import GapSettings
from evenhand.stats.intervals import Floats
from evenhand.tables.table import LogSteps, Total, number_in

# Up to this many rows no two amounts share a bin. Beyond it, a bin spans a thousandth of its
# distance from the middle.
_EXACT_UP_TO, _FINE_STEPS, _COARSE_STEPS = 200_000, 2**30, 1_024
_FAR = 100


def pay_of(design: Design, variables: Variables, spec: GapSettings, reference: int) -> list[Pay]:
    """Of everyone who has an amount, even if it is zero or a control is blank."""
    summed, amount = design.summed, variables.amount
    at = [dimension.column for dimension in summed.groups].index(design.column)
    steps = _FINE_STEPS if summed.rows <= _EXACT_UP_TO else _COARSE_STEPS
    counts = summed.everyone.count(
        [summed.keys[at], LogSteps(amount.hidden, 0.0, steps)],
        weight=spec.count,
        totals=[
            Total("sum", weighted(spec)),
            Total("sum", weighted(spec, number_in(amount.hidden))),
        ],
    )
    (labels, bins), (weights, totals) = counts.keys, counts.totals
    places = {name: place for place, name in enumerate(design.names)}
    names = [summed.labels[design.column].get(level) for level in labels.levels]
    group = np.array([-1 if name is None else places.get(name, -1) for name in names])[labels.codes]
    has_amount = np.array([level is not None for level in bins.levels])[bins.codes]
    used = (group >= 0) & has_amount & (weights > 0)
    group, weights, values = (
        group[used],
        weights[used],
        totals[used] / weights[used] + amount.center,
    )

    groups = range(len(design.names))
    medians = [_median(values[group == own], weights[group == own]) for own in groups]
    means = np.bincount(group, weights * values) / np.bincount(group, weights)
    middle, people = _median(values, weights), counts.people[used]
    is_far = ((values > middle / 1e9) & (values < middle / _FAR)) | (values > middle * _FAR)
    quarters = _quarters(values, weights, bins.codes[used])
    return [
        Pay(
            settled(medians[own]),
            _under(means[own], means[reference]),
            _under(medians[own], medians[reference]),
            tuple(
                settled(share) for share in quarters[group == own].sum(axis=0) / (weights.sum() / 4)
            ),
            int(people[is_far & (group == own)].sum()) if middle > 0 else 0,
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
