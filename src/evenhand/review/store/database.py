"""Opening the database, and the ways to use it: reading, and writing in a transaction."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from pydantic_core import to_json
from sqlalchemy.dialects import postgresql, sqlite

from evenhand._atomic import replacing
from evenhand.errors import DataError, DiskFullError, OutputError, SpecError
from evenhand.review.store import disk, failures
from evenhand.review.store.direct import WAIT_SECONDS, Direct
from evenhand.review.store.location import name_of, parse

VERSION_TABLE = "evenhand_version"
"""Not Alembic's default name, since another program's tables may share a PostgreSQL database."""

_SQLITE_SETTINGS = (
    "journal_mode = WAL",
    # An answer is sent only once its write is on the disk.
    "synchronous = FULL",
    "foreign_keys = ON",
    "secure_delete = ON",
)
_SCRUB_ATTEMPTS, _SCRUB_WAIT_MILLISECONDS, _SCRUB_PAUSE_SECONDS = 15, 20, 0.5
_MIGRATION_LOCK = 0x6576656E


def now() -> datetime:
    return datetime.now(UTC)


def as_json(value: object) -> str:
    return to_json(value, inf_nan_mode="null").decode()


class Database:
    """SQLite or PostgreSQL, from a URL or the path of a file."""

    def __init__(self, location: str) -> None:
        self.url = parse(location)
        self.name = name_of(self.url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self._engine = sa.create_engine(
            self.url,
            # A failed statement's values would put people's data in the log.
            hide_parameters=True,
            pool_size=10,
            max_overflow=-1 if self.is_sqlite else 5,
            pool_timeout=WAIT_SECONDS,
            connect_args={"timeout": WAIT_SECONDS, "isolation_level": None}
            if self.is_sqlite
            else {"connect_timeout": 10, "client_encoding": "UTF8"},
        )
        sa.event.listen(self._engine, "handle_error", _name_the_cause)
        # SQLite's own waiting polls with long sleeps, so threads take turns here instead.
        turn = threading.Lock()
        self._turn: AbstractContextManager[Any] = turn if self.is_sqlite else nullcontext()
        self.direct = Direct(self._engine, turn)
        self._scrubbing, self._closed = threading.Lock(), threading.Event()
        if self.is_sqlite:
            sa.event.listen(self._engine, "connect", self._set_up_sqlite)
            self._reader = self._engine
        else:
            # Opening and closing a transaction would triple the round trips of a lookup.
            self._reader = self._engine.execution_options(isolation_level="AUTOCOMMIT")

    @property
    def is_new(self) -> bool:
        return self.is_sqlite and not Path(self.name).exists()

    def reading(self) -> sa.Connection:
        return self._reader.connect()

    def streaming(self) -> sa.Connection:
        """For reading more rows than memory should hold at once."""
        return self._engine.connect().execution_options(yield_per=5_000)

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """Commits at the end of the block, or rolls back on an error."""
        with self._turn, self._engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def insert(self, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
        """An insert that can say what to do on a conflict."""
        return sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)

    def migrate(self) -> None:
        """Create the tables, or bring them up to this version's schema, all or nothing."""
        from alembic import command, config, util

        settings = config.Config()
        settings.set_main_option("script_location", "evenhand.review.store:migrations")
        try:
            with self._opening(), self.writing() as connection:
                if not self.is_sqlite:
                    connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
                    self._check_encoding(connection)
                settings.attributes["connection"] = connection
                command.upgrade(settings, "head")
        except util.CommandError as error:
            raise DataError(
                f"The database {self.name} belongs to a newer Evenhand. Upgrade Evenhand."
            ) from error

    def _check_encoding(self, connection: sa.Connection) -> None:
        """A database that already has our tables stays in use, whatever its encoding."""
        encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding != "UTF8" and not sa.inspect(connection).has_table(VERSION_TABLE):
            raise DataError(
                f"The database {self.name} has the encoding {encoding}, and Evenhand needs UTF8 to "
                "hold every name. Make one with `createdb -E UTF8 -T template0 --locale=C NAME`, "
                "and give that to --database."
            )

    def check(self) -> None:
        """Fails unless the database answers and its disk has room."""
        with self._engine.connect() as connection:
            if not self.is_sqlite:
                disk.try_postgresql(connection)
            elif disk.is_full(Path(self.name).parent):
                raise DiskFullError.of("the database")
            else:
                connection.execute(sa.select(1))

    @contextmanager
    def _opening(self) -> Iterator[None]:
        try:
            if self.is_new:
                Path(self.name).touch(mode=0o600)
            yield
        except (sa.exc.DBAPIError, OSError) as error:
            if disk.ran_out(error):
                raise DiskFullError.of("the database") from error
            cause = str(getattr(error, "orig", error)).strip().splitlines()[0]
            raise DataError(
                f"Cannot open the database {self.name}: {cause}. Check --database."
            ) from error

    def back_up(self, path: Path) -> None:
        """A consistent copy of a SQLite database, even while it is in use."""
        if not self.is_sqlite:
            raise SpecError("Back up PostgreSQL with its own pg_dump.")
        if self.is_new:
            raise DataError(f"There is no database {self.name}. Name it with --database.")
        with (
            self._opening(),
            self.reading() as connection,
            replacing(path, private=True) as scratch,
        ):
            scratch.chmod(0o600)
            try:
                connection.execute(sa.text("VACUUM INTO :path"), {"path": str(scratch)})
            except (DiskFullError, sa.exc.OperationalError) as error:
                cause = getattr(error, "orig", "its disk is full")
                raise OutputError(
                    f"Cannot write {path}: {cause}. Free some space, or choose another place."
                ) from error

    def scrub(self) -> bool:
        """Clear deleted rows out of SQLite's files. False if a reader still needs them.

        Waiting for the reader would hold up every write, so the attempts go on in the background.
        """
        if not self.is_sqlite or any(self._checkpoint() for _ in range(_SCRUB_ATTEMPTS)):
            return True
        threading.Thread(target=self._scrub_when_free, daemon=True).start()
        return False

    def _scrub_when_free(self) -> None:
        # One thread at a time is enough, and the next in line checks again.
        with self._scrubbing, suppress(sa.exc.DBAPIError, DiskFullError):
            while not (self._closed.wait(_SCRUB_PAUSE_SECONDS) or self._checkpoint()):
                pass

    def _checkpoint(self) -> bool:
        with self._turn, self.reading() as connection:
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {_SCRUB_WAIT_MILLISECONDS}")
            try:
                return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {1000 * WAIT_SECONDS}")

    def close(self) -> None:
        self._closed.set()
        self.direct.close()
        self._engine.dispose()

    def _set_up_sqlite(self, connection: Any, _: object) -> None:
        # Before the settings, since even they would change someone else's file.
        names = [name for (name,) in connection.execute("SELECT name FROM sqlite_master")]
        if names and VERSION_TABLE not in names:
            raise DataError(
                f"{self.name} is a SQLite database, but not the review service's, so it was left "
                "alone. Give --database a new file name."
            )
        for setting in _SQLITE_SETTINGS:
            connection.execute(f"PRAGMA {setting}")


def _name_the_cause(context: sa.engine.ExceptionContext) -> None:
    failures.raise_if_known(context.original_exception)
