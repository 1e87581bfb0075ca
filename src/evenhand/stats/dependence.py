"""How much clusters of related rows weaken a comparison of two sets of people."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from evenhand.stats.intervals import Bounds, Floats
from evenhand.stats.significance import two_sided_p

_SMALLEST_P = 1e-300


def design_effect(
    people: NDArray[np.int64],
    selected: NDArray[np.bool_],
    members: NDArray[np.bool_],
    strata: NDArray[np.intp],
    clusters: NDArray[np.intp],
    copies: NDArray[np.int64],
) -> float:
    """The variance of members against the rest, over what it would be for independent rows.

    Cluster c stands for `copies[c]` identical ones. The effect is never taken to be under 1.
    """
    sizes = np.maximum(np.bincount(strata, people), 1)
    rate, share = ((np.bincount(strata, people * of) / sizes)[strata] for of in (selected, members))
    score = (selected - rate) * (members - share)
    apart = float((people * score**2).sum())
    together = np.bincount(clusters, people * score, len(copies)) ** 2 / np.maximum(copies, 1)
    return max(1.0, float(together.sum()) / apart) if apart else 1.0


def weakened(p_value: float, effect: float) -> float:
    if effect == 1:
        return p_value
    return two_sided_p(NormalDist().inv_cdf(max(p_value, _SMALLEST_P) / 2) / math.sqrt(effect))


@np.errstate(divide="ignore", invalid="ignore")
def widened(ratio: Bounds, effect: Floats | float) -> Bounds:
    """The interval of a ratio, stretched on the log scale. That of a ratio of 0 scales plainly."""
    value, *limits = ratio
    low, high = (
        np.where(value > 0, value * (limit / value) ** np.sqrt(effect), limit * effect)
        for limit in limits
    )
    return Bounds(value, low, high)
