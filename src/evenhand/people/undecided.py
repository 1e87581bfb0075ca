"""Those who withdrew or are still in process. They were not turned down."""

from functools import partial
from itertools import compress

from evenhand.errors import DataError, did_you_mean
from evenhand.people.people import People, rows_by_value
from evenhand.people.reasons import UNDECIDED
from evenhand.people.values.labels import Cleaner
from evenhand.tables.sql import one_of
from evenhand.tables.table import HIDDEN, Cells, Text

IS_UNDECIDED = f"{HIDDEN}undecided"


def mark(people: People) -> People:
    """Add a column that is 1 for the undecided, and take their marks out of the result columns."""
    table, spec = people.table, people.spec
    typed: dict[str, list[str]] = {}
    for name, given in spec.undecided.items():
        typed.setdefault(table.column(name), []).extend(given)
    if not typed:
        return people

    counts = table.count([Text(column) for column in typed])
    marks, absent = {}, []
    for at, (column, values) in enumerate(typed.items()):
        cleaner = Cleaner(table, column, spec, list(rows_by_value(counts, at)))
        matching = cleaner.matching(values)
        marks[column] = list(compress(cleaner.values, matching))
        others = [
            v for v, matched in zip(cleaner.values, matching, strict=True) if v and not matched
        ]
        for value in cleaner.absent(values):
            # One spec serves many exports, so a value may be absent, unless it looks like a slip.
            if did_you_mean(value, others):
                raise cleaner.never_occurs(value, "--undecided")
            absent.append(f"No row has {column} = {value}, which was given as undecided.")

    def is_undecided(row: Cells) -> str:
        tests = " OR ".join(_is_any(row, column, values) for column, values in marks.items())
        return f"CASE WHEN {tests} THEN 1 ELSE 0 END"

    table = table.with_column(IS_UNDECIDED, is_undecided, "integer")
    results = {table.column(name) for name in (spec.decision, spec.stage) if name}
    for column in results & marks.keys():
        table = table.with_column(column, partial(_unless_any, column, marks[column]), "text")
    return people.using(table).noting(*absent)


def _is_any(row: Cells, column: str, values: list[str | None]) -> str:
    test = one_of(row.text(column), filter(None, values))
    return f"({test} OR {row.raw(column)} IS NULL)" if None in values else test


def _unless_any(column: str, values: list[str | None], row: Cells) -> str:
    return f"CASE WHEN {_is_any(row, column, values)} THEN NULL ELSE {row.text(column)} END"


def leave_out(people: People) -> People:
    """With stages they stay, since they count in the steps that they passed."""
    if not people.spec.undecided or people.spec.stage:
        return people
    found = people.values(IS_UNDECIDED)
    if "0" not in found:
        raise DataError(
            f"{people.table.name}: everyone is undecided, so nobody is left. Check --undecided."
        )
    return people.without(IS_UNDECIDED, found, lambda value: UNDECIDED if value == "1" else None)
