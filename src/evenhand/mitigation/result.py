"""The result of a comparison."""

from dataclasses import dataclass

from evenhand.errors import SpecError, listing, quoted
from evenhand.mitigation import layout
from evenhand.mitigation.records import CompareFigures
from evenhand.report.flat import Records
from evenhand.report.result import Result
from evenhand.scoring.card import track_records
from evenhand.scoring.measures import TrackResult


@dataclass(frozen=True, repr=False, kw_only=True)
class CompareResult(CompareFigures, Result):
    """What each intervention buys and costs. `to_frame` has a row per track."""

    def track(self, name: str) -> TrackResult:
        for track in self.tracks:
            if track.name == name:
                return track
        names = listing(track.name for track in self.tracks)
        raise SpecError(f"There is no track {quoted(name)}. The tracks are {names}.")

    def _records(self) -> Records:
        return track_records(self.tracks)

    _summary = layout.summary
    _report = layout.report
    _charts = layout.charts
