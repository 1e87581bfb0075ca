"""SPSS and Stata files, with their value labels, declared missing values and dates."""

import os
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, listing
from evenhand.tables.engines.local import Engine, start_engine
from evenhand.tables.formats.copies import write_parquet
from evenhand.tables.formats.expansion import check_text, read_apart
from evenhand.tables.formats.files import File
from evenhand.tables.formats.frames import cell_text
from evenhand.tables.names import tidy
from evenhand.tables.source import Source, check_width

_SPSS_START, _STATA_START = datetime(1582, 10, 14), datetime(1960, 1, 1)
# By display format, the moment that a number stands for. A month or a quarter is its first day.
_MOMENTS: dict[str, Callable[[float], date]] = {
    r"([AEJS]?DATE|DATETIME|YMDHMS|MOYR|QYR|WKYR)\d": lambda n: (
        _SPSS_START + timedelta(0, round(n))
    ),
    r"%-?t?d": lambda n: _STATA_START + timedelta(n // 1),
    # %tC counts leap seconds too, which makes it under a minute late here.
    r"%-?t[cC]": lambda n: _STATA_START + timedelta(0, round(n / 1000)),
    r"%-?tw": lambda n: date(1960 + int(n // 52), 1, 1) + timedelta(weeks=int(n % 52)),
    r"%-?tm": lambda n: date(1960 + int(n // 12), 1 + int(n % 12), 1),
    r"%-?tq": lambda n: date(1960 + int(n // 4), 1 + 3 * int(n % 4), 1),
    r"%-?th": lambda n: date(1960 + int(n // 2), 1 + 6 * int(n % 2), 1),
}
_LONGEST_SCALE = 11


@dataclass(frozen=True)
class _Column:
    name: str
    values: NDArray[Any]
    is_text: bool
    codes: NDArray[Any] | None = None
    """What is stored, if the values are labels."""
    has_missing: bool = False
    is_scale: bool = False


def read_labeled(file: File, encoding: str | None, engine: Engine) -> Source:
    copying = partial(_copy, file, encoding, engine.scratch_file())
    source = read_apart(file, copying, "Save only the columns that you need, or save it as CSV.")
    texts = [field.sql for field in source.fields if field.kind == "text"]
    check_text(file, source.relation, texts, engine)
    return source


def _copy(file: File, encoding: str | None, path: Path) -> Source:
    data, about = _read(file, encoding)
    if not data:
        raise DataError(f"{file.name} has no columns. Export the data again.")
    check_width(file.name, len(data))
    columns = [_column(name, data.pop(name), about) for name in list(data)]
    coded = [column for column in columns if column.codes is not None]
    arrays = [*(column.values for column in columns), *(column.codes for column in coded)]
    with start_engine() as engine:
        frame = engine.register({f"c{at}": array for at, array in enumerate(arrays)})
        cells = [
            f"nullif(CAST(c{at} AS VARCHAR), '') AS c{at}" if own.dtype == object else f"c{at}"
            for at, own in enumerate(arrays)
            if own is not None
        ]
        relation = write_parquet(f"SELECT {', '.join(cells)} FROM {frame}", path, engine)
        fields = tuple(field for _, field in engine.describe(relation))
    of_numbers = {at for at, column in enumerate(columns) if not column.is_text}
    return Source(
        name=file.name,
        relation=relation,
        fields=fields,
        names=(*(column.name for column in columns), *[None] * len(coded)),
        unlisted=tuple((f"{c.name} (code)", at) for at, c in enumerate(coded, len(columns))),
        notes=_notes(columns),
        may_have_totals=False,
        stored_as_numbers=of_numbers.__contains__,
    )


def _read(file: File, encoding: str | None) -> tuple[dict[str, list[Any]], Any]:
    import pyreadstat

    read: Any = pyreadstat.read_sav if file.format == "SPSS" else pyreadstat.read_dta
    how = {"output_format": "dict", "user_missing": True, "disable_datetime_conversion": True}
    try:
        # On Windows, the library cannot open every path.
        with file.path.open("rb") as stream:
            _check_end(stream)
            data, about = read(stream, encoding=encoding, **how)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError) as error:
        if isinstance(error, UnicodeError) or re.search("encoding|character set", str(error)):
            raise DataError(
                f"{file.name} has text that is not in the encoding that was expected. Name the "
                "right one with --encoding, such as latin1, cp1250 or utf-8."
            ) from error
        raise DataError(
            f"{file.name} is damaged or cut short. Save it again from {file.format}."
        ) from error
    return data, about


def _check_end(stream: BinaryIO) -> None:
    """Stata's labels come last, and the library would do without any that were cut off."""
    if stream.read(11) == b"<stata_dta>":
        stream.seek(max(0, stream.seek(0, os.SEEK_END) - 1024))
        if b"</stata_dta>" not in stream.read():
            raise ValueError
    stream.seek(0)


def _column(name: str, stored: list[Any], about: Any) -> _Column:
    kind, distinct = about.readstat_variable_types[name], set(stored) - {None}
    is_text, given = kind == "string", about.variable_value_labels.get(name, {})
    missing = _missing({*distinct, *given}, about.missing_ranges.get(name, ()), is_text)
    present = distinct - missing
    if has_missing := present != distinct:
        stored = [None if value in missing else value for value in stored]
    # In Stata's four bytes, 0.1 is 0.10000000149.
    number = np.float32 if kind == "float" else np.float64
    plain = _texts(stored, {v: v for v in present}) if is_text else np.array(stored, number)
    column = _Column(tidy(name), plain, is_text, has_missing=has_missing)
    labels = {value: given[value] for value in present if given.get(value, "").strip()}
    if not is_text and (moment := _moment_of(about.original_variable_types[name] or "")):
        texts = {value: labels.get(value) or _date_text(moment, value) for value in present}
        return replace(column, values=_texts(stored, texts))
    if not labels:
        return column
    if not is_text and _is_scale(present, [code for code in given if code not in missing]):
        return replace(column, is_scale=True)
    rest = {value: cell_text(value if is_text else number(value)) for value in present}
    return replace(column, values=_texts(stored, rest | labels), codes=plain)


def _missing(distinct: set[Any], ranges: Collection[Mapping[str, Any]], is_text: bool) -> set[Any]:
    """SPSS declares ranges. Stata has .a to .z, which arrive as letters among the numbers."""
    letters = set() if is_text else {value for value in distinct if isinstance(value, str)}
    values = distinct - letters
    return letters | {v for each in ranges for v in values if each["lo"] <= v <= each["hi"]}


def _is_scale(values: set[float], labeled: list[float]) -> bool:
    """As in 1 Poor, 2, 3, 4, 5 Excellent. With labels, its best and worst would be no numbers."""
    low, high = min(labeled), max(labeled)
    is_even = {low + high - code for code in labeled} == set(labeled)
    is_within = all(low <= value <= high for value in values) and high - low < _LONGEST_SCALE
    return is_even and is_within and len(values - set(labeled)) > 1


def _moment_of(display: str) -> Callable[[float], date] | None:
    return next((how for pattern, how in _MOMENTS.items() if re.match(pattern, display)), None)


def _date_text(moment: Callable[[float], date], value: float) -> str | None:
    try:
        return str(moment(value)).removesuffix(" 00:00:00")
    except (OverflowError, ValueError):
        return cell_text(value)


def _texts(stored: list[Any], texts: Mapping[Any, str | None]) -> NDArray[np.object_]:
    # DuckDB guesses a type from the first values, so a blank is text too.
    return np.array([texts.get(value) or "" for value in stored], object)


def _notes(columns: list[_Column]) -> tuple[str, ...]:
    notes = []
    if coded := [column.name for column in columns if column.codes is not None]:
        notes.append(
            f"Value labels stand in for the codes of {listing(coded, 6)}. To use the codes as "
            f"numbers, name a column as in {listing([f'{coded[0]} (code)'])}."
        )
    if scales := [column.name for column in columns if column.is_scale]:
        notes.append(f"Only some points have labels in {listing(scales, 6)}, so numbers were read.")
    if missing := [column.name for column in columns if column.has_missing]:
        notes.append(f"Values declared missing were read as blank in {listing(missing, 6)}.")
    return tuple(notes)
