"""The plain pieces of an explanation. Field names are the JSON keys."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from evenhand.attribution.reference.collinearity import Leak
from evenhand.attribution.reference.features import UNDISCLOSED, Role
from evenhand.attribution.reference.fitting import Fit
from evenhand.fairness.counting.selection import Rule
from evenhand.report.formatting import counted, with_interval
from evenhand.results import Estimate, Finding, Provenance, Rows
from evenhand.wording import number_text


@dataclass(frozen=True, slots=True)
class FeatureSummary:
    column: str
    name: str
    role: Role
    neutral: float | str
    level: str | None
    """For a category of two, the one that is not neutral."""
    is_binary: bool
    terms: tuple[str, ...]
    """Its keys in `weights`."""
    missing: int
    typical_contribution: float
    """The mean size of its contribution."""


@dataclass(frozen=True, slots=True)
class Contribution:
    feature: str
    name: str
    role: Role
    value: float | str | None
    points: float


@dataclass(frozen=True, slots=True)
class Person:
    """One decision. `base` plus the contributions is the reference model's output."""

    id: str
    score: float | None
    bias_score: float | None
    band: str
    proxy_effect: float | None
    neutral_score: float | None
    decisive: str | None
    reasons: str
    base: float | None
    contributions: tuple[Contribution, ...]


@dataclass(frozen=True, repr=False, kw_only=True)
class ExplainFigures:
    """What a result holds, and all that its layout needs."""

    format: int
    kind: Literal["explain"]
    title: str
    headline: str
    findings: tuple[Finding, ...]
    rule: Rule
    unit: Literal["points", "log-odds"]
    approximate: bool
    fit: Fit
    base: float
    """The model's output for someone at the neutral value of every feature."""
    weights: Mapping[str, Estimate] | None = None
    features: tuple[FeatureSummary, ...]
    limits: tuple[float | None, float | None]
    leaks: tuple[Leak, ...]
    watch_above: float
    flag_above: float
    bands: Mapping[str, int]
    decisive: Mapping[str, int] | None
    expected_harmed: Estimate | None = None
    """For pass-or-fail decisions: how many failed because of proxies."""
    expected_helped: Estimate | None = None
    most_harmed: tuple[Person, ...]
    rows: Rows
    notes: tuple[str, ...]
    provenance: Provenance

    @property
    def assessed(self) -> int:
        """How many decisions have a bias score, and so could have been flagged."""
        return sum(self.bands.values()) - self.bands["not_assessable"]


def fit_text(result: ExplainFigures) -> str:
    fit = result.fit
    if fit.held_out.value is None:
        return f"The fit cannot be measured, because {fit.held_out.reason}."
    unseen = f"On {counted(fit.rows, 'row')} that it was not fitted to, the {fit.model} model"
    if fit.metric == "auc":
        return f"{unseen} ranks decisions with an AUC of {with_interval(fit.held_out, 'number')}."
    return (
        f"{unseen} accounts for {with_interval(fit.held_out, 'percent')} of the variation in "
        f"scores, with a typical error of {number_text(fit.rmse or 0)} points."
    )


def term_name(feature: FeatureSummary, term: str) -> str:
    level = level_of(feature, term)
    if level == UNDISCLOSED:
        return f"{feature.name}, when undisclosed"
    return f"{feature.name}: {level}, against {feature.neutral}" if level else feature.name


def level_of(feature: FeatureSummary, term: str) -> str | None:
    return term.removeprefix(feature.column).removeprefix("=") or feature.level
