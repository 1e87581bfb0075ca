"""What `--cluster` does to each rate and gap of one table. Without it, every effect is 1."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.stats import clustered
from evenhand.stats.clustered import FEWEST_CLUSTERS, Cells
from evenhand.stats.intervals import Floats
from evenhand.tables.table import Clusters

TOO_FEW_CLUSTERS = f"the rows of the group or the reference lie in under {FEWEST_CLUSTERS} clusters"

Codes = NDArray[np.intp]


@dataclass(frozen=True)
class Clustering:
    """The cells of the cube in order of a key, such as their group. Effects are asked by key."""

    keys: Codes | None = None
    cells: Cells | None = None

    @classmethod
    def of(
        cls,
        clusters: Clusters | None,
        keys: Codes,
        x: NDArray[np.int64],
        n: NDArray[np.int64],
        stratum: Codes | None = None,
    ) -> "Clustering":
        if clusters is None:
            return cls()
        order = np.flatnonzero(n > 0)[np.argsort(keys[n > 0], kind="stable")]
        copies = clusters.copies[clusters.codes].astype(np.float64)
        stratum = np.zeros_like(keys) if stratum is None else stratum
        cells = Cells(clusters.codes, copies, stratum, x.astype(np.float64), n.astype(np.float64))
        return cls(keys[order], cells.only(order))

    def rate_effects(self, wanted: Codes) -> Floats:
        if (cells := self.cells) is None:
            return np.ones(len(wanted))
        return np.array([clustered.rate_effect(cells.only(self._at(key))) for key in wanted])

    def gap_effects(self, wanted: Codes, against: Codes | int) -> Floats:
        effects = np.ones(len(wanted))
        if self.cells is None:
            return effects
        for at, (key, other) in enumerate(np.broadcast(wanted, against)):
            if key != other:
                own, theirs = self._at(key), self._at(other)
                both = np.concatenate([own, theirs])
                is_own = np.arange(len(both)) < len(own)
                effects[at] = clustered.gap_effect(self.cells.only(both), is_own)
        return effects

    def _at(self, key: int) -> Codes:
        assert self.keys is not None
        return np.arange(*np.searchsorted(self.keys, [key, key + 1]))
