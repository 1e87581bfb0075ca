"""The kinds of value that settings take, each as lenient as a flag or a TOML file needs."""

import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter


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


def _as_rate(value: Any) -> Any:
    text = str(value).strip().lower()
    if text == "historical":
        return text
    with suppress(ValueError):
        if 0 < (rate := float(text.removesuffix("%")) / (100 if "%" in text else 1)) < 1:
            return rate
    raise ValueError("give a share between 0 and 1, such as 0.8 or 80%, or the word historical")


def _as_weights(value: Any) -> Any:
    """Accept `COLUMN=WEIGHT` texts, as the flag takes them, as well as a mapping."""
    if isinstance(value, Mapping):
        return value
    pairs = [str(item).rpartition("=") for item in _as_many(value)]
    if not all(column.strip() for column, _, _ in pairs):
        raise ValueError("write it as COLUMN=WEIGHT")
    return {column.strip(): weight for column, _, weight in pairs}


def _column_or_weights(value: Any) -> Any:
    """One setting serves a column of survey weights, and a weight for each of several columns."""
    if isinstance(value, str) and "=" not in value:
        return value
    return TypeAdapter(Weights).validate_python(value)


def _as_names(value: Any) -> Any:
    return [name.strip() for name in value.split(",")] if isinstance(value, str) else value


def _one_or_several(given: str | tuple[str, ...] | None) -> str | tuple[str, ...] | None:
    """A single value stays a text, however it was given."""
    return next(iter(given), None) if isinstance(given, tuple) and len(given) < 2 else given


class Wording(BaseModel):
    """How to speak of one feature. In `phrase`, `{value}` stands for the person's own value."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str | None = None
    phrase: str | None = None
    values: dict[Annotated[str, BeforeValidator(_as_text)], str] = {}


Several = BeforeValidator(_as_many)
Day = Annotated[date, BeforeValidator(_as_date)]
Text = Annotated[str, BeforeValidator(_as_text)]
Texts = Annotated[tuple[Text, ...], Several]
Names = Annotated[Texts, BeforeValidator(_as_names)]
OneOrSeveral = Annotated[Text | Texts | None, AfterValidator(_one_or_several)]
Rate = Annotated[float | Literal["historical"], BeforeValidator(_as_rate)]
Weights = Annotated[dict[str, Annotated[float, Field(ge=0, le=1e6)]], BeforeValidator(_as_weights)]
Weighting = Annotated[str | dict[str, float], BeforeValidator(_column_or_weights)]
Pairs = Annotated[dict[str, Texts], BeforeValidator(_as_pairs)]
Conditions = Annotated[dict[str, Texts], BeforeValidator(_as_conditions)]
