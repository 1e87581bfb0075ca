"""Auditing each month, quarter or year by itself, and testing whether the gaps change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from evenhand.errors import DataError, quoted
from evenhand.fairness.comparing.assessment import Assessor
from evenhand.fairness.comparing.contrasts import Contrast
from evenhand.fairness.comparing.second_look import with_larger_reference
from evenhand.fairness.comparing.verdicts import is_significant
from evenhand.fairness.counting.cube import Cube
from evenhand.fairness.counting.tally import Grouping, groupings_of, tally
from evenhand.fairness.parts import Period, Trend
from evenhand.fairness.records import AuditTable
from evenhand.stats.intervals import Floats
from evenhand.stats.significance import bonferroni
from evenhand.stats.stratified import Tables
from evenhand.stats.trend import change_in_ratio

MAX_PERIODS = 120
MOST_TRENDS = 20
# The whole table's own test spends most of the 5% of false findings, so the periods share 1%.
_STRICTER = 5


def audit_periods(cube: Cube, assessor: Assessor) -> tuple[Period, ...] | None:
    """Each period that holds anyone, in order of time."""
    if cube.period is None:
        return None
    names, codes = cube.period.labels.names, cube.period.codes
    held = _held(cube)
    if not 0 < len(held) <= MAX_PERIODS:
        span = f", from {names[held[0]]} to {names[held[-1]]}" if held else ""
        raise DataError(
            f"The dates in column {quoted(cube.period.column)} fall in {len(held):,} periods{span}"
            f", and --period takes 1 to {MAX_PERIODS}. Choose a longer period, or narrow the "
            "dates with --since and --until."
        )
    assessor = assessor.without_standard(steps=len(held) * _STRICTER if len(held) > 1 else 1)
    periods = []
    for at in held:
        part = replace(cube, people=cube.people * (codes == at), outcome=None)
        tallies = [tally(part, grouping) for grouping in groupings_of(part)]
        tables = tuple(assessor.assess(part, counts) for counts in tallies)
        larger = with_larger_reference(assessor, part, tallies, tables)
        n, selected = int(part.people.sum()), int(part.people[part.selected].sum())
        periods.append(Period(names[at], n, selected, tables, larger))
    return tuple(periods)


def _held(cube: Cube) -> list[int]:
    assert cube.period is not None
    codes = cube.period.codes
    return [int(at) for at in np.unique(codes[(cube.people > 0) & (codes >= 0)])]


def trends_of(
    cube: Cube, strata: Grouping | None, tables: Sequence[AuditTable], periods: Sequence[Period]
) -> tuple[Trend, ...]:
    """The largest groups of each column. One reference serves all periods, or none compare."""
    single = [
        (t, g) for t, g in zip(tables, groupings_of(cube), strict=True) if len(t.columns) == 1
    ]
    pairs = sum(len(t.groups) * (len(t.groups) - 1) // 2 for t, _ in single)
    times = np.array([period._place for period in periods], np.float64)
    return tuple(
        _trend(table, group, contrasts, times, tests=2 * pairs)
        for table, grouping in single
        for group, contrasts in _contrasts(cube, strata, table, grouping)
    )


def _contrasts(
    cube: Cube, strata: Grouping | None, table: AuditTable, grouping: Grouping
) -> Iterator[tuple[tuple[str, ...], list[Contrast]]]:
    if table.reference is None or cube.period is None:
        return
    names = grouping.names
    reference = grouping.codes == names.index(table.reference)
    during = [cube.period.codes == at for at in _held(cube)]
    others = [group for group in table.groups if group.n and group.group != table.reference]
    for group in sorted(others, key=lambda group: -group.n)[:MOST_TRENDS]:
        own = grouping.codes == names.index(group.group)
        each = [Contrast.of(cube, strata, own & cells, reference & cells) for cells in during]
        yield group.group, [contrast.counting(table.focus) for contrast in each]


def _trend(
    table: AuditTable,
    group: tuple[str, ...],
    contrasts: Sequence[Contrast],
    times: Floats,
    tests: int,
) -> Trend:
    each = [contrast.tables for contrast in contrasts]
    owner = np.repeat(np.arange(len(each)), [len(t.n1) for t in each])
    counts = (np.concatenate([getattr(t, name) for t in each]) for name in ("x1", "n1", "x2", "n2"))
    effects = np.array([contrast.effect for contrast in contrasts])
    change = change_in_ratio(Tables(owner, len(each), *counts), times, effects)
    ratios = tuple(c.ratio("nobody of the reference had that result") for c in contrasts)
    untested = Trend(
        table.columns, group, table.reference or (), ratios,
        None, None, None, "not_assessable",
    )  # fmt: skip
    if change is None:
        return untested
    p_trend, p_differences = change.p_trend, change.p_differences
    p_adjusted = bonferroni(min(p_trend, 1 if p_differences is None else p_differences), tests)
    tested = replace(untested, p_trend=p_trend, p_differences=p_differences, p_adjusted=p_adjusted)
    if not is_significant(p_adjusted):
        return replace(tested, change="not_shown")
    # One odd month at either end also tilts the line, but then the differences say more.
    if p_differences is not None and p_differences < p_trend and len(each) > 2:
        return replace(tested, change="uneven")
    return replace(tested, change="rising" if change.direction > 0 else "falling")
