"""Finding the month in which a scorer began to weigh a feature differently.

A model fitted across such a change averages before and after. Its fit looks no worse than when it
was made, and yet its reasons are true of neither time.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray
from pydantic_core import from_json
from scipy.special import expit

from evenhand.attribution.reference.features import matrix, owners
from evenhand.attribution.reference.model import attribute
from evenhand.review.judging import Judge
from evenhand.review.queue import doubts
from evenhand.review.queue.decisions import Filter
from evenhand.review.store import tallies
from evenhand.review.store.database import Database
from evenhand.review.store.schema import decisions
from evenhand.stats.intervals import Floats

_MOST_SAMPLED, _FEWEST_EACH_SIDE, _FEWEST_WITH_A_VALUE = 6_000, 100, 20
# Every month and every weight is tried, so it takes many standard errors.
_STANDARD_ERRORS = 5
_SMALLEST = 0.1
"""In standard deviations of the result, for one of the feature."""


@dataclass(frozen=True)
class Shift:
    since: date
    column: str

    def warning(self, hidden: Sequence[str]) -> str:
        what = "a feature" if self.column in hidden else self.column
        return (
            f"The scorer seems to have changed in {self.since:%B %Y}: since then it weighs {what} "
            "differently. Reasons and flags from then on may be far off, and people who were "
            f"harmed may be missing from the queue, until an admin retrains from {self.since}."
        )


def find(database: Database, judge: Judge) -> Shift | None:
    """The clearest change in the time that this version is meant for."""
    total = tallies.total(database, judge.scorer)
    if total < 2 * _FEWEST_EACH_SIDE:
        return None
    # Odd, since two scorers that post in turn each get every other number.
    step = math.ceil(total / _MOST_SAMPLED) | 1
    return _find(database, judge, step, round(200 * math.log(total)))


@lru_cache(maxsize=64)
def _find(database: Database, judge: Judge, step: int, _size: int) -> Shift | None:
    """`_size` makes it look again when the number of decisions has moved by half a percent."""
    c, model = decisions.c, judge.model
    query = sa.select(c.decided_at, c.result, c.features).where(
        c.scorer == judge.scorer, c.number % step == 0, ~doubts.IN_DOUBT
    )
    with database.reading() as connection:
        rows = connection.execute(query.where(*Filter(since=judge.since).conditions())).all()
    values = judge.explainer.values([from_json(row.features) for row in rows])
    usable = np.flatnonzero(judge.explainer.usable(values))
    if len(usable) < 2 * _FEWEST_EACH_SIDE:
        return None
    output = attribute(model, values).output[usable]
    results = np.array([row.result for row in rows])[usable]
    errors = results - (np.clip(output, *model.limits) if judge.spec.score else expit(output))
    months = np.array([row.decided_at.date() for row in rows], "datetime64[M]")[usable]
    owner = owners(model.features)
    is_weighed = owner < len(model.features)
    terms = matrix(model.features, values, usable)[:, is_weighed]
    if found := clearest_change(terms, errors, months, _SMALLEST * results.std()):
        return Shift(found[0], model.features[owner[is_weighed][found[1]]].column)
    return None


def clearest_change(
    terms: Floats, errors: Floats, months: NDArray[np.datetime64], smallest: float
) -> tuple[date, int] | None:
    """The month, and the term whose slope differs most surely before and from it."""
    found, clearest = None, float(_STANDARD_ERRORS)
    for month in np.unique(months)[1:]:
        after = months >= month
        if min(after.sum(), (~after).sum()) < _FEWEST_EACH_SIDE:
            continue
        (old, old_var), (new, new_var) = (_slopes(terms[s], errors[s]) for s in (~after, after))
        is_large = np.abs(new - old) * terms.std(axis=0) > smallest
        clarity = is_large * np.abs(new - old) / np.sqrt(old_var + new_var + 1e-30)
        if clarity.max() > clearest:
            found, clearest = (month.item(), int(clarity.argmax())), clarity.max()
    return found


def _slopes(terms: Floats, errors: Floats) -> tuple[Floats, Floats]:
    """How the model's error goes with each term alone, and that slope's robust variance."""
    x, y = terms - terms.mean(axis=0), (errors - errors.mean())[:, None]
    is_known = (terms != np.median(terms, axis=0)).sum(axis=0) >= _FEWEST_WITH_A_VALUE
    squares = np.where(is_known, (x**2).sum(axis=0), 1)
    slopes = (x * y).sum(axis=0) / squares
    variances = ((x * (y - slopes * x)) ** 2).sum(axis=0) / squares**2
    return slopes, np.where(is_known, variances, np.inf)
