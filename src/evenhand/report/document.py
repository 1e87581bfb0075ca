"""A report as plain data. Each analysis builds one; each output format only displays it.

Every string here is plain text. Escaping is the job of the format that shows it.
"""

from dataclasses import dataclass
from typing import Literal

from evenhand.results import Estimate, Finding, Verdict

Style = Literal[
    "text", "verdict", "count", "percent", "points", "ratio", "number", "amount", "p_value"
]
"""How a column shows its cells. `points` is a signed difference of shares, in percentage points;
an `amount` can be of any size, and keeps three significant figures."""

Cell = str | int | float | bool | Estimate | None


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: tuple[str, ...]


@dataclass(frozen=True)
class Findings:
    items: tuple[Finding, ...]


@dataclass(frozen=True)
class Facts:
    """Named values, such as the provenance."""

    items: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Column:
    title: str
    style: Style = "text"


@dataclass(frozen=True)
class Table:
    """An Estimate cell shows its interval too; an undefined one has its reason under the table."""

    caption: str
    columns: tuple[Column, ...]
    rows: tuple[tuple[Cell, ...], ...]
    note: str = ""


@dataclass(frozen=True)
class Mark:
    """One row of a chart."""

    label: str
    estimate: Estimate
    size: int | None = None
    verdict: Verdict | None = None
    stressed: bool = False
    """Drawn to stand out. The label must say why, for readers without color."""


@dataclass(frozen=True)
class Bars:
    """Horizontal bars from zero, each with its value, interval and group size."""

    caption: str
    axis: str
    marks: tuple[Mark, ...]
    style: Style = "percent"


@dataclass(frozen=True)
class Intervals:
    """Points with their intervals, against labeled vertical lines."""

    caption: str
    axis: str
    marks: tuple[Mark, ...]
    lines: tuple[tuple[float, str], ...] = ()
    style: Style = "ratio"


@dataclass(frozen=True)
class Series:
    """Points as (x, y), joined by a line if `joined`."""

    label: str
    points: tuple[tuple[float, Estimate], ...]
    joined: bool = True


@dataclass(frozen=True)
class Lines:
    """Series on two axes, each point with its interval. `steps` names x = 0, 1, 2 and so on."""

    caption: str
    x_axis: str
    y_axis: str
    series: tuple[Series, ...]
    style: Style = "percent"
    steps: tuple[str, ...] = ()
    level: tuple[float, str] | None = None
    """A labeled horizontal line. Intervals that reach far above it are cut off."""


Chart = Bars | Intervals | Lines
Block = Paragraph | Bullets | Findings | Facts | Table | Chart


@dataclass(frozen=True)
class Section:
    title: str
    blocks: tuple[Block, ...]
    ends_page: bool = False
    """In print, what follows starts on a new page, so that these pages can be handed out alone."""


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    sections: tuple[Section, ...]
