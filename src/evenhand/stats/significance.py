"""Tests of whether two rates differ.

Fisher's test is summed here because importing `scipy.stats` takes longer than a small audit.
"""

import math
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from evenhand.stats.intervals import Floats

# Beyond this many standard deviations a table's probability is too small for a float.
_REACH = 40
# This many beyond the table that was seen, it is too small to change a sum that has that table.
_PAST_THE_SEEN = 10
SAME_PROBABILITY = 1e-7


class Exact(NamedTuple):
    p_value: float
    mid_p_value: float


@lru_cache(maxsize=65_536)
def fisher(x1: int, n1: int, x2: int, n2: int) -> Exact:
    """Fisher's two-sided test, and Lancaster's mid-p as twice the smaller tail."""
    total, selected = n1 + n2, x1 + x2
    if selected in (0, total) or 0 in (n1, n2):
        return Exact(1.0, 1.0)
    mean, deviation = _center(n1, n2, selected)
    if (distance := abs(x1 - mean) / deviation) > _REACH:
        return Exact(0.0, 0.0)
    # A lopsided distribution has its equally rare tables up to twice as far out on the other side.
    reach = min(2 * distance + _PAST_THE_SEEN, _REACH + 1)
    first, logs = hypergeometric(n1, n2, selected, reach)
    chances = np.exp(logs - logs.max())
    chances /= chances.sum()

    seen = x1 - first
    as_rare = chances[logs <= logs[seen] + SAME_PROBABILITY].sum()
    smaller_tail = min(chances[:seen].sum(), chances[seen + 1 :].sum()) + chances[seen] / 2
    return Exact(min(1.0, float(as_rare)), min(1.0, float(2 * smaller_tail)))


def _center(n1: int, n2: int, selected: int) -> tuple[float, float]:
    """The first group's expected count, and its standard deviation with room for small counts."""
    total = n1 + n2
    mean = n1 * selected / total
    return mean, math.sqrt(mean * (1 - selected / total) * n2 / (total - 1)) + 5


def hypergeometric(n1: int, n2: int, selected: int, reach: float = _REACH) -> tuple[int, Floats]:
    """The lowest count within reach, and the log chances from there up, less a constant."""
    mean, deviation = _center(n1, n2, selected)
    first = max(0, selected - n2, int(mean - reach * deviation))
    x = np.arange(first, min(n1, selected, int(mean + reach * deviation)), dtype=np.float64)
    steps = np.log((n1 - x) * (selected - x) / ((x + 1) * (n2 - selected + x + 1)))
    return first, np.concatenate(([0.0], np.cumsum(steps)))


def fisher_between(x1: float, n1: float, x2: float, n2: float) -> Exact:
    """Fisher's test for counts that need not be whole, from the whole tables around them."""
    if not any(count % 1 for count in (x1, n1, x2, n2)):
        return fisher(int(x1), int(n1), int(x2), int(n2))
    p_value = mid_p_value = 1.0
    for (a, n, share), (b, m, other) in product(_around(x1, n1), _around(x2, n2)):
        exact = fisher(a, n, b, m)
        p_value *= exact.p_value ** (share * other)
        mid_p_value *= exact.mid_p_value ** (share * other)
    return Exact(p_value, mid_p_value)


def _around(x: float, n: float) -> list[tuple[int, int, float]]:
    """The whole counts on either side of the same rate, each with its weight."""
    whole = max(round(n), 1)
    below, part = divmod(x / n * whole, 1)
    return [(int(below), whole, 1 - part), (min(int(below) + 1, whole), whole, part)]


def pooled_z(x1: int, n1: int, x2: int, n2: int) -> float:
    """The gap between two rates in standard deviations, with the rates pooled."""
    total, selected = n1 + n2, x1 + x2
    spread = n1 * n2 * selected * (total - selected)
    return (x1 * n2 - x2 * n1) / math.sqrt(spread / total) if spread else math.nan


def two_sided_p(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def bonferroni(p_value: float, tests: int) -> float:
    return min(1.0, p_value * max(tests, 1))
