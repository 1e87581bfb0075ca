"""Any set of the cube's cells against another, allowing for strata and clusters."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from evenhand.fairness.comparing.adjustment import pooled_p_values
from evenhand.fairness.comparing.estimates import estimates, usable
from evenhand.fairness.comparing.verdicts import Focus
from evenhand.fairness.counting.cube import Cube
from evenhand.fairness.counting.tally import Grouping
from evenhand.results import Estimate
from evenhand.stats import clustered
from evenhand.stats.intervals import rate_ratio
from evenhand.stats.significance import fisher
from evenhand.stats.stratified import Tables, pooled_ratio

Cells = NDArray[np.bool_]


@dataclass(frozen=True)
class Contrast:
    """Two-by-two tables, one for each stratum that holds both sides, and their design effect."""

    tables: Tables
    effect: float
    """NaN where the clusters are too few for any test."""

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
        if cube.clusters is None or not len(tables.n1):
            return cls(tables, 1.0)
        cluster, n = cube.clusters.codes[cells], people.astype(np.float64)
        copies = cube.clusters.copies[cluster].astype(np.float64)
        effect = clustered.gap_effect(
            clustered.Cells(cluster, copies, codes, n * selected, n), members
        )
        return cls(replace(tables, effect=usable(np.array([effect]))), effect)

    def counting(self, focus: Focus) -> "Contrast":
        t = self.tables
        if focus == "favorable":
            return self
        return replace(self, tables=replace(t, x1=t.n1 - t.x1, x2=t.n2 - t.x2))

    @property
    def _is_plain(self) -> bool:
        return len(self.tables.n1) == 1 and self.effect == 1

    def ratio(self, reason: str) -> Estimate:
        t = self.tables
        if not len(t.n1):
            return Estimate.undefined("there is nobody to compare")
        bounds = rate_ratio(t.x1, t.n1, t.x2, t.n2) if self._is_plain else pooled_ratio(t)
        return estimates(bounds, reason, np.array([self.effect]))[0]

    @property
    def p_if_behind(self) -> float:
        """The two-sided p-value if the first side has the lower rate and can be tested; else 1."""
        t = self.tables
        if np.isnan(self.effect) or ((t.x1 * t.n2 - t.x2 * t.n1) / (t.n1 + t.n2)).sum() >= 0:
            return 1.0
        if self._is_plain:
            return fisher(*(int(counts[0]) for counts in (t.x1, t.n1, t.x2, t.n2))).p_value
        return float(pooled_p_values(t, np.array([self.effect]))[0][0])
