"""The numbers that a version learned from, and the later ones that look like mistakes."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from evenhand.attribution.reference.model import ReferenceModel, attribute
from evenhand.stats.intervals import Floats

Ranges = Mapping[str, Sequence[float]]
"""The lowest and highest value, by column."""

# How far past its range a value may lie, in widths of the range. Incomes have long tails.
_SCORE_REACH, _FEATURE_REACH, _REACH_WHEN_LEARNING = 1, 5, 50
_REACH_OF_A_CONSTANT = 1e6
_FEWEST_TO_SHOW_A_SCALE, _ROWS_TO_SHOW_A_SCALE = 5, 200
_TYPICAL_ERRORS = 4
_LEAST_TOP_OF_POINTS = 5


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
        self, results: Floats, values: Sequence[Floats], *, are_one_batch: bool = False
    ) -> list[str | None]:
        """Decisions that arrive as one batch are also checked for scores on another scale."""
        table = np.array([results, *values])
        is_odd = (table < self._lows) | (table > self._highs)
        if self._score and are_one_batch:
            # An absurd feature makes the model's own score absurd.
            sound = ~is_odd[1:].any(axis=0)
            is_odd[0] |= sound & (self._is_shifted(table, sound) or self._are_shares(table))
        if not is_odd.any():
            return [None] * len(results)
        found = zip(is_odd.argmax(axis=0).tolist(), is_odd.any(axis=0).tolist(), strict=True)
        return [self._columns[at] if odd else None for at, odd in found]

    def _is_shifted(self, table: Floats, sound: NDArray[np.bool_]) -> bool:
        if table.shape[1] < _FEWEST_TO_SHOW_A_SCALE:
            return False
        errors = self._errors(table[:, sound][:, :: 1 + table.shape[1] // _ROWS_TO_SHOW_A_SCALE])
        known, model = errors[~np.isnan(errors)], self._model
        limit = max(1.5 * model.spread, _TYPICAL_ERRORS * model.noise)
        return len(known) >= _FEWEST_TO_SHOW_A_SCALE and bool(abs(np.median(known)) > limit)

    def _are_shares(self, table: Floats) -> NDArray[np.bool_]:
        """A share in place of points lies within the range, so only the model can tell."""
        low, high = self.ranges.get(self._columns[0], (0, 0))
        found = (table[0] > 0) & (table[0] < 1) & (low >= 0 and high >= _LEAST_TOP_OF_POINTS)
        if found.any():
            limit = 1 + _TYPICAL_ERRORS * self._model.noise
            found[found] = ~(self._errors(table[:, found]) <= limit)
        return np.asarray(found)

    def _errors(self, table: Floats) -> Floats:
        """How far each score is under the model's own. NaN where a merit is not known."""
        model, values = self._model, list(table[1:])
        errors = np.clip(attribute(model, values).output, *model.limits) - table[0]
        merits = [own for f, own in zip(model.features, values, strict=True) if f.role == "merit"]
        return np.where(np.isnan(merits).any(axis=0), np.nan, errors)
