"""The cube summed by the groups of one table."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, listing
from evenhand.fairness.comparing.shares import Shares
from evenhand.fairness.counting.clusters import Clustering
from evenhand.fairness.counting.cube import Cube
from evenhand.people.values.labels import UNKNOWN, label_key
from evenhand.people.values.roles import NO, YES, Dimension
from evenhand.stats.intervals import as_floats

MAX_INTERSECTIONS = 10_000

Ints = NDArray[np.int64]


@dataclass(frozen=True)
class Grouping:
    """The combinations of labels that anyone holds, and each cell's place among them."""

    dimensions: tuple[Dimension, ...]
    members: tuple[tuple[int, ...], ...]
    codes: NDArray[np.intp]
    """A cell that is unknown in any column has the code one past the last group."""

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dimension.column for dimension in self.dimensions)

    @property
    def names(self) -> list[tuple[str, ...]]:
        return [self.name_of(group) for group in range(len(self.members))]

    def name_of(self, group: int) -> tuple[str, ...]:
        labels = zip(self.dimensions, self.members[group], strict=True)
        return tuple(dimension.labels.names[at] for dimension, at in labels)

    def totals(self, people: Ints) -> Ints:
        """People per group, and then the unknown."""
        return np.bincount(self.codes, people, len(self.members) + 1).astype(np.int64)


def group_by(
    dimensions: Sequence[Dimension], people: Ints, most: int = MAX_INTERSECTIONS
) -> Grouping:
    known = (people > 0) & np.all([d.codes != UNKNOWN for d in dimensions], axis=0)
    combined = np.zeros(int(known.sum()), np.intp)
    for dimension in dimensions:
        # Renumbering after each column keeps the combined code small.
        spread = combined * len(dimension.labels.names) + dimension.codes[known]
        _, first, combined = np.unique(spread, return_index=True, return_inverse=True)
    if len(first) > most:
        raise DataError(
            f"The columns {listing(d.column for d in dimensions)} combine into {len(first):,} "
            f"sets, and the limit is {most:,}. Use fewer or coarser columns."
        )
    codes = np.full(len(people), len(first), np.intp)
    codes[known] = combined
    members = zip(*(d.codes[known][first].tolist() for d in dimensions), strict=True)
    return Grouping(tuple(dimensions), tuple(members), codes)


def groupings_of(cube: Cube) -> list[Grouping]:
    """One grouping per column, and one for their intersection."""
    sets = [(dimension,) for dimension in cube.groups]
    return [group_by(s, cube.people) for s in (sets if len(sets) == 1 else [*sets, cube.groups])]


@dataclass(frozen=True)
class Confusion:
    """People with a known outcome, per group. Positive means favorable."""

    tp: Ints
    fp: Ints
    fn: Ints
    tn: Ints


@dataclass(frozen=True)
class Tally:
    grouping: Grouping
    n: Ints
    selected: Ints
    unknown: int
    unknown_selected: int
    confusion: Confusion | None
    cube: Cube | None = None
    """The cells behind the counts, which say how the rows are clustered."""

    @cached_property
    def selection(self) -> Shares:
        x, n = as_floats(self.selected, self.n)
        if (cube := self.cube) is None:
            return Shares(x, n)
        return Shares(x, n, self._clustering(cube.people * cube.selected, cube.people))

    def shares(self, counts: Callable[[Confusion], tuple[Ints, Ints]]) -> Shares:
        """A share of the people with a known outcome."""
        assert self.confusion is not None
        x, n = as_floats(*counts(self.confusion))
        if self.cube is None or self.cube.clusters is None:
            return Shares(x, n)
        return Shares(x, n, self._clustering(*counts(Confusion(*_by_outcome(self.cube)))))

    def _clustering(self, x: Ints, n: Ints) -> Clustering:
        return Clustering.of(self.cube.clusters if self.cube else None, self.grouping.codes, x, n)


def tally(cube: Cube, grouping: Grouping) -> Tally:
    n, selected = grouping.totals(cube.people), grouping.totals(cube.people * cube.selected)
    confusion = None
    if cube.outcome is not None:
        confusion = Confusion(*(grouping.totals(people)[:-1] for people in _by_outcome(cube)))
    return Tally(grouping, n[:-1], selected[:-1], int(n[-1]), int(selected[-1]), confusion, cube)


def _by_outcome(cube: Cube) -> list[Ints]:
    """Each cell's people, in the order of a Confusion."""
    return [
        cube.people * (chosen & (cube.outcome == outcome))
        for chosen in (cube.selected, ~cube.selected)
        for outcome in (YES, NO)
    ]


def fingerprint(cube: Cube, tallies: Sequence[Tally], strata: Grouping | None) -> str:
    """A digest of the counts, so the same people give the same one from any file or frame."""
    content: list[object] = [
        [
            [[label_key(label) for label in name] for name in t.grouping.names],
            [t.n.tolist(), t.selected.tolist(), t.unknown, t.unknown_selected],
            t.confusion and [counts.tolist() for counts in vars(t.confusion).values()],
        ]
        for t in tallies
    ]
    for codes in [split.codes for split in (strata, cube.stage) if split]:
        content += [
            np.bincount(codes[people > 0] + 1, people[people > 0]).tolist()
            for people in (cube.people, cube.people * cube.selected)
        ]
    return "sha256:" + hashlib.sha256(json.dumps(content).encode()).hexdigest()
