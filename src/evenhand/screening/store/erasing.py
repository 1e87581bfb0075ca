"""The one function behind `evenhand resumes erase`."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import nullcontext
from os import PathLike
from pathlib import Path

from evenhand._atomic import scratches_left
from evenhand._version import __version__
from evenhand.errors import DataError, OutputError, did_you_mean, listing, quoted
from evenhand.report.saving import check_output
from evenhand.results import RESULT_FORMAT, Provenance, Rows
from evenhand.resumes.paths import FilePath, expanded
from evenhand.screening.blind import fingerprint
from evenhand.screening.store.database import open_database
from evenhand.screening.store.erasure_result import ErasureResult
from evenhand.screening.store.key import Entry, Finder, default_key, read_key, writing_key


def erase_resumes(
    database: FilePath, resumes: FilePath | Iterable[FilePath], *, key: FilePath | None = None
) -> ErasureResult:
    """Remove resumes from the database and its key, leaving none of their bytes in either.

    Args:
        database: The SQLite file that `import_resumes` wrote.
        resumes: One resume or several, each by its file name, its path or its id.
        key: The CSV file that links ids to files. By default `NAME-key.csv`, beside the database.

    Raises:
        EvenhandError: A name fits no resume, or several. Nothing is erased then.
    """
    names = list(map(str, [resumes] if isinstance(resumes, str | PathLike) else resumes))
    if not names:
        raise DataError("Name a resume to erase, by its file name, its path or its id.")
    target = expanded(database)
    # Opening it to write would make a database under a mistyped name.
    with open_database(target):
        key_file = default_key(target) if key is None else expanded(key)
    has_key = key is not None or key_file.exists()
    if has_key:
        check_output(key_file, (".csv",))

    with open_database(target, writing=True) as store:
        stored, entries = store.labels(), read_key(key_file) if has_key else []
        ids = _ids(names, stored, entries, has_key=has_key)
        kept = [entry for entry in entries if entry.id not in ids]
        # The key goes last, so that an erasure which is cut short can be run again by file name.
        with nullcontext() if kept == entries else writing_key(key_file, kept):
            store.erase(ids)
        _delete_unfinished_keys(key_file, ids)
        left = store.labels()
    return ErasureResult(
        format=RESULT_FORMAT,
        kind="resume_erasure",
        erased=len(stored) - len(left),
        erased_from_key=len(entries) - len(kept),
        remaining=len(left),
        key=str(key_file) if has_key else None,
        rows=Rows.of(len(left), {"erased": len(stored) - len(left)}),
        provenance=Provenance(
            __version__, {}, None, fingerprint(sorted(left.items())), (target.name,)
        ),
    )


def _ids(
    names: Sequence[str], stored: Collection[str], entries: Sequence[Entry], *, has_key: bool
) -> set[str]:
    finder = Finder({*stored, *(entry.id for entry in entries)}, entries)
    ids: set[str] = set()
    for name in names:
        found = finder.ids(name)
        if not found:
            advice = (
                "Give its file name or id, as the key has it."
                if has_key
                else "A file name needs the key, which is not beside the database: add --key FILE."
            )
            raise DataError(
                f"No resume is stored as {quoted(name, 200)}, so nothing was erased. {advice}"
                + did_you_mean(name, (entry.file for entry in entries))
            )
        if len(found) > 1:
            options = (f"{entry.id} {entry.path}" for entry in entries if entry.id in found)
            raise DataError(
                f"{quoted(name, 200)} fits {len(found):,} resumes, so nothing was erased: "
                f"{listing(options)}. Give the id or the whole path of each one to erase."
            )
        ids |= found
    return ids


def _delete_unfinished_keys(key: Path, ids: Collection[str]) -> None:
    """An import that was killed can leave a hidden copy of the key."""
    try:
        for path in scratches_left(key):
            content = path.read_bytes()
            if any(f"\n{id},".encode() in content for id in ids):
                path.unlink()
    except OSError as error:
        raise OutputError(
            f"The resumes were erased, but {quoted(error.filename, 200)} may be an unfinished "
            f"copy of the key, and cannot be removed: {error.strerror}. Delete it yourself."
        ) from error
