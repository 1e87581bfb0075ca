"""The tracks. Each is one intervention on the same tuned baseline, and a row in one table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from evenhand.mitigation.training import alternatives
from evenhand.mitigation.training.constrained import constrain, sizable
from evenhand.mitigation.training.trainer import FoldTrainer, TrainedRecipe
from evenhand.scoring.decider import Decider
from evenhand.settings.compare import TrainSettings
from evenhand.stats.intervals import Floats
from evenhand.stats.selection import cutoff_for_rate


@dataclass(frozen=True)
class Policy:
    """How one track decides, in one fold."""

    decider: Decider
    family: str
    description: str
    cutoffs: Mapping[int, float] = field(default_factory=dict)
    """By cell. They live here and not in the decider, so that no saved model can have them."""
    considered: Mapping[str, TrainedRecipe] = field(default_factory=dict)
    chosen: str | None = None

    def approves(self, scores: Floats, cells: NDArray[np.intp]) -> NDArray[np.bool_]:
        cutoffs = np.full(len(scores), self.decider.threshold)
        for cell, cutoff in self.cutoffs.items():
            cutoffs[cells == cell] = cutoff
        return scores >= cutoffs


@dataclass(frozen=True)
class Track:
    fit: Callable[[FoldTrainer], Policy]
    intervention: str
    deployable: bool = True
    graded: bool = True
    caveat: str | None = None


def _plain(shop: FoldTrainer, built: TrainedRecipe) -> Policy:
    return Policy(shop.decider(built), built.recipe.family, alternatives.describe(built.recipe))


def _baseline(shop: FoldTrainer) -> Policy:
    return _plain(shop, shop.baseline)


def _reweighing(shop: FoldTrainer) -> Policy:
    return _plain(shop, shop.build(replace(shop.baseline.recipe, reweigh=True)))


def _constrained(shop: FoldTrainer) -> Policy:
    recipe = shop.baseline.recipe
    description = f"a lottery among {alternatives.describe(recipe)} models"
    return Policy(constrain(shop), recipe.family, description)


def _group_thresholds(shop: FoldTrainer) -> Policy:
    scores, cells = shop.baseline.held_out, sizable(shop.held_out.cells)
    rate = float((scores >= shop.baseline.threshold).mean())
    cutoffs = {
        cell: cutoff_for_rate(scores[cells == cell], rate)
        for cell in np.unique(cells[cells >= 0]).tolist()
    }
    return replace(_baseline(shop), cutoffs=cutoffs)


def _alternative(shop: FoldTrainer) -> Policy:
    found = alternatives.candidates(shop)
    if isinstance(shop.spec, TrainSettings) and shop.spec.alternative:
        chosen = alternatives.named(shop.spec.alternative, found)
    else:
        chosen = alternatives.choose(shop, found)
    return replace(_plain(shop, found[chosen]), considered=found, chosen=chosen)


BASELINE = "baseline"
TRACKS = {
    BASELINE: Track(_baseline, "None."),
    "reweighing": Track(
        _reweighing,
        "Training rows are weighted so that group and outcome are independent (Kamiran and "
        "Calders).",
    ),
    "constrained": Track(
        _constrained,
        "fairlearn's ExponentiatedGradient holds each group's approval rate in training within "
        "one point of the overall rate.",
        graded=False,
        caveat="It draws one of several models for each person. The draw is a hash of their values "
        "and the seed, so it can be replayed, but two nearly equal people may get different "
        "answers. It has no graded score, so its AUC is not comparable.",
    ),
    "group-thresholds": Track(
        _group_thresholds,
        "The baseline's score, with a cutoff for each group that gives it the overall rate.",
        deployable=False,
        caveat="It is shown for comparison only. Cutoffs by group are barred by 42 U.S.C. "
        "2000e-2(l) in employment tests and 12 CFR 1002.6(b)(9) in credit, so train refuses it.",
    ),
    "alternative": Track(
        _alternative,
        "The most even of several models that are trained with a disparity penalty or without the "
        "strongest proxies. It has one score and one threshold, and reads no group.",
    ),
}
