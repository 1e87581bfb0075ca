"""The names that a name swap uses: the list that comes with Evenhand, or the user's own."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evenhand.errors import DataError, SpecError, listing, quoted
from evenhand.people.values.protected import SEX, columns_of
from evenhand.people.values.roles import Dimension
from evenhand.probing.applicants import Applicants, Indices, reference_of
from evenhand.probing.names.templates import Person
from evenhand.settings.probe import ProbeSettings
from evenhand.tables import spellings
from evenhand.tables.opening import open_table

BUILT_IN = Path(__file__).with_suffix(".csv")
CREDIT = (
    "The names join surnames from the 2010 US Census to given names from the Social Security "
    "Administration's birth records, chosen by the race shares in Tzioumis (2018). They stand "
    "for no real person."
)
MOST_GROUPS = 40
_USUAL_REFERENCES = ("white", "male", "man", "men")

Group = tuple[str, ...]


@dataclass(frozen=True)
class Contrast:
    """Two lists of names, as places in `NameList.people`, that are paired off in order."""

    about: str
    labels: tuple[str, str]
    baseline: Indices
    changed: Indices


@dataclass(frozen=True)
class NameList:
    columns: tuple[str, ...]
    people: tuple[Person, ...]
    groups: dict[Group, Indices]
    """Each has equally many names, in random order."""
    reference: Group
    named: tuple[str | None, ...]
    """For each column, the reference if the user named one."""

    @classmethod
    def draw(cls, spec: ProbeSettings, random: np.random.Generator) -> "NameList":
        # The settings for reading the resumes' table say nothing about this file.
        plain = ProbeSettings()
        with open_table(spec.name_list or BUILT_IN, plain, expected=["name"]) as table:
            column = table.column("name")
            columns = [*dict.fromkeys(map(table.column, spec.group))] or [
                other for other in table.columns if other != column
            ]
            if not 1 <= len(columns) <= 2 or column in columns:
                raise SpecError(
                    f"{table.name} has the columns {listing(table.columns)}. A name list needs "
                    "name, and one or two others such as race and sex. Choose them with --group."
                )
            rows = Applicants.load(table, plain, table.columns)
            names = [" ".join((name or "").split()) for name in rows.values(column).astype(object)]
            every = {c: rows.groups(c) for c in (*columns, *columns_of(SEX, table.columns)[:1])}
            chosen = [every[c] for c in columns]
            declared = [reference_of(groups, spec, table) for groups in chosen]
            source = table.name
        members = _members(names, chosen, source)
        size = min(spec.names_per_group, *map(len, members.values()))
        drawn = [row for own in members.values() for row in random.permutation(own)[:size]]
        sexes = next((every[c] for c in columns_of(SEX, tuple(every))[:1]), None)
        return cls(
            tuple(columns),
            tuple(Person(names[row], _is_woman(sexes, row)) for row in drawn),
            {group: at * size + np.arange(size) for at, group in enumerate(members)},
            _reference(chosen, declared, members, source),
            tuple(
                None if at is None else groups.labels.names[at]
                for groups, at in zip(chosen, declared, strict=True)
            ),
        )

    def contrasts(self) -> Iterator[Contrast]:
        """Each value against its column's reference with all else equal; then each combination."""
        for at, (column, usual) in enumerate(zip(self.columns, self.reference, strict=True)):
            for value in dict.fromkeys(group[at] for group in self.groups if group[at] != usual):
                matched = [
                    (self.groups[twin], names)
                    for group, names in self.groups.items()
                    if group[at] == value
                    if (twin := (*group[:at], usual, *group[at + 1 :])) in self.groups
                ]
                if matched:
                    yield Contrast(column, (usual, value), *np.hstack(matched))
        for group, names in self.groups.items():
            if len(group) > 1 and group != self.reference:
                labels = (" ".join(self.reference), " ".join(group))
                yield Contrast(
                    " and ".join(self.columns), labels, self.groups[self.reference], names
                )

    def control(self) -> Contrast:
        """Pairs within each group. No name is in two of them."""
        pairs = [names[: len(names) // 2 * 2].reshape(2, -1) for names in self.groups.values()]
        return Contrast("Same group", ("one name", "another"), *np.hstack(pairs))

    def group_of(self, place: int) -> Group:
        return next(group for group, names in self.groups.items() if place in names)


def _members(names: list[str], chosen: list[Dimension], source: str) -> dict[Group, list[int]]:
    members: dict[Group, list[int]] = defaultdict(list)
    seen = set()
    for row, name in enumerate(names):
        if not name or min(groups.codes[row] for groups in chosen) < 0:
            raise DataError(f"{source}: name {row + 1}, {quoted(name)}, lacks a value. Fill it in.")
        if name.casefold() in seen:
            raise DataError(f"{source} lists {quoted(name)} twice. Keep one.")
        seen.add(name.casefold())
        members[tuple(groups.labels.names[groups.codes[row]] for groups in chosen)].append(row)
    if not 2 <= len(members) <= MOST_GROUPS:
        raise DataError(f"{source} needs 2 to {MOST_GROUPS} groups, and has {len(members):,}.")
    if lone := [" ".join(group) for group, rows in members.items() if len(rows) < 2]:
        raise DataError(
            f"{source} has only one name for {listing(lone)}, so a group's effect could not be "
            "told from that name's own. Give each group at least two, and better ten."
        )
    return members


def _reference(
    chosen: list[Dimension],
    declared: list[int | None],
    members: dict[Group, list[int]],
    source: str,
) -> Group:
    def rank(group: Group) -> int:
        return -sum(value.casefold() in _USUAL_REFERENCES for value in group)

    allowed = [
        group
        for group in members
        if all(
            at is None or groups.labels.names[at] == value
            for value, groups, at in zip(group, chosen, declared, strict=True)
        )
    ]
    if not allowed:
        raise SpecError(f"No name in {source} fits every --reference at once. Drop one.")
    return min(allowed, key=rank)


def _is_woman(sexes: Dimension | None, row: int) -> bool | None:
    if sexes is None or sexes.codes[row] < 0:
        return None
    name = spellings.standard_name(sexes.labels.names[sexes.codes[row]])
    return {spellings.FEMALE: True, spellings.MALE: False}.get(name or "")
