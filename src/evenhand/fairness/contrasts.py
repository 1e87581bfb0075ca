"""Any set of the cube's cells against another, allowing for strata and clusters."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from evenhand.fairness.cube import Cube
from evenhand.fairness.tally import Grouping
from evenhand.stats.dependence import design_effect, widened
from evenhand.stats.intervals import Bounds, rate_ratio
from evenhand.stats.stratified import Tables, pooled_ratio

Cells = NDArray[np.bool_]


@dataclass(frozen=True)
class Contrast:
    """Two-by-two tables, one for each stratum that holds both sides, and their design effect."""

    tables: Tables
    effect: float

    @classmethod
    def of(cls, cube: Cube, strata: Grouping | None, own: Cells, others: Cells) -> "Contrast":
        cells = np.flatnonzero((own | others) & (cube.people > 0))
        people, selected, members = cube.people[cells], cube.selected[cells], own[cells]
        codes = strata.codes[cells] if strata else np.zeros(len(cells), np.intp)
        x1, n1, x2, n2 = (
            np.bincount(codes, people * chosen).astype(np.float64)
            for chosen in (members & selected, members, ~members & selected, ~members)
        )
        tables = Tables(np.zeros(len(x1), np.intp), 1, x1, n1, x2, n2).only((n1 > 0) & (n2 > 0))
        if cube.clusters is None:
            return cls(tables, 1.0)
        clusters, copies = cube.clusters.codes[cells], cube.clusters.copies
        return cls(tables, design_effect(people, selected, members, codes, clusters, copies))

    @property
    def unfavorable(self) -> "Contrast":
        t = self.tables
        return replace(self, tables=replace(t, x1=t.n1 - t.x1, x2=t.n2 - t.x2))

    @property
    def reversed(self) -> "Contrast":
        t = self.tables
        return replace(self, tables=replace(t, x1=t.x2, n1=t.n2, x2=t.x1, n2=t.n1))

    @property
    def ratio(self) -> Bounds:
        t = self.tables
        bounds = rate_ratio(t.x1, t.n1, t.x2, t.n2) if len(t.n1) == 1 else pooled_ratio(t)
        return bounds if self.effect == 1 else widened(bounds, self.effect)
