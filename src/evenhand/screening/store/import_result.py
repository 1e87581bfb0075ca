"""What an import stored, and what a person should look at."""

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

_TITLE = "Import of blind resumes"
_MOST_IN_SUMMARY = 20
_CONTRADICTION = (
    "The same blind text has both labels, here or in an earlier import, so it is not learned "
    "from. Keep the right copy, and import again with --relabel."
)


@dataclass(frozen=True, slots=True)
class Copies:
    """Files whose blind text is the same."""

    id: str
    files: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Noted:
    id: str
    note: str


@dataclass(frozen=True, repr=False, kw_only=True)
class ImportResult(Result):
    """`to_frame` has a row for each resume that a person should look at."""

    format: int
    kind: Literal["resume_import"]
    added: int
    relabeled: int
    shortlisted: int
    not_shortlisted: int
    """Like `shortlisted`, in the whole database."""
    key: str
    duplicates: tuple[Copies, ...]
    contradictions: tuple[Copies, ...]
    unreadable: tuple[Unreadable, ...]
    noted: tuple[Noted, ...]
    rows: Rows
    provenance: Provenance

    @property
    def headline(self) -> str:
        relabeled = f" and relabeled {self.relabeled:,}" if self.relabeled else ""
        return (
            f"Added {counted(self.added, 'resume')}{relabeled}, so the database has "
            f"{self.shortlisted:,} shortlisted and {self.not_shortlisted:,} not."
        )

    def _problems(self) -> list[tuple[str | None, str | None, str]]:
        """Files are named only where someone must open or move one."""
        return [
            *((None, each.file, f"Unreadable. {each.cause}") for each in self.unreadable),
            *(
                (each.id, ", ".join(each.files), f"Contradictory labels. {_CONTRADICTION}")
                for each in self.contradictions
            ),
            *(
                (each.id, ", ".join(each.files), "Duplicates, stored once.")
                for each in self.duplicates
            ),
            *((each.id, None, each.note) for each in self.noted),
        ]

    def _for_a_person(self, most: int | None) -> Section:
        problems = self._problems()
        shown = tuple((file or id, problem) for id, file, problem in problems[:most])
        hidden = len(problems) - len(shown)
        table = Table(
            "Resumes to look at",
            (Column("File or id"), Column("Why")),
            shown,
            f"--out lists {hidden:,} more." if hidden else "",
        )
        return Section("For a person", (table,) if shown else ())

    @property
    def _key_warning(self) -> str:
        return f"{self.key} links ids to files. Keep it from anyone who should stay blind."

    def _summary(self) -> Document:
        facts = Bullets((sections.rows_line(self.rows), self._key_warning))
        parts = (
            Section("Result", (Paragraph(self.headline), facts)),
            self._for_a_person(_MOST_IN_SUMMARY),
        )
        return Document(_TITLE, ", ".join(self.provenance.sources), parts)

    def _report(self) -> Document:
        counts = (("Shortlisted", self.shortlisted), ("Not shortlisted", self.not_shortlisted))
        page = FirstPage(
            headline=self.headline,
            chart=counts_chart("Resumes in the database", "Resumes", counts),
            scope="What was done",
            audited=f"Resumes were made blind and stored. {sections.rows_line(self.rows)}",
            next_step=f"Check any resumes listed below, then train a screener. {self._key_warning}",
        )
        sources = ", ".join(self.provenance.sources)
        return full_report(_TITLE, sources, page, [self._for_a_person(None)], (), self.provenance)

    def _records(self) -> Records:
        problems = self._problems()
        names = ("id", "file", "problem")
        return {name: [problem[at] for problem in problems] for at, name in enumerate(names)}

    def _charts(self) -> tuple[Chart, ...]:
        return ()
