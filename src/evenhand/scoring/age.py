"""Regulation B's rule that age may never count against an applicant of 62 or over."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.scoring.encoder import Encoder
from evenhand.scoring.formula import Formula
from evenhand.stats.intervals import Floats

ELDERLY = 62
_YOUNGER = np.arange(18, ELDERLY)


@dataclass(frozen=True)
class AgeRule:
    feature: int
    term: int
    younger: Floats
    elderly: float
    """Like `younger`, as the term's value."""

    @classmethod
    def of(cls, encoder: Encoder, column: str | None) -> "AgeRule | None":
        for at, feature in enumerate(encoder.features):
            if feature.column == column and feature.kind == "number":
                ages = (np.append(_YOUNGER, ELDERLY) - feature.mean) / feature.spread
                return cls(at, int(np.argmax(encoder.owners == at)), ages[:-1], float(ages[-1]))
        return None

    def covers(self, x: Floats) -> NDArray[np.bool_]:
        return x[:, self.term] >= self.elderly

    def at_best_age(self, scorer: Formula, x: Floats) -> Floats:
        """The rows, with anyone of 62 or over at whichever age serves them best, or their own."""
        rows = np.flatnonzero(self.covers(x))
        ages = np.column_stack([x[rows, self.term], np.tile(self.younger, (len(rows), 1))])
        variants = np.repeat(x[rows], ages.shape[1], axis=0)
        variants[:, self.term] = ages.ravel()
        best = scorer.margins(variants).reshape(ages.shape).argmax(axis=1)
        favored = x.copy()
        favored[rows, self.term] = ages[np.arange(len(rows)), best]
        return favored
