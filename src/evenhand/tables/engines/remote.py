"""DuckDB relations and Spark DataFrames: the query goes to the rows, and only counts come back."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import duckdb

from evenhand.errors import DataError
from evenhand.tables.engines.local import MAX_CELLS, Cube, TooManyCellsError, kind_of
from evenhand.tables.names import tidy
from evenhand.tables.source import Field, Kind, Source, check_width

VIEW = "evenhand_rows"

Rows = list[tuple[Any, ...]]


@dataclass(frozen=True)
class RemoteEngine:
    """Runs queries on the user's own engine, where the rows are called `VIEW`."""

    rows: Callable[[str], Rows]

    def spill(self) -> None:
        """The user's engine has its own limits."""

    def cube(self, query: str, keys: list[str], measures: list[str]) -> Cube:
        cells = self.rows(f"{query} LIMIT {MAX_CELLS + 1}")
        if len(cells) > MAX_CELLS:
            raise TooManyCellsError([len({cell[at] for cell in cells}) for at in range(len(keys))])
        return Cube.of_rows(cells, keys, measures)


def is_remote(data: object) -> bool:
    spark = sys.modules.get("pyspark.sql")
    return isinstance(data, duckdb.DuckDBPyRelation) or (
        spark is not None and isinstance(data, spark.DataFrame)
    )


@contextmanager
def open_remote(data: Any) -> Iterator[tuple[Source, RemoteEngine]]:
    if isinstance(data, duckdb.DuckDBPyRelation):
        yield _open_relation(data)
    else:
        from evenhand.tables.engines.spark import kinds_of, spark_queries

        with spark_queries(data, VIEW) as rows:
            yield _source("Spark DataFrame", data.columns, kinds_of(data)), RemoteEngine(rows)


def _open_relation(relation: duckdb.DuckDBPyRelation) -> tuple[Source, RemoteEngine]:
    def rows(query: str) -> Rows:
        try:
            found = renamed.query(VIEW, query)
            return [] if found is None else found.fetchall()
        except duckdb.InterruptException:
            raise KeyboardInterrupt from None
        except duckdb.Error as error:
            raise DataError(f"DuckDB could not count the relation: {error}") from error

    places = range(len(relation.columns))
    renamed = relation.project(", ".join(f"#{at + 1} AS c{at}" for at in places))
    kinds = [kind_of(str(each)) for each in relation.types]
    return _source("DuckDB relation", relation.columns, kinds), RemoteEngine(rows)


def _source(name: str, titles: list[str], kinds: list[Kind]) -> Source:
    if not titles:
        raise DataError(f"The {name} has no columns. Give one that holds the data.")
    check_width(f"The {name}", len(titles))
    return Source(
        name,
        VIEW,
        tuple(Field(f"c{at}", kind) for at, kind in enumerate(kinds)),
        tuple(tidy(title) or f"column{number}" for number, title in enumerate(titles, 1)),
        may_have_totals=False,
        may_be_sampled=False,
        row_numbers=lambda places: [None] * len(places),
    )
