"""Doing work in another process, so that a crash or a runaway use of memory ends only that one.

Its memory is watched from outside, because Windows has no `setrlimit` and macOS does not enforce
the limits on memory. multiprocessing would run the caller's script again in the child. The pickles
here pass only between this program and its own child.
"""

import atexit
import math
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, Literal, TypeVar

import psutil

from evenhand.errors import EvenhandError

T = TypeVar("T")
Cause = Literal["memory", "time", "crash"]

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import _serve; _serve()"
_POLL_SECONDS = 0.04
_POLLS_PER_CENSUS = 8
_MOST_KEPT_BYTES = 600 * 10**6
_CONTAINER_LIMITS = ("memory.max", "memory/memory.limit_in_bytes")


class StoppedError(Exception):
    """The work passed a limit, or its process died."""

    def __init__(self, cause: Cause) -> None:
        super().__init__(cause)
        self.cause = cause


def run(
    work: Callable[[], T],
    *,
    memory: float = math.inf,
    seconds: float = math.inf,
    prefix: str = "evenhand-",
) -> T:
    """What `work` returns or raises. Its temporary files go in a folder named from `prefix`.

    Beside its own limits, all such work together may use half of the computer's memory.
    """
    with tempfile.TemporaryDirectory(prefix=prefix, ignore_cleanup_errors=True) as scratch:
        request = pickle.dumps((Path(scratch), pickle.dumps(work)))
        child = _idle_child() or _Child()
        try:
            value, error = child.answer(request, memory, seconds)
        except BaseException:
            child.close()
            raise
    # Starting again would take longer than most work, but memory is returned only by ending.
    if _idle or child.measure() > _MOST_KEPT_BYTES:
        child.close()
    else:
        _idle.append(child)
    if isinstance(error, MemoryError):
        raise StoppedError("memory")
    if error:
        raise error
    result: T = value
    return result


@cache
def shared_memory() -> int:
    """Half of what the computer has, or the container."""
    sizes = [psutil.virtual_memory().total]
    for name in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            sizes.append(int(Path("/sys/fs/cgroup", name).read_bytes()))
    return min(sizes) // 2


class _Child:
    def __init__(self) -> None:
        try:
            self.process = subprocess.Popen(
                [sys.executable, "-c", _START, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                # A parser's warnings can quote someone's data.
                stderr=subprocess.DEVNULL,
            )
        except OSError as error:
            raise EvenhandError(f"Cannot start {sys.executable}: {error.strerror}.") from error
        self._family = [psutil.Process(self.process.pid)]

    def answer(self, request: bytes, memory: float, seconds: float) -> Any:
        deadline = time.monotonic() + seconds
        with ThreadPoolExecutor(1) as thread:
            asked = thread.submit(self._ask, request)
            try:
                for poll in count():
                    if wait([asked], _POLL_SECONDS).done:
                        break
                    if poll % _POLLS_PER_CENSUS == 0:
                        self._take_census()
                    self._check(memory, deadline)
            finally:
                _in_use.pop(self, None)
                if not asked.done():
                    self._kill()
        try:
            return asked.result()
        except (EOFError, OSError, pickle.UnpicklingError):
            raise StoppedError("crash") from None

    def measure(self) -> int:
        used = 0
        for member in self._family:
            with suppress(psutil.Error):
                used += member.memory_info().rss
        return used

    def close(self) -> None:
        # Leaving the block closes the pipes and waits.
        with suppress(OSError), self.process:
            self._kill()

    def _ask(self, request: bytes) -> Any:
        requests, answers = self.process.stdin, self.process.stdout
        assert requests and answers  # noqa: PT018
        requests.write(request)
        requests.flush()
        return pickle.load(answers)

    def _check(self, memory: float, deadline: float) -> None:
        used = _in_use[self] = self.measure()
        everyone = list(_in_use.values())
        if used > memory or (sum(everyone) > shared_memory() and used == max(everyone)):
            raise StoppedError("memory")
        if time.monotonic() > deadline:
            raise StoppedError("time")

    def _take_census(self) -> None:
        """On Windows, a virtual environment's python.exe only starts the real one."""
        with suppress(psutil.Error):
            self._family[1:] = self._family[0].children(recursive=True)

    def _kill(self) -> None:
        self._take_census()
        for member in self._family:
            with suppress(psutil.Error):
                member.kill()
        self.process.kill()
        if sys.platform == "win32":
            # Its files cannot be deleted until it has ended.
            psutil.wait_procs(self._family, timeout=5)


_idle: list[_Child] = []
_in_use: dict[_Child, int] = {}


def _idle_child() -> _Child | None:
    with suppress(IndexError):
        # In a forked copy of this program, the child is not ours, and shows as having ended.
        while (child := _idle.pop()).process.poll() is not None:
            with suppress(OSError), child.process:
                pass
        return child
    return None


@atexit.register
def _close_idle() -> None:
    while child := _idle_child():
        child.close()


def _serve() -> None:
    """The child's side: answer one request after another."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Nothing that the work prints or starts may use the pipes.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    # If Linux must end a process for want of memory, let it be this one.
    if (score := Path("/proc/self/oom_score_adj")).exists():
        with suppress(OSError):
            score.write_bytes(b"1000")
    parent = psutil.Process(os.getppid())
    in_use: list[Path] = []
    threading.Thread(target=_end_with, args=[parent, in_use], daemon=True).start()
    while requests.peek(1):
        scratch, work = pickle.load(requests)
        tempfile.tempdir = str(scratch)
        in_use.append(scratch)
        answer = _attempt(work)
        in_use.clear()
        answers.write(answer)
        answers.flush()


def _attempt(work: bytes) -> bytes:
    try:
        return pickle.dumps((pickle.loads(work)(), None))
    except Exception as error:
        # A pickle holds no traceback.
        frames = "".join(traceback.format_tb(error.__traceback__))
        try:
            portable = pickle.loads(pickle.dumps(error))
        except Exception:
            portable = RuntimeError(type(error).__name__)
        if not isinstance(error, EvenhandError):
            portable.add_note(frames)
        return pickle.dumps((None, portable))


def _end_with(parent: psutil.Process, scratch: list[Path]) -> None:
    """A parent that was killed can neither stop the work nor remove what it has written."""
    while parent.is_running() and os.getppid() == parent.pid:
        time.sleep(0.5)
    for folder in scratch:
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)
