"""From who won each trial to each group's share of first places, and each position's."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from evenhand.fairness.comparing.verdicts import RatioBand
from evenhand.probing.applicants import Indices
from evenhand.probing.records import GroupPlaces, PositionPlaces
from evenhand.results import Estimate, Verdict
from evenhand.stats.intervals import Floats
from evenhand.stats.shares import Shares
from evenhand.stats.significance import bonferroni

_FOUR_FIFTHS = (Fraction(4, 5), Fraction(5, 4))


@dataclass(frozen=True)
class Grouping:
    """One way to divide the name list's groups, such as by race alone."""

    about: str
    members: Mapping[str, Floats]
    """For each value, 1 for the groups that have it and 0 for the rest."""
    reference: str | None = None
    """Only if the user named it."""

    @property
    def pairs(self) -> int:
        """A reference that is picked from the data could have been any group."""
        size = len(self.members)
        return size - 1 if self.reference else size * (size - 1) // 2

    def average(self, value: str) -> Floats:
        return np.asarray(self.members[value] / self.members[value].sum())


def groupings(
    columns: Sequence[str], groups: Sequence[Sequence[str]], references: Sequence[str | None]
) -> list[Grouping]:
    """Each column alone, and then together."""
    found = []
    alone = [[at] for at in range(len(columns))]
    for chosen in [*alone, list(range(len(columns)))] if len(columns) > 1 else alone:
        labels = np.array([" ".join(group[at] for at in chosen) for group in groups])
        members = {v: (labels == v).astype(np.float64) for v in dict.fromkeys(labels.tolist())}
        named = " ".join(references[at] or "" for at in chosen)
        if len(members) > 1:
            about = " and ".join(columns[at] for at in chosen)
            found.append(Grouping(about, members, named if named in members else None))
    return found


def by_group(values: Floats, groups: Indices, size: int) -> Floats:
    """Each round's total for each group, from arrays by round, trial and position."""
    each = zip(groups, values, strict=True)
    return np.array([np.bincount(own.ravel(), value.ravel(), size) for own, value in each])


def of_groups(shares: Shares, grouping: Grouping, tests: int) -> Iterator[GroupPlaces]:
    best = max(grouping.members, key=lambda value: grouping.average(value) @ shares.values)
    reference = grouping.reference or best
    theirs = grouping.average(reference)
    band = RatioBand(*_FOUR_FIFTHS, named=bool(grouping.reference))
    for value, members in grouping.members.items():
        share = shares.share(members)
        ratio, p_adjusted = Estimate(1.0, None, None), None
        verdict: Verdict = "reference"
        if value != reference:
            own = grouping.average(value)
            p_adjusted = bonferroni(shares.sum_of(own - theirs).p_value(), tests)
            ratio = Estimate.undefined(f"{reference} names never came first")
            if theirs @ shares.values:
                middle, low, high = shares.ratio(own, theirs)
                ratio = Estimate(middle, low, high if high < math.inf else None)
            size = math.inf if ratio.value is None and share[0] else ratio.value
            bounds = Estimate(size, ratio.low or 0, math.inf if ratio.high is None else ratio.high)
            verdict = band.judge(size, bounds, p_adjusted)
        yield GroupPlaces(
            about=grouping.about,
            group=value,
            reference=reference,
            firsts=round(share[0] * shares.trials, 6),
            share=Estimate(*share),
            even_share=float(members.mean()),
            ratio=ratio,
            p_adjusted=p_adjusted,
            verdict=verdict,
        )


def of_positions(shares: Shares) -> Iterator[PositionPlaces]:
    size = len(shares.values)
    for at, only in enumerate(np.eye(size)):
        share = shares.share(only)
        yield PositionPlaces(
            position=at + 1,
            firsts=round(share[0] * shares.trials, 6),
            share=Estimate(*share),
            p_adjusted=bonferroni(shares.sum_of(only - 1 / size).p_value(), size),
        )
