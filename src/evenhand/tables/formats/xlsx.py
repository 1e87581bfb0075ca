"""What the Excel library does not tell us about a workbook: its size and its merged cells."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import IO
from xml.etree import ElementTree

from evenhand.errors import DataError
from evenhand.tables.formats.files import File

MAX_WORKBOOK_BYTES = 2 * 10**9
MAX_SHEET_CELLS = 100 * 10**6

_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="(?:[A-Z]+\d+:)?([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)><[^/]')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')


def check_size(file: File) -> None:
    """The library holds a whole sheet in memory, and ends the process if it does not fit."""
    size = file.path.stat().st_size
    if zipfile.is_zipfile(file.path) and size <= MAX_WORKBOOK_BYTES:
        with zipfile.ZipFile(file.path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            for member in archive.namelist():
                if size <= MAX_WORKBOOK_BYTES and re.fullmatch(r"xl/worksheets/[^/]+\.xml", member):
                    with archive.open(member) as stream:
                        _check_extent(file, stream)
    if size > MAX_WORKBOOK_BYTES:
        raise DataError(
            f"{file.name} unpacks to {size // 10**6:,} MB, and the limit for a workbook is "
            f"{MAX_WORKBOOK_BYTES // 10**6:,} MB. Save the sheet as CSV, which has no such limit."
        )


def _check_extent(file: File, stream: IO[bytes]) -> None:
    pieces = _chunks(stream)
    start = next(pieces, b"")
    declared = _DIMENSION.search(start)
    if declared and 1 < _column_number(declared[1]) * int(declared[2]) <= MAX_SHEET_CELLS:
        return
    # The declared extent can be missing, or take in cells that are only formatted.
    columns = rows = 0
    for chunk in chain([start], pieces):
        cells = _FILLED_CELL.findall(chunk)
        columns = max([columns, *map(_column_number, {letters for letters, _ in cells})])
        rows = max([rows, *(int(row) for _, row in cells[-1:])])
    if columns * rows > MAX_SHEET_CELLS:
        raise DataError(
            f"A sheet of {file.name} spans {rows:,} rows and {columns:,} columns, and the limit "
            f"is {MAX_SHEET_CELLS:,} cells. Delete any stray cells far from the data, or save "
            "the sheet as CSV."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))


def _chunks(stream: IO[bytes]) -> Iterator[bytes]:
    """Pieces that overlap, so that each tag is whole in at least one."""
    chunk = b""
    while more := stream.read(2**20):
        chunk = chunk[-200:] + more
        yield chunk


def merged_rows(file: File, title: str) -> dict[int, set[tuple[int, int]]]:
    """By column, from 0, the first and last row of each cell that is merged downward."""
    merged = defaultdict(set)
    if zipfile.is_zipfile(file.path):
        with zipfile.ZipFile(file.path) as archive:
            if member := _sheet_member(archive, title):
                with archive.open(member) as stream:
                    for chunk in _chunks(stream):
                        for letters, first, last in _MERGED.findall(chunk):
                            if int(last) > int(first):
                                merged[_column_number(letters) - 1].add((int(first), int(last)))
    return merged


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
