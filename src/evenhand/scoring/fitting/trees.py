"""Gradient boosting and random forests: grown by LightGBM, and kept as plain leaves."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from evenhand.scoring.fitting.sample import Fitted, Penalty, Sample, Settings
from evenhand.scoring.formula import Condition, Formula, Leaf
from evenhand.stats.intervals import Floats

Slopes = Callable[[Floats, object], tuple[Floats, Floats]]
"""From each row's margin to a loss's first and second derivatives in it."""

_FOREST_TREES = 60
_COMMON = {
    "metric": "None",
    "max_bin": 63,
    "min_data_in_bin": 1,
    "feature_pre_filter": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}


def boosting(sample: Sample, settings: Settings, seed: int) -> Fitted:
    import lightgbm

    start = sample.log_odds
    slopes = sample.penalty and _penalized(sample, sample.penalty, settings["learning_rate"])
    problem = _problem(sample, settings, _boosted(settings, slopes or "binary"), seed, start)
    booster = lightgbm.train(*problem, int(settings["trees"]), keep_training_booster=True)
    return _fitted(booster, start, 1.0)


def forest(sample: Sample, settings: Settings, seed: int) -> Fitted:
    import lightgbm

    own = {"objective": "binary", "boosting": "rf", "bagging_fraction": 0.632, "bagging_freq": 1}
    problem = _problem(sample, settings, own, seed, None)
    booster = lightgbm.train(*problem, _FOREST_TREES, keep_training_booster=True)
    return _fitted(booster, 0.0, 1 / max(booster.num_trees(), 1))


class Growing:
    """Trees that are added to a fitted model one at a time, for any loss."""

    def __init__(
        self, start: Fitted, margins: Floats, sample: Sample, settings: Settings, seed: int
    ) -> None:
        """`margins` are those that `start` gives the sample."""
        import lightgbm

        problem = _problem(sample, settings, _boosted(settings, "none"), seed, margins)
        self._start, self._booster = start, lightgbm.Booster(*problem)

    def add_tree(self, slopes: Slopes) -> None:
        self._booster.update(fobj=slopes)

    def so_far(self) -> Fitted:
        start, count = self._start, self._booster.num_trees()
        if not count:
            return start
        added = _fitted(self._booster, 0.0, 1.0)

        def export() -> Formula:
            formula = start.export()
            return replace(formula, leaves=formula.leaves + added.export().leaves)

        return Fitted(lambda x: start.margins(x) + added.margins(x), export)


def _boosted(settings: Settings, objective: Slopes | str) -> dict[str, Any]:
    rate, ridge = settings["learning_rate"], settings["ridge"]
    return {"objective": objective, "learning_rate": rate, "lambda_l2": ridge}


def _problem(
    sample: Sample,
    settings: Settings,
    own: Mapping[str, Any],
    seed: int,
    start: Floats | float | None,
) -> tuple[dict[str, Any], Any]:
    """LightGBM's parameters and rows."""
    import lightgbm

    size, depth = len(sample.good), int(settings["depth"])
    shape = {
        "max_depth": depth,
        "num_leaves": min(2**depth, 32),
        "min_data_in_leaf": max(2, min(int(settings["smallest_leaf"]), size // 8)),
        "feature_fraction_bynode": settings["share_of_terms"],
        "seed": seed % 2**31,
    }
    rows = lightgbm.Dataset(
        sample.x,
        sample.good,
        weight=sample.weights,
        init_score=None if start is None else np.full(size, start),
    )
    return {**_COMMON, **shape, **own}, rows


def _penalized(sample: Sample, penalty: Penalty, rate: float) -> Slopes:
    from scipy.special import expit

    # A tree's step ignores the penalty's curvature, and would overshoot a strong one. So the pull
    # follows its target gradually, which leads to the same fit without the swings.
    pull, lag = np.zeros(len(sample.good)), max(1.0, rate * penalty.strength / 2)

    def slopes(margins: Floats, _: object) -> tuple[Floats, Floats]:
        chances = expit(margins)
        # Trees can crowd a group just past the cutoff, which a soft curve counts as half approved.
        _, target = penalty.charge(penalty.approval(margins, sharpness=4))
        pull[:] += (target - pull) / lag
        gradient = sample.weights * (chances - sample.good) + pull * penalty.in_play(margins)
        return gradient, sample.weights * chances * (1 - chances)

    return slopes


def _fitted(booster: Any, start: float, scale: float) -> Fitted:
    """Of the trees that the booster has now, whatever it grows later."""
    count = booster.num_trees()

    def margins(x: Floats) -> Floats:
        raw = booster.predict(x, num_iteration=count, raw_score=True, num_threads=1)
        return np.asarray(start + scale * raw)

    def export() -> Formula:
        trees = [tree["tree_structure"] for tree in booster.dump_model(count)["tree_info"]]
        leaves = tuple(leaf for tree in trees for leaf in _leaves(tree, {}, scale))
        return Formula.of_leaves(start, booster.num_feature(), leaves)

    return Fitted(margins, export)


def _leaves(node: Mapping[str, Any], path: Mapping[int, Condition], scale: float) -> Iterator[Leaf]:
    if "leaf_value" in node:
        yield Leaf(scale * node["leaf_value"], tuple(path.values()))
        return
    term, edge = node["split_feature"], float(node["threshold"])
    _, low, high, share = path.get(term, (term, None, None, 1.0))
    for side, limits in (("left_child", (low, edge)), ("right_child", (edge, high))):
        child = node[side]
        reached = child.get("leaf_count", child.get("internal_count")) / node["internal_count"]
        yield from _leaves(child, {**path, term: (term, *limits, share * reached)}, scale)
