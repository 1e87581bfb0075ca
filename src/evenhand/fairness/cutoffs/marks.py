"""Which pass marks to try, and what each does to the groups."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np
from numpy.typing import NDArray

from evenhand.fairness.comparing.assessment import Assessor
from evenhand.fairness.comparing.second_look import with_larger_reference
from evenhand.fairness.comparing.verdicts import RatioBand
from evenhand.fairness.counting.cube import Cube
from evenhand.fairness.counting.tally import Grouping, tally
from evenhand.fairness.cutoffs.records import Cutoff, Standing
from evenhand.fairness.records import AuditTable
from evenhand.people.values.roles import RawFactor
from evenhand.stats.intervals import Floats

Histogram = tuple[Floats, NDArray[np.int64]]
"""Scores in ascending order, and the people who have each."""

_SHORT_SCALE = 20
_MOST_ROUND_MARKS = 12
_TAIL = 0.05


def quantile(histogram: Histogram, share: float) -> float:
    values, people = histogram
    return float(values[np.searchsorted(np.cumsum(people), share * people.sum())])


def round_marks(histogram: Histogram) -> list[float]:
    """Each value of a short scale, or else round numbers across all but the extreme scores."""
    values = histogram[0]
    if len(values) <= _SHORT_SCALE:
        return [_as_written(value) for value in values.tolist()]
    low, high = quantile(histogram, _TAIL), quantile(histogram, 1 - _TAIL)
    if low == high:
        low, high = float(values[0]), float(values[-1])
    finest = math.floor(math.log10((high - low) / _MOST_ROUND_MARKS))
    if (values == np.floor(values)).all():
        finest = max(finest, 0)
    steps = (digit * 10.0**power for power in count(finest) for digit in (1, 2, 5))
    step = next(step for step in steps if (high - low) / step < _MOST_ROUND_MARKS)
    places = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [float(f"{place * step:.12g}") for place in places]


def _as_written(value: float) -> float:
    """In single precision, 0.7 is stored as 0.699999988."""
    short = float(f"{value:.6g}")
    with np.errstate(over="ignore"):
        return short if float(np.float32(short)) == value else value


def passing(bands: RawFactor, mark: int, lower_is_better: bool) -> NDArray[np.bool_]:
    """The cells that pass the mark at this place among the edges of their `Bands` key."""
    passes = [isinstance(at, int) and (at > mark) != lower_is_better for at in bands.levels]
    return np.array(passes, np.bool_)[bands.codes]


def as_one_group(cube: Cube) -> Grouping:
    return Grouping((), ((),), np.zeros(len(cube.people), np.intp))


def assess_mark(
    mark: float, cube: Cube, groupings: Sequence[Grouping], assessor: Assessor
) -> Cutoff:
    """`cube` has those who pass this mark as its selected."""
    tallies = [tally(cube, grouping) for grouping in groupings]
    tables = tuple(assessor.assess(cube, each) for each in tallies)
    again = with_larger_reference(assessor, cube, tallies, tables)
    everyone = tally(cube, as_one_group(cube))
    return Cutoff(
        cutoff=mark,
        passed=int(everyone.selected[0]),
        pass_rate=everyone.selection.rates("nobody has a score")[0],
        more_passed=None,
        four_fifths=_standing((*tables, *(again or ())), assessor.spec.ratio_band),
        tables=tables,
        with_larger_reference=again,
    )


def _standing(tables: Sequence[AuditTable], limits: tuple[float, float]) -> Standing:
    """An intersection or a stratum counts only when it is adverse, since many are tiny."""
    strata = (s for table in tables if table.strata for s in table.strata.judged)
    verdicts = {g.verdict for table in tables for g in table.groups}
    if "adverse" in verdicts or any(g.verdict == "adverse" for s in strata for g in s.groups):
        return "missed"
    single = [table for table in tables if len(table.columns) == 1]
    compared = [
        (RatioBand.of(limits, named=table.reference_named), group)
        for table in single
        for group in table.present
        if group.group != table.reference
    ]
    ratios = [(band, group.judged.impact_ratio.value) for band, group in compared]
    if any(ratio is not None and band.excludes(ratio) for band, ratio in ratios):
        return "missed"
    if not ratios or any(ratio is None for _, ratio in ratios):
        return "not_assessable"
    return "clear" if all(group.verdict == "clear" for _, group in compared) else "estimate_only"


def with_more_passed(
    cutoffs: Sequence[Cutoff], current: float | None, lower_is_better: bool
) -> tuple[Cutoff, ...]:
    passed = [each.passed for each in cutoffs]
    bases = [None, *passed[:-1]] if lower_is_better else [*passed[1:], None]
    if current is not None:
        bases = [next(each.passed for each in cutoffs if each.cutoff == current)] * len(passed)
    return tuple(
        each if base is None else replace(each, more_passed=each.passed - base)
        for each, base in zip(cutoffs, bases, strict=True)
    )
