"""Guessing what columns are for, from their names and values. Only ever a suggestion."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from evenhand.errors import DataError
from evenhand.people.dates.parsing import looks_like_dates, read_days
from evenhand.people.values.labels import is_age, label_key, tidy
from evenhand.people.values.protected import lists_groups
from evenhand.tables.spellings import name_words

Seen = Mapping[str, Counter[str | None]]
"""How often each column has each value in the first rows."""

NO_GUESS = "COLUMN"
MOST_LABELS = 50
_MOST_CODES = 12
_DATES_TRIED = 2_000

_OF_SOMEONE_ELSE = re.compile(r"\b(co|coapplicant|manager|recruiter|interviewer|observed)\b")
_GROUP_FLAG = re.compile(r"(is )?(female|male|woman|minority|black|hispanic|non ?white)")
_HISPANIC = re.compile(r"(?!.*\b(race|co|coapplicant|manager)\b).*\b(hispanic|latin[oax])\b.*")
_SCORE = re.compile(r"\b(score|rating|rank|points)\b")
_BIRTH = re.compile(r"\b(birth|birthdate|birthday|dob|d o b|born)\b")
# The day of the decision is the best one to go by, and that of the application the next best.
_DATES = (
    re.compile(r"\b(decision|decided|action|status|stage|step|disposition|event|entered)\b"),
    re.compile(r"\b(appl\w+|submi\w+|received|created)\b|^(date|timestamp)$"),
    re.compile(r"\b(completed|updated|modified|changed|moved|effective)\b"),
    # Any other date will do, unless it can lie years from the decision.
    re.compile(r"^(?!.*\b(hired?|start|seniority|service|joined|grad\w+|expir\w+|since)\b)"),
)
_DATE_NAME = re.compile(r"\b(date|datetime|timestamp|birthdate|dob)\b|\b(at|on)$")
_DAY_COUNT = re.compile(r"[1-5]\d{4}([.,]\d+)?")


@dataclass(frozen=True)
class Column:
    """A column as it was sampled."""

    name: str
    rows: int
    counts: Counter[str]
    """The rows of each value that is not blank, under its commonest spelling."""

    @classmethod
    def of(cls, name: str, seen: Counter[str | None]) -> "Column":
        spelling: dict[str, str] = {}
        counts: Counter[str] = Counter()
        for value, times in seen.most_common():
            if value:
                counts[spelling.setdefault(label_key(value), tidy(value))] += times
        return cls(name, seen.total(), counts)

    @property
    def words(self) -> str:
        return name_words(self.name)

    @property
    def commonest(self) -> list[str]:
        return list(self.counts)[:_MOST_CODES]

    @property
    def is_numeric(self) -> bool:
        numbers = [value for value in self.commonest if re.fullmatch(r"-?[\d.,]+%?", value)]
        return 2 * len(numbers) > len(self.commonest)


def link(first: Seen, second: Seen) -> str | None:
    """The --join-on that matches most rows of the first table to one row each of the second."""
    ids = {name: _as_ids(values) for name, values in second.items()}
    ids = {name: own for name, own in ids.items() if len(own) >= 0.9 * second[name].total()}
    wanted = {name: _as_ids(values) for name, values in first.items()}
    shared = {(a, b): len(wanted[a] & ids[b]) for a, b in product(first, ids)}
    likely = [(a, b) for (a, b), n in shared.items() if 2 * n > min(len(first[a]), len(ids[b])) > 1]
    if not likely:
        return None
    ours, theirs = max(likely, key=lambda pair: (pair[0] == pair[1], shared[pair]))
    return ours if ours == theirs else f"{ours}={theirs}"


def _as_ids(values: Iterable[str | None]) -> set[str]:
    """A join overlooks letter case and the zeros that a spreadsheet drops, so the guess does."""
    return {value.strip().lower().removesuffix(".0").lstrip("0") for value in values if value}


def groups(columns: Sequence[Column]) -> list[str]:
    """The columns of sex, race and ethnicity: the likeliest two."""

    def looks_like_groups(column: Column) -> bool:
        most = _MOST_CODES if column.is_numeric else MOST_LABELS
        is_named = lists_groups(column.name, column.commonest)
        return 2 <= len(column.counts) <= most and is_named

    # Columns of words come first: `race` says more than `race_id`.
    found = sorted(filter(looks_like_groups, columns), key=lambda column: column.is_numeric)
    found = found or [c for c in columns if len(c.counts) == 2 and _GROUP_FLAG.fullmatch(c.words)]
    return [column.name for column in found if not _OF_SOMEONE_ELSE.search(column.words)][:2]


def hispanic_columns(names: Iterable[str]) -> list[str]:
    """Those that ask only whether someone is Hispanic or Latino, beside a column of race."""
    return [name for name in names if _HISPANIC.fullmatch(name_words(name))]


def age(columns: Sequence[Column]) -> str | None:
    """The --group for a column of ages: cut at 40 if they are numbers, else as they are."""
    for column in columns:
        if is_age(column.name) and column.is_numeric and not set(column.counts) <= {"0", "1"}:
            return f"{column.name}:40"
        if is_age(column.name) and 2 <= len(column.counts) <= _MOST_CODES:
            return column.name
    return None


def birth_date(columns: Sequence[Column]) -> str | None:
    named = (column for column in columns if _BIRTH.search(column.words))
    return next((column.name for column in named if _has_dates(column)), None)


def dates(columns: Sequence[Column]) -> list[str]:
    """The columns that give nearly every row a date that can be read, the likeliest first."""
    full = [c for c in columns if c.counts.total() >= 0.95 * c.rows and not _BIRTH.search(c.words)]
    named = {c.name: c for kind in _DATES for c in full if kind.search(c.words)}
    return [name for name, column in named.items() if _can_be_read(column)]


def _has_dates(column: Column) -> bool:
    """Only its name tells a spreadsheet's day counts from other numbers."""
    are_days = bool(column.counts) and all(map(_DAY_COUNT.fullmatch, column.commonest))
    return bool(are_days and _DATE_NAME.search(column.words)) or looks_like_dates(column.counts)


def _can_be_read(column: Column) -> bool:
    if not _has_dates(column):
        return False
    step = len(column.counts) // _DATES_TRIED + 1
    try:
        read_days(list(column.counts)[::step], column.name)
    except DataError:
        return False
    return True


def scores(columns: Sequence[Column]) -> list[str]:
    return [c.name for c in columns if c.is_numeric and _SCORE.search(c.words)]
