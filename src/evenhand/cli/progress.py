"""Progress on standard error, for work that takes long enough to wonder about."""

import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from evenhand.cli.running import tell

QUIET_SECONDS = 2.0
_SECONDS_BETWEEN_LOG_LINES = 10.0
_SECONDS_BETWEEN_REDRAWS = 0.25


class _Step(logging.Handler):
    """Remembers the step that the library last announced. A warning is shown at once."""

    def __init__(self, first: str) -> None:
        super().__init__(logging.INFO)
        self.text = first

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            tell(record.getMessage())
        else:
            self.text = record.getMessage()


@contextmanager
def showing_progress(first_step: str = "Starting") -> Iterator[None]:
    logger, step, done = logging.getLogger("evenhand"), _Step(first_step), threading.Event()
    watcher = threading.Thread(target=_watch, args=(step, done), daemon=True)
    logger.setLevel(logging.INFO)
    logger.addHandler(step)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
        logger.removeHandler(step)


def _watch(step: _Step, done: threading.Event) -> None:
    started = time.monotonic()
    if done.wait(QUIET_SECONDS):
        return

    def line() -> str:
        return f"{step.text}... {time.monotonic() - started:.0f} s"

    if sys.stderr.isatty():
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status(Text(line())) as status:
            while not done.wait(_SECONDS_BETWEEN_REDRAWS):
                status.update(Text(line()))
    else:
        tell(line())
        while not done.wait(_SECONDS_BETWEEN_LOG_LINES):
            tell(line())
