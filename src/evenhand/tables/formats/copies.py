"""Clean temporary copies of what DuckDB cannot scan in place, and the SQL that scans a CSV."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from evenhand.tables.engines.local import Engine
from evenhand.tables.formats.expansion import too_large
from evenhand.tables.formats.files import MAX_LINE, File, path_sql
from evenhand.tables.sql import literal

ROW_NUMBER = "row_in_file"
# A character can take four bytes.
_LONGEST_COPIED_ROW = 5 * MAX_LINE
# DuckDB's threads each start somewhere in the file, and can fail to find where a huge row ends.
_LONGEST_SHARED_ROW = 100_000
# Even a glance at the first rows fills a whole buffer, and a row must fit in one.
_SPARE_BYTES = 6_000_000
IF_SPARSE = "Most of its cells are blank. Export only the columns that you need."


def csv_relation(
    path: Path,
    columns: dict[str, str],
    delimiter: str,
    skip: int,
    longest: int = MAX_LINE,
    parallel: bool = True,
) -> str:
    """A strict scan that guesses nothing, so that anything irregular fails and is repaired."""
    types = ", ".join(f"'{name}': '{kind}'" for name, kind in columns.items())
    return (
        f"read_csv({path_sql(path)}, columns = {{{types}}}, delim = {literal(delimiter)}, "
        f"skip = {skip}, header = false, auto_detect = false, quote = '\"', escape = '\"', "
        f"strict_mode = true, compression = 'none', hive_partitioning = false, "
        f"max_line_size = {longest}, buffer_size = {longest + _SPARE_BYTES}, "
        f"parallel = {parallel})"
    )


def text_columns(width: int) -> dict[str, str]:
    return {f"c{index}": "VARCHAR" for index in range(width)}


def write_copy(
    file: File, rows: Iterable[tuple[int, Sequence[str | None]]], width: int, engine: Engine
) -> str:
    """Write numbered rows, padded to `width`, and return the relation that scans them."""
    path, room, longest = engine.scratch_file(), file.most_bytes, 0
    with path.open("w", encoding="utf-8", errors="replace", newline="") as stream:
        # DuckDB takes the first line end that it sees for all of them, even one inside quotes.
        stream.write("copy\r\n")
        writer = csv.writer(stream)
        for number, cells in rows:
            length = writer.writerow((number, *cells, *[None] * (width - len(cells))))
            room, longest = room - length, max(longest, length)
            if room < 0:
                raise too_large(file, IF_SPARSE)
    columns = {ROW_NUMBER: "BIGINT", **text_columns(width)}
    is_shared = longest <= _LONGEST_SHARED_ROW
    return csv_relation(path, columns, ",", skip=1, longest=_LONGEST_COPIED_ROW, parallel=is_shared)


def write_parquet(query: str, path: Path, engine: Engine) -> str:
    """Save a query's rows in order, and return the relation that scans them."""
    how = "FORMAT parquet, WRITE_BLOOM_FILTER false"
    engine.rows(f"COPY ({query}) TO {literal(str(path))} ({how})")
    return f"read_parquet({path_sql(path)}, hive_partitioning = false)"
