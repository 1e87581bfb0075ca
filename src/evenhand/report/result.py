"""What every result can do: print, display in a notebook, plot, convert and save.

Each format is imported on use, because Matplotlib alone costs more than a small audit.
"""

from __future__ import annotations

import inspect
import re
from abc import ABC, abstractmethod
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from evenhand.errors import OutputError, listing, quoted
from evenhand.results import to_plain

if TYPE_CHECKING:
    from os import PathLike

    from matplotlib.figure import Figure

    from evenhand.report.document import Chart, Document
    from evenhand.report.flat import Records

Backend = Literal["pandas", "polars", "pyarrow"]
_BACKENDS: tuple[Backend, ...] = ("pandas", "polars", "pyarrow")
KINDS: dict[str, type] = {}


class Result(ABC):
    """Base class of each analysis's frozen dataclass."""

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        """Register the `kind` that the class or its figures declare, for `load_result`."""
        hints = (inspect.get_annotations(base).get("kind") for base in cls.__mro__)
        if hint := next(filter(None, hints), None):
            KINDS[re.findall(r"\w+", str(hint))[-1]] = cls

    @abstractmethod
    def _summary(self) -> Document:
        """The short version, for a terminal."""

    @abstractmethod
    def _report(self) -> Document:
        """The full version, for a file or a notebook."""

    @abstractmethod
    def _records(self) -> Records:
        """One flat table, by column."""

    @abstractmethod
    def _charts(self) -> tuple[Chart, ...]:
        """The charts that `plot` draws, from top to bottom."""

    def to_dict(self) -> dict[str, Any]:
        """The whole result in JSON's types."""
        plain: dict[str, Any] = to_plain(self)
        return plain

    def to_frame(self, backend: Backend | None = None) -> Any:
        """The figures as one flat table: pandas, Polars or PyArrow, whichever is found first."""
        import narwhals as nw

        from evenhand.report.flat import as_lists

        return nw.from_dict(as_lists(self._records()), backend=_installed(backend)).to_native()

    def plot(self) -> Figure:
        """The main charts, stacked in one Matplotlib figure."""
        from evenhand.report.charts import stacked

        return stacked(self._charts())

    def save(self, path: str | PathLike[str]) -> None:
        """Write the result in the format that the extension names.

        .html, .pdf and .md hold the report, .csv the flat table, .xlsx both of those, and .json
        the whole result. A PDF needs the `pdf` extra.
        """
        from evenhand.report.saving import save

        save(self, Path(path))

    def __repr__(self) -> str:
        about = getattr(self, "headline", None) or self._summary().title
        return f"<{type(self).__name__}: {about}>"

    def _repr_html_(self) -> str:
        from evenhand.report.html import to_fragment

        return to_fragment(self._report())

    def __str__(self) -> str:
        from evenhand.report.terminal import to_text

        return to_text(self._summary()).rstrip("\n")


def _installed(backend: Backend | None) -> Backend:
    if backend is not None and backend not in _BACKENDS:
        raise OutputError(
            f"The backend must be one of {listing(_BACKENDS)}, not {quoted(backend)}."
        )
    wanted = _BACKENDS if backend is None else (backend,)
    for name in wanted:
        if find_spec(name):
            return name
    raise OutputError(f"to_frame needs {' or '.join(wanted)}. Run: pip install {wanted[0]}")
