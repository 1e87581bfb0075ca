"""Cells on an Excel sheet. Text stays text, and nothing is cut to fit Excel's limits."""

import re
import textwrap
from collections.abc import Sequence
from math import isfinite
from typing import Any

from evenhand.errors import OutputError, quoted
from evenhand.report.cells import printable
from evenhand.report.direction import in_order
from evenhand.report.palette import INK

MOST_ROWS, MOST_COLUMNS = 1_048_576, 16_384
_LONGEST_TEXT = 32_767
_LONGEST_NAME = 31
_LARGEST_WHOLE_NUMBER = 10**15
_LINE_HEIGHT, _ROW_PADDING, _TALLEST_ROW = 15, 3, 409
_NOT_IN_NAMES = re.compile(r"[\[\]:*?/\\]")
_WAY_OUT = "Save it as .csv or .json instead."


class Book:
    """An XlsxWriter workbook, with the names and formats that its sheets share."""

    def __init__(self, workbook: Any) -> None:
        self._workbook = workbook
        self._formats: dict[tuple[tuple[str, object], ...], Any] = {}
        self._taken = {"history"}  # Excel keeps this name for itself.

    def unused_name(self, title: str) -> str:
        """Claim the valid sheet name that is nearest to `title`."""
        words = " ".join(_NOT_IN_NAMES.sub(" ", printable(title)).split())
        name, number = _shortened(words, _LONGEST_NAME), 1
        while name.casefold() in self._taken:
            number += 1
            suffix = f" ({number})"
            name = _shortened(words, _LONGEST_NAME - len(suffix)) + suffix
        self._taken.add(name.casefold())
        return name

    def add_sheet(self, name: str) -> "Sheet":
        return Sheet(self, self._workbook.add_worksheet(name))

    def format(self, **look: object) -> Any:
        key = tuple(look.items())
        if key not in self._formats:
            self._formats[key] = self._workbook.add_format(
                {"valign": "top", "font_color": INK, **look}
            )
        return self._formats[key]


class Sheet:
    """A worksheet that is filled from the top, with `row` as the row being written."""

    def __init__(self, book: Book, worksheet: Any) -> None:
        self.book = book
        self.worksheet = worksheet
        self.row = 0
        self._widths: Sequence[int] = ()
        self._heights: dict[int, int] = {}
        worksheet.set_paper(1)  # US Letter
        worksheet.fit_to_pages(1, 0)
        worksheet.set_footer("&L&A&R&P of &N")

    def set_widths(self, widths: Sequence[int]) -> None:
        """In characters."""
        self._widths = widths
        for column, width in enumerate(widths):
            self.worksheet.set_column(column, column, width)

    def put_heading(self, text: str, size: int) -> None:
        self.put(0, text, bold=True, font_size=size)
        self._raise_row(size + 9)

    def put_across(self, text: str, most: int, **look: object) -> None:
        """Wrapped text over as many columns as make up a width of at `most` characters."""
        widths = self._widths
        span = max((n for n in range(2, len(widths) + 1) if sum(widths[:n]) <= most), default=1)
        if span > 1:
            self.worksheet.merge_range(self.row, 0, self.row, span - 1, "", self.book.format())
        self._write(0, in_order(text), {"text_wrap": True, **look})
        self._fit_row(text, sum(widths[:span]))

    def put(self, column: int, value: object, **look: object) -> None:
        self._write(column, in_order(value) if isinstance(value, str) else value, look)
        if isinstance(value, str) and look.get("text_wrap"):
            self._fit_row(value, self._widths[column])

    def put_exact(self, column: int, value: object, **look: object) -> None:
        """A cell of data, which must still match its source when it is looked up."""
        self._write(column, value, look)

    def check_room(self, rows: int, columns: int) -> None:
        for needed, most, unit in ((rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns")):
            if needed > most:
                raise OutputError(
                    f"The sheet {quoted(self.worksheet.name)} needs more than the {most:,} {unit} "
                    f"that Excel allows. {_WAY_OUT}"
                )

    def _fit_row(self, text: str, width: int) -> None:
        """Not every viewer makes a row as tall as its wrapped text, and none does when merged."""
        lines = sum(len(textwrap.wrap(line, width - 1)) or 1 for line in text.splitlines())
        self._raise_row(_LINE_HEIGHT * lines + _ROW_PADDING)

    def _raise_row(self, points: int) -> None:
        if points > self._heights.get(self.row, 0):
            self._heights[self.row] = points
            self.worksheet.set_row(self.row, min(points, _TALLEST_ROW))

    def _write(self, column: int, value: object, look: dict[str, object]) -> None:
        """Write by type. XlsxWriter's own `write` would turn some text into formulas and links."""
        self.check_room(self.row + 1, column + 1)
        cell = self.row, column
        match value:
            case None | "":
                self.worksheet.write_blank(*cell, None, self.book.format(**look))
            case bool():
                self.worksheet.write_boolean(*cell, value, self.book.format(**look))
            case int() | float() if _fits_a_number_cell(value):
                self.worksheet.write_number(*cell, value, self.book.format(**look))
            case _:
                # The prefix keeps it text even after someone edits the cell.
                as_text = self.book.format(quote_prefix=True, **look)
                self.worksheet.write_string(*cell, _whole_text(str(value)), as_text)


def _fits_a_number_cell(value: float) -> bool:
    """Excel has no infinity, and would round a long id to 15 digits."""
    return abs(value) < _LARGEST_WHOLE_NUMBER if isinstance(value, int) else isfinite(value)


def _whole_text(text: str) -> str:
    # An undecodable file name holds lone surrogates, which XML cannot.
    text = text.encode("utf-8", "backslashreplace").decode()
    if _length(text) > _LONGEST_TEXT:
        raise OutputError(
            f"The text {quoted(text, 40)} is longer than the {_LONGEST_TEXT:,} characters "
            f"that an Excel cell holds. {_WAY_OUT}"
        )
    return text


def _shortened(words: str, length: int) -> str:
    name = words[:length]
    while _length(name) > length:
        name = name[:-1]
    if words[len(name) :][:1].strip() and " " in name[length // 2 :]:
        name = name.rpartition(" ")[0]
    return name.strip("', ") or "Tables"


def _length(text: str) -> int:
    """Excel counts UTF-16 units, so an emoji is two."""
    return len(text.encode("utf-16-le")) // 2
