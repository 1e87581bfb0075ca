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
from evenhand.tables.formats.copies import IF_SPARSE, ROW_NUMBER, write_copy
from evenhand.tables.formats.expansion import too_large
from evenhand.tables.formats.files import MAX_LINE, File
from evenhand.tables.formats.frames import cell_text
from evenhand.tables.formats.textfiles import lines, pieces
from evenhand.tables.names import tidy
from evenhand.tables.source import Source, check_width, text_fields

MAX_NESTING = 32
_LONGEST_NAME = 1_000
_BATCH_ROWS = 1_000
_COMMENTS = ("//", "#", "```")
_START = re.compile(r'\s*(?:(?://|#|```)[^\r\n]*[\r\n]\s*)*(?:\[\s*(?:\{|\]|$)|\{\s*(?:"|\}|$))')
_SPACE = re.compile(r"(?:\s+|(?://|#|```)[^\r\n]*|\x1a)*+")
_DECODER = json.JSONDecoder(strict=False)

_NumberedRow = tuple[int, list[str | None]]


@dataclass(frozen=True)
class _Columns:
    places: dict[str, int] = field(default_factory=dict)
    with_text: set[int] = field(default_factory=set)


def is_json(file: File, encoding: str) -> bool:
    return bool(_START.match(_start(file, encoding)))


def _start(file: File, encoding: str) -> str:
    return next(pieces(file, encoding, 1_000))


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
            if (batches - 1) * _BATCH_ROWS * len(places) > file.most_bytes:
                raise too_large(file, IF_SPARSE)
        if not places:
            raise DataError(f"{file.name} has no records with fields. Export the data again.")
        relation = write_copy(file, _replay(waiting, batches), len(places), engine)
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
    if _SPACE.sub("", _start(file, encoding), count=1).startswith("["):
        yield from _array_items(file, encoding)
        return
    for number, line in enumerate(lines(file, encoding), 1):
        record = line.strip("\x1a \t\r\n").removesuffix(",")
        if record and not record.startswith(_COMMENTS):
            try:
                item = _DECODER.decode(record)
            except RecursionError:
                raise _too_deep(file, number) from None
            except ValueError as error:
                raise _not_json(file, number, f": {quoted(record)}") from error
            yield number, item


def _array_items(file: File, encoding: str) -> Iterator[tuple[int, Any]]:
    """One at a time, since a parsed array takes many times the memory of its text."""
    text = _Window(pieces(file, encoding, MAX_LINE))
    text.take("[")
    number = 0
    may_go_on = True
    while not text.take("]"):
        if not may_go_on:
            raise _not_json(file, text.line(text.at), "")
        number += 1
        try:
            item, end = _DECODER.raw_decode(text.held, text.at)
        except RecursionError:
            raise _too_deep(file, number) from None
        except ValueError as error:
            line = text.line(getattr(error, "pos", text.at))
            hint = f", or record {number:,} is over the limit of {MAX_LINE:,} characters"
            raise _not_json(file, line, hint * (len(text.held) - text.at > MAX_LINE)) from error
        if end - text.at > MAX_LINE:
            raise DataError(
                f"Record {number:,} of {file.name} has more than {MAX_LINE:,} characters, which "
                "is the limit. Export only the fields that you need."
            )
        text.at = end
        may_go_on = text.take(",")
        yield number, item
    text.skip_space()
    if text.at < len(text.held):
        raise _not_json(file, text.line(text.at), "")


class _Window:
    """A place in a long text, with enough of what follows to hold any one record."""

    def __init__(self, rest: Iterator[str]) -> None:
        self.held, self.at = "", 0
        self._rest, self._lines_passed, self._has_ended = rest, 0, False

    def skip_space(self) -> None:
        while True:
            self.at = found.end() if (found := _SPACE.match(self.held, self.at)) else self.at
            if self._has_ended or len(self.held) - self.at > MAX_LINE:
                return
            more = next(self._rest, "")
            self._lines_passed, self._has_ended = self.line(self.at) - 1, not more
            self.held, self.at = self.held[self.at :] + more, 0

    def take(self, mark: str) -> bool:
        self.skip_space()
        is_next = self.held.startswith(mark, self.at)
        self.at += is_next
        return is_next

    def line(self, at: int) -> int:
        return self._lines_passed + self.held.count("\n", 0, at) + 1


def _not_json(file: File, line: int, detail: str) -> DataError:
    return DataError(
        f"Line {line:,} of {file.name} is not valid JSON{detail}. If the file was cut short, "
        "export it again. It needs one whole object on each line, or one array of objects."
    )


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
        # A parent's name is repeated for each of its fields.
        if len(prefix) > _LONGEST_NAME:
            raise DataError(
                f"Record {number:,} of {file.name} has an object whose name is over "
                f"{_LONGEST_NAME:,} characters, which is the limit: {quoted(prefix)}. Rename it."
            )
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
