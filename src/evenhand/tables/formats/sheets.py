"""The cells of a workbook's sheets. All of this runs in a process of its own."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evenhand.errors import DataError, did_you_mean, listing, quoted
from evenhand.tables.engines.local import ScanError, start_engine
from evenhand.tables.formats import xlsx
from evenhand.tables.formats.copies import ROW_NUMBER, write_parquet
from evenhand.tables.formats.files import File
from evenhand.tables.names import folded
from evenhand.tables.source import MAX_COLUMNS, text_fields

if TYPE_CHECKING:
    from fastexcel import ExcelSheet


@dataclass(frozen=True)
class Sheet:
    name: str
    visible: bool = False
    relation: str = ""
    """The scan of a copy of its cells, if it has any."""
    first_column: int = 0
    width: int = 0
    height: int = 0


def titles_in(file: File) -> list[str]:
    with _damage_reported(file):
        return _Workbook(file).titles


def copy_sheets(
    file: File, sheet: str | None, join_sheet: str | None, copies: Path
) -> tuple[list[str], list[Sheet]]:
    """Every sheet's title, and the sheets that could be meant, copied to a new folder."""
    copies.mkdir()
    with _damage_reported(file):
        book = _Workbook(file)
        wanted = _candidates(file, book.titles, sheet, join_sheet)
        return book.titles, [
            _copy(book, title, copies / str(at)) for at, title in enumerate(wanted)
        ]


def columns_of_numbers(file: File, title: str, start: int) -> set[int]:
    """The positions of the columns in which every cell is a true number."""
    with _damage_reported(file):
        typed = _Workbook(file).load(title, skip_rows=start, schema_sample_rows=None)
        return {at for at, c in enumerate(typed.selected_columns) if c.dtype in ("int", "float")}


def merged_rows(file: File, sheet: Sheet) -> dict[int, list[tuple[int, int]]]:
    with _damage_reported(file):
        return xlsx.merged_rows(file, sheet.name, sheet.height)


class _Workbook:
    def __init__(self, file: File) -> None:
        import fastexcel

        xlsx.check_size(file)
        self._file = file
        # Given a path, the library would trust its extension.
        self._reader = fastexcel.read_excel(file.path.read_bytes())
        self.titles: list[str] = self._reader.sheet_names

    def load(self, title: str, **how: Any) -> "ExcelSheet":
        import fastexcel

        xlsx.check_extent(self._file, title)
        try:
            sheet: ExcelSheet = self._reader.load_sheet(title, header_row=None, **how)
        except fastexcel.CalamineError as error:
            if "cell error" not in str(error):
                raise
            self._reader = fastexcel.read_excel(xlsx.without_errors(self._file))
            sheet = self._reader.load_sheet(title, header_row=None, **how)
        return sheet


def _copy(book: _Workbook, title: str, path: Path) -> Sheet:
    import fastexcel

    try:
        # As text, because a type guessed from the first rows turns later values into blanks.
        sheet = book.load(title, skip_rows=0, dtypes="string")
    except fastexcel.CalamineError as error:
        if "not a worksheet" not in str(error).lower():
            raise
        return Sheet(title)
    if not sheet.width or not sheet.height:
        return Sheet(title)
    # One column over the limit is enough to have this sheet refused if it is chosen.
    names = [field.sql for field in text_fields(min(sheet.width, MAX_COLUMNS + 1))]
    # A date arrives with a time of midnight that the sheet does not show.
    cells = ", ".join(
        f"if({name} LIKE '____-__-__ 00:00:00', left({name}, 10), {name}) AS {name}"
        for name in names
    )
    with start_engine() as engine:
        query = f"SELECT {cells} FROM {engine.register(sheet)} AS sheet({', '.join(names)})"
        copy = write_parquet(query, path, engine)
    return Sheet(
        name=title,
        visible=sheet.visible == "visible",
        relation=f"(SELECT file_row_number + 1 AS {ROW_NUMBER}, * FROM {copy})",
        first_column=sheet.selected_columns[0].absolute_index,
        width=len(names),
        height=sheet.height,
    )


@contextmanager
def _damage_reported(file: File) -> Iterator[None]:
    from fastexcel import FastExcelError

    faults = (FastExcelError, ScanError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
    try:
        yield
    except BaseException as error:
        # The library's Rust core panics on some damage, with a class that cannot be imported.
        if not isinstance(error, faults) and type(error).__name__ != "PanicException":
            raise
        raise DataError(
            f"{file.name} cannot be opened as a workbook: it is damaged, protected by a password, "
            "or another kind of Office file. Open it in Excel and save it as .xlsx, unprotected."
        ) from error


def _candidates(
    file: File, titles: list[str], sheet: str | None, join_sheet: str | None
) -> list[str]:
    joined = None if join_sheet is None else _named_sheet(file, titles, join_sheet)
    wanted = titles if sheet is None else [_named_sheet(file, titles, sheet)]
    if wanted == [joined]:
        raise DataError(
            f"Sheet {quoted(joined)} of {file.name} cannot be joined to itself. Name another "
            "sheet with --join-sheet, or another file with --join."
        )
    return [title for title in wanted if title != joined]


def _named_sheet(file: File, titles: list[str], typed: str) -> str:
    if typed in titles:
        return typed
    for title in titles:
        if folded(title) == folded(typed):
            return title
    for number, title in enumerate(titles, 1):
        if typed == str(number):
            return title
    raise DataError(
        f"{file.name} has no sheet {quoted(typed)}.{did_you_mean(typed, titles)} "
        f"Its sheets are {listing(titles)}."
    )
