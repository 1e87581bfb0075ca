"""How well a score predicts a result, and whether it does so alike for two groups.

A numeric result needs only `Sums`, so its rows are never loaded. Errors are robust (HC1).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evenhand.stats.intervals import Z95, Floats

Sums = Floats
"""Entry [a, b] is the sum over people of x**a * y**b, where x is the score and y the result."""
SHAPE = (5, 3)
POWERS = tuple((a, b) for a in range(5) for b in range(3) if a + b <= 4)

_ROUNDING = 1e-11
_NEWTON_STEPS = 50
# For each of two groups, what the terms 1 and x are worth in each column of a design.
_SHIFTED = np.array([[[1, 0], [0, 1], [1, 0]], [[1, 0], [0, 1], [0, 0]]], float)
_TILTED = np.array([[[1, 0], [0, 1], [1, 0], [0, 1]], [[1, 0], [0, 1], [0, 0], [0, 0]]], float)


class Measured(NamedTuple):
    value: float
    error: float
    degrees: float

    @property
    def limits(self) -> tuple[float, float]:
        from scipy.special import stdtrit

        half = float(stdtrit(self.degrees, 0.975)) * self.error
        return self.value - half, self.value + half

    @property
    def p_value(self) -> float:
        from scipy.special import stdtr

        if not self.error:
            return float(abs(self.value) < _ROUNDING)
        return 2 * float(stdtr(self.degrees, -abs(self.value) / self.error))


class Differences(NamedTuple):
    """A group minus its reference: in slope, and in result at the same score with one slope."""

    slope: Measured
    intercept: Measured


def _spread(n: float, total: float, squares: float) -> float:
    """The sum of squared distances from the mean."""
    spread = squares - total**2 / n if n else 0.0
    return float(spread) if spread > _ROUNDING * squares else 0.0


def mean(sums: Sums) -> Measured | None:
    if (n := float(sums[0, 0])) < 2:
        return None
    return Measured(float(sums[0, 1]) / n, math.sqrt(_spread(*sums[0]) / (n - 1) / n), n - 1)


def correlation(sums: Sums) -> tuple[float, float, float] | None:
    """Pearson's, with Fisher's interval. None for under four people, or with nothing varying."""
    n, spreads = sums[0, 0], _spread(*sums[:3, 0]) * _spread(*sums[0])
    if n < 4 or not spreads:
        return None
    r = float(np.clip((sums[1, 1] - sums[1, 0] * sums[0, 1] / n) / math.sqrt(spreads), -1, 1))
    stretch = math.tanh(Z95 / math.sqrt(n - 3))
    return r, (r - stretch) / (1 - r * stretch), (r + stretch) / (1 + r * stretch)


def _squares(powers: Floats) -> Floats:
    """Sums of 1, x and x squared, as the products of the terms 1 and x."""
    return np.array([powers[:2], powers[1:3]])


def _squared_errors(sums: Sums, line: Floats) -> Floats:
    """The sums of e**2 times 1, x and x squared, where e is the distance from the line."""
    a, b = line
    errors = sums[:3, 2] - 2 * (a * sums[:3, 1] + b * sums[1:4, 1])
    return _squares(errors + a * a * sums[:3, 0] + 2 * a * b * sums[1:4, 0] + b * b * sums[2:, 0])


def _last_weight(pair: Sequence[Sums], design: Floats) -> Measured:
    parts = list(zip(pair, design, strict=True))
    bread = np.linalg.inv(sum(terms @ _squares(sums[:, 0]) @ terms.T for sums, terms in parts))
    weights = bread @ sum(terms @ sums[:2, 1] for sums, terms in parts)
    meat = sum(terms @ _squared_errors(sums, weights @ terms) @ terms.T for sums, terms in parts)
    sizes = [float(sums[0, 0]) for sums in pair]
    variance = (bread @ meat @ bread)[-1, -1] * sum(sizes) / (sum(sizes) - len(weights))
    # The smaller group carries most of the error, so it sets the degrees of freedom.
    return Measured(float(weights[-1]), math.sqrt(max(variance, 0)), min(sizes) - 2)


def line_differences(group: Sums, reference: Sums) -> Differences | None:
    """Cleary's two regressions. None if either group has a single score."""
    pair = (group, reference)
    if not all(_spread(*sums[:3, 0]) for sums in pair):
        return None
    return Differences(_last_weight(pair, _TILTED), _last_weight(pair, _SHIFTED))


def mean_residual(group: Sums, everyone: Sums) -> Measured:
    """How far a group lies above the one line that is fitted to everyone."""
    bread = np.linalg.inv(_squares(everyone[:, 0]))
    line, n = bread @ everyone[:2, 1], float(group[0, 0])
    value = float(group[0, 1] - line @ group[:2, 0]) / n
    # Each person's error moves the line, and a member's also moves the group's own mean.
    through_line = -bread @ group[:2, 0] / n
    of_member = through_line + np.array([1 / n, 0])
    variance = of_member @ _squared_errors(group, line + np.array([value, 0])) @ of_member
    variance += through_line @ _squared_errors(everyone - group, line) @ through_line
    return Measured(value, math.sqrt(max(variance, 0) * n / (n - 1)), n - 2)


def _chance(odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(odds / 2)


def _logit(design: Floats, good: Floats, n: Floats) -> tuple[Floats, Floats] | None:
    """Weights and their robust covariance. None if the scores separate the outcomes."""
    weights = np.zeros(design.shape[1])
    for _ in range(_NEWTON_STEPS):
        p = _chance(design @ weights)
        curvature = design.T * (n * p * (1 - p)) @ design
        if np.linalg.cond(curvature) > 1 / _ROUNDING:
            return None
        bread = np.linalg.inv(curvature)
        weights = weights + (step := bread @ (design.T @ (good - n * p)))
        if np.abs(step).max() < 1e-9:
            meat = design.T * (good * (1 - p) ** 2 + (n - good) * p**2) @ design
            return weights, bread @ meat @ bread * n.sum() / (n.sum() - len(weights))
    return None


def curve_differences(x: Floats, own: Floats, good: Floats, n: Floats) -> Differences | None:
    """The same for a yes-or-no outcome, by logit, from cells of n people with score x.

    `own` is 1 for the group's cells. The slope is in log-odds, and the intercept a share of good
    outcomes, averaged over the group's people.
    """
    x = x - np.average(x, weights=n)
    if not (scale := math.sqrt(np.average(x**2, weights=n))):
        return None
    design = np.column_stack([np.ones_like(x), x / scale, own, own * x / scale])
    tilted, shifted = _logit(design, good, n), _logit(design[:, :3], good, n)
    if tilted is None or shifted is None:
        return None
    degrees = float(min(n @ own, n @ (1 - own))) - 2
    slope = Measured(float(tilted[0][3]) / scale, math.sqrt(tilted[1][3, 3]) / scale, degrees)
    weights, covariance = shifted
    share, gap, gradient = n * own / (n @ own), 0.0, np.zeros(3)
    for sign, terms in ((1, design[:, :3]), (-1, design[:, :3] * [1, 1, 0])):
        p = _chance(terms @ weights)
        gap += sign * float(share @ p)
        gradient += sign * (share * p * (1 - p)) @ terms
    return Differences(slope, Measured(gap, math.sqrt(gradient @ covariance @ gradient), degrees))
