"""The result of a comparison."""

from dataclasses import dataclass
from typing import Literal

from evenhand.errors import SpecError, listing, quoted
from evenhand.mitigation.preparing.split import Split
from evenhand.mitigation.records import AgeCheck, Alternative, FoldModels, Proxies
from evenhand.report.document import Chart, Document
from evenhand.report.flat import Records
from evenhand.report.result import Result
from evenhand.results import Finding, Provenance, Rows
from evenhand.scoring.card import track_records
from evenhand.scoring.measures import Disparity, TrackResult


@dataclass(frozen=True, repr=False, kw_only=True)
class CompareResult(Result):
    """What each intervention buys and costs. `to_frame` has a row per track."""

    format: int
    kind: Literal["compare"]
    title: str
    headline: str
    findings: tuple[Finding, ...]
    warnings: tuple[str, ...]
    """On columns that were left out without being named, or that may give away the outcome."""
    outcome_rule: str
    threshold_rule: str
    tested: int
    tracks: tuple[TrackResult, ...]
    recorded: Disparity
    """The gap in the tested people's own outcomes, which is the data's and not a model's."""
    alternatives: tuple[Alternative, ...]
    proxies: Proxies
    age: AgeCheck | None = None
    features: tuple[str, ...]
    trials: int
    resamples: int
    folds: tuple[FoldModels, ...]
    split: Split
    rows: Rows
    notes: tuple[str, ...]
    provenance: Provenance

    def __repr__(self) -> str:
        return f"<CompareResult: {self.headline}>"

    def track(self, name: str) -> TrackResult:
        for track in self.tracks:
            if track.name == name:
                return track
        names = listing(track.name for track in self.tracks)
        raise SpecError(f"There is no track {quoted(name)}. The tracks are {names}.")

    def _records(self) -> Records:
        return track_records(self.tracks)

    # The layout imports this module for its types, so it is imported on use.

    def _summary(self) -> Document:
        from evenhand.mitigation.layout import summary

        return summary(self)

    def _report(self) -> Document:
        from evenhand.mitigation.layout import report

        return report(self)

    def _charts(self) -> tuple[Chart, ...]:
        from evenhand.mitigation.layout import charts

        return charts(self)
