"""From a gap, its interval and its test to one word."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from evenhand.errors import SpecError, listing, quoted
from evenhand.results import Estimate, Verdict

ALPHA = 0.05
FOUR_FIFTHS = Fraction(4, 5)
_FAILING: dict[str, tuple[Verdict, ...]] = {
    "adverse": ("adverse",),
    "inconclusive": ("adverse", "inconclusive", "not_assessable"),
}

Focus = Literal["favorable", "unfavorable"]
Ratio = Fraction | float
"""Infinite when only the reference has nobody with the result."""


@dataclass(frozen=True, slots=True)
class Pair:
    """A group (x1 selected of n1) and its reference (x2 of n2)."""

    x1: int
    n1: int
    x2: int
    n2: int

    @property
    def ratio(self) -> Fraction | None:
        """Exact, since in floating point 12/20 against 15/20 falls just under 0.8."""
        return Fraction(self.x1 * self.n2, self.x2 * self.n1) if self.x2 and self.n1 else None

    @property
    def ratio_or_infinity(self) -> Ratio | None:
        return math.inf if self.x1 and self.n2 and not self.x2 else self.ratio

    @property
    def flips(self) -> bool:
        """Whether one selection, moved from the reference to the group, would put it ahead."""
        behind = self.x1 * self.n2 < self.x2 * self.n1
        return behind and (self.x1 + 1) * self.n2 > (self.x2 - 1) * self.n1

    def counting(self, focus: Focus) -> "Pair":
        if focus == "favorable":
            return self
        return Pair(self.n1 - self.x1, self.n1, self.n2 - self.x2, self.n2)


def exactly(value: Ratio) -> Ratio:
    """The decimal that a float was meant to be: 0.8 is four-fifths, not a little more."""
    if isinstance(value, Fraction) or math.isinf(value):
        return value
    return Fraction(repr(round(value, 12)))


def is_significant(p_adjusted: float | None) -> bool:
    return p_adjusted is not None and p_adjusted < ALPHA


def holds(condition: str, judgments: Iterable[tuple[Verdict | None, float | None]]) -> bool:
    """Whether any verdict, or its corrected p-value, meets a condition of `--fail-on`."""
    if condition == "significant":
        return any(is_significant(p) for _, p in judgments)
    if condition not in _FAILING:
        choices = listing([*_FAILING, "significant"])
        raise SpecError(f"{quoted(condition)} is not a condition. Choose from {choices}.")
    return any(verdict in _FAILING[condition] for verdict, _ in judgments)


@dataclass(frozen=True, slots=True)
class RatioBand:
    """The ratios, of the result in focus, that raise no concern.

    Being ahead is a gap only against a named reference, since any other is the best there is.
    """

    low: Ratio
    high: Ratio | None
    named: bool = False
    focus: Focus = "favorable"

    @classmethod
    def of(
        cls, limits: tuple[float, float], *, named: bool, focus: Focus = "favorable"
    ) -> "RatioBand":
        return cls(exactly(limits[0]), exactly(limits[1]), named, focus)

    def is_ahead(self, ratio: Ratio | None) -> bool:
        return ratio is not None and (ratio > 1 if self.focus == "favorable" else ratio < 1)

    def is_floor(self, ratio: Ratio) -> bool:
        """Whether this ratio is held to the lower limit, and not to the upper."""
        return (self.focus == "favorable") != (self.named and self.is_ahead(ratio))

    def limit(self, ratio: Ratio) -> Ratio:
        return self.low if self.is_floor(ratio) else self.high or math.inf

    def excludes(self, ratio: Ratio) -> bool:
        limit = self.limit(ratio)
        return exactly(ratio) < limit if self.is_floor(ratio) else exactly(ratio) > limit

    def judge(self, ratio: Ratio | None, bounds: Estimate, p_adjusted: float | None) -> Verdict:
        """The verdict on the gap, whichever side is behind."""
        if ratio is None or p_adjusted is None:
            return "not_assessable"
        if self.excludes(ratio):
            return "adverse" if is_significant(p_adjusted) else "inconclusive"
        if bounds.low is None or bounds.high is None:
            return "not_assessable"
        limit = float(self.limit(ratio))
        clear = bounds.low >= limit if self.is_floor(ratio) else bounds.high <= limit
        return "clear" if clear else "inconclusive"

    def judge_group(
        self, ratio: Ratio | None, bounds: Estimate, p_adjusted: float | None
    ) -> tuple[Verdict, bool | None]:
        """The group's own verdict, and True if the gap is adverse for the reference instead."""
        verdict = self.judge(ratio, bounds, p_adjusted)
        return ("clear", True) if verdict == "adverse" and self.is_ahead(ratio) else (verdict, None)


def judge_both_ways(
    limits: tuple[float, float], gap: Estimate, p_adjusted: float | None
) -> Verdict:
    """For a measure, such as PPV, on which either direction is a difference in treatment."""
    if gap.value is None or gap.low is None or gap.high is None:
        return "not_assessable"
    if not limits[0] <= round(gap.value, 12) <= limits[1]:
        return "adverse" if is_significant(p_adjusted) else "inconclusive"
    return "clear" if limits[0] <= gap.low and gap.high <= limits[1] else "inconclusive"
