"""95% intervals for a rate, and for the ratio or difference of two, over arrays of counts."""

from collections.abc import Callable
from functools import partial
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

Z95 = NormalDist().inv_cdf(0.975)
Z975 = NormalDist().inv_cdf(0.9875)
_BITS = 50
# On so few counts, NumPy tries 31 points nearly as fast as it tries one.
_FEW_COUNTS, _BITS_AT_ONCE = 24, 5
_LOG_RATIO_RANGE = 40.0


class Bounds(NamedTuple):
    value: Floats
    low: Floats
    high: Floats


def as_floats(*counts: ArrayLike) -> list[Floats]:
    return list(np.broadcast_arrays(*(np.atleast_1d(np.asarray(c, np.float64)) for c in counts)))


@np.errstate(divide="ignore", invalid="ignore")
def wilson(successes: ArrayLike, trials: ArrayLike) -> Bounds:
    """Wilson's score interval for a rate."""
    x, n = as_floats(successes, trials)
    center = (x + Z95**2 / 2) / (n + Z95**2)
    half = Z95 * np.sqrt(x * (n - x) / n + Z95**2 / 4) / (n + Z95**2)
    low, high = np.where(x == 0, 0.0, center - half), np.where(x == n, 1.0, center + half)
    return _where(n > 0, x / n, low, high)


@np.errstate(divide="ignore", invalid="ignore")
def rate_ratio(x1: ArrayLike, n1: ArrayLike, x2: ArrayLike, n2: ArrayLike) -> Bounds:
    """Miettinen and Nurminen's score interval for (x1 / n1) / (x2 / n2)."""
    a, n, b, m = as_floats(x1, n1, x2, n2)
    low, high = ratio_limits(lambda ratio: ratio_score(a, n, b, m, ratio), a, _bits_for(a))
    # Cross-multiplying keeps 12/20 against 15/20 at exactly 0.8.
    return _where((n > 0) & (b > 0), a * m / (b * n), np.where(a == 0, 0.0, low), high)


@np.errstate(divide="ignore", invalid="ignore")
def rate_difference(
    x1: ArrayLike, n1: ArrayLike, x2: ArrayLike, n2: ArrayLike, z: float = Z95
) -> Bounds:
    """Miettinen and Nurminen's score interval for x1 / n1 - x2 / n2."""
    a, n, b, m = as_floats(x1, n1, x2, n2)
    value = (a * m - b * n) / (n * m)
    low, high = _invert(partial(_difference_score, a, n, b, m), a, 1.0, z, _bits_for(a))
    return _where((n > 0) & (m > 0), value, np.minimum(low, value), np.maximum(high, value))


@np.errstate(divide="ignore", invalid="ignore")
def odds(yes: ArrayLike, no: ArrayLike) -> Bounds:
    """yes / no, with Wilson's limits turned into odds."""
    a, b = as_floats(yes, no)
    _, low, high = wilson(a, a + b)
    return _where(b > 0, a / b, low / (1 - low), high / (1 - high))


@np.errstate(divide="ignore", invalid="ignore")
def odds_ratio(yes1: ArrayLike, no1: ArrayLike, yes2: ArrayLike, no2: ArrayLike) -> Bounds:
    """(yes1 / no1) / (yes2 / no2), with Gart's interval: Woolf's, with a half added to each."""
    a, b, c, d = as_floats(yes1, no1, yes2, no2)
    padded = np.array([a, b, c, d]) + 0.5
    center = padded[0] * padded[3] / (padded[1] * padded[2])
    margin = np.exp(Z95 * np.sqrt((1 / padded).sum(axis=0)))
    low = np.where(a == 0, 0.0, center / margin)
    return _where(b * c * d > 0, a * d / (b * c), low, center * margin)


@np.errstate(divide="ignore", invalid="ignore")
def ratio_score(x1: Floats, n1: Floats, x2: Floats, n2: Floats, ratio: Floats | float) -> Floats:
    """How many standard errors the data lie above a supposed ratio."""
    return standardized(*ratio_terms(x1, n1, x2, n2, ratio))


def ratio_terms(
    x1: Floats, n1: Floats, x2: Floats, n2: Floats, ratio: Floats | float
) -> tuple[Floats, Floats]:
    """How far the data lie above a supposed ratio, and the variance of that if it is true."""
    total, selected = n1 + n2, x1 + x2
    linear = ratio * (n1 + x2) + x1 + n2
    root = np.sqrt(np.maximum(linear**2 - 4 * total * ratio * selected, 0))
    p2 = 2 * selected / (linear + root)
    variance = _spread(ratio * p2) / n1 + ratio**2 * _spread(p2) / n2
    return x1 / n1 - ratio * x2 / n2, variance * total / (total - 1)


def ratio_limits(score: Callable[[Floats], Floats], like: Floats, bits: int = 1) -> Floats:
    """The lowest and highest ratios that a score test does not reject."""
    return np.exp(_invert(lambda log: score(np.exp(log)), like, _LOG_RATIO_RANGE, Z95, bits))


def _difference_score(x1: Floats, n1: Floats, x2: Floats, n2: Floats, gap: Floats) -> Floats:
    # The likeliest reference rate, given the gap, is a root of this cubic.
    total = n1 + n2
    b = ((n1 + 2 * n2) * gap - total - x1 - x2) / total
    c = ((n2 * gap - total - 2 * x2) * gap + x1 + x2) / total
    d = x2 * gap * (1 - gap) / total
    radius = np.sqrt(np.maximum(b**2 / 9 - c / 3, 1e-100))
    cosine = np.clip((b**2 * b / 27 - b * c / 6 + d / 2) / (radius**2 * radius), -1, 1)
    p2 = 2 * radius * np.cos((np.pi + np.arccos(cosine)) / 3) - b / 3
    variance = _spread(p2 + gap) / n1 + _spread(p2) / n2
    return standardized(x1 / n1 - x2 / n2 - gap, variance * total / (total - 1))


def _spread(rate: Floats) -> Floats:
    return np.maximum(rate * (1 - rate), 0)


def standardized(distance: Floats, variance: Floats) -> Floats:
    return np.where(distance == 0, 0.0, distance / np.sqrt(variance))


def _bits_for(counts: Floats) -> int:
    return _BITS_AT_ONCE if counts.size <= _FEW_COUNTS else 1


def _invert(
    score: Callable[[Floats], Floats], like: Floats, reach: float, z: float, bits: int
) -> Floats:
    """Search a falling score within +/- `reach` for where it crosses +z, then -z.

    Each round cuts what is left into 2**bits parts, so one bit is bisection.
    """
    across = (1,) * like.ndim
    target = np.array([z, -z]).reshape(2, *across)
    cuts = np.arange(1, 2**bits).reshape(-1, 1, *across)
    low, width = np.full((2, *like.shape), -reach), 2 * reach
    for _ in range(_BITS // bits):
        width /= 2**bits
        tried = low + width * cuts
        scores = score(tried.reshape(2 * len(cuts), *like.shape)).reshape(tried.shape)
        low += width * (scores > target).sum(axis=0)
    return np.asarray(low + width / 2)


def _where(defined: NDArray[np.bool_], *columns: Floats) -> Bounds:
    return Bounds(*(np.where(defined, column, np.nan) for column in columns))
