"""Find the header and the start of the data in the first rows of a file or sheet."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import median_high

from evenhand.errors import DataError
from evenhand.settings.shared import Reading
from evenhand.tables.names import folded, tidy
from evenhand.tables.numerals import looks_numeric
from evenhand.tables.source import SAMPLE_ROWS, Row, check_width

MAX_TITLE_ROWS = 100
MAX_HEADER_ROW = 100_000
_ROWS_COMPARED = 200
_COLUMNS_COMPARED = 60

_UNIT = re.compile(
    r"[(\[].*[)\]]|[%$€£#]|(?:in )?(?:years?|yrs|months|days|hours|points|pts|percent|usd|eur|gbp)"
    r"|units?|text|string|number|integer|date|y/n|yes/no|m/f|0/1|1/0",
    re.IGNORECASE,
)
_MISSING = re.compile(r"\W*+(?:n/?a|nan|null|none|unknown|missing|blank|empty)?\W*", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    names: tuple[str | None, ...]
    """One per column; None for a column with neither a name nor values."""
    first_data_row: int
    """Counting from 0."""
    header_width: int
    """How many cells the header row has, empty ones included; 0 if there is no header."""
    headings: tuple[Row, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class _Votes:
    """How the cells of one row compare with the cells below them."""

    text_over_numbers: int
    unlike: int
    alike: int

    @property
    def for_header(self) -> bool:
        return self.text_over_numbers + self.unlike >= self.alike


def sample_size(spec: Reading) -> int:
    """How many of the first rows `find_layout` should be shown."""
    return SAMPLE_ROWS + min(max(spec.header_row or 0, 0), MAX_HEADER_ROW)


def count_named(rows: Sequence[Row], expected: Collection[str]) -> int:
    """The most expected names that any one of the top rows has."""
    wanted = {folded(name) for name in expected}
    return max((_hits(row, wanted) for row in rows[:MAX_TITLE_ROWS]), default=0) if wanted else 0


def find_layout(
    name: str, sample: Sequence[Row], spec: Reading, expected: Collection[str]
) -> Layout:
    width = max(map(len, sample), default=0)
    check_width(name, width)
    top = sample[: max(spec.header_row or 0, MAX_TITLE_ROWS) + _ROWS_COMPARED]
    rows = [[tidy(cell) if cell else "" for cell in row] + [""] * (width - len(row)) for row in top]
    if not any(map(any, rows)):
        raise DataError(f"{name} is empty. Export the data again, with a header row and its rows.")
    header = _choose_header(name, rows, spec, expected)
    notes = []
    if header is None:
        start, written = _first_full_row(rows), [""] * width
        if not spec.columns:
            notes.append(
                "No header row was found, so the columns are called column1, column2 and so on. "
                "Name them with --columns, or give the header's row with --header-row."
            )
    else:
        start, written = header + 1, _header_names(rows, header)
        if header and not spec.header_row:
            notes.append(f"The header is on row {header + 1}; the rows above it were not read.")
        if start < len(rows) and _is_second_header(rows, start):
            start += 1
            notes.append(f"Row {start} was taken as part of the header, not as data.")
    if header is None and any(map(any, rows[:start])):
        notes.append(f"The data starts on row {start + 1}; the rows above it were not read.")
    used = [
        index
        for index in range(width)
        if written[index] or any(index < len(row) and row[index] for row in sample[start:])
    ]
    if spec.columns:
        written = _given_names(name, spec.columns, used, width)
    names = [title or None for title in written]
    for index in used:
        names[index] = names[index] or f"column{index + 1}"
    header_width = 0 if header is None else len(sample[header])
    return Layout(tuple(names), start, header_width, tuple(rows[:start]), tuple(notes))


def _choose_header(
    name: str, rows: list[list[str]], spec: Reading, expected: Collection[str]
) -> int | None:
    if spec.header_row is not None:
        if not (1 <= spec.header_row <= len(rows) and any(rows[spec.header_row - 1])):
            raise DataError(
                f"{name} has no header on row {spec.header_row}: that row is empty or does not "
                "exist. --header-row counts from 1; for a file with no header, use --columns."
            )
        return spec.header_row - 1
    if not spec.columns:
        header = _named_row(rows, expected)
        if header is None:
            header = _likeliest_header(rows)
        return header + 1 if header is not None and _completes(rows, header + 1) else header
    first = _first_full_row(rows)
    votes = _votes(rows, first)
    repeats_names = _hits(rows[first], set(map(folded, spec.columns))) == len(spec.columns)
    return first if repeats_names or (votes.text_over_numbers and not votes.alike) else None


def _hits(row: Row, wanted: set[str]) -> int:
    return len(wanted & {folded(cell) for cell in row if cell})


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _usual_fill(rows: list[list[str]]) -> int:
    fills = [fill for fill in map(_filled, rows) if fill]
    return median_high([fill for fill in fills if fill > 1] or fills)


def _first_full_row(rows: list[list[str]]) -> int:
    usual = _usual_fill(rows)
    return next(index for index, row in enumerate(rows) if _filled(row) * 2 > usual)


def _named_row(rows: list[list[str]], expected: Collection[str]) -> int | None:
    """The top row with most of the expected names, unless it is a title or data that has one."""
    wanted = {folded(name) for name in expected}
    if not wanted:
        return None
    hits = [_hits(row, wanted) for row in rows[:MAX_TITLE_ROWS]]
    best = max(range(len(hits)), key=lambda index: (hits[index], _filled(rows[index])))
    if hits[best] > 1:
        return best
    if hits[best] == 1 and _filled(rows[best]) * 2 > _usual_fill(rows):
        return best if best == _first_full_row(rows) or _votes(rows, best).for_header else None
    return None


def _likeliest_header(rows: list[list[str]]) -> int | None:
    """Of the rows above the first row of data, the one with the most distinct names."""
    usual = _usual_fill(rows)
    best, most = None, 0
    for index, row in enumerate(rows[:MAX_TITLE_ROWS]):
        if _filled(row) * 2 <= usual:
            continue
        votes = _votes(rows, index)
        if not votes.for_header:
            if _filled(row) >= usual:
                break
        elif (distinct := len(set(row) - {""})) > most:
            # Names can repeat, so it is the filled cells that show a whole header.
            is_whole = best is not None and most > 1 and _filled(rows[best]) >= usual
            follows_header = (is_whole or (best is not None and most >= usual - 1)) and votes.alike
            if not follows_header:
                best, most = index, distinct
        if most >= len(row):
            break
    return best


def _votes(rows: list[list[str]], index: int) -> _Votes:
    row = rows[index]
    below = [other for other in rows[index + 1 : index + _ROWS_COMPARED] if other != row]
    text_over_numbers = unlike = alike = 0
    for column in [column for column, cell in enumerate(row) if cell][:_COLUMNS_COMPARED]:
        cell = row[column]
        values = Counter(other[column] for other in below if other[column])
        numeric = sum(times for value, times in values.items() if looks_numeric(value))
        if cell in values or (numeric and looks_numeric(cell)):
            alike += 1
        elif numeric * 2 > values.total():
            text_over_numbers += not _MISSING.fullmatch(cell)
        elif len(values) * 2 <= values.total():
            unlike += 1
    return _Votes(text_over_numbers, unlike, alike)


def _completes(rows: list[list[str]], index: int) -> bool:
    """Whether a row names the columns that the header above it leaves unnamed."""
    if index + 1 >= len(rows):
        return False
    supplied = [own for own, upper in zip(rows[index], rows[index - 1], strict=True) if not upper]
    if not any(supplied) or any(looks_numeric(c) or _UNIT.fullmatch(c) for c in rows[index]):
        return False
    votes = _votes(rows, index)
    return not votes.alike and bool(votes.text_over_numbers or votes.unlike > 1)


def _header_names(rows: list[list[str]], header: int) -> list[str]:
    """A cell merged over two header rows has its text in the upper one."""
    above = rows[header - 1] if header else []
    if _filled(above) < 2:
        return rows[header]
    return [own or upper for own, upper in zip(rows[header], above, strict=True)]


def _is_second_header(rows: list[list[str]], index: int) -> bool:
    """Whether the row under the header holds units, a rule or a second set of names."""
    cells = [cell for cell in rows[index] if cell]
    if not cells or not any(map(any, rows[index + 1 :])):
        return False
    votes = _votes(rows, index)
    if votes.alike or any(map(looks_numeric, cells)):
        return False
    if all(_UNIT.fullmatch(cell) or not cell.strip("-=:+ ") for cell in cells):
        return True
    has_unit = any(_UNIT.fullmatch(cell) for cell in cells)
    return votes.text_over_numbers >= (1 if has_unit else 2)


def _given_names(name: str, given: Sequence[str], used: list[int], width: int) -> list[str]:
    places = used if len(given) == len(used) else range(len(given))
    if len(given) > width or (used and used[-1] > places[-1]):
        raise DataError(
            f"--columns gives {len(given):,} names, but {name} has {len(used):,} columns. "
            "Give one name for each, in order."
        )
    by_place = dict(zip(places, given, strict=True))
    return [tidy(by_place.get(index, "")) for index in range(width)]
