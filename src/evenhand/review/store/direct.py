"""The few statements that every request runs, compiled once and handed straight to the driver.

For statements this small, the layers above the driver cost several times what the database does.
"""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite

from evenhand.review.store import failures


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


class Direct:
    """Each statement must be one object that lives on, since it is remembered by identity."""

    def __init__(self, engine: sa.Engine, turn: AbstractContextManager[Any]) -> None:
        self._engine, self._turn = engine, turn
        self._is_sqlite = engine.dialect.name == "sqlite"
        self._dialect = sqlite.dialect(paramstyle="named") if self._is_sqlite else engine.dialect
        self._compiled: dict[sa.ClauseElement, _Compiled] = {}
        self._looking = threading.Lock()
        self._lookups: sa.PoolProxiedConnection | None = None

    def look_up(self, query: sa.Select[*tuple[Any, ...]], key: str) -> Sequence[Any] | None:
        """The first row of a query with one parameter, `key`, and only text and integer columns."""
        if self._is_sqlite:
            # This takes less time than fetching a connection from the pool would.
            with self._looking, self._usual_errors():
                self._lookups = self._lookups or self._engine.raw_connection()
                rows = self._execute(self._lookups, query, {"key": key}).fetchall()
        else:
            with self._connection() as connection:
                rows = self._execute(connection, query, {"key": key}).fetchall()
        return next(iter(rows), None)

    def write(self, statements: Sequence[sa.ClauseElement], values: Mapping[str, Any]) -> bool:
        """Commit all of them. False, with nothing written, if one of them changes no row.

        PostgreSQL takes just one, which then commits by itself, in a single round trip.
        """
        with self._turn, self._connection() as connection:
            if not self._is_sqlite:
                (statement,) = statements
                return bool(self._execute(connection, statement, values).rowcount)
            # The pool rolls back whatever is not committed.
            connection.cursor().execute("BEGIN IMMEDIATE")
            if done := all(self._execute(connection, one, values).rowcount for one in statements):
                connection.commit()
            return done

    def close(self) -> None:
        if self._lookups:
            self._lookups.close()
            self._lookups = None

    def _execute(self, connection: Any, what: sa.ClauseElement, values: Mapping[str, Any]) -> Any:
        if (compiled := self._compiled.get(what)) is None:
            compiled = self._compiled[what] = _Compiled(what, self._dialect)
        return connection.cursor().execute(compiled.sql, compiled.parameters(values))

    @contextmanager
    def _connection(self) -> Iterator[Any]:
        with self._usual_errors(), closing(self._engine.raw_connection()) as pooled:
            connection: Any = pooled.dbapi_connection
            if self._is_sqlite:
                yield connection
                return
            connection.autocommit = True
            try:
                yield connection
            finally:
                if connection.closed:
                    # The server has probably restarted, and dropped the idle connections too.
                    pooled.invalidate()
                    self._engine.dispose()
                else:
                    connection.autocommit = False

    @contextmanager
    def _usual_errors(self) -> Iterator[None]:
        """The same errors as from any other statement."""
        base = self._engine.dialect.loaded_dbapi.Error
        try:
            yield
        except base as error:
            failures.raise_if_known(error)
            raise sa.exc.DBAPIError.instance(None, None, error, base) from error
