"""What the rest of Evenhand may ask of a table, wherever its rows live."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

Level = TypeVar("Level")


@dataclass(frozen=True)
class Text:
    """Count by a column's raw values. Levels are texts, and None for a blank."""

    column: str


@dataclass(frozen=True)
class Bands:
    """Count by which of the ascending `edges` a number has reached.

    A level is the number of edges reached (an int), the raw text of a value that is not a
    finite number (a str), or None for a blank. A number equal to an edge has reached it only
    if `edge_goes_up`. With no edges, every number has level 0.
    """

    column: str
    edges: tuple[float, ...] = ()
    edge_goes_up: bool = True


@dataclass(frozen=True)
class Grid:
    """Count by `bins` equal steps from `low` to `high`.

    Levels are ints: -1 below `low`, 0 to `bins` - 1 from `low` to `high` inclusive, and `bins`
    above `high`. A blank, or a value that is not a finite number, has level None.
    """

    column: str
    low: float
    high: float
    bins: int


@dataclass(frozen=True)
class LogSteps:
    """Count by steps that widen away from `center`: `steps` of them per factor of e in distance.

    Levels are ints in no useful order, and None as for a Grid. This needs no range in advance.
    """

    column: str
    center: float
    steps: int


Key = Text | Bands | Grid | LogSteps
Levels = tuple[Any, ...]
"""One level for each of some keys."""

# No column of a user's can start like this, since names are put on one line.
HIDDEN = "\n"


class Cells(Protocol):
    """SQL for the values of a row."""

    def text(self, column: str) -> str: ...

    def raw(self, column: str) -> str:
        """The text, or null where it is blank."""

    @property
    def number(self) -> Callable[[str], str]: ...


Formula = Callable[[Cells], str]
"""Writes SQL, with the help of `tables.sql`, that means the same on every engine."""


def number_in(column: str) -> Formula:
    return lambda row: row.number(column)


@dataclass(frozen=True)
class Total:
    """A number for each cell, over its people. It is 0 where the formula is null for them all."""

    how: Literal["sum", "min", "max"]
    of: Formula


@dataclass(frozen=True)
class Powers:
    """The sums of some numbers, of their squares and of their fourth powers."""

    first: float
    second: float
    fourth: float
    largest_square: float


@dataclass(frozen=True)
class Rank:
    """A whole number from 0 up, never null, that fits in `bits`."""

    value: Formula
    bits: int


@dataclass(frozen=True)
class Choice:
    """Of the rows with the same `ids`, the highest by each rank in turn, and then the last."""

    ids: Sequence[str]
    ranks: Sequence[Rank]
    earliest: bool
    """Whether the first of equal rows is chosen instead."""
    spans: Mapping[str, Formula]
    """Numbers whose least and greatest over an id's rows become columns: see `end_of`."""


def end_of(span: str, end: Literal["min", "max"]) -> str:
    return f"{HIDDEN}{end} of {span}"


@dataclass(frozen=True)
class Chosen:
    table: "Table"
    rows: int
    uneven: Mapping[str, int]
    """For each span, how many ids have more than one value."""


@dataclass(frozen=True)
class CutPoint:
    """A value, with the people who have it, those up to and including it, and all of them."""

    value: float
    tied: int
    reached: int
    everyone: int


@dataclass(frozen=True)
class Factor(Generic[Level]):
    """One value per cell, stored as an index into the distinct values."""

    codes: NDArray[np.intp]
    levels: tuple[Level, ...]


@dataclass(frozen=True)
class Summary:
    """Per cell, the numbers of one column, weighted by people; NaN where the cell has none.

    `mean` and `mean_square` are of the distance from the center that was asked for.
    """

    low: NDArray[np.float64]
    high: NDArray[np.float64]
    mean: NDArray[np.float64]
    mean_square: NDArray[np.float64]


@dataclass(frozen=True)
class Clusters:
    """Which cluster each cell is in. Clusters with the very same counts are stored once."""

    codes: NDArray[np.intp]
    copies: NDArray[np.int64]
    """For each code, how many clusters it stands for. A cell counts the people of them all."""


@dataclass(frozen=True)
class Counts:
    """The result of one group-by: a cell for each combination of keys that occurs."""

    keys: tuple[Factor[str | int | None], ...]
    rows: NDArray[np.int64]
    people: NDArray[np.int64]
    skipped: Mapping[str, int]
    """Rows that are in no cell, by reason, such as a total row."""
    summary: Summary | None = None
    clusters: Clusters | None = None
    totals: tuple[NDArray[np.float64], ...] = ()


@dataclass(frozen=True)
class BadValue:
    """A value that could not be used, and where a person can find it."""

    source: str
    row: int | None
    value: str


class Table(Protocol):
    """Rows that can be counted where they are."""

    @property
    def name(self) -> str:
        """What to call the table in a message."""

    @property
    def sources(self) -> tuple[str, ...]:
        """File names without their folders, or the kind of frame."""

    @property
    def columns(self) -> tuple[str, ...]: ...

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on anything unusual about how the rows were read."""

    def column(self, typed: str) -> str:
        """The real name of a column, ignoring case and spacing; else a DataError."""

    def count(
        self,
        keys: Sequence[Key],
        *,
        weight: str | None = None,
        summarize: str | None = None,
        center: float = 0.0,
        cluster: str | None = None,
        totals: Sequence[Total] = (),
    ) -> Counts:
        """Group by `keys` in one pass. Each row stands for `weight` people, or for one."""

    def keep(self, column: str, values: Collection[str | None]) -> "Table":
        """Only the rows whose raw value is one of `values`."""

    def with_column(
        self, name: str, formula: Formula, kind: Literal["text", "integer", "float"]
    ) -> "Table":
        """With a HIDDEN column added, or one of the table's own replaced."""

    def with_lookup(
        self, name: str, keys: Sequence[Text | Bands], values: Mapping[Levels, float]
    ) -> "Table":
        """With a column of the number that each row's levels lead to, or else null."""

    def with_lookups(
        self,
        keys: Sequence[Text | Bands],
        levels: Sequence[Levels],
        columns: Mapping[str, NDArray[np.float64]],
    ) -> "Table":
        """With several such columns at once, each of which has a number for each of `levels`."""

    def powers(
        self, formulas: Sequence[Formula], *, unit: str | None, weight: str | None
    ) -> list[Powers]:
        """Of each formula's values, or of their totals over the rows that share a `unit`."""

    def stored(self, columns: Sequence[str], *, ordered: bool = True) -> "Table":
        """Only these columns, read once, where that makes several passes quicker.

        Unless they stay `ordered`, the rows lose their places, and are stored sooner.
        """

    def one_per(self, choice: Choice) -> Chosen: ...

    def cut_points(
        self, column: str, within: str, *, weight: str | None, rank: int | None, descending: bool
    ) -> dict[int, CutPoint]:
        """For each whole number in `within`, the value of the person at `rank`, or the middle."""

    def peek(self, columns: Sequence[str], rows: int) -> list[Counter[str | None]]:
        """How often each column has each raw value in the first rows. The rest are not read."""

    def not_numbers(self, column: str, most: int) -> tuple[BadValue, ...]:
        """The first values of a column that are neither blank nor a finite number."""
