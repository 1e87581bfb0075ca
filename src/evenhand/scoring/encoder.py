"""From people's values to the columns of numbers, called terms, that a model reads."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from evenhand.people.values.labels import is_blank, label_key, level_places, meaning_key, tidy
from evenhand.stats.intervals import Floats

UNSEEN = -1.0
MOST_CATEGORIES = 100
# In standard deviations. Any real value is inside; a slip of the keyboard cannot overflow.
_FARTHEST = 1e6


@dataclass(frozen=True)
class Feature:
    """One column that a model reads.

    Its values are floats: the number, or the category's place in `categories`. A missing value is
    NaN, and a category that is not listed is UNSEEN.
    """

    column: str
    kind: Literal["number", "category"]
    categories: tuple[str, ...] = ()
    recode: Mapping[str, str] = field(default_factory=dict)
    mean: float = 0.0
    spread: float = 1.0
    blank_is_learned: bool = False
    """Whether some training rows had no value, so that giving none has its own effect."""
    plausible: tuple[float, float] | None = None
    """The training numbers' range, widened. A number outside it may be in other units."""

    @cached_property
    def _places(self) -> dict[str, float]:
        # N may be north, unless the other category is a yes.
        keys = [meaning_key(name) if name[1:] else label_key(name) for name in self.categories]
        places: dict[str, float] = {**level_places(keys)}
        # Training can be told to keep apart spellings that mean the same.
        places |= {label_key(name): at for at, name in enumerate(self.categories)}
        places |= {
            label_key(raw): places.get(label_key(to), UNSEEN if tidy(to) else np.nan)
            for raw, to in self.recode.items()
        }
        # A category's own spelling is listed too, which spares most values the clean-up.
        return places | {name: places[label_key(name)] for name in self.categories}

    def place(self, text: str | None) -> float:
        """The value that a category's text stands for, under any of its spellings."""
        if text is None:
            return np.nan
        for key in (str, label_key, meaning_key):
            if (found := self._places.get(key(text))) is not None:
                return float(found)
        return np.nan if is_blank(text) else UNSEEN

    def learned_from(self, values: Floats) -> "Feature":
        """This feature as these training values alone describe it."""
        known = values[~np.isnan(values)]
        learned = replace(self, blank_is_learned=len(known) < len(values))
        if self.kind == "category":
            sizes = np.bincount(known.astype(np.intp), minlength=len(self.categories))
            common = np.sort(np.argsort(-sizes, kind="stable")[:MOST_CATEGORIES])
            return replace(
                learned, categories=tuple(self.categories[at] for at in common if sizes[at])
            )
        if not len(known):
            return learned
        spread = float(known.std()) if np.ptp(known) else 1.0
        low, high = float(known.min()), float(known.max())
        # An income of 40, meaning thousands, is within a spread of the lowest income.
        floor = max(low - 3 * spread, low / 10) if low > 0 else low - 3 * spread
        plausible = floor, high + max(3 * spread, high - low)
        return replace(learned, mean=float(known.mean()), spread=spread, plausible=plausible)

    def seen_range(self) -> tuple[float, float]:
        """The training numbers' own range. A model stores only what it was widened to."""
        assert self.plausible is not None
        (floor, ceiling), spread = self.plausible, self.spread
        low = min(floor + 3 * spread, 10 * floor) if floor > 0 else floor + 3 * spread
        high = min(ceiling - 3 * spread, (ceiling + low) / 2)
        places = 9 - int(np.ceil(np.log10(spread)))
        return round(low, places), round(high, places)


@dataclass(frozen=True)
class Encoder:
    """A number becomes its distance from the mean, and each category a term of 0 or 1."""

    features: tuple[Feature, ...]

    @classmethod
    def fit(cls, features: Sequence[Feature], training_values: Floats) -> "Encoder":
        pairs = zip(features, training_values.T, strict=True)
        return cls(tuple(feature.learned_from(values) for feature, values in pairs))

    def renumber(self, features: Sequence[Feature], values: Floats) -> Floats:
        """Values that were read as `features`, in this encoder's columns and categories."""
        found = {feature.column: (feature, at) for at, feature in enumerate(features)}
        columns = []
        for own in self.features:
            other, at = found[own.column]
            column = values[:, at]
            if own.kind == "category":
                listed = {name: place for place, name in enumerate(own.categories)}
                places = [*(listed.get(name, UNSEEN) for name in other.categories), np.nan]
                column = np.array(places)[np.nan_to_num(column, nan=-1).astype(np.intp)]
            columns.append(column)
        return np.column_stack(columns)

    def without(self, columns: Collection[str]) -> "Encoder":
        return Encoder(tuple(f for f in self.features if f.column not in columns))

    def terms_of(self, columns: Collection[str]) -> NDArray[np.bool_]:
        return np.array([feature.column in columns for feature in self.features])[self.owners]

    @cached_property
    def _terms(self) -> Floats:
        """Per term: its feature, the value that it marks (NaN for a number), mean and spread."""
        terms = []
        for at, feature in enumerate(self.features):
            marked = [np.nan] if feature.kind == "number" else [*range(len(feature.categories))]
            blank = [np.inf] * feature.blank_is_learned
            terms += [(at, mark, feature.mean, feature.spread) for mark in (*marked, *blank)]
        return np.array(terms, np.float64).reshape(-1, 4).T

    @cached_property
    def owners(self) -> NDArray[np.intp]:
        """For each term, the place of its feature."""
        return np.asarray(self._terms[0], np.intp)

    @np.errstate(over="ignore")
    def encode(self, values: Floats) -> Floats:
        """A missing number is the mean, and an unseen category is none of the known ones."""
        _, marked, means, spreads = self._terms
        own = values.take(self.owners, axis=1)
        missing = np.isnan(own)
        distance = np.where(missing, 0, np.clip((own - means) / spreads, -_FARTHEST, _FARTHEST))
        return np.where(np.isnan(marked), distance, np.where(missing, np.inf, own) == marked)
