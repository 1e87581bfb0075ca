"""Each row's day, as a number such as 20260131. Only the distinct days are ever parsed."""

from datetime import date

from evenhand.errors import DataError, quoted
from evenhand.people.dates.parsing import read_days
from evenhand.people.people import People, rows_by_value
from evenhand.people.reasons import NO_DATE, TOO_EARLY, TOO_LATE
from evenhand.settings.shared import Filter
from evenhand.tables.spellings import is_no_answer
from evenhand.tables.sql import literal, removed
from evenhand.tables.table import HIDDEN, Cells, Table, Text

DAY = f"{HIDDEN}day"

_CLOCK = r"(?i)[ T:]\d\d?:\d\d.*$| \d\d? ?[ap]\.?m\.?$"
# What databases and spreadsheets hold in place of no date.
_PLACEHOLDERS = ("0000-00-00", "00/00/0000", "0001-01-01", "9999-12-31", "12/31/9999", "1/0/1900")
_EARLIEST = date(1900, 1, 2)
# More days than three centuries have, in every spelling that one column could mix.
_MOST_DAYS = 300_000


def as_number(day: date) -> int:
    return day.year * 10_000 + day.month * 100 + day.day


def as_date(number: int) -> date:
    return date(number // 10_000, number // 100 % 100, number % 100)


def with_day(table: Table, name: str, column: str, spec: Filter, *, past: bool = False) -> Table:
    """The table with the day in `column` added under `name`."""
    written, place = f"{name} as written", f"{table.name}: column {quoted(column)}"
    table = table.with_column(written, lambda row: _without_time(row.text(column)), "text")
    found = rows_by_value(table.count([Text(written)]), 0)
    if len(found) > _MOST_DAYS:
        raise DataError(f"{place} has too many different values to be dates. Name another column.")
    texts = [text for text in found if text and not _is_no_date(text.strip())]
    read = read_days(texts, place, spec.date_order, past=past)
    if not read:
        raise DataError(f"{place} has no dates in the rows used. Name another column.")
    days = {(text,): as_number(day) for text, day in read.items() if day >= _EARLIEST}
    return table.with_lookup(name, [Text(written)], days)


def _is_no_date(text: str) -> bool:
    return text in _PLACEHOLDERS or (
        not text[:1].isdigit() and is_no_answer(text, sex_or_race=True)
    )


def _without_time(text: str) -> str:
    # The common spellings are spared the pattern.
    return (
        f"CASE WHEN {text} LIKE '____-__-__%' THEN substr({text}, 1, 10) "
        f"WHEN length({text}) <= 10 THEN {text} "
        f"WHEN TRY_CAST(replace({text}, ',', '.') AS DOUBLE) BETWEEN 10000 AND 99999 "
        f"THEN substr({text}, 1, 5) ELSE {removed(text, _CLOCK)} END"
    )


def seconds_sql(row: Cells, column: str) -> str:
    """SQL for the time of day in a column of dates, or 0. It only orders one day's rows."""
    text = f"lower({row.text(column)})"
    clock = literal(r"[ t:](\d\d?):(\d\d)(?::(\d\d))?")
    hour, minute, second = (
        f"coalesce(TRY_CAST(regexp_extract({text}, {clock}, {at}) AS INTEGER), 0)"
        for at in (1, 2, 3)
    )
    half = f"regexp_extract({text}, {literal('[0-9] ?([ap])[.]?m')}, 1)"
    hour = f"CASE {half} WHEN 'a' THEN {hour} % 12 WHEN 'p' THEN {hour} % 12 + 12 ELSE {hour} END"
    days = f"TRY_CAST(replace({text}, ',', '.') AS DOUBLE)"
    seconds = f"least(({hour}) * 3600 + {minute} * 60 + {second}, 86399)"
    return (
        f"CASE WHEN contains({text}, ':') THEN {seconds} "
        f"WHEN {days} < 100000 THEN CAST(floor(({days} - floor({days})) * 86400) AS INTEGER) "
        "ELSE 0 END"
    )


def with_days(people: People) -> People:
    if not people.spec.date:
        return people
    column = people.table.column(people.spec.date)
    return people.using(with_day(people.table, DAY, column, people.spec))


def within_range(people: People) -> People:
    """Both ends are included."""
    since, until = people.spec.since, people.spec.until
    if not (since or until):
        return people

    def why(value: str | None) -> str | None:
        if value is None:
            return NO_DATE
        day = as_date(int(value))
        return TOO_EARLY if since and day < since else TOO_LATE if until and day > until else None

    found = people.values(DAY)
    if all(map(why, found)):
        dated = [as_date(int(value)) for value in found if value]
        raise DataError(
            f"{people.table.name}: no row is within --since and --until. Column "
            f"{quoted(people.spec.date)} runs from {min(dated)} to {max(dated)}."
        )
    return people.without(DAY, found, why)
