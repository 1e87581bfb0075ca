"""People one by one, for the commands that cannot work on counts."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from evenhand.people.rows import read_people
from evenhand.settings.shared import Filter
from evenhand.tables.rows import Loaded, load_rows, places_in
from evenhand.tables.table import Table


def load_people(table: Table, spec: Filter, columns: Iterable[str | None]) -> Loaded:
    """The named columns of the rows that remain after the row options."""
    real = list(dict.fromkeys(table.column(typed) for typed in columns if typed))
    people = read_people(table, spec, real)
    loaded = load_rows(people.table, real)
    if people.table is table:
        return loaded
    before = places_in(table)
    return replace(
        loaded,
        places=np.searchsorted(before, places_in(people.table)),
        rows_of_data=len(before),
        skipped={**loaded.skipped, **people.left_out},
        remarks=people.notes,
    )
