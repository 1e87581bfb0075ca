"""The search for a less discriminatory model, and the choice among what it finds."""

from collections.abc import Collection

import numpy as np

from evenhand.errors import SpecError, listing, quoted
from evenhand.mitigation.training.trainer import STRENGTHS, FoldTrainer, Recipe, TrainedRecipe
from evenhand.scoring import proxies
from evenhand.scoring.fitting.families import FAMILIES
from evenhand.scoring.fitting.frontier import STEPS
from evenhand.scoring.reading.dataset import People
from evenhand.stats.intervals import rate_ratio
from evenhand.stats.resampling import plain_auc
from evenhand.stats.selection import widest_gap

_LOGISTIC = "logistic, "
_WITHOUT_PROXIES = (
    "without the strongest proxy",
    "without the 2 strongest",
    "without the 3 strongest",
)
UNCHANGED = "the baseline itself"
FOUR_FIFTHS = 0.8
DECLINES_KEPT = 2 / 3
# Ratios this close are taken as equal, and the more accurate model is chosen.
_TIE = 0.005


def candidates(shop: FoldTrainer) -> dict[str, TrainedRecipe]:
    """By names that mean the same in every fold, whichever family and proxies it found."""
    family = shop.baseline.recipe.family
    recipes = {UNCHANGED: shop.baseline.recipe}
    recipes |= _penalized("", FAMILIES[family].penalized_as or family)
    if "logistic" in shop.families:
        recipes |= _penalized(_LOGISTIC, "logistic")
    strengths = proxies.strengths(shop.encoder, shop.x, shop.train.groups)
    ranked = [shop.encoder.features[at].column for at in np.argsort(-strengths, kind="stable")]
    for count, name in zip(range(1, len(ranked)), _WITHOUT_PROXIES, strict=False):
        recipes[name] = Recipe(family, dropped=tuple(ranked[:count]))
    return {name: shop.build(recipe) for name, recipe in recipes.items()}


def _penalized(prefix: str, family: str) -> dict[str, Recipe]:
    by_strength = {f"{prefix}penalty {s}": Recipe(family, penalty=s) for s in STRENGTHS}
    return by_strength | {f"{prefix}step {s}": Recipe(family, step=s) for s in range(1, STEPS + 1)}


def named(typed: str, among: Collection[str] = ()) -> str:
    """The candidate that the user means: one of `among`, or by default any that there can be."""
    names = among or [UNCHANGED, *_penalized("", ""), *_penalized(_LOGISTIC, ""), *_WITHOUT_PROXIES]
    for name in names:
        if name.replace(",", "").split() == typed.casefold().replace(",", " ").split():
            return name
    raise SpecError(
        f"There is no alternative {quoted(typed)}. Give --alternative one of {listing(names, 40)}."
    )


def choose(shop: FoldTrainer, found: dict[str, TrainedRecipe]) -> str:
    """The most even model within the AUC budget, judged on held-out rows and never on test rows.

    If that one is clearly short of four-fifths and a dearer one is not, it is the cheapest such.
    Against an incumbent, the budget is counted from its AUC and is kept, if any model can keep it.
    """
    people = shop.held_out
    # Approving nearly everyone makes any ratio look even.
    declined = {name: (built.held_out < built.threshold).sum() for name, built in found.items()}
    found = {n: b for n, b in found.items() if declined[n] >= DECLINES_KEPT * declined[UNCHANGED]}
    auc = {name: plain_auc(built.held_out, people.good) for name, built in found.items()}
    ratio = {name: _ratio(built, people) for name, built in found.items()}

    def within_budget_of(aim: float) -> list[str]:
        return [name for name in found if not aim - auc[name] > shop.spec.max_auc_loss]

    theirs = shop.incumbent_held_out
    rivals = [] if theirs is None else within_budget_of(plain_auc(theirs, people.good))
    affordable = rivals or within_budget_of(auc[UNCHANGED])
    best = max(affordable, key=ratio.__getitem__)
    pool = [name for name in affordable if ratio[name] >= ratio[best] - _TIE]
    if not rivals and _is_clearly_short(found[best], people):
        pool = [name for name in found if ratio[name] >= FOUR_FIFTHS] or pool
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
            if (rate_ratio(x, n, x[top], n[top]).high < FOUR_FIFTHS).any():
                return True
    return False


def describe(recipe: Recipe) -> str:
    changes = [FAMILIES[recipe.family].title]
    changes += ["with reweighed rows"] * recipe.reweigh
    changes += [f"with a disparity penalty of {recipe.penalty:g}"] * bool(recipe.penalty)
    changes += [f"with a disparity penalty at step {recipe.step} of {STEPS}"] * bool(recipe.step)
    changes += [f"without {', '.join(recipe.dropped)}"] * bool(recipe.dropped)
    return " ".join(changes)
