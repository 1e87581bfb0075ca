"""Reading new applicants' values as a model's features, from a table, arrays or plain records."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, listing, quoted
from evenhand.people.values.labels import is_blank, tidy
from evenhand.scoring.encoder import UNSEEN, Feature
from evenhand.stats.intervals import Floats
from evenhand.tables.formats.frames import cell_text
from evenhand.tables.numerals import read_number
from evenhand.tables.rows import Loaded

_EXTREME = "far outside the range of the training rows"


@dataclass(frozen=True)
class Applications:
    values: Floats
    """A row per person and a column per feature."""
    strays: dict[tuple[int, int], str] = field(default_factory=dict)
    """By row and feature, the text of each unseen category and of each number that is not one."""


def from_table(features: Sequence[Feature], loaded: Loaded) -> Applications:
    read = Applications(np.empty((loaded.size, len(features))))
    for at, feature in enumerate(features):
        column, is_number = loaded.table.column(feature.column), feature.kind == "number"
        if is_number:
            read.values[:, at] = loaded.numbers(column)
            if not np.isnan(read.values[:, at]).any():
                continue
        factor = loaded.texts(column, unless_number=is_number)
        texts, codes = [cell_text(level) for level in factor.levels], factor.codes
        if is_number:
            is_stray = np.array([not is_blank(text) for text in texts])[codes]
        else:
            read.values[:, at] = np.array([feature.place(text) for text in texts])[codes]
            is_stray = read.values[:, at] == UNSEEN
        for row in np.flatnonzero(is_stray).tolist():
            read.strays[row, at] = tidy(texts[codes[row]])
    return read


def from_cells(features: Sequence[Feature], rows: Iterable[Sequence[object]]) -> Applications:
    """Each row has a plain Python value for each feature, in order."""
    values, strays = [], {}
    for row, cells in enumerate(rows):
        for at, (feature, cell) in enumerate(zip(features, cells, strict=True)):
            value = _value(feature, cell)
            is_unusable = value == UNSEEN if feature.kind == "category" else math.isnan(value)
            if is_unusable and not is_blank(text := _text(feature, cell)):
                strays[row, at] = tidy(text)
            values.append(value)
    return Applications(np.array(values, np.float64).reshape(-1, len(features)), strays)


def from_arrays(features: Sequence[Feature], arrays: Sequence[Any]) -> Floats:
    columns = []
    for feature, given in zip(features, arrays, strict=True):
        array = np.asarray(given, object if isinstance(given, list | tuple) else None)
        if array.ndim != 1 or len(array) != len(arrays[0]):
            raise DataError(
                f"Column {quoted(feature.column)} needs one value for each person, as many as "
                "the other columns have."
            )
        if feature.kind == "number" and array.dtype.kind in "biuf":
            columns.append(np.where(np.isfinite(array), array, np.nan))
        else:
            columns.append(np.array([_value(feature, cell) for cell in array.tolist()]))
    return np.column_stack(columns).astype(np.float64)


def _value(feature: Feature, cell: object) -> float:
    if feature.kind == "category":
        return feature.place(_text(feature, cell))
    return read_number(cell if isinstance(cell, int | float) else _text(feature, cell) or "")


def _text(feature: Feature, cell: object) -> str | None:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Mapping | list | tuple | set):
        raise DataError(
            f"Field {quoted(feature.column)} holds {quoted(cell)}. Give one number or text."
        )
    return cell_text(cell)


def implausible(features: Sequence[Feature], values: Floats) -> NDArray[np.bool_]:
    """Which numbers are so far from the training rows' that they may be in other units."""
    lows, highs = zip(*(f.plausible or (-math.inf, math.inf) for f in features), strict=True)
    return (values < lows) | (values > highs)


def remarks(
    features: Sequence[Feature], read: Applications, ids: NDArray[Any] | None = None
) -> list[str]:
    """What was done with missing, unseen and extreme values; given `ids`, also in which rows."""
    strays: dict[int, dict[int, str]] = {}
    for (row, at), text in read.strays.items():
        strays.setdefault(at, {})[row] = text
    missing, extreme = np.isnan(read.values), implausible(features, read.values)
    notes = []
    for at in sorted({*strays, *np.flatnonzero((missing | extreme).any(axis=0)).tolist()}):
        feature, texts = features[at], strays.get(at, {})
        is_number = feature.kind == "number"
        unknown = "the training average" if is_number else "none of the known categories"
        as_blank = "a blank was in training" if feature.blank_is_learned else unknown
        odd = f"{'not a number' if is_number else 'unseen'}: "
        blanks = [row for row in np.flatnonzero(missing[:, at]).tolist() if row not in texts]
        for rows, problem, fate in (
            (blanks, "missing", as_blank),
            (
                [*texts],
                odd + listing(dict.fromkeys(texts.values()), 5),
                as_blank if is_number else unknown,
            ),
            (np.flatnonzero(extreme[:, at]).tolist(), _EXTREME, "given, so check its units"),
        ):
            if not rows:
                continue
            where = ""
            if ids is not None:
                where = f" in {len(rows):,} of {len(ids):,} rows (id {listing(ids[rows], 3)})"
            notes.append(f"{feature.column}{where} is {problem}. It was scored as {fate}.")
    return notes
