"""One source of a table, and what has been learned about its columns so far."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from evenhand.errors import DataError, did_you_mean, listing, quoted
from evenhand.tables.engines.local import Runner, ScanError
from evenhand.tables.names import Names
from evenhand.tables.numerals import (
    Evidence,
    Mark,
    evidence_query,
    looks_numeric,
    number_sql,
    weigh,
)
from evenhand.tables.row_kinds import DATA, row_kind_sql
from evenhand.tables.source import SAMPLE_ROWS, Field, Row, Source
from evenhand.tables.sql import counts as queries
from evenhand.tables.table import BadValue


class Part:
    """Resolves names and decimal marks for one source. Each file settles its own."""

    def __init__(self, source: Source, engine: Runner, decimal: Mark | None) -> None:
        self.source = source
        self.names = Names(source.names, source.unlisted)
        self._engine = engine
        self._decimal = decimal
        self._positions: dict[str, int] = {}
        self._marks: dict[int, Mark] = {}
        self._row_kinds: dict[bool, str] = {}
        self._notes: list[str] = []

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.source.notes, *self._notes)

    def column(self, typed: str) -> str:
        found = self.names.matching(typed)
        if len(found) > 1:
            raise DataError(
                f"{quoted(typed)} could be any of the columns {listing(found)} in "
                f"{self.source.name}. Type one of them exactly."
            )
        if not found:
            listed = self.names.listed
            raise DataError(
                f"{self.source.name} has no column {quoted(typed)}.{did_you_mean(typed, listed)} "
                f"Its columns are {listing(listed, most=30)}.{self.source.advice}"
            )
        return found[0]

    def scan(self, *, weighted: bool = False, placed: bool = False) -> queries.Scan:
        """If `placed`, the relation has each row's `place`, which can slow it down."""
        if weighted not in self._row_kinds:
            self._row_kinds[weighted] = row_kind_sql(self.source, self._sample, weighted=weighted)
        relation = self.source.relation
        if placed:
            relation = f"(SELECT {self.source.position} AS place, * FROM {relation})"
        return queries.Scan(relation, self._row_kinds[weighted], self._field, self._number)

    def rows(self, query: Callable[[], str]) -> list[tuple[Any, ...]]:
        """Run a query on this source alone. It is built again if the source needs repair."""
        try:
            return self._engine.rows(query())
        except ScanError as error:
            if self.source.repair is None:
                raise DataError(
                    f"{self.source.name} cannot be read to its end: it is damaged or cut short, "
                    "or holds a kind of value that cannot be counted. Export it again."
                ) from error
        self.source = self.source.repair()
        return self.rows(query)

    def read_through(self) -> None:
        """Read every value, so that a fault is repaired or reported."""
        counts = ", ".join(f"max({field.text})" for field in self.source.fields)
        self.rows(lambda: f"SELECT {counts} FROM {self.source.relation}")

    def failures(self, query: Callable[[], str]) -> list[BadValue]:
        """The values that a query of places and texts finds, with their rows."""
        found = sorted(self.rows(query))
        rows = self.source.row_numbers([place for place, _ in found])
        return [
            BadValue(self.source.name, row, value)
            for row, (_, value) in zip(rows, found, strict=True)
        ]

    @cached_property
    def _sample(self) -> list[Row]:
        if not self.source.may_be_sampled:
            return []
        values = ", ".join(field.text for field in self.source.fields)
        return [
            *self.rows(lambda: f"SELECT {values} FROM {self.source.relation} LIMIT {SAMPLE_ROWS}")
        ]

    def _field(self, typed: str) -> Field:
        return self.source.fields[self._position(typed)]

    def _position(self, typed: str) -> int:
        name = self.column(typed)
        if name not in self._positions:
            first, *others = self.names.positions[name]
            if others and self._differ(first, others):
                raise DataError(
                    f"{self.source.name} has {len(others) + 1} columns named {quoted(name)}, and "
                    f"their values differ. Pick one of {listing(self.names.copies(name))}."
                )
            self._positions[name] = first
        return self._positions[name]

    def _differ(self, first: int, others: list[int]) -> bool:
        fields = self.source.fields
        differs = " OR ".join(
            f"({fields[first].raw}) IS DISTINCT FROM ({fields[other].raw})" for other in others
        )
        where = f"({differs}) AND {self.scan().row_kind} = {DATA}"
        return bool(
            self.rows(lambda: f"SELECT 1 FROM {self.source.relation} WHERE {where} LIMIT 1")
        )

    def _number(self, typed: str) -> str:
        position = self._position(typed)
        field = self.source.fields[position]
        if position not in self._marks:
            name = self.column(typed)
            self._marks[position] = "." if field.is_numeric else self._settle_mark(name, position)
            values = (row[position] or "" for row in self._sample)
            if any("%" in value and looks_numeric(value) for value in values):
                self._notes.append(f"In {quoted(name)}, a percentage such as 85% is read as 85.")
        return number_sql(field, self._marks[position])

    def _settle_mark(self, name: str, position: int) -> Mark:
        """Ask the user's setting, the column, its neighbors and the format, in that order."""
        source = self.source
        if self._decimal:
            return "." if self._decimal == "." or source.stored_as_numbers(position) else ","
        values = [row[position] for row in self._sample]
        evidence = weigh(values)
        if source.favors_point and any(values) and evidence == Evidence():
            return "."
        if evidence.mark is None:
            field = source.fields[position]
            evidence = Evidence(*self.rows(lambda: evidence_query(field, self.source.relation))[0])
        if evidence.mark or evidence.ambiguous is None or source.stored_as_numbers(position):
            return evidence.mark or "."
        return self._infer_mark(name, evidence.ambiguous)

    def _infer_mark(self, name: str, example: str) -> Mark:
        others = weigh(value for row in self._sample for value in row)
        mark = None if others.points and others.commas else others.mark
        if mark is None and (others.commas or not self.source.favors_point):
            raise DataError(
                f"In {self.source.name}, column {quoted(name)} has numbers such as "
                f"{quoted(example)}, and nothing shows whether that mark separates decimals or "
                "thousands. Say which mark is the decimal one: --decimal . or --decimal ,"
            )
        mark = mark or "."
        meaning = "decimals" if mark in example else "thousands"
        self._notes.append(
            f"In {quoted(name)}, the mark in {quoted(example)} is taken to separate {meaning}. "
            "If it does not, set --decimal."
        )
        return mark
