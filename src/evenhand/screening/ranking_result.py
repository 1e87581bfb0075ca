"""Resumes in the order of their scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from evenhand.report import sections
from evenhand.report.document import Bullets, Chart, Column, Document, Paragraph, Section, Table
from evenhand.report.first_page import FirstPage, counts_chart, full_report
from evenhand.report.flat import Records
from evenhand.report.formatting import counted
from evenhand.report.result import Result
from evenhand.results import Provenance, Rows
from evenhand.screening.blind import Unreadable

_MOST_IN_SUMMARY = 10
_LONGEST_QUOTE = 300
_COLUMNS = ("file", "id", "score", "rank", "shortlisted", "counted_for", "counted_against", "note")
_SIGNAL = (
    "Scores say how much a resume resembles those that were shortlisted before. They order "
    "resumes for a person to read. Audit the shortlist before anyone acts on it."
)


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    effect: float
    """How much lower the resume's score would be without it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Ranked:
    file: str
    id: str
    score: float
    rank: int
    shortlisted: bool
    counted_for: tuple[Sentence, ...]
    counted_against: tuple[Sentence, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True, repr=False, kw_only=True)
class ScreeningResult(Result):
    """`to_frame` has a row for every file, best first. Unreadable ones come last, with no score."""

    format: int
    kind: Literal["resume_screening"]
    title: str
    cutoff: float
    erased: tuple[str, ...]
    resumes: tuple[Ranked, ...]
    unreadable: tuple[Unreadable, ...]
    rows: Rows
    provenance: Provenance

    @property
    def headline(self) -> str:
        shortlisted = sum(resume.shortlisted for resume in self.resumes)
        text = (
            f"Shortlisted {shortlisted:,} of {counted(len(self.resumes), 'resume')}, at a score "
            f"of {self.cutoff:.3f} or more"
        )
        if self.unreadable:
            text += f"; a person must look at {counted(len(self.unreadable), 'unreadable file')}"
        return f"{text}."

    def _records(self) -> Records:
        rows = [
            (
                *(r.file, r.id, r.score, r.rank, _yes_no(r)),
                *(_quotes(r.counted_for), _quotes(r.counted_against), " ".join(r.notes) or None),
            )
            for r in self.resumes
        ]
        unscored = [(u.file, *[None] * 6, f"Unreadable. {u.cause}") for u in self.unreadable]
        return dict(zip(_COLUMNS, zip(*rows, *unscored, strict=True), strict=True))

    def _summary(self) -> Document:
        shown = self.resumes[:_MOST_IN_SUMMARY]
        ranking = Table(
            "The highest scores",
            (Column("Rank", "count"), Column("File"), Column("Score", "number"), Column("Why")),
            tuple((r.rank, r.file, r.score, _quotes(r.counted_for[:1])) for r in shown),
            _more(len(self.resumes) - len(shown)),
        )
        parts = (
            Section("Result", (Paragraph(self.headline),)),
            *self._tables(ranking, _MOST_IN_SUMMARY),
            Section("Data", (self._data(), Paragraph(_SIGNAL))),
        )
        return Document(self.title, ", ".join(self.provenance.sources), parts)

    def _report(self) -> Document:
        ranking = Table(
            "Every resume, with the blind sentences that counted most",
            (
                *(Column("Rank", "count"), Column("File"), Column("Score", "number")),
                *map(Column, ("Shortlisted", "Counted for", "Counted against")),
            ),
            tuple(
                (
                    *(r.rank, r.file, r.score, _yes_no(r)),
                    *(_quotes(r.counted_for), _quotes(r.counted_against)),
                )
                for r in self.resumes
            ),
            "After each sentence is what it adds to the score, against the resume without it.",
        )
        shortlisted = sum(resume.shortlisted for resume in self.resumes)
        counts = {
            "Shortlisted": shortlisted,
            "Not shortlisted": len(self.resumes) - shortlisted,
            "Unreadable": len(self.unreadable),
        }
        page = FirstPage(
            headline=self.headline,
            chart=counts_chart("What became of each resume", "Resumes", counts.items()),
            scope="What was done",
            audited="Each resume was made blind, and then scored by a trained screener.",
            next_step=_SIGNAL,
        )
        body, appendix = self._tables(ranking, None), [Section("Data", (self._data(),))]
        sources = ", ".join(self.provenance.sources)
        return full_report(self.title, sources, page, body, appendix, self.provenance)

    def _tables(self, ranking: Table, most: int | None) -> tuple[Section, ...]:
        problems = [
            *((each.file, f"Not scored. {each.cause}") for each in self.unreadable),
            *((each.file, " ".join(each.notes)) for each in self.resumes if each.notes),
        ]
        shown = tuple(problems[:most])
        columns = (Column("File"), Column("Why"))
        to_check = Table("Resumes to look at", columns, shown, _more(len(problems) - len(shown)))
        return (
            Section("Ranking", (ranking,) if self.resumes else ()),
            Section("For a person", (to_check,) if shown else ()),
        )

    def _data(self) -> Bullets:
        erased = f"Erased in training: {', '.join(self.erased) or 'nothing'}."
        return Bullets((sections.rows_line(self.rows), erased))

    def _charts(self) -> tuple[Chart, ...]:
        return ()


def _yes_no(resume: Ranked) -> str:
    return "yes" if resume.shortlisted else "no"


def _more(hidden: int) -> str:
    return f"--out lists {hidden:,} more." if hidden else ""


def _quotes(sentences: Sequence[Sentence]) -> str:
    return " | ".join(f"{_shortened(each.text)} ({each.effect:+.3f})" for each in sentences)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."
