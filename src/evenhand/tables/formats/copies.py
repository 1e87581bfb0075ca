"""Clean temporary copies of what DuckDB cannot scan in place, and the SQL that scans a CSV."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from evenhand.tables.engines.local import Engine
from evenhand.tables.formats.files import path_sql
from evenhand.tables.formats.textfiles import MAX_LINE
from evenhand.tables.sql import literal

ROW_NUMBER = "row_in_file"
_LONGEST_ROW = 2 * MAX_LINE


def csv_relation(path: Path, columns: dict[str, str], delimiter: str, skip: int) -> str:
    """A strict scan that guesses nothing, so that anything irregular fails and is repaired."""
    types = ", ".join(f"'{name}': '{kind}'" for name, kind in columns.items())
    return (
        f"read_csv({path_sql(path)}, columns = {{{types}}}, delim = {literal(delimiter)}, "
        f"skip = {skip}, header = false, auto_detect = false, quote = '\"', escape = '\"', "
        f"strict_mode = true, compression = 'none', hive_partitioning = false, "
        f"max_line_size = {_LONGEST_ROW}, buffer_size = {4 * _LONGEST_ROW})"
    )


def text_columns(width: int) -> dict[str, str]:
    return {f"c{index}": "VARCHAR" for index in range(width)}


def write_copy(rows: Iterable[tuple[int, Sequence[str | None]]], width: int, engine: Engine) -> str:
    """Write numbered rows, padded to `width`, and return the relation that scans them."""
    path = engine.scratch_file()
    with path.open("w", encoding="utf-8", errors="replace", newline="") as stream:
        # DuckDB takes the first line end that it sees for all of them, even one inside quotes.
        stream.write("copy\r\n")
        csv.writer(stream).writerows(
            (number, *cells, *[None] * (width - len(cells))) for number, cells in rows
        )
    columns = {ROW_NUMBER: "BIGINT", **text_columns(width)}
    return csv_relation(path, columns, ",", skip=1)
