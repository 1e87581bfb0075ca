"""The numbers that a version learned from, and the later ones that look like mistakes."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from evenhand.attribution.reference.model import ReferenceModel
from evenhand.stats.intervals import Floats

Ranges = Mapping[str, Sequence[float]]
"""The lowest and highest value, by column."""

# How far past its range a value may lie, in widths of the range. Incomes have long tails.
_SCORE_REACH, _FEATURE_REACH, _REACH_WHEN_LEARNING = 1, 5, 50
_REACH_OF_A_CONSTANT = 1e6
_FEWEST_TO_SHOW_A_SCALE = 5
_TYPICAL_ERRORS = 4


def learn(columns: Mapping[str, Floats]) -> Ranges:
    """Without the odd absurd value, which would make room for every other."""
    found = {}
    for column, values in columns.items():
        if len(known := np.sort(values[~np.isnan(values)])):
            edge = math.ceil(0.01 * len(known)) * (len(known) > 2)
            low, high = _widened((known[edge], known[-1 - edge]), _REACH_WHEN_LEARNING)
            usual = known[(known >= low) & (known <= high)]
            found[column] = (-_rounded_up(-usual[0]) + 0.0, _rounded_up(usual[-1]))
    return found


def _rounded_up(value: float) -> float:
    """To two digits, since the exact extreme is one person's own value."""
    digits = 1 - math.floor(math.log10(abs(value))) if abs(value) > 1e-12 else 0
    return round(math.ceil(round(value * 10.0**digits, 9)) / 10.0**digits, digits)


def _widened(ends: Sequence[float], reach: float) -> tuple[float, float]:
    low, high = ends
    room = reach * (high - low) or _REACH_OF_A_CONSTANT
    return low - room, high + room


class Doubter:
    """Finds, for each decision, a column whose value is probably a mistake."""

    def __init__(self, model: ReferenceModel, score: str | None, ranges: Ranges) -> None:
        self.ranges, self._model, self._score = ranges, model, score
        self._columns = [score or "", *(feature.column for feature in model.features)]
        reaches = [_SCORE_REACH] + [_FEATURE_REACH] * len(model.features)
        ends = [
            _widened(ranges[column], reach) if column in ranges else (-math.inf, math.inf)
            for column, reach in zip(self._columns, reaches, strict=True)
        ]
        self._lows, self._highs = np.array(ends).T[:, :, None]

    def doubts(
        self, results: Floats, values: Sequence[Floats], expected: Floats | None = None
    ) -> list[str | None]:
        """`expected` are the model's own scores, which show a score that is on another scale."""
        table = np.array([results, *values])
        is_odd = (table < self._lows) | (table > self._highs)
        if self._score and expected is not None:
            # An absurd feature makes the model's own score absurd.
            sound = ~is_odd[1:].any(axis=0)
            is_odd[0, sound] |= self._off_scale(results[sound], expected[sound])
        if not is_odd.any():
            return [None] * len(results)
        found = zip(is_odd.argmax(axis=0).tolist(), is_odd.any(axis=0).tolist(), strict=True)
        return [self._columns[at] if odd else None for at, odd in found]

    def _off_scale(self, scores: Floats, expected: Floats) -> bool | np.ndarray:
        model = self._model
        errors = np.clip(expected, *model.limits) - scores
        if len(scores) >= _FEWEST_TO_SHOW_A_SCALE:
            known = errors[~np.isnan(errors)]
            shift = abs(np.median(known)) if len(known) >= _FEWEST_TO_SHOW_A_SCALE else 0
            if shift > max(1.5 * model.spread, _TYPICAL_ERRORS * model.noise):
                return True
        # A share in place of points lies within the range, so only the model can tell.
        is_share = (scores > 0) & (scores < 1) & (model.spread > 1)
        return is_share & ~(errors <= 1 + _TYPICAL_ERRORS * model.noise)
