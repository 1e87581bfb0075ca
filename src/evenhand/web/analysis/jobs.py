"""Slow work, done once and in the background, so that a page can show its progress."""

import logging
import shutil
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from pathlib import Path

from evenhand.errors import DataError, DiskFullError, EvenhandError
from evenhand.review.store import disk
from evenhand.web import limits
from evenhand.web.analysis.drafts import Upload
from evenhand.web.isolated import isolated
from evenhand.web.problems import FAULT, log_fault

PATIENCE_SECONDS = 2.0
_running = threading.local()


class StillWorkingError(Exception):
    """The page cannot be shown yet."""

    def __init__(self, step: str, seconds: float) -> None:
        self.step, self.seconds = step, seconds


def announce(step: str) -> None:
    """Say what the job on this thread is doing."""
    if folder := getattr(_running, "folder", None):
        with suppress(OSError):
            (folder / "step").write_text(step, encoding="utf-8")


class _Steps(logging.Handler):
    """The library announces its steps by logging them."""

    def emit(self, record: logging.LogRecord) -> None:
        announce(record.getMessage())


_STEPS = _Steps(logging.INFO)


def finished(pool: Executor, upload: Upload, name: str, work: Callable[[Path], object]) -> Path:
    """The folder that `work` has filled. Raises its error, or else StillWorkingError.

    `work` runs in another process, so what it leaves in the folder is its only answer.
    """
    folder = upload.folder / name
    # Only one request, of any worker, can make the folder.
    with suppress(FileExistsError):
        folder.mkdir()
        (folder / "asked").touch()
        pool.submit(_do, work, upload, folder)
    give_up = time.monotonic() + PATIENCE_SECONDS
    while not (folder / "done").exists():
        if time.monotonic() >= give_up:
            raise _progress(folder)
        time.sleep(0.02)
    if (error := folder / "error").exists():
        if message := error.read_text(encoding="utf-8"):
            raise EvenhandError(message)
        # An empty file is all that a full disk can hold. The next visit starts the work again.
        shutil.rmtree(folder, ignore_errors=True)
        raise DiskFullError.of()
    return folder


def _progress(folder: Path) -> StillWorkingError:
    step, seconds = "", 0.0
    with suppress(OSError):
        seconds = time.time() - (folder / "asked").stat().st_mtime
        step = (folder / "step").read_text(encoding="utf-8")
    return StillWorkingError(step or "Waiting to start", seconds)


def _do(work: Callable[[Path], object], upload: Upload, folder: Path) -> None:
    message = None
    try:
        isolated(partial(_announcing, work, folder))
    except Exception as error:
        if isinstance(error, DiskFullError) or disk.ran_out(error):
            message = ""
        elif isinstance(error, EvenhandError):
            message = upload.without_folders(error.message)
        else:
            log_fault(error)
            message = FAULT
    # The upload may have been deleted meanwhile.
    with suppress(OSError):
        try:
            if message is not None:
                (folder / "error").write_text(message, encoding="utf-8", errors="replace")
        finally:
            (folder / "done").touch()


def _announcing(work: Callable[[Path], object], folder: Path) -> None:
    library = logging.getLogger("evenhand")
    library.setLevel(logging.INFO)
    library.addHandler(_STEPS)
    _running.folder = folder
    try:
        work(folder)
    finally:
        _running.folder = None
    if any(path.stat().st_size > limits.ANSWER_BYTES for path in folder.glob("*.json")):
        raise DataError(
            "There is too much to show in a page. Leave out any column of long texts, or use "
            "fewer groups."
        )
