"""The result of training a screener, and how a report shows it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import OutputError
from evenhand.fairness.layout import groups
from evenhand.fairness.result import AuditResult
from evenhand.report import sections
from evenhand.report.document import (
    Block,
    Bullets,
    Chart,
    Column,
    Document,
    Findings,
    Intervals,
    Mark,
    Paragraph,
    Section,
    Table,
)
from evenhand.report.first_page import FirstPage, advice, full_report
from evenhand.report.flat import Records
from evenhand.report.formatting import counted
from evenhand.report.result import Result
from evenhand.results import Estimate, Finding, Provenance, Rows
from evenhand.screening.screener import Screener
from evenhand.screening.training.measures import CHANCE, Recovery
from evenhand.stats.intervals import Floats

_MOST_GROUPS_IN_SUMMARY = 10
_LIMITS = (
    "A screener learns what past decisions rewarded, not who does the job well. It orders resumes "
    "for a person to read, and its figures are not a legal ruling.",
    "Every figure comes from held-out resumes. Intervals cover the sampling of resumes, and not "
    "the variation from one training to another.",
    "Erasure makes the groups' average inputs equal, whatever made them differ. It does not cover "
    "attributes that were not named, or their combinations.",
    "A recovery AUC near 0.5 means that this network found no trace, and another method might.",
    "New applicants may differ from past ones. Audit each shortlist too.",
)


@dataclass(frozen=True)
class Detail:
    """What is too large, or too much about single people, to go into a saved JSON result."""

    screener: Screener
    ids: Sequence[str]
    labels: Floats
    scores: Floats
    folds: NDArray[np.intp]


@dataclass(frozen=True, repr=False, kw_only=True)
class TrainingResult(Result):
    """How a screener did on held-out resumes. `to_frame` has each resume's held-out score."""

    format: int
    kind: Literal["resume_training"]
    title: str
    headline: str
    findings: tuple[Finding, ...]
    encoder: str
    folds: int
    shortlisted: int
    cutoff: float
    erased: tuple[str, ...]
    auc: Estimate
    unerased_auc: Estimate | None = None
    baseline_auc: Estimate
    gain: Estimate
    """The network's AUC minus the baseline's, with nothing erased from either."""
    outcome_auc: Estimate | None = None
    recovery: tuple[Recovery, ...]
    label_audit: AuditResult | None = None
    screener_audit: AuditResult | None = None
    unerased_audit: AuditResult | None = None
    rows: Rows
    notes: tuple[str, ...]
    provenance: Provenance
    _detail: Any = field(default=None, compare=False)

    @property
    def screener(self) -> Screener:
        """The screener that was then trained on every resume."""
        return self._whole().screener

    def _whole(self) -> Detail:
        if not isinstance(self._detail, Detail):
            raise OutputError(
                "A result opened from JSON has no scores and no screener. Train again, and save "
                "those as .csv, .parquet or .xlsx, and with --save-model."
            )
        return self._detail

    def _records(self) -> Records:
        detail = self._whole()
        return {
            "id": detail.ids,
            "label": detail.labels.astype(np.int64),
            "score": detail.scores,
            "shortlisted": np.where(detail.scores >= self.cutoff, "yes", "no").astype(object),
            "fold": detail.folds + 1,
        }

    def _summary(self) -> Document:
        return _summary(self)

    def _report(self) -> Document:
        return _report(self)

    def _charts(self) -> tuple[Chart, ...]:
        return _charts(self)


def _summary(result: TrainingResult) -> Document:
    rates = (
        _titled(groups.rates_table(table, audit.rule, _MOST_GROUPS_IN_SUMMARY), audit)
        for audit in filter(None, (result.label_audit, result.screener_audit))
        for table in audit.tables
        if len(table.columns) == 1
    )
    return Document(
        result.title,
        _subtitle(result),
        (
            _findings(result),
            Section("Figures", (_auc_table(result), *rates)),
            Section("Data", (_data(result), Paragraph(_LIMITS[0]))),
        ),
    )


def _report(result: TrainingResult) -> Document:
    audits = filter(None, (result.label_audit, result.screener_audit, result.unerased_audit))
    step = advice(
        result.findings,
        adverse="Find the cause of the gap before using it, and try training with --erase.",
        unsettled="Add more resumes, with self-reported groups, and train again before use.",
        clear="Use it only to order resumes for a person to read, and audit each shortlist.",
    )
    page = FirstPage(
        headline=result.headline,
        chart=_charts(result)[0],
        findings=result.findings,
        audited=(
            f"A screener trained on past decisions on {counted(result.rows.used, 'resume')}, "
            "tested on those it had not seen. AUC is how often it ranks a shortlisted resume above "
            "a rejected one: 0.5 is a guess."
        ),
        next_step=step,
    )
    body = (
        Section("Agreement with past decisions", (_auc_table(result),)),
        Section("What the blind text reveals", tuple(_recovery(result))),
        *(Section(audit.title, tuple(_audit_blocks(audit))) for audit in audits),
    )
    appendix = (Section("Data", (_data(result),)), Section("Limits", (Bullets(_LIMITS),)))
    return full_report(result.title, _subtitle(result), page, body, appendix, result.provenance)


def _charts(result: TrainingResult) -> tuple[Chart, ...]:
    marks = tuple(Mark(name, auc) for name, auc in _aucs(result))
    caption = "Cross-validated AUC, with 95% intervals"
    return (Intervals(caption, "AUC", marks, ((CHANCE, "chance"),), "number"),)


def _subtitle(result: TrainingResult) -> str:
    return f"A network on {result.encoder}, from {', '.join(result.provenance.sources)}"


def _findings(result: TrainingResult) -> Section:
    return Section("Findings", (Paragraph(result.headline), Findings(result.findings)))


def _aucs(result: TrainingResult) -> list[tuple[str, Estimate]]:
    aucs = {
        "The screener": result.auc,
        "The screener without erasure": result.unerased_auc,
        "TF-IDF logistic baseline": result.baseline_auc,
    }
    return [(name, auc) for name, auc in aucs.items() if auc]


def _auc_table(result: TrainingResult) -> Table:
    return Table(
        "Cross-validated AUC against past decisions, with 95% intervals",
        (Column("Model"), Column("AUC", "number")),
        tuple(_aucs(result)),
        "AUC is the chance that a shortlisted resume outranks one that was not.",
    )


def _recovery(result: TrainingResult) -> Iterator[Table]:
    columns = (
        Column("Attribute"),
        Column("Group"),
        Column("From blind text", "number"),
        *[Column("After erasure", "number")] * bool(result.erased),
    )
    rows = [(r.column, r.group, r.auc, r.auc_after_erasure) for r in result.recovery]
    if rows:
        yield Table(
            "Cross-validated AUC of a network that looks for each group, with 95% intervals",
            columns,
            tuple(row[: len(columns)] for row in rows),
            "0.5 is chance, and 1 is certain recognition.",
        )


def _titled(table: Table, audit: AuditResult) -> Table:
    return replace(table, caption=f"{audit.title}: {table.caption[0].lower()}{table.caption[1:]}")


def _audit_blocks(audit: AuditResult) -> Iterator[Block]:
    yield Paragraph(audit.headline)
    yield Findings(audit.findings)
    for table in audit.tables:
        if len(table.columns) == 1:
            yield from groups.charts(table, audit.rule, audit.ratio_band)[1:]
        yield groups.rates_table(table, audit.rule)


def _data(result: TrainingResult) -> Bullets:
    share = f"{result.shortlisted:,} of those used were shortlisted"
    return Bullets(
        (
            f"{sections.rows_line(result.rows)} {share}.",
            f"The screener shortlists at a score of {result.cutoff:.3f} or more.",
            *result.notes,
        )
    )
