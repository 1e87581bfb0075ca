"""The one function behind `evenhand resumes import`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import NamedTuple

from evenhand._extras import require
from evenhand._version import __version__
from evenhand.errors import DataError, OutputError
from evenhand.report.saving import check_output
from evenhand.results import RESULT_FORMAT, Provenance, Rows
from evenhand.resumes.batch import find_resumes
from evenhand.resumes.paths import FilePath, expanded, name_within
from evenhand.screening.blind import Blind, Unreadable, fingerprint, none_readable, read_blind
from evenhand.screening.store.database import MAX_RESUMES, Stored, open_database
from evenhand.screening.store.import_result import Copies, ImportResult, Noted
from evenhand.screening.store.key import Entry, default_key, read_key, writing_key

_LABELS = ("0", "1")
_LAYOUT = "Put shortlisted resumes in a folder named 1 inside it, and the others in one named 0."
_TOO_MANY = f"A database holds up to {MAX_RESUMES:,} resumes. Import a sample, or a shorter period."


class _Copy(NamedTuple):
    label: int
    file: str
    blind: Blind


def import_resumes(
    folder: FilePath, database: FilePath, *, key: FilePath | None = None, relabel: bool = False
) -> ImportResult:
    """Store past resumes as blind text, for a screener to learn from.

    Args:
        folder: Holds `1/` with the resumes that were shortlisted, and `0/` with the others.
        database: The SQLite file to make or add to.
        key: The CSV file that links ids to files. By default `NAME-key.csv`, beside the database.
        relabel: Let this folder's labels replace different ones that are already stored.

    Raises:
        EvenhandError: The folder or the database needs fixing; the message says how.
    """
    require("simplemma", "resumes")
    source, target = expanded(folder), expanded(database)
    check_output(target, formats=None)
    key_file = default_key(target) if key is None else expanded(key)
    _check_key(key_file, target)
    paths, strays = _labeled_files(source, own={target.resolve(), key_file.resolve()})
    copies, unreadable = _read(source, paths)
    if not copies:
        raise none_readable(unreadable)

    with open_database(target, writing=True) as store:
        before = store.labels()
        changes, contradictions = _changes(copies, before, relabel)
        store.put(changes)
        after = store.labels()
        if len(after) > MAX_RESUMES:
            raise DataError(_TOO_MANY)
        # On a full disk, either write can fail, and then neither is kept.
        with _updating_key(key_file, copies, relabel):
            store.commit()

    agreed = {id: found for id, found in copies.items() if id not in contradictions}
    added = len(after) - len(before)
    left_out = {
        "already stored": len(agreed) - sum(change.id in agreed for change in changes),
        "duplicate": sum(len(found) - 1 for found in agreed.values()),
        "contradictory labels": sum(len(copies[id]) for id in contradictions),
        "unreadable": len(unreadable),
        "in neither 1 nor 0": strays,
    }
    totals = Counter(after.values())
    return ImportResult(
        format=RESULT_FORMAT,
        kind="resume_import",
        added=added,
        relabeled=len(agreed) - left_out["already stored"] - added,
        shortlisted=totals[1],
        not_shortlisted=totals[0],
        key=str(key_file),
        duplicates=tuple(_listed(id, found) for id, found in agreed.items() if len(found) > 1),
        contradictions=tuple(_listed(id, copies[id]) for id in contradictions),
        unreadable=tuple(unreadable),
        noted=tuple(Noted(id, note) for id, found in agreed.items() for note in _notes(found)),
        rows=Rows.of(len(agreed) - left_out["already stored"], left_out),
        provenance=Provenance(
            __version__, {}, None, fingerprint(sorted(after.items())), (source.resolve().name,)
        ),
    )


def _check_key(key: Path, database: Path) -> None:
    check_output(key, (".csv",))
    if key.resolve() == database.resolve():
        raise OutputError("The key must be kept apart from the database. Give it its own name.")
    # Both are opened before the long read, so that a wrong name costs no time.
    if key.exists():
        read_key(key)
    if database.exists() and database.stat().st_size:
        with open_database(database):
            pass


def _labeled_files(folder: Path, own: set[Path]) -> tuple[list[Path], int]:
    """The files under 0/ and 1/, and the number of other files."""
    if not any((folder / label).is_dir() for label in _LABELS):
        lack = "holds no folder named 1 or 0" if folder.is_dir() else "is not a folder"
        raise DataError(f"{folder} {lack}. {_LAYOUT}")
    found = [path for path in find_resumes(folder) if path.resolve() not in own]
    paths = [path for path in found if path.relative_to(folder).parts[0] in _LABELS]
    if not paths:
        raise DataError(f"{folder} has no resumes to import. {_LAYOUT}")
    if len(paths) > MAX_RESUMES:
        raise DataError(f"{folder} has {len(paths):,} files. {_TOO_MANY}")
    return paths, len(found) - len(paths)


def _read(folder: Path, paths: Sequence[Path]) -> tuple[dict[str, list[_Copy]], list[Unreadable]]:
    copies, unreadable = defaultdict(list), []
    for path, read in zip(paths, read_blind(paths, folder), strict=True):
        if isinstance(read, Unreadable):
            unreadable.append(read)
        else:
            label, _, file = name_within(folder, path).partition("/")
            copies[read.id].append(_Copy(int(label), file, read))
    return dict(sorted(copies.items())), unreadable


def _changes(
    copies: dict[str, list[_Copy]], stored: dict[str, int | None], relabel: bool
) -> tuple[list[Stored], dict[str, None]]:
    """The rows to write, and the ids with both labels. A stored one of those loses its label."""
    changes, contradictions = [], dict[str, None]()
    for id, found in copies.items():
        labels: set[int | None] = {copy.label for copy in found}
        if id in stored and not relabel:
            labels.add(stored[id])
        label = labels.pop() if len(labels) == 1 else None
        if label is None:
            contradictions[id] = None
        if label != stored.get(id):
            changes.append(Stored(id, found[0].blind.text, label))
    return changes, contradictions


def _updating_key(
    key: Path, copies: dict[str, list[_Copy]], relabel: bool
) -> AbstractContextManager[None]:
    old = set(read_key(key)) if key.exists() else set()
    new = {Entry(id, c.file, str(c.label)) for id, found in copies.items() for c in found}
    kept = {entry for entry in old if not (relabel and entry.id in copies)}
    return nullcontext() if kept | new == old else writing_key(key, kept | new)


def _listed(id: str, found: Sequence[_Copy]) -> Copies:
    return Copies(id, tuple(f"{copy.label}/{copy.file}" for copy in found))


def _notes(found: Sequence[_Copy]) -> list[str]:
    return sorted({note for copy in found for note in copy.blind.notes})
