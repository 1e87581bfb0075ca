"""Moving the features that depend on a group, as if each person had been in the other one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, quoted
from evenhand.scoring.encoder import Feature
from evenhand.stats.intervals import Floats

Indices = NDArray[np.intp]

FEWEST = 5


def moved(
    feature: Feature,
    codes: Floats,
    values: NDArray[Any],
    sides: tuple[Indices, Indices],
    random: np.random.Generator,
) -> NDArray[Any]:
    """`values` after each side takes on the other's distribution. A blank stays blank.

    `codes` are the same values as a model reads them. Every new value is someone's real one.
    """
    one, other = (side[~np.isnan(codes[side])] for side in sides)
    if min(len(one), len(other)) < FEWEST:
        raise DataError(
            f"Moving {quoted(feature.column)} needs at least {FEWEST} people with a value in each "
            f"of the two groups, and they have {len(one):,} and {len(other):,}. Add rows."
        )
    match = _same_rank if feature.kind == "number" else _fewest_changes
    result = values.copy()
    for source, target in ((one, other), (other, one)):
        donors = target[match(codes[source], codes[target], random)]
        differs = codes[donors] != codes[source]
        result[source[differs]] = values[donors[differs]]
    return result


def traded(codes: Floats, values: NDArray[Any], sides: Sequence[Indices]) -> NDArray[Any]:
    """`values` after each person takes that of the one before on their side. Blanks stay."""
    result = values.copy()
    for side in sides:
        known = side[~np.isnan(codes[side])]
        result[known] = values[np.roll(known, 1)]
    return result


def sampling_errors(
    own: Floats, after_trade: Floats, repeats: Floats, sides: Sequence[NDArray[np.bool_]]
) -> list[tuple[float, float]]:
    """What each side's chance mix of the moved values adds to the variance of a mean shift.

    A move copies that mix into every pair alike, so the pairs cannot show it. A trade within the
    side changes nothing else, and so does. `repeats` are the changes from merely asking twice.
    """
    errors = []
    for side in sides:
        changes = (after_trade - own)[side]
        if np.isnan(changes).all():
            # The whole score varies at least as much as the part that the moved values make.
            changes = own[side] - np.roll(own[side], 1)
        spread = max(_mean_square(changes) - _mean_square(repeats), 0.0) / 2
        people, seen = (int((~np.isnan(each)).sum()) for each in (own[side], changes))
        # Neighboring trades share a person, which leaves about two thirds of the freedom.
        errors.append((spread / max(people, 1), max(2 * seen / 3, 1.0)))
    return errors


def _mean_square(values: Floats) -> float:
    known = values[~np.isnan(values)]
    return float(known @ known) / max(len(known), 1)


def _same_rank(source: Floats, target: Floats, random: np.random.Generator) -> Indices:
    ranks = np.argsort(np.lexsort([random.random(len(source)), source]))
    places = ((ranks + 0.5) * len(target) / len(source)).astype(np.intp)
    return np.argsort(target, kind="stable")[places]


def _fewest_changes(source: Floats, target: Floats, random: np.random.Generator) -> Indices:
    """Only a category's surplus moves, and it goes to the categories that fall short."""
    own, theirs = source.astype(np.intp), target.astype(np.intp)
    size = max(own.max(), theirs.max()) + 1
    have, want = (np.bincount(side, minlength=size) / len(side) for side in (own, theirs))
    short = np.maximum(want - have, 0)
    leaving = random.random(len(own)) * have[own] >= want[own]
    if short.sum():
        own[leaving] = random.choice(size, int(leaving.sum()), p=short / short.sum())
    holders = np.zeros(size, np.intp)
    holders[theirs] = np.arange(len(theirs))
    return holders[own]
