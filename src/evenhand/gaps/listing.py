"""Single people: each one's expected result, and pairs for a review of their files."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.gaps.assessment import Assessed, in_own_units
from evenhand.gaps.persons import Persons
from evenhand.gaps.reading import Number, Variables
from evenhand.gaps.records import Match, Person
from evenhand.gaps.rounding import settled
from evenhand.report.flat import Records
from evenhand.settings.gap import GapSettings
from evenhand.stats.intervals import Floats
from evenhand.tables.rows import Loaded

# A different category counts as much as this many standard deviations of a number.
_OTHER_CATEGORY = 2.0
_TRIES_FOR_EACH_MATCH = 20


@dataclass(frozen=True)
class Listing:
    """Use it while the table is open."""

    persons: Persons
    loaded: Loaded
    variables: Variables
    spec: GapSettings

    @cached_property
    def _ids(self) -> NDArray[Any]:
        """The id column, or each row's place among the data, from 1."""
        column = self.spec.id or next(iter(self.spec.one_per), None)
        return self.loaded.strings(column) if column else self.loaded.places + 1

    def _actual(self, persons: Persons) -> Floats:
        return np.round(in_own_units(persons.numbers[:, -1], self.variables, self.spec), 6)

    def _expected(self, assessed: Assessed) -> tuple[Persons, Floats]:
        """Nothing is expected of a group that nobody in the reference is like."""
        design = assessed.design
        own = self.persons.of(design)
        expected = np.round(assessed.expected(own), 6)
        if design.group is not None:
            is_known = np.array(
                [group.adjusted.value is not None for group in assessed.table.groups]
            )
            expected[~is_known[design.group[own.cell]]] = np.nan
        return own, expected

    def records(self, tables: list[Assessed]) -> Records:
        """For a decision, 1 is favorable, and what is expected is the chance of that."""
        rows, actual = self.persons.rows, self._actual(self.persons)
        summed = tables[0].design.summed
        id_title = "id" if self.spec.id or self.spec.one_per else "row"
        records: dict[str, NDArray[Any]] = {id_title: self._ids[rows]}
        for dimension in (*summed.groups, *(summed.strata.dimensions if summed.strata else ())):
            names = np.array([*dimension.labels.names, None], object)
            title = dimension.column + "_" * (
                dimension.column in (id_title, "actual", "expected", "difference")
            )
            records[title] = names[dimension.codes[self.persons.cell]]
        records["actual"] = actual
        for assessed in tables:
            own, values = self._expected(assessed)
            expected = np.full(len(rows), np.nan)
            expected[np.searchsorted(rows, own.rows)] = values
            suffix = f" by {assessed.design.column}" * (len(tables) > 1)
            records[f"expected{suffix}"] = expected
            records[f"difference{suffix}"] = np.round(actual - expected, 6)
        return records

    def matches(self, assessed: Assessed) -> tuple[Match, ...]:
        """Those furthest under what was expected come first, and no comparator is used twice."""
        design, wanted = assessed.design, self.spec.matches or 0
        assert design.group is not None
        own, expected = self._expected(assessed)
        sign = -1 if self.spec.lower_is_better and self.spec.amount else 1
        actual, group = self._actual(own), design.group[own.cell]
        shortfall = sign * (np.log(expected / actual) if self.spec.log else expected - actual)
        is_free = group == design.names.index(assessed.table.reference[0])
        behind = np.flatnonzero(~is_free & (shortfall > 0))
        behind = behind[np.argsort(-shortfall[behind], kind="stable")]
        stratum, traits = design.stratum[own.cell], self._traits(assessed, own)
        columns = {
            c.column: self.loaded.strings(c.column)[own.rows] for c in self.variables.controls
        }

        def person(at: int) -> Person:
            values = {name: column[at] for name, column in columns.items()}
            id, name = str(self._ids[own.rows[at]] or ""), design.names[group[at]]
            return Person(id, name, float(actual[at]), float(expected[at]), values)

        found: list[Match] = []
        for at in behind[: wanted * _TRIES_FOR_EACH_MATCH]:
            better = is_free & (stratum == stratum[at]) & (sign * actual > sign * actual[at])
            if len(found) < wanted and len(pool := np.flatnonzero(better)):
                distances = _distances(traits, pool, at)
                is_free[nearest := int(pool[distances.argmin()])] = False
                strata = design.summed.strata
                place = strata.name_of(strata.codes[design.cells[own.cell[at]]]) if strata else ()
                found.append(Match(person(at), person(nearest), place, settled(distances.min(), 4)))
            if len(found) == wanted:
                break
        return tuple(found)

    def _traits(self, assessed: Assessed, own: Persons) -> tuple[Floats, list[NDArray[np.intp]]]:
        """The numeric controls in standard deviations, and each other control's category."""
        design = assessed.design
        numbers = own.numbers[:, : sum(isinstance(c, Number) for c in self.variables.controls)]
        spread = numbers.std(axis=0)
        categories = [d.codes[design.cells][own.cell] for d in design.summed.categories.values()]
        return numbers / np.where(spread > 0, spread, 1), categories


def _distances(
    traits: tuple[Floats, list[NDArray[np.intp]]], pool: NDArray[np.intp], at: int
) -> Floats:
    numbers, categories = traits
    squares = ((numbers[pool] - numbers[at]) ** 2).sum(axis=1)
    others = sum(category[pool] != category[at] for category in categories)
    return np.asarray(np.sqrt(squares + _OTHER_CATEGORY**2 * others))
