"""Run SQL on a private DuckDB that has no network and leaves nothing behind."""

import re
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, Protocol, TypeVar

import duckdb
import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, DiskFullError
from evenhand.tables.source import Field, Kind
from evenhand.tables.table import Factor

MAX_CELLS = 5_000_000
_FEW_CELLS = 2_000
# DuckDB passes on only the system's own words. The last are those of Windows.
_NO_ROOM = re.compile("No space left on device|quota exceeded|not enough space on the disk")
_POLL_SECONDS = 0.05
_MEMORY_WHEN_SPILLING, _THREADS_WHEN_SPILLING = "650MB", 4

_T = TypeVar("_T")

_KINDS: dict[str, Kind] = {
    "VARCHAR": "text",
    "DOUBLE": "float",
    "FLOAT": "float32",
    "DECIMAL": "decimal",
    **{
        f"{sign}{size}": "integer"
        for sign in ("", "U")
        for size in ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT")
    },
}


class ScanError(Exception):
    """The engine could not read a relation. Callers turn this into a message for the user."""


class TooManyCellsError(Exception):
    """A group-by has more than MAX_CELLS cells."""

    def __init__(self, distinct: list[int]) -> None:
        super().__init__(distinct)
        self.distinct = distinct


@dataclass(frozen=True)
class Cube:
    """The result of a group-by, with each key dictionary-encoded."""

    keys: dict[str, Factor[Any]]
    measures: dict[str, NDArray[Any]]

    @classmethod
    def in_order(cls, keys: dict[str, Factor[Any]], measures: dict[str, NDArray[Any]]) -> "Cube":
        """Threads finish in any order, and seeded resampling needs the same cells every time."""
        order = np.lexsort([factor.codes for factor in reversed(keys.values())])
        return cls(
            {key: Factor(factor.codes[order], factor.levels) for key, factor in keys.items()},
            {name: array[order] for name, array in measures.items()},
        )

    @classmethod
    def of_rows(cls, cells: list[tuple[Any, ...]], keys: list[str], measures: list[str]) -> "Cube":
        columns = {name: [cell[at] for cell in cells] for at, name in enumerate(keys + measures)}
        return cls.in_order(
            {key: _factor_of(columns[key]) for key in keys},
            {name: np.array(columns[name]) for name in measures},
        )


def _factor_of(values: list[Any]) -> Factor[Any]:
    levels = sorted(set(values), key=lambda level: (level is None, level))
    codes = {level: code for code, level in enumerate(levels)}
    return Factor(np.array([codes[value] for value in values], np.intp), tuple(levels))


class Runner(Protocol):
    """All that counting needs of an engine."""

    @property
    def rows(self) -> Callable[[str], list[tuple[Any, ...]]]: ...

    def cube(self, query: str, keys: list[str], measures: list[str]) -> Cube: ...

    def spill(self) -> None: ...


def kind_of(type_name: str) -> Kind:
    return _KINDS.get(type_name.partition("(")[0], "other")


class Engine:
    """A DuckDB connection and the private folder for its spill and for clean copies of files."""

    def __init__(
        self, folder: Path, connection: duckdb.DuckDBPyConnection, thread: ThreadPoolExecutor
    ) -> None:
        self._folder = folder
        self._connection = connection
        self._thread = thread
        self._serial = count()

    def scratch_file(self) -> Path:
        """A new path that is removed when the engine closes."""
        return self._folder / f"copy{next(self._serial)}"

    def new_name(self) -> str:
        """A name for a temporary table."""
        return f"store{next(self._serial)}"

    def spill(self) -> None:
        """From here on, use the disk for work that grows with the rows."""
        # Each thread needs its own share of the memory.
        ((threads,),) = self.rows("SELECT current_setting('threads')")
        self.rows(f"SET threads = {min(threads, _THREADS_WHEN_SPILLING)}")
        self.rows(f"SET memory_limit = '{_MEMORY_WHEN_SPILLING}'")

    def register(self, frame: object) -> str:
        """Make a pandas frame or an Arrow stream scannable, and return its name in SQL."""
        name = f"frame{next(self._serial)}"
        with _translated_errors():
            self._connection.register(name, frame)
        return name

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        return self._run(lambda: self._connection.execute(query).fetchall())

    def describe(self, relation: str) -> list[tuple[str, Field]]:
        """The names of a relation's columns, and their fields once renamed c0 to cN."""
        described = self.rows(f"DESCRIBE SELECT * FROM {relation}")
        return [
            (name, Field(f"c{index}", kind_of(type_name)))
            for index, (name, type_name, *_) in enumerate(described)
        ]

    def cube(self, query: str, keys: list[str], measures: list[str]) -> Cube:
        """Run a group-by whose measures are never null.

        Of many cells, only numbers cross into NumPy: that is far faster than a Python string per
        cell, and DuckDB imports pandas for anything else. For a few, its queries would cost more.
        """
        self.rows(f"CREATE OR REPLACE TEMP TABLE cells AS {query} LIMIT {MAX_CELLS + 1}")
        ((size,),) = self.rows("SELECT count(*) FROM cells")
        if size > MAX_CELLS:
            estimates = ", ".join(f"approx_count_distinct({key})" for key in keys)
            raise TooManyCellsError(list(self.rows(f"SELECT {estimates} FROM cells")[0]))
        if 0 < size <= _FEW_CELLS:
            cells = self.rows(f"SELECT {', '.join(keys + measures)} FROM cells")
            return Cube.of_rows(cells, keys, measures)
        factors = {key: self._factor(key) for key in keys}
        return Cube.in_order(factors, self.arrays(f"SELECT {', '.join(measures)} FROM cells"))

    def factor(self, query: str) -> Factor[Any]:
        """The one column of a query, named `value`, in the query's order."""
        self.rows(f"CREATE OR REPLACE TEMP TABLE cells AS {query}")
        return self._factor("value")

    def _factor(self, key: str) -> Factor[Any]:
        self.rows(
            f"CREATE OR REPLACE TEMP TABLE levels AS SELECT DISTINCT {key} AS level FROM cells "
            "ORDER BY level NULLS LAST"
        )
        pairs = self.arrays(
            "SELECT cells.rowid AS cell, levels.rowid AS code "
            f"FROM cells JOIN levels ON {key} IS NOT DISTINCT FROM level"
        )
        codes = np.empty(len(pairs["cell"]), np.intp)
        codes[pairs["cell"]] = pairs["code"]
        return Factor(codes, tuple(level for (level,) in self.rows("SELECT level FROM levels")))

    def arrays(self, query: str) -> dict[str, NDArray[Any]]:
        arrays = self._run(lambda: self._connection.execute(query).fetchnumpy())
        return {name: np.asarray(array) for name, array in arrays.items()}

    def _run(self, query: Callable[[], _T]) -> _T:
        """Query from another thread, since DuckDB can miss Ctrl-C until its scan has ended."""
        running = self._thread.submit(query)
        try:
            while wait([running], _POLL_SECONDS).not_done:
                pass
        finally:
            # Repeated, because a query that has yet to start forgets an interrupt.
            while not running.done():
                self._connection.interrupt()
                wait([running], _POLL_SECONDS)
        with _translated_errors():
            return running.result()


@contextmanager
def start_engine() -> Iterator[Engine]:
    with tempfile.TemporaryDirectory(prefix="evenhand-") as folder:
        settings: dict[str, Any] = {
            "autoinstall_known_extensions": "false",
            "autoload_known_extensions": "false",
            "python_enable_replacements": "false",
            "temp_directory": str(Path(folder, "spill")),
        }
        with duckdb.connect(config=settings) as connection, ThreadPoolExecutor(1) as thread:
            # In Jupyter without ipywidgets the bar is off already, and DuckDB refuses the setting.
            with suppress(duckdb.InvalidInputException):
                connection.execute("SET enable_progress_bar = false")
            yield Engine(Path(folder), connection, thread)


@contextmanager
def _translated_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.OutOfMemoryException as error:
        raise DataError(
            "There is not enough memory or temporary disk space to count this data. "
            "Free some, or group by fewer columns."
        ) from error
    except (duckdb.Error, UnicodeDecodeError) as error:
        if isinstance(error, duckdb.IOException) and _NO_ROOM.search(str(error)):
            raise DiskFullError.of() from error
        raise ScanError from error
