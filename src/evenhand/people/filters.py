"""Keeping the rows that meet the `where` conditions."""

import math
import re
from itertools import compress

import numpy as np

from evenhand.errors import DataError, SpecError, did_you_mean, listing, quoted
from evenhand.people.dates import days
from evenhand.people.dates.parsing import looks_like_dates, read_days
from evenhand.people.people import People, rows_by_value
from evenhand.people.reasons import OUTSIDE_WHERE
from evenhand.people.values.labels import Cleaner, label_key
from evenhand.tables.numerals import read_number
from evenhand.tables.spellings import is_missing
from evenhand.tables.table import HIDDEN, Bands, Table, Text

_SIGN = re.compile(r"(.*?)\s*(<=|>=|!=|<|>)", re.DOTALL)
_BY_LABEL = ("=", "!=")
_MET, _UNMET = f"{HIDDEN}met", f"{HIDDEN}unmet"


def condition(table: Table, typed: str) -> tuple[str, str]:
    """The column and the sign in a key of `where`, such as `age>=`."""
    parts = _SIGN.fullmatch(typed)
    if parts is None or label_key(typed) in map(label_key, table.columns):
        return table.column(typed), "="
    return table.column(parts[1]), parts[2]


def apply_where(people: People) -> People:
    """Values given with `=` for one column are alternatives. Every other condition must hold."""
    wanted: dict[tuple[str, str], list[str]] = {}
    for typed, given in people.spec.where.items():
        wanted.setdefault(condition(people.table, typed), []).extend(given)
    if not wanted:
        return people

    tests = [(c, sign, values) for (c, sign), values in wanted.items() if sign in _BY_LABEL]
    names = [column for column, _, _ in tests]
    for (column, sign), values in wanted.items():
        for value in () if sign in _BY_LABEL else values:
            names.append(f"{HIDDEN}where {len(names)}")
            tests.append((column, sign, [value]))
            people = _with_comparison(people, names[-1], column, sign, value)

    table = people.table
    counts = table.count([Text(name) for name in names])
    kept = np.ones(len(counts.rows), np.bool_)
    for at, (name, (column, sign, values)) in enumerate(zip(names, tests, strict=True)):
        found = rows_by_value(counts, at)
        if sign in _BY_LABEL:
            holds = _matches(Cleaner(table, column, people.spec, list(found)), sign, values)
        else:
            holds = [value == _MET for value in found]
            people = people.noting(*_not_compared(table, column, found))
        kept &= np.array(holds, np.bool_)[counts.keys[at].codes]
        table = table.keep(name, list(compress(found, holds)))
    if not kept.any():
        raise DataError(f"{table.name}: no row meets every --where condition at once. Drop one.")
    return people.using(table).less({OUTSIDE_WHERE: int(counts.rows[~kept].sum())})


def _matches(cleaner: Cleaner, sign: str, typed: list[str]) -> list[bool]:
    # One spec serves many exports, so a value to drop may be absent, unless it looks like a slip.
    for value in cleaner.absent(typed):
        if sign == "=" or did_you_mean(value, cleaner.shown_values()):
            raise cleaner.never_occurs(value, "--where")
    return [matches == (sign == "=") for matches in cleaner.matching(typed)]


def _with_comparison(people: People, name: str, column: str, sign: str, typed: str) -> People:
    """Add a column that says met or unmet, or has the value that could not be compared."""
    table, compared = people.table, column
    if math.isnan(limit := read_number(typed)):
        if not looks_like_dates([typed]):
            raise SpecError(
                f"--where cannot compare {quoted(column)} with {quoted(typed)}. After {sign} give "
                "a number, or a date such as 2026-01-31. To keep one value, use = instead."
            )
        (day,) = read_days([typed], "--where", people.spec.date_order).values()
        compared, limit = f"{name} day", days.as_number(day)
        table = days.with_day(table, compared, column, people.spec)
    key = Bands(compared, (limit,), edge_goes_up=sign in (">=", "<"))
    table = table.with_lookup(
        f"{name} met", [key], {(0,): int(sign[0] == "<"), (1,): int(sign[0] == ">")}
    )
    return people.using(
        table.with_column(
            name,
            lambda row: (
                f"CASE {row.text(f'{name} met')} WHEN '1' THEN '{_MET}' "
                f"WHEN '0' THEN '{_UNMET}' ELSE {row.text(column)} END"
            ),
            "text",
        )
    )


def _not_compared(table: Table, column: str, found: dict[str | None, int]) -> list[str]:
    others = {v: n for v, n in found.items() if v and v not in (_MET, _UNMET) and not is_missing(v)}
    if _MET not in found and _UNMET not in found:
        raise DataError(
            f"{table.name}: --where compares column {quoted(column)} with a number, but it has "
            f"{listing(others) or 'no values'}. Name the values to keep with = instead."
        )
    if not others:
        return []
    return [
        f"In {column}, values that are not numbers do not meet the filter "
        f"({sum(others.values()):,} rows): {listing(others, most=5)}."
    ]
