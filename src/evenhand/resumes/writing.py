"""Writing blind copies all at once, and the files that identify applicants for their owner only."""

import hashlib
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from evenhand._atomic import replacing, scratch_in
from evenhand.errors import OutputError, quoted


def replacing_privately(path: Path) -> AbstractContextManager[Path]:
    return replacing(path, private=True)


def copy_names(texts: Iterable[str]) -> Iterator[str]:
    """From the blind text alone, so a rerun repeats the names and none can be guessed."""
    seen: Counter[str] = Counter()
    for text in texts:
        seen[text] += 1
        yield f"{hashlib.sha256(f'{seen[text]} {text}'.encode()).hexdigest()[:16]}.txt"


def write_copies(texts: Mapping[str, str], folder: Path) -> None:
    """Write each text under its name. A failure or an interruption leaves no new file."""
    is_new = not folder.exists()
    to_undo = [folder / name for name in texts if not (folder / name).exists()]
    # Not a TemporaryDirectory: on Windows the copies would keep its owner-only permissions.
    scratch = scratch_in(folder)
    try:
        scratch.mkdir(parents=True)
        # In the originals' order, the files' times would give away the alphabet.
        for name in sorted(texts):
            (scratch / name).write_bytes(f"{texts[name]}\n".encode())
        for name in sorted(texts):
            (scratch / name).replace(folder / name)
        to_undo = []
    except OSError as error:
        raise OutputError(
            f"Cannot write to {quoted(folder, 200)}: {error.strerror}. Choose another place."
        ) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        with suppress(OSError):
            for path in to_undo:
                path.unlink(missing_ok=True)
            if is_new and not any(folder.iterdir()):
                folder.rmdir()
