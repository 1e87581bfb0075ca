"""The result of explaining a scorer's decisions."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.attribution import layout
from evenhand.attribution.decisions import BANDS, DECISIVE, Decisions
from evenhand.attribution.records import Contribution, ExplainFigures, Person
from evenhand.attribution.reference.model import ReferenceModel
from evenhand.errors import OutputError
from evenhand.report.flat import Records
from evenhand.report.result import Result
from evenhand.stats.intervals import Floats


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
class ExplainResult(ExplainFigures, Result):
    """What a scorer rewards, and whose decision that changed. `to_frame` has a row per decision."""

    _detail: Any = field(default=None, compare=False)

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

    _summary = layout.summary
    _report = layout.report
    _charts = layout.charts
