"""Ages from birth dates: `Date of Birth:40` compares those under 40 with the rest."""

import re
from dataclasses import replace
from datetime import date
from functools import partial

from evenhand.errors import SpecError, quoted
from evenhand.people.dates.days import DAY, as_number, with_day
from evenhand.people.dates.parsing import full_year, looks_like_dates
from evenhand.people.people import People
from evenhand.people.values.bands import Banding, parse_banding
from evenhand.people.values.labels import is_age
from evenhand.tables.spellings import name_words
from evenhand.tables.table import HIDDEN, Cells, Table, Text

_OLDEST = 120
_PEEK_ROWS = 1_000
_BIRTH = re.compile(r"\b(birth\w*|born|dob|d o b|yob|geburts\w+)\b")
_BAND = re.compile(r"\d\d? (and over|to under \d\d?)|Under \d\d?")
_YEAR = re.compile(r"\b(year|yr|yob|birthyear|geburtsjahr)\b")


def birthday_of(column: str) -> str:
    """The hidden column of days. A bare year has 00 for its month and day."""
    return f"{HIDDEN}birthday in {column}"


def what_is_told(column: str, label: str) -> str:
    """What a group's label says of people: `40 and over` is an age, and not a date of birth."""
    is_birth = _BIRTH.search(words := name_words(column)) and not re.search("weight|order", words)
    return "age" if is_birth and _BAND.fullmatch(label) else column


def _cuts(people: People) -> list[Banding]:
    """The columns that are cut at numbers which could be ages."""
    spec = people.spec
    cut = [t for t in (*spec.group, *spec.by, *spec.scan) if re.search(r":[\d ,.]+$", t)]
    bandings = [parse_banding(people.table, typed) for typed in cut]
    return [b for b in bandings if b.edges and b.edges[-1] < _OLDEST]


def with_birthdays(people: People) -> People:
    table, found = people.table, []
    columns = list(dict.fromkeys(b.column for b in _cuts(people) if not is_age(b.column)))
    for column, seen in zip(
        columns, table.peek(columns, _PEEK_ROWS) if columns else (), strict=True
    ):
        digits = {
            len(text.strip().removesuffix(".0")) for text in seen if text and text[0].isdigit()
        }
        words = name_words(column)
        is_birth = bool(_BIRTH.search(words) and digits)
        if is_birth and (digits == {4} or (max(digits) <= 4 and _YEAR.search(words))):
            table = _with_years(people.using(table), column)
        elif looks_like_dates(seen) or (is_birth and max(digits) == 5):
            table = with_day(table, birthday_of(column), column, people.spec, past=True)
        else:
            continue
        found.append(column)
    if found and not (people.spec.date or people.spec.as_of):
        raise SpecError(
            f"Column {quoted(found[0])} holds dates, so an age needs a day to be taken on. Give "
            "--date COLUMN for the day of each decision, or --as-of 2026-01-31 for one day."
        )
    return replace(people, table=table, birth_dates=tuple(found))


def _with_years(people: People, column: str) -> Table:
    written = {text: text.strip().removesuffix(".0") for text in people.values(column) if text}
    years = {
        (text,): full_year(digits, date.today().year) * 10_000
        for text, digits in written.items()
        if digits.isdecimal()
    }
    return people.table.with_lookup(birthday_of(column), [Text(column)], years)


def with_ages(people: People) -> People:
    """Put each person's age in whole years in the place of their birth date."""
    spec = people.spec
    for column in people.birth_dates:
        edges = [edge for b in _cuts(people) if b.column == column for edge in b.edges]
        on = str(spec.as_of) if spec.as_of else f"the day in {people.table.column(spec.date or '')}"
        table = people.table.with_column(column, partial(_age, column, spec.as_of, edges), "float")
        people = people.using(table).noting(
            f"{column} was turned into whole years on {on}. They are unknown where a date is blank "
            "or impossible, or where a bare year leaves the side of a cut in doubt."
        )
    return people


def _age(column: str, as_of: date | None, edges: list[float], row: Cells) -> str:
    born, on = row.number(birthday_of(column)), as_number(as_of) if as_of else row.number(DAY)
    years = f"floor(({on} - {born}) / 10000)"
    in_doubt = (
        f"{born} % 10000 = 0 AND {on} % 10000 < 1231 AND {years} IN ({', '.join(map(str, edges))})"
    )
    return f"CASE WHEN {years} BETWEEN 0 AND {_OLDEST} AND NOT ({in_doubt}) THEN {years} END"
