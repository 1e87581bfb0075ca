"""A share of people in every group, and its comparison with a reference.

Intervals and tests are all made here, so all of them allow for clusters in the same way.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from evenhand.fairness.comparing.estimates import estimates, usable
from evenhand.fairness.comparing.verdicts import ALPHA, Pair
from evenhand.fairness.counting.clusters import Clustering
from evenhand.results import Estimate
from evenhand.stats.intervals import (
    Z95,
    Floats,
    as_floats,
    odds,
    odds_ratio,
    rate_difference,
    rate_ratio,
    wilson,
)
from evenhand.stats.multiplicity import pairs_to_count
from evenhand.stats.significance import Exact, fisher_between


@dataclass(frozen=True)
class Pairs:
    """Pair i is x1 of n1 against x2 of n2. Its rows are worth 1 / effect independent ones each."""

    x1: Floats
    n1: Floats
    x2: Floats
    n2: Floats
    effect: Floats

    def __getitem__(self, at: int) -> Pair:
        return Pair(*(int(counts[at]) for counts in (self.x1, self.n1, self.x2, self.n2)))

    @property
    def opposite(self) -> "Pairs":
        """The same people, counting the other result."""
        return replace(self, x1=self.n1 - self.x1, x2=self.n2 - self.x2)

    @cached_property
    def worth(self) -> list[Floats]:
        # A group is never worth less than one person.
        effect = np.minimum(usable(self.effect), np.maximum(np.minimum(self.n1, self.n2), 1))
        return [counts / effect for counts in (self.x1, self.n1, self.x2, self.n2)]

    @np.errstate(divide="ignore", invalid="ignore")
    def ratios(self, reason: str) -> list[Estimate]:
        bounds = rate_ratio(*self.worth)
        exact = np.where(np.isnan(bounds.value), np.nan, self.x1 * self.n2 / (self.x2 * self.n1))
        return estimates(bounds._replace(value=exact), reason, self.effect)

    def differences(self, reason: str, z: float = Z95) -> list[Estimate]:
        x1, n1, x2, n2 = self.worth
        return estimates(rate_difference(x1, n1, x2, n2, z), reason, self.effect)

    def odds_ratios(self, reason: str) -> list[Estimate]:
        x1, n1, x2, n2 = self.worth
        return estimates(odds_ratio(x1, n1 - x1, x2, n2 - x2), reason, self.effect)

    def tests(self) -> list[Exact | None]:
        """Fisher's test of each pair, unless its clusters are too few."""
        counts = zip(*(column.tolist() for column in self.worth), strict=True)
        return [
            None if unknown else fisher_between(*pair)
            for pair, unknown in zip(counts, np.isnan(self.effect), strict=True)
        ]


@dataclass(frozen=True)
class Shares:
    """x[i] of the n[i] people of group i."""

    x: Floats
    n: Floats
    clustering: Clustering = field(default_factory=Clustering)

    @cached_property
    def effects(self) -> Floats:
        """Of clustering on each group's own rate. NaN for a group in too few clusters."""
        return self.clustering.rate_effects(np.arange(len(self.n)))

    def rates(self, reason: str) -> list[Estimate]:
        return self.rates_of(np.arange(len(self.n)), reason)

    def rates_of(self, wanted: NDArray[np.intp], reason: str) -> list[Estimate]:
        effects = self.clustering.rate_effects(wanted)
        x, n = (counts[wanted] / usable(effects) for counts in (self.x, self.n))
        return estimates(wilson(x, n), reason, effects)

    def odds(self, reason: str) -> list[Estimate]:
        x, n = (counts / usable(self.effects) for counts in (self.x, self.n))
        return estimates(odds(x, n - x), reason, self.effects)

    def against(self, reference: int) -> Pairs:
        return self.pairs(np.arange(len(self.n)), np.full(len(self.n), reference))

    def pairs(self, wanted: NDArray[np.intp], against: NDArray[np.intp]) -> Pairs:
        """Where `against` is -1, there is nobody to compare with."""
        x2, n2 = (np.where(against >= 0, counts[against], 0) for counts in (self.x, self.n))
        x1, n1, x2, n2 = as_floats(self.x[wanted], self.n[wanted], x2, n2)
        return Pairs(x1, n1, x2, n2, self.clustering.gap_effects(wanted, against))

    def comparisons(self, steps: int = 1) -> int:
        """What to multiply a p-value by, when `steps` such tables share the error rate."""
        tested = ~np.isnan(self.effects)
        return steps * pairs_to_count(self.x[tested], self.n[tested], ALPHA / steps)
