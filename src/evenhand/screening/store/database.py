"""The SQLite database of blind text, labels and opaque ids."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from evenhand.errors import DataError

SCHEMA_VERSION = 1
MAX_RESUMES = 50_000
_APPLICATION_ID = int.from_bytes(b"EvHr")
_ADVICE = "Name a database that was made by `evenhand resumes import`."
_REMEDIES = {
    sqlite3.SQLITE_BUSY: "Try again when the other program has finished with it.",
    sqlite3.SQLITE_FULL: "Free some space on its disk, and try again.",
    sqlite3.SQLITE_IOERR: "Check that its disk is connected and has room, and try again.",
    sqlite3.SQLITE_READONLY: "Ask for permission to change the file and its folder.",
}

_TO_READ = ("PRAGMA query_only = ON", "BEGIN")
_TO_WRITE = (
    "PRAGMA locking_mode = EXCLUSIVE",
    # No text is left in freed pages, or copied to the system's temporary folder.
    "PRAGMA secure_delete = ON",
    "PRAGMA temp_store = MEMORY",
    "BEGIN IMMEDIATE",
)

# Without row ids, the rows' order cannot give away the alphabetical order of the files.
_SCHEMA = (
    """CREATE TABLE resumes (
        id TEXT PRIMARY KEY,
        text TEXT NOT NULL,
        label INTEGER CHECK (label IN (0, 1))
    ) WITHOUT ROWID""",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)


class Stored(NamedTuple):
    id: str
    text: str
    label: int | None
    """None once it has been imported under both labels."""


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def resumes(self) -> list[Stored]:
        rows = self._connection.execute(
            "SELECT CAST(id AS TEXT), CAST(text AS TEXT), label FROM resumes ORDER BY id"
        )
        return [Stored(*row) for row in rows]

    def labels(self) -> dict[str, int | None]:
        return dict(self._connection.execute("SELECT id, label FROM resumes"))

    def put(self, resumes: Sequence[Stored]) -> None:
        self._connection.executemany(
            "INSERT INTO resumes VALUES (?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET label = excluded.label",
            sorted(resumes, key=lambda resume: resume.id),
        )

    def commit(self) -> None:
        """Keep what was written. The file stays locked, which guards its key as well."""
        if self._connection.in_transaction:
            self._connection.execute("COMMIT")

    def erase(self, ids: Iterable[str]) -> None:
        """Delete for good, and commit."""
        self._connection.executemany("DELETE FROM resumes WHERE id = ?", ((id,) for id in ids))
        self.commit()
        # Rows that once moved between pages left copies, which only a rebuild clears.
        self._connection.execute("VACUUM")


@contextmanager
def open_database(path: Path, *, writing: bool = False) -> Iterator[Database]:
    """One transaction: what is written is kept if the block commits it, or succeeds."""
    is_new = not os.path.lexists(path)
    if not (path.is_file() or (writing and is_new)):
        raise DataError(f"There is no database file at {path}. {_ADVICE}")
    try:
        if is_new:
            path.parent.mkdir(parents=True, exist_ok=True)
        # A plain path, since SQLite refuses the URI of a file on a network drive.
        with closing(sqlite3.connect(str(path.resolve()), isolation_level=None)) as connection:
            for statement in _TO_WRITE if writing else _TO_READ:
                connection.execute(statement)
            if writing and not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                for statement in _SCHEMA:
                    connection.execute(statement)
            _check_version(connection, path)
            yield (database := Database(connection))
            database.commit()
    except (sqlite3.Error, OSError) as error:
        usual = "Choose another place." if is_new else _ADVICE
        # The low byte is the kind of failure, and the rest its detail.
        advice = _REMEDIES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, usual)
        raise DataError(f"Cannot use {path}: {error}. {advice}") from error
    finally:
        if is_new and path.is_file() and not path.stat().st_size:
            path.unlink()


def _check_version(connection: sqlite3.Connection, path: Path) -> None:
    if connection.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
        raise DataError(f"{path} is another kind of database. {_ADVICE}")
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version != SCHEMA_VERSION:
        raise DataError(
            f"{path} has schema version {version}, and this version of Evenhand reads version "
            f"{SCHEMA_VERSION}. Upgrade Evenhand."
        )
