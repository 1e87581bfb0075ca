"""Self-reported attributes, matched to the stored resumes. They are never stored or saved."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, SpecError, listing, quoted
from evenhand.people.values.bands import Banding, parse_banding
from evenhand.people.values.labels import UNKNOWN
from evenhand.people.values.roles import NO, Meaning, read_groups, read_yes_no
from evenhand.report.formatting import counted
from evenhand.resumes.features.columns import FILE_COLUMNS, columns_named
from evenhand.screening.store.key import Finder, read_key
from evenhand.settings.resumes import ScreenerSettings
from evenhand.stats.intervals import Floats
from evenhand.tables.opening import Data, open_table
from evenhand.tables.rows import load_rows
from evenhand.tables.table import Table

# A smaller group's mean is mostly noise, and would write its few members into the weights.
MIN_GROUP = 10

Codes = NDArray[np.intp]


@dataclass(frozen=True)
class Attribute:
    column: str
    names: tuple[str, ...]
    codes: Codes
    """For each resume, the place of its group in `names`, or UNKNOWN."""
    erased: bool

    @property
    def large_groups(self) -> list[int]:
        sizes = np.bincount(self.codes[self.codes != UNKNOWN], minlength=len(self.names))
        large = np.flatnonzero(sizes >= MIN_GROUP).tolist()
        return large if len(large) > 1 else []

    @property
    def members(self) -> Floats:
        """A column of 1 and 0 for each large group, with NaN for those who are in none."""
        members = self.codes[:, None] == np.array(self.large_groups, np.intp)
        return np.where(members.any(axis=1, keepdims=True), members, np.nan)


@dataclass(frozen=True)
class Demographics:
    attributes: tuple[Attribute, ...] = ()
    outcome: Codes | None = None
    """1 for good, 0 for bad, and UNKNOWN."""
    notes: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()


def read_demographics(
    data: Data, spec: ScreenerSettings, ids: Sequence[str], key: Path | None
) -> Demographics:
    finder = Finder(set(ids), read_key(key) if key else ())
    named = [typed.partition(":")[0] for typed in (*spec.group, *spec.erase)]
    joined_on = spec.first_join_on.rpartition("=")[2]
    reading = spec.model_copy(update={"sheet": spec.join_sheet or spec.sheet})
    with open_table(data, reading, expected=[*named, joined_on or "file"]) as table:
        bandings = _bandings(table, spec)
        link = _link_column(table, joined_on, has_key=key is not None)
        meaning = Meaning.of_outcome(table, spec) if spec.outcome else None
        columns = [link, *(b.column for b in bandings), *([meaning.column] if meaning else [])]
        loaded = load_rows(table, columns)
        rows = _rows_by_resume(table, link, loaded.strings(link).tolist(), finder, key)
        people = np.zeros(loaded.size, np.int64)
        people[[row for found in rows.values() for row in found]] = 1
        notes = list(table.notes)
        if absent := len(ids) - len(rows):
            notes.append(f"{table.name} has no row for {counted(absent, 'resume')}.")

        def by_resume(column: str, codes: Codes) -> Codes:
            answers = [set(codes[rows.get(id, [])].tolist()) - {UNKNOWN} for id in ids]
            if torn := sum(len(answer) > 1 for answer in answers):
                notes.append(
                    f"In {column}, {counted(torn, 'resume')} with rows that disagree counted as "
                    "unknown."
                )
            return np.array([each.pop() if len(each) == 1 else UNKNOWN for each in answers])

        attributes = []
        for banding, erased in bandings.items():
            groups = read_groups(table, banding, spec, loaded.texts(banding.column), people)
            codes = by_resume(banding.column, groups.codes)
            attributes.append(Attribute(banding.column, groups.labels.names, codes, erased))
        outcome = None
        if meaning:
            says = read_yes_no(table, meaning, spec, loaded.texts(meaning.column), people).codes
            outcome = by_resume(meaning.column, np.where(says >= NO, says, UNKNOWN))
        notes += filter(None, map(_small_groups, attributes))
        return Demographics(tuple(attributes), outcome, tuple(notes), table.sources)


def _bandings(table: Table, spec: ScreenerSettings) -> dict[Banding, bool]:
    """Every attribute, and whether to erase it. `--erase age` follows `--group age:40`."""
    found: dict[str, Banding] = {}
    for banding in (parse_banding(table, typed) for typed in (*spec.group, *spec.erase)):
        if found.setdefault(banding.column, banding) != banding and banding.edges:
            raise SpecError(f"Column {quoted(banding.column)} is cut in two ways. Keep one.")
    if not found and not spec.outcome:
        raise SpecError(
            f"Say which columns of {table.name} to audit with --group COL. "
            f"Its columns are {listing(table.columns)}."
        )
    erased = {parse_banding(table, typed).column for typed in spec.erase}
    return {banding: column in erased for column, banding in found.items()}


def _link_column(table: Table, typed: str, *, has_key: bool) -> str:
    if typed:
        return table.column(typed)
    files = columns_named(table, FILE_COLUMNS)
    ids = [column for column in table.columns if column.casefold() == "id"]
    if usual := files + ids if has_key else ids + files:
        return usual[0]
    raise SpecError(
        f"Say which column of {table.name} has each resume's file name or id, with --join-on COL. "
        f"Its columns are {listing(table.columns)}."
    )


def _rows_by_resume(
    table: Table, link: str, values: Sequence[object], finder: Finder, key: Path | None
) -> dict[str, list[int]]:
    """Messages give ids, and not the file names, which are often people's names."""
    rows = defaultdict(list)
    for row, value in enumerate(values):
        found = finder.ids(str(value or ""))
        if len(found) > 1:
            raise DataError(
                f"{table.name}: one value in column {quoted(link)} fits the files of several "
                f"resumes: {listing(sorted(found), 4)}. Look them up in {key}, and give their "
                "ids, or their paths, as in 1/cv.pdf."
            )
        for id in found:
            rows[id].append(row)
    if not rows:
        raise DataError(
            f"{table.name}: no value in column {quoted(link)} is the id or the file name of a "
            "stored resume. "
            + ("Choose the column with --join-on." if key else "File names need --key FILE.")
        )
    return rows


def _small_groups(attribute: Attribute) -> str:
    held = set(attribute.codes.tolist()) - {UNKNOWN}
    if attribute.erased and not attribute.large_groups:
        raise DataError(
            f"Cannot erase {quoted(attribute.column)}: it needs two groups with at least "
            f"{MIN_GROUP} resumes each. Cut a number into bands, as in age:40, or merge groups "
            "with recode in a spec."
        )
    if not (small := sorted(held - set(attribute.large_groups))):
        return ""
    return (
        f"In {attribute.column}, these groups are audited, but have too few resumes, or too few "
        f"to compare with, to be recovered or erased: {listing(attribute.names[g] for g in small)}."
    )
