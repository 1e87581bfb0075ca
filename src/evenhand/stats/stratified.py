"""Comparing groups with a reference within strata, for many groups at once.

Each function takes the two-by-two tables of all groups as flat arrays and returns one figure per
group, so thousands of strata cost a few array sums.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.stats.intervals import Z95, Bounds, Floats, ratio_limits, ratio_terms, standardized

# Mantel and Fleiss's condition for trusting the chi-square approximation.
_ROOM_FOR_CHI_SQUARE = 5
_MANY_STRATA = 30
_FEW_OF_A_RESULT = 15


@dataclass(frozen=True)
class Tables:
    """Table i compares x1 of n1 in group `owner[i]` with x2 of n2 in the reference."""

    owner: NDArray[np.intp]
    groups: int
    x1: Floats
    n1: Floats
    x2: Floats
    n2: Floats
    effect: Floats | float = 1.0
    """For each group, how many times larger its variances are because rows come in clusters."""

    @property
    def opposite(self) -> "Tables":
        """The same people, counting the other result."""
        return replace(self, x1=self.n1 - self.x1, x2=self.n2 - self.x2)

    @property
    def variance(self) -> Floats:
        """Of each x1, if only chance decides who in the table is selected."""
        size, selected = self.n1 + self.n2, self.x1 + self.x2
        return self.n1 * self.n2 * selected * (size - selected) / (size**2 * (size - 1))

    def total(self, values: Floats | NDArray[np.bool_]) -> Floats:
        return np.bincount(self.owner, values, self.groups).astype(np.float64)

    def only(self, kept: NDArray[np.bool_]) -> "Tables":
        x1, n1, x2, n2 = (counts[kept] for counts in (self.x1, self.n1, self.x2, self.n2))
        return replace(self, owner=self.owner[kept], x1=x1, n1=n1, x2=x2, n2=n2)


class ChiSquare(NamedTuple):
    statistic: Floats
    degrees: Floats
    p_value: Floats


@np.errstate(divide="ignore", invalid="ignore")
def pooled_ratio(t: Tables) -> Bounds:
    """The Mantel-Haenszel rate ratio, with Greenland and Robins's interval."""
    size = t.n1 + t.n2
    above, below = t.total(t.x1 * t.n2 / size), t.total(t.x2 * t.n1 / size)
    spread = t.total((t.n1 * t.n2 * (t.x1 + t.x2) - t.x1 * t.x2 * size) / size**2)
    # Rounding lets sums that are equal on paper compare as equal to a limit such as 0.8.
    value = np.round(above / below, 12)
    margin = np.exp(Z95 * np.sqrt(t.effect * spread / (above * below)))
    # That interval takes 9 of 9 for a rate known exactly, so few of either result make it too
    # narrow. The score interval does not.
    fewest = np.min([t.total(c) for c in (t.x1, t.n1 - t.x1, t.x2, t.n2 - t.x2)], axis=0)
    thin = (fewest < _FEW_OF_A_RESULT * t.effect) | (above == 0) | (spread == 0)
    low, high = value / margin, value * margin
    if thin.any():
        low, high = np.where(thin, _score_limits(t.only(thin[t.owner])), [low, high])
    low = np.where(above == 0, 0.0, low)
    return Bounds(*(np.where(below > 0, column, np.nan) for column in (value, low, high)))


def _score_limits(t: Tables) -> Floats:
    """Miettinen and Nurminen's stratified interval, with Mantel-Haenszel weights."""
    weight = t.n1 * t.n2 / (t.n1 + t.n2)

    def score(ratio: Floats) -> Floats:
        distance, variance = ratio_terms(t.x1, t.n1, t.x2, t.n2, ratio[t.owner])
        return standardized(t.total(weight * distance), t.effect * t.total(weight**2 * variance))

    return ratio_limits(lambda ends: np.array([score(end) for end in ends]), np.zeros(t.groups))


@np.errstate(divide="ignore", invalid="ignore")
def pooled_difference(t: Tables) -> Bounds:
    """The Mantel-Haenszel rate difference, with Sato's variance."""
    size = t.n1 + t.n2
    weight = t.total(t.n1 * t.n2 / size)
    value = t.total((t.x1 * t.n2 - t.x2 * t.n1) / size) / weight
    p = t.total((t.n1**2 * t.x2 - t.n2**2 * t.x1 + t.n1 * t.n2 * (t.n2 - t.n1) / 2) / size**2)
    q = t.total((t.x1 * (t.n2 - t.x2) + t.x2 * (t.n1 - t.x1)) / (2 * size))
    # With no variation the formula claims certainty, so keep Wilson's width for a count of zero.
    least = Z95**2 / (weight / t.effect + Z95**2)
    half = np.maximum(Z95 * np.sqrt(t.effect * np.abs(value * p + q)) / weight, least)
    return Bounds(value, np.maximum(value - half, -1), np.minimum(value + half, 1))


@np.errstate(divide="ignore", invalid="ignore")
def pooled_odds_ratio(t: Tables) -> Floats:
    size = t.n1 + t.n2
    return t.total(t.x1 * (t.n2 - t.x2) / size) / t.total(t.x2 * (t.n1 - t.x1) / size)


@np.errstate(divide="ignore", invalid="ignore")
def mantel_haenszel(t: Tables) -> ChiSquare:
    """The test of no difference, with a continuity correction only where the counts are tiny."""
    size, selected = t.n1 + t.n2, t.x1 + t.x2
    expected = t.total(t.n1 * selected / size)
    variance = t.effect * t.total(t.variance)
    room = np.minimum(
        expected - t.total(np.maximum(0, selected - t.n2)),
        t.total(np.minimum(t.n1, selected)) - expected,
    )
    correction = np.where(room < _ROOM_FOR_CHI_SQUARE * t.effect, t.effect / 2, 0)
    distance = np.abs(t.total(t.x1) - expected) - correction
    statistic = np.where(variance > 0, np.maximum(distance, 0) ** 2 / variance, 0.0)
    return _chi_square(statistic, np.where(t.total(size) > 0, 1.0, 0.0))


@np.errstate(divide="ignore", invalid="ignore")
def breslow_day(t: Tables) -> tuple[ChiSquare, Floats]:
    """Whether the strata share one odds ratio; and a corrected p-value for the oddest stratum.

    One odd stratum among thousands hardly moves the sum, which is why it is also tested alone.
    """
    odds = pooled_odds_ratio(t)
    usable = ((odds > 0) & np.isfinite(odds))[t.owner]
    t = t.only(usable & (t.x1 + t.x2 > 0) & (t.x1 + t.x2 < t.n1 + t.n2))
    odds, size, selected = odds[t.owner], t.n1 + t.n2, t.x1 + t.x2

    # The root of the quadratic, in the form that also holds at an odds ratio of 1.
    linear = t.n2 - selected + odds * (t.n1 + selected)
    product = odds * t.n1 * selected
    fitted = 2 * product / (linear + np.sqrt(linear**2 + 4 * (1 - odds) * product))
    cells = np.array([fitted, t.n1 - fitted, selected - fitted, t.n2 - selected + fitted])
    terms = (t.x1 - fitted) ** 2 * (1 / cells).sum(axis=0)
    terms /= np.broadcast_to(np.maximum(t.effect, 1), t.groups)[t.owner]
    thinnest = cells.min(axis=0)

    # Each term runs high by size / (size - 1), and over many small strata that alone would look
    # like disagreement.
    many = (t.total(size > 0) > _MANY_STRATA)[t.owner]
    counted = ~many | (thinnest >= 1)
    terms = np.where(many, terms * (size - 1) / size, terms)
    overall = _chi_square(t.total(np.where(counted, terms, 0)), t.total(counted) - 1)

    alone = many & (thinnest >= _ROOM_FOR_CHI_SQUARE)
    largest = np.zeros(t.groups)
    np.maximum.at(largest, t.owner[alone], terms[alone])
    oddest = _chi_square(largest, np.ones(t.groups)).p_value * np.maximum(t.total(alone), 1)
    return overall, np.minimum(oddest, 1)


def _chi_square(statistic: Floats, degrees: Floats) -> ChiSquare:
    from scipy.special import chdtrc

    statistic = np.where(degrees > 0, statistic, np.nan)
    return ChiSquare(statistic, degrees, chdtrc(np.maximum(degrees, 1), statistic))


@np.errstate(divide="ignore", invalid="ignore")
def relative_rates(
    stratum: NDArray[np.intp], group: NDArray[np.intp], x: Floats, n: Floats, groups: int
) -> Floats:
    """Each group's factor in the model rate = stratum's level * group's factor."""
    factors = np.ones(groups)
    by_stratum, by_group = np.bincount(stratum, x), np.bincount(group, x, groups)
    for _ in range(500):
        levels = np.nan_to_num(by_stratum / np.bincount(stratum, n * factors[group]))
        previous = factors
        factors = np.nan_to_num(by_group / np.bincount(group, n * levels[stratum], groups))
        if np.allclose(factors, previous, rtol=1e-9, atol=0):
            break
    return factors
