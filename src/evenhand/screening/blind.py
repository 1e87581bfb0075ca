"""Files as blind text under opaque ids. Nothing past this point sees a resume as written."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from evenhand.errors import DataError, quoted
from evenhand.resumes.batch import process_resumes
from evenhand.resumes.paths import name_within
from evenhand.resumes.redaction import redact
from evenhand.screening.model.words import sentences_of

logger = logging.getLogger(__name__)

_UNRELIABLE = "Its score is unreliable."
_NOTHING_LEFT = "It holds nothing but personal details. Ask for the whole resume."
_MOST_CAUSES = 5


@dataclass(frozen=True)
class Blind:
    text: str
    notes: tuple[str, ...]

    @property
    def id(self) -> str:
        """From the blind text alone, so it tells nothing of a name, and copies share it."""
        digest = hashlib.sha256(" ".join(self.text.split()).encode()).hexdigest()
        # The letter keeps a spreadsheet from reading an id as a number.
        return f"r{digest[:15]}"


@dataclass(frozen=True, slots=True)
class Unreadable:
    file: str
    cause: str


def read_blind(paths: Sequence[Path], folder: Path) -> Iterator[Blind | Unreadable]:
    """One answer for each path, in order."""
    for done in process_resumes(paths, _blind, _report_progress):
        if done.value is None:
            yield Unreadable(name_within(folder, done.path), done.problem or _NOTHING_LEFT)
        else:
            yield done.value


def none_readable(files: Sequence[Unreadable]) -> DataError:
    """With an example of each of the most common causes."""
    examples = {each.cause: each.file for each in reversed(files)}
    lines = [
        f"{quoted(examples[cause])}{f' and {count - 1:,} more' * (count > 1)}: {cause}"
        for cause, count in Counter(each.cause for each in files).most_common(_MOST_CAUSES)
    ]
    return DataError("\n".join(["No resume could be read, so nothing was done.", *lines]))


def _blind(text: str) -> Blind | None:
    redaction = redact(text)
    notes = redaction.doubts + (_UNRELIABLE,) * (not redaction.english)
    return Blind(redaction.text, notes) if sentences_of(redaction.text) else None


def _report_progress(done: int, total: int) -> None:
    logger.info("Read %s of %s resumes", f"{done:,}", f"{total:,}")


def fingerprint(values: Iterable[object]) -> str:
    return f"sha256:{hashlib.sha256(ascii(list(values)).encode()).hexdigest()}"
