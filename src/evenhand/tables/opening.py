"""Open files or a frame as a `Table`."""

import errno
import os
import traceback
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from evenhand.decoding import encoding_of
from evenhand.errors import DataError, DiskFullError, SpecError, listing
from evenhand.settings.shared import Reading
from evenhand.tables.engines.local import Engine, start_engine
from evenhand.tables.engines.remote import is_remote, open_remote
from evenhand.tables.formats.delimited import read_delimited
from evenhand.tables.formats.files import File, identify
from evenhand.tables.formats.frames import read_frame
from evenhand.tables.formats.jsonlines import is_json, read_json
from evenhand.tables.formats.labeled import read_labeled
from evenhand.tables.formats.parquet import read_parquet
from evenhand.tables.formats.workbooks import read_workbook
from evenhand.tables.joining import joined
from evenhand.tables.names import folded
from evenhand.tables.part import Part
from evenhand.tables.source import Source
from evenhand.tables.sql_table import AnyRunner, SqlTable
from evenhand.tables.table import Table


class Frame(Protocol):
    """A pandas, Polars or Arrow table, a DuckDB relation or a Spark DataFrame."""

    @property
    def columns(self) -> Any: ...


FilePath: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = FilePath | Sequence[FilePath | Frame] | Frame


@contextmanager
def open_table(
    data: Data,
    spec: Reading | None = None,
    *,
    expected: Collection[str] = (),
    join: Data | None = None,
) -> Iterator[Table]:
    """Open one file, several files with the same columns, or a frame.

    `expected` holds the column names that the user's settings mention. They help to find the
    sheet, the delimiter and the header row, and need not all exist. The columns of `join`, or of
    the spec's `join_sheet`, are added to each row by its id. `join` can be a list.
    """
    spec = spec or Reading()
    joining = join is not None or spec.join_sheet is not None
    if joining and (is_remote(data) or any(map(is_remote, each_of(join)))):
        raise DataError("Join a DuckDB relation or Spark DataFrame in its own engine first.")
    if is_remote(data):
        with open_remote(data) as (source, remote):
            yield _with_rows(SqlTable(remote, (Part(source, remote, spec.decimal),)))
    else:
        with start_engine() as engine:
            if joining:
                yield _open_joined(data, join, spec, expected, engine)
            else:
                yield _open(data, spec, expected, engine)


def each_of(join: Data | None) -> list[Data]:
    """The files or frames to join, whether one was given or a list."""
    if isinstance(join, Sequence) and not isinstance(join, str):
        return list(join)
    return [] if join is None else [join]


def _open(data: Data, spec: Reading, expected: Collection[str], engine: Engine) -> SqlTable[Engine]:
    return _with_rows(SqlTable(engine, _parts(data, spec, expected, engine)))


def _parts(
    data: Data, spec: Reading, expected: Collection[str], engine: Engine
) -> tuple[Part, ...]:
    if isinstance(data, str | os.PathLike | Sequence):
        sources = [_read_path(path, spec, expected, engine) for path in _paths(data)]
    else:
        sources = [read_frame(data, engine)]
    parts = tuple(Part(source, engine, spec.decimal) for source in sources)
    for part in parts[1:]:
        _check_same_columns(parts[0], part)
    return parts


def _with_rows(table: SqlTable[AnyRunner]) -> SqlTable[AnyRunner]:
    if table.is_empty():
        raise DataError(
            f"{table.name} has column names but no rows of data. Export it again with its rows."
        )
    return table


def _open_joined(
    data: Data, join: Data | None, spec: Reading, expected: Collection[str], engine: Engine
) -> SqlTable[Engine]:
    ids = [name for typed in spec.join_ids for name in typed.split("=")]
    others = _tables_to_join([data] if join is None else join, spec, [*expected, *ids], engine)
    if join is not None:
        spec = spec.model_copy(update={"join_sheet": None})
    elif (second := others[0][0]).parts[0].source.sheet is None:
        raise SpecError(f"{second.name} has no sheets. Name the second file with --join FILE.")
    own = [
        name
        for name in expected
        if not any(other.parts[0].names.matching(name) for other, _ in others)
    ]
    table = _open(data, spec, [*own, *ids], engine)
    for other, on in others:
        table = joined(table, other, on, spec.decimal)
    return table


def _tables_to_join(
    join: Any, spec: Reading, expected: Collection[str], engine: Engine
) -> list[tuple[SqlTable[Engine], str | None]]:
    """Each table with its `join_on`. Files with the same columns and id are one table."""
    given = each_of(join)
    ids: Sequence[str | None] = spec.join_ids or (None,)
    if not given:
        raise DataError("The list of files to join is empty. Give a file, or leave `join` out.")
    if len(ids) not in (1, len(given)):
        raise SpecError(
            f"--join-on is given {len(ids)} times ({listing(spec.join_ids)}), but the number of "
            f"files to join is {len(given)}. Give it once for all of them, or once for each, in "
            "their order. A file is joined on one column."
        )
    # The settings that describe the first file's layout say nothing about the others.
    reading = Reading(sheet=spec.join_sheet, decimal=spec.decimal, encoding=spec.encoding)
    stacks: dict[tuple[str | None, frozenset[str]], list[tuple[Data, Part]]] = {}
    for item, on in zip(given, cycle(ids)):
        for part in _parts(item, reading, expected, engine):
            columns = frozenset(map(folded, part.names.listed))
            stacks.setdefault((on, columns), []).append((item, part))
    tables = []
    for (on, _), stack in stacks.items():
        if paths := [item for item, _ in stack if isinstance(item, str | os.PathLike)]:
            _paths(paths)  # Refuses a file that is given twice.
        tables.append((_with_rows(SqlTable(engine, tuple(part for _, part in stack))), on))
    return tables


def _paths(data: FilePath | Sequence[Any]) -> list[Path]:
    given = [data] if isinstance(data, str | os.PathLike) else list(data)
    if not given or not all(isinstance(item, str | os.PathLike) for item in given):
        raise DataError("Give a path, a list of paths, or a pandas, Polars or Arrow table.")
    paths = [Path(os.path.expanduser(item)) for item in given]  # noqa: PTH111 (never raises)
    seen = set()
    for path in paths:
        try:
            status = path.stat()
        except (OSError, ValueError):
            continue
        if (identity := (status.st_dev, status.st_ino or path.resolve())) in seen:
            raise DataError(
                f"{path} is given twice, which would count its rows twice. Give it once."
            )
        seen.add(identity)
    return paths


def _read_path(path: Path, spec: Reading, expected: Collection[str], engine: Engine) -> Source:
    try:
        file = identify(path, engine)
        if file.format == "workbook":
            return read_workbook(file, spec, expected, engine)
        if file.format == "parquet":
            return read_parquet(file, engine)
        if file.format in ("SPSS", "Stata"):
            return read_labeled(file, spec.encoding, engine)
        return _read_text(file, spec, expected, engine)
    except DataError as error:
        # A reader that stopped halfway still has its file open, and Windows could not delete that.
        traceback.clear_frames(error.__traceback__)
        raise
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise DiskFullError.of() from error
        raise DataError(
            f"Cannot read {path}: {error.strerror}. Check that you may open it, that no other "
            "program has it locked, and that the temporary folder has free space."
        ) from error


def _read_text(file: File, spec: Reading, expected: Collection[str], engine: Engine) -> Source:
    with file.path.open("rb") as stream:
        encoding = spec.encoding or encoding_of(stream)
    notes: tuple[str, ...] = ()
    if not spec.encoding and not encoding.startswith("utf"):
        notes = (
            f"The text was read as {encoding}. If accented letters look wrong, set --encoding.",
        )
    if is_json(file, encoding):
        source = read_json(file, encoding, engine)
    else:
        source = read_delimited(file, encoding, spec, expected, engine)
    return replace(source, notes=(*source.notes, *notes))


def _check_same_columns(first: Part, other: Part) -> None:
    faults = [
        f"only {one.source.name} has {listing(extra)}"
        for one, two in ((first, other), (other, first))
        if (extra := [name for name in one.names.listed if not two.names.matching(name)])
    ]
    if faults:
        raise DataError(
            f"{first.source.name} and {other.source.name} have different columns: "
            f"{'; '.join(faults)}. Give files with the same columns, or take one at a time."
        )
