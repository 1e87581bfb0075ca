"""Split lines into cells, and work out which character separates them."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from evenhand.errors import DataError, quoted
from evenhand.tables.formats.files import MAX_LINE
from evenhand.tables.formats.headers import count_named

# On a tie the earlier wins: a comma is the likeliest to be part of a value.
_DELIMITERS = "\t;|,"
_SPELLED = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "pipe": "|"}
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]*', re.IGNORECASE)
_LINES_COMPARED = 200


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    padded: bool = False
    """Whether spaces follow the delimiter and are no part of the value."""

    def split(self, lines: Iterable[str], *, strict: bool = False) -> Iterator[list[str]]:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
        if self.delimiter == " ":
            lines = (line.strip(" \r\n") + "\n" for line in lines)
        return csv.reader(
            lines, delimiter=self.delimiter, skipinitialspace=self.padded, strict=strict
        )


def declared_delimiter(line: str) -> str | None:
    """The character in Excel's `sep=;` line."""
    match = _DECLARATION.fullmatch(line)
    return match[1] if match else None


def find_dialect(lines: Sequence[str], given: str | None, expected: Collection[str]) -> Dialect:
    top = lines[:_LINES_COMPARED]
    if given is not None:
        delimiter = _SPELLED.get(given.lower(), given)
        if len(delimiter) != 1 or delimiter in '"\r\n\0':
            raise DataError(
                f"{quoted(given)} cannot separate columns. Give --delimiter one character, "
                "such as ; or the word tab or space."
            )
        return _dialect(delimiter, top)
    if top and (declared := declared_delimiter(top[0])):
        return find_dialect(lines, declared, expected)
    fits = {delimiter: _fit(delimiter, top, expected) for delimiter in _DELIMITERS}
    best = max(fits, key=fits.__getitem__)
    spaced = _fit(" ", top, expected)
    if not fits[best].splits_most and spaced.regular > 0.9 and spaced.named >= fits[best].named:
        return _dialect(" ", top)
    return _dialect(best if fits[best].regular else ",", top)


@dataclass(frozen=True, order=True)
class _Fit:
    """How well a delimiter splits some lines, with the weightiest sign first."""

    named: int
    splits_most: bool
    splits_header: bool
    regular: float


def _dialect(delimiter: str, lines: Sequence[str]) -> Dialect:
    quote_after_space = re.compile(f'{re.escape(delimiter)} +"[^"{re.escape(delimiter)}\r\n]')
    return Dialect(delimiter, delimiter == " " or any(map(quote_after_space.search, lines)))


def _fit(delimiter: str, lines: Sequence[str], expected: Collection[str]) -> _Fit:
    try:
        rows = [row for row in _dialect(delimiter, lines).split(lines) if any(row)]
    except csv.Error:
        rows = []
    widths = Counter(len(row) for row in rows if len(row) > 1)
    named = count_named(rows, expected)
    if not widths:
        return _Fit(named, False, False, 0.0)
    width, times = max(widths.items(), key=lambda item: item[::-1])
    # Decimal commas split every row of data evenly, but not the header above them.
    first = next(row for row in rows if len(row) >= width)
    lettered = all(re.search(r"[^\W\d]", cell) for cell in first if cell)
    others = sum(cell.count(other) for cell in first for other in _DELIMITERS)
    return _Fit(
        named, widths.total() * 2 > len(rows), lettered and others < width, times / len(rows)
    )
