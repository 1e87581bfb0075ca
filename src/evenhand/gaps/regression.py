"""Least squares from sums of products, with an intercept for each stratum.

People fall into cells by their labels. Within a cell only the numbers differ, so a fit needs each
cell's sums and never the rows. A term is an indicator of a label, or one of the numbers; the
indicators come first, and the last number is the result.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from evenhand.stats.intervals import Floats

Indices = NDArray[np.intp]

# A term with less than this share of its variance left over repeats the terms before it.
_NOTHING_NEW = 1e-9
_CELLS_AT_ONCE = 4_000


@dataclass(frozen=True)
class Sums:
    """Weighted sums: for each cell, of 1 and of each number; over all cells, of their products."""

    weight: Floats
    numbers: Floats
    products: Floats


@dataclass(frozen=True)
class Line:
    """A value for each person: their cell's offset, plus their numbers times the slopes."""

    offsets: Floats
    slopes: Floats

    def at(self, cell: Indices, numbers: Floats) -> Floats:
        return np.asarray(self.offsets[cell] + numbers @ self.slopes)


@dataclass(frozen=True)
class Leverage:
    """How far each person's own result pulls their fitted one, for a weight of 1."""

    offsets: Floats
    slopes: Floats
    """A row for each cell."""
    curve: Floats

    def at(self, cell: Indices, numbers: Floats) -> Floats:
        total = self.offsets[cell]
        for at in np.flatnonzero(self.curve.any(axis=0)):
            total += numbers[:, at] * (self.slopes[:, at][cell] + numbers @ self.curve[at])
        return total


@dataclass(frozen=True)
class Fit:
    """Each array has a place for every term, which is zero unless the term is in `kept`."""

    kept: list[int]
    coefficients: Floats
    inverse: Floats
    repeats: dict[int, list[int]]
    """Each term that was dropped, and the earlier ones that add up to it within a stratum."""

    def is_known(self, term: int) -> bool:
        """Whether the data tell this term's coefficient apart from the others'."""
        return term in self.kept and not any(term in parts for parts in self.repeats.values())


class Regression:
    def __init__(self, indicators: sparse.csr_array, stratum: Indices, sums: Sums) -> None:
        self.indicators, self.stratum, self.sums = indicators, stratum, sums
        self.labels: int = indicators.shape[1]
        self.size: int = self.labels + sums.numbers.shape[1]
        self.stratum_weights = np.maximum(np.bincount(stratum, sums.weight), 1e-300)

    @cached_property
    def _weighted(self) -> sparse.csr_array:
        return sparse.csr_array(self.indicators.multiply(self.sums.weight[:, None]))

    @cached_property
    def means(self) -> sparse.csr_array:
        """Of each term, in each stratum."""
        cells = np.arange(len(self.stratum))
        shares = sparse.csr_array((1 / self.stratum_weights[self.stratum], (self.stratum, cells)))
        totals = sparse.hstack([self._weighted, sparse.csr_array(self.sums.numbers)], format="csr")
        return sparse.csr_array(shares @ totals)

    @cached_property
    def _products(self) -> Floats:
        mixed = self.indicators.T @ self.sums.numbers
        own = (self.indicators.T @ self._weighted).toarray()
        return np.block([[own, mixed], [mixed.T, self.sums.products]])

    @cached_property
    def spread(self) -> Floats:
        """The sums of products of each term's distance from its stratum's mean."""
        between = self.means.T @ self.means.multiply(self.stratum_weights[:, None])
        return np.asarray(self._products - between.toarray())

    def fit(self, terms: Sequence[int]) -> Fit:
        """The last number on `terms`. Of terms that repeat each other, the first is kept."""
        spread, scale = self.spread, np.sqrt(np.maximum(np.diag(self._products), 1e-300))
        kept: list[int] = []
        repeats: dict[int, list[int]] = {}
        inverse = np.zeros((len(terms), len(terms)))
        for term in terms:
            at = len(kept)
            parts = inverse[:at, :at] @ spread[kept, term]
            left = spread[term, term] - spread[kept, term] @ parts
            if left <= _NOTHING_NEW * scale[term] ** 2:
                matters = np.abs(parts) * scale[kept] > 1e-5 * scale[term]
                repeats[term] = [kept[index] for index in np.flatnonzero(matters)]
                continue
            border = np.append(-parts, 1)
            inverse[: at + 1, : at + 1] += np.outer(border, border) / left
            kept.append(term)
        whole = np.zeros((self.size, self.size))
        whole[np.ix_(kept, kept)] = inverse[: len(kept), : len(kept)]
        return Fit(kept, whole @ spread[:, -1], whole, repeats)

    def line(self, weights: Floats) -> Line:
        """The terms times `weights`, as a distance from the stratum's mean."""
        offsets = self.indicators @ weights[: self.labels] - (self.means @ weights)[self.stratum]
        return Line(offsets, weights[self.labels :])

    def residual(self, fit: Fit) -> Line:
        return self.line(np.append(-fit.coefficients[:-1], 1))

    def leverage(self, fit: Fit, *, with_intercepts: bool = True) -> Leverage:
        offsets, slopes = [], []
        for start in range(0, len(self.stratum), _CELLS_AT_ONCE):
            cells = slice(start, start + _CELLS_AT_ONCE)
            distance = -self.means[self.stratum[cells]].toarray()
            distance[:, : self.labels] += self.indicators[cells].toarray()
            pull = distance @ fit.inverse
            offsets.append((pull * distance).sum(axis=1))
            slopes.append(2 * pull[:, self.labels :])
        intercepts = with_intercepts / self.stratum_weights[self.stratum]
        curve = fit.inverse[self.labels :, self.labels :]
        return Leverage(np.concatenate(offsets) + intercepts, np.vstack(slopes), curve)
