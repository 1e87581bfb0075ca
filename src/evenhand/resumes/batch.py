"""Finding the resumes in a folder, and working through them on every core."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from typing import Generic, TypeVar

from evenhand._extras import require
from evenhand.errors import DataError, quoted
from evenhand.resumes.worker import Worker

T = TypeVar("T")

SECONDS_PER_FILE = 60.0
_MOST_WORKERS = 8
_FILES_WORTH_A_WORKER = 4
_LITTER = {"thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "__macosx", "$recycle.bin"}


@dataclass(frozen=True)
class Processed(Generic[T]):
    """One file's value, or else the problem that a person must look at."""

    path: Path
    value: T | None
    problem: str | None
    by_ocr: bool = False


def find_resumes(folder: Path) -> list[Path]:
    """Every file under `folder` that someone put there, readable or not, in order of name."""
    if folder.is_file():
        return [folder]

    def refuse(error: OSError) -> None:
        raise DataError(
            f"Cannot open the folder {quoted(error.filename, 200)}: {error.strerror}. "
            "Check its name and permissions."
        ) from error

    found: list[Path] = []
    visited = set()
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        # A link can lead back to a folder above it.
        if (real := os.path.realpath(parent)) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not is_litter(name))
        found += [Path(parent, name) for name in files if not is_litter(name)]
    return sorted(found)


def is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _LITTER


def process_resumes(
    paths: Iterable[Path],
    function: Callable[[str], T],
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[Processed[T]]:
    """Apply `function` to each file's text, in input order. No file can stop the batch.

    `progress` is called after each file with the number done and the total.
    """
    require("pypdfium2", "resumes")
    files = list(paths)
    count = min(_cores(), _MOST_WORKERS, 1 + len(files) // _FILES_WORTH_A_WORKER)
    workers = [Worker(function, SECONDS_PER_FILE) for _ in range(count)]
    idle: SimpleQueue[Worker[T]] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def process(path: Path) -> Processed[T]:
        worker = idle.get()
        try:
            return Processed(path, *worker.process(path))
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(count)
    try:
        for done, processed in enumerate(threads.map(process, files), 1):
            if progress:
                progress(done, len(files))
            yield processed
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.interrupt()
        threads.shutdown()
        for worker in workers:
            worker.close()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
