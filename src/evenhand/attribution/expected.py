"""How many pass-or-fail decisions proxies are expected to have changed, and how sure that is.

A proxy that lowers everyone's chance from 45% to 33% changes nobody's likeliest decision, and
still costs 12 people in 100 theirs. Adding up each person's chance of a change counts them.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_expit

from evenhand.attribution.decisions import Decisions
from evenhand.attribution.reference.features import matrix
from evenhand.attribution.reference.model import ReferenceModel, Uncertainty, attribute
from evenhand.attribution.reference.trees import Tests, passing
from evenhand.results import Estimate
from evenhand.stats.intervals import Floats
from evenhand.stats.regression import Basis

Index = NDArray[np.intp]

_DRAWS, _MOST_PEOPLE = 1_000, 2_000
_MOST_BOXES = 24
# These keep the error finite where everyone of some kind got the same decision.
_RIDGE, _BOX_RIDGE = 1e-2, 1.0
# Further from zero than this many standard errors, the sign of a person's effect is known.
_SURE = 3.0
_NO_INTERVAL = "the saved model does not hold its uncertainty; fit it again for an interval"


def with_uncertainty(
    model: ReferenceModel, values: Sequence[Floats], rows: Index
) -> ReferenceModel:
    """A model of log-odds, with the error that comes of fitting it to these rows."""
    own = [each[rows] for each in values]
    boxes, chance = _proxy_boxes(model), expit(attribute(model, own).output)
    columns = _columns(matrix(model.features, own, slice(None)), boxes)
    basis = Basis.of(columns)
    design, back = basis.design(columns), basis.to_columns
    of_boxes = back[len(back) - len(boxes) :]
    information = (design.T * (chance * (1 - chance))) @ design
    information += _RIDGE * np.eye(len(information)) + _BOX_RIDGE * of_boxes.T @ of_boxes
    root = back @ np.linalg.inv(np.linalg.cholesky(information)).T
    return replace(model, uncertainty=Uncertainty(boxes, tuple(map(tuple, root.tolist()))))


def _proxy_boxes(model: ReferenceModel) -> tuple[Tests, ...]:
    """The leaves that do most with a proxy. Their values were learned, so they may be wrong too."""
    sizes: Counter[Tests] = Counter()
    for leaf in model.leaves:
        if any(model.proxy_terms[term] for term, _, _ in leaf.tests):
            sizes[tuple(sorted(leaf.tests))] += round(1e6 * abs(leaf.value))
    return tuple(tests for tests, _ in sizes.most_common(_MOST_BOXES))


def _columns(x: Floats, boxes: Sequence[Tests]) -> Floats:
    return np.column_stack([x, *(passing(tests, x) for tests in boxes)]) if boxes else x


def expected_changes(
    model: ReferenceModel, values: Sequence[Floats], decisions: Decisions, actual: Floats, seed: int
) -> tuple[Estimate, Estimate]:
    """The number harmed, among those who failed, and the number helped, among those who passed."""
    touched = ~np.isnan(decisions.proxy_effect) & (decisions.proxy_effect != 0)
    harmed, helped = (
        _expected(model, values, decisions, np.flatnonzero(touched & (actual == got)), side, seed)
        for got, side in ((0, -1), (1, 1))
    )
    return harmed, helped


def _change(own: Floats, at_neutral: Floats) -> Floats:
    """The chance that proxies made a decision, from its log-odds with and without them.

    Negative where they worked for the other decision.
    """
    return np.asarray(-np.expm1(np.minimum(log_expit(at_neutral) - log_expit(own), np.log(2))))


def _expected(
    model: ReferenceModel,
    values: Sequence[Floats],
    decisions: Decisions,
    rows: Index,
    side: int,
    seed: int,
) -> Estimate:
    if not len(rows):
        return Estimate(0.0, 0.0, 0.0)
    own, at_neutral = side * decisions.score[rows], side * decisions.neutral_score[rows]
    change = _change(own, at_neutral)
    chances = np.maximum(change, 0)
    count = float(chances.sum())
    if model.uncertainty is None:
        return Estimate(count, None, None, _NO_INTERVAL)

    # Other models that fit about as well, tried on enough of the people to see how far they differ.
    random = np.random.default_rng(seed)
    some = random.permutation(len(rows))[:_MOST_PEOPLE]
    root, x = np.array(model.uncertainty.root), matrix(model.features, values, rows[some])
    draws = root @ random.standard_normal((root.shape[1], _DRAWS // 2))
    draws = np.hstack([draws, -draws])
    drawn = _change(
        *(
            odds[some, None] + draws[0] + _columns(terms, model.uncertainty.boxes) @ draws[1:]
            for odds, terms in ((own, x), (at_neutral, x * ~model.proxy_terms))
        )
    )
    errors, scale = drawn - change[some, None], len(rows) / len(some)
    luck = np.sqrt(chances @ (1 - chances)) * random.standard_normal(_DRAWS)
    more = (np.maximum(drawn, 0) - chances[some, None]).sum(axis=0)

    # Only changes in one direction count, so noise alone adds to the count. Where a person's effect
    # could be zero, the lower limit takes off all that it could add (Laber and Murphy, 2011).
    is_sure = np.abs(change[some]) > _SURE * errors.std(axis=1)
    fewer = errors[is_sure & (change[some] > 0)].sum(axis=0)
    fewer += np.minimum(errors[~is_sure], 0).sum(axis=0)
    low = count + float(np.quantile(scale * fewer + luck, 0.025))
    high = count + float(np.quantile(scale * more + luck, 0.975))
    return Estimate(count, min(max(low, 0.0), count), max(min(high, float(len(rows))), count))
