"""The model card: what a saved model is for, what it learned from, how it did and its limits."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from evenhand.report import sections
from evenhand.report.document import (
    Bullets,
    Chart,
    Document,
    Facts,
    Findings,
    Intervals,
    Mark,
    Paragraph,
    Section,
)
from evenhand.report.first_page import FirstPage, advice, fitting, full_report
from evenhand.report.flat import Records
from evenhand.report.formatting import counted, interval, value_of
from evenhand.report.result import Result
from evenhand.results import Finding, Provenance, Rows
from evenhand.scoring.measures import METRICS, Disparity, TrackResult, metrics_table, rates_tables

RECORDED = "recorded outcomes"
_READING_RULES = (
    "The last line that someone fits decides. Where a number is missing and has no line of its "
    "own, it counts as the average."
)


@dataclass(frozen=True, repr=False, kw_only=True)
class ModelCard(Result):
    format: int
    kind: Literal["model_card"] = "model_card"
    title: str
    track: str
    fingerprint: str
    """That of the model which this card describes."""
    use: str
    model: Mapping[str, str]
    """Facts about the model, by their headings."""
    rules: tuple[str, ...]
    """For a decision tree, the conditions and the outcome of each branch."""
    findings: tuple[Finding, ...]
    warnings: tuple[str, ...]
    tracks: tuple[TrackResult, ...]
    """Any incumbent, the baseline, and then the model's own track if that is another."""
    recorded: Disparity
    limits: tuple[str, ...]
    rows: Rows
    notes: tuple[str, ...]
    provenance: Provenance

    def __repr__(self) -> str:
        return f"<ModelCard: {self.title}>"

    def _summary(self) -> Document:
        use, data, results, limits, rules = self._sections()
        results = replace(results, blocks=(Findings(self.findings), *results.blocks))
        return Document(self.title, self._subtitle, (use, data, results, limits, rules))

    def _report(self) -> Document:
        use, data, results, limits, rules = self._sections()
        track = self.tracks[-1]
        page = FirstPage(
            headline=fitting(*(f"This model {gap}." for gap in gap_wordings(track))),
            chart=self._charts()[0],
            findings=self.findings,
            audited=(
                f"A model made from {counted(self.rows.used, 'row')} and tested on rows that it "
                f"did not learn from, by {self.model['Audited by']}."
            ),
            next_step=advice(
                self.findings,
                adverse="Before using this model, run evenhand compare to look for a fairer one.",
                unsettled="Test the model on more people before it decides about anyone.",
                clear="Let a person review each decline, and audit the model in use.",
            ),
        )
        body, appendix = (use, results, rules), (data, limits)
        return full_report(self.title, self._subtitle, page, body, appendix, self.provenance)

    def _records(self) -> Records:
        return track_records(self.tracks)

    def _charts(self) -> tuple[Chart, ...]:
        return (ratio_chart(self.recorded, self.tracks),)

    @property
    def _subtitle(self) -> str:
        return f"Model card for the {self.track} track"

    def _sections(self) -> tuple[Section, ...]:
        rates = rates_tables({RECORDED: self.recorded} | {t.name: t.disparity for t in self.tracks})
        facts = Facts((*self.model.items(), ("Fingerprint", self.fingerprint)))
        data = Bullets((sections.rows_line(self.rows), *self.warnings, *self.notes))
        rules = (Paragraph(_READING_RULES), Bullets(self.rules))
        return (
            Section("Use", (Paragraph(self.use), facts)),
            Section("Data", (data,)),
            Section("Results", (metrics_table(self.tracks), *rates)),
            Section("Limits", (Bullets(self.limits),)),
            Section("Rules", rules if self.rules else ()),
        )


def gap_wordings(track: TrackResult) -> tuple[str, ...]:
    """A model's widest gap, to follow its name in a headline. The fullest wording is first."""
    gap, ratio = track.disparity, track.impact_ratio
    if ratio.value is None:
        return (f"has no gap that can be measured, because {ratio.reason}",)
    rates = (
        rate for table in gap.tables if table.columns == (gap.column,) for rate in table.groups
    )
    is_adverse = any(rate.group == (gap.group,) and rate.verdict == "adverse" for rate in rates)
    limits = interval(ratio, "ratio")
    sure = (
        ", which is unlikely to be chance"
        if is_adverse
        else f" (95% interval {limits})" * bool(limits)
    )
    often = f"{value_of(ratio, 'ratio')} times as often as"
    return (
        f"approves people whose {gap.column} is {gap.group} {often} those whose {gap.column} is "
        f"{gap.reference}{sure}",
        f"approves {gap.group} {often} {gap.reference}{sure}",
        f"approves one group {often} another{sure}",
    )


def ratio_chart(recorded: Disparity, tracks: tuple[TrackResult, ...]) -> Intervals:
    marks = [Mark(f"{RECORDED} (the data)", recorded.impact_ratio)]
    marks += [
        Mark(track.name + " (not deployable)" * (not track.deployable), track.impact_ratio)
        for track in tracks
    ]
    lines = ((0.8, "four-fifths"), (1.0, "parity"))
    return Intervals("Impact ratio by track", "Lowest rate over highest", tuple(marks), lines)


def track_records(tracks: tuple[TrackResult, ...]) -> Records:
    records: dict[str, list[object]] = {
        "track": [track.name for track in tracks],
        "deployable": [track.deployable for track in tracks],
    }
    for key in (*METRICS, "selection_rate"):
        for part, suffix in (("value", ""), ("low", "_low"), ("high", "_high")):
            records[key + suffix] = [getattr(getattr(track, key), part) for track in tracks]
    records["decisions_changed"] = [track.decisions_changed for track in tracks]
    return records
