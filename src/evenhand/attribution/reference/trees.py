"""Boosted trees kept as plain boxes, and their exact Shapley values against the neutral person."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import factorial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.stats.intervals import Floats

MAX_DEPTH = 4
_MOST_ROUNDS = 400

Tests = tuple[tuple[int, float, bool], ...]


@dataclass(frozen=True, slots=True)
class Leaf:
    """Adds `value` for anyone who passes every test: (term, threshold, whether above it)."""

    value: float
    tests: Tests


def passing(tests: Tests, x: Floats) -> NDArray[np.bool_]:
    """Which rows pass every test."""
    return np.asarray(np.all([(x[:, term] > limit) == above for term, limit, above in tests], 0))


def boost(
    x: Floats,
    y: Floats,
    start: Floats,
    limits: tuple[float | None, float | None] | None,
    seed: int,
) -> tuple[Leaf, ...]:
    """Trees for what `start` leaves unexplained. With no `limits`, y is 0 or 1, in log-odds."""
    import lightgbm
    from scipy.special import expit

    def slopes(output: Floats, truth: Floats) -> tuple[Floats, Floats]:
        if limits is None:
            chance = expit(output)
            return chance - truth, chance * (1 - chance)
        # A clipped score is met by any output beyond the limit.
        error = output - truth
        low, high = limits
        beyond = ((truth == low) & (error < 0)) | ((truth == high) & (error > 0))
        return np.where(beyond, 0, error), np.where(beyond, 0.1, 1)

    def loss(output: Floats, _: object) -> tuple[str, float, bool]:
        if limits is None:
            return "loss", float(np.mean(np.logaddexp(0, output) - y[held] * output)), False
        return "loss", float(np.mean(slopes(output, y[held])[0] ** 2)), False

    held = np.random.default_rng(seed).random(len(y)) < 0.15
    settings = {
        "objective": lambda output, _: slopes(output, y[~held]),
        "metric": "None",
        "learning_rate": 0.15,
        "max_depth": MAX_DEPTH,
        "num_leaves": 2**MAX_DEPTH,
        "lambda_l2": 1.0,
        "feature_pre_filter": False,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbosity": -1,
    }
    training = lightgbm.Dataset(x[~held], y[~held], init_score=start[~held])
    booster = lightgbm.train(
        settings,
        training,
        _MOST_ROUNDS,
        valid_sets=[training.create_valid(x[held], y[held], init_score=start[held])],
        feval=loss,
        callbacks=[lightgbm.early_stopping(15, verbose=False)],
    )
    trees = booster.dump_model()["tree_info"]
    return tuple(leaf for tree in trees for leaf in _leaves(tree["tree_structure"], ()))


def _leaves(node: dict[str, Any], tests: Tests) -> Iterator[Leaf]:
    if "leaf_value" in node:
        yield Leaf(float(node["leaf_value"]), tests)
        return
    for child, above in (("left_child", False), ("right_child", True)):
        test = (int(node["split_feature"]), float(node["threshold"]), above)
        yield from _leaves(node[child], (*tests, test))


def at_neutral(leaves: Sequence[Leaf]) -> float:
    """What the trees add for the person whose every term is zero."""
    return sum(
        leaf.value for leaf in leaves if all((limit < 0) == above for _, limit, above in leaf.tests)
    )


def shapley(
    leaves: Sequence[Leaf], x: Floats, owner: NDArray[np.intp], is_proxy: NDArray[np.bool_]
) -> tuple[Floats, Floats]:
    """A row of Shapley values per owner of terms; and what the proxies change, taken together."""
    values, effect = np.zeros((len(is_proxy), len(x))), np.zeros(len(x))
    for leaf in leaves:
        passes: dict[int, NDArray[np.bool_]] = {}
        neutral: dict[int, bool] = {}
        for term, limit, above in leaf.tests:
            player, passed = int(owner[term]), x[:, term] > limit if above else x[:, term] <= limit
            passes[player] = passes[player] & passed if player in passes else passed
            neutral[player] = neutral.get(player, True) and (limit < 0) == above
        if not passes:
            continue
        pattern = np.zeros(len(x), np.intp)
        for bit, passed in enumerate(passes.values()):
            pattern += passed.view(np.uint8) << bit
        roles = tuple(bool(is_proxy[player]) for player in passes)
        *shares, change = leaf.value * _shares(tuple(neutral.values()), roles)
        for player, share in zip(passes, shares, strict=True):
            values[player] += share[pattern]
        effect += change[pattern]
    return values, effect


@cache
def _shares(neutral: tuple[bool, ...], is_proxy: tuple[bool, ...]) -> Floats:
    """For each pattern of passed tests: each player's share of a leaf, then the proxies' change.

    A mix of the person and the neutral one reaches the leaf when it has every player that only the
    person passes, and none that only the neutral one passes. That game has a closed form.
    """
    players = range(len(neutral))
    table = np.zeros((len(neutral) + 1, 2 ** len(neutral)))
    for pattern in range(table.shape[1]):
        own = [bool(pattern >> player & 1) for player in players]
        without = all(neutral[p] if is_proxy[p] else own[p] for p in players)
        table[-1, pattern] = all(own) - without
        if not all(own[p] or neutral[p] for p in players):
            continue
        needed = [p for p in players if not neutral[p]]
        barred = [p for p in players if not own[p]]
        orders = factorial(len(needed)) * factorial(len(barred)) / factorial(len(needed + barred))
        for side, sign in ((needed, 1), (barred, -1)):
            table[side, pattern] = sign * orders / max(len(side), 1)
    return table
