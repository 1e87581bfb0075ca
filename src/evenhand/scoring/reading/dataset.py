"""Reading a table into the people that a comparison works on."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, did_you_mean, listing, quoted
from evenhand.fairness.comparing.reference import Eligibility
from evenhand.fairness.counting.selection import label_rule
from evenhand.fairness.counting.tally import Grouping, group_by
from evenhand.people.loading import load_people
from evenhand.people.values.bands import Banding
from evenhand.people.values.inputs import Input
from evenhand.people.values.labels import UNKNOWN, recodes_of
from evenhand.people.values.roles import (
    MISSING,
    NEITHER,
    NO,
    YES,
    Dimension,
    Meaning,
    read_groups,
    read_yes_no,
)
from evenhand.results import Rows
from evenhand.scoring import proxies
from evenhand.scoring.age import ELDERLY
from evenhand.scoring.encoder import MOST_CATEGORIES, Feature
from evenhand.scoring.reading.roles import Roles, screen
from evenhand.settings.models import Learning
from evenhand.stats.intervals import Floats
from evenhand.tables.names import folded
from evenhand.tables.rows import Loaded
from evenhand.tables.table import Factor, Table

MAX_ROWS = 2_000_000
MAX_TERMS, MAX_CELLS = 2_000, 200_000_000
MAX_GROUPS = 50
FEWEST_ROWS, FEWEST_OF_AN_OUTCOME = 40, 10
_LARGEST_NUMBER = 1e100
_AGE_BANDS = (25.0, 40.0, float(ELDERLY))

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class People:
    """Parallel arrays. A negative code is a group that is unknown, or that is not compared."""

    values: Floats
    good: NDArray[np.bool_]
    groups: tuple[Indices, ...]
    """For each group column."""
    cells: Indices
    """The combination of all group columns."""

    def __len__(self) -> int:
        return len(self.good)

    def take(self, rows: Indices) -> "People":
        groups = tuple(codes[rows] for codes in self.groups)
        return People(self.values[rows], self.good[rows], groups, self.cells[rows])

    @property
    def strata(self) -> Indices:
        """Outcome first, so that even a small fold gets its share of each."""
        return np.asarray(self.good * (self.cells.max() + 2) + self.cells + 1)


@dataclass(frozen=True)
class Incumbent:
    """The model in use. Its `scores` and `cutoff` are negated if need be, so higher is better."""

    name: str
    column: str | None
    scores: Floats
    cutoff: float | None
    lower_is_better: bool

    @property
    def is_graded(self) -> bool:
        return len(np.unique(self.scores)) > 2


@dataclass(frozen=True)
class Dataset:
    """People are ordered by their values alone, so that sorting a file changes nothing."""

    roles: Roles
    features: tuple[Feature, ...]
    people: People
    dimensions: tuple[Dimension, ...]
    also_audited: tuple[Dimension, ...]
    places: Indices
    """Each person's place among the `size` rows of data, from 0."""
    size: int
    rows: Rows
    rule: str
    warnings: tuple[str, ...]
    notes: tuple[str, ...]
    sources: tuple[str, ...]
    incumbent: Incumbent | None = None

    @property
    def fingerprint(self) -> str:
        people, digest = self.people, hashlib.sha256()
        arrays = [np.nan_to_num(people.values, nan=np.inf), people.good, people.cells]
        for array in arrays + ([self.incumbent.scores] if self.incumbent else []):
            digest.update(array.astype("<f8").tobytes())
        return f"sha256:{digest.hexdigest()}"


def read_dataset(
    table: Table, spec: Learning, without: Mapping[str, Indices] | None = None
) -> Dataset:
    """`without` has the places of further rows to leave out, by the reason."""
    roles = Roles.of(table, spec)
    grouped = [banding.column for banding in roles.groups]
    ids = [roles.id] if roles.id else []
    loaded = load_people(table, spec, [roles.outcome, *grouped, *roles.candidates, *ids])
    rows, good, account, rule = read_outcome(loaded, spec, without)
    dimensions = [_read_group(loaded, banding, spec, rows) for banding in roles.groups]
    notes = [*loaded.notes, *_merges(dimensions)]

    inputs = [Input(loaded, column, spec, rows, column == roles.age) for column in roles.candidates]
    features, columns = zip(*map(read_feature, inputs), strict=True)
    values = np.column_stack(columns)
    for feature, own in zip(features, columns, strict=True):
        if feature.column != roles.age:
            _refuse_copy_of_group(table, feature, own, dimensions)
        elif feature.kind != "number" or not 14 <= np.median(np.nan_to_num(own, nan=40)) <= 100:
            raise DataError(f"--age-feature needs ages in years, and {quoted(roles.age)} is not.")
    screened = screen(roles, features, values)
    features, values = tuple(features[at] for at in screened.kept), values[:, screened.kept]
    _check_width(table, features, len(rows))
    notes += [note for at in screened.kept for note in _kind_notes(inputs[at])]

    order = np.lexsort([*(d.codes for d in dimensions), good, *values.T])
    dimensions = [replace(d, codes=d.codes[order]) for d in dimensions]
    ages = []
    if roles.age and roles.age not in grouped:
        ages = [read_bands(loaded, Banding(roles.age, _AGE_BANDS), spec, rows[order])]
    everyone = np.ones(len(rows), np.int64)
    cells = group_by(dimensions, everyone)
    people = People(
        values[order],
        good[order],
        tuple(_by_appearance(compared(group_by([d], everyone))) for d in dimensions),
        _by_appearance(np.where(cells.codes < len(cells.members), cells.codes, UNKNOWN)),
    )
    return Dataset(
        roles=replace(roles, protected=(*roles.protected, *screened.protected)),
        features=features,
        people=people,
        dimensions=tuple(dimensions),
        also_audited=tuple(ages),
        places=loaded.places[rows[order]],
        size=loaded.rows_of_data,
        rows=account,
        rule=rule,
        warnings=(*screened.warnings, *_repeats(loaded, ids, rows), *_idle_wording(table, spec)),
        notes=tuple(notes),
        sources=table.sources,
    )


def compared(grouping: Grouping) -> Indices:
    """Each row's group, among those that an audit could take as a reference; all, if under two."""
    sizes = dict(enumerate(np.bincount(grouping.codes)[: len(grouping.members)].tolist()))
    pool = Eligibility(grouping, {}).pool(sizes)
    return np.where(
        np.isin(grouping.codes, pool if len(pool) > 1 else [*sizes]), grouping.codes, -1
    )


def _by_appearance(codes: Indices) -> Indices:
    """Renumbered, so that nothing random depends on what the groups are called."""
    _, first, inverse = np.unique(codes, return_index=True, return_inverse=True)
    return np.where(codes < 0, UNKNOWN, np.argsort(np.argsort(first))[inverse])


def read_outcome(
    loaded: Loaded, spec: Learning, without: Mapping[str, Indices] | None = None
) -> tuple[Indices, NDArray[np.bool_], Rows, str]:
    table, meaning = loaded.table, Meaning.of_outcome(loaded.table, spec)
    read = read_yes_no(
        table, meaning, spec, loaded.texts(meaning.column), np.ones(loaded.size, np.int64)
    )
    rows = np.flatnonzero(read.codes >= NO)
    for places in (without or {}).values():
        rows = rows[~np.isin(loaded.places[rows], places)]
    good = read.codes[rows] == YES
    goods, bads = int(good.sum()), int((~good).sum())
    fewest = max(FEWEST_OF_AN_OUTCOME, spec.folds or 1)
    if min(goods, bads) < fewest or len(rows) < FEWEST_ROWS:
        raise DataError(
            f"{table.name}: column {quoted(meaning.column)} has {goods:,} good and {bads:,} bad "
            f"outcomes. Training and testing a model needs {FEWEST_ROWS} rows, with at least "
            f"{fewest} of each. Check --good-outcome, or add rows."
        )
    if len(rows) > MAX_ROWS:
        raise DataError(f"{table.name} has over {MAX_ROWS:,} rows, the limit. Use a random sample.")
    left_out = {
        **loaded.skipped,
        "outcome is blank": int((read.codes == MISSING).sum()),
        "outcome has another value": int((read.codes == NEITHER).sum()),
        **{reason: len(places) for reason, places in (without or {}).items()},
    }
    return rows, good, Rows.of(len(rows), left_out), label_rule("outcome", read).text


def _read_group(loaded: Loaded, banding: Banding, spec: Learning, rows: Indices) -> Dimension:
    dimension = read_bands(loaded, banding, spec, rows)
    names = [dimension.labels.names[at] for at in np.unique(dimension.codes) if at != UNKNOWN]
    if not 2 <= len(names) <= MAX_GROUPS:
        raise DataError(
            f"{loaded.table.name}: a comparison needs 2 to {MAX_GROUPS} groups, and column "
            f"{quoted(banding.column)} has {listing(names, 5)}. Choose another column, or cut a "
            f"number into groups, as in {quoted(banding.column + ':40')}."
        )
    return dimension


def read_bands(loaded: Loaded, banding: Banding, spec: Learning, rows: Indices) -> Dimension:
    table, column = loaded.table, banding.column
    by_number = bool(banding.edges) and not recodes_of(table, column, spec)
    factor = loaded.texts(column, unless_number=by_number)
    codes, levels = factor.codes, factor.levels
    if by_number:
        # As a count by `banding.key` would give them: a number's level is the edges it reached.
        numbers, edges = loaded.numbers(column), banding.key.edges
        reached = len(levels) + np.searchsorted(edges, numbers, "right")
        codes, levels = (
            np.where(np.isnan(numbers), codes, reached),
            (*levels, *range(len(edges) + 1)),
        )
    return read_groups(table, banding, spec, Factor(codes[rows], levels), np.ones_like(rows))


def _repeats(loaded: Loaded, ids: Sequence[str], rows: Indices) -> Iterator[str]:
    for column in ids:
        given = list(filter(None, loaded.strings(column)[rows].tolist()))
        if repeats := len(given) - len(set(given)):
            yield (
                f"In {repeats:,} of {len(rows):,} rows, {column} repeats an earlier row's. Someone "
                "who is both trained on and tested flatters the results, so keep one row a person."
            )


def _idle_wording(table: Table, spec: Learning) -> list[str]:
    """Only a warning, since one spec may also word the columns of another file."""
    present = set(map(folded, table.columns))
    absent = [column for column in spec.wording if folded(column) not in present]
    return [
        f"The spec has wording for {listing(absent, 5)}, which {table.name} does not have."
        + did_you_mean(first, table.columns)
        for first in absent[:1]
    ]


def _kind_notes(read: Input) -> list[str]:
    if read.is_numeric:
        return read.stray_notes()
    is_chosen = read.column in map(read.loaded.table.column, read.spec.categorical)
    if is_chosen or np.isnan(read.numbers).mean() > 0.5 or not read.stray_texts:
        return []
    return [
        f"Column {quoted(read.column)} was read as categories and not as numbers, because it also "
        f"holds {listing(read.stray_texts, 5)}."
    ]


def _merges(dimensions: Sequence[Dimension]) -> list[str]:
    return [
        f"In {merge.column}, {listing(merge.spellings, 5)} counted as {merge.label or 'unknown'}."
        for dimension in dimensions
        for merge in dimension.labels.merges
    ]


def read_feature(read: Input) -> tuple[Feature, Floats]:
    if read.is_numeric:
        if len(huge := read.numbers[np.abs(read.numbers) > _LARGEST_NUMBER]):
            raise DataError(
                f"{read.loaded.table.name}: column {quoted(read.column)} holds {huge[0]:g}, "
                "too large to be a measurement. Blank it, or leave the column out with --ignore."
            )
        return Feature(read.column, "number"), read.numbers
    labels = read.labels
    recode = recodes_of(read.loaded.table, read.column, read.spec)
    values = np.where(labels.codes == UNKNOWN, np.nan, labels.codes)
    return Feature(read.column, "category", labels.labels.names, recode), values


def _refuse_copy_of_group(
    table: Table, feature: Feature, values: Floats, dimensions: Sequence[Dimension]
) -> None:
    for dimension in dimensions:
        known = dimension.codes != UNKNOWN
        for at, name in enumerate(dimension.labels.names):
            if found := proxies.reproducing(feature, values[known], dimension.codes[known] == at):
                raise DataError(
                    f"{table.name}: column {quoted(feature.column)} reproduces a group. Everyone "
                    f"whose {dimension.column} is {name} has {listing(found, 5)} in it, and nobody "
                    f"else does. Leave it out with --ignore {quoted(feature.column)}."
                )


def _check_width(table: Table, features: Sequence[Feature], rows: int) -> None:
    terms = sum(min(len(feature.categories), MOST_CATEGORIES) or 1 for feature in features)
    if terms > MAX_TERMS or terms * rows > MAX_CELLS:
        raise DataError(
            f"{table.name} has {terms:,} numbers and categories for each of {rows:,} rows. The "
            f"limits are {MAX_TERMS:,} a row and {MAX_CELLS:,} in all. Use fewer features or rows."
        )
