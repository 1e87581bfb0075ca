"""Arrays of limits as estimates, with a reason on each that is undefined."""

import math

import numpy as np

from evenhand.fairness.counting.clusters import TOO_FEW_CLUSTERS
from evenhand.results import Estimate
from evenhand.stats.intervals import Bounds, Floats


def estimates(bounds: Bounds, reason: str, effects: Floats | None = None) -> list[Estimate]:
    """Where the effect of clustering is not known, the value stands without an interval."""
    found = [
        Estimate.undefined(reason) if math.isnan(value) else Estimate(value, low, high)
        for value, low, high in zip(*(column.tolist() for column in bounds), strict=True)
    ]
    for at in () if effects is None else np.flatnonzero(np.isnan(effects)):
        if found[at].value is not None:
            found[at] = Estimate(found[at].value, None, None, TOO_FEW_CLUSTERS)
    return found


def usable(effects: Floats) -> Floats:
    return np.nan_to_num(effects, nan=1.0)


def or_none(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
