"""Reading a batch, and redacting one of its resumes again. Both run outside the service."""

import logging
import shutil
from collections.abc import Sequence

from evenhand.errors import DataError, quoted
from evenhand.resumes.batch import process_resumes
from evenhand.resumes.redaction import Redaction, redact
from evenhand.resumes.redaction.task import redacted
from evenhand.resumes.resume import Resume
from evenhand.web.blinding.batches import Batch, Copy, Original, Removed
from evenhand.web.blinding.unpacking import Received, unpacked

logger = logging.getLogger(__name__)


def read(batch: Batch, received: Sequence[Received]) -> None:
    try:
        files = unpacked(received)
        _announce(0, len(files))
        done = process_resumes([file.path for file in files], redacted, _announce)
        for number, (file, each) in enumerate(zip(files, done, strict=True), 1):
            file.path.unlink()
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
