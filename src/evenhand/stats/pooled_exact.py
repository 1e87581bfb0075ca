"""The exact form of the Mantel-Haenszel test.

With each stratum's totals fixed, a group's selections are a sum of hypergeometric counts, whose
distribution comes from convolving theirs.
"""

from collections import Counter
from functools import lru_cache

import numpy as np

from evenhand.stats.intervals import Floats
from evenhand.stats.multiplicity import log_extremes
from evenhand.stats.significance import SAME_PROBABILITY, hypergeometric
from evenhand.stats.stratified import Tables

# The work grows with the variance, and beyond this the chi-square is as good.
_MOST_VARIANCE = 2_500
_NEGLIGIBLE = 1e-60
_SMALL_CELL = 5

Chances = tuple[int, Floats]
"""The lowest count worth keeping, and the chances of the counts from there up."""


def exact_p_values(t: Tables) -> Floats:
    """Two-sided, for each group. NaN where there is no table, or the sum is out of reach."""
    p_values = np.where(t.total(t.n1) > 0, 1.0, np.nan)
    t = _informative(t)
    affordable = t.total(t.variance) <= _MOST_VARIANCE
    p_values[~affordable] = np.nan
    t = t.only(affordable[t.owner])
    margins: dict[int, Counter[tuple[int, ...]]] = {}
    for owner, *totals in np.array([t.owner, t.n1, t.n2, t.x1 + t.x2], np.int64).T.tolist():
        margins.setdefault(owner, Counter())[tuple(totals)] += 1
    seen = t.total(t.x1)
    for owner, kinds in margins.items():
        total: Chances = (0, np.ones(1))
        for kind, copies in sorted(kinds.items()):
            total = _add(total, _sum_of(kind, copies))
        p_values[owner] = _as_rare(total, int(seen[owner]))
    return p_values


def small_pools(t: Tables) -> Floats:
    """For each group, how many of its strata expect under five people in some cell."""
    t = _informative(t)
    size, selected = t.n1 + t.n2, t.x1 + t.x2
    thinnest = np.minimum(t.n1, t.n2) * np.minimum(selected, size - selected) / size
    return t.total(thinnest < _SMALL_CELL)


def least_p_values(t: Tables) -> Floats:
    """For each group, a floor under the p-value that any result with these totals could get."""
    return np.exp(np.minimum(*map(t.total, log_extremes(t.x1, t.n1, t.x2, t.n2))))


def _informative(t: Tables) -> Tables:
    return t.only((t.x1 + t.x2 > 0) & (t.x1 + t.x2 < t.n1 + t.n2))


@lru_cache(maxsize=16_384)
def _sum_of(totals: tuple[int, ...], copies: int) -> Chances:
    if copies == 1:
        first, logs = hypergeometric(*totals)
        chances = np.exp(logs - logs.max())
        return _trimmed(first, chances / chances.sum())
    return _add(_sum_of(totals, copies // 2), _sum_of(totals, copies - copies // 2))


def _add(one: Chances, other: Chances) -> Chances:
    return _trimmed(one[0] + other[0], np.convolve(one[1], other[1]))


def _trimmed(first: int, chances: Floats) -> Chances:
    kept = np.flatnonzero(chances > _NEGLIGIBLE)
    return first + int(kept[0]), chances[kept[0] : kept[-1] + 1]


def _as_rare(total: Chances, seen: int) -> float:
    first, chances = total
    if not 0 <= seen - first < len(chances):
        return np.nan
    as_rare = chances <= chances[seen - first] * (1 + SAME_PROBABILITY)
    return min(1.0, float(chances[as_rare].sum() / chances.sum()))
