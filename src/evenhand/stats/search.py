"""Searching combinations of conditions for the set of people with the lowest rate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from evenhand.stats.intervals import Floats

MOST_COMBINED = 3
FEWEST_PEOPLE = 20
_MOST_SUMS = 2_000_000


@dataclass(frozen=True)
class Axis:
    """A column to search: each cell's level, and a row of 0s and 1s over levels per condition."""

    codes: NDArray[np.intp]
    conditions: Floats


@dataclass(frozen=True)
class Find:
    conditions: dict[int, int]
    """From the position of an axis to the condition that holds on it."""
    tests: int
    """What to multiply this set's p-value by, to allow for the whole search."""

    def members(self, axes: Sequence[Axis]) -> NDArray[np.bool_]:
        holds = [
            axes[at].conditions[row][axes[at].codes] > 0 for at, row in self.conditions.items()
        ]
        return np.asarray(np.all(holds, axis=0))


def _families(axes: Sequence[Axis]) -> list[tuple[int, ...]]:
    usable = [at for at, axis in enumerate(axes) if len(axis.conditions)]
    return [f for size in range(1, MOST_COMBINED + 1) for f in combinations(usable, size)]


def searched(axes: Sequence[Axis]) -> int:
    return sum(math.prod(len(axes[at].conditions) for at in f) for f in _families(axes))


def worst_off(
    axes: Sequence[Axis], selected: Floats, people: Floats, strata: NDArray[np.intp] | None = None
) -> Find | None:
    """The set whose low rate is the hardest to put down to the search.

    Each choice of columns gets an equal share of the error rate and splits it among its own
    candidates, so a third condition must earn its place. With `strata`, a rate is low only
    beside those of the same strata.
    """
    families = _families(axes)
    best, best_strength = None, -math.inf
    for family in families:
        chosen = [axes[at] for at in family]
        x, n = (_sums(chosen, counts) for counts in (selected, people))
        if strata is None:
            evidence = _log_likelihood_ratio(x, n, float(selected.sum()), float(people.sum()))
        else:
            evidence = _within_strata(chosen, x, n, selected, people, strata)
        top = int(evidence.argmax())
        if (strength := evidence.flat[top] - math.log(n.size)) > best_strength:
            rows = map(int, np.unravel_index(top, n.shape))
            best = Find(dict(zip(family, rows, strict=True)), len(families) * n.size)
            best_strength = strength
    return best


def _sums(axes: Sequence[Axis], counts: Floats, strata: NDArray[np.intp] | None = None) -> Floats:
    """The total of each combination of conditions, with the strata as a last dimension."""
    shape, codes = [axis.conditions.shape[1] for axis in axes], [axis.codes for axis in axes]
    if strata is not None:
        shape, codes = [*shape, int(strata.max()) + 1], [*codes, strata]
    cells = np.ravel_multi_index(codes, shape)
    sums = np.bincount(cells, counts, math.prod(shape)).astype(np.float64).reshape(shape)
    for axis in axes:
        sums = np.tensordot(sums, axis.conditions, axes=(0, 1))
    return sums if strata is None else np.moveaxis(sums, 0, -1)


def _within_strata(
    axes: Sequence[Axis],
    x: Floats,
    n: Floats,
    selected: Floats,
    people: Floats,
    strata: NDArray[np.intp],
) -> Floats:
    """Half the Mantel-Haenszel chi-square, which is on the scale of a log likelihood ratio."""
    sizes = np.bincount(strata, people)
    rate = np.bincount(strata, selected) / np.maximum(sizes, 1)
    spread = rate * (1 - rate) / np.maximum(sizes - 1, 1)
    shortfall = _sums(axes, people * rate[strata]) - x
    whole = _sums(axes, people * (spread * sizes)[strata])
    levels = math.prod(max(axis.conditions.shape) for axis in axes)
    if levels * len(sizes) <= _MOST_SUMS:
        variance = whole - _sums(axes, people, strata) ** 2 @ spread
    else:
        # Too many to take one by one, so each stratum is given the set's overall share.
        variance = whole * (1 - n / people.sum())
    ample = (n >= FEWEST_PEOPLE) & (people.sum() - n >= FEWEST_PEOPLE)
    candidate = ample & (shortfall > 0) & (variance > 1e-9 * whole)
    evidence = np.full(n.shape, -np.inf)
    evidence[candidate] = shortfall[candidate] ** 2 / variance[candidate] / 2
    return evidence


def _log_likelihood_ratio(x: Floats, n: Floats, all_x: float, all_n: float) -> Floats:
    def fit(x: Floats, n: Floats) -> Floats:
        return x * np.log(np.maximum(x, 1) / n) + (n - x) * np.log(np.maximum(n - x, 1) / n)

    candidate = (n >= FEWEST_PEOPLE) & (all_n - n >= FEWEST_PEOPLE) & (x * all_n < all_x * n)
    evidence = np.full(n.shape, -np.inf)
    x, n = x[candidate], n[candidate]
    # The fit of one rate for everyone is the same for every candidate, so it is left out.
    evidence[candidate] = fit(x, n) + fit(all_x - x, all_n - n)
    return evidence
