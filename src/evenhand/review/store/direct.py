"""The few statements that every request runs, compiled once and handed straight to the driver.

For statements this small, the layers above the driver cost several times what the database does.
"""

import sqlite3
import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, cast

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite

from evenhand.review.store import failures

WAIT_SECONDS = 60


class _Compiled:
    def __init__(self, statement: sa.ClauseElement, dialect: sa.Dialect) -> None:
        compiled = statement.compile(dialect=dialect)
        assert isinstance(compiled, sa.sql.compiler.SQLCompiler)
        self.sql, self._constants = str(compiled), dict(compiled.params)
        self._converters = {
            name: convert
            for bind, name in compiled.bind_names.items()
            if (convert := bind.type.dialect_impl(dialect).bind_processor(dialect))
        }

    def parameters(self, values: Mapping[str, Any]) -> dict[str, Any]:
        given = {**self._constants, **values}
        return given | {name: convert(given[name]) for name, convert in self._converters.items()}


class _Link:
    """A connection from the pool that opens no transaction by itself, and keeps its cursors."""

    def __init__(self, engine: sa.Engine) -> None:
        self.pooled = engine.raw_connection()
        self.driver = cast(Any, self.pooled.dbapi_connection)
        self.cursors: defaultdict[_Compiled, Any] = defaultdict(self.driver.cursor)
        self._is_postgresql = engine.dialect.name != "sqlite"
        if self._is_postgresql:
            self.driver.autocommit = True

    @property
    def is_lost(self) -> bool:
        return self._is_postgresql and self.driver.closed

    def begin(self, *, wait: bool) -> bool:
        """Take SQLite's lock for writing, which another process may hold."""
        self.driver.execute(f"PRAGMA busy_timeout = {1000 * WAIT_SECONDS * wait}")
        try:
            self.driver.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if wait or not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise
            return False
        finally:
            self.driver.execute(f"PRAGMA busy_timeout = {1000 * WAIT_SECONDS}")
        return True

    def give_back(self) -> None:
        """The pool rolls back whatever is not committed."""
        if self._is_postgresql:
            self.driver.autocommit = False
        self.pooled.close()


class Direct:
    """Each statement must be one object that lives on, since it is remembered by identity."""

    def __init__(self, engine: sa.Engine, turn: threading.Lock) -> None:
        self._engine, self._turn = engine, turn
        self._is_sqlite = engine.dialect.name == "sqlite"
        self._dialect = sqlite.dialect(paramstyle="named") if self._is_sqlite else engine.dialect
        self._compiled: dict[sa.ClauseElement, _Compiled] = {}
        # Fetching a connection from the pool takes as long as a statement does.
        self._kept: list[_Link] = []
        # A server that dropped one connection has probably restarted, and dropped these too.
        sa.event.listen(engine, "invalidate", lambda *_: self.close())

    def look_up(self, query: sa.Select[*tuple[Any, ...]], key: str) -> Sequence[Any] | None:
        """The first row of a query with one parameter, `key`, and only text and integer columns."""
        with self._link() as link:
            return next(iter(self._execute(link, query, {"key": key}).fetchall()), None)

    def write(
        self, statements: Sequence[sa.ClauseElement], values: Mapping[str, Any], *, wait: bool
    ) -> bool:
        """Commit all of them. False, with nothing written, if one of them changes no row, or if
        SQLite has another writer and we are not to `wait`.

        PostgreSQL takes just one, which then commits by itself, in a single round trip.
        """
        if not self._is_sqlite:
            (statement,) = statements
            with self._link() as link:
                return bool(self._execute(link, statement, values).rowcount)
        if not self._turn.acquire(blocking=wait):
            return False
        try:
            with self._link() as link:
                if not link.begin(wait=wait):
                    return False
                done = all(self._execute(link, one, values).rowcount for one in statements)
                link.driver.execute("COMMIT" if done else "ROLLBACK")
                return done
        finally:
            self._turn.release()

    def close(self) -> None:
        while link := self._take():
            link.give_back()

    def _execute(self, link: _Link, what: sa.ClauseElement, values: Mapping[str, Any]) -> Any:
        if (compiled := self._compiled.get(what)) is None:
            compiled = self._compiled[what] = _Compiled(what, self._dialect)
        return link.cursors[compiled].execute(compiled.sql, compiled.parameters(values))

    def _take(self) -> _Link | None:
        try:
            return self._kept.pop()
        except IndexError:
            return None

    @contextmanager
    def _link(self) -> Iterator[_Link]:
        with self._usual_errors():
            link = self._take() or _Link(self._engine)
            try:
                yield link
            except BaseException:
                if link.is_lost:
                    link.pooled.invalidate()
                    self._engine.dispose()
                else:
                    link.give_back()
                raise
            if self._kept:
                link.give_back()
            else:
                self._kept.append(link)

    @contextmanager
    def _usual_errors(self) -> Iterator[None]:
        """The same errors as from any other statement."""
        base = self._engine.dialect.loaded_dbapi.Error
        try:
            yield
        except base as error:
            failures.raise_if_known(error)
            raise sa.exc.DBAPIError.instance(None, None, error, base) from error
