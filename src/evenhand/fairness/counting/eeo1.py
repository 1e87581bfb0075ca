"""Sorting people into the EEO-1 categories of sex and race/ethnicity."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, listing, quoted
from evenhand.fairness.counting.cube import Cube
from evenhand.people.values.labels import UNKNOWN, Labels
from evenhand.people.values.roles import Dimension
from evenhand.report.formatting import people
from evenhand.tables.spellings import (
    FEMALE,
    HISPANIC,
    JOINT,
    MALE,
    NOT_HISPANIC,
    RACES,
    TWO_OR_MORE,
    name_words,
    standard_name,
    words,
    yes_or_no,
)

SEX_CATEGORIES = (MALE, FEMALE)
RACE_CATEGORIES = tuple(RACES)
_ETHNICITIES = (HISPANIC, NOT_HISPANIC)
_ANSWERS: dict[bool | None, str] = {True: HISPANIC, False: NOT_HISPANIC}
_NO_CATEGORY = ("other", "other race", "some other race", words(JOINT))


def in_eeo1_categories(cube: Cube) -> Cube:
    """The cube with a sex dimension, then a race/ethnicity one, from whichever columns it has."""
    found: dict[str, Dimension] = {}
    notes: list[str] = []
    for dimension in cube.groups:
        kind, categories, names = _recognize(dimension)
        if kind in found:
            raise DataError(
                f"Columns {listing([found[kind].column, dimension.column])} both hold {kind}. "
                "Keep one of them as a --group."
            )
        found[kind] = _recoded(dimension, categories, names)
        notes += _notes(dimension, names, categories, cube.people)

    if hispanic := found.pop("ethnicity", None):
        if "race" not in found:
            raise DataError(
                f"Column {quoted(hispanic.column)} only says who is Hispanic or Latino. Add the "
                "race column with another --group."
            )
        found["race"], note = _combined(found["race"], hispanic, cube.people)
        notes.append(note)
    groups = tuple(found[kind] for kind in ("sex", "race") if kind in found)
    return replace(cube, groups=groups, notes=(*cube.notes, *notes))


def _recognize(dimension: Dimension) -> tuple[str, tuple[str, ...], dict[str, str | None]]:
    """What a column holds, its categories, and the category of each of its labels."""
    names = {
        name: dimension.cleaner.standard_name(name) or _of_several_races(name)
        for name in dimension.labels.names
    }
    standard = set(names.values())
    categories: tuple[str, ...]
    if standard & set(SEX_CATEGORIES):
        # The rule has no category for other genders, so those people count as unknown.
        strange = [] if standard >= set(SEX_CATEGORIES) else _strange(names)
        kind, categories = "sex", SEX_CATEGORIES
    elif standard & set(RACE_CATEGORIES) - {HISPANIC}:
        strange, kind, categories = _strange(names), "race", RACE_CATEGORIES
    else:
        if {"hispanic", "latino", "latinx"} & set(name_words(dimension.column).split()):
            names = {name: known or _ANSWERS.get(yes_or_no(name)) for name, known in names.items()}
        strange, kind, categories = _strange(names), "ethnicity", _ETHNICITIES
    if strange:
        raise DataError(
            f"Local Law 144 uses the EEO-1 categories of sex and race/ethnicity, and column "
            f"{quoted(dimension.column)} has {listing(strange)}. Leave the column out, or recode "
            f'each value in a spec: under [recode."{dimension.column}"], write "{strange[0]}" = '
            f"one of {listing((*SEX_CATEGORIES, *RACE_CATEGORIES, 'unknown'))}."
        )
    return kind, categories, names


def _of_several_races(name: str) -> str | None:
    """The category of someone who ticked several boxes, as in `White; Asian`."""
    ticked = {standard_name(part.strip()) for part in re.split("[;,|]", name)}
    if len(ticked) < 2 or not ticked <= set(RACE_CATEGORIES):
        return None
    return HISPANIC if HISPANIC in ticked else TWO_OR_MORE


def _strange(names: Mapping[str, str | None]) -> list[str]:
    return [name for name, known in names.items() if not known and words(name) not in _NO_CATEGORY]


def _recoded(
    dimension: Dimension, categories: tuple[str, ...], names: Mapping[str, str | None]
) -> Dimension:
    index = [
        categories.index(known) if known in categories else UNKNOWN for known in names.values()
    ]
    codes = np.array([*index, UNKNOWN], np.intp)[dimension.codes]
    return replace(dimension, labels=Labels(categories, (), ()), codes=codes)


def _notes(
    dimension: Dimension,
    names: Mapping[str, str | None],
    categories: tuple[str, ...],
    counts: NDArray[np.int64],
) -> list[str]:
    notes = []
    for at, (name, known) in enumerate(names.items()):
        if known not in categories:
            held = people(int(counts[dimension.codes == at].sum()))
            notes.append(
                f"{dimension.column}: {quoted(name)} ({held}) is not an EEO-1 category, and "
                "counts as unknown."
            )
        elif known != name:
            notes.append(f"{dimension.column}: {quoted(name)} is shown as {known}.")
    return notes


def _combined(
    race: Dimension, hispanic: Dimension, counts: NDArray[np.int64]
) -> tuple[Dimension, str]:
    """Hispanic or Latino people form one category, and each race holds only those who are not."""
    category = RACE_CATEGORIES.index(HISPANIC)
    is_hispanic = (hispanic.codes == _ETHNICITIES.index(HISPANIC)) | (race.codes == category)
    unanswered = (hispanic.codes == UNKNOWN) & ~is_hispanic
    note = f"Those Hispanic or Latino by {hispanic.column} are counted so, whatever their race."
    if lost := int(counts[unanswered & (race.codes != UNKNOWN)].sum()):
        note += f" With a race but no answer there, {people(lost)} count as unknown."
        if not (hispanic.codes == _ETHNICITIES.index(NOT_HISPANIC)).any():
            note += ' If a blank there means no, recode "(blank)" to "No" in a spec.'
    codes = np.where(is_hispanic, category, np.where(unanswered, UNKNOWN, race.codes))
    return replace(race, codes=codes), note
