"""What the rest of Evenhand may ask of a table, wherever its rows live."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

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
    ) -> Counts:
        """Group by `keys` in one pass. Each row stands for `weight` people, or for one."""

    def keep(self, column: str, values: Collection[str | None]) -> "Table":
        """Only the rows whose raw value is one of `values`."""

    def peek(self, columns: Sequence[str], rows: int) -> list[Counter[str | None]]:
        """How often each column has each raw value in the first rows. The rest are not read."""

    def not_numbers(self, column: str, most: int) -> tuple[BadValue, ...]:
        """The first values of a column that are neither blank nor a finite number."""
