"""What the scores themselves show: each group's mean, AUC and outcomes at equal scores."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.fairness.counting.cube import Cube, Population
from evenhand.fairness.counting.strata import Layers
from evenhand.fairness.counting.tally import Grouping
from evenhand.fairness.records import ScoreBand, Scores
from evenhand.people.values.roles import NO, YES
from evenhand.results import Estimate
from evenhand.stats.intervals import Floats
from evenhand.stats.scores import Moments, auc, score_gap
from evenhand.tables.table import LogSteps

BANDS = 10
_FEW_SCORES = 20
# Up to this many people the steps are too fine to merge two scores; beyond it they are under 1%
# of a score's distance from the cutoff.
_EXACT_UP_TO, _FINE_STEPS, _COARSE_STEPS = 200_000, 2**30, 128


def count_scores(population: Population, cube: Cube) -> Cube:
    """A second count, by score. Steps spread out from the cutoff, so no outlier can crowd them."""
    column, center = cube.rule.column, cube.rule.cutoff or 0.0
    steps = _FINE_STEPS if cube.people.sum() <= _EXACT_UP_TO else _COARSE_STEPS
    extra = [] if cube.outcome is None else [LogSteps(column, center, steps)]
    return population.count(extra, summarize=column, center=center)


@dataclass(frozen=True)
class ScoreCounts:
    """A table's groups by score. `layers` has good outcomes by score band and group."""

    moments: list[Moments]
    aucs: list[Estimate]
    bands: list[tuple[ScoreBand, ...]]
    layers: Layers | None
    limits: list[tuple[float, float]]

    def of_group(self, at: int, reference: int) -> Scores:
        gap = score_gap(self.moments[at], self.moments[reference])
        standardized = Estimate.undefined("the two groups are too small, or have one score")
        if at == reference:
            gap, standardized = None, Estimate(0.0, 0.0, 0.0)
        elif gap:
            standardized = Estimate(_settled(gap.d), _settled(gap.low), _settled(gap.high))
        return Scores(
            mean=_settled(self.moments[at].mean),
            standardized_gap=standardized,
            hedges_g=_settled(gap.hedges_g) if gap else None,
            welch_p_value=_settled(gap.welch_p, 6) if gap else None,
            auc=self.aucs[at],
            calibration=self.bands[at],
        )


def score_counts(cube: Cube, grouping: Grouping, lower_is_better: bool) -> ScoreCounts:
    assert cube.summary is not None
    groups, center = len(grouping.members), cube.rule.cutoff or 0.0
    people = cube.people.astype(np.float64)
    distance = np.nan_to_num(cube.summary.mean)
    n, total, squares = (
        np.bincount(grouping.codes, people * values, groups + 1)[:-1]
        for values in (1.0, distance, np.nan_to_num(cube.summary.mean_square))
    )
    spread = squares - total**2 / n
    spread[spread <= 1e-12 * squares] = 0
    moments = list(map(Moments, n.tolist(), (center + total / n).tolist(), spread.tolist()))

    known = cube.people * (False if cube.outcome is None else cube.outcome >= NO)
    if not known[grouping.codes < groups].any():
        no_auc = Estimate.undefined("there is no outcome to rank against")
        return ScoreCounts(moments, [no_auc] * groups, [()] * groups, None, [])

    good = known * (cube.outcome == YES)
    rank, lows, highs = _ranks(cube, known > 0)
    by_rank = Layers.of(rank, grouping, good, known)
    band_of_rank = _bands(np.bincount(rank, known))
    layers = Layers.of(band_of_rank[rank], grouping, good, known, cube.clusters)
    limits = [
        (float(lows[band_of_rank == band].min()), float(highs[band_of_rank == band].max()))
        for band in range(band_of_rank[-1] + 1)
    ]
    sums = np.zeros((len(limits), groups + 1))
    np.add.at(sums, (band_of_rank[rank], grouping.codes), known * distance)
    means = center + sums[layers.stratum, layers.group] / layers.n
    aucs = _aucs(by_rank, lower_is_better)
    return ScoreCounts(moments, aucs, _score_bands(layers, limits, means), layers, limits)


def _ranks(cube: Cube, used: NDArray[np.bool_]) -> tuple[NDArray[np.intp], Floats, Floats]:
    """Number the occupied steps from the lowest score up, with each one's least and greatest."""
    assert cube.summary is not None
    steps, step = np.unique(cube.extra[0].codes[used], return_inverse=True)
    lows, highs = np.full(len(steps), np.inf), np.full(len(steps), -np.inf)
    np.minimum.at(lows, step, cube.summary.low[used])
    np.maximum.at(highs, step, cube.summary.high[used])
    order = np.argsort(lows)
    rank = np.zeros(len(used), np.intp)
    rank[used] = np.argsort(order)[step]
    return rank, lows[order], highs[order]


def _bands(people: NDArray[np.intp] | Floats) -> NDArray[np.intp]:
    """Tenths of the people, or each score by itself on a short scale."""
    if len(people) <= _FEW_SCORES:
        return np.arange(len(people))
    middles = (np.cumsum(people) - people / 2) / people.sum()
    return np.unique((middles * BANDS).astype(np.intp), return_inverse=True)[1]


def _aucs(by_rank: Layers, lower_is_better: bool) -> list[Estimate]:
    order = np.argsort(by_rank.group, kind="stable")
    ends = np.cumsum(np.bincount(by_rank.group, minlength=by_rank.groups))
    aucs = []
    for own in np.split(order, ends[:-1]):
        worst_first = own[::-1] if lower_is_better else own
        good = by_rank.x[worst_first]
        found = auc(good, by_rank.n[worst_first] - good)
        aucs.append(
            Estimate(*found) if found else Estimate.undefined("the group lacks one kind of outcome")
        )
    return aucs


def _score_bands(
    layers: Layers, limits: list[tuple[float, float]], means: Floats
) -> list[tuple[ScoreBand, ...]]:
    bands: list[list[ScoreBand]] = [[] for _ in range(layers.groups)]
    for at, rate in enumerate(layers.entries.rates("the band is empty")):
        low, high = limits[layers.stratum[at]]
        mean = low if low == high else _settled(means[at])
        band = ScoreBand(low, high, mean, int(layers.n[at]), int(layers.x[at]), rate)
        bands[layers.group[at]].append(band)
    return [tuple(own) for own in bands]


def _settled(value: float, digits: int = 8) -> float:
    """Drop the last digits, which depend on the order in which an engine adds the scores."""
    return float(f"{value:.{digits}g}")
