"""A table on its way to being people, with an account of what became of its rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from evenhand.settings.audit import PeopleSettings
from evenhand.tables.table import Counts, Table, Text


@dataclass(frozen=True)
class People:
    table: Table
    spec: PeopleSettings
    left_out: Mapping[str, int] = field(default_factory=dict)
    """Rows by reason, in the order that they were left out."""
    notes: tuple[str, ...] = ()
    birth_dates: tuple[str, ...] = ()
    """The columns that are read as ages."""

    def using(self, table: Table) -> Self:
        return replace(self, table=table)

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=(*self.notes, *notes))

    def less(self, rows: Mapping[str, int]) -> Self:
        total = {why: self.left_out.get(why, 0) + n for why, n in rows.items() if n}
        return replace(self, left_out={**self.left_out, **total})

    def values(self, column: str) -> dict[str | None, int]:
        """The rows that have each raw value."""
        return rows_by_value(self.table.count([Text(column)]), 0)

    def without(
        self, column: str, values: Mapping[str | None, int], why: Callable[[str | None], str | None]
    ) -> Self:
        """Leave out the rows of each value for which there is a reason."""
        people, reasons = self, {value: why(value) for value in values}
        for value, reason in reasons.items():
            people = people.less({reason: values[value]} if reason else {})
        kept = [value for value, reason in reasons.items() if not reason]
        return people.using(self.table.keep(column, kept))


def rows_by_value(counts: Counts, key: int) -> dict[str | None, int]:
    factor = counts.keys[key]
    rows = np.bincount(factor.codes, counts.rows, len(factor.levels))
    texts = (None if level is None else str(level) for level in factor.levels)
    return dict(zip(texts, map(int, rows), strict=True))
