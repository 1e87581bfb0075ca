"""People one by one, for the commands that cannot work on counts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from evenhand.people.people import People
from evenhand.people.rows import read_people
from evenhand.settings.shared import Filter
from evenhand.tables.rows import Loaded, load_rows, places_in
from evenhand.tables.table import Table


def load_people(table: Table, spec: Filter, columns: Iterable[str | None]) -> Loaded:
    """The named columns of the rows that remain after the row options."""
    real = list(dict.fromkeys(table.column(typed) for typed in columns if typed))
    return load_from(table, read_people(table, spec, real), real)


def load_from(table: Table, people: People, columns: Sequence[str]) -> Loaded:
    """The columns of `people`, who know their places in the `table` that they came from."""
    loaded = load_rows(people.table, columns)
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
