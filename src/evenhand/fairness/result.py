"""The result of an audit."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from evenhand.fairness.figures import AuditFigures
from evenhand.fairness.layout import flat, pages
from evenhand.fairness.layout import ll144 as ll144_layout
from evenhand.report.result import Result


@dataclass(frozen=True, repr=False, kw_only=True)
class AuditResult(AuditFigures, Result):
    """Everything an audit found. Print it for the summary, or `save` it as a report."""

    _summary = pages.summary
    _report = pages.report
    _charts = pages.charts
    _records = flat.records

    def save_summary(self, path: str | PathLike[str]) -> None:
        """Write the Local Law 144 summary alone, to publish: .html, .pdf, .xlsx or .md.

        The audit must have been run with `standard="ll144"`. The summary names no files.
        """
        from evenhand.report.saving import save_document

        save_document(ll144_layout.published(self), Path(path))
