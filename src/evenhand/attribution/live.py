"""Explaining decisions that arrive as records, where opening a table would cost more than the work.

The values are read as a file's would be, and then take the same path through the model.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from evenhand.attribution.decisions import Decisions, assess
from evenhand.attribution.reasons import ModelWording, reasons_for
from evenhand.attribution.reference.features import RARE, Feature
from evenhand.attribution.reference.model import ReferenceModel, attribute
from evenhand.attribution.target import Target
from evenhand.errors import DataError, quoted
from evenhand.fairness.counting.selection import Rule
from evenhand.people.values.inputs import NO_AGE_FROM
from evenhand.people.values.labels import BLANK, Cleaner, is_age, level_places
from evenhand.settings.explain import ExplainSettings
from evenhand.stats.intervals import Floats
from evenhand.tables.formats.frames import cell_text
from evenhand.tables.numerals import read_number, weigh

Value = str | float | bool | None

LARGEST_NUMBER = 1e15


class _Records:
    """Stands in for a table where labels are cleaned. Its columns have their real names."""

    name = "the decision"

    def column(self, typed: str) -> str:
        return typed


def cleaner_for(column: str, spec: ExplainSettings, values: Sequence[str] = ()) -> Cleaner:
    return Cleaner(_Records(), column, spec, values)


class Explainer:
    def __init__(self, model: ReferenceModel, spec: ExplainSettings) -> None:
        self.model, self.spec = model, spec
        self.wording = ModelWording(model, spec)
        self.names = [self.wording.name(at) for at in range(len(model.features))]
        self.sign = -1 if spec.lower_is_better else 1
        self._raw = [_Reader(feature, spec) for feature in model.features]
        self._readers = [lru_cache(4096, typed=True)(reader) for reader in self._raw]

    def values(self, records: Sequence[dict[str, Value]]) -> list[Floats]:
        """An array for each feature, as `Feature` describes. A key that is absent is missing."""
        return [
            np.array([read(record.get(feature.column)) for record in records], np.float64)
            for feature, read in zip(self.model.features, self._readers, strict=True)
        ]

    def explain(self, values: Sequence[Floats], results: Floats) -> tuple[Decisions, list[str]]:
        """`results` are scores, or else 1 for the favorable decision and 0 for the other."""
        target = Target(results, Rule("score", "", "", self.spec.cutoff), self.sign, {})
        decisions = assess(
            self.model, attribute(self.model, values), target, self.usable(values), self.spec
        )
        return decisions, reasons_for(self.wording, values, decisions, self.sign).tolist()

    def unseen(
        self, records: Sequence[dict[str, Value]], values: Sequence[Floats]
    ) -> Iterator[tuple[int, int]]:
        """The row and the feature of each category that was given, but is new to the model."""
        for at, (feature, read) in enumerate(zip(self.model.features, self._raw, strict=True)):
            if not feature.is_numeric:
                for row in np.flatnonzero(np.isnan(values[at])).tolist():
                    if not read.is_absent(records[row].get(feature.column)):
                        yield row, at

    @property
    def yes_or_no(self) -> dict[str, str]:
        """The name of each feature that is worded only as present, by its column."""
        return {
            feature.column: self.names[at]
            for at, feature in enumerate(self.model.features)
            if list((wording := self.wording.of(at)).values) == ["1"] and not wording.phrase
        }

    def usable(self, values: Sequence[Floats]) -> NDArray[np.bool_]:
        features = self.model.features
        merits = [own for f, own in zip(features, values, strict=True) if f.role == "merit"]
        return np.asarray(~np.isnan(merits).any(axis=0))


class _Reader:
    """Turns one feature's value into the number that the model takes."""

    def __init__(self, feature: Feature, spec: ExplainSettings) -> None:
        self._feature, self._mark = feature, spec.decimal
        levels = (feature.neutral, *feature.levels) if isinstance(feature.neutral, str) else ()
        self._cleaner = cleaner_for(feature.column, spec, levels)
        self._places = level_places(self._cleaner.identities)
        self._is_age = feature.role == "proxy" and is_age(feature.column)

    def __call__(self, value: Value) -> float:
        if value is None or self.is_absent(value):
            return 0 if self._feature.neutral == BLANK else math.nan
        return self._number(value) if self._feature.is_numeric else self._level(value)

    def is_absent(self, value: Value) -> bool:
        if not isinstance(value, str):
            return value is None
        is_proxy = self._feature.role == "proxy"
        return self._cleaner.is_unknown(value) if is_proxy else self._cleaner.is_missing(value)

    def _number(self, value: str | float) -> float:
        # The history's decimal mark settles 1,234, but need not be the one that a program sends.
        number = read_number(value, self._mark if weigh([str(value)]).ambiguous else None)
        if not abs(number) <= LARGEST_NUMBER:
            raise DataError(
                f"Feature {quoted(self._feature.column)} takes a number, and cannot be "
                f"{quoted(value)}. Give one such as 3.5 or $52,000, or null if it is not known."
            )
        return math.nan if self._is_age and number >= NO_AGE_FROM else number

    def _level(self, value: str | float) -> float:
        otherwise = self._places.get(self._cleaner.identity(RARE), math.nan)
        return self._places.get(self._cleaner.identity(cell_text(value)), otherwise)
