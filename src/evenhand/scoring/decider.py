"""The one inference path: from people's values to scores, decisions and contributions."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from evenhand.results import to_plain
from evenhand.scoring.age import AgeRule
from evenhand.scoring.encoder import Encoder
from evenhand.scoring.formula import Formula
from evenhand.stats.intervals import Floats


@dataclass(frozen=True, slots=True)
class Decided:
    scores: Floats
    """NaN for someone with no value at all."""
    approved: NDArray[np.bool_]
    contributions: Floats | None
    """In log-odds of the good outcome, per person and feature. Zero unless declined."""


@dataclass(frozen=True)
class Decider:
    """One scorer and one threshold; or, with `chances`, a lottery among pass-or-fail scorers."""

    encoder: Encoder
    scorers: tuple[Formula, ...]
    threshold: float
    chances: tuple[float, ...] | None = None
    seed: int = 0
    age_feature: str | None = None

    @cached_property
    def fingerprint(self) -> str:
        # Saved models are checked against this, so any change here needs a new model format.
        text = json.dumps(to_plain(self), sort_keys=True)
        return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"

    def is_sound(self) -> bool:
        features, chances = self.encoder.features, self.chances or (1.0,)
        terms = len(self.encoder.owners)
        return (
            terms > 0
            and len({feature.column for feature in features}) == len(features)
            and all(abs(f.mean) < np.inf and 0 < f.spread < np.inf for f in features)
            and len(self.scorers) == len(chances)
            and all(scorer.is_sound(terms) for scorer in self.scorers)
            and min(chances) >= 0
            and abs(sum(chances) - 1) < 1e-6
            and 0 <= self.threshold <= 1
        )

    def decide(self, values: Floats, *, explain: bool = False) -> Decided:
        """`values` has a row per person and a column per feature, as `Feature` describes."""
        scores = np.full(len(values), np.nan)
        contributions = np.zeros(values.shape) if explain else None
        for scorer, rows, x in self._batches(values):
            age = self._age if self._age and self._age.covers(x).any() else None
            applied = scorer.apply(age.at_best_age(scorer, x) if age else x)
            scores[rows] = own = applied.margins >= 0 if self.chances else chance(applied.margins)
            if contributions is not None and len(low := (own < self.threshold).nonzero()[0]):
                by_feature = applied.contributions(low) @ self._ownership
                if age:
                    by_feature[age.covers(x[low]), age.feature] = 0
                contributions[rows[low]] = by_feature
        return Decided(scores, scores >= self.threshold, contributions)

    def _batches(self, values: Floats) -> Iterator[tuple[Formula, NDArray[np.intp], Floats]]:
        assessable = np.flatnonzero(~np.isnan(values).all(axis=1))
        drawn = self._draw(values[assessable]) if self.chances else None
        for at, scorer in enumerate(self.scorers):
            own = assessable if drawn is None else assessable[drawn == at]
            step = scorer.rows_at_a_time
            for rows in (own[start : start + step] for start in range(0, len(own), step)):
                yield scorer, rows, self.encoder.encode(values[rows])

    def _draw(self, values: Floats) -> NDArray[np.intp]:
        """Each person's scorer, from a hash of their values, so asking again changes nothing."""
        plain = (np.nan_to_num(values, nan=np.inf) + 0.0).astype("<f8", order="C")
        salt = str(self.seed).encode()
        digests = b"".join(hashlib.sha256(salt + row.tobytes()).digest()[:4] for row in plain)
        tickets = np.frombuffer(digests, "<u4") / 2**32
        return np.asarray(np.cumsum(self.chances or ())[:-1].searchsorted(tickets, "right"))

    @cached_property
    def _age(self) -> AgeRule | None:
        return AgeRule.of(self.encoder, self.age_feature)

    @cached_property
    def _ownership(self) -> Floats:
        return np.eye(len(self.encoder.features))[self.encoder.owners]


def chance(margins: Floats) -> Floats:
    """The logistic function, in a form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(margins / 2)
