"""What an erasure did. It names no file or id, so it can be kept as the record."""

from dataclasses import dataclass
from typing import Literal

from evenhand.report.document import Bullets, Chart, Document, Paragraph, Section
from evenhand.report.first_page import FirstPage, full_report
from evenhand.report.flat import Records
from evenhand.report.formatting import counted
from evenhand.report.result import Result
from evenhand.results import Provenance, Rows

_TITLE = "Erasure of resumes"
_NO_KEY = (
    "No key is beside the database. If you keep one elsewhere, it still names the person: "
    "erase again, and name the key."
)
_ELSEWHERE = (
    "Delete the original too, or the next import will bring it back.",
    "Backups, blind copies and earlier reports are unchanged. So is a saved screener, "
    "until you train it again.",
)


@dataclass(frozen=True, repr=False, kw_only=True)
class ErasureResult(Result):
    format: int
    kind: Literal["resume_erasure"]
    erased: int
    erased_from_key: int
    """Files with the same blind text are stored once, and leave the key together."""
    remaining: int
    key: str | None
    rows: Rows
    provenance: Provenance

    @property
    def headline(self) -> str:
        listed = f", and {counted(self.erased_from_key, 'file')} from its key" if self.key else ""
        return (
            f"Erased {counted(self.erased, 'resume')} from the database{listed}. "
            f"The database now holds {self.remaining:,}."
        )

    @property
    def _to_do(self) -> tuple[str, ...]:
        return _ELSEWHERE if self.key else (_NO_KEY, *_ELSEWHERE)

    def _summary(self) -> Document:
        result = Section("Result", (Paragraph(self.headline), Bullets(self._to_do)))
        return Document(_TITLE, ", ".join(self.provenance.sources), (result,))

    def _report(self) -> Document:
        page = FirstPage(
            headline=self.headline,
            chart=None,
            scope="What was done",
            audited="The resumes were deleted, and the database was rebuilt without them.",
            next_step=" ".join(self._to_do),
        )
        return full_report(
            _TITLE, ", ".join(self.provenance.sources), page, (), (), self.provenance
        )

    def _records(self) -> Records:
        return {name: [getattr(self, name)] for name in ("erased", "erased_from_key", "remaining")}

    def _charts(self) -> tuple[Chart, ...]:
        return ()
