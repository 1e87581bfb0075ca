"""The result of trying pass marks."""

from dataclasses import dataclass

from evenhand.fairness.cutoffs import layout
from evenhand.fairness.cutoffs.records import CutoffsFigures
from evenhand.report.result import Result


@dataclass(frozen=True, repr=False, kw_only=True)
class CutoffsResult(CutoffsFigures, Result):
    """What each pass mark would do. `to_frame` has a row for each mark and group."""

    _summary = layout.summary
    _report = layout.report
    _charts = layout.charts
    _records = layout.records
