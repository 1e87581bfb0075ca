"""What each input adds to a score, against the average applicant, learned only by asking.

These are Shapley values. Where a scorer's points add up they are exact, and are each factor's
points less the average of all applicants, as in Regulation B's comment 9(b)(2)-5.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from evenhand.declines.sampling import representatives, walk, walks_for
from evenhand.declines.variants import Pool
from evenhand.scoring.reading.dataset import Indices
from evenhand.stats.intervals import Floats

logger = logging.getLogger(__name__)

_TRIED_FIRST = 12
# As a share of the spread of scores: enough for a score that is rounded.
_ADDS_UP_WITHIN = 0.02
_SUREST = 1e-12
_BEYOND_NOISE = 3.5

Scale = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Contributions:
    values: Floats
    """A row for each decline and a column for each input, in the direction of the score. A row is
    NaN if the scorer failed on too many of its variants."""
    in_log_odds: bool
    is_exact: bool
    noise: float
    """The standard deviation of one row's score between calls."""
    smallest: float
    """A contribution of this size could be rounding error or noise."""


def log_odds(chances: Floats) -> Floats:
    held = np.clip(chances, _SUREST, 1 - _SUREST)
    return np.asarray(np.log(held) - np.log1p(-held))


def most_variants(applicants: int, population: int, width: int, samples: int) -> int:
    """What `contributions` asks for if every applicant is declined and no shortcut holds."""
    checks = _TRIED_FIRST * (width + 2) + (applicants + population) * width
    return checks + applicants * walks_for(population, samples) * (width - 1)


def contributions(
    pool: Pool, declined: Indices, population: Indices, samples: int, seed: int
) -> Contributions:
    """`declined` and `population` are rows of the pool that have a score."""
    everyone = pool.in_order(np.union1d(declined, population))
    anchor = int(everyone[len(everyone) // 2])
    # The lowest and highest scores are where a knock-out rule or a cap would show.
    tried = np.unique(everyone[np.linspace(0, len(everyone) - 1, _TRIED_FIRST).astype(np.intp)])
    logger.info("Testing whether the scorer's points add up")
    points = _Points(pool, anchor, tried)
    scales: list[Scale] = [np.asarray]
    if ((pool.scores[everyone] >= 0) & (pool.scores[everyone] <= 1)).all():
        scales.append(log_odds)
    spreads = {scale: float(scale(pool.scores[everyone]).std()) or 1.0 for scale in scales}
    scale = min(scales, key=lambda scale: round(points.miss(scale) / spreads[scale], 9))
    allowed, smallest = _ADDS_UP_WITHIN * spreads[scale], 1e-6 * spreads[scale]

    twice = pool.ask(np.repeat(np.tile(tried, 2)[:, None], pool.width, axis=1)).reshape(2, -1)
    noise, own_noise = (_deviation(each(twice)) for each in (np.asarray, scale))
    if own_noise > smallest:
        smallest = _BEYOND_NOISE * own_noise * np.sqrt(2 / samples)
    else:
        noise = 0.0
    if not noise and points.miss(scale) <= allowed:
        points = _Points(pool, anchor, everyone)
        if points.miss(scale) <= allowed:
            own = points.of(declined, scale) - points.of(population, scale).mean(axis=0)
            return Contributions(own, scale is log_odds, True, noise, smallest)
    others = representatives(pool, pool.in_order(population), samples)
    own = walk(pool, declined, others, scale, np.random.default_rng(seed))
    return Contributions(own, scale is log_odds, False, noise, float(smallest))


def _deviation(twice: Floats) -> float:
    moved = twice[0] - twice[1]
    moved = moved[~np.isnan(moved)]
    return float(np.sqrt((moved**2).sum() / max(2 * len(moved), 1)))


class _Points:
    """The score of one applicant, the anchor, with each value of `rows` in place of their own."""

    def __init__(self, pool: Pool, anchor: int, rows: Indices) -> None:
        self._pool, self._anchor, self._rows = pool, anchor, rows
        holders = [rows[np.unique(codes[rows], return_index=True)[1]] for codes in pool.codes.T]
        pool.check_cost(sum(map(len, holders)))
        self._scores = []
        for at, own in enumerate(holders):
            variants = np.full((len(own), pool.width), anchor, np.int32)
            variants[:, at] = own
            by_code = np.full(pool.codes[:, at].max() + 1, np.nan)
            by_code[pool.codes[own, at]] = pool.ask(variants)
            self._scores.append(by_code)

    def of(self, rows: Indices, scale: Scale) -> Floats:
        """What each value of these rows adds to the anchor's score."""
        codes = self._pool.codes[rows].T
        scores = np.column_stack([s[c] for s, c in zip(self._scores, codes, strict=True)])
        return scale(scores) - scale(self._pool.scores[[self._anchor]])

    def miss(self, scale: Scale) -> float:
        """The most by which a row's points fail to add up to its real score."""
        real = scale(self._pool.scores[self._rows]) - scale(self._pool.scores[[self._anchor]])
        missed = np.abs(self.of(self._rows, scale).sum(axis=1) - real).max()
        return float(np.inf if np.isnan(missed) else missed)
