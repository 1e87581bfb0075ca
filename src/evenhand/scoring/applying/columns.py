"""What becomes of the columns that a model does not read."""

from collections.abc import Collection, Iterable

from evenhand.errors import DataError, SpecError, listing, quoted
from evenhand.people.values.protected import basis_of_name
from evenhand.scoring.applying.prediction import OWN_COLUMNS
from evenhand.tables.names import folded
from evenhand.tables.table import Table


def among(columns: Iterable[str], typed: Iterable[str]) -> list[str]:
    wanted = set(map(folded, typed))
    return [column for column in columns if folded(column) in wanted]


def prohibited(names: Iterable[str], declared: Iterable[str]) -> list[str]:
    protected = set(map(folded, declared))
    return [name for name in names if folded(name) in protected or basis_of_name(name)]


def passed_through(
    table: Table, keep: Iterable[str], named_id: str | None, usual_id: str | None = None
) -> dict[str, str]:
    """The columns to copy to the output, by their names there."""
    passed = {column: column for column in map(table.column, keep)}
    if clashes := [column for column in passed if column.casefold() in OWN_COLUMNS]:
        raise SpecError(
            f"--keep {quoted(clashes[0])} would clash with a column of the output. Rename it "
            "in the file, or give an identifier as --id."
        )
    # Row numbers under the name `id` would be mistaken for a file's own column of that name.
    usual = among(table.columns, [usual_id or "id"]) or among(table.columns, ["id"])
    if ids := [table.column(named_id)] if named_id else usual:
        passed["id"] = ids[0]
    return passed


def refuse_ignoring(read: Iterable[str], ignored: Collection[str]) -> None:
    if found := among(read, ignored):
        raise SpecError(
            f"The model reads {listing(found)}, so it cannot be ignored. Train one without it."
        )


def refuse_protected(table: Table, refused: Collection[str], advice: str = "") -> None:
    if refused:
        raise DataError(
            f"{table.name} has protected columns, which a model may not be given: "
            f"{listing(refused)}. Remove them, or name each with --ignore COLUMN to leave it "
            f"out, or with --keep COLUMN to copy it to the output for an audit.{advice}"
        )
