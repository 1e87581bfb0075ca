"""Intervals that assume neither equal variances nor, with clusters, independent rows.

An estimate's error is a sum of what each person or cluster adds to it. Residuals are scaled up for
their leverage (HC2), and Student's t has as many degrees of freedom as there are people or
clusters that really carry the estimate (Satterthwaite), which keeps small groups honest.
"""

import math
from dataclasses import dataclass, replace

from scipy.special import stdtr, stdtrit

from evenhand.gaps.rounding import settled
from evenhand.results import Estimate
from evenhand.tables.table import Powers

FEWEST_CLUSTERS = 2.5
LEAST_ROOM = 1e-9
"""Someone who is fitted exactly has no residual, and a leverage of 1 to divide by."""


@dataclass(frozen=True)
class Figure:
    value: float
    variance: float
    degrees: float

    @classmethod
    def of(
        cls, value: float, errors: Powers, pulls: Powers, spare: float, *, clustered: bool
    ) -> "Figure":
        """`pulls` are the squared weights of the results, and `spare` the people less the terms."""
        carriers = pulls.first**2 / pulls.second if pulls.second > 0 else math.inf
        if clustered and carriers < FEWEST_CLUSTERS:
            return cls(value, math.nan, 0)
        allowance = 1 / (1 - 1 / carriers) if clustered else 1
        return cls(value, errors.second * allowance, min(carriers - 1, spare))

    @property
    def is_usable(self) -> bool:
        return self.degrees > 0.5 and math.isfinite(self.variance)

    def at_least(self, variance: float) -> "Figure":
        return replace(self, variance=max(self.variance, variance))

    @property
    def estimate(self) -> Estimate:
        if not self.is_usable:
            return Estimate.undefined("too few people or clusters carry this comparison")
        half = float(stdtrit(self.degrees, 0.975)) * math.sqrt(self.variance)
        return Estimate(settled(self.value), settled(self.value - half), settled(self.value + half))

    @property
    def p_value(self) -> float:
        if not self.variance:
            return float(not self.value)
        return settled(2 * float(stdtr(self.degrees, -abs(self.value) / self.variance**0.5)), 7)
