"""What a run of redaction did. It holds no removed detail, so it is safe in a log."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Literal

from evenhand.report.document import Bullets, Chart, Column, Document, Paragraph, Section, Table
from evenhand.report.first_page import FirstPage, counts_chart, full_report
from evenhand.report.flat import Records
from evenhand.report.formatting import counted
from evenhand.report.result import Result
from evenhand.results import Provenance, Rows

_MOST_LISTED = 50


@dataclass(frozen=True)
class BlindCopy:
    """`name_found` and `english` are None for a file that could not be read."""

    blind_file: str | None
    file: str | None
    name_found: bool | None
    english: bool | None
    notes: tuple[str, ...]


@dataclass(frozen=True)
class RedactionResult(Result):
    format: int
    kind: Literal["resume_redaction"]
    provenance: Provenance
    rows: Rows
    removals: Mapping[str, int]
    resumes: tuple[BlindCopy, ...]

    def __repr__(self) -> str:
        return f"<RedactionResult: {self.rows.used:,} of {counted(self.rows.read, 'file')}>"

    def _summary(self) -> Document:
        kinds = ", ".join(f"{kind} {count:,}" for kind, count in self.removals.items())
        lead = Section("", (Paragraph(f"{self._done}. Removals: {kinds or 'none'}."),))
        return Document("Redaction", "", (lead, *self._to_check()))

    def _report(self) -> Document:
        removals = sorted(self.removals.items(), key=lambda item: -item[1])
        page = FirstPage(
            headline=f"{self._done}, with {counted(sum(self.removals.values()), 'removal')}.",
            chart=counts_chart("What was removed", "Removals", removals) if removals else None,
            scope="What was done",
            audited="Rules removed names, contact details and signs of protected traits.",
            next_step="Rules can miss a clue. Check any files listed below, and a few of the rest.",
        )
        table = Table(
            "Removals by kind", (Column("Kind"), Column("Removals", "count")), tuple(removals)
        )
        body = (*self._to_check(), Section("Figures", (table,) if removals else ()))
        return full_report("Redaction", "", page, body, (), self.provenance)

    @property
    def _done(self) -> str:
        return f"Made blind copies of {self.rows.used:,} of {counted(self.rows.read, 'file')}"

    def _to_check(self) -> tuple[Section, ...]:
        unreadable = [copy for copy in self.resumes if copy.name_found is None]
        doubtful = [copy for copy in self.resumes if copy.notes and copy.name_found is not None]
        return (
            *_listing("Unreadable: a person must look at these", unreadable),
            *_listing("Redacted, but a person should check these", doubtful),
        )

    def _records(self) -> Records:
        names = [field.name for field in fields(BlindCopy) if field.name != "notes"]
        columns = {name: [getattr(copy, name) for copy in self.resumes] for name in names}
        return columns | {"note": [" ".join(copy.notes) for copy in self.resumes]}

    def _charts(self) -> tuple[Chart, ...]:
        return ()


def _listing(title: str, copies: list[BlindCopy]) -> list[Section]:
    items = [f"{c.file or c.blind_file}: {' '.join(c.notes)}" for c in copies[:_MOST_LISTED]]
    if len(copies) > _MOST_LISTED:
        items.append(f"{len(copies) - _MOST_LISTED:,} more are in the key.")
    return [Section(title, (Bullets(tuple(items)),))] if items else []
