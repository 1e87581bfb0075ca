"""Reading a column in its role: a group, a yes-or-no result, or a filter."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, SpecError, did_you_mean, listing, quoted
from evenhand.people.values.bands import Banding
from evenhand.people.values.labels import UNKNOWN, Cleaner, Labels, recodes_of, tidy
from evenhand.settings.audit import PeopleSettings
from evenhand.settings.shared import Decision, Labeling, Outcome
from evenhand.tables.table import Bands, Factor, Table, Text

MAX_GROUPS = 1_000
MAX_STAGES = 30
_PEEK_ROWS = 10_000

# What one value of a decision or outcome column says.
YES, NO, MISSING, NEITHER = 1, 0, -1, -2

RawFactor = Factor[str | int | None]


def people_by_level(factor: RawFactor, people: NDArray[np.int64]) -> list[int]:
    totals = np.bincount(factor.codes, people, len(factor.levels))
    return [int(total) for total in totals]


def _texts(factor: RawFactor) -> list[str | None]:
    return [None if level is None else str(level) for level in factor.levels]


def cleaner_of(table: Table, column: str, spec: Labeling, factor: RawFactor) -> Cleaner:
    return Cleaner(table, column, spec, _texts(factor))


@dataclass(frozen=True)
class Dimension:
    """A column that sorts people into labeled sets: each cell has a label's index or UNKNOWN."""

    cleaner: Cleaner
    labels: Labels
    codes: NDArray[np.intp]

    @property
    def column(self) -> str:
        return self.cleaner.column

    def find(self, typed: str, flag: str) -> int:
        """The index of the label that a user typed, under any of its spellings."""
        wanted = self.cleaner.identity(typed)
        for at, name in enumerate(self.labels.names):
            if self.cleaner.identity(name) == wanted:
                return at
        if self.cleaner.is_unknown(typed):
            raise SpecError(
                f"{flag} cannot be {quoted(typed)}, which counts as unknown in column "
                f"{quoted(self.column)}. Choose from {listing(self.labels.names)}."
            )
        raise self.cleaner.never_occurs(typed, flag, self.labels.names)


def dimension_key(table: Table, banding: Banding, spec: Labeling) -> Text | Bands:
    """Numbers are banded where they are counted, unless the spec must see them to recode them."""
    if banding.edges and not recodes_of(table, banding.column, spec):
        return banding.key
    return Text(banding.column)


def read_groups(
    table: Table,
    banding: Banding,
    spec: Labeling,
    factor: RawFactor,
    people: NDArray[np.int64],
) -> Dimension:
    held = people_by_level(factor, people)
    if banding.edges:
        cleaner = Cleaner(table, banding.column, spec, banding.as_texts(factor.levels))
        labels = banding.labels(cleaner, held, table.name)
    else:
        _refuse_many(table, banding.column, len(factor.levels))
        cleaner = cleaner_of(table, banding.column, spec, factor)
        labels = cleaner.labels(held, [cleaner.is_unknown(value) for value in cleaner.values])
    if all(index == UNKNOWN for index in labels.index):
        raise DataError(
            f"{table.name}: column {quoted(banding.column)} has no "
            f"{'number to cut' if banding.edges else 'known group'} in the rows used. "
            f"Its values are {listing(cleaner.shown_values())}. Choose another column, or recode "
            "these values in a spec."
        )
    return Dimension(cleaner, labels, np.array(labels.index, np.intp)[factor.codes])


def read_strata(
    table: Table,
    banding: Banding,
    spec: Labeling,
    factor: RawFactor,
    people: NDArray[np.int64],
    *,
    blanks_unknown: bool = False,
) -> Dimension:
    """A text among numbers is a stratum of its own, and usually a blank is too."""
    texts = banding.as_texts(factor.levels) if banding.edges else _texts(factor)
    cleaner = Cleaner(table, banding.column, spec, texts)
    first = banding.names if banding.edges else ()
    unknown = [blanks_unknown and cleaner.is_missing(text) for text in texts]
    labels = cleaner.labels(people_by_level(factor, people), unknown, first)
    return Dimension(cleaner, labels, np.array(labels.index, np.intp)[factor.codes])


def read_order(
    table: Table, column: str, spec: PeopleSettings, factor: RawFactor, people: NDArray[np.int64]
) -> Dimension:
    """A furthest-stage column, with each cell's place in the declared order of stages."""
    cleaner = cleaner_of(table, column, spec, factor)
    order = spec.stage_order
    if len(order) == 1:
        order = tuple(name.strip() for name in order[0].split(","))
    places = {cleaner.identity(name): at for at, name in enumerate(order)}
    if not 2 <= len(places) == len(order) <= MAX_STAGES:
        raise SpecError(
            f"{table.name}: column {quoted(column)} has {listing(cleaner.shown_values())}. Give "
            f"the order of 2 to {MAX_STAGES} different stages, as in --stage-order Applied,Hired."
        )
    # A history can end on a row such as "Rejected", which says no more than that they applied.
    ends = () if spec.decision else spec.unfavorable
    places = dict.fromkeys(map(cleaner.identity, ends), 0) | places
    index = [places.get(cleaner.identity(value), UNKNOWN) for value in cleaner.values]
    if strays := {
        cleaner.identity(value): tidy(value)
        for value, place in zip(cleaner.values, index, strict=True)
        if place == UNKNOWN and not cleaner.is_missing(value)
    }:
        first, *_ = names = list(strays.values())
        raise DataError(
            f"{table.name}: column {quoted(column)} has {listing(names)}, not in --stage-order."
            f"{did_you_mean(first, cleaner.absent(order))} Add each in its place. With "
            "--one-per, a value that ends a person's history is given as --unfavorable VALUE, or "
            "as --undecided COL=VALUE if they withdrew. To leave its rows "
            "out, put lines like these in a file that you give as --spec:\n"
            f'[recode."{column}"]\n"{first[:80]}" = ""'
        )
    merges = cleaner.labels(people_by_level(factor, people), [at == UNKNOWN for at in index]).merges
    codes = np.array(index, np.intp)[factor.codes]
    return Dimension(cleaner, Labels(order, tuple(index), merges), codes)


def refuse_identifiers(table: Table, columns: Sequence[str]) -> None:
    """Stop before a long count when the first rows already show too many values."""
    seen = table.peek(columns, _PEEK_ROWS) if columns else []
    for column, values in zip(columns, seen, strict=True):
        _refuse_many(table, column, len(values))


def _refuse_many(table: Table, column: str, distinct: int) -> None:
    if distinct > MAX_GROUPS:
        raise DataError(
            f"{table.name}: column {quoted(column)} has over {MAX_GROUPS:,} different values, too "
            "many for a group, a decision or an outcome. Choose another column. A number can be "
            f"cut into groups, as in {quoted(column + ':40')}, or given as --score."
        )


@dataclass(frozen=True)
class Meaning:
    """Which values of a column the user declared to be the good and the bad result."""

    column: str
    yes: tuple[str, ...]
    no: tuple[str, ...]
    yes_flag: str
    no_flag: str

    @classmethod
    def of_decision(cls, table: Table, spec: Decision) -> "Meaning":
        column = table.column(spec.decision or "")
        return cls(column, spec.favorable, spec.unfavorable, "--favorable", "--unfavorable")

    @classmethod
    def of_outcome(cls, table: Table, spec: Outcome) -> "Meaning":
        column = table.column(spec.outcome or "")
        return cls(column, spec.good_outcome, spec.bad_outcome, "--good-outcome", "--bad-outcome")


@dataclass(frozen=True)
class YesNo:
    """A decision or outcome column: YES, NO, MISSING or NEITHER for each cell."""

    meaning: Meaning
    codes: NDArray[np.int8]
    labels: Labels
    values: dict[int, tuple[str, ...]]
    """The labels that were read as YES, NO and NEITHER."""


def read_yes_no(
    table: Table,
    meaning: Meaning,
    spec: Labeling,
    factor: RawFactor,
    people: NDArray[np.int64],
) -> YesNo:
    _refuse_many(table, meaning.column, len(factor.levels))
    cleaner = cleaner_of(table, meaning.column, spec, factor)
    says = _classify(table.name, cleaner, meaning)
    labels = cleaner.labels(people_by_level(factor, people), [said == MISSING for said in says])
    found = sorted({pair for pair in zip(labels.index, says, strict=True) if pair[0] != UNKNOWN})
    values = {
        code: tuple(labels.names[index] for index, said in found if said == code)
        for code in (YES, NO, NEITHER)
    }
    return YesNo(meaning, np.array(says, np.int8)[factor.codes], labels, values)


def _classify(source: str, cleaner: Cleaner, meaning: Meaning) -> list[int]:
    place = f"{source}: column {quoted(meaning.column)}"
    if meaning.no and not meaning.yes:
        mirrored = Meaning(meaning.column, meaning.no, (), meaning.no_flag, meaning.yes_flag)
        return [{YES: NO, NO: YES}.get(said, said) for said in _classify(source, cleaner, mirrored)]
    if not meaning.yes:
        raise SpecError(
            f"{place} has the values {listing(cleaner.shown_values())}. Say which is the good "
            f"result for the person with {meaning.yes_flag} VALUE."
        )
    yes_keys = {cleaner.identity(value) for value in meaning.yes}
    if both := [value for value in meaning.no if cleaner.identity(value) in yes_keys]:
        raise SpecError(
            f"{listing(both)} is given as both {meaning.yes_flag} and {meaning.no_flag}. Keep one."
        )
    says = [
        YES if yes else NO if no else MISSING if cleaner.is_missing(value) else NEITHER
        for value, yes, no in zip(
            cleaner.values, cleaner.matching(meaning.yes), cleaner.matching(meaning.no), strict=True
        )
    ]
    undeclared = {
        cleaner.identity(value): cleaner.recoded(value)
        for value, said in zip(cleaner.values, says, strict=True)
        if said == NEITHER
    }
    # One spec serves many exports, so a declared value may be absent, unless it looks like a slip.
    for declared, flag in ((meaning.yes, meaning.yes_flag), (meaning.no, meaning.no_flag)):
        absent = cleaner.absent(declared) if undeclared else []
        for value in absent:
            alone = len(absent) == len(declared) or not meaning.no
            if alone or did_you_mean(value, undeclared.values()):
                raise cleaner.never_occurs(value, flag)
    if meaning.no:
        return says
    if len(undeclared) > 1:
        raise SpecError(
            f"{place} has {listing(sorted(undeclared.values()))} besides {listing(meaning.yes)}. "
            f"Say which are the opposite result with {meaning.no_flag} VALUE, once for each. "
            "Rows with any other value will be left out and counted."
        )
    return [NO if said == NEITHER else said for said in says]
