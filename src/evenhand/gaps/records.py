"""The figures of a regression gap, as plain frozen data. Field names are the JSON keys."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from evenhand.people.values.labels import Merge
from evenhand.results import Estimate, Finding, Provenance, Rows, Verdict

Unit = Literal["amount", "log", "share"]
Subject = Literal["pay", "rate", "other", "decision"]

FEWEST_PEOPLE = 5
"""A smaller group gets no verdict, and so does not weaken the others' tests."""


@dataclass(frozen=True, slots=True)
class Part:
    """A control's share of the raw gap, and the gap once it and those before it are allowed for."""

    control: str
    explains: float
    gap_after: float


@dataclass(frozen=True, slots=True)
class Pay:
    """As European reports give them: a gap is the share by which the group is under the
    reference."""

    median: float
    mean_gap: float | None
    median_gap: float | None
    quartiles: tuple[float, ...]
    """The group's share of the people in each quarter, from the lowest paid."""
    far_out: int
    """Its amounts that are under a hundredth of everyone's median, or over a hundred times it."""


@dataclass(frozen=True, slots=True)
class GroupGap:
    """The group less the reference. A negative gap is a lower amount, or fewer favorable
    results."""

    group: tuple[str, ...]
    n: int
    mean: float | None
    raw: Estimate
    adjusted: Estimate
    explained: Estimate
    standard_error: float | None
    degrees_of_freedom: float | None
    p_value: float | None
    p_adjusted: float | None
    verdict: Verdict
    parts: tuple[Part, ...] = ()
    percent: Estimate | None = None
    """With logarithms, the adjusted gap from -100 up."""
    cost: Estimate | None = None
    """What would bring the group's total amount level with the reference's."""
    odds_ratio: Estimate | None = None
    excess: Estimate | None = None
    """Unfavorable decisions beyond those expected."""
    pay: Pay | None = None

    @property
    def name(self) -> str:
        return ", ".join(self.group)


@dataclass(frozen=True, slots=True)
class StratumGap:
    """One group against the reference, in one stratum and allowing for the controls."""

    stratum: tuple[str, ...]
    group: tuple[str, ...]
    reference: tuple[str, ...]
    """The table's, unless that is the group behind here."""
    n: int
    reference_n: int
    adjusted: Estimate
    p_adjusted: float | None = None
    verdict: Verdict = "not_assessable"


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    group: str
    actual: float
    expected: float
    values: Mapping[str, str | None]


@dataclass(frozen=True, slots=True)
class Match:
    """Someone who fared badly, and the most alike member of the reference who fared better."""

    person: Person
    comparator: Person
    stratum: tuple[str, ...]
    distance: float


@dataclass(frozen=True, slots=True)
class GapTable:
    columns: tuple[str, ...]
    reference: tuple[str, ...]
    reference_named: bool
    unknown: int
    tolerance: float
    comparisons: int
    groups: tuple[GroupGap, ...]
    strata: tuple[StratumGap, ...] | None = None
    """The largest that have enough people, and any other with a significant gap."""
    matches: tuple[Match, ...] | None = None

    @property
    def name(self) -> str:
        return " and ".join(self.columns)

    @property
    def compared(self) -> list[GroupGap]:
        return [group for group in self.groups if group.verdict != "reference"]

    def group(self, *labels: str) -> GroupGap:
        for group in self.groups:
            if group.group == labels:
                return group
        raise KeyError(f"{labels} is not among {[group.group for group in self.groups]}")


@dataclass(frozen=True, slots=True)
class Measure:
    """What was compared, and how to speak of it."""

    column: str
    text: str
    unit: Unit
    subject: Subject
    lower_is_better: bool
    currency: str
    basis_points: float | None
    """For a rate, how many basis points one unit of it is."""


@dataclass(frozen=True, repr=False, kw_only=True)
class GapFigures:
    format: int
    kind: Literal["gap"]
    title: str
    headline: str
    findings: tuple[Finding, ...]
    measure: Measure
    controls: tuple[str, ...]
    by: tuple[str, ...]
    tables: tuple[GapTable, ...]
    cautions: tuple[str, ...]
    """Reasons to doubt the question itself, which come before any verdict."""
    warnings: tuple[str, ...]
    """What made the fit less than it seems."""
    people: int
    rows: Rows
    merges: tuple[Merge, ...]
    notes: tuple[str, ...]
    provenance: Provenance
