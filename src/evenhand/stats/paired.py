"""Means and rates over matched pairs, which may share a resume, a name or a person."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.stats.intervals import Floats, wilson


class Mean(NamedTuple):
    value: float
    variance: float
    """Of the mean itself."""
    freedom: float
    """Its degrees of freedom; 0 if nothing shows how much it varies."""

    def limits(self) -> tuple[float, float]:
        """Student's 95% interval."""
        from scipy.special import stdtrit

        half = float(stdtrit(self.freedom, 0.975)) * math.sqrt(self.variance)
        return self.value - half, self.value + half

    def p_value(self) -> float:
        """Two-sided, against a mean of zero."""
        from scipy.special import stdtr

        if not (self.freedom and self.value):
            return 1.0
        distance = abs(self.value) / math.sqrt(self.variance) if self.variance else math.inf
        return 2 * float(stdtr(self.freedom, -distance))


def widened(mean: Mean, parts: Sequence[tuple[float, float]]) -> Mean:
    """With more independent sources of error, each a variance and its degrees of freedom."""
    if not mean.freedom or not any(variance for variance, _ in parts):
        return mean
    parts = [(mean.variance, mean.freedom), *parts]
    total = sum(variance for variance, _ in parts)
    return Mean(mean.value, total, 1 / sum((part / total) ** 2 / free for part, free in parts))


def crossed_mean(cells: Floats, unseen: float = 0.0) -> Mean:
    """The mean of a table whose rows and columns were both sampled. NaN is an empty cell.

    With one column, and `unseen` at 0, this is the paired t-test. Pairs that all agree do not
    prove that every pair would, so the variance allows for two more, at plus and minus `unseen`.
    """
    known = ~np.isnan(cells)
    count, value = int(known.sum()), float(cells[known].mean())
    residuals = np.where(known, cells - value, 0.0)
    parts = []
    for axis in (0, 1):
        if (units := int(known.any(axis=axis).sum())) > 1:
            totals = residuals.sum(axis=axis)
            parts.append((float(totals @ totals) / count**2 * units / (units - 1), units - 1))
    if not parts:
        return Mean(value, 0.0, 0.0)
    variance = sum(part for part, _ in parts)
    if len(parts) == 2:
        # Both parts hold each cell's own noise, which must count only once.
        own = (float((residuals**2).sum()) / count**2 * count) - sum(p * f for p, f in parts)
        variance = max(variance - own / (parts[0][1] * parts[1][1]), parts[0][0], parts[1][0])
    doubt = sum(part**2 / freedom for part, freedom in parts)
    # Satterthwaite's degrees of freedom.
    freedom = variance**2 / doubt if doubt else min(freedom for _, freedom in parts)
    return Mean(value, variance + 2 * (unseen / count) ** 2, freedom)


def linked_mean(values: Floats, ends: NDArray[np.intp]) -> Mean:
    """The mean over pairs of people, where someone can be in several. `ends` has the two people."""
    residuals = values - values.mean()
    totals = np.bincount(ends.ravel(), np.repeat(residuals, 2))
    own = float(residuals @ residuals)
    # Each pair is in two people's totals, so its own square is there once too often.
    variance = (max(float(totals @ totals) - own, own) + 2) / len(values) ** 2
    # As many independent pairs as this would overlap as much, each only with itself.
    sizes = np.bincount(ends.ravel())
    units = max(len(values) ** 2 / (float(sizes @ sizes) - len(values)), 2.0)
    return Mean(float(values.mean()), variance * units / (units - 1), units - 1)


def clustered_rate(mean: Mean, fewest: int, most: int) -> tuple[float, float]:
    """Wilson's limits, for the number of independent pairs that would vary as much as these do."""
    spread = mean.value * (1 - mean.value)
    size = min(max(spread / mean.variance, fewest), most) if spread and mean.variance else fewest
    _, low, high = wilson(mean.value * size, size)
    return min(float(low[0]), mean.value), max(float(high[0]), mean.value)
