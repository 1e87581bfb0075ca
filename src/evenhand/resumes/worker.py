"""A process that reads resumes, and can be replaced when one of them hangs or crashes it.

multiprocessing cannot end one task of a pool, and runs the caller's script again in each worker.
The pickles here pass only between this program and its own child.
"""

import gc
import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

from evenhand.errors import EvenhandError
from evenhand.resumes.reading import read_resume

T = TypeVar("T")

_CHECKS_PER_LIMIT = 60
_NEXT_PAGE = "next page"
"""OCR is slow, so the time limit is for each page of a scan."""
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Worker(Generic[T]):
    def __init__(self, function: Callable[[str], T], seconds: float) -> None:
        self._function = function
        self._seconds = seconds
        self._child: subprocess.Popen[bytes] | None = None
        self._child_has_function = False
        self._deadline = math.inf
        self._closed = threading.Event()

    def process(self, path: Path) -> tuple[T | None, str | None, bool]:
        """The file's value and None, or None and the problem; then whether it was read by OCR."""
        if self._child is None:
            self._start()
        self._deadline = time.monotonic() + self._seconds
        try:
            value, problem, by_ocr = self._ask(path.absolute())
        except (EOFError, OSError, pickle.UnpicklingError):
            self.close()
            problem = f"Reading it crashed or took more than {self._seconds:g} seconds."
            return None, f"{problem} Ask for another copy.", False
        finally:
            self._deadline = math.inf
        if problem or self._child_has_function:
            return value, problem, by_ocr
        return *_attempt(lambda: self._function(value)), by_ocr

    def interrupt(self) -> None:
        if child := self._child:
            child.kill()

    def close(self) -> None:
        child, self._child = self._child, None
        self._closed.set()
        if child:
            # Leaving the block closes the pipes and waits.
            with suppress(OSError), child:
                child.kill()

    def _start(self) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # A parser's warnings can quote the resume.
            stderr=subprocess.DEVNULL,
        )
        self._closed = threading.Event()
        threading.Thread(target=self._watch, args=[self._closed], daemon=True).start()
        try:
            self._child_has_function = self._ask(pickle.dumps(self._function))
        except (EOFError, OSError) as error:
            raise EvenhandError(f"Cannot start {sys.executable} to read the resumes.") from error

    def _watch(self, closed: threading.Event) -> None:
        """One thread for the child's whole life costs less than a timer for each file."""
        while not closed.wait(self._seconds / _CHECKS_PER_LIMIT):
            if time.monotonic() > self._deadline:
                self.interrupt()

    def _ask(self, request: object) -> Any:
        child = self._child
        assert child and child.stdin and child.stdout  # noqa: PT018
        child.stdin.write(pickle.dumps(request))
        child.stdin.flush()
        while (answer := pickle.load(child.stdout)) == _NEXT_PAGE:
            self._deadline = time.monotonic() + self._seconds
        return answer


def _attempt(work: Callable[[], T]) -> tuple[T | None, str | None]:
    try:
        return work(), None
    except EvenhandError as error:
        return None, str(error)
    # The error's own message could quote the resume.
    except Exception as error:
        return None, f"Evenhand failed on it ({type(error).__name__}). Please report this."


def serve() -> None:
    """The child's side: take a function, then answer for one path after another."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    # Anything printed must stay out of the answers.
    os.dup2(2, 1)

    def answer(value: object) -> None:
        answers.write(pickle.dumps(value))
        answers.flush()

    # A function defined in a notebook exists only there, so that caller is sent the text.
    function, _ = _attempt(lambda: pickle.loads(pickle.load(requests)))
    answer(function is not None)

    def process(path: Path) -> tuple[object, str | None, bool]:
        resume, problem = _attempt(lambda: read_resume(path, lambda: answer(_NEXT_PAGE)))
        if resume is None:
            return None, problem, False
        return *_attempt(lambda: function(resume) if function else resume), resume.source == "ocr"

    # What has been imported stays for good, so the collector need not keep going through it.
    gc.freeze()
    while requests.peek(1):  # type: ignore[union-attr]
        answer(process(pickle.load(requests)))
