"""Choosing the group that the others are compared with."""

from collections.abc import Collection, Sequence
from fractions import Fraction

from evenhand.errors import SpecError, listing, quoted
from evenhand.fairness.counting.tally import Grouping
from evenhand.people.values.roles import Dimension
from evenhand.settings.shared import Reference
from evenhand.tables.spellings import JOINT
from evenhand.tables.table import Table

MIN_PEOPLE = 10
MIN_PERCENT = 2
DWARFED_BY = 5


def is_dwarfed(n: int, largest: int) -> bool:
    return DWARFED_BY * n < largest


def _is_large(n: int, known: int) -> bool:
    """Whether a group's rate is steady enough to compare the others with."""
    return n >= MIN_PEOPLE and 100 * n >= MIN_PERCENT * known


def named_references(table: Table, groups: Sequence[Dimension], spec: Reference) -> dict[str, int]:
    """For each column with a `reference` setting, the index of the label it names."""
    dimensions = {dimension.column: dimension for dimension in groups}
    named: dict[str, int] = {}
    for typed, values in spec.reference.items():
        column = table.column(typed)
        if column not in dimensions:
            raise SpecError(
                f"--reference names column {quoted(column)}, but the groups are "
                f"{listing(dimensions)}. Add it with --group, or name one of those."
            )
        if len(values) != 1 or column in named:
            raise SpecError(f"Column {quoted(column)} can have one --reference. Keep one value.")
        named[column] = dimensions[column].find(values[0], "--reference")
    return named


class Eligibility:
    """Which groups of a table may be the reference, overall or within a stratum."""

    def __init__(
        self,
        grouping: Grouping,
        named: dict[str, int],
        *,
        larger_only: bool = False,
        untestable: Collection[int] = (),
    ) -> None:
        self._testable = set(range(len(grouping.members))).difference(untestable)
        self._larger_only = larger_only
        wanted = {at: named[name] for at, name in enumerate(grouping.columns) if name in named}
        self._named = {
            group
            for group, member in enumerate(grouping.members)
            if wanted and all(member[at] == label for at, label in wanted.items())
        }
        # A joint application is a couple, not a group that one person could have been in.
        joint = [
            [d.cleaner.standard_name(name) == JOINT for name in d.labels.names]
            for d in grouping.dimensions
        ]
        self._single = {
            group
            for group, member in enumerate(grouping.members)
            if not any(is_joint[label] for is_joint, label in zip(joint, member, strict=True))
        }

    def is_named(self, group: int | None) -> bool:
        return group in self._named

    def pool(self, sizes: dict[int, int]) -> list[int]:
        """Narrow the groups by each condition in turn, unless it would leave none."""
        everyone = sum(sizes.values())
        large = {group for group, n in sizes.items() if _is_large(n, everyone)}
        if self._larger_only:
            largest = max(sizes.values())
            large = {group for group in large if not is_dwarfed(sizes[group], largest)}
        pool = list(sizes)
        for allowed in (self._named, self._single, self._testable, large):
            pool = [group for group in pool if group in allowed] or pool
        return pool


def best_rate(pool: Sequence[int], selected: dict[int, int], n: dict[int, int]) -> int:
    """The highest rate, exactly; of equal rates, the largest group's."""
    return max(pool, key=lambda group: (Fraction(selected[group], n[group]), n[group]))
