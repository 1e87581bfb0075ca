"""Reading a loaded column as a model's input: as numbers, or as clean labels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import listing
from evenhand.people.values.labels import Cleaner, is_age, recodes_of
from evenhand.people.values.protected import is_coded
from evenhand.people.values.roles import Dimension, cleaner_of
from evenhand.settings.shared import Categorical
from evenhand.tables.rows import Loaded

_FEW_VALUES = 20
NO_AGE_FROM = 130


@dataclass(frozen=True)
class Input:
    """One column over the chosen rows. If `protected`, declining to answer is missing too."""

    loaded: Loaded
    column: str
    spec: Categorical
    rows: NDArray[np.intp]
    protected: bool = False

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        values = self.loaded.numbers(self.column)[self.rows]
        if self.protected and is_age(self.column):
            values[values >= NO_AGE_FROM] = np.nan
        return values

    @cached_property
    def stray_texts(self) -> dict[str, int]:
        """The values that are neither numbers nor missing, and how many rows have each."""
        if not np.isnan(self.numbers).any():
            return {}
        factor = self.loaded.texts(self.column, unless_number=True)
        cleaner = cleaner_of(self.loaded.table, self.column, self.spec, factor)
        sizes = np.bincount(factor.codes[self.rows], minlength=len(factor.levels)).tolist()
        return {
            str(value): size
            for value, size in zip(cleaner.values, sizes, strict=True)
            if size and not self._is_missing(cleaner, value)
        }

    @cached_property
    def labels(self) -> Dimension:
        factor = self.loaded.texts(self.column)
        cleaner = cleaner_of(self.loaded.table, self.column, self.spec, factor)
        codes = factor.codes[self.rows]
        sizes = np.bincount(codes, minlength=len(factor.levels)).tolist()
        labels = cleaner.labels(sizes, [self._is_missing(cleaner, v) for v in cleaner.values])
        return Dimension(cleaner, labels, np.array(labels.index, np.intp)[codes])

    def _is_missing(self, cleaner: Cleaner, value: str | None) -> bool:
        return cleaner.is_unknown(value) if self.protected else cleaner.is_missing(value)

    @property
    def is_numeric(self) -> bool:
        """Stray texts among many numbers are slips; among few, such as `3+`, they are levels."""
        table = self.loaded.table
        declared = self.column in map(table.column, self.spec.categorical)
        if declared or recodes_of(table, self.column, self.spec):
            return False
        if self.protected and self._holds_codes:
            return False
        if not self.stray_texts:
            return True
        numbers = self.numbers[~np.isnan(self.numbers)]
        return (
            len(numbers) > sum(self.stray_texts.values()) and len(np.unique(numbers)) > _FEW_VALUES
        )

    @property
    def _holds_codes(self) -> bool:
        """Race 4 is not twice race 2. Two codes do work as numbers, and so do probabilities."""
        if not is_coded(self.column):
            return False
        found = np.unique(self.numbers[~np.isnan(self.numbers)])
        return len(found) > 2 and not (found % 1).any()

    def stray_notes(self) -> list[str]:
        if not self.stray_texts:
            return []
        return [
            f"In {self.column}, values that are not numbers count as missing "
            f"({sum(self.stray_texts.values()):,}): {listing(self.stray_texts, most=5)}."
        ]
