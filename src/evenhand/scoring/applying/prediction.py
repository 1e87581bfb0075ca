"""What a model decided: for one application, and for a whole table."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from numpy.typing import NDArray

from evenhand.report import sections
from evenhand.report.cells import level_word
from evenhand.report.document import (
    Bullets,
    Chart,
    Column,
    Document,
    Paragraph,
    Section,
    Table,
)
from evenhand.report.first_page import FirstPage, counts_chart, full_report
from evenhand.report.flat import Records
from evenhand.report.formatting import counted, people
from evenhand.report.result import Result
from evenhand.results import Finding, Provenance, Rows
from evenhand.scoring.applying.reasons import Reason
from evenhand.scoring.decider import Decided

Decision = Literal["approved", "declined", "not_assessable"]

OWN_COLUMNS = ("id", "score", "decision", "reasons")
_IN_SUMMARY, _IN_REPORT = 10, 200


def decision_of(score: float, is_approved: bool) -> Decision:
    if math.isnan(score):
        return "not_assessable"
    return "approved" if is_approved else "declined"


@dataclass(frozen=True, slots=True)
class Prediction:
    """The decision on one application. `notes` say what was done with unusual values."""

    score: float | None
    decision: Decision
    reasons: tuple[Reason, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class DecidedRow:
    id: str
    score: float | None
    decision: Decision
    reasons: tuple[Reason, ...] | None = None
    kept: Mapping[str, str | None] | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class DecidedTable:
    """A decision for each row, in input order, and its layout."""

    format: int
    title: str
    headline: str = ""
    findings: tuple[Finding, ...] = ()
    """The warnings, in the form that every result has."""
    threshold: float
    contribution_unit: str = "log-odds of the good outcome, against the average applicant"
    counts: Mapping[str, int]
    rows: Rows
    warnings: tuple[str, ...]
    """On missing, unseen and extreme values, and on reasons that are not ready to send."""
    notes: tuple[str, ...]
    provenance: Provenance
    predictions: tuple[DecidedRow, ...]

    @classmethod
    def of(
        cls,
        decided: Decided,
        *,
        ids: NDArray[Any],
        kept: Mapping[str, NDArray[Any]],
        reasons: Sequence[tuple[Reason, ...]] | None,
        warnings: tuple[str, ...],
        unanswered: int = 0,
        **rest: Any,
    ) -> Self:
        """`unanswered` declines have no reasons for a cause that `warnings` already gives."""
        rows = tuple(
            DecidedRow(
                "" if name is None else str(name),
                None if math.isnan(score) else score,
                decision_of(score, is_approved),
                reasons[at] if reasons else None,
                {column: values[at] for column, values in kept.items()} or None,
            )
            for at, (name, score, is_approved) in enumerate(
                zip(ids.tolist(), decided.scores.tolist(), decided.approved.tolist(), strict=True)
            )
        )
        if (
            bare := sum(row.decision == "declined" and row.reasons == () for row in rows)
            - unanswered
        ):
            warnings += (
                f"For {counted(bare, 'decline')}, no feature is worse than the average "
                "applicant's, so no reason is given. A person must look at those.",
            )
        counts = {"approved": 0, "declined": 0} | Counter(row.decision for row in rows)
        return cls(
            headline=f"{_tally(counts)}.",
            findings=tuple(Finding("note", warning) for warning in warnings),
            counts=counts,
            warnings=warnings,
            predictions=rows,
            **rest,
        )

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._headline}>"

    @property
    def _headline(self) -> str:
        """A result from the first release has none of its own."""
        return _tally(self.counts)

    @property
    def _done(self) -> str:
        return f"A saved model scored each row. {self._rule}"

    def _records(self) -> Records:
        rows = self.predictions
        records: dict[str, list[Any]] = {
            "id": [row.id for row in rows],
            "score": [row.score for row in rows],
            "decision": [row.decision for row in rows],
        }
        if rows and rows[0].reasons is not None:
            records["reasons"] = [_joined(row) or None for row in rows]
        for column in (rows and rows[0].kept) or ():
            records[column] = [(row.kept or {}).get(column) for row in rows]
        return records

    def _summary(self) -> Document:
        lead = Paragraph(f"{self._headline}. {self._rule}")
        parts = Section("Result", (lead, self._table(_IN_SUMMARY))), self._data()
        return Document(self.title, ", ".join(self.provenance.sources), parts)

    def _report(self) -> Document:
        page = FirstPage(
            headline=f"The model's decisions on {people(len(self.predictions))}: {self._headline}.",
            chart=self._charts()[0],
            findings=[Finding("note", warning) for warning in self.warnings],
            scope="What was done",
            audited=self._done,
            next_step="Let a person review each decline, and audit these decisions by group.",
        )
        body = [Section("Decisions", (self._table(_IN_REPORT),))]
        sources = ", ".join(self.provenance.sources)
        return full_report(self.title, sources, page, body, [self._data()], self.provenance)

    def _charts(self) -> tuple[Chart, ...]:
        counts = ((level_word(word), n) for word, n in self.counts.items())
        return (counts_chart("Decisions", "People", counts),)

    @property
    def _rule(self) -> str:
        return f"A score of {self.threshold:.4g} or more is approved."

    def _table(self, most: int) -> Table:
        shown = self.predictions[:most]
        columns = [Column("Id"), Column("Score", "amount"), Column("Decision")]
        columns += [Column("Principal reasons")] * any(row.reasons for row in shown)
        rest = f"The first {most} rows. Save all of them with --out FILE.csv."
        return Table(
            "Decisions",
            tuple(columns),
            tuple(
                (r.id, r.score, level_word(r.decision), _joined(r))[: len(columns)] for r in shown
            ),
            rest if len(self.predictions) > most else "",
        )

    def _data(self) -> Section:
        lines = (sections.rows_line(self.rows), *self.warnings, *self.notes)
        return Section("Data", (Bullets(lines),))


@dataclass(frozen=True, repr=False, kw_only=True)
class PredictResult(DecidedTable, Result):
    """What a saved model decided."""

    kind: Literal["predict"] = "predict"
    model: str
    """The model's fingerprint."""
    track: str


def _tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{n:,} {level_word(word).lower()}" for word, n in counts.items())


def _joined(row: DecidedRow) -> str:
    return "; ".join(reason.text for reason in row.reasons or ())
