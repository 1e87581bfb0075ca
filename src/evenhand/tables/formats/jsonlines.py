"""JSON Lines, or one JSON array of objects, flattened into a clean copy."""

import json
import pickle
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, BinaryIO

from evenhand.errors import DataError, quoted
from evenhand.tables.engines.local import Engine
from evenhand.tables.formats.copies import ROW_NUMBER, write_copy
from evenhand.tables.formats.files import File
from evenhand.tables.formats.frames import cell_text
from evenhand.tables.formats.textfiles import lines, whole_text
from evenhand.tables.names import tidy
from evenhand.tables.source import Source, check_width, text_fields

MAX_NESTING = 32
MAX_ARRAY_BYTES = 200 * 10**6
_BATCH_ROWS = 1_000
_COMMENTS = ("//", "#", "```")
_START = re.compile(r'\s*(?:(?://|#|```)[^\r\n]*[\r\n]\s*)*(?:\[\s*(?:\{|\]|$)|\{\s*(?:"|\}|$))')

_NumberedRow = tuple[int, list[str | None]]


@dataclass(frozen=True)
class _Columns:
    places: dict[str, int] = field(default_factory=dict)
    with_text: set[int] = field(default_factory=set)


def is_json(file: File, encoding: str) -> bool:
    return bool(_START.match(whole_text(file, encoding, most=1_000)))


def read_json(file: File, encoding: str, engine: Engine) -> Source:
    columns = _Columns()
    places = columns.places
    rows = (
        (number, _flatten(file, number, item, columns)) for number, item in _items(file, encoding)
    )
    # The last line can still add a column, so rows wait on disk until the width is known.
    with engine.scratch_file().open("w+b") as waiting:
        batches = 0
        while batch := list(islice(rows, _BATCH_ROWS)):
            pickle.dump(batch, waiting)
            batches += 1
        if not places:
            raise DataError(f"{file.name} has no records with fields. Export the data again.")
        relation = write_copy(_replay(waiting, batches), len(places), engine)
    # A null in place of an object, as in "race": null, is no column of its own.
    parents = {name.rpartition(".")[0] for name in places}
    names = [
        None if name in parents and _is_blank(relation, place, engine) else tidy(name) or None
        for name, place in places.items()
    ]
    return Source(
        name=file.name,
        relation=relation,
        fields=text_fields(len(places)),
        names=tuple(names),
        stored_as_numbers=lambda position: position not in columns.with_text,
        position=ROW_NUMBER,
    )


def _is_blank(relation: str, place: int, engine: Engine) -> bool:
    return not engine.rows(f"SELECT 1 FROM {relation} WHERE c{place} IS NOT NULL LIMIT 1")


def _replay(waiting: BinaryIO, batches: int) -> Iterator[_NumberedRow]:
    waiting.seek(0)
    for _ in range(batches):
        yield from pickle.load(waiting)


def _items(file: File, encoding: str) -> Iterator[tuple[int, Any]]:
    if not whole_text(file, encoding, most=1_000).lstrip().startswith("["):
        for number, line in enumerate(lines(file, encoding), 1):
            record = line.strip("\x1a \t\r\n").removesuffix(",")
            if record and not record.startswith(_COMMENTS):
                yield number, _parse(file, record, number)
    elif file.path.stat().st_size > MAX_ARRAY_BYTES:
        raise DataError(
            f"{file.name} is one JSON array of over {MAX_ARRAY_BYTES // 10**6} MB, which is the "
            "limit. Export it as JSON Lines, with one object on each line."
        )
    else:
        yield from enumerate(_parse(file, whole_text(file, encoding), None), 1)


def _parse(file: File, text: str, line: int | None) -> Any:
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise _too_deep(file, line or 1) from None
    except ValueError as error:
        raise DataError(
            f"Line {line or getattr(error, 'lineno', 1):,} of {file.name} is not valid JSON"
            f"{f': {quoted(text.strip())}' if line else ''}. If the file was cut short, export it "
            "again. It needs one whole object on each line, or one array of objects."
        ) from error


def _flatten(file: File, number: int, item: Any, columns: _Columns) -> list[str | None]:
    """The cells of one record. A name not seen before is added to `columns`."""
    places = columns.places
    if not isinstance(item, dict):
        raise DataError(
            f"Record {number:,} of {file.name} is {quoted(item)}, not an object with named "
            "fields. Remove it, or export the data again."
        )
    cells: list[str | None] = [None] * len(places)

    def add(prefix: str, fields: dict[str, Any], depth: int) -> None:
        if depth > MAX_NESTING:
            raise _too_deep(file, number)
        for key, value in fields.items():
            if isinstance(value, dict):
                add(f"{prefix}{key}.", value, depth + 1)
                continue
            place = places.setdefault(prefix + key, len(places))
            if place == len(cells):
                check_width(file.name, len(places))
                cells.append(None)
            if isinstance(value, str):
                columns.with_text.add(place)
            elif isinstance(value, list):
                value = json.dumps(value, ensure_ascii=False) if value else None
            cells[place] = cell_text(value)

    add("", item, 1)
    return cells


def _too_deep(file: File, number: int) -> DataError:
    return DataError(
        f"Record {number:,} of {file.name} is nested more than {MAX_NESTING} levels deep, which "
        "is the limit. Export only the fields that you need."
    )
