"""What the Excel library does not see to: a workbook's size, merged cells and newer errors."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from xml.etree import ElementTree

from evenhand.errors import DataError, quoted
from evenhand.tables.formats.expansion import too_large
from evenhand.tables.formats.files import File

MAX_WORKBOOK_BYTES = 2 * 10**9
MAX_SHEET_CELLS = 100 * 10**6
MAX_EMPTY_SHEET_CELLS = 30 * 10**6
"""For a sheet that is nearly all blank, since the library gives each blank cell its memory."""

_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="(?:[A-Z]+\d+:)?([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)><[^/]')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')
_ERROR_CELL = re.compile(rb""" t=["']e["']([^<>]*)(?<!/)>.*?(</(?:\w+:)?c>)""", re.DOTALL)


def check_size(file: File) -> None:
    size = file.path.stat().st_size
    if zipfile.is_zipfile(file.path):
        with zipfile.ZipFile(file.path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    if size > MAX_WORKBOOK_BYTES:
        raise DataError(
            f"{file.name} unpacks to {size // 10**6:,} MB, and the limit for a workbook is "
            f"{MAX_WORKBOOK_BYTES // 10**6:,} MB. Save the sheet as CSV, which has no such limit."
        )
    if size > file.most_bytes:
        raise too_large(file, "Save the sheet as CSV.")


def check_extent(file: File, title: str) -> None:
    """Name a stray cell at once. Any that this misses is met by the limit on memory."""
    pieces = _chunks(file, title)
    start = next(pieces, b"")
    declared = _DIMENSION.search(start)
    if declared and 1 < _column_number(declared[1]) * int(declared[2]) <= MAX_EMPTY_SHEET_CELLS:
        return
    # The declared extent can be missing, or take in cells that are only formatted.
    last_column, rows, filled = b"A", 0, 0
    for chunk in chain([start], pieces):
        cells = _FILLED_CELL.findall(chunk)
        last_column = max({last_column, *(letters for letters, _ in cells)}, key=_column_number)
        rows = max([rows, *(int(row) for _, row in cells[-1:])])
        filled += len(cells)
    columns = _column_number(last_column)
    most = min(MAX_SHEET_CELLS, max(MAX_EMPTY_SHEET_CELLS, 20 * filled))
    if columns * rows > most:
        raise DataError(
            f"Sheet {quoted(title)} of {file.name} spans {rows:,} rows and {columns:,} columns, "
            f"up to cell {last_column.decode()}{rows}, and its limit is {most:,} cells. Delete any "
            "stray cells far from the data, or save the sheet as CSV."
        )


def without_errors(file: File) -> bytes:
    """The workbook with its error cells blank. The library knows #N/A, but not #SPILL!."""
    mended = io.BytesIO()
    with zipfile.ZipFile(file.path) as archive, zipfile.ZipFile(mended, "w") as copy:
        for member in dict.fromkeys(archive.namelist()):
            content = archive.read(member)
            if "worksheets/" in member:
                content = _ERROR_CELL.sub(rb"\1>\2", content)
            copy.writestr(member, content)
    return mended.getvalue()


def merged_rows(file: File, title: str, height: int) -> dict[int, list[tuple[int, int]]]:
    """By column, from 0, the first and last row of each cell that is merged downward."""
    found = {each for chunk in _chunks(file, title) for each in _MERGED.findall(chunk)}
    merged: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for first, last, letters in sorted((int(a), min(int(b), height), c) for c, a, b in found):
        if last > first:
            spans = merged[_column_number(letters) - 1]
            # Excel lets no two overlap.
            if not spans or first > spans[-1][1]:
                spans.append((first, last))
    return merged


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))


def _chunks(file: File, title: str) -> Iterator[bytes]:
    """A sheet's XML, in pieces that overlap so that each tag is whole in at least one."""
    if not zipfile.is_zipfile(file.path):
        return
    with zipfile.ZipFile(file.path) as archive:
        if member := _sheet_member(archive, title):
            with archive.open(member) as stream:
                chunk = b""
                while more := stream.read(2**20):
                    chunk = chunk[-200:] + more
                    yield chunk


def _sheet_member(archive: zipfile.ZipFile, title: str) -> str | None:
    try:
        sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    except (KeyError, ElementTree.ParseError):
        return None
    ids = {
        value
        for sheet in sheets
        if sheet.get("name") == title
        for key, value in sheet.items()
        if key.endswith("}id")
    }
    targets = (link.get("Target", "") for link in links if link.get("Id") in ids)
    members = (f"xl/{target.removeprefix('/').removeprefix('xl/')}" for target in targets)
    return next((member for member in members if member in archive.namelist()), None)
