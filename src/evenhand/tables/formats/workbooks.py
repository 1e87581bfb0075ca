"""Excel workbooks: choose the sheet, and read every cell as text."""

import zipfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from evenhand.errors import DataError, did_you_mean, listing, quoted
from evenhand.settings.shared import Reading
from evenhand.tables.engines.local import Engine, ScanError
from evenhand.tables.formats.copies import ROW_NUMBER
from evenhand.tables.formats.files import File
from evenhand.tables.formats.headers import MAX_TITLE_ROWS, count_named, find_layout, sample_size
from evenhand.tables.formats.xlsx import check_size, merged_rows
from evenhand.tables.names import folded
from evenhand.tables.source import Row, Source, text_fields

if TYPE_CHECKING:
    from fastexcel import ExcelReader

_ADVICE = "Name one with --sheet, and add another's columns with --join-sheet NAME --join-on ID."


class SeveralSheetsError(DataError):
    """Nothing says which of these sheets to read."""

    def __init__(self, message: str, sheets: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.sheets = sheets


@dataclass(frozen=True)
class _Sheet:
    name: str
    visible: bool
    relation: str = ""
    first_column: int = 0
    width: int = 0
    top: Sequence[Row] = ()

    @property
    def is_table(self) -> bool:
        return sum(sum(map(bool, row)) > 1 for row in self.top) > 1


def read_workbook(file: File, spec: Reading, expected: Collection[str], engine: Engine) -> Source:
    import fastexcel

    with _damage_reported(file):
        check_size(file)
        # Given a path, the library would trust its extension.
        reader = fastexcel.read_excel(file.path.read_bytes())
        titles = reader.sheet_names
        wanted = _candidates(file, titles, spec)
        sheet = _choose(
            file, [_load(reader, name, spec, engine) for name in wanted], spec, expected
        )
        label = file.name if len(titles) == 1 else f"Sheet {quoted(sheet.name)} of {file.name}"
        layout = find_layout(label, sheet.top, spec, expected)
        relation, notes = _unmerged(sheet, file, layout.first_data_row)
    others, advice = listing(title for title in titles if title != sheet.name), ""
    if len(wanted) > 1:
        notes = (f"Sheet {quoted(sheet.name)} was read, and not {others}.", *notes)
    if others:
        advice = f" That is sheet {quoted(sheet.name)}; the workbook also has {others}. {_ADVICE}"

    def stored_as_numbers(position: int) -> bool:
        with _damage_reported(file):
            typed = reader.load_sheet(
                sheet.name,
                header_row=None,
                skip_rows=layout.first_data_row,
                schema_sample_rows=None,
            )
            return typed.selected_columns[position].dtype in ("int", "float")

    return Source(
        name=file.name,
        relation=relation,
        fields=text_fields(sheet.width),
        names=layout.names,
        notes=(*notes, *layout.notes),
        headings=layout.headings,
        sheet=sheet.name,
        advice=advice,
        stored_as_numbers=stored_as_numbers,
        position=ROW_NUMBER,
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


def _candidates(file: File, titles: list[str], spec: Reading) -> list[str]:
    joined = None if spec.join_sheet is None else _named_sheet(file, titles, spec.join_sheet)
    wanted = titles if spec.sheet is None else [_named_sheet(file, titles, spec.sheet)]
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


def _load(reader: "ExcelReader", title: str, spec: Reading, engine: Engine) -> _Sheet:
    import fastexcel

    try:
        # As text, because a type guessed from the first rows turns later values into blanks.
        sheet = reader.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
    except fastexcel.CalamineError as error:
        if "not a worksheet" not in str(error).lower():
            raise
        return _Sheet(title, visible=False)
    if not sheet.width or not sheet.height:
        return _Sheet(title, visible=False)
    names = [field.sql for field in text_fields(sheet.width)]
    # A date arrives with a time of midnight that the sheet does not show.
    cells = ", ".join(
        f"if({name} LIKE '____-__-__ 00:00:00', left({name}, 10), {name}) AS {name}"
        for name in names
    )
    relation = (
        f"(SELECT row_number() OVER () AS {ROW_NUMBER}, {cells} "
        f"FROM {engine.register(sheet)} AS sheet({', '.join(names)}))"
    )
    rows = sample_size(spec)
    top = engine.rows(f"SELECT {', '.join(names)} FROM {relation} LIMIT {rows}")
    first_column = sheet.selected_columns[0].absolute_index
    return _Sheet(title, sheet.visible == "visible", relation, first_column, sheet.width, top)


def _choose(file: File, sheets: list[_Sheet], spec: Reading, expected: Collection[str]) -> _Sheet:
    """Narrow the sheets down to one. A data dictionary has the names, but not in one row."""
    fitting = [sheet for sheet in sheets if any(map(any, sheet.top))]
    if not fitting:
        where = file.name if spec.sheet is None else f"Sheet {quoted(spec.sheet)} of {file.name}"
        raise DataError(f"{where} is empty. Export the data again, or name a sheet with --sheet.")
    named = {sheet.name: count_named(sheet.top[:MAX_TITLE_ROWS], expected) for sheet in fitting}
    fitting = [sheet for sheet in fitting if named[sheet.name] == max(named.values())]
    fitting = [sheet for sheet in fitting if sheet.is_table] or fitting
    fitting = [sheet for sheet in fitting if sheet.visible] or fitting
    if len(fitting) > 1:
        titles = [sheet.name for sheet in fitting]
        fault = f"{file.name} has several sheets that could hold the data: {listing(titles)}."
        raise SeveralSheetsError(f"{fault} {_ADVICE}", titles)
    return fitting[0]


def _unmerged(sheet: _Sheet, file: File, start: int) -> tuple[str, tuple[str, ...]]:
    """Give every row of a merged cell the value that the sheet shows for it."""
    values = {field.sql: field.sql for field in text_fields(sheet.width)}
    notes: tuple[str, ...] = ()
    for column, spans in merged_rows(file, sheet.name).items():
        name = f"c{column - sheet.first_column}"
        listed = ", ".join(f"({first}, {last})" for first, last in sorted(spans) if first > start)
        if listed and name in values:
            covered = f"SELECT unnest(range(low + 1, high + 1)) FROM (VALUES {listed}) t(low, high)"
            own = f"CASE WHEN {ROW_NUMBER} NOT IN ({covered}) THEN coalesce({name}, '') END"
            values[name] = f"last_value({own} IGNORE NULLS) OVER (ORDER BY {ROW_NUMBER}) AS {name}"
            notes = ("A cell merged over several rows gave its value to each of them.",)
    cells = ", ".join(values.values())
    rows = f"SELECT {ROW_NUMBER}, {cells} FROM {sheet.relation} WHERE {ROW_NUMBER} > {start}"
    return f"({rows} ORDER BY {ROW_NUMBER})" if notes else f"({rows})", notes
