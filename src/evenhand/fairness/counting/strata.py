"""The cube summed by stratum and group. Only combinations that hold someone are kept."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, SpecError, quoted
from evenhand.fairness.comparing.estimates import usable
from evenhand.fairness.comparing.shares import Shares
from evenhand.fairness.comparing.verdicts import Focus
from evenhand.fairness.counting.clusters import Clustering
from evenhand.fairness.counting.cube import Cube, Population
from evenhand.fairness.counting.tally import Grouping, group_by
from evenhand.people.values.bands import Banding, plain_number
from evenhand.people.values.cuts import KEEP_EACH
from evenhand.people.values.roles import read_strata
from evenhand.stats.intervals import Floats
from evenhand.stats.stratified import Tables
from evenhand.tables.table import Clusters

MAX_STRATA = 500_000


def plan_strata(population: Population) -> list[Banding]:
    bandings = population.strata
    for banding in bandings:
        if banding.column in population.group_columns + population.result_columns:
            raise SpecError(
                f"Column {quoted(banding.column)} is given to --by and has another role too. "
                "Use --by for a legitimate factor, such as the job."
            )
    return bandings


def banding_notes(population: Population, bandings: Sequence[Banding]) -> list[str]:
    return [
        f"{banding.column} was cut at {', '.join(map(plain_number, banding.edges))} to compare "
        f"like with like. If its numbers are codes, give it as {typed}{KEEP_EACH}."
        for typed, banding in zip(population.spec.by, bandings, strict=True)
        if banding.edges and ":" not in typed
    ]


def strata_of(population: Population, bandings: Sequence[Banding], cube: Cube) -> Grouping:
    # Cleaning a million labels takes far longer than counting them did.
    for banding, factor in zip(bandings, cube.extra, strict=True):
        if len(factor.levels) > MAX_STRATA:
            raise DataError(
                f"{population.table.name}: column {quoted(banding.column)} has over {MAX_STRATA:,} "
                "different values, too many for --by. Choose one that people share, like the job."
            )
    dimensions = [
        read_strata(population.table, banding, population.spec, factor, cube.everyone)
        for banding, factor in zip(bandings, cube.extra, strict=True)
    ]
    return group_by(dimensions, cube.everyone, MAX_STRATA)


@dataclass(frozen=True)
class Layers:
    """Entry i says that x[i] of the n[i] people of a group in a stratum were selected.

    Entries are in order of stratum, then group.
    """

    stratum: NDArray[np.intp]
    group: NDArray[np.intp]
    x: Floats
    n: Floats
    groups: int
    by_group: Clustering
    by_entry: Clustering

    @classmethod
    def of(
        cls,
        stratum: NDArray[np.intp],
        grouping: Grouping,
        x: NDArray[np.int64],
        n: NDArray[np.int64],
        clusters: Clusters | None = None,
    ) -> "Layers":
        groups = len(grouping.members)
        used = (n > 0) & (grouping.codes < groups)
        keys, entry = np.unique(stratum[used] * groups + grouping.codes[used], return_inverse=True)
        sums = [np.bincount(entry, counts[used]).astype(np.float64) for counts in (x, n)]
        entries = np.zeros(len(n), np.intp)
        entries[used] = entry
        by_group = Clustering.of(clusters, grouping.codes, x, n * used, stratum)
        by_entry = Clustering.of(clusters, entries, x, n * used)
        return cls(keys // groups, keys % groups, sums[0], sums[1], groups, by_group, by_entry)

    @property
    def entries(self) -> Shares:
        return Shares(self.x, self.n, self.by_entry)

    def counting(self, focus: Focus) -> "Layers":
        return self if focus == "favorable" else replace(self, x=self.n - self.x)

    @property
    def shared(self) -> NDArray[np.bool_]:
        """The entries whose stratum holds another group too."""
        return np.bincount(self.stratum)[self.stratum] > 1

    def entries_of(self, group: int) -> NDArray[np.intp]:
        """For each entry, that of one group in the same stratum, or -1."""
        own = np.flatnonzero(self.group == group)
        found = np.full(self.stratum[-1] + 1, -1)
        found[self.stratum[own]] = own
        return found[self.stratum]

    def against(self, reference: int) -> tuple[Tables, Floats]:
        """The tables, and each group's effect of clustering: NaN where clusters are too few."""
        other = self.entries_of(reference)
        effects = self.by_group.gap_effects(np.arange(self.groups), reference)
        counts = self.x, self.n, self.x[other], self.n[other]
        tables = Tables(self.group, self.groups, *counts, usable(effects))
        return tables.only((other >= 0) & (self.group != reference)), effects
