"""The figures for parts of the audited people: periods, their trend, and scanned subgroups."""

import calendar
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from evenhand.fairness.records import AuditTable
from evenhand.results import Estimate, Verdict


@dataclass(frozen=True, slots=True)
class Period:
    """The people whose date falls in one month (`2026-03`), quarter (`2026-Q1`) or year."""

    period: str
    n: int
    selected: int
    tables: tuple[AuditTable, ...]
    with_larger_reference: tuple[AuditTable, ...] | None = None

    @property
    def name(self) -> str:
        year, _, part = self.period.partition("-")
        return f"{calendar.month_name[int(part)] if part.isdigit() else part} {year}".strip()

    @property
    def _place(self) -> int:
        """How many periods of this length came before it."""
        year, _, part = self.period.partition("-")
        in_a_year = 12 if part.isdigit() else 4 if part else 1
        return int(year) * in_a_year + int(part.lstrip("Q") or 1) - 1

    @property
    def _every_table(self) -> tuple[AuditTable, ...]:
        return (*self.tables, *(self.with_larger_reference or ()))


@dataclass(frozen=True, slots=True)
class Trend:
    """Whether a group's ratio to the whole table's reference changes over the periods."""

    columns: tuple[str, ...]
    group: tuple[str, ...]
    reference: tuple[str, ...]
    ratios: tuple[Estimate, ...]
    """One for each period, of the rates that the verdicts compare."""
    p_trend: float | None
    p_differences: float | None
    p_adjusted: float | None
    """The smaller of the two, corrected for both tests and for every pair of groups."""
    change: Literal["rising", "falling", "uneven", "not_shown", "not_assessable"]


@dataclass(frozen=True, slots=True)
class Subgroup:
    """People whom the scan found to fare worse than everyone else."""

    where: Mapping[str, str]
    n: int
    selected: int
    selection_rate: Estimate
    others_n: int
    others_selected: int
    others_rate: Estimate
    impact_ratio: Estimate
    p_value: float
    p_adjusted: float
    verdict: Verdict
    judged_ratio: Estimate | None = None
    """The ratio that the verdict follows, where that is within strata or of unfavorable rates."""

    @property
    def name(self) -> str:
        return "; ".join(f"{column}: {condition}" for column, condition in self.where.items())


@dataclass(frozen=True, slots=True)
class Scan:
    columns: tuple[str, ...]
    searched: int
