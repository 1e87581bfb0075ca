"""How many comparisons a p-value must be corrected for.

Tarone (1990): a pair that is too small ever to reach the corrected level cannot give a false
finding, so it need not be counted.
"""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evenhand.stats.intervals import Floats, as_floats

# Past these, pairs are counted without being examined, which can only make the test stricter.
_MOST_KINDS = 150
_MOST_PAIRS = 1_000_000
_WORTH_IMPORTING_SCIPY = 20_000


def least_p(x1: ArrayLike, n1: ArrayLike, x2: ArrayLike, n2: ArrayLike) -> Floats:
    """The chance of the most lopsided table with these totals. No exact p-value is smaller."""
    return np.asarray(np.exp(log_extremes(*as_floats(x1, n1, x2, n2)).min(axis=0)))


def log_extremes(x1: Floats, n1: Floats, x2: Floats, n2: Floats) -> Floats:
    """The log chances that the first group gets as few, and as many, selections as it could."""
    selected = x1 + x2
    ends = np.array([np.maximum(0, selected - n2), np.minimum(n1, selected)])
    ways = _log_choose(n1, ends) + _log_choose(n2, selected - ends)
    return ways - _log_choose(n1 + n2, selected)


def pairs_to_count(x: ArrayLike, n: ArrayLike, alpha: float) -> int:
    """Among all pairs of groups. Groups with the same counts are examined once."""
    kinds, copies = np.unique(np.array(as_floats(n, x)), axis=1, return_counts=True)
    sizes, selected = kinds
    smallest = np.arange(min(len(copies), _MOST_KINDS))
    one, other = np.nonzero(smallest[:, None] <= np.arange(len(copies)))
    pairs = np.where(one == other, _pairs_of(copies[one]), copies[one] * copies[other])
    least = least_p(selected[one], sizes[one], selected[other], sizes[other])
    return _tarone(
        np.append(least, 0), np.append(pairs, _pairs_of(copies[_MOST_KINDS:].sum())), alpha
    )


def pairs_to_count_within(stratum: NDArray[np.intp], x: Floats, n: Floats, alpha: float) -> int:
    """Among the pairs of entries that share a stratum. Entries are in order of stratum."""
    later = np.searchsorted(stratum, stratum, side="right") - np.arange(len(stratum)) - 1
    if later.sum() > _MOST_PAIRS:
        return int(later.sum())
    one = np.repeat(np.arange(len(stratum)), later)
    other = one + 1 + np.arange(len(one)) - np.repeat(np.cumsum(later) - later, later)
    return _tarone(least_p(x[one], n[one], x[other], n[other]), np.ones_like(one), alpha)


def _tarone(least: Floats, pairs: NDArray[np.int64], alpha: float) -> int:
    """The smallest k for which at most k pairs could reach alpha / k."""
    low, high = 1, max(int(pairs.sum()), 1)
    while low < high:
        middle = (low + high) // 2
        if pairs[least < alpha / middle].sum() <= middle:
            high = middle
        else:
            low = middle + 1
    return low


def _pairs_of(groups: NDArray[np.int64]) -> NDArray[np.int64]:
    return groups * (groups - 1) // 2


def _log_choose(n: Floats, k: Floats) -> Floats:
    return _log_factorial(n) - _log_factorial(k) - _log_factorial(n - k)


def _log_factorial(n: Floats) -> Floats:
    if n.size < _WORTH_IMPORTING_SCIPY:
        return np.reshape([math.lgamma(value + 1) for value in n.ravel().tolist()], n.shape)
    from scipy.special import gammaln

    return np.asarray(gammaln(n + 1))
