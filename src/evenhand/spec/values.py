"""The kinds of value that settings take, each as lenient as a flag or a TOML file needs."""

import math
import re
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Annotated, Any

from pydantic import BeforeValidator


def _as_text(value: Any) -> Any:
    """Values are compared as text, so `favorable = 1` and `favorable = "1"` mean the same."""
    if value is None or isinstance(value, str | Mapping | list | tuple):
        return value
    if isinstance(value, float) and math.isfinite(value) and value.is_integer():
        return str(int(value))
    return str(value)


def _as_many(value: Any) -> Any:
    several = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
    return tuple(value) if several else (value,)


def _as_pairs(value: Any) -> Any:
    """Accept `COLUMN=VALUE` texts, as the flags take them, as well as a mapping."""
    if isinstance(value, Mapping):
        return value
    pairs: dict[str, list[str]] = {}
    for item in _as_many(value):
        column, equals, wanted = str(item).partition("=")
        if not (equals and column.strip()):
            raise ValueError("write it as COLUMN=VALUE")
        pairs.setdefault(column.strip(), []).append(wanted)
    return pairs


def _as_conditions(value: Any) -> Any:
    """Pairs in which a comparison stays on the column's name: `age>=40` is `age>=` and `40`."""
    if isinstance(value, Mapping):
        return value
    conditions: dict[str, list[str]] = {}
    for item in map(str, _as_many(value)):
        # An equals sign is looked for first, so that `income=>50K` keeps the value `>50K`.
        parts = re.fullmatch(r"([^=]*?)([<>!]=|=)(.*)|([^<>]*)([<>])(.*)", item, re.DOTALL)
        column, sign, wanted = [p for p in parts.groups() if p is not None] if parts else [""] * 3
        if not column.strip():
            raise ValueError("write it as COLUMN=VALUE, or with !=, <, <=, > or >=")
        conditions.setdefault(column.strip() + sign * (sign != "="), []).append(wanted)
    return conditions


def _as_date(value: Any) -> Any:
    # Pydantic would read 20260131 as seconds since 1970.
    try:
        return value if isinstance(value, date) else date.fromisoformat(str(value).strip())
    except ValueError:
        raise ValueError("write it as year-month-day, such as 2026-01-31") from None


Day = Annotated[date, BeforeValidator(_as_date)]
Text = Annotated[str, BeforeValidator(_as_text)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_as_many)]
Pairs = Annotated[dict[str, Texts], BeforeValidator(_as_pairs)]
Conditions = Annotated[dict[str, Texts], BeforeValidator(_as_conditions)]
