"""Telling a full disk from other failures, and finding one before a write does."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile

import sqlalchemy as sa

_TRIAL_KB = 256
# The last is a limit on the size of one file.
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_POSTGRESQL_DISK_FULL, _POSTGRESQL_FILE_LIMIT = "53100", "53400"


def ran_out(error: BaseException) -> bool:
    """Whether this error, or one that led to it, came from a full disk."""
    return any(map(_says_full, _with_causes(error)))


def is_full(folder: Path) -> bool:
    """By writing, since the count of free bytes knows nothing of quotas."""
    try:
        with TemporaryFile(dir=folder) as trial:
            trial.write(os.urandom(1024 * _TRIAL_KB))
    except OSError as error:
        return ran_out(error)
    return False


def try_postgresql(connection: sa.Connection) -> None:
    """Fails if the server's disk is full, which no query can ask about.

    Rows that outgrow `work_mem` go to a temporary file. That needs no privilege, and unlike an
    insert it leaves nothing in a table or in the write-ahead log.
    """
    connection.exec_driver_sql("SET LOCAL work_mem = '64kB'; SET LOCAL temp_tablespaces = ''")
    rows = f"array_fill(repeat('x', 1024), ARRAY[{_TRIAL_KB}])"
    try:
        connection.exec_driver_sql(f"SELECT count(*) FROM unnest({rows})")
    except sa.exc.DBAPIError as error:
        if getattr(error.orig, "sqlstate", None) != _POSTGRESQL_FILE_LIMIT:
            raise


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _says_full(error: BaseException) -> bool:
    return (
        getattr(error, "errno", None) in _NO_ROOM
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(error, "sqlstate", None) == _POSTGRESQL_DISK_FULL
    )
