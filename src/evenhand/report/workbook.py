"""A report as an Excel workbook: its prose, a sheet of tables per section, and the flat table."""

import io
from collections.abc import Mapping, Sequence

from xlsxwriter import Workbook

from evenhand.report.cells import level_word
from evenhand.report.document import Block, Bullets, Document, Facts, Findings, Paragraph, Table
from evenhand.report.palette import MUTED, PLAIN_TINT, TINTS, TONES
from evenhand.report.sheet import Book, Sheet
from evenhand.report.sheet_tables import HEADER, write_tables

_FRONT_WIDTHS = (24, 100)
_ROWS_MEASURED = 1000


def to_workbook(document: Document, records: Mapping[str, Sequence[object]] | None) -> bytes:
    file = io.BytesIO()
    # In memory, because otherwise the cells pass through the system's temporary folder.
    workbook = Workbook(file, {"in_memory": True})
    book = Book(workbook)
    front = book.add_sheet(book.unused_name("Report"))
    data_name = book.unused_name("Data")
    _write_title(front, document)
    for section in document.sections:
        prose = [
            it for it in section.blocks if isinstance(it, Paragraph | Bullets | Findings | Facts)
        ]
        tables = [block for block in section.blocks if isinstance(block, Table)]
        if section.title and (prose or tables):
            front.row += 2
            front.put_heading(section.title, 13)
        for block in prose:
            _write_prose(front, block)
        if tables:
            name = book.unused_name(section.title)
            write_tables(book.add_sheet(name), section.title, tables)
            _write_entry(front, "Tables", f'See the sheet "{name}".')
    if records is not None:
        _write_records(book.add_sheet(data_name), records)
    workbook.close()
    return file.getvalue()


def records_workbook(name: str, records: Mapping[str, Sequence[object]]) -> bytes:
    """The flat table alone."""
    with Workbook(file := io.BytesIO(), {"in_memory": True}) as workbook:
        book = Book(workbook)
        _write_records(book.add_sheet(book.unused_name(name)), records)
    return file.getvalue()


def _write_title(sheet: Sheet, document: Document) -> None:
    sheet.worksheet.hide_gridlines(2)
    sheet.set_widths(_FRONT_WIDTHS)
    sheet.put_heading(document.title, 18)
    sheet.row += 1
    sheet.put_across(document.subtitle, sum(_FRONT_WIDTHS), font_color=MUTED)


def _write_prose(sheet: Sheet, block: Block) -> None:
    match block:
        case Paragraph():
            _write_entry(sheet, "", block.text)
        case Bullets():
            for item in block.items:
                _write_entry(sheet, "\N{BULLET}", item, align="right")
        case Facts():
            for name, value in block.items:
                _write_entry(sheet, name, value)
        case Findings():
            for finding in block.items:
                level = finding.level
                tint = TINTS.get(level, PLAIN_TINT)
                _write_entry(
                    sheet, level_word(level), finding.text, tint, bold=True, font_color=TONES[level]
                )


def _write_entry(sheet: Sheet, label: str, text: str, tint: str = "", **label_look: object) -> None:
    look: dict[str, object] = {"text_wrap": True}
    if tint:
        look |= {"bg_color": tint, "bottom": 5, "bottom_color": "white"}
    sheet.row += 1
    sheet.put(0, label, **{"font_color": MUTED} | look | label_look)
    sheet.put(1, text, **look)


def _write_records(sheet: Sheet, records: Mapping[str, Sequence[object]]) -> None:
    rows = max(map(len, records.values()), default=0)
    sheet.check_room(rows + 1, len(records))
    sheet.set_widths([_width(name, values) for name, values in records.items()])
    for place, name in enumerate(records):
        sheet.put(place, name, **HEADER)
    for row in zip(*records.values(), strict=True):
        sheet.row += 1
        for place, value in enumerate(row):
            # Four decimals would show a tiny p-value as zero.
            rounded = isinstance(value, float) and abs(value) >= 0.001
            sheet.put_exact(place, value, num_format="0.0000" if rounded else "General")
    sheet.worksheet.freeze_panes(1, 0)
    sheet.worksheet.repeat_rows(0)
    sheet.worksheet.set_landscape()
    # Squeezed onto the width of one page, so many columns could not be read.
    sheet.worksheet.fit_to_pages(0, 0)
    if records:
        sheet.worksheet.autofilter(0, 0, rows, len(records) - 1)


def _width(name: str, values: Sequence[object]) -> int:
    """Room for the values, and for the filter's button beside the name."""
    lengths = [
        len(f"{value:.4f}" if isinstance(value, float) else str(value))
        for value in values[:_ROWS_MEASURED]
    ]
    return min(max(9, len(name) + 3, *lengths) + 2, 50)
