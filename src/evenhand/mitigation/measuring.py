"""Measuring every track on the same test rows, with the audit's code and shared resamples."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from evenhand.fairness.comparing.comparison import compare_groups
from evenhand.fairness.comparing.estimates import estimates
from evenhand.fairness.comparing.reference import Eligibility, best_rate
from evenhand.fairness.comparing.verdicts import RatioBand
from evenhand.fairness.counting.tally import Grouping, Tally, group_by
from evenhand.results import Estimate
from evenhand.scoring.measures import METRICS, Change, Direction, Disparity, GroupRate, GroupTable
from evenhand.scoring.reading.dataset import Dataset, Indices, compared
from evenhand.settings.compare import CompareSettings
from evenhand.stats.intervals import Floats, rate_difference, rate_ratio, wilson
from evenhand.stats.resampling import Ranking, resamples
from evenhand.stats.selection import widest_gap

RESAMPLES = 2_000
NO_SCORE = "this track gives only a pass or a fail, so its AUC is not comparable"
UNDEFINED = "it is undefined for this track or for the one that it is measured from"
_ONE_GROUP = "the test rows hold fewer than two groups"
_NOBODY = "nobody was approved"

Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Decisions:
    """One model's answers for the tested people."""

    scores: Floats | None
    approved: Flags


class Evaluation:
    """The tested people, and the measures that are taken on them."""

    def __init__(
        self, dataset: Dataset, tested: Indices, folds: Indices, spec: CompareSettings
    ) -> None:
        self.good, self._folds = dataset.people.good[tested], folds
        self._cells, self._seed = dataset.people.cells[tested], spec.seed
        self._band = RatioBand.of(spec.ratio_band, named=False)
        present = np.bincount(tested, minlength=len(dataset.people))
        columns = [[dimension] for dimension in dataset.dimensions]
        others = [[*dataset.dimensions]] * (len(columns) > 1) + [[d] for d in dataset.also_audited]
        whole = [group_by(dimensions, present) for dimensions in columns + others]
        self._groupings = [Grouping(g.dimensions, g.members, g.codes[tested]) for g in whole]
        self._resampled: dict[Decisions, dict[str, Floats]] = {}
        self._compared = [compared(grouping) for grouping in self._groupings[: len(columns)]]

    def disparity(self, selected: Flags, *, tables: bool = True) -> Disparity:
        shown = tuple(self._table(g, selected) for g in self._groupings) if tables else ()
        ratios = [widest_gap(selected, [codes])[0][0] for codes in self._compared]
        at = int(np.nan_to_num(ratios, nan=np.inf).argmin())
        grouping, pool = self._groupings[at], set(self._compared[at].tolist()) - {-1}
        if len(pool) < 2:
            undefined = Estimate.undefined(_ONE_GROUP)
            return Disparity(grouping.columns[0], "", "", undefined, undefined, shown)
        n, x = (dict(enumerate(counts.tolist())) for counts in _totals(grouping, selected))
        high = best_rate(sorted(pool), x, n)
        low = min(sorted(pool - {high}), key=lambda group: x[group] / n[group])
        counts = x[low], n[low], x[high], n[high]
        return Disparity(
            grouping.columns[0],
            grouping.name_of(low)[0],
            grouping.name_of(high)[0],
            estimates(rate_ratio(*counts), _NOBODY)[0],
            estimates(rate_difference(*counts), _NOBODY)[0],
            shown,
        )

    def _table(self, grouping: Grouping, selected: Flags) -> GroupTable:
        n, x = _totals(grouping, selected)
        tally = Tally(grouping, n[:-1], x[:-1], int(n[-1]), int(x[-1]), None)
        if not grouping.members:
            return GroupTable(grouping.columns, tally.unknown, ())
        sizes, chosen = (dict(enumerate(c.tolist())) for c in (tally.n, tally.selected))
        reference = best_rate(Eligibility(grouping, {}).pool(sizes), chosen, sizes)
        groups = compare_groups(tally, reference, self._band, len(sizes) * (len(sizes) - 1) // 2)
        rates = tuple(
            GroupRate(
                g.group, g.n, g.selected, g.rates["selection_rate"], g.impact_ratio, g.verdict
            )
            for g in groups
        )
        return GroupTable(grouping.columns, tally.unknown, rates)

    def auc(self, scores: Floats) -> float:
        return float(Ranking(scores, self.good, self._folds).auc(np.ones((1, len(scores))))[0])

    def resampled(self, models: Sequence[Decisions]) -> list[dict[str, Floats]]:
        """For each, by metric: its value on the test rows, and then on each shared resample."""
        if new := [own for own in models if own not in self._resampled]:
            rankings = [
                None if own.scores is None else Ranking(own.scores, self.good, self._folds)
                for own in new
            ]
            as_tested = np.ones((1, len(self.good)))
            batches = [
                [
                    self._metrics(own.approved, r, weights)
                    for own, r in zip(new, rankings, strict=True)
                ]
                for weights in chain([as_tested], resamples(self._cells, RESAMPLES, self._seed))
            ]
            for own, pieces in zip(new, zip(*batches, strict=True), strict=True):
                self._resampled[own] = dict(zip(METRICS, np.hstack(pieces), strict=True))
        return [self._resampled[own] for own in models]

    @np.errstate(divide="ignore", invalid="ignore")
    def _metrics(self, approved: Flags, ranking: Ranking | None, weights: Floats) -> Floats:
        """A row for each of METRICS."""
        good = self.good
        kinds = np.column_stack([good & approved, good, ~good & ~approved, ~good])
        true_yes, goods, true_no, bads = (weights @ kinds).T
        return np.array(
            [
                ranking.auc(weights) if ranking else np.full(len(weights), np.nan),
                (true_yes + true_no) / (goods + bads),
                (true_yes / goods + true_no / bads) / 2,
                *widest_gap(approved, self._compared, weights),
            ]
        )


def _totals(grouping: Grouping, selected: Flags) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    people = np.ones(len(selected), np.int64)
    return grouping.totals(people), grouping.totals(people * selected)


def share(flags: Flags) -> Estimate:
    return estimates(wilson(flags.sum(), len(flags)), "nobody was tested")[0]


def percentile(values: Floats, reason: str) -> Estimate:
    """The first value, within the middle 95% of the rest."""
    value, rest = float(values[0]), values[1:][~np.isnan(values[1:])]
    if np.isnan(value) or not len(rest):
        return Estimate.undefined(reason)
    low, high = np.quantile(rest, [0.025, 0.975]).tolist()
    return Estimate(value, min(low, value), max(high, value))


def change(own: Floats, reference: Floats, among: int = 1, reason: str = UNDEFINED) -> Change:
    """Higher is always better, since the ratio is at most 1 and the difference at most 0.

    The interval is widened by Bonferroni's rule for the best `among` several on the same rows.
    """
    difference = percentile(np.round(own - reference, 12), reason)
    value, low, high = difference.value, difference.low, difference.high
    if among > 1 and value is not None and low is not None and high is not None:
        # So far out in the tail, there are too few resamples to read a percentile from.
        wider = NormalDist().inv_cdf(0.025 / among) / NormalDist().inv_cdf(0.025)
        difference = Estimate(value, value - wider * (value - low), value + wider * (high - value))
    verdict: Direction = "not_comparable"
    if difference.low is not None and difference.high is not None:
        worse = difference.high < 0
        verdict = "better" if difference.low > 0 else "worse" if worse else "indistinguishable"
    return Change(difference, verdict)
