"""The figures of an audit, as plain frozen data. Field names are the JSON keys."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from evenhand.fairness.comparing.verdicts import Focus
from evenhand.results import Estimate, Verdict

_NOT_STORED = Estimate.undefined("the result was saved without it")


@dataclass(frozen=True, slots=True)
class Shortfall:
    """Selections the group lacks: at the pair's pooled rate, and at the reference's rate."""

    pooled: float
    parity: float


@dataclass(frozen=True, slots=True)
class MorePeople:
    """About how many more people, of the group and of the reference, would settle a gap."""

    group: int
    reference: int


@dataclass(frozen=True, slots=True)
class OutcomeCounts:
    """A group's people by decision and outcome. Positive means favorable."""

    tp: int
    fp: int
    fn: int
    tn: int
    unknown: int


@dataclass(frozen=True, slots=True)
class BreslowDay:
    statistic: float
    degrees: int
    p_value: float


@dataclass(frozen=True, slots=True)
class Adjusted:
    """A group against the reference, comparing only people in the same stratum."""

    impact_ratio: Estimate
    odds_ratio: float | None
    chi_square: float | None
    p_value: float | None
    p_adjusted: float | None
    breslow_day: BreslowDay | None
    compared: int
    not_compared: int
    """People of the group in strata with nobody of the reference."""
    raw_verdict: Verdict
    change: Literal["removed", "reversed", "revealed", "narrowed"] | None
    denial_ratio: Estimate = _NOT_STORED
    exact_p_value: float | None = None
    """Where pools are small, `p_value` is this and not the chi-square's."""
    raw_favored: bool | None = None

    def ratio(self, focus: Focus) -> Estimate:
        """The ratio that a verdict with this focus follows."""
        return self.impact_ratio if focus == "favorable" else self.denial_ratio


@dataclass(frozen=True, slots=True)
class ScoreBand:
    """The people of one group whose scores fall in one band, and how they turned out."""

    low: float
    high: float
    mean_score: float
    n: int
    good: int
    good_rate: Estimate


@dataclass(frozen=True, slots=True)
class Scores:
    """A group's scores. The gap is from the reference's mean, in standard deviations."""

    mean: float
    standardized_gap: Estimate
    hedges_g: float | None
    welch_p_value: float | None
    auc: Estimate
    calibration: tuple[ScoreBand, ...]


@dataclass(frozen=True, slots=True)
class GroupResult:
    """One group against its table's reference, whose own tests are None.

    With strata, `verdict` follows `adjusted`; the other figures stay raw.
    """

    group: tuple[str, ...]
    n: int
    selected: int
    rates: Mapping[str, Estimate]
    impact_ratio: Estimate
    parity_difference: Estimate
    denial_ratio: Estimate
    below_four_fifths: bool | None
    z: float | None
    z_p_value: float | None
    p_value: float | None
    mid_p_value: float | None
    p_adjusted: float | None
    shortfall: Shortfall | None
    flip_flop: bool | None
    verdict: Verdict
    people_needed: int | None = None
    adjusted: Adjusted | None = None
    outcomes: OutcomeCounts | None = None
    errors_ratio: Estimate | None = None
    """False negatives over false positives."""
    scores: Scores | None = None
    more_people: MorePeople | None = None
    expected: float | None = None
    """Selections the group would have at everyone's rate in its own strata."""
    favored: bool | None = None
    """Set when the gap is adverse for the named reference, and not for this group."""
    reason: str | None = None
    """Why the verdict is `not_assessable`."""

    def ratio(self, focus: Focus) -> Estimate:
        """The ratio that a verdict with this focus follows."""
        return self.impact_ratio if focus == "favorable" else self.denial_ratio

    @property
    def name(self) -> str:
        return ", ".join(self.group)

    @property
    def judged(self) -> "GroupResult | Adjusted":
        """The figures that the verdict rests on."""
        return self.adjusted or self


@dataclass(frozen=True, slots=True)
class StratumGroup:
    """A group within one stratum. Its verdict counts only when the strata disagree."""

    group: tuple[str, ...]
    n: int
    selected: int
    selection_rate: Estimate
    impact_ratio: Estimate
    p_adjusted: float | None = None
    verdict: Verdict | None = None
    denial_ratio: Estimate = _NOT_STORED
    favored: bool | None = None
    reason: str | None = None

    def ratio(self, focus: Focus) -> Estimate:
        """The ratio that a verdict with this focus follows."""
        return self.impact_ratio if focus == "favorable" else self.denial_ratio


@dataclass(frozen=True, slots=True)
class Stratum:
    stratum: tuple[str, ...]
    reference: tuple[str, ...] | None
    groups: tuple[StratumGroup, ...]


@dataclass(frozen=True, slots=True)
class Strata:
    """`listed` has every stratum with a significant gap of its own, and then the largest."""

    columns: tuple[str, ...]
    count: int
    nobody_to_compare: int
    """People in strata that hold only their own group."""
    disagree: bool
    inconclusive: int
    """Comparisons within strata, listed or not, that settle nothing. 0 unless they disagree."""
    listed: tuple[Stratum, ...]

    @property
    def judged(self) -> tuple[Stratum, ...]:
        """The strata whose verdicts are findings. Those that agree only illustrate the whole."""
        return self.listed if self.disagree else ()

    @property
    def name(self) -> str:
        *first, last = self.columns
        return f"{', '.join(first)} and {last}" if first else last


@dataclass(frozen=True, slots=True)
class Gap:
    """One group against the reference, under one definition."""

    group: tuple[str, ...]
    estimate: Estimate
    p_adjusted: float | None
    verdict: Verdict
    average_odds_difference: Estimate | None = None
    uneven_band: tuple[float, float] | None = None
    """For calibration, scores at which the groups differ although the average gap is small."""
    favored: bool | None = None


@dataclass(frozen=True, slots=True)
class Definition:
    """A fairness definition applied to one table. `lacks` names the roles it would need."""

    name: str
    title: str
    measure: Literal["ratio", "difference"]
    verdict: Verdict
    text: str
    uses_outcome: bool
    lacks: tuple[str, ...]
    gaps: tuple[Gap, ...]


@dataclass(frozen=True, slots=True)
class Conflict:
    """Why a group whose base rate differs cannot match the reference in errors and in PPV."""

    group: tuple[str, ...]
    base_rate: Estimate
    reference_base_rate: Estimate
    ppv_at_equal_odds: float
    fpr_at_equal_ppv: float


@dataclass(frozen=True, slots=True)
class AuditTable:
    """The groups of one column, or of the intersection of all."""

    columns: tuple[str, ...]
    unknown: int
    unknown_selected: int
    unknown_rate: Estimate
    reference: tuple[str, ...] | None
    reference_named: bool
    comparisons: int
    """How many comparisons `p_adjusted` corrects for."""
    groups: tuple[GroupResult, ...]
    definitions: tuple[Definition, ...] = ()
    conflict: Conflict | None = None
    strata: Strata | None = None
    focus: Focus = "favorable"
    """The result whose rates the verdicts compare."""
    unknown_answers: Mapping[str, int] | None = None
    """The unknown, by what the column says of them, such as `Declined` or `(blank)`."""
    cluster: str | None = None
    """The column whose clusters the intervals and tests allow for."""

    @property
    def present(self) -> tuple[GroupResult, ...]:
        """The groups that hold anyone. An intersection also lists those that do not."""
        return tuple(group for group in self.groups if group.n)

    @property
    def name(self) -> str:
        return " and ".join(self.columns)

    def group(self, *labels: str) -> GroupResult:
        """The group with these labels, one for each of the table's columns."""
        for group in self.groups:
            if group.group == labels:
                return group
        raise KeyError(f"{labels} is not among {[group.group for group in self.groups]}")

    def definition(self, name: str) -> Definition:
        """The definition with this name, such as `equalized_odds`."""
        for definition in self.definitions:
            if definition.name == name:
                return definition
        raise KeyError(f"{name!r} is not among {[d.name for d in self.definitions]}")


@dataclass(frozen=True, slots=True)
class Step:
    """Going from one stage to a later one, among the people who reached the first."""

    start: str
    end: str
    n: int
    selected: int
    tables: tuple[AuditTable, ...]
    with_larger_reference: tuple[AuditTable, ...] | None = None

    @property
    def name(self) -> str:
        return f"{self.start} to {self.end}"

    @property
    def _every_table(self) -> tuple[AuditTable, ...]:
        return (*self.tables, *(self.with_larger_reference or ()))
