"""The result of explaining a scorer's decisions."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from evenhand.attribution.decisions import BANDS, DECISIVE, Decisions
from evenhand.attribution.reference.collinearity import Leak
from evenhand.attribution.reference.features import Role
from evenhand.attribution.reference.fitting import Fit
from evenhand.attribution.reference.model import ReferenceModel
from evenhand.errors import OutputError
from evenhand.fairness.selection import Rule
from evenhand.report.document import Chart, Document
from evenhand.report.flat import Records
from evenhand.report.result import Result
from evenhand.results import Estimate, Finding, Provenance, Rows
from evenhand.stats.intervals import Floats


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


@dataclass(frozen=True)
class Detail:
    """What is too large, or too much about single people, to go into a saved JSON result."""

    model: ReferenceModel
    ids: NDArray[Any]
    values: list[Floats]
    decisions: Decisions
    reasons: NDArray[np.object_]
    names: list[str]

    def person(self, row: int) -> Person:
        d = self.decisions

        def figure(values: Floats) -> float | None:
            return None if np.isnan(values[row]) else float(values[row])

        carried = {at for joint in self.model.joint for at in joint[1:]}
        contributions = tuple(
            Contribution(
                f.column, self.names[at], f.role, f.value_of(float(self.values[at][row])), points
            )
            for at, f in enumerate(self.model.features)
            if at not in carried and (points := figure(d.contributions[at])) is not None
        )
        return Person(
            id="" if self.ids[row] is None else str(self.ids[row]),
            score=figure(d.score),
            bias_score=figure(d.bias_score),
            band=BANDS[d.band[row]],
            proxy_effect=figure(d.proxy_effect),
            neutral_score=figure(d.neutral_score),
            decisive=DECISIVE[d.decisive[row]],
            reasons=self.reasons[row],
            base=figure(d.base),
            contributions=contributions,
        )


@dataclass(frozen=True, repr=False, kw_only=True)
class ExplainResult(Result):
    """What a scorer rewards, and whose decision that changed. `to_frame` has a row per decision."""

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
    _detail: Any = field(default=None, compare=False)

    def __repr__(self) -> str:
        return f"<ExplainResult: {self.headline}>"

    @property
    def assessed(self) -> int:
        """How many decisions have a bias score, and so could have been flagged."""
        return sum(self.bands.values()) - self.bands["not_assessable"]

    @property
    def reference_model(self) -> ReferenceModel:
        """Save it, or pass it to `explain` as `using`, to explain new decisions."""
        return self._whole().model

    def person(self, row: int) -> Person:
        """One decision with its contributions, by its place in `to_frame`, from 0."""
        return self._whole().person(row)

    def _whole(self) -> Detail:
        if not isinstance(self._detail, Detail):
            raise OutputError(
                "A result opened from JSON has no table of decisions and no model. Run explain "
                "again, and save those as .csv, .parquet or .xlsx, and with --save-model."
            )
        return self._detail

    def _records(self) -> Records:
        detail = self._whole()
        d = detail.decisions
        places = 6 + max(0, -int(np.log10(detail.model.spread)))
        return {
            "id": detail.ids,
            "score": d.score if self.unit == "points" else d.score.round(places),
            "bias_score": d.bias_score.round(6),
            "band": np.array(BANDS, object)[d.band],
            "proxy_effect": d.proxy_effect.round(places) + 0.0,
            "neutral_score": d.neutral_score.round(places) + 0.0,
            "decisive": np.array(DECISIVE, object)[d.decisive],
            "reasons": detail.reasons,
        }

    # The layout imports this module for its types, so it is imported on use.

    def _summary(self) -> Document:
        from evenhand.attribution.layout import summary

        return summary(self)

    def _report(self) -> Document:
        from evenhand.attribution.layout import report

        return report(self)

    def _charts(self) -> tuple[Chart, ...]:
        from evenhand.attribution.layout import charts

        return charts(self)
