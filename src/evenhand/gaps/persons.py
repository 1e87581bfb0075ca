"""The people one by one, for what cannot be done on sums: a logit, matches and a list."""

from dataclasses import dataclass

import numpy as np

from evenhand.gaps.cells import Summed
from evenhand.gaps.design import Design
from evenhand.gaps.reading import FAULT, UNIT, WEIGHT, Variables
from evenhand.gaps.regression import Indices
from evenhand.people.loading import load_from
from evenhand.settings.gap import GapSettings
from evenhand.stats.intervals import Floats
from evenhand.tables.rows import Loaded
from evenhand.tables.table import HIDDEN, Table

_CELL = f"{HIDDEN}cell"


@dataclass(frozen=True)
class Persons:
    """Parallel arrays, in the file's order. A row of a table of counts stands for `times`
    people."""

    rows: Indices
    cell: Indices
    numbers: Floats
    weight: Floats
    times: Floats
    unit: Indices | None
    """Each row's cluster, where 0 is for those that have none."""

    def of(self, design: Design) -> "Persons":
        """Those whose group is known, with their cell's place in the design."""
        if len(design.cells) == len(design.summed.people):
            return self
        place = np.full(len(design.summed.people), -1)
        place[design.cells] = np.arange(len(design.cells))
        kept = place[self.cell] >= 0
        unit = None if self.unit is None else self.unit[kept]
        return Persons(
            self.rows[kept], place[self.cell[kept]], self.numbers[kept], self.weight[kept],
            self.times[kept], unit,
        )  # fmt: skip


def load_persons(
    opened: Table, variables: Variables, summed: Summed, spec: GapSettings, *, named: bool
) -> tuple[Persons, Loaded]:
    """Unless they are to be `named`, the copy that the sums were made from is quicker to read."""
    table = variables.people.table.keep(FAULT, ["0"]) if named else summed.table
    cells = {_CELL: np.arange(len(summed.levels), dtype=np.float64)}
    table = table.with_lookups(summed.keys, summed.levels, cells)
    hidden = [number.hidden for number in variables.numbers]
    extra = [WEIGHT * bool(spec.weight_column), UNIT * bool(spec.cluster), spec.count]
    shown = [spec.id, *spec.one_per, *(each.column for each in variables.controls)] * named
    columns = [_CELL, *hidden, *filter(None, [*extra, *shown])]
    loaded = load_from(opened if named else table, variables.people.using(table), columns)
    cell = loaded.numbers(_CELL)
    times = loaded.numbers(spec.count) if spec.count else np.ones(loaded.size)
    rows = np.flatnonzero((cell >= 0) & (times > 0))
    unit = None
    if spec.cluster:
        ids = np.nan_to_num(loaded.numbers(UNIT)[rows], nan=-np.inf)
        unit = np.unique(np.append(ids, -np.inf), return_inverse=True)[1][:-1]
    persons = Persons(
        rows,
        cell[rows].astype(np.intp),
        np.array([loaded.numbers(name)[rows] for name in hidden]).T,
        loaded.numbers(WEIGHT)[rows] if spec.weight_column else np.ones(len(rows)),
        times[rows],
        unit,
    )
    return persons, loaded
