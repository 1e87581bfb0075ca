"""Excel and OpenDocument workbooks: choose the sheet, and read every cell as text."""

from collections.abc import Callable, Collection, Sequence
from functools import cache, partial
from typing import TypeVar

from evenhand.errors import DataError, listing, quoted
from evenhand.settings.shared import Reading
from evenhand.tables.engines.local import Engine
from evenhand.tables.formats import sheets
from evenhand.tables.formats.copies import ROW_NUMBER
from evenhand.tables.formats.expansion import check_text, read_apart
from evenhand.tables.formats.files import File
from evenhand.tables.formats.headers import MAX_TITLE_ROWS, count_named, find_layout, sample_size
from evenhand.tables.formats.sheets import Sheet
from evenhand.tables.source import Row, Source, text_fields

T = TypeVar("T")

_ADVICE = "Name one with --sheet, and add another's columns with --join-sheet NAME --join-on ID."
_IF_TOO_LARGE = (
    "Delete any stray cells far from the data and any long texts, or save the sheet as CSV."
)


class SeveralSheetsError(DataError):
    """Nothing says which of these sheets to read."""

    def __init__(self, message: str, sheets: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.sheets = sheets


def sheet_titles(file: File) -> list[str]:
    return _apart(sheets.titles_in, file)


def read_workbook(file: File, spec: Reading, expected: Collection[str], engine: Engine) -> Source:
    copies = engine.scratch_file()
    titles, wanted = _apart(sheets.copy_sheets, file, spec.sheet, spec.join_sheet, copies)
    tops = {sheet: _top(file, sheet, spec, engine) for sheet in wanted if sheet.relation}
    sheet = _choose(file, tops, spec, expected)
    label = file.name if len(titles) == 1 else f"Sheet {quoted(sheet.name)} of {file.name}"
    layout = find_layout(label, tops[sheet], spec, expected)
    start = layout.first_data_row
    relation, notes = _unmerged(sheet, file, start)
    if notes:
        check_text(file, relation, _columns(sheet), engine)
    others, advice = listing(title for title in titles if title != sheet.name), ""
    if len(wanted) > 1:
        notes = (f"Sheet {quoted(sheet.name)} was read, and not {others}.", *notes)
    if others:
        advice = f" That is sheet {quoted(sheet.name)}; the workbook also has {others}. {_ADVICE}"
    of_numbers = cache(lambda: _apart(sheets.columns_of_numbers, file, sheet.name, start))
    return Source(
        name=file.name,
        relation=relation,
        fields=text_fields(sheet.width),
        names=layout.names,
        notes=(*notes, *layout.notes),
        headings=layout.headings,
        sheet=sheet.name,
        advice=advice,
        stored_as_numbers=lambda position: position in of_numbers(),
        position=ROW_NUMBER,
    )


def _apart(read: Callable[..., T], file: File, *arguments: object) -> T:
    return read_apart(file, partial(read, file, *arguments), _IF_TOO_LARGE)


def _columns(sheet: Sheet) -> list[str]:
    return [field.sql for field in text_fields(sheet.width)]


def _top(file: File, sheet: Sheet, spec: Reading, engine: Engine) -> Sequence[Row]:
    check_text(file, sheet.relation, _columns(sheet), engine)
    columns = ", ".join(_columns(sheet))
    return engine.rows(f"SELECT {columns} FROM {sheet.relation} LIMIT {sample_size(spec)}")


def _choose(
    file: File, tops: dict[Sheet, Sequence[Row]], spec: Reading, expected: Collection[str]
) -> Sheet:
    """Narrow the sheets down to one. A data dictionary has the names, but not in one row."""
    fitting = [sheet for sheet, top in tops.items() if any(map(any, top))]
    if not fitting:
        where = file.name if spec.sheet is None else f"Sheet {quoted(spec.sheet)} of {file.name}"
        raise DataError(f"{where} is empty. Export the data again, or name a sheet with --sheet.")
    named = {sheet: count_named(tops[sheet][:MAX_TITLE_ROWS], expected) for sheet in fitting}
    fitting = [sheet for sheet in fitting if named[sheet] == max(named.values())]
    fitting = [sheet for sheet in fitting if _is_table(tops[sheet])] or fitting
    fitting = [sheet for sheet in fitting if sheet.visible] or fitting
    if len(fitting) > 1:
        titles = [sheet.name for sheet in fitting]
        fault = f"{file.name} has several sheets that could hold the data: {listing(titles)}."
        raise SeveralSheetsError(f"{fault} {_ADVICE}", titles)
    return fitting[0]


def _is_table(top: Sequence[Row]) -> bool:
    return sum(sum(map(bool, row)) > 1 for row in top) > 1


def _unmerged(sheet: Sheet, file: File, start: int) -> tuple[str, tuple[str, ...]]:
    """Give every row of a merged cell the value that the sheet shows for it."""
    values = {name: name for name in _columns(sheet)}
    notes: tuple[str, ...] = ()
    for column, spans in _apart(sheets.merged_rows, file, sheet).items():
        name = f"c{column - sheet.first_column}"
        listed = ", ".join(f"({first}, {last})" for first, last in spans if first > start)
        if listed and name in values:
            covered = f"SELECT unnest(range(low + 1, high + 1)) FROM (VALUES {listed}) t(low, high)"
            own = f"CASE WHEN {ROW_NUMBER} NOT IN ({covered}) THEN coalesce({name}, '') END"
            values[name] = f"last_value({own} IGNORE NULLS) OVER (ORDER BY {ROW_NUMBER}) AS {name}"
            notes = ("A cell merged over several rows gave its value to each of them.",)
    cells = ", ".join(values.values())
    rows = f"SELECT {ROW_NUMBER}, {cells} FROM {sheet.relation} WHERE {ROW_NUMBER} > {start}"
    return f"({rows} ORDER BY {ROW_NUMBER})" if notes else f"({rows})", notes
