"""From a fitted model to parity: raise a disparity penalty, and keep a fit at each tenth.

The strength that closes a gap depends on the data, from under 1 to over 10,000. So the steps are
set by how much of the gap they close, which also means the same in every fold.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from evenhand.scoring.fitting import trees
from evenhand.scoring.fitting.sample import Fitted, Sample, Settings
from evenhand.scoring.formula import Condition, Formula, Leaf
from evenhand.stats.intervals import Floats

STEPS = 10
_PARITY = 0.97
_NO_GAP = 0.002
_BLENDS = 8
# Closing a gap slowly costs less AUC. These were tuned on public income and mortgage data.
_TREES_TO_PARITY, _MOST_TREES = 120, 200
_LEARNING_RATE, _FIRST_STRENGTH, _GROWTH, _STEEPNESS, _DAMPING = 0.2, 1.0, 1.06, 4.0, 0.1

Path = Iterator[tuple[float, Fitted]]
"""Fits under a rising penalty, each with the share of the gap that it closes on its own rows."""


@dataclass(frozen=True)
class Gap:
    """The gap between groups when the best `rate` of the rows are approved.

    Calibration undoes any shift or scaling of the margins, so neither may count as progress.
    """

    groups: tuple[NDArray[np.intp], ...]
    rate: float

    def cutoff(self, margins: Floats) -> float:
        at = min(int((1 - self.rate) * len(margins)), len(margins) - 1)
        return float(np.partition(margins, at)[at])

    def measure(self, margins: Floats, cutoff: float | None = None) -> tuple[float, Floats]:
        """One less the impact ratio; and for each row, its group's rate less everyone's."""
        cutoff = self.cutoff(margins) if cutoff is None else cutoff
        above, tied = margins > cutoff, margins == cutoff
        approval = above + tied * ((self.rate * len(margins) - above.sum()) / tied.sum())
        widest, excess = 0.0, np.zeros(len(margins))
        for codes in self.groups:
            sizes, totals = np.bincount(codes + 1)[1:], np.bincount(codes + 1, approval)[1:]
            if totals.any():
                rates = totals / np.maximum(sizes, 1)
                widest = max(widest, float(1 - rates[sizes > 0].min() / rates.max()))
                excess += np.append(rates - totals.sum() / sizes.sum(), 0)[codes]
        return widest, excess


class Tracer:
    """Follows one model toward parity, on the rows `x` that it was fitted to."""

    def __init__(self, start: Fitted, x: Floats, gap: Gap) -> None:
        self._start, self._x, self._gap = start, x, gap
        self._margins = start.margins(x)
        self._whole, _ = gap.measure(self._margins)

    def steps(self, path: Iterable[tuple[float, Fitted]]) -> list[Fitted]:
        """The first fit to reach each step. The most even stands in for any that none reaches."""
        found: list[Fitted] = []
        most, best = 0.0, self._start
        for closed, fitted in path if self._whole >= _NO_GAP else ():
            if closed > most:
                most, best = closed, fitted
            while len(found) < STEPS and closed >= min((len(found) + 1) / STEPS, _PARITY):
                found.append(fitted)
            if len(found) == STEPS:
                break
        return found + [best] * (STEPS - len(found))

    def through(self, refits: Iterable[Fitted]) -> Path:
        """Fits at rising strengths. Blends of neighbors fill in, since the gap can jump."""
        before, was = self._start, self._margins
        for after in refits:
            margins = after.margins(self._x)
            for share in np.linspace(0, 1, _BLENDS + 1)[1:].tolist():
                widest, _ = self._gap.measure(was + share * (margins - was))
                yield 1 - widest / self._whole, _blend(before, after, share) if share < 1 else after
            before, was = after, margins

    def adding_trees(self, start: Fitted, settings: Settings, seed: int) -> Path:
        """Boost on from `start`, whose margins are log-odds, with a penalty that rises as needed.

        However strong a penalty is, refitted trees learn to dodge it by moving everyone away from
        its cutoff. Here the cutoff moves with them.
        """
        from scipy.special import expit

        # The trees learn the model's own chances, so without a penalty they would change nothing.
        margins = start.margins(self._x)
        sample = Sample(self._x, expit(margins), np.ones(len(margins)))
        settings = {**settings, "learning_rate": _LEARNING_RATE}
        growing = trees.Growing(start, margins, sample, settings, seed)
        strength = _FIRST_STRENGTH
        first = closed = 1 - self._gap.measure(margins)[0] / self._whole

        def slopes(margins: Floats, _: object) -> tuple[Floats, Floats]:
            nonlocal closed
            cutoff = self._gap.cutoff(margins)
            widest, excess = self._gap.measure(margins, cutoff)
            closed = 1 - widest / self._whole
            # Only those near the cutoff are pushed, which leaves the order of the rest alone.
            near = 1 - np.tanh(_STEEPNESS / 2 * (margins - cutoff)) ** 2
            excess /= max(np.abs(excess).max(), _NO_GAP)
            push = strength * (excess - excess @ near / near.sum()) * near
            chances = expit(margins)
            return chances - sample.good + push, chances * (1 - chances) + _DAMPING * np.abs(push)

        for at in range(_MOST_TREES):
            fitted = growing.so_far()
            growing.add_tree(slopes)
            yield closed, fitted
            is_behind = closed <= first + at / _TREES_TO_PARITY
            strength *= _GROWTH if is_behind else 1 / _GROWTH


def _blend(first: Fitted, second: Fitted, share: float) -> Fitted:
    def margins(x: Floats) -> Floats:
        return (1 - share) * first.margins(x) + share * second.margins(x)

    return Fitted(margins, partial(_blended_formula, first, second, share))


def _blended_formula(first: Fitted, second: Fitted, share: float) -> Formula:
    a, b = first.export().rescaled(1 - share, 0), second.export().rescaled(share, 0)
    # Merging leaves keeps a scorecard a scorecard, and a single tree one tree.
    values: dict[tuple[Condition, ...], float] = {}
    for leaf in a.leaves + b.leaves:
        values[leaf.conditions] = values.get(leaf.conditions, 0) + leaf.value
    return replace(
        a,
        intercept=a.intercept + b.intercept,
        weights=tuple(np.add(a.weights, b.weights).tolist()),
        leaves=tuple(Leaf(value, conditions) for conditions, value in values.items()),
    )
