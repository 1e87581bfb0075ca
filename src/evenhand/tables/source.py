"""What a reader makes of one file or frame: a relation that SQL can scan, and its columns."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from evenhand.errors import DataError
from evenhand.tables.sql import blank_as_null

Kind = Literal["text", "integer", "float", "float32", "decimal", "other"]
Row = Sequence[str | None]

MAX_COLUMNS = 5_000
SAMPLE_ROWS = 1_000
IN_ORDER = "row_number() OVER ()"


@dataclass(frozen=True)
class Field:
    """A column under its internal name, c0 to cN."""

    sql: str
    kind: Kind = "text"

    @property
    def is_numeric(self) -> bool:
        return self.kind not in ("text", "other")

    @property
    def text(self) -> str:
        """SQL for the value as text. A whole float is "1", as it would be in a CSV file."""
        if self.kind == "text":
            return self.sql
        written = f"CAST({self.sql} AS STRING)"
        if self.kind == "decimal":
            return f"regexp_replace({written}, '\\.0*$|(\\.\\d*[1-9])0+$', '\\1')"
        if self.kind in ("float", "float32"):
            return f"nullif(regexp_replace({written}, '\\.0$|^-?[nN]a[nN]$', ''), '')"
        return written

    @property
    def raw(self) -> str:
        """SQL for the raw value: its text, or null for a blank."""
        return blank_as_null(self.text)


def check_width(name: str, width: int) -> None:
    if width > MAX_COLUMNS:
        raise DataError(
            f"{name} has more than {MAX_COLUMNS:,} columns, which is the limit. "
            "Export only the columns that you need."
        )


def text_fields(width: int) -> tuple[Field, ...]:
    return tuple(Field(f"c{index}") for index in range(width))


@dataclass(frozen=True)
class Source:
    """One file, sheet or frame."""

    name: str
    relation: str
    """SQL that can follow FROM."""
    fields: tuple[Field, ...]
    names: tuple[str | None, ...]
    """The name of each field, or None for an empty column that has none."""
    unlisted: tuple[tuple[str, int], ...] = ()
    """The name and position of each further field that is used only if it is asked for."""
    notes: tuple[str, ...] = ()
    headings: tuple[Row, ...] = ()
    """The rows above the data, which a paged report repeats further down."""
    text_bytes: float = math.inf
    """The size of a delimited file, which spends at least a byte on each value."""
    sheet: str | None = None
    may_have_totals: bool = True
    may_be_sampled: bool = True
    """Whether its first rows may be fetched, to learn how they are written."""
    advice: str = ""
    """Where else to look for a column that is not here."""
    favors_point: bool = True
    """Whether the format makes a decimal point the likelier mark. Semicolons and tabs do not."""
    stored_as_numbers: Callable[[int], bool] = frozenset[int]().__contains__
    """Whether a text field was written from true numbers, so that its point is a decimal one."""
    position: str = IN_ORDER
    """SQL for a row's place in the relation."""
    row_numbers: Callable[[Sequence[int]], Sequence[int | None]] = list
    """From ascending positions to the row numbers that a person would look up."""
    repair: Callable[[], "Source"] | None = None
    """Read the file again, slowly, after the engine has failed to scan it in place."""
