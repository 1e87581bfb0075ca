"""What every family's fit is saved as: weights, plus boxes that each add a value."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.stats.intervals import Floats

MAX_CONDITIONS = 8
MAX_LEAVES = 20_000
_CELLS_AT_A_TIME = 2_000_000
# Multiples of this add up exactly in any order, so a batch cannot change anyone's score.
_GRAIN = 2.0**-36

Condition = tuple[int, float | None, float | None, float]
"""A term, the limit that it must exceed, the limit that it must not, and the share of training
rows that met the condition, among those who came to it. None is no limit."""


@dataclass(frozen=True, slots=True)
class Leaf:
    """Adds `value` for anyone who meets every condition. Each names a different term."""

    value: float
    conditions: tuple[Condition, ...]


@dataclass(frozen=True)
class Formula:
    """Gives the margin: the log-odds of the good outcome."""

    intercept: float
    weights: tuple[float, ...]
    means: tuple[float, ...]
    """The average applicant's terms."""
    leaves: tuple[Leaf, ...] = ()
    by_path: bool = False
    """Whether each leaf is a step down one tree, and is credited to its last condition alone.

    A Shapley value could name a question that the tree's printed rules never put to the person.
    """

    @classmethod
    def of_leaves(cls, intercept: float, terms: int, leaves: tuple[Leaf, ...] = ()) -> "Formula":
        return cls(intercept, (0.0,) * terms, (0.0,) * terms, leaves)

    def rescaled(self, slope: float, offset: float) -> "Formula":
        return replace(
            self,
            intercept=slope * self.intercept + offset,
            weights=tuple(slope * weight for weight in self.weights),
            leaves=tuple(Leaf(slope * leaf.value, leaf.conditions) for leaf in self.leaves),
        )

    def is_sound(self, terms: int) -> bool:
        """Whether a scorer that came from a file can be applied to this many terms."""
        conditions = [condition for leaf in self.leaves for condition in leaf.conditions]
        numbers = [self.intercept, *self.weights, *self.means, *(f.value for f in self.leaves)]
        return (
            len(self.weights) == len(self.means) == terms
            and len(self.leaves) <= MAX_LEAVES
            and all(abs(number) < 1e30 for number in numbers)
            and all(len(leaf.conditions) <= MAX_CONDITIONS for leaf in self.leaves)
            and all(0 <= term < terms and 0 <= share <= 1 for term, _, _, share in conditions)
        )

    @property
    def base(self) -> float:
        """The average applicant's margin."""
        if self.by_path:
            return self.intercept
        expected = self._boxes.values @ self._boxes.shares.prod(axis=0)
        return float(self.intercept + self._weights @ self._means + expected)

    @property
    def rows_at_a_time(self) -> int:
        return max(1, _CELLS_AT_A_TIME // (self._boxes.index.size + len(self.weights) + 1))

    def margins(self, x: Floats) -> Floats:
        step = self.rows_at_a_time
        pieces = [self.apply(x[start : start + step]).margins for start in range(0, len(x), step)]
        return np.concatenate([np.zeros(0), *pieces])

    def apply(self, x: Floats) -> "Applied":
        """Score up to `rows_at_a_time` rows, keeping what their contributions need."""
        margins = self.intercept + (np.ascontiguousarray(x) * self._weights).sum(axis=1)
        if not self.leaves:
            return Applied(self, x, None, margins)
        patterns = self._boxes.patterns(x)
        return Applied(self, x, patterns, margins + self._boxes.total(patterns))

    @cached_property
    def _weights(self) -> Floats:
        return np.array(self.weights)

    @cached_property
    def _means(self) -> Floats:
        return np.array(self.means)

    @cached_property
    def _boxes(self) -> "_Boxes":
        return _Boxes(self.leaves, len(self.weights))


@dataclass(frozen=True, slots=True)
class Applied:
    scorer: Formula
    x: Floats
    patterns: NDArray[np.uint8] | None
    margins: Floats

    def contributions(self, rows: NDArray[np.intp]) -> Floats:
        """Per row and term, amounts that add up to the margin less the scorer's base."""
        scorer = self.scorer
        if self.patterns is None:
            return self._linear(rows)
        share_out = scorer._boxes.steps if scorer.by_path else scorer._boxes.shapley
        of_leaves = share_out(self.patterns.take(rows, axis=1))
        return of_leaves + self._linear(rows) if any(scorer.weights) else of_leaves

    def _linear(self, rows: NDArray[np.intp]) -> Floats:
        return np.asarray((self.x[rows] - self.scorer._means) * self.scorer._weights)


class _Boxes:
    """Leaves as arrays. A pattern has a bit for each of a leaf's conditions that someone meets."""

    def __init__(self, leaves: tuple[Leaf, ...], terms: int) -> None:
        depth = max([1, *(len(leaf.conditions) for leaf in leaves)])
        # Short leaves are padded with the first test, which everyone passes.
        tests: dict[tuple[int, float | None, float | None], int] = {(0, None, None): 0}
        self.index = np.zeros((depth, len(leaves)), np.intp)
        self.shares = np.ones((depth, len(leaves)))
        for at, leaf in enumerate(leaves):
            for bit, (term, low, high, share) in enumerate(leaf.conditions):
                self.index[bit, at] = tests.setdefault((term, low, high), len(tests))
                self.shares[bit, at] = share
        self.values = np.round(np.array([leaf.value for leaf in leaves]) / _GRAIN) * _GRAIN
        self._width = terms
        self._last_terms = [leaf.conditions[-1][0] if leaf.conditions else 0 for leaf in leaves]
        self._terms = np.array([term for term, _, _ in tests])
        self._lows = np.array([[-np.inf if low is None else low] for _, low, _ in tests])
        self._highs = np.array([[np.inf if high is None else high] for _, _, high in tests])
        self._bits = (1 << np.arange(depth, dtype=np.uint8))[:, None, None]

    def patterns(self, x: Floats) -> NDArray[np.uint8]:
        own = x.T[self._terms]
        met = ((own > self._lows) & (own <= self._highs)).view(np.uint8)
        return np.asarray((met.take(self.index, axis=0) * self._bits).sum(axis=0, dtype=np.uint8))

    def total(self, patterns: NDArray[np.uint8]) -> Floats:
        return np.asarray(self.values @ (patterns == 2 ** len(self.index) - 1))

    def steps(self, patterns: NDArray[np.uint8]) -> Floats:
        taken = (patterns == 2 ** len(self.index) - 1).T * self.values
        return np.array([np.bincount(self._last_terms, own, self._width) for own in taken])

    def shapley(self, patterns: NDArray[np.uint8]) -> Floats:
        table, starts, owners = self._lookup
        shares = table.take(patterns.T + starts, axis=0).reshape(patterns.shape[1], -1)
        return np.array([owners @ own for own in shares], np.float64)

    @cached_property
    def _lookup(self) -> tuple[NDArray[np.float32], NDArray[np.intp], Any]:
        """Each condition's Shapley value under every pattern, where a leaf's start, and whose.

        A leaf is a product of factors: `met` for a known term, and its share for an unknown one.
        Such a game's Shapley value is the integral of a polynomial, which quadrature gets exactly.
        """
        from scipy.sparse import csr_array

        depth, count = self.index.shape
        met = np.arange(2**depth)[:, None] >> np.arange(depth) & 1
        shares = self.shares.T[:, None, :]
        gain = met - shares
        table = np.zeros(gain.shape)
        for node, weight in zip(*np.polynomial.legendre.leggauss((depth + 1) // 2), strict=True):
            factors = np.maximum(shares + (node + 1) / 2 * gain, 1e-30)
            table += weight / 2 * factors.prod(axis=2, keepdims=True) / factors
        table *= gain * self.values[:, None, None]
        starts = np.arange(count) * 2**depth
        tests = self.index.T.ravel()
        real = np.flatnonzero(tests)
        places = np.array([self._terms[tests[real]], real], np.int32)
        ones = np.ones(len(real), np.float32)
        owners = csr_array((ones, tuple(places)), (self._width, len(tests)))
        # A lookup mostly waits for memory, so single precision nearly halves it.
        return table.reshape(-1, depth).astype(np.float32), starts, owners
