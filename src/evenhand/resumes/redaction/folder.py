"""Blind copies of a folder of resumes, with their key and the page of removals kept apart."""

import hashlib
import logging
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from evenhand._version import __version__
from evenhand.errors import DataError, OutputError, quoted
from evenhand.report.flat import Records, write_flat
from evenhand.report.saving import check_output
from evenhand.results import RESULT_FORMAT, Provenance, Rows
from evenhand.resumes.batch import Processed, find_resumes, process_resumes
from evenhand.resumes.paths import FilePath, expanded, name_within
from evenhand.resumes.redaction.page import page
from evenhand.resumes.redaction.result import BlindCopy, RedactionResult
from evenhand.resumes.redaction.task import Redacted, redacted
from evenhand.resumes.writing import copy_names, replacing_privately, write_copies

_log = logging.getLogger(__name__)
_MOST_ANNOUNCEMENTS = 200


def default_key(out: Path) -> Path:
    folder = Path(os.path.abspath(out))  # noqa: PTH100
    return (out if out.name not in ("", "..") else folder).parent / f"{folder.name}-key.csv"


def redact_resumes(
    folder: FilePath,
    out: FilePath,
    *,
    key: FilePath | None = None,
    removals: FilePath | None = None,
) -> RedactionResult:
    """Write a blind copy of each readable resume, under a name that tells nothing.

    Args:
        folder: A folder of resumes, with any folders inside it, or one resume.
        out: The folder for the copies.
        key: The CSV file that says which copy is whose. By default `OUT-key.csv`, beside `out`.
        removals: An HTML page to write, with each removal and its rule.

    Raises:
        EvenhandError: A path needs fixing; the message says how.
    """
    folder, out = expanded(folder), expanded(out)
    key = default_key(out) if key is None else expanded(key)
    removals = None if removals is None else expanded(removals)
    _check_places(folder, out, key, removals)
    outputs = [place.resolve() for place in (out, key, removals) if place]
    paths = [p for p in find_resumes(folder) if not any(map(p.resolve().is_relative_to, outputs))]
    if not paths:
        raise DataError(f"{quoted(folder, 200)} holds no files. Name a folder of resumes.")
    done = list(process_resumes(paths, redacted, _announce))
    files = [name_within(folder, path) for path in paths]
    copies = _copies(done)
    texts = {
        c.blind_file: d.value.blind.text
        for c, d in zip(copies, done, strict=True)
        if c.blind_file and d.value
    }
    _check_no_strays(out, texts)

    _log.info("Writing the blind copies")
    with ExitStack() as outputs_together:
        if removals:
            read = [(f, d.value) for f, d in zip(files, done, strict=True) if d.value]
            outputs_together.enter_context(replacing_privately(removals)).write_bytes(page(read))
        columns: Records = {
            "blind_file": [copy.blind_file for copy in copies],
            "file": files,
            "note": [" ".join(copy.notes) or None for copy in copies],
        }
        write_flat(columns, outputs_together.enter_context(replacing_privately(key)), parquet=False)
        write_copies(texts, out)
    return _result(copies, files, done)


def _announce(done: int, total: int) -> None:
    if done == total or done % (1 + total // _MOST_ANNOUNCEMENTS) == 0:
        _log.info(f"Redacting resume {done:,} of {total:,}")


def _is_in(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def _check_places(folder: Path, out: Path, key: Path, removals: Path | None) -> None:
    if _is_in(folder, out):
        raise OutputError(f"{quoted(out, 200)} holds the originals. Give --out a new folder.")
    check_output(out / "blind.txt", formats=None)
    for path, formats in ((key, (".csv",)), (removals, (".html", ".htm"))):
        if path and _is_in(path, out):
            raise OutputError(
                f"{quoted(path, 200)} would name the applicants inside the blind folder. "
                "Put it elsewhere."
            )
        if path:
            check_output(path, formats)
    if _holds_something_else(key):
        raise OutputError(
            f"{quoted(key, 200)} is not a key of blind copies, and would be lost. "
            "Name another file with --key."
        )


def _holds_something_else(key: Path) -> bool:
    """The key that `import` writes can have the same default name."""
    with suppress(OSError), key.open("rb") as stream:
        first_line = stream.readline(200)
        return bool(first_line) and b"blind_file" not in first_line
    return False


def _check_no_strays(out: Path, texts: dict[str, str]) -> None:
    """Files that this run did not make would pass for blind copies, and have no key."""
    strays = [p for p in find_resumes(out) if p.name not in texts] if out.is_dir() else []
    if strays:
        raise OutputError(
            f"{quoted(out, 200)} holds files that are not blind copies of these resumes. "
            "Give --out a new or empty folder."
        )


def _copies(done: Sequence[Processed[Redacted]]) -> list[BlindCopy]:
    names = copy_names(file.value.blind.text for file in done if file.value)
    copies = []
    for file in done:
        if file.value is None:
            copies.append(BlindCopy(None, None, None, None, (file.problem or "",)))
            continue
        blind = file.value.blind
        copies.append(BlindCopy(next(names), None, blind.name_found, blind.english, blind.doubts))
    return copies


def _result(
    copies: Sequence[BlindCopy], files: Sequence[str], done: Sequence[Processed[Redacted]]
) -> RedactionResult:
    """Only the key has both of a file's names. An original's is shown if no name was removed."""
    listed = [
        copy if copy.name_found else replace(copy, blind_file=None, file=file)
        for copy, file in zip(copies, files, strict=True)
    ]
    names = sorted(copy.blind_file for copy in copies if copy.blind_file)
    kinds = Counter(r.kind for file in done if file.value for r in file.value.blind.removals)
    fingerprint = "sha256:" + hashlib.sha256(" ".join(names).encode()).hexdigest()
    return RedactionResult(
        format=RESULT_FORMAT,
        kind="resume_redaction",
        provenance=Provenance(__version__, {}, None, fingerprint, ()),
        rows=Rows.of(len(names), {"unreadable": len(copies) - len(names)}),
        removals=dict(sorted(kinds.items())),
        resumes=tuple(sorted(listed, key=lambda copy: copy.blind_file or "")),
    )
