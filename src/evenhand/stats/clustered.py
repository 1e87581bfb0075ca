"""Design effects: how many times larger a variance is because rows come in clusters.

Dividing counts by the effect gives the independent rows that they are worth, so the usual
intervals and tests apply. The variance is the linearized, cluster-robust one.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.stats.intervals import Z95, Floats

FEWEST_CLUSTERS = 5
_FEW_OF_A_RESULT = 5
# Clusters that hold both groups can sharpen a comparison, but chance can seem to as well.
_LEAST_EFFECT = 0.5


class Cells(NamedTuple):
    """Cell i has x[i] of n[i] rows, spread evenly over copies[i] identical clusters."""

    cluster: NDArray[np.intp]
    copies: Floats
    stratum: NDArray[np.intp]
    x: Floats
    n: Floats

    def only(self, kept: NDArray[np.intp] | NDArray[np.bool_]) -> "Cells":
        return Cells._make(column[kept] for column in self)


def rate_variance(cells: Cells) -> float:
    """Of the rate, before any allowance for few clusters."""
    rows = cells.n.sum()
    return _squares(cells, cells.x - cells.n * cells.x.sum() / rows) / float(rows) ** 2


def rate_effect(cells: Cells) -> float:
    """NaN where the clusters are too few to say."""
    x, n = float(cells.x.sum()), float(cells.n.sum())
    worst = _squares(cells, cells.n) / n if n else 1.0
    if worst <= 1:
        return 1.0
    if too_few(cells):
        return math.nan
    if x in (0, n):
        return worst
    effect = rate_variance(cells) / (x * (n - x) / n**3)
    return min(worst, max(effect, 1) * _allowance(min(n / worst - 1, x, n - x)))


def gap_effect(cells: Cells, own: NDArray[np.bool_]) -> float:
    """For the gap, within strata, between the `own` cells and the rest. NaN if too few clusters.

    The gap is the slope of the result on being in the group, with a level for each stratum.
    """
    stratum = np.unique(cells.stratum, return_inverse=True)[1]
    size = np.bincount(stratum, cells.n)[stratum]
    lever = own - np.bincount(stratum, cells.n * own)[stratum] / size
    shared = lever != 0
    cells, own, lever, size = cells.only(shared), own[shared], lever[shared], size[shared]
    stratum, x, n = stratum[shared], cells.x, cells.n
    if not shared.any() or _squares(cells, n) <= n.sum():
        return 1.0
    sides = cells.only(own), cells.only(~own)
    if any(map(too_few, sides)):
        return math.nan

    information = float(n @ lever**2)
    fitted = np.bincount(stratum, x)[stratum] / size
    # A group with hardly any of one result shows nothing of its own spread, so it is measured
    # from the rate of both groups together.
    if min(min(side.x.sum(), (side.n - side.x).sum()) for side in sides) >= _FEW_OF_A_RESULT:
        fitted = fitted + lever * float(x @ lever) / information
    alone = lever**2 * (x * (1 - fitted) ** 2 + (n - x) * fitted**2) @ (size / (size - 1))
    worst = _squares(cells, n * np.abs(lever)) / information
    if alone < 1e-9:
        return worst
    residuals = lever * (x - n * fitted) / np.sqrt(1 - _leverage(cells, stratum, lever, size))
    effect = _squares(cells, residuals) / float(alone)

    weights = n * np.abs(lever)
    clusters = min(weights[s].sum() ** 2 / _squares(cells.only(s), weights[s]) for s in (own, ~own))
    allowed = max(effect, _LEAST_EFFECT) * _allowance(min(clusters - 1, x.sum(), (n - x).sum()))
    # No allowance need go beyond rows that are mere copies of each other.
    return min(allowed, max(effect, worst))


def too_few(cells: Cells) -> bool:
    """Whether rows that share clusters lie in too few of them to show how clusters vary."""
    clusters = cells.copies[np.unique(cells.cluster, return_index=True)[1]].sum()
    return bool(clusters < min(FEWEST_CLUSTERS, cells.n.sum()))


def _squares(cells: Cells, values: Floats) -> float:
    """The sum over single clusters of the square of each one's total."""
    _, first, cluster = np.unique(cells.cluster, return_index=True, return_inverse=True)
    return float((np.bincount(cluster, values) ** 2 / cells.copies[first]).sum())


def _leverage(cells: Cells, stratum: NDArray[np.intp], lever: Floats, size: Floats) -> Floats:
    """The share of a cluster's variance that is lost by fitting its stratum's level to it."""
    piece = np.unique(cells.cluster * (stratum.max() + 1) + stratum, return_inverse=True)[1]
    total, squares = (np.bincount(piece, cells.n * lever**power)[piece] for power in (1, 2))
    return np.asarray(total**2 / (squares * size * cells.copies))


def _allowance(degrees: float) -> float:
    """For a variance estimated from few clusters: G / (G - 1), and Student's t in place of z."""
    from scipy.special import stdtrit

    degrees = max(float(degrees), 0.5)
    return (degrees + 1) / degrees * (float(stdtrit(degrees, 0.975)) / Z95) ** 2
