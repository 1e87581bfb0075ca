"""What a score is meant to predict, summed by cell: a numeric performance, or an outcome."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, listing, quoted
from evenhand.fairness.counting.cube import Cube, Population
from evenhand.fairness.counting.tally import Grouping, tally
from evenhand.fairness.cutoffs.marks import as_one_group, quantile
from evenhand.fairness.definitions.scores import count_scores
from evenhand.people.values.roles import NO, YES
from evenhand.results import Estimate
from evenhand.stats import prediction as stats
from evenhand.stats.intervals import Floats
from evenhand.stats.scores import auc
from evenhand.tables.quantiles import histogram_of
from evenhand.tables.sql import double, finite, is_number
from evenhand.tables.table import HIDDEN, Cells, Table, Total

Mask = NDArray[np.bool_]

_X, _Y = f"{HIDDEN}score from center", f"{HIDDEN}performance from center"
_TOO_FEW = "too few people have a performance, or nothing varies"
_NOBODY = "nobody who passes has an outcome"


def estimate(found: stats.Measured | None, reason: str, shift: float = 0.0) -> Estimate:
    if found is None:
        return Estimate.undefined(reason)
    return _settled(*(shift + number for number in (found.value, *found.limits)))


def _settled(*numbers: float) -> Estimate:
    """Drop the last digits, which depend on the order in which an engine adds."""
    value, low, high = (float(f"{number:.9g}") for number in numbers)
    return Estimate(value, low, high)


def performance_center(table: Table, column: str, weight: str | None) -> float:
    """Sums of powers keep their digits only when taken about the middle."""
    histogram = histogram_of(table, column, weight)
    if len(histogram[0]):
        return quantile(histogram, 0.5)
    values = dict.fromkeys(bad.value for bad in table.not_numbers(column, 20))
    found = f"has values such as {listing(values, most=5)}" if values else "is empty"
    raise DataError(
        f"{table.name}: column {quoted(column)} holds no numbers; it {found}. Choose a numeric "
        "column for --performance, or give this one as --outcome with --good-outcome VALUE."
    )


def with_sums(
    table: Table, score: tuple[str, float], performance: tuple[str, float]
) -> tuple[Table, list[Total]]:
    """The totals that `Performance` reads. Each column comes with its center."""

    def centered(column: str, center: float, row: Cells) -> str:
        return f"{finite(row.number(column))} - {double(center)}"

    def product(a: int, b: int) -> Callable[[Cells], str]:
        # A factor of no power still makes the product null where its value is.
        return lambda row: " * ".join(
            " * ".join([row.number(name)] * power) or f"(0 * {row.number(name)} + 1)"
            for name, power in ((_X, a), (_Y, b))
        )

    def measured_score(row: Cells) -> str:
        return f"CASE WHEN {is_number(row.number(_Y))} THEN {finite(row.number(score[0]))} END"

    for name, source in ((_X, score), (_Y, performance)):
        table = table.with_column(name, partial(centered, *source), "float")
    sums = [Total("sum", product(a, b)) for a, b in stats.POWERS]
    return table, [*sums, Total("min", measured_score), Total("max", measured_score)]


@dataclass(frozen=True)
class Performance:
    """A number for each person, from a cube that was counted with `with_sums`."""

    column: str
    center: float
    cube: Cube
    lower_is_better: bool
    measure: Literal["correlation"] = "correlation"

    @property
    def measured(self) -> NDArray[np.int64]:
        return np.where(self.cube.people > 0, np.rint(self.cube.totals[0]), 0).astype(np.int64)

    @property
    def worst_score(self) -> float:
        lows, highs = (ends[self.measured > 0] for ends in self.cube.totals[-2:])
        return float(highs.max() if self.lower_is_better else lows.min())

    def _sums(self, cells: Mask) -> stats.Sums:
        sums, cells = np.zeros(stats.SHAPE), cells & (self.cube.people > 0)
        for at, powers in enumerate(stats.POWERS):
            sums[powers] = self.cube.totals[at][cells].sum()
        return sums

    def of_passing(self, at_mark: Cube) -> tuple[int, Estimate]:
        sums = self._sums(at_mark.selected)
        reason = "under two of those who pass have a performance"
        return round(sums[0, 0]), estimate(stats.mean(sums), reason, self.center)

    def validity(self, cells: Mask) -> Estimate:
        if (found := stats.correlation(self._sums(cells))) is None:
            return Estimate.undefined(_TOO_FEW)
        sign = -1 if self.lower_is_better else 1
        return _settled(sign * found[0], *sorted(sign * limit for limit in found[1:]))

    def differences(self, own: Mask, reference: Mask) -> stats.Differences | None:
        return stats.line_differences(self._sums(own), self._sums(reference))

    def residual(self, own: Mask) -> Estimate | None:
        group, everyone = self._sums(own), self._sums(np.ones_like(own))
        if group[0, 0] < 4 or stats.correlation(everyone) is None:
            return Estimate.undefined(_TOO_FEW)
        return estimate(stats.mean_residual(group, everyone), _TOO_FEW)


@dataclass(frozen=True)
class Outcome:
    """Good or bad for each person, from a cube in fine steps of the score."""

    column: str
    cube: Cube
    lower_is_better: bool
    measure: Literal["auc"] = "auc"

    @classmethod
    def counted(cls, population: Population, cube: Cube, center: float) -> "Outcome":
        spec = population.spec
        scored = count_scores(population, replace(cube, rule=replace(cube.rule, cutoff=center)))
        return cls(population.table.column(spec.outcome or ""), scored, spec.lower_is_better)

    @property
    def measured(self) -> NDArray[np.int64]:
        assert self.cube.outcome is not None
        return self.cube.people * (self.cube.outcome >= NO)

    @property
    def worst_score(self) -> float:
        assert self.cube.summary is not None
        summary, cells = self.cube.summary, self.measured > 0
        return float(
            summary.high[cells].max() if self.lower_is_better else summary.low[cells].min()
        )

    def _steps(self, cells: Mask) -> tuple[Floats, Floats, Floats]:
        """From the lowest step up: the mean score, the good outcomes and all known outcomes."""
        assert self.cube.summary is not None
        cells = cells & (self.measured > 0)
        step = np.unique(self.cube.extra[0].codes[cells], return_inverse=True)[1]
        scores, good, n = (
            np.bincount(step, (self.measured * each)[cells]).astype(np.float64)
            for each in (self.cube.summary.mean, self.cube.outcome == YES, 1)
        )
        order = np.argsort(scores / n)
        return (scores / n)[order], good[order], n[order]

    def of_passing(self, at_mark: Cube) -> tuple[int, Estimate]:
        good = tally(at_mark, as_one_group(at_mark)).shares(lambda c: (c.tp, c.tp + c.fp))
        return int(good.n[0]), good.rates(_NOBODY)[0]

    def validity(self, cells: Mask) -> Estimate:
        _, good, n = (each[:: -1 if self.lower_is_better else 1] for each in self._steps(cells))
        found = auc(good, n - good)
        return _settled(*found) if found else Estimate.undefined("one kind of outcome is lacking")

    def differences(self, own: Mask, reference: Mask) -> stats.Differences | None:
        ours, theirs = self._steps(own), self._steps(reference)
        x, good, n = (np.concatenate(pair) for pair in zip(ours, theirs, strict=True))
        is_own = (np.arange(len(x)) < len(ours[0])).astype(np.float64)
        return stats.curve_differences(x, is_own, good, n)

    def residual(self, own: Mask) -> Estimate | None:
        return None


Criterion = Performance | Outcome


def members_of(grouping: Grouping) -> list[Mask]:
    return [grouping.codes == group for group in range(len(grouping.members))]
