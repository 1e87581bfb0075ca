"""What a table shows beside its comparisons: the expected, the unknown and the empty."""

import math
from collections import Counter
from itertools import product

import numpy as np

from evenhand.fairness.comparing.comparison import empty_group
from evenhand.fairness.comparing.shares import Shares
from evenhand.fairness.counting.cube import Cube
from evenhand.fairness.counting.tally import Grouping, Tally
from evenhand.fairness.records import GroupResult
from evenhand.people.values.labels import BLANK, label_key, tidy
from evenhand.results import Estimate
from evenhand.stats.intervals import as_floats

MOST_EMPTY_SHOWN = 100


def expected_selections(cube: Cube, grouping: Grouping, strata: Grouping | None) -> list[float]:
    """Each group's selections if everyone in a stratum, known or not, had the same chance."""
    stratum = strata.codes if strata else np.zeros_like(grouping.codes)
    selected, n = (np.bincount(stratum, p) for p in (cube.people * cube.selected, cube.people))
    chances = (selected / np.maximum(n, 1))[stratum]
    # Rounding drops the digits that depend on the order of the cells.
    return [float(f"{e:.10g}") for e in np.bincount(grouping.codes, cube.people * chances)]


def unknown_rate(tally: Tally) -> Estimate:
    x, n = as_floats([*tally.selected, tally.unknown_selected], [*tally.n, tally.unknown])
    everyone = Shares(x, n, tally.selection.clustering)
    return everyone.rates_of(np.array([len(tally.n)]), "everyone's group is known")[0]


def unknown_answers(tally: Tally) -> dict[str, int] | None:
    """Declining to answer is not the same as never being asked, so the two are counted apart."""
    first, *others = tally.grouping.dimensions
    names: dict[str, str] = {}
    answers: Counter[str] = Counter()
    for merge in first.labels.merges:
        for spelling, people in merge.spellings.items() if merge.label is None else ():
            answers[names.setdefault(label_key(spelling), tidy(spelling) or BLANK)] += people
    # The spellings were counted over everyone, so they do not describe a step or a period.
    whole = answers and not others and answers.total() == tally.unknown
    return dict(answers.most_common()) if whole else None


def with_empty_groups(
    groups: tuple[GroupResult, ...], grouping: Grouping
) -> tuple[GroupResult, ...]:
    """An intersection's groups, and the combinations that nobody holds unless they are many."""
    labels = [dict.fromkeys(column) for column in zip(*(g.group for g in groups), strict=True)]
    if not 0 < math.prod(map(len, labels)) - len(groups) <= MOST_EMPTY_SHOWN:
        return groups
    held, rates = {group.group: group for group in groups}, list(groups[0].rates)
    in_order = [
        [name for name in dimension.labels.names if name in used]
        for dimension, used in zip(grouping.dimensions, labels, strict=True)
    ]
    return tuple(held.get(name) or empty_group(name, rates) for name in product(*in_order))
