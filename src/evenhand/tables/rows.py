"""Whole columns in input order, for work that is about each row and cannot be done on counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError
from evenhand.tables.engines.local import Engine
from evenhand.tables.part import Part
from evenhand.tables.row_kinds import DATA, REASONS
from evenhand.tables.sql import MAX_NUMBER, double, is_number
from evenhand.tables.sql.choosing import places_query
from evenhand.tables.sql_table import SqlTable
from evenhand.tables.table import Factor, Table

MAX_VALUES = 500_000_000


@dataclass(frozen=True)
class Loaded:
    """Some columns of a table, read once into the engine. Only rows of data are kept."""

    table: SqlTable[Engine]
    stores: tuple[str, ...]
    """For each part, the engine's table that holds its rows."""
    size: int
    skipped: dict[str, int]
    places: NDArray[np.intp]
    """Where each row stood among the rows of data, from 0, before any was left out."""
    rows_of_data: int
    remarks: tuple[str, ...] = ()

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.table.notes, *self.remarks)

    @property
    def everyone(self) -> NDArray[np.intp]:
        return np.arange(self.size)

    def numbers(self, column: str) -> NDArray[np.float64]:
        """NaN wherever a value is blank or not a finite number."""
        blank = double(np.nan)
        pieces = [
            self.table.engine.arrays(
                f"SELECT coalesce({self.table.scan(part).number(column)}, {blank}) x FROM {store}"
            )["x"]
            for part, store in self._parts()
        ]
        values = np.concatenate(pieces).astype(np.float64)
        values[np.abs(values) >= MAX_NUMBER] = np.nan
        return values

    def texts(self, column: str, *, unless_number: bool = False) -> Factor[str | int | None]:
        """The raw values, None for a blank. With `unless_number`, a number is None too."""
        levels: dict[str | int | None, int] = {}
        pieces = []
        for part, store in self._parts():
            scan = self.table.scan(part)
            value = scan.field(column).raw
            if unless_number:
                value = f"CASE WHEN {is_number(scan.number(column))} THEN NULL ELSE {value} END"
            factor = self.table.engine.factor(f"SELECT {value} AS value FROM {store}")
            known = [levels.setdefault(level, len(levels)) for level in factor.levels]
            pieces.append(np.array(known, np.intp)[factor.codes])
        return Factor(np.concatenate(pieces), tuple(levels))

    def strings(self, column: str) -> NDArray[np.object_]:
        """The raw values one by one, for a column such as an id that seldom repeats."""
        pieces = [
            self.table.engine.arrays(
                f"SELECT coalesce({self.table.scan(part).raw(column)}, '') AS x FROM {store}"
            )["x"]
            for part, store in self._parts()
        ]
        values: NDArray[np.object_] = np.concatenate(pieces).astype(np.object_, copy=False)
        values[values == ""] = None
        return values

    def _parts(self) -> list[tuple[Part, str]]:
        return list(zip(self.table.parts, self.stores, strict=True))


def _local(table: Table) -> SqlTable[Engine]:
    if not (isinstance(table, SqlTable) and isinstance(table.engine, Engine)):
        raise DataError(
            f"Only an audit can work on a {table.name}. This needs the rows themselves: write "
            "them to a Parquet file, or convert them to a pandas, Polars or Arrow table."
        )
    return table


def places_in(table: Table) -> NDArray[np.int64]:
    """An ascending number for each row of data, which stays the same when others are left out."""
    local = _local(table)
    query = places_query([local.scan(part, placed=True) for part in local.parts])
    return np.sort(local.engine.arrays(query)["place"])


def load_rows(table: Table, columns: Sequence[str]) -> Loaded:
    table = _local(table)
    stores, size, skipped = [], 0, dict.fromkeys(REASONS.values(), 0)
    most = MAX_VALUES // len(columns)
    for part in table.parts:
        stores.append(store := table.engine.new_name())
        part.rows(partial(_copy_query, table, part, store, columns, most + 1))
        kinds = dict(table.engine.rows(f"SELECT kind, count(*) FROM {store}_all GROUP BY kind"))
        table.engine.rows(f"CREATE TEMP VIEW {store} AS FROM {store}_all WHERE kind = {DATA}")
        size += kinds.get(DATA, 0)
        for kind, reason in REASONS.items():
            skipped[reason] += kinds.get(kind, 0)
        if max(size, sum(kinds.values())) > most:
            raise DataError(
                f"{table.name} has over {MAX_VALUES:,} values in the columns named, which is the "
                "limit for work on single rows. Split the file, or name fewer columns."
            )
    reasons = {why: n for why, n in skipped.items() if n}
    return Loaded(table, tuple(stores), size, reasons, np.arange(size), size)


def _copy_query(
    table: SqlTable[Engine], part: Part, store: str, columns: Sequence[str], most: int
) -> str:
    is_shuffled = not table.scan(part).in_order
    scan, order = table.scan(part, placed=is_shuffled), "ORDER BY place" * is_shuffled
    fields = ", ".join(dict.fromkeys(scan.field(column).sql for column in columns))
    # A limit doubles the time of the copy, and a small text file cannot reach it.
    limit = "" if part.source.text_bytes < MAX_VALUES else f"LIMIT {most}"
    return (
        f"CREATE OR REPLACE TEMP TABLE {store}_all AS "
        f"SELECT {scan.row_kind} AS kind, {fields} FROM {scan.relation} "
        f"WHERE {scan.condition} {order} {limit}"
    )
