"""An upload of resumes: the text of each, its blind copy, and what a person has done about it.

All of it is in the upload's folder, and is deleted with that. The files themselves go once read.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

from evenhand._atomic import write_bytes
from evenhand.resumes.resume import Resume, Source, TextLine
from evenhand.review.errors import NotFoundError
from evenhand.web.analysis.drafts import Upload

READING = "reading"
"""The job that reads the files, and the folder that it fills."""

Status = Literal["waiting", "checked", "ready", "left_out", "unreadable"]


class Original(BaseModel):
    text: str
    source: Source
    lines: tuple[TextLine, ...]
    doubts: tuple[str, ...]

    def resume(self) -> Resume:
        resume = Resume(self.text)
        resume.source, resume.lines, resume.doubts = self.source, self.lines, self.doubts
        return resume


class Removed(NamedTuple):
    start: int
    end: int
    kind: str


class Stretch(NamedTuple):
    """A part of the original, as the page shows it."""

    text: str
    start: int
    end: int
    kind: str = ""
    is_restored: bool = False


class Copy(BaseModel):
    number: int
    file: str
    status: Status
    reasons: tuple[str, ...]
    """Why it was listed for a person. They stay after a correction."""
    text: str = ""
    removed: list[Removed] = []
    restored: list[Removed] = []
    marked: list[str] = []

    def stretches(self, original: str) -> Iterator[Stretch]:
        at = 0
        for span in sorted([*self.removed, *self.restored]):
            start, end = max(at, span.start), max(at, span.end)
            yield Stretch(original[at:start], at, start)
            yield Stretch(original[start:end], start, end, span.kind, span in self.restored)
            at = end
        yield Stretch(original[at:], at, len(original))


class Batch(Upload):
    def address(self, *steps: object) -> str:
        return "/".join(map(str, ("/resumes", self.key, *steps)))

    @property
    def received(self) -> Path:
        return self.folder / "received"

    def copies(self) -> list[Copy]:
        paths = (self.folder / READING).glob("copy-*.json")
        copies = (Copy.model_validate_json(path.read_bytes()) for path in paths)
        return sorted(copies, key=lambda copy: copy.number)

    def copy(self, number: int) -> Copy:
        return Copy.model_validate_json(self._read(f"copy-{number}.json"))

    def original(self, number: int) -> Original:
        return Original.model_validate_json(self._read(f"original-{number}.json"))

    def add(self, copy: Copy, original: Original | None) -> None:
        """Nothing reads these until the job is done, so they need not be written atomically."""
        for name, part in (("copy", copy), ("original", original)):
            if part:
                path = self.folder / READING / f"{name}-{copy.number}.json"
                path.write_bytes(part.model_dump_json().encode())

    def update(self, copy: Copy) -> None:
        path = self.folder / READING / f"copy-{copy.number}.json"
        write_bytes(path, copy.model_dump_json().encode())

    def _read(self, name: str) -> bytes:
        try:
            return (self.folder / READING / name).read_bytes()
        except FileNotFoundError:
            raise NotFoundError("This upload has no such resume that could be read.") from None
