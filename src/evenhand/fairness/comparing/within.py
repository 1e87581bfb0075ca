"""The strata one by one. When they disagree, each is audited against its own reference."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from evenhand.fairness.comparing.comparison import (
    NOBODY_SELECTED,
    NOBODY_TURNED_DOWN,
    verdict_of_reference,
    without_error,
)
from evenhand.fairness.comparing.reference import Eligibility, best_rate
from evenhand.fairness.comparing.verdicts import ALPHA, Pair, RatioBand, is_significant
from evenhand.fairness.counting.clusters import TOO_FEW_CLUSTERS
from evenhand.fairness.counting.strata import Layers
from evenhand.fairness.counting.tally import Grouping
from evenhand.fairness.records import GroupResult, Strata, Stratum, StratumGroup
from evenhand.stats.intervals import Z95, ratio_score
from evenhand.stats.multiplicity import pairs_to_count_within
from evenhand.stats.significance import Exact, bonferroni

LISTED = 100
# An exact test finds no gap that is under this many standard deviations.
_WORTH_TESTING = 1.5
_WORTH_TESTING_AMONG_MANY = 2.5
_ALONE = "nobody of the reference group is in this stratum"
_ONLY_HERE = "the strata agree, and over all of them this gap is not adverse"


@dataclass(frozen=True)
class Within:
    layers: Layers
    strata: Grouping
    grouping: Grouping
    eligibility: Eligibility
    band: RatioBand

    def describe(
        self, groups: tuple[GroupResult, ...], reference: int, disagree: bool, steps: int
    ) -> Strata:
        layers, shared = self.layers, self.layers.shared
        sizes = np.bincount(layers.stratum, layers.n)
        comparable = np.bincount(layers.stratum, shared) > 0
        largest = np.lexsort((-sizes, ~comparable))[: min(LISTED, np.count_nonzero(sizes))]
        tests = steps * pairs_to_count_within(layers.stratum, layers.x, layers.n, ALPHA / steps)
        if disagree:
            listed, unsettled = self._judged(largest, tests)
        else:
            own = layers.group == reference
            references = np.full(len(sizes), -1)
            references[layers.stratum[own]] = np.flatnonzero(own)
            listed, unsettled = self._strata(np.sort(largest), references, tests, groups), 0
        return Strata(
            columns=self.strata.columns,
            count=int(np.count_nonzero(sizes)),
            nobody_to_compare=int(layers.n[~shared].sum()),
            disagree=disagree,
            inconclusive=unsettled,
            listed=tuple(listed),
        )

    @np.errstate(divide="ignore", invalid="ignore")
    def _judged(self, largest: NDArray[np.intp], tests: int) -> tuple[list[Stratum], int]:
        layers, references = self.layers, self._own_references()
        against, x = references[layers.stratum], layers.counting(self.band.focus).x
        counts = x, layers.n, x[against], layers.n[against]
        bar = _WORTH_TESTING_AMONG_MANY if tests > LISTED else _WORTH_TESTING
        suspect = layers.stratum[np.abs(ratio_score(*counts, 1.0)) > bar]
        tested = np.union1d(largest, suspect)
        judged = self._strata(tested, references, tests)

        untested = ~np.isin(layers.stratum, tested) & (against != np.arange(len(against)))
        margin = ratio_score(*counts, float(self.band.limit(1))) * (
            1 if self.band.is_floor(1) else -1
        )
        doubtful = (margin < Z95) & (x + x[against] > 0)
        unsettled = int((untested & doubtful).sum()) + sum(
            group.verdict == "inconclusive" for stratum in judged for group in stratum.groups
        )
        listed = [
            stratum
            for stratum, is_large in zip(judged, np.isin(tested, largest), strict=True)
            if is_large or any(is_significant(group.p_adjusted) for group in stratum.groups)
        ]
        return sorted(listed, key=_strongest_first), unsettled

    def _own_references(self) -> NDArray[np.intp]:
        """For each stratum, the entry of its reference."""
        layers = self.layers
        groups, x, n = (a.astype(np.int64).tolist() for a in (layers.group, layers.x, layers.n))
        references = np.full(layers.stratum[-1] + 1, -1)
        present, starts = np.unique(layers.stratum, return_index=True)
        for stratum, start, end in zip(present, starts, [*starts[1:], len(groups)], strict=True):
            members = groups[start:end]
            sizes = dict(zip(members, n[start:end], strict=True))
            selected = dict(zip(members, x[start:end], strict=True))
            best = best_rate(self.eligibility.pool(sizes), selected, sizes)
            references[stratum] = start + members.index(best)
        return references

    def _strata(
        self,
        wanted: NDArray[np.intp],
        references: NDArray[np.intp],
        tests: int,
        overall: tuple[GroupResult, ...] | None = None,
    ) -> list[Stratum]:
        """The wanted strata. Where they agree, `overall` has the verdicts over all of them."""
        layers, names = self.layers, self.grouping.names
        entries = np.flatnonzero(np.isin(layers.stratum, wanted))
        against = references[layers.stratum[entries]]
        pairs = layers.entries.pairs(entries, against)
        rates = layers.entries.rates_of(entries, "the group is empty")
        ratios, denials = pairs.ratios(NOBODY_SELECTED), pairs.opposite.ratios(NOBODY_TURNED_DOWN)

        members: dict[int, list[StratumGroup]] = {int(stratum): [] for stratum in wanted}
        for at, (entry, exact) in enumerate(zip(entries, pairs.tests(), strict=True)):
            pair, own = pairs[at], layers.group[entry]
            group = StratumGroup(
                names[own], pair.n1, pair.x1, rates[at], ratios[at], denial_ratio=denials[at]
            )
            if entry == against[at]:
                ratio, denial = without_error(ratios[at]), without_error(denials[at])
                group = replace(group, impact_ratio=ratio, denial_ratio=denial, verdict="reference")
            else:
                named = self.eligibility.is_named(int(layers.group[against[at]]))
                group = _tested(group, pair, exact, replace(self.band, named=named), tests)
            if overall:
                group = _no_worse_than(group, overall[own])
            members[int(layers.stratum[entry])].append(group)
        return [_stratum(self.strata.name_of(at), groups) for at, groups in members.items()]


def _tested(
    group: StratumGroup, pair: Pair, exact: Exact | None, band: RatioBand, tests: int
) -> StratumGroup:
    if exact is None or not pair.n2:
        why = TOO_FEW_CLUSTERS if pair.n2 else _ALONE
        return replace(group, verdict="not_assessable", reason=why)
    p_adjusted, bounds = bonferroni(exact.p_value, tests), group.ratio(band.focus)
    ratio = pair.counting(band.focus).ratio_or_infinity
    verdict, favored = band.judge_group(ratio, bounds, p_adjusted)
    reason = bounds.reason if verdict == "not_assessable" else None
    return replace(group, p_adjusted=p_adjusted, verdict=verdict, favored=favored, reason=reason)


def _no_worse_than(group: StratumGroup, overall: GroupResult) -> StratumGroup:
    """Strata that agree may show where a gap lies, but get no second chance to find one."""
    alone = overall.verdict != "adverse" if group.verdict == "adverse" else False
    if alone or (group.favored and not overall.favored):
        return replace(group, verdict="inconclusive", favored=None, reason=_ONLY_HERE)
    return group


def _stratum(name: tuple[str, ...], groups: list[StratumGroup]) -> Stratum:
    reference = next((group.group for group in groups if group.verdict == "reference"), None)
    verdict = verdict_of_reference(groups)
    judged = (replace(g, verdict=verdict) if g.group == reference else g for g in groups)
    return Stratum(name, reference, tuple(judged))


def _strongest_first(stratum: Stratum) -> float:
    adverse = [g.p_adjusted for g in stratum.groups if g.verdict == "adverse" or g.favored]
    return min((p for p in adverse if p is not None), default=1)
