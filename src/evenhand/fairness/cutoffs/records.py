"""The figures of `cutoffs`, as plain frozen data. Field names are the JSON keys."""

from dataclasses import dataclass
from typing import Literal

from evenhand.errors import listing
from evenhand.fairness.records import AuditTable, GroupResult
from evenhand.people.values.bands import plain_number
from evenhand.people.values.labels import Merge
from evenhand.results import Estimate, Finding, Provenance, Rows

Standing = Literal["clear", "estimate_only", "missed", "not_assessable"]
Predicted = Literal["over", "under", "slopes_differ", "not_shown", "not_assessable", "reference"]

NEARLY_EVERYONE = 0.9


def _table_of(tables: tuple[AuditTable, ...], columns: tuple[str, ...]) -> AuditTable:
    for table in tables:
        if set(table.columns) == set(columns):
            return table
    raise KeyError(f"{columns} is not among {[table.columns for table in tables]}")


@dataclass(frozen=True, slots=True)
class Cutoff:
    """What one pass mark, the same for everyone, would do."""

    cutoff: float
    passed: int
    pass_rate: Estimate
    more_passed: int | None
    """Than at the current mark, or without one, at the next stricter mark."""
    four_fifths: Standing
    """Whether every group reaches it: with its whole interval, or by its estimate only."""
    tables: tuple[AuditTable, ...]
    with_larger_reference: tuple[AuditTable, ...] | None = None
    performance: Estimate | None = None
    """The mean performance, or the rate of good outcomes, of those who pass."""
    measured: int | None = None
    """How many of those who pass have a performance or an outcome."""

    @property
    def name(self) -> str:
        return plain_number(self.cutoff)

    @property
    def reaches(self) -> bool:
        return self.four_fifths in ("clear", "estimate_only")

    @property
    def passes_nearly_everyone(self) -> bool:
        return (self.pass_rate.value or 0) >= NEARLY_EVERYONE

    def table(self, *columns: str) -> AuditTable:
        """The table of one group column, or of the intersection when all are named."""
        return _table_of(self.tables, columns)

    @property
    def _main_gap(self) -> tuple[AuditTable, GroupResult] | None:
        """The adverse gap that affects most people, or else the widest of a single column."""
        compared = [
            (table, group)
            for table in (*self.tables, *(self.with_larger_reference or ()))
            for group in table.present
            if group.group != table.reference and group.judged.impact_ratio.value is not None
        ]
        adverse = [(t, g) for t, g in compared if g.verdict == "adverse" or g.favored]
        single = [(t, g) for t, g in compared if len(t.columns) == 1]
        if pool := [(t, g) for t, g in adverse if len(t.columns) == 1] or adverse:
            return max(pool, key=lambda pair: _shortfall(pair[1]))
        return min(single, key=lambda pair: evenness(*pair), default=None)


def _shortfall(group: GroupResult) -> float:
    return abs(group.shortfall.parity) if group.shortfall else 0.0


def evenness(table: AuditTable, group: GroupResult) -> float:
    """The impact ratio, turned over for a group that is ahead of a named reference."""
    ratio = group.judged.impact_ratio.value or 0.0
    return 1 / ratio if ratio > 1 and table.reference_named else ratio


@dataclass(frozen=True, slots=True)
class GroupPrediction:
    """How the score predicts for one group. Differences are the group minus the reference."""

    group: tuple[str, ...]
    n: int
    validity: Estimate
    slope_difference: Estimate
    intercept_difference: Estimate
    """How much better the group does than the reference at the same score."""
    slope_p_value: float | None
    intercept_p_value: float | None
    predicted: Predicted
    residual: Estimate | None = None
    """With a numeric performance, how far the group lies above one line for everyone."""

    @property
    def name(self) -> str:
        return ", ".join(self.group)


@dataclass(frozen=True, slots=True)
class PredictionTable:
    columns: tuple[str, ...]
    reference: tuple[str, ...]
    groups: tuple[GroupPrediction, ...]

    def group(self, *labels: str) -> GroupPrediction:
        for group in self.groups:
            if group.group == labels:
                return group
        raise KeyError(f"{labels} is not among {[group.group for group in self.groups]}")


@dataclass(frozen=True, slots=True)
class Prediction:
    """How well the score predicts a performance or an outcome, among the `n` who have one."""

    column: str
    measure: Literal["correlation", "auc"]
    n: int
    worst_score: float
    """The worst score of anyone who has one."""
    validity: Estimate
    tables: tuple[PredictionTable, ...]


@dataclass(frozen=True, repr=False, kw_only=True)
class CutoffsFigures:
    format: int
    kind: Literal["cutoffs"]
    title: str
    headline: str
    findings: tuple[Finding, ...]
    score: str
    lower_is_better: bool
    current: float | None
    ratio_band: tuple[float, float]
    cutoffs: tuple[Cutoff, ...]
    prediction: Prediction | None = None
    cautions: tuple[str, ...] | None = None
    people: int
    rows: Rows
    merges: tuple[Merge, ...]
    notes: tuple[str, ...]
    provenance: Provenance

    def at(self, cutoff: float) -> Cutoff:
        """The figures for one of the marks that were tried."""
        for each in self.cutoffs:
            if each.cutoff == cutoff:
                return each
        raise KeyError(f"{cutoff} is not among {listing(each.name for each in self.cutoffs)}")

    @property
    def _strictest_first(self) -> tuple[Cutoff, ...]:
        return self.cutoffs if self.lower_is_better else self.cutoffs[::-1]
