"""Repeated measurements of the same things. Each row is a run, and NaN is a missing measurement."""

import math

import numpy as np

from evenhand.stats.intervals import Floats


@np.errstate(invalid="ignore")
def averaged(runs: Floats) -> Floats:
    if len(runs) == 1:
        return np.asarray(runs[0])
    # Measured from one of the runs, so that equal runs average to exactly their value.
    base = np.fmin.reduce(runs, axis=0)
    return np.asarray(base + np.nansum(runs - base, axis=0) / counts(runs))


def counts(runs: Floats) -> Floats:
    return np.asarray((~np.isnan(runs)).sum(axis=0), np.float64)


def variances(runs: Floats) -> Floats:
    """NaN for a thing that was measured less than twice."""
    squares, freedom = np.nansum((runs - averaged(runs)) ** 2, axis=0), counts(runs) - 1
    return np.asarray(squares / np.where(freedom > 0, freedom, np.nan))


def pooled_variance(runs: Floats) -> tuple[float, float]:
    """With its degrees of freedom, which are 0 if nothing was measured twice."""
    freedom = np.maximum(counts(runs) - 1, 0)
    total = float(freedom.sum())
    return float(np.nansum(variances(runs) * freedom)) / max(total, 1), total


def pooled_deviation(runs: Floats) -> tuple[float, float, float]:
    """With chi-squared 95% limits, widened where a few things hold most of the noise."""
    from scipy.special import chdtri

    variance, freedom = pooled_variance(runs)
    each = variances(runs)
    each = each[~np.isnan(each)]
    if variance and len(each) > 1 and (doubt := float((each / variance).var(ddof=1))):
        freedom = min(freedom, 2 * len(each) / doubt)
    low, high = (math.sqrt(variance * freedom / chdtri(freedom, p)) for p in (0.025, 0.975))
    return math.sqrt(variance), low, high


@np.errstate(invalid="ignore")
def disagreement(runs: Floats) -> Floats:
    """For each thing, the share of its pairs of runs that differ."""
    alike = sum((runs[at] == runs[:at]).sum(axis=0) for at in range(len(runs)))
    known = counts(runs)
    return np.asarray(1 - alike / (known * (known - 1) / 2))
