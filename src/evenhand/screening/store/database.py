"""The SQLite database of blind text, labels and opaque ids."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from evenhand.errors import DataError

SCHEMA_VERSION = 1
MAX_RESUMES = 50_000
_APPLICATION_ID = int.from_bytes(b"EvHr")
_ADVICE = "Name a database that was made by `evenhand resumes import`."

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


@contextmanager
def open_database(path: Path, *, writing: bool = False) -> Iterator[Database]:
    """One transaction: what is written is kept only if the whole block succeeds."""
    is_new = not os.path.lexists(path)
    if not (path.is_file() or (writing and is_new)):
        raise DataError(f"There is no database file at {path}. {_ADVICE}")
    try:
        if is_new:
            path.parent.mkdir(parents=True, exist_ok=True)
        address = f"{path.resolve().as_uri()}?mode={'rwc' if writing else 'ro'}"
        with closing(sqlite3.connect(address, uri=True, isolation_level=None)) as connection:
            connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            if writing and not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                for statement in _SCHEMA:
                    connection.execute(statement)
            _check_version(connection, path)
            yield Database(connection)
            connection.execute("COMMIT")
    except (sqlite3.Error, OSError) as error:
        is_busy = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
        advice = "Choose another place." if is_new else _ADVICE
        advice = "Try again when the other program has finished with it." if is_busy else advice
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
