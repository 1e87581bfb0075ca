"""CSV and its relatives: scanned in place when regular, or else through a clean copy."""

import codecs
import csv
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from evenhand.errors import DataError, quoted
from evenhand.settings.shared import Reading
from evenhand.tables.engines.local import Engine
from evenhand.tables.formats.copies import ROW_NUMBER, csv_relation, text_columns, write_copy
from evenhand.tables.formats.dialects import Dialect, declared_delimiter, find_dialect
from evenhand.tables.formats.files import MAX_LINE, File
from evenhand.tables.formats.headers import Layout, find_layout, sample_size
from evenhand.tables.formats.textfiles import lines
from evenhand.tables.row_kinds import is_aside
from evenhand.tables.source import Source, text_fields

_SAMPLE_CHARACTERS = 8 * MAX_LINE


def read_delimited(
    file: File, encoding: str, spec: Reading, expected: Collection[str], engine: Engine
) -> Source:
    top = _top_lines(lines(file, encoding), sample_size(spec))
    dialect = find_dialect(top, spec.delimiter, expected)
    text = _Text(file, encoding, dialect)
    sample = [cells for cells, _ in islice(text.records(), len(top))]
    if top and declared_delimiter(top[0]):
        sample[0] = []
    layout = find_layout(file.name, sample, spec, expected)
    layout = _fit_to_header(layout, sample)
    width, start = len(layout.names), layout.first_data_row
    source = Source(
        name=file.name,
        relation=csv_relation(file.path, text_columns(width), dialect.delimiter, start),
        fields=text_fields(width),
        names=layout.names,
        notes=layout.notes,
        headings=layout.headings,
        text_bytes=file.path.stat().st_size,
        favors_point=dialect.delimiter == ",",
    )

    def repair() -> Source:
        return text.copied(source, start, engine)

    # DuckDB skips by one kind of line end, in quotes or not, so it would miscount such a top.
    line_ends = {line[len(line.rstrip("\r\n")) :] for line in top} - {""}
    plain_top = len(line_ends) == 1 and not any(line.count('"') % 2 for line in top[:start])
    is_utf8 = codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")
    if is_utf8 and plain_top and width > 1 and not dialect.padded and not _ends_long(file):
        return replace(source, repair=repair, row_numbers=lambda at: text.row_numbers(start, at))
    return repair()


def _ends_long(file: File) -> bool:
    """DuckDB refuses a line that is too long, unless it is the last, which it can silently drop."""
    if (start := file.path.stat().st_size - MAX_LINE) < 0:
        return False
    with file.path.open("rb") as stream:
        stream.seek(start)
        tail = stream.read().rstrip(b"\r\n")
    return b"\n" not in tail and b"\r" not in tail


def _top_lines(every: Iterable[str], most: int) -> list[str]:
    top, size = [], 0
    for line in islice(every, most):
        top.append(line)
        if (size := size + len(line)) > _SAMPLE_CHARACTERS:
            break
    return top


def _fit_to_header(layout: Layout, sample: Sequence[Sequence[str]]) -> Layout:
    """Cut the layout to the header's width, so that a row with more cells is seen as a fault."""
    rows = [row for row in sample[layout.first_data_row :] if any(row)]
    width = layout.header_width
    if not width:
        widths = [len(row) for row in rows]
        return replace(layout, names=layout.names[: max(sorted(set(widths)), key=widths.count)])
    return replace(layout, names=layout.names[:width])


@dataclass(frozen=True)
class _Text:
    """A delimited file, as Python reads it."""

    file: File
    encoding: str
    dialect: Dialect

    def records(self) -> Iterator[tuple[list[str], bool]]:
        """The cells of each row, and whether a line end closed it."""
        taken: list[str] = []

        def tapped() -> Iterator[str]:
            size = 0
            for line in lines(self.file, self.encoding):
                if (size := len(line) + (size if taken else 0)) > MAX_LINE:
                    raise DataError(
                        f"Row {number + 1:,} of {self.file.name} has more than {MAX_LINE:,} "
                        'characters, which is the limit, or opens a quote (") that is not closed: '
                        f"{quoted(taken[0].strip())}. Shorten the value, or close the quote."
                    )
                taken.append(line)
                yield line
            taken.append("")

        number = 0
        try:
            for cells in self.dialect.split(tapped()):
                # A stray quote within one line is harmless. Across lines, it swallows rows.
                if len(taken) > 1:
                    list(self.dialect.split(taken, strict=True))
                yield cells, taken[-1].endswith(("\n", "\r"))
                number += 1
                taken.clear()
        except csv.Error as error:
            raise DataError(
                f'Row {number + 1:,} of {self.file.name} opens a quote (") that is not closed '
                f"properly: {quoted(taken[0].strip())}. If the file was cut short, export it "
                "again; otherwise close or remove the quote."
            ) from error

    def row_numbers(self, start: int, positions: Sequence[int]) -> list[int]:
        """DuckDB passes over empty lines, so its positions run behind the rows of the file."""
        wanted = set(positions)
        rows = islice(
            enumerate(self.dialect.split(lines(self.file, self.encoding)), 1), start, None
        )
        scanned = islice((number for number, cells in rows if cells), max(wanted, default=0))
        return [number for position, number in enumerate(scanned, 1) if position in wanted]

    def copied(self, source: Source, start: int, engine: Engine) -> Source:
        width = len(source.fields)
        first_short = short_rows = 0

        def checked() -> Iterator[tuple[int, list[str]]]:
            nonlocal first_short, short_rows
            for number, (cells, closed) in islice(enumerate(self.records(), 1), start, None):
                if len(cells) == width:
                    yield number, cells
                elif "".join(cells).strip():
                    if self._is_short(number, cells, width, closed or short_rows > 0):
                        first_short, short_rows = first_short or number, short_rows + 1
                    yield number, cells[:width]

        relation = write_copy(self.file, checked(), width, engine)
        notes = source.notes
        if short_rows:
            notes += (
                f"Rows with fewer cells than the header: {short_rows:,}, first on row "
                f"{first_short:,}. The cells missing at their ends were read as blank.",
            )
        return replace(source, relation=relation, notes=notes, position=ROW_NUMBER)

    def _is_short(self, number: int, cells: list[str], width: int, may_be_short: bool) -> bool:
        """Whether an uneven row is data that lacks its last cells. A damaged row is an error."""
        place = f"Row {number:,} of {self.file.name}"
        shown = quoted(self.dialect.delimiter.join(cells))
        if "".join(cells[width:]).strip():
            raise DataError(
                f"{place} has {len(cells):,} cells where {width:,} are expected: {shown}. Put "
                f"quotes around any value that contains {quoted(self.dialect.delimiter)}, or set "
                "--delimiter or --header-row."
            )
        if len(cells) > width or is_aside([*cells, *[""] * (width - len(cells))]):
            return False
        if not may_be_short:
            raise DataError(
                f"{place}, the last, stops after {len(cells):,} of {width:,} cells: {shown}. The "
                "file seems to be cut short. Export it again, or remove that row."
            )
        return True
