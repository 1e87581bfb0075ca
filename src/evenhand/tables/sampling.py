"""Questions about a table's first rows, answered where the rows are. The rest are not read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evenhand.tables.engines.local import ScanError
from evenhand.tables.part import Part
from evenhand.tables.row_kinds import DATA
from evenhand.tables.sql import counts as queries
from evenhand.tables.sql import one_of
from evenhand.tables.sql_table import SqlTable
from evenhand.tables.table import Table

Values = tuple[str | None, ...]

# What exports write for a person who has no id, such as an outside applicant's employee number.
_NO_ID = ("", "-", "--", "?", "-1", "n/a", "#n/a", "na", "nan", "none", "null", "unknown")


@dataclass(frozen=True)
class Repeats:
    """How the values of an id repeat."""

    rows: int
    ids: int
    repeated: int
    """The ids that are on more than one row."""
    varied: dict[str, int]
    """For each other column asked about, the ids whose rows disagree in it."""
    is_whole: bool
    """Whether every row of the table was looked at."""


def distinct_columns(table: Table) -> list[str]:
    """A name for each column that no other answers to: `Status (1)` and `Status (2)`."""
    return _counted(table).parts[0].names.distinct


def combinations(table: Table, columns: Sequence[str], rows: int) -> Counter[Values]:
    """How often each combination of raw values occurs in the first rows."""
    counted = _counted(table)
    found: Counter[Values] = Counter()
    for part in counted.parts:
        if (wanted := rows - found.total()) > 0:
            for *values, times in part.rows(
                lambda: queries.peek_query(counted.scan(part), columns, wanted)  # noqa: B023
            ):
                found[tuple(values)] += times
    return found


def values_counted(table: Table, column: str) -> list[str] | None:
    """Every value in a column, if an earlier count has found them, so that no sample is needed."""
    found = _counted(table).every_value.get(column)
    return None if found is None else list(filter(None, found))


def repeats_of(table: Table, ids: Sequence[str], others: Sequence[str], rows: int) -> Repeats:
    """Group the first rows by the columns `ids`. Only the totals leave the engine."""
    counted = _counted(table)
    keys = [f"v{at}" for at in range(len(ids))]
    rest = [f"v{at}" for at in range(len(ids), len(ids) + len(others))]

    def first_rows(part: Part) -> str:
        scan = counted.scan(part)
        values = [
            f"nullif(lower(trim({scan.field(column).text})), '') AS {name}"
            for column, name in zip([*ids, *others], keys + rest, strict=True)
        ]
        return (
            f"SELECT * FROM (SELECT {', '.join(values)} FROM {scan.relation} "
            f"WHERE {scan.row_kind} = {DATA} AND {scan.condition} LIMIT {rows}) AS top"
        )

    def ask() -> Any:
        sample = " UNION ALL ".join(map(first_rows, counted.parts))
        each = [f"v0 IS NOT NULL AND NOT ({one_of('v0', _NO_ID)}) AS known", "count(*) AS size"]
        each += [f"min({name}) <> max({name}) AS differs_{name}" for name in rest]
        # Zero is a real id in some files and a stand-in in others, so its repeats prove nothing.
        each.append("count(*) > 1 AND v0 <> '0' AS repeats")
        tests = ["TRUE", "repeats", *(f"differs_{name}" for name in rest)]
        totals = ["sum(size)", "sum(CASE WHEN known THEN size END)"]
        totals += [f"count(CASE WHEN known AND {test} THEN 1 END)" for test in tests]
        return counted.engine.rows(
            f"SELECT {', '.join(totals)} FROM (SELECT {', '.join(each)} FROM "
            f"(SELECT * FROM ({sample}) AS parts LIMIT {rows}) AS seen "
            f"GROUP BY {', '.join(keys)}) AS people"
        )[0]

    try:
        answer = ask()
    except ScanError:
        for part in counted.parts:
            part.read_through()
        answer = ask()
    seen, known, distinct, repeated, *varied = (int(total or 0) for total in answer)
    return Repeats(known, distinct, repeated, dict(zip(others, varied, strict=True)), seen < rows)


def _counted(table: Table) -> SqlTable[Any]:
    if not isinstance(table, SqlTable):
        raise TypeError("Only a table as it was opened can be sampled.")
    return table
