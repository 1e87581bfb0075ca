"""Shares of first places. A trial has one winner, so the shares are not independent of each other.

Trials come in independent rounds, which gives the covariance. Names are a sample too: one that
wins in many rounds is evidence about that name, and only once about its group.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.stats.intervals import Z95, Floats, ratio_limits, standardized
from evenhand.stats.paired import Mean, clustered_rate


@dataclass(frozen=True)
class Shares:
    values: Floats
    trials: int
    rounds: int
    covariance: Floats
    of_names: Floats
    """What its names add to each share's variance. Chance can make this estimate negative."""
    name_freedom: Floats

    @classmethod
    def of(cls, wins: Floats, trials: Floats, names: NDArray[np.intp] | None = None) -> "Shares":
        """`wins` and `names` have a row for each round, and a column for each group."""
        kept = trials > 0
        wins, total, rounds = wins[kept], float(trials.sum()), int(kept.sum())
        values = wins.sum(axis=0) / total
        errors = (wins - np.outer(trials[kept], values)) / total
        covariance = errors.T @ errors * rounds / max(rounds - 1, 1)
        of_names, freedom = np.zeros(len(values)), np.full(len(values), np.inf)
        for group, own in enumerate(() if names is None else names[kept].T):
            totals = np.bincount(np.unique(own, return_inverse=True)[1], errors[:, group])
            if 1 < len(totals) < rounds:
                freedom[group] = len(totals) - 1
                by_name = float(totals @ totals) * len(totals) / freedom[group]
                of_names[group] = by_name - covariance[group, group]
        return cls(values, round(total), rounds, covariance, of_names, freedom)

    def sum_of(self, weights: Floats) -> Mean:
        freedom = min(self.rounds - 1, float(self.name_freedom[weights != 0].sum()))
        return Mean(float(weights @ self.values), float(self._variance(weights)), freedom)

    def share(self, members: Floats) -> tuple[float, float, float]:
        """With 95% limits, which are never narrower than Wilson's for independent trials."""
        mean = self.sum_of(members)
        if not mean.freedom:
            return mean.value, 0.0, 1.0
        widened = Mean(min(mean.value, 1.0), mean.variance * _stretch(mean) ** 2, mean.freedom)
        fewest = 1 if 0 < widened.value < 1 else min(self.rounds, int(mean.freedom) + 1)
        return widened.value, *clustered_rate(widened, fewest, self.trials)

    def ratio(self, upper: Floats, lower: Floats) -> tuple[float, float, float]:
        """One average of shares over another that is not 0, with Fieller's 95% limits."""
        top, bottom, gap = self.sum_of(upper), self.sum_of(lower), self.sum_of(upper - lower)
        value = top.value / bottom.value
        if not gap.freedom:
            return value, 0.0, math.inf
        stretch = _stretch(gap)

        def score(ratios: Floats) -> Floats:
            weights = upper - ratios[..., None] * lower
            # Few wins look steadier than they are. As in Wilson's interval, go by how much the
            # two sums would vary if the ratio were the supposed one.
            one, other = upper.max(), lower.max()
            base = (top.value / one + bottom.value / other) / (ratios / one + 1 / other)
            supposed = base * ratios * (one + ratios * other)
            growth = supposed / (top.value * one + ratios**2 * bottom.value * other)
            variance = self._variance(weights, np.maximum(growth, 1))
            return standardized(weights @ self.values, variance) / stretch

        (low,), (high,) = ratio_limits(score, np.zeros(1))
        has_floor, has_ceiling = (s.value > Z95 * stretch * s.variance**0.5 for s in (top, bottom))
        return value, float(low) if has_floor else 0.0, float(high) if has_ceiling else math.inf

    def _variance(self, weights: Floats, growth: Floats | float = 1.0) -> Floats:
        seen = ((weights @ self.covariance) * weights).sum(axis=-1)
        # Rounds that all agree do not prove that every round would: allow for two stray wins.
        unseen = 2 * (np.abs(weights).max(axis=-1) / self.trials) ** 2
        seen = np.maximum(seen, 0) + np.maximum(weights**2 @ self.of_names, 0)
        return np.asarray(seen * growth + unseen)


def _stretch(mean: Mean) -> float:
    """How much wider Student's interval is than the normal one."""
    return Mean(0.0, 1.0, mean.freedom).limits()[1] / Z95
