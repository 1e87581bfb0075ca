"""Reading a batch, and redacting one of its resumes again. Both run outside the service."""

import logging
import shutil
import time
from collections.abc import Iterator, Sequence

from evenhand.errors import DataError, quoted
from evenhand.resumes.batch import Processed, process_resumes
from evenhand.resumes.redaction import Redaction, redact
from evenhand.resumes.redaction.task import Redacted, redacted
from evenhand.resumes.resume import Resume
from evenhand.web import limits
from evenhand.web.blinding.batches import Batch, Copy, Original, Removed
from evenhand.web.blinding.unpacking import Received, unpacked

logger = logging.getLogger(__name__)

_MOST_SECONDS = 0.6 * limits.WORK_SECONDS
_NO_TIME = "There was no time left to read it. Upload it again, with fewer others."


def read(batch: Batch, received: Sequence[Received]) -> None:
    try:
        files = unpacked(received)
        for number, (file, each) in enumerate(zip(files, _in_time(files), strict=True), 1):
            copy = Copy(number=number, file=file.name, status="unreadable", reasons=())
            if each.value is None:
                copy.reasons = (each.problem or "",)
                batch.add(copy, None)
            else:
                copy.reasons = each.value.blind.doubts
                copy.status = "waiting" if copy.reasons else "ready"
                batch.add(_filled(copy, each.value.blind), _stored(each.value.original))
    finally:
        shutil.rmtree(batch.received, ignore_errors=True)


def _in_time(files: Sequence[Received]) -> Iterator[Processed[Redacted]]:
    """Many scans can outlast the service's limit, and what was read by then should be kept."""
    paths, stop = [file.path for file in files], time.monotonic() + _MOST_SECONDS
    _announce(count := 0, len(paths))
    for each in process_resumes(paths, redacted, _announce):
        count += 1
        yield each
        if time.monotonic() > stop:
            break
    yield from (Processed(path, None, _NO_TIME) for path in paths[count:])


def corrected(copy: Copy, original: Original, newly_marked: str) -> Copy:
    keep = [(span.start, span.end) for span in copy.restored]
    marked = list(dict.fromkeys(filter(None, [*copy.marked, newly_marked])))
    blind = redact(original.resume(), names=marked, keep=keep)
    if newly_marked and newly_marked not in copy.marked and blind.text == copy.text:
        raise DataError(
            f"{quoted(newly_marked)} changed nothing. Type whole words as the blind copy spells "
            "them. If you restored them, click them to remove them again."
        )
    return _filled(copy.model_copy(update={"marked": marked}), blind)


def _filled(copy: Copy, blind: Redaction) -> Copy:
    removed = [Removed(each.start, each.end, each.kind) for each in blind.removals]
    return copy.model_copy(update={"text": blind.text, "removed": removed})


def _stored(text: str) -> Original:
    resume = text if isinstance(text, Resume) else Resume(text)
    return Original(
        text=str(resume), source=resume.source, lines=resume.lines, doubts=resume.doubts
    )


def _announce(done: int, total: int) -> None:
    logger.info("Read %s of %s resumes", f"{done:,}", f"{total:,}")
