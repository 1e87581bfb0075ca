"""The search for a less discriminatory model, and the choice among what it finds."""

import numpy as np

from evenhand.mitigation.training.trainer import FoldTrainer, Recipe, TrainedRecipe
from evenhand.scoring import proxies
from evenhand.scoring.fitting.families import FAMILIES
from evenhand.scoring.reading.dataset import People
from evenhand.stats.intervals import rate_ratio
from evenhand.stats.resampling import plain_auc
from evenhand.stats.selection import widest_gap

STRENGTHS = (1, 3, 10, 20, 50, 200)
MOST_DROPPED = 3
UNCHANGED = "the baseline itself"
_FOUR_FIFTHS = 0.8
_DECLINES_KEPT = 2 / 3
# Ratios this close are taken as equal, and the more accurate model is chosen.
_TIE = 0.005


def candidates(shop: FoldTrainer) -> dict[str, TrainedRecipe]:
    """By names that mean the same in every fold, whichever family and proxies it found."""
    family = shop.baseline.recipe.family
    recipes = {UNCHANGED: shop.baseline.recipe}
    kinds = {"": FAMILIES[family].penalized_as or family}
    if "logistic" in shop.families:
        kinds["logistic, "] = "logistic"
    for kind, penalized in kinds.items():
        recipes |= {f"{kind}penalty {s}": Recipe(penalized, penalty=s) for s in STRENGTHS}
    strengths = proxies.strengths(shop.encoder, shop.x, shop.train.groups)
    ranked = [shop.encoder.features[at].column for at in np.argsort(-strengths, kind="stable")]
    for count in range(1, min(MOST_DROPPED + 1, len(ranked))):
        name = "without the strongest proxy" if count == 1 else f"without the {count} strongest"
        recipes[name] = Recipe(family, dropped=tuple(ranked[:count]))
    return {name: shop.build(recipe) for name, recipe in recipes.items()}


def choose(shop: FoldTrainer, found: dict[str, TrainedRecipe]) -> str:
    """The most even model within the AUC budget, judged on held-out rows and never on test rows.

    If that one is clearly short of four-fifths and a dearer one is not, it is the cheapest such.
    """
    people = shop.held_out
    # Approving nearly everyone makes any ratio look even.
    declined = {name: (built.held_out < built.threshold).sum() for name, built in found.items()}
    found = {n: b for n, b in found.items() if declined[n] >= _DECLINES_KEPT * declined[UNCHANGED]}
    auc = {name: plain_auc(built.held_out, people.good) for name, built in found.items()}
    ratio = {name: _ratio(built, people) for name, built in found.items()}
    affordable = [name for name in found if not auc[UNCHANGED] - auc[name] > shop.spec.max_auc_loss]
    best = max(affordable, key=ratio.__getitem__)
    pool = [name for name in affordable if ratio[name] >= ratio[best] - _TIE]
    if _is_clearly_short(found[best], people):
        pool = [name for name in found if ratio[name] >= _FOUR_FIFTHS] or pool
    return max(pool, key=auc.__getitem__)


def _ratio(built: TrainedRecipe, people: People) -> float:
    ratio, _ = widest_gap(built.held_out >= built.threshold, people.groups)
    return float(np.nan_to_num(ratio[0]))


def _is_clearly_short(built: TrainedRecipe, people: People) -> bool:
    approved = built.held_out >= built.threshold
    for codes in people.groups:
        n, x = (np.bincount(codes + 1, weights)[1:] for weights in (None, approved))
        if n.any():
            top = (x / np.maximum(n, 1)).argmax()
            if (rate_ratio(x, n, x[top], n[top]).high < _FOUR_FIFTHS).any():
                return True
    return False


def describe(recipe: Recipe) -> str:
    changes = [FAMILIES[recipe.family].title]
    changes += ["with reweighed rows"] * recipe.reweigh
    changes += [f"with a disparity penalty of {recipe.penalty:g}"] * bool(recipe.penalty)
    changes += [f"without {', '.join(recipe.dropped)}"] * bool(recipe.dropped)
    return " ".join(changes)
