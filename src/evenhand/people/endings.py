"""Stage histories that record refusals. In them, no ending means no decision yet."""

from collections.abc import Iterable

from evenhand.people.people import People
from evenhand.people.undecided import IS_UNDECIDED
from evenhand.people.values.labels import Cleaner
from evenhand.settings.audit import PeopleSettings
from evenhand.tables.table import HIDDEN, Cells, Table, Text, end_of

ENDING = f"{HIDDEN}ending"
_STANDING = f"{HIDDEN}standing"
_REFUSED, _SELECTED, _MARKED, _OPEN = range(4)


def has_endings(spec: PeopleSettings) -> bool:
    is_history = spec.one_per and spec.stage and spec.repeats in (None, "best")
    return bool(is_history and spec.unfavorable and not spec.decision)


def is_habit(refused: int, unended: int) -> bool:
    """Whether most of those who stopped short have a row that says so."""
    return refused >= unended


def stages(spec: PeopleSettings) -> list[str]:
    order = spec.stage_order if spec.stage else ()
    return order[0].split(",") if len(order) == 1 else list(order)


def with_endings(table: Table, spec: PeopleSettings, values: Iterable[str | None]) -> Table:
    """Add a column that tells a refusal from the last stage, and is null on any other row."""
    column = table.column(spec.stage or "")
    cleaner = Cleaner(table, column, spec, list(values))
    kinds = {cleaner.identity(value): _REFUSED for value in spec.unfavorable}
    kinds[cleaner.identity(stages(spec)[-1])] = _SELECTED
    found = {(v,): kinds[key] for v in cleaner.values if (key := cleaner.identity(v)) in kinds}
    return table.with_lookup(ENDING, [Text(column)], found)


def mark_unended(people: People) -> People:
    """Once there is a row for each person, those with no ending join the undecided."""
    spec = people.spec

    def marked(row: Cells) -> str:
        return row.number(IS_UNDECIDED) if spec.undecided else "0"

    def standing(row: Cells) -> str:
        ending = f"coalesce({row.number(end_of(ENDING, 'max'))}, {_OPEN})"
        return f"CAST(CASE WHEN {marked(row)} = 1 THEN {_MARKED} ELSE {ending} END AS INTEGER)"

    table = people.table.with_column(_STANDING, standing, "integer")
    found = people.using(table).values(_STANDING)
    refused, unended = (found.get(str(kind), 0) for kind in (_REFUSED, _OPEN))
    is_open = is_habit(refused, unended)
    kinds = f"{_MARKED}, {_OPEN}" if is_open else _MARKED
    table = table.with_column(
        IS_UNDECIDED,
        lambda row: f"CASE WHEN {row.number(_STANDING)} IN ({kinds}) THEN 1 ELSE 0 END",
        "integer",
    )
    fate = "still in process" if is_open else "turned down"
    note = f"People with neither an ending nor the last stage, who count as {fate}: {unended:,}."
    return people.using(table).noting(*[note] * bool(unended))
