"""What a model family is given, and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.scoring.formula import Formula
from evenhand.stats.intervals import Floats

Settings = Mapping[str, float]

# A steep curve charges for decisions, not scores, and leaves the order far from the cutoff alone.
_STEEPNESS = 4.0


@dataclass(frozen=True)
class Penalty:
    """Charges for the variance between groups' approval rates, with each decision smoothed."""

    strength: float
    groups: tuple[NDArray[np.intp], ...]
    """For each group column, each row's group; negative where it is unknown."""
    cutoff: float = 0.0
    """The margin at which approval begins."""

    def approval(self, margins: Floats, sharpness: float = 1.0) -> Floats:
        return 0.5 + 0.5 * np.tanh(sharpness * _STEEPNESS * (margins - self.cutoff) / 2)

    def in_play(self, margins: Floats) -> Floats:
        """The slope of each row's approval in its margin."""
        approval = self.approval(margins)
        return _STEEPNESS * approval * (1 - approval)

    def charge(self, approval: Floats) -> tuple[float, Floats]:
        """The charge, on the scale of a summed log loss, and its slope in each row's approval."""
        charge, pull = 0.0, np.zeros(len(approval))
        for codes in self.groups:
            sizes, totals = np.bincount(codes + 1), np.bincount(codes + 1, approval)
            gap = totals / np.maximum(sizes, 1) - totals[1:].sum() / max(sizes[1:].sum(), 1)
            gap[0] = 0
            charge += float(sizes @ gap**2) / 2
            pull += gap[codes + 1]
        return self.strength * charge, self.strength * pull


@dataclass(frozen=True)
class Sample:
    """Encoded training rows. `good` is 1 for the good outcome and 0 for the bad one."""

    x: Floats
    good: Floats
    weights: Floats
    penalty: Penalty | None = None
    owners: NDArray[np.intp] | None = None
    """For each term, its feature. By default, each term is a feature of its own."""

    @property
    def log_odds(self) -> float:
        """Of the good outcome overall, kept finite."""
        goods = float(self.weights @ self.good)
        return float(np.log((goods + 0.5) / (self.weights.sum() - goods + 0.5)))


@dataclass(frozen=True)
class Fitted:
    """A search makes hundreds of fits and keeps a few, so the plain form is made on request."""

    margins: Callable[[Floats], Floats]
    export: Callable[[], Formula]

    @classmethod
    def of(cls, scorer: Formula) -> "Fitted":
        return cls(scorer.margins, lambda: scorer)

    def rescaled(self, slope: float, offset: float) -> "Fitted":
        return Fitted(
            lambda x: slope * self.margins(x) + offset,
            lambda: self.export().rescaled(slope, offset),
        )
