"""How far a file may expand as it is read. A few kilobytes can stand for many gigabytes."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from evenhand.errors import DataError
from evenhand.tables.engines.local import Engine
from evenhand.tables.formats.files import MAX_LINE, File

T = TypeVar("T")

LEAST_MEMORY = 1_500 * 10**6
_MEMORY_PER_BYTE = 300
_LEAST_SECONDS, _BYTES_PER_SECOND = 120, 50_000
_FREE_BYTES_PER_VALUE = 100


def too_large(file: File, advice: str) -> DataError:
    return DataError(
        f"{file.name} expands to more than {file.most_bytes // 10**6:,} MB, the limit for a file "
        f"of its size. {advice}"
    )


def read_apart(file: File, read: Callable[[], T], advice: str) -> T:
    """For libraries that hold a whole file in memory, and end their process if that fails."""
    from evenhand import _isolation

    memory = min(max(LEAST_MEMORY, _MEMORY_PER_BYTE * file.size), _isolation.shared_memory())
    seconds = _LEAST_SECONDS + file.size // _BYTES_PER_SECOND
    try:
        return _isolation.run(read, memory=memory, seconds=seconds)
    except _isolation.StoppedError as stopped:
        limit = "the limit for a file of its size on this computer"
        fault = {
            "memory": f"needs more than {memory // 10**6:,} MB of memory, {limit}",
            "time": f"takes more than {seconds:,} seconds to read, {limit}",
            "crash": "is damaged, or expands to more than this computer's memory",
        }[stopped.cause]
        raise DataError(f"{file.name} {fault}. {advice}") from None


def check_text(file: File, relation: str, texts: Sequence[str], engine: Engine) -> None:
    """A text that is stored once can be the value of every row."""
    if not texts:
        return
    sizes = ", ".join(f"max(strlen({text})), sum(strlen({text}))" for text in texts)
    ((rows, *found),) = engine.rows(f"SELECT count(*), {sizes} FROM {relation}")
    longest, totals = ([size or 0 for size in found[start::2]] for start in (0, 1))
    if max(longest) > MAX_LINE:
        raise DataError(
            f"{file.name} has a value of more than {MAX_LINE:,} characters, which is the limit. "
            "Leave that column out of the export."
        )
    if sum(max(0, total - rows * _FREE_BYTES_PER_VALUE) for total in totals) > file.most_bytes:
        raise too_large(file, "It repeats a long text on many rows. Leave that column out.")
