"""Reading the small tables that come with a folder of resumes."""

from collections.abc import Sequence

from evenhand.errors import DataError, listing, quoted
from evenhand.people.values.labels import tidy
from evenhand.tables.rows import load_rows
from evenhand.tables.spellings import name_words
from evenhand.tables.table import Table

FILE_COLUMNS = ("file", "filename", "resume")


def columns_named(table: Table, names: Sequence[str]) -> list[str]:
    """The columns with one of these words in their name: exact names first, in the order given."""
    found = [c for name in names for c in table.columns if name_words(c) == name]
    found += [c for name in names for c in table.columns if name in name_words(c).split()]
    return list(dict.fromkeys(found))


def column_named(table: Table, names: Sequence[str]) -> str:
    if found := columns_named(table, names):
        return found[0]
    raise DataError(
        f"{table.name} needs a column named {quoted(names[0])}, and has {listing(table.columns)}. "
        "Rename or add one."
    )


def read_columns(table: Table, columns: Sequence[str]) -> list[tuple[str, ...]]:
    loaded = load_rows(table, columns)
    return list(zip(*(map(tidy, loaded.strings(column)) for column in columns), strict=True))
