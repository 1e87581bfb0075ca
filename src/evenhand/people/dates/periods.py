"""Months, quarters and years, from each row's day."""

import numpy as np
from numpy.typing import NDArray

from evenhand.people.dates.days import DAY
from evenhand.people.values.labels import Cleaner
from evenhand.people.values.roles import Dimension, RawFactor, people_by_level
from evenhand.settings.audit import PeopleSettings
from evenhand.tables.table import HIDDEN, Table

MONTH = f"{HIDDEN}month"


def with_months(table: Table) -> Table:
    return table.with_column(MONTH, lambda row: f"floor({row.number(DAY)} / 100)", "float")


def read_periods(
    table: Table, spec: PeopleSettings, factor: RawFactor, people: NDArray[np.int64]
) -> Dimension:
    """From a count by MONTH. The labels sort in order of time."""
    names = [None if month is None else _name(int(month), spec.period) for month in factor.levels]
    plain = spec.model_copy(update={"recode": {}})
    cleaner = Cleaner(table, table.column(spec.date or ""), plain, names)
    labels = cleaner.labels(people_by_level(factor, people), [name is None for name in names])
    return Dimension(cleaner, labels, np.array(labels.index, np.intp)[factor.codes])


def _name(number: int, length: str | None) -> str:
    year, month = divmod(number, 100)
    if length == "year":
        return str(year)
    return f"{year}-Q{(month + 2) // 3}" if length == "quarter" else f"{year}-{month:02}"
