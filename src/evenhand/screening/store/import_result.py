"""What an import stored, and what a person should look at."""

from dataclasses import dataclass
from typing import Literal

from evenhand.report import sections
from evenhand.report.document import Bullets, Chart, Column, Document, Paragraph, Section, Table
from evenhand.report.flat import Records
from evenhand.report.formatting import counted
from evenhand.report.result import Result
from evenhand.results import Provenance, Rows
from evenhand.screening.blind import Unreadable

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
            f"Added {counted(self.added, 'resume')}{relabeled}. The database has "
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

    def _document(self, most: int | None, *more: Section) -> Document:
        problems = self._problems()
        shown = tuple((file or id, problem) for id, file, problem in problems[:most])
        hidden = len(problems) - len(shown)
        table = Table(
            "Resumes to look at",
            (Column("File or id"), Column("Why")),
            shown,
            f"--out lists {hidden:,} more." if hidden else "",
        )
        facts = (
            sections.rows_line(self.rows),
            f"{self.key} links ids to files. Keep it from anyone who should stay blind.",
        )
        return Document(
            "Import of blind resumes",
            ", ".join(self.provenance.sources),
            (
                Section("Result", (Paragraph(self.headline), Bullets(facts))),
                Section("For a person", (table,) if shown else ()),
                *more,
            ),
        )

    def _summary(self) -> Document:
        return self._document(_MOST_IN_SUMMARY)

    def _report(self) -> Document:
        return self._document(None, sections.provenance(self.provenance))

    def _records(self) -> Records:
        problems = self._problems()
        names = ("id", "file", "problem")
        return {name: [problem[at] for problem in problems] for at, name in enumerate(names)}

    def _charts(self) -> tuple[Chart, ...]:
        return ()
