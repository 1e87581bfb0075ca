"""What the features give away: a group, or the outcome itself."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evenhand.people.values.bands import plain_number
from evenhand.people.values.labels import BLANK
from evenhand.results import Estimate
from evenhand.scoring.encoder import Encoder, Feature
from evenhand.scoring.fitting import families
from evenhand.stats.intervals import Floats
from evenhand.stats.resampling import deal, plain_auc
from evenhand.stats.scores import auc

FEWEST = 10
_FOLDS = 3
_MOST_ROWS = 5_000
_FEW_NUMBERS = 20
_GIVEAWAY_AUC, _GIVEAWAY_SHARE, _GIVEAWAY_PEOPLE = 0.95, 0.85, 20


def predictability(x: Floats, member: NDArray[np.bool_], seed: int = 0) -> Estimate:
    """How well encoded features tell a group's members from the rest, as a held-out AUC.

    It is the better of a linear model and boosted trees. 0.5 means not at all.
    """
    random = np.random.default_rng(seed)
    sides = [random.permutation(np.flatnonzero(side)) for side in (member, ~member)]
    if min(map(len, sides)) < FEWEST:
        return Estimate.undefined(
            f"the group, or the rest, has under {FEWEST} people to learn from"
        )
    rows = np.concatenate([side[: _MOST_ROWS // 2] for side in sides])
    x, member = x[rows], member[rows]
    folds = deal(member.astype(np.intp), _FOLDS, random)
    found = []
    for family in ("logistic", "boosting"):
        margins = np.empty(len(x))
        for held in (folds == fold for fold in range(_FOLDS)):
            fitted = families.fit(family, x[~held], member[~held], seed=seed)
            margins[held] = fitted.margins(x[held])
        ranks = np.unique(margins, return_inverse=True)[1]
        found.append(auc(*(np.bincount(ranks, side).astype(float) for side in (member, ~member))))
    return Estimate(*max(filter(None, found)))


def strengths(encoder: Encoder, x: Floats, groups: Sequence[NDArray[np.intp]]) -> Floats:
    """Per feature, the largest share of any group column's variance that it explains alone."""
    strongest = np.zeros(len(encoder.features))
    for codes in groups:
        known = np.flatnonzero(codes >= 0)
        known = known[:: 1 + len(known) // 50_000]
        members = (codes[known, None] == np.unique(codes[known])).astype(np.float64)
        if members.shape[1] < 2:
            continue
        members -= members.mean(axis=0)
        for at in range(len(strongest)):
            terms = x[np.ix_(known, encoder.owners == at)]
            terms -= terms.mean(axis=0)
            weights, _, rank, _ = np.linalg.lstsq(terms, members)
            unexplained = ((members - terms @ weights) ** 2).sum() / (members**2).sum()
            # Adjusted, or a column with many categories would always look like a proxy.
            adjusted = 1 - unexplained * (len(known) - 1) / max(len(known) - 1 - int(rank), 1)
            strongest[at] = max(strongest[at], adjusted)
    return strongest


def reproducing(feature: Feature, values: Floats, member: NDArray[np.bool_]) -> list[str]:
    """The values that every member of a group holds and nobody else does, if there are such."""
    if min(member.sum(), (~member).sum()) < FEWEST:
        return []
    values = np.nan_to_num(values, nan=np.inf)
    inside, outside = np.unique(values[member]), np.unique(values[~member])
    if len(inside) <= member.sum() / 5 and not np.isin(inside, outside).any():
        return [_shown(feature, value) for value in inside]
    inside, outside = (side[np.isfinite(side)] for side in (inside, outside))
    is_range = feature.kind == "number" and np.isfinite(values).mean() > 0.5
    if is_range and len(inside) and len(outside):
        low, high = inside[[0, -1]]
        if not ((outside >= low) & (outside <= high)).any():
            return [f"{plain_number(low)} to {plain_number(high)}"]
    return []


def giveaway(feature: Feature, values: Floats, good: NDArray[np.bool_]) -> str | None:
    """Why this column looks as if it was recorded after the outcome, if it does."""
    values = np.nan_to_num(values, nan=np.inf)
    levels, codes = np.unique(values, return_inverse=True)
    is_banded = feature.kind == "number" and len(levels) > _FEW_NUMBERS
    if is_banded:
        edges = np.quantile(values[np.isfinite(values)], np.linspace(0, 1, _FEW_NUMBERS + 1))
        codes = np.searchsorted(edges, values)
    # Rates come from every other row and are judged on the rest, so rare values cannot flatter.
    learned, judged = slice(0, None, 2), slice(1, None, 2)
    sizes, goods = (np.bincount(codes[learned], w, codes.max() + 1) for w in (None, good[learned]))
    alone = plain_auc(((goods + good.mean()) / (sizes + 1))[codes[judged]], good[judged])
    if alone >= _GIVEAWAY_AUC:
        return f"alone it predicts the outcome with an AUC of {alone:.2f}"
    rarer = good if good.mean() < 0.5 else ~good
    sizes, hits = np.bincount(codes), np.bincount(codes, rarer)
    telling = np.flatnonzero((sizes >= _GIVEAWAY_PEOPLE) & (hits >= _GIVEAWAY_SHARE * sizes))
    if is_banded or rarer.mean() > 1 / 3 or not len(telling):
        return None
    at = telling[sizes[telling].argmax()]
    return (
        f"{hits[at]:,.0f} of the {sizes[at]:,} people with the value {_shown(feature, levels[at])} "
        f"had the {'good' if rarer is good else 'bad'} outcome, against {rarer.mean():.0%} overall"
    )


def _shown(feature: Feature, value: float) -> str:
    if np.isinf(value):
        return BLANK
    return feature.categories[int(value)] if feature.kind == "category" else plain_number(value)
