"""The terms of one table's regression: its controls, then its groups."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from evenhand.errors import DataError, quoted
from evenhand.gaps.cells import Summed
from evenhand.gaps.reading import Number, Variables
from evenhand.gaps.regression import Indices, Regression, Sums
from evenhand.people.values.labels import UNKNOWN
from evenhand.people.values.roles import Dimension
from evenhand.stats.intervals import Floats

MAX_GROUPS = 50
MAX_CATEGORIES = 1_000
# Probabilities that leave less than this on average were only rounded.
_ROUNDING = 0.005


@dataclass(frozen=True)
class Design:
    """The cells whose group is known, and where each control and group is among the terms."""

    summed: Summed
    column: str
    cells: Indices
    names: tuple[str, ...]
    group: Indices | None
    """Each cell's group; None where people have only probabilities."""
    controls: dict[str, list[int]]
    group_terms: list[int]
    indicators: sparse.csr_array

    def among(self, places: Indices) -> "Design":
        """The same terms, for only some of the cells."""
        group = None if self.group is None else self.group[places]
        cells, indicators = self.cells[places], self.indicators[places]
        return replace(self, cells=cells, group=group, indicators=indicators)

    @cached_property
    def stratum(self) -> Indices:
        if self.summed.strata is None:
            codes: Indices = np.zeros(len(self.cells), np.intp)
        else:
            codes = np.unique(self.summed.strata.codes[self.cells], return_inverse=True)[1]
        return codes

    @cached_property
    def _sums(self) -> Sums:
        own, at = self.summed, self.cells
        return Sums(own.weight[at], own.numbers[at], own.products[at].sum(axis=0))

    @cached_property
    def within(self) -> Regression:
        """With an intercept for each stratum."""
        return Regression(self.indicators, self.stratum, self._sums)

    @cached_property
    def overall(self) -> Regression:
        return Regression(self.indicators, np.zeros(len(self.cells), np.intp), self._sums)

    @property
    def control_terms(self) -> list[int]:
        return [term for terms in self.controls.values() for term in terms]

    def against(self, reference: int) -> list[int]:
        """The group terms whose coefficients give gaps from the reference."""
        # Where probabilities leave out some groups, the intercept stands for those.
        is_whole = self.shares.sum() > 1 - _ROUNDING
        return [term for at, term in enumerate(self.group_terms) if at != reference or not is_whole]

    def contrast(self, group: int, reference: int) -> Floats:
        """The weights on the coefficients that give a group's gap."""
        weights = np.zeros(self.overall.size)
        weights[self.group_terms[group]], weights[self.group_terms[reference]] = 1, -1
        return weights

    @cached_property
    def shares(self) -> Floats:
        return np.asarray(self.overall.means.toarray()[0, self.group_terms])

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        """People in each group, or the sum of their probabilities."""
        people = self.summed.people[self.cells]
        if self.group is None:
            return np.asarray(np.round(self.shares * people.sum()), np.int64)
        return self.by_group(people).astype(np.int64)

    def by_group(self, values: Floats | NDArray[np.int64]) -> Floats:
        assert self.group is not None
        return np.bincount(self.group, values, len(self.names)).astype(np.float64)


def designs_of(variables: Variables, summed: Summed) -> list[Design]:
    return [_design(variables, summed, each) for each in summed.groups or [None]]


def _design(variables: Variables, summed: Summed, groups: Dimension | None) -> Design:
    known = np.ones(len(summed.people), np.bool_) if groups is None else groups.codes != UNKNOWN
    cells, blocks, labels = np.flatnonzero(known), [], 0
    terms: dict[str, list[int]] = {}
    codes, names = None, tuple(variables.probabilities)
    for dimension in (*summed.categories.values(), *filter(None, [groups])):
        present, codes = np.unique(dimension.codes[cells], return_inverse=True)
        _check_size(summed, dimension, len(present), labels, is_group=dimension is groups)
        ones = (np.ones(len(cells)), (np.arange(len(cells)), codes))
        blocks.append(sparse.csr_array(ones, shape=(len(cells), len(present))))
        terms[dimension.column] = list(range(labels, labels := labels + len(present)))
        if dimension is groups:
            names = tuple(dimension.labels.names[at] for at in present)

    def term_of(number: Number) -> int:
        return labels + variables.numbers.index(number)

    return Design(
        summed=summed,
        column=groups.column if groups else "Probability",
        cells=cells,
        names=names,
        group=codes if groups else None,
        # A control's first category is the one that the others are measured from.
        controls={
            each.column: [term_of(each)] if isinstance(each, Number) else terms[each.column][1:]
            for each in variables.controls
        },
        group_terms=terms[groups.column]
        if groups
        else list(map(term_of, variables.probabilities.values())),
        indicators=sparse.hstack(blocks, format="csr")
        if blocks
        else sparse.csr_array((len(cells), 0)),
    )


def _check_size(
    summed: Summed, dimension: Dimension, found: int, before: int, *, is_group: bool
) -> None:
    place = f"{summed.table.name}: column {quoted(dimension.column)} has {found:,}"
    if is_group and not 2 <= found <= MAX_GROUPS:
        raise DataError(
            f"{place} known groups among the people who can be used, and a gap needs 2 to "
            f"{MAX_GROUPS}. Choose another column, or cut a number, as in age:40."
        )
    if not is_group and before + found > MAX_CATEGORIES:
        raise DataError(
            f"{place} different values, and the controls can have {MAX_CATEGORIES:,} categories in "
            "all. If it is a job or a site, give it as --by instead, which takes many more."
        )
