"""Whether a ratio of two rates stays the same from one period to the next.

The tests are on the ratio itself. One on odds would see a change whenever both rates rose together.
"""

import math
from typing import NamedTuple

import numpy as np

from evenhand.stats.intervals import Floats, ratio_terms
from evenhand.stats.significance import two_sided_p
from evenhand.stats.stratified import Tables

# A period in which a group expects fewer of a result would swell the chi-square.
_FEWEST_EXPECTED = 3


class Change(NamedTuple):
    direction: int
    """1 if the ratio rises with time, and -1 if it falls."""
    p_trend: float
    p_differences: float | None


@np.errstate(divide="ignore", invalid="ignore")
def change_in_ratio(t: Tables, times: Floats, inflation: Floats) -> Change | None:
    """Score tests around the pooled ratio. Each table's owner is its period.

    `inflation` multiplies each period's variance. None means that there is too little to test.
    """
    weight = t.n1 * t.n2 / (t.n1 + t.n2)
    ratio = float((weight * t.x1 / t.n1).sum() / (weight * t.x2 / t.n2).sum())
    if not 0 < ratio < math.inf:
        return None
    distance, variance = ratio_terms(t.x1, t.n1, t.x2, t.n2, ratio)
    expected = np.minimum(ratio * (t.x1 + t.x2) / (ratio * t.n1 + t.n2), 1)
    # To first order, a period's log ratio is the pooled one plus its score over this slope.
    slope, spread = t.total(weight * expected), t.total(weight**2 * variance) * inflation
    usable = (slope > 0) & (spread > 0)
    if usable.sum() < 2:
        return None
    shift, precision = t.total(weight * distance) / slope, slope**2 / spread

    w, centered = precision[usable], times[usable]
    centered = centered - np.average(centered, weights=w)
    z = float((w * centered * shift[usable]).sum() / math.sqrt((w * centered**2).sum()))

    fewest = np.minimum(t.total(t.n1 * expected), t.total(t.n2 * expected / ratio))
    ample = usable & (fewest >= _FEWEST_EXPECTED)
    return Change(1 if z > 0 else -1, two_sided_p(z), _differences(shift[ample], precision[ample]))


def _differences(shift: Floats, precision: Floats) -> float | None:
    from scipy.special import chdtrc

    if len(shift) < 2:
        return None
    statistic = (precision * (shift - np.average(shift, weights=precision)) ** 2).sum()
    return float(chdtrc(len(shift) - 1, statistic))
