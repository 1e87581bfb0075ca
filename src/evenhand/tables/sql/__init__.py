"""The only ways a user's text or number gets into SQL."""

from collections.abc import Iterable

# What str.strip removes, and the invisible characters that spreadsheets leave behind.
SPACE = r"\s\pZ\x00\x0b\x1c-\x1f\x{85}\x{200b}\x{feff}"
# Beyond this a value is a stand-in for "missing" or a mangled code, and its square can overflow.
MAX_NUMBER = 1e50


def literal(text: str) -> str:
    """Text as a SQL constant. Bound parameters would make DuckDB import pandas."""
    encodable = text.encode(errors="replace").decode()
    escaped = encodable.replace("'", "''").replace("\0", "' || chr(0) || '")
    return f"('{escaped}')" if "\0" in text else f"'{escaped}'"


def double(number: float) -> str:
    """A number as a SQL constant. Written bare, it would be read as a decimal and rounded."""
    return f"CAST('{float(number)!r}' AS DOUBLE)"


def is_number(number: str) -> str:
    """NaN fails too: both engines order it above every number."""
    return f"(abs({number}) < {double(MAX_NUMBER)})"


def finite(number: str) -> str:
    return f"CASE WHEN {is_number(number)} THEN {number} END"


def matches(text: str, pattern: str) -> str:
    return f"regexp_full_match({text}, {literal(pattern)})"


def removed(text: str, pattern: str) -> str:
    return f"regexp_replace({text}, {literal(pattern)}, '', 'g')"


def one_of(text: str, values: Iterable[str]) -> str:
    listed = ", ".join(literal(value) for value in values)
    return f"{text} IN ({listed})" if listed else "FALSE"


def blank_as_null(text: str) -> str:
    return f"CASE WHEN NOT {matches(text, f'[{SPACE}]*')} THEN {text} END"
