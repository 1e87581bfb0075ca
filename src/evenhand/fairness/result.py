"""The result of an audit."""

from dataclasses import dataclass

from evenhand.fairness.figures import AuditFigures
from evenhand.fairness.layout import flat, pages
from evenhand.report.result import Result


@dataclass(frozen=True, repr=False, kw_only=True)
class AuditResult(AuditFigures, Result):
    """Everything an audit found. Print it for the summary, or `save` it as a report."""

    _summary = pages.summary
    _report = pages.report
    _charts = pages.charts
    _records = flat.records
