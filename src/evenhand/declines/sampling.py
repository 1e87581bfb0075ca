"""Shapley values by sampling, for a scorer whose points do not add up."""

import logging
from collections.abc import Callable

import numpy as np

from evenhand.declines.variants import Pool
from evenhand.scoring.reading.dataset import Indices
from evenhand.stats.intervals import Floats

logger = logging.getLogger(__name__)

_MOST_CONSIDERED, _MOST_MARKS = 4_000, 8
_STEPS_AT_A_TIME = 100_000


def walks_for(population: int, samples: int) -> int:
    """A small population is gone through whole, as often as it takes, so that all count alike."""
    return samples if population > samples else population * -(-samples // population)


def representatives(pool: Pool, population: Indices, count: int) -> Indices:
    """Applicants who together resemble everyone, in each input and in score.

    Each is the one who best makes up for what the others lack (herding). In a random sample, an
    average that was off by chance would misrank the same reason for every decline.
    """
    if len(population) <= count:
        return np.resize(population, walks_for(len(population), count))
    rows = population[:: -(-len(population) // _MOST_CONSIDERED)]
    columns = [*pool.codes.T, pool.scores]
    marks = np.column_stack([_marks(column[population], column[rows]) for column in columns])
    sizes, lacking, chosen = (marks**2).sum(axis=1), np.zeros(marks.shape[1]), []
    for _ in range(count):
        chosen.append(int((sizes - 2 * marks @ lacking).argmin()))
        lacking -= marks[chosen[-1]]
        sizes[chosen[-1]] = np.inf
    return rows[chosen]


def _marks(everyone: Floats | Indices, values: Floats | Indices) -> Floats:
    """Whether each value is above each of some quantiles, less the share of everyone who is."""
    edges = np.unique(np.quantile(everyone, np.linspace(0, 1, _MOST_MARKS + 1), method="lower"))
    return np.asarray((values[:, None] > edges) - (everyone[:, None] > edges).mean(axis=0))


def walk(
    pool: Pool,
    declined: Indices,
    others: Indices,
    scale: Callable[[Floats], Floats],
    random: np.random.Generator,
) -> Floats:
    """Turn each of `others` into each decline, an input at a time, and average what each one adds.

    Every decline gets the same orders, so people with the same values get the same reasons.
    """
    count, width = len(others), pool.width
    pool.check_cost(len(declined) * count * (width - 1))
    # An order and its reverse cancel much of each other's error.
    orders = [random.permutation(width) for _ in range(-(-count // 2))]
    order = np.array([each[::way] for each in orders for way in (1, -1)][:count])
    turn = np.argsort(order, axis=1)
    found, size = [], max(1, _STEPS_AT_A_TIME // (count * width))
    for start in range(0, len(declined), size):
        logger.info("Found the reasons for %s of %s declines", f"{start:,}", f"{len(declined):,}")
        own = declined[start : start + size]
        differs = np.take_along_axis(pool.codes[own, None] != pool.codes[others], order[None], 2)
        made = differs.cumsum(axis=2)
        is_done = made == made[:, :, -1:]
        # By decline, other applicant and step. A step that changes nothing needs no call.
        scores = np.empty((len(own), count, width + 1))
        scores[:, :, 0] = pool.scores[others]
        scores[:, :, 1:] = pool.scores[own, None, None]
        person, other, step = np.nonzero(differs & ~is_done)
        is_own = turn[other] <= step[:, None]
        scores[person, other, step + 1] = pool.ask(
            np.where(is_own, own[person, None], others[other, None])
        )
        for at in range(width):
            scores[:, :, at + 1] = np.where(
                differs[:, :, at], scores[:, :, at + 1], scores[:, :, at]
            )
        gains = np.take_along_axis(np.diff(scale(scores), axis=2), turn[None], 2)
        is_whole = ~np.isnan(gains).any(axis=2, keepdims=True)
        walks = is_whole.sum(axis=1)
        means = np.where(is_whole, gains, 0).sum(axis=1) / np.maximum(walks, 1)
        found.append(np.where(2 * walks > count, means, np.nan))
    return np.vstack(found)
