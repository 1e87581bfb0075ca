"""The `Table` whose counts are SQL queries over one or more sources."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, quoted
from evenhand.tables.engines.local import (
    MAX_CELLS,
    Cube,
    Engine,
    Runner,
    ScanError,
    TooManyCellsError,
)
from evenhand.tables.formats.files import path_sql
from evenhand.tables.part import Part
from evenhand.tables.row_kinds import BAD_WEIGHT, DATA, REASONS
from evenhand.tables.source import IN_ORDER, Field, Kind
from evenhand.tables.sql import choosing, is_number, literal
from evenhand.tables.sql import counts as queries
from evenhand.tables.sql.steps import NewColumn, Step, keeping, looking_up
from evenhand.tables.table import (
    HIDDEN,
    BadValue,
    Bands,
    Choice,
    Chosen,
    Clusters,
    Counts,
    CutPoint,
    Factor,
    Formula,
    Key,
    Levels,
    Powers,
    Summary,
    Text,
    Total,
    end_of,
)

AnyRunner = TypeVar("AnyRunner", bound=Runner)
_T = TypeVar("_T")


@dataclass(frozen=True)
class SqlTable(Generic[AnyRunner]):
    """See `Table` for the meaning of each method."""

    engine: AnyRunner
    parts: tuple[Part, ...]
    steps: tuple[Step, ...] = ()
    joined_sources: tuple[str, ...] = ()
    joined_notes: tuple[str, ...] = ()
    placed: bool = False
    """Whether a step needs each row's place."""
    is_stored: bool = False
    every_value: dict[str, tuple[Any, ...]] = field(default_factory=dict, compare=False)
    """The raw values of each column that has been counted over all the rows."""

    @property
    def name(self) -> str:
        first, *others = names = tuple(dict.fromkeys(self.sources))
        if len(others) > 1:
            return f"{first} and {len(others):,} other files"
        return " and ".join(names)

    @property
    def sources(self) -> tuple[str, ...]:
        own = [part.source.name for part in self.parts]
        # A joined sheet can be in the same workbook.
        return (*own, *(name for name in self.joined_sources if name not in own))

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.parts[0].names.listed)

    @property
    def notes(self) -> tuple[str, ...]:
        """Read these after counting, which can add to them."""
        if len(self.parts) == 1:
            return (*self.parts[0].notes, *self.joined_notes)
        own = (f"{part.source.name}: {note}" for part in self.parts for note in part.notes)
        return (*own, *self.joined_notes)

    def column(self, typed: str) -> str:
        return typed if typed.startswith(HIDDEN) else self.parts[0].column(typed)

    def scan(self, part: Part, *, weighted: bool = False, placed: bool = False) -> queries.Scan:
        scan = part.scan(weighted=weighted, placed=placed or self.placed)
        scan = replace(scan, part=self.parts.index(part))
        for step in self.steps:
            scan = step(scan)
        return scan

    def _then(self, *steps: Step) -> Self:
        return replace(self, steps=(*self.steps, *steps), every_value={})

    def _new_column(self, name: str, kind: Kind, sql: str = "") -> NewColumn:
        real = self.column(name)
        added = Field(sql or f"added{len(self.steps)}", kind)
        return NewColumn(lambda typed: self.column(typed) == real, added)

    def keep(self, column: str, values: Collection[str | None]) -> Self:
        return self._then(keeping(self.column(column), frozenset(values)))

    def with_column(self, name: str, formula: Formula, kind: Kind) -> Self:
        return self._then(self._new_column(name, kind).computed(formula))

    def with_lookup(
        self, name: str, keys: Sequence[Text | Bands], values: Mapping[Levels, float]
    ) -> Self:
        is_whole = all(isinstance(value, int) for value in values.values())
        column = self._new_column(name, "integer" if is_whole else "float")
        return self._then(*looking_up(keys, list(values), [(column, list(values.values()))]))

    def with_lookups(
        self,
        keys: Sequence[Text | Bands],
        levels: Sequence[Levels],
        columns: Mapping[str, NDArray[np.float64]],
    ) -> Self:
        added = [
            (self._new_column(name, "float", f"added{len(self.steps)}_{at}"), values.tolist())
            for at, (name, values) in enumerate(columns.items())
        ]
        return self._then(*looking_up(keys, levels, added))

    def powers(
        self, formulas: Sequence[Formula], *, unit: str | None, weight: str | None
    ) -> list[Powers]:
        if unit:
            self.engine.spill()
        (found,) = self._rows(
            lambda scans: choosing.powers_query(scans, formulas, unit, weight),
            weighted=bool(weight),
        )
        return [
            Powers(*(total or 0.0 for total in found[at:][:4])) for at in range(0, len(found), 4)
        ]

    def stored(self, columns: Sequence[str], *, ordered: bool = True) -> Self:
        if not isinstance(engine := self.engine, Engine):
            return self
        engine.spill()
        relations = [
            self._store(part, engine.scratch_file(), columns, ordered) for part in self.parts
        ]
        return replace(self, is_stored=True)._then(
            lambda scan: replace(
                scan, relation=relations[scan.part], row_kind="kind", condition="TRUE"
            )
        )

    def _store(self, part: Part, path: Path, columns: Sequence[str], ordered: bool) -> str:
        """Parquet keeps a column of labels small and quick, and leaves the memory for grouping."""

        def in_order() -> bool:
            # Numbering the rows would leave the reading to one thread.
            scan = self.scan(part)
            is_whole = scan.in_order and scan.condition == "TRUE" and not self.placed
            is_whole = is_whole and part.source.position == IN_ORDER and not self.is_stored
            return is_whole or not ordered

        def query() -> str:
            scan = self.scan(part, placed=not in_order())
            fields = [scan.field(column).sql for column in columns]
            listed = ", ".join(dict.fromkeys([*fields, *["place"] * (not in_order())]))
            return (
                f"COPY (SELECT CAST({scan.row_kind} AS TINYINT) AS kind, {listed} "
                f"FROM {scan.relation} WHERE {scan.condition}) TO {literal(str(path))} "
                "(FORMAT parquet, COMPRESSION uncompressed, WRITE_BLOOM_FILTER false"
                f"{', PRESERVE_ORDER false' * (not ordered)})"
            )

        part.rows(query)
        place = "file_row_number + 1 AS place, " * in_order()
        return f"(SELECT {place}* FROM read_parquet({path_sql(path)}, hive_partitioning = false))"

    def one_per(self, choice: Choice) -> Chosen:
        spans = {name: f"span{at}" for at, name in enumerate(choice.spans)}
        if isinstance(self.engine, Engine):
            self.engine.spill()
            winners = self.engine.new_name()
            self._rows(
                lambda scans: (
                    f"CREATE OR REPLACE TEMP TABLE {winners} AS "
                    + choosing.winners_query(scans, choice, spans)
                ),
                placed=True,
            )
            chosen = partial(choosing.joined_to_winners, winners=winners)
        else:
            chosen = partial(choosing.winners_in_place, choice=choice, spans=spans)
            winners = chosen(self.scan(self.parts[0], placed=True))
        tallies = [f"count(CASE WHEN {sql}_min < {sql}_max THEN 1 END)" for sql in spans.values()]
        ((rows, *uneven),) = self.engine.rows(
            f"SELECT {', '.join(['count(*)', *tallies])} FROM {winners}"
        )
        ends = [
            self._new_column(end_of(name, end), "float", f"{sql}_{end}").named_in
            for name, sql in spans.items()
            for end in ("min", "max")
        ]
        table = replace(self, placed=True)._then(
            lambda scan: replace(
                scan, relation=chosen(scan), row_kind=str(DATA), condition="TRUE", in_order=False
            ),
            *ends,
        )
        return Chosen(table, rows, dict(zip(spans, uneven, strict=True)))

    def cut_points(
        self, column: str, within: str, *, weight: str | None, rank: int | None, descending: bool
    ) -> dict[int, CutPoint]:
        self.engine.spill()
        found = self._rows(
            lambda scans: choosing.cut_points_query(
                scans, column, within, weight, rank, descending
            ),
            weighted=bool(weight),
        )
        return {int(pool): CutPoint(value, *map(int, sizes)) for pool, value, *sizes in found}

    def _rows(
        self, query: Callable[[list[queries.Scan]], str], **how: bool
    ) -> list[tuple[Any, ...]]:
        return self._repairing(
            lambda: self.engine.rows(query([self.scan(part, **how) for part in self.parts]))
        )

    def _repairing(self, work: Callable[[], _T]) -> _T:
        """Work on every part at once, and again after any that could not be read is repaired."""
        try:
            return work()
        except ScanError:
            for part in self.parts:
                part.read_through()
        try:
            return work()
        except ScanError as error:
            raise DataError(
                f"{self.name} could not be counted. Check that it is not being changed, that "
                "its counts are of people, and that the temporary folder has free space."
            ) from error

    def peek(self, columns: Sequence[str], rows: int) -> list[Counter[str | None]]:
        tallies: list[Counter[str | None]] = [Counter() for _ in columns]
        for part in self.parts:
            if (wanted := rows - tallies[0].total()) > 0:
                for *values, times in self._peek(part, columns, wanted):
                    for tally, value in zip(tallies, values, strict=True):
                        tally[value] += times
        return tallies

    def is_empty(self) -> bool:
        return not any(self._peek(part, [], 1)[0][0] for part in self.parts)

    def not_numbers(self, column: str, most: int) -> tuple[BadValue, ...]:
        found: list[BadValue] = []
        for part in self.parts:
            if (wanted := most - len(found)) > 0:
                found += self._failures(part, column, is_number, wanted, weighted=False)
        return tuple(found)

    def count(
        self,
        keys: Sequence[Key],
        *,
        weight: str | None = None,
        summarize: str | None = None,
        center: float = 0.0,
        cluster: str | None = None,
        totals: Sequence[Total] = (),
    ) -> Counts:
        if cluster:
            self.engine.spill()
        request = queries.Request(keys, weight, summarize, center, cluster, totals)
        cube = self._repairing(lambda: self._cube(request))
        kinds = np.array(cube.keys["kind"].levels, np.intp)[cube.keys["kind"].codes]
        if weight and BAD_WEIGHT in kinds:
            self._refuse_weight(weight)
        rows, data = cube.measures["size"], kinds == DATA
        skipped = {reason: int(rows[kinds == kind].sum()) for kind, reason in REASONS.items()}
        factors = tuple(_factor(cube, index, data) for index in range(len(keys)))
        for key, factor in zip(keys, factors, strict=True):
            if isinstance(key, Text) and not weight:
                self.every_value[self.column(key.column)] = factor.levels
        return Counts(
            keys=factors,
            rows=rows[data],
            people=cube.measures["people"][data],
            skipped={reason: size for reason, size in skipped.items() if size},
            summary=Summary(*(cube.measures[name][data] for name in queries.SUMMARY))
            if summarize
            else None,
            clusters=_clusters(cube, data) if cluster else None,
            totals=tuple(cube.measures[name][data] for name in request.total_names),
        )

    def _failures(
        self, part: Part, column: str, test: Callable[[str], str], most: int, *, weighted: bool
    ) -> list[BadValue]:
        """The first values of a column that are not blank and fail a test of numbers."""
        return part.failures(
            lambda: queries.failures_query(
                self.scan(part, weighted=weighted, placed=True), column, test, most
            )
        )

    def _peek(self, part: Part, columns: Sequence[str], rows: int) -> list[tuple[Any, ...]]:
        return part.rows(lambda: queries.peek_query(self.scan(part), columns, rows))

    def _cube(self, request: queries.Request) -> Cube:
        scans = [self.scan(part, weighted=bool(request.weight)) for part in self.parts]
        names = request.key_names
        try:
            return self.engine.cube(
                queries.count_query(scans, request), names, request.measure_names
            )
        except TooManyCellsError as error:
            _, widest = max(zip(error.distinct[1:], names[1:], strict=True))
            column = self.column(request.keys[int(widest[1:])].column)
            raise DataError(
                f"The columns asked for have more than {MAX_CELLS:,} combinations of values in "
                f"{self.name}. {quoted(column)} has the most distinct values: leave it out, or "
                "band it if it is a number."
            ) from None

    def _refuse_weight(self, weight: str) -> None:
        for part in self.parts:
            for bad in self._failures(part, weight, queries.is_weight, 1, weighted=True):
                raise DataError(
                    f"In {bad.source}, row {bad.row}, column {quoted(self.column(weight))} has "
                    f"{quoted(bad.value)}. A count of people must be a whole number from 0 to "
                    f"{queries.MAX_WEIGHT:,}. Correct it, or name another column with --count."
                )


def _clusters(cube: Cube, data: NDArray[np.bool_]) -> Clusters:
    patterns, copies = (cube.measures[name][data] for name in ("pattern", "copies"))
    _, first, codes = np.unique(patterns, return_index=True, return_inverse=True)
    return Clusters(codes, copies[first])


def _factor(cube: Cube, index: int, data: NDArray[np.bool_]) -> Factor[str | int | None]:
    """Join a key's number and text halves, keeping only the levels that rows of data have."""
    first, *rest = (cube.keys[name] for name in (f"n{index}", f"t{index}") if name in cube.keys)
    codes, levels = first.codes[data], first.levels
    for texts in rest:
        is_number = np.array([level is not None for level in levels], np.bool_)[codes]
        codes = np.where(is_number, codes, texts.codes[data] + len(levels))
        levels += texts.levels
    used = np.bincount(codes, minlength=len(levels)) > 0
    renumbered = np.cumsum(used, dtype=np.intp) - 1
    return Factor(renumbered[codes], tuple(levels[code] for code in np.flatnonzero(used).tolist()))
