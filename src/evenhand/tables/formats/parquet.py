"""Parquet files, scanned in place with their own types."""

from evenhand.errors import DataError
from evenhand.tables.engines.local import Engine, ScanError
from evenhand.tables.formats.expansion import check_text, too_large
from evenhand.tables.formats.files import File, path_sql
from evenhand.tables.names import tidy
from evenhand.tables.source import Source, check_width

# Measuring the text of a larger file would slow its audit, and it may expand to gigabytes anyway.
_MOST_BYTES_MEASURED = 10 * 10**6


def read_parquet(file: File, engine: Engine) -> Source:
    path = path_sql(file.path)
    scan = f"read_parquet({path}, hive_partitioning = false, binary_as_string = true)"
    try:
        fields = tuple(field for _, field in engine.describe(scan))
        # The scan renames columns that differ only in case; the schema has them as written.
        schema = engine.rows(f"SELECT name, coalesce(num_children, 0) FROM parquet_schema({path})")
        check_width(file.name, len(fields))
        relation = f"(SELECT * FROM {scan} AS parquet({', '.join(f.sql for f in fields)}))"
        _check_expansion(file, relation, engine)
    except ScanError as error:
        raise DataError(
            f"{file.name} is a Parquet file that is damaged or cut short. Export it again."
        ) from error
    names: list[str] = []
    nested = 0
    for name, children in schema[1:]:
        if nested:
            nested -= 1
        else:
            names.append(tidy(name) or f"column{len(names) + 1}")
        nested += children
    # Looking for total rows would mean reading every column, and programs do not write them.
    return Source(file.name, relation, fields, tuple(names), may_have_totals=False)


def _check_expansion(file: File, relation: str, engine: Engine) -> None:
    """Each value of the longest column counts as a byte, however well it is packed."""
    ((unpacked, values),) = engine.rows(
        "SELECT sum(unpacked), max(n) FROM (SELECT sum(total_uncompressed_size) AS unpacked, "
        f"sum(num_values) AS n FROM parquet_metadata({path_sql(file.path)}) GROUP BY column_id)"
    )
    if max(unpacked or 0, values or 0) > file.most_bytes:
        raise too_large(file, "Export it with a row for each group and a count, or as CSV.")
    if file.size <= _MOST_BYTES_MEASURED:
        types = engine.rows(f"DESCRIBE SELECT * FROM {relation}")
        texts = [
            f"CAST({name} AS VARCHAR)"
            for name, kind, *_ in types
            if any(word in kind for word in ("VARCHAR", "BLOB", "JSON", "["))
        ]
        check_text(file, relation, texts, engine)
