"""Numbers as people write them: 1,234.5 and 1.234,5, $52,000, 85%, (12)."""

import math
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from evenhand.tables.source import Field
from evenhand.tables.sql import literal, matches, removed

Mark = Literal[".", ","]

# These patterns mean the same to Python and to the SQL engine.
_GAP = " \t\u00a0\u2009\u202f"
_MINUS = "\\-\u2212\u2013"
_PLAIN_WIDTH = "0123456789.,-"
_FULL_WIDTH = "".join(chr(ord(character) + 0xFEE0) for character in _PLAIN_WIDTH)
_NEGATIVE = "(\u2212\u2013"
_CURRENCY = (
    "(?:(?:US|CA|AU|NZ|HK|NT|[ACRS])?[$]|[€£¥₹₩₪₱₦₽₺]|USD|EUR|GBP|CAD|AUD|CHF|INR|JPY|kr|zł)"
)


def _written(digits: str) -> str:
    """A pattern for `digits` with the sign, currency or percent sign that may surround them."""
    gap, sign = f"[{_GAP}]*", f"[+{_MINUS}]"
    money = f"(?:{_CURRENCY}{gap})?"
    amount = f"(?:{digits})(?:{gap}(?:%|{_CURRENCY}))?"
    return f"{gap}'?(?:(?:{sign}?{money}|{money}{sign}){amount}|{money}\\({money}{amount}\\)){gap}"


def _pattern(mark: str, other: str) -> str:
    thousands = f"[1-9][0-9]{{0,2}}(?:[{other}'\u2019{_GAP}][0-9]{{3}})+"
    lakhs = f"[1-9][0-9]?(?:[{other}][0-9]{{2}})+[{other}][0-9]{{3}}"
    whole = f"(?:[0-9]+|{thousands}|{lakhs})" if other == "," else f"(?:[0-9]+|{thousands})"
    return _written(f"(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][+-]?[0-9]+)?")


PATTERNS: dict[Mark, str] = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_WITH_POINT = re.compile(PATTERNS["."])
_WITH_COMMA = re.compile(PATTERNS[","])
_LONGEST = 100
_NARROW = str.maketrans(_FULL_WIDTH, _PLAIN_WIDTH)


def looks_numeric(text: str) -> bool:
    """Whether a text is a number under either decimal mark."""
    return len(text) <= _LONGEST and bool(
        _WITH_POINT.fullmatch(text) or _WITH_COMMA.fullmatch(text)
    )


def _dressing(mark: Mark) -> str:
    """A pattern for all that is neither the digits, the decimal mark nor a negative sign."""
    return f"[^0-9eE({mark}{_MINUS}]|EUR"


def read_number(value: str | float, mark: Mark | None = None) -> float:
    """One value as `number_sql` reads it in a column, or NaN unless it is a finite number.

    With no `mark`, a text has the mark that it shows. One that fits both, such as 1,234, has ".".
    """
    if not isinstance(value, str):
        return float(value) if abs(value) <= sys.float_info.max else math.nan
    text = value.strip().translate(_NARROW)
    mark = mark or weigh([text]).mark or "."
    if len(text) > _LONGEST or not (_WITH_POINT if mark == "." else _WITH_COMMA).fullmatch(text):
        return math.nan
    bare = re.sub(_dressing(mark), "", text)
    return read_number(float(bare.translate(str.maketrans(mark + _NEGATIVE, ".---"))))


def number_sql(field: Field, mark: Mark) -> str:
    """SQL for a field's value as a double, which may be infinite or NaN, or else null."""
    if field.is_numeric:
        return f"CAST({field.sql} AS DOUBLE)"
    text = field.text
    # A plain cast is many times faster than the pattern, but takes 18_24 for 1824.
    castable, pointed = f"NOT contains({text}, '_')", text
    if mark == ",":
        castable += f" AND NOT contains({text}, '.')"
        pointed = f"replace({text}, ',', '.')"
    plain = f"CASE WHEN {castable} THEN TRY_CAST({pointed} AS DOUBLE) END"
    narrow = f"translate({text}, {literal(_FULL_WIDTH)}, '{_PLAIN_WIDTH}')"
    bare = removed(narrow, _dressing(mark))
    signed = f"translate({bare}, '{mark}{_NEGATIVE}', '.---')"
    dressed = f"CASE WHEN {matches(narrow, PATTERNS[mark])} THEN TRY_CAST({signed} AS DOUBLE) END"
    # Without the outer CASE, DuckDB runs the pattern on every row.
    return f"coalesce({plain}, CASE WHEN {text} IS NOT NULL THEN {dressed} END)"


@dataclass(frozen=True)
class Evidence:
    """What some values say about their decimal mark."""

    points: int = 0
    commas: int = 0
    ambiguous: str | None = None
    """A value such as 1,234, which is a different number under each mark."""

    @property
    def mark(self) -> Mark | None:
        if self.points == self.commas:
            return None
        return "." if self.points > self.commas else ","


def weigh(values: Iterable[str | None]) -> Evidence:
    """Count the values that are numbers under only one decimal mark."""
    points = commas = 0
    ambiguous = None
    for value in values:
        if value and len(value) <= _LONGEST and ("." in value or "," in value):
            point, comma = bool(_WITH_POINT.fullmatch(value)), bool(_WITH_COMMA.fullmatch(value))
            points += point and not comma
            commas += comma and not point
            if point and comma:
                ambiguous = ambiguous or value
    return Evidence(points, commas, ambiguous)


def evidence_query(field: Field, relation: str) -> str:
    """SQL that does what `weigh` does, for a whole column."""
    return (
        "SELECT count(*) FILTER (point AND NOT comma), count(*) FILTER (comma AND NOT point), "
        "min(value) FILTER (point AND comma) FROM ("
        f"SELECT {field.text} AS value, {matches(field.text, PATTERNS['.'])} AS point, "
        f"{matches(field.text, PATTERNS[','])} AS comma FROM {relation} "
        f"WHERE contains({field.text}, '.') OR contains({field.text}, ','))"
    )
