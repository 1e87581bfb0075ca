"""Tables in memory, scanned where they are. pandas, Polars and Arrow are never imported here."""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand.errors import DataError
from evenhand.tables.engines.local import Engine, ScanError
from evenhand.tables.names import tidy
from evenhand.tables.source import Source, check_width


@dataclass(frozen=True)
class PlainTable:
    """Columns of Python values, which need no dataframe library. They are read as a file's are."""

    name: str
    columns: Mapping[str, Iterable[object]]


def read_frame(frame: Any, engine: Engine) -> Source:
    if isinstance(frame, PlainTable):
        name, convert = frame.name, _from_plain
    elif _is(frame, "pandas", "DataFrame"):
        name, convert = "pandas DataFrame", _from_pandas
    elif _is(frame, "polars", "DataFrame", "LazyFrame"):
        name, convert = "Polars DataFrame", _from_polars
    elif _is(frame, "pyarrow", "Table", "RecordBatch", "RecordBatchReader"):
        name, convert = "Arrow table", _from_arrow
    else:
        raise DataError(
            f"Cannot read data of type {type(frame).__name__}. Give a path, a list of paths, or "
            "a pandas, Polars or Arrow table."
        )
    titles, scannable = convert(frame)
    if not titles:
        raise DataError(f"The {name} has no columns. Give one that holds the data.")
    check_width(f"The {name}", len(titles))
    try:
        relation = engine.register(scannable)
        fields = tuple(field for _, field in engine.describe(relation))
    except ScanError as error:
        raise DataError(
            f"The {name} has a column of a type that cannot be counted. Select only the columns "
            "that you need, as text or numbers."
        ) from error
    names = tuple(tidy(title) or f"column{index}" for index, title in enumerate(titles, 1))
    return Source(name, relation, fields, names)


def cell_text(value: object) -> str | None:
    """A Python value, written as a typed column would show it."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    text = str(value)
    return text.lower() if text in ("True", "False") else text.removesuffix(".0")


@dataclass(frozen=True)
class ArrowStream:
    """Shows DuckDB only the Arrow interface of a table, which it reads without pyarrow."""

    table: Any

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.table.__arrow_c_stream__()


def _is(value: object, module: str, *classes: str) -> bool:
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(value, tuple(getattr(loaded, c) for c in classes))


def _internal(titles: Sequence[object]) -> list[str]:
    return [f"c{index}" for index in range(len(titles))]


def _from_plain(frame: Any) -> tuple[list[str], object]:
    # DuckDB guesses a type from the first values, so a blank is text too.
    texts = [np.array([cell_text(v) or "" for v in own], object) for own in frame.columns.values()]
    return [*frame.columns], dict(zip(_internal(texts), texts, strict=True))


def _from_pandas(frame: Any) -> tuple[list[str], object]:
    pandas = sys.modules["pandas"]
    named = [level for level, name in enumerate(frame.index.names) if name is not None]
    columns = [pandas.Series(frame.index.get_level_values(level)) for level in named]
    columns += [series.reset_index(drop=True) for _, series in frame.items()]
    titles = [
        ".".join(filter(None, map(str, label))) if isinstance(label, tuple) else str(label)
        for label in [*(frame.index.names[level] for level in named), *frame.columns]
    ]
    plain = dict(zip(_internal(titles), map(_plain_series, columns), strict=True))
    return titles, pandas.DataFrame(plain, copy=False)


def _plain_series(series: Any) -> Any:
    """DuckDB guesses an object column's type from a sample, so such columns become text here."""
    pandas = sys.modules["pandas"]
    dtype = series.dtype
    if isinstance(dtype, pandas.CategoricalDtype):
        texts = [cell_text(category) for category in dtype.categories]
        if texts and len(set(texts)) == len(texts):
            return series.cat.rename_categories(texts)
    elif (
        isinstance(dtype, pandas.StringDtype)
        or (
            dtype.kind in "biufM"
            and dtype != "float16"
            and not isinstance(dtype, pandas.SparseDtype)
        )
        or (pandas.api.types.infer_dtype(series) == "string" and dtype == "object")
    ):
        return series
    values = zip(series.tolist(), series.isna().tolist(), strict=True)
    return pandas.Series([None if gone else cell_text(value) for value, gone in values], dtype="O")


def _from_polars(frame: Any) -> tuple[list[str], object]:
    polars = sys.modules["polars"]
    if isinstance(frame, polars.LazyFrame):
        frame = frame.collect()
    columns = []
    for name, series in zip(_internal(frame.columns), frame, strict=True):
        if series.dtype == polars.Object:
            series = polars.Series([cell_text(value) for value in series], dtype=polars.String)
        elif str(series.dtype) in ("Null", "Int128", "UInt128"):
            series = series.cast(polars.String)
        elif str(series.dtype) == "Float16":
            series = series.cast(polars.Float32)
        columns.append(series.alias(name))
    return frame.columns, ArrowStream(polars.DataFrame(columns))


def _from_arrow(frame: Any) -> tuple[list[str], object]:
    table = sys.modules["pyarrow"].table(frame)
    return table.column_names, table.rename_columns(_internal(table.column_names))
