"""Parquet files, scanned in place with their own types."""

from evenhand.errors import DataError
from evenhand.tables.engines.local import Engine, ScanError
from evenhand.tables.formats.files import File, path_sql
from evenhand.tables.names import tidy
from evenhand.tables.source import Source, check_width


def read_parquet(file: File, engine: Engine) -> Source:
    path = path_sql(file.path)
    scan = f"read_parquet({path}, hive_partitioning = false, binary_as_string = true)"
    try:
        fields = tuple(field for _, field in engine.describe(scan))
        # The scan renames columns that differ only in case; the schema has them as written.
        schema = engine.rows(f"SELECT name, coalesce(num_children, 0) FROM parquet_schema({path})")
    except ScanError as error:
        raise DataError(
            f"{file.name} is a Parquet file that is damaged or cut short. Export it again."
        ) from error
    check_width(file.name, len(fields))
    names: list[str] = []
    nested = 0
    for name, children in schema[1:]:
        if nested:
            nested -= 1
        else:
            names.append(tidy(name) or f"column{len(names) + 1}")
        nested += children
    relation = f"(SELECT * FROM {scan} AS parquet({', '.join(field.sql for field in fields)}))"
    # Looking for total rows would mean reading every column, and programs do not write them.
    return Source(file.name, relation, fields, tuple(names), may_have_totals=False)
