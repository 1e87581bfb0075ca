"""A table's rows with the values that a scorer would be given in real use."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, SpecError, quoted
from evenhand.people.loading import load_people
from evenhand.people.values.bands import parse_banding
from evenhand.people.values.inputs import Input
from evenhand.people.values.roles import Dimension
from evenhand.probing.scorers.base import Batch, Scorer
from evenhand.results import Rows
from evenhand.scoring.encoder import Feature
from evenhand.scoring.reading.dataset import read_bands, read_feature
from evenhand.settings.probe import ProbeSettings
from evenhand.stats.intervals import Floats
from evenhand.tables.names import folded
from evenhand.tables.opening import Data, open_table
from evenhand.tables.rows import Loaded
from evenhand.tables.table import Table

MAX_ROWS = 2_000_000
_LARGEST_EXACT = 2**53
_CODE = re.compile(r"\n *0\d")

Indices = NDArray[np.intp]


@contextmanager
def opened(data: Any, spec: ProbeSettings, join: Data | None = None) -> Iterator[Table]:
    if spec.count:
        raise SpecError("A probe needs a row for each person, and cannot use --count.")
    named = [*spec.group, *spec.merit, *spec.feature, spec.outcome, spec.text]
    with open_table(data, spec, expected=[*filter(None, named)], join=join) as table:
        yield table


def inputs_of(scorer: Scorer | None, table: Table, spec: ProbeSettings) -> dict[str, str]:
    """The columns that a scorer is given: the table's name of each, by the scorer's name."""
    if scorer is None:
        return {}
    if scorer.inputs is not None:
        return {name: table.column(name) for name in scorer.inputs}
    ignored = set(map(table.column, spec.ignore))
    offered = map(table.column, spec.feature) if spec.feature else table.columns
    # A recorded result is no input. One spec serves many files, so this one may lack it.
    results = {folded(name) for name in (spec.outcome, spec.decision, spec.score) if name}
    if not (inputs := {c: c for c in offered if c not in ignored and folded(c) not in results}):
        raise SpecError("No column is left to give the scorer. Check --feature and --ignore.")
    return inputs


@dataclass(frozen=True)
class Applicants:
    """The people of a table. Use it while the table is open."""

    loaded: Loaded
    spec: ProbeSettings
    rows: Indices

    @classmethod
    def load(cls, table: Table, spec: ProbeSettings, columns: Iterable[str | None]) -> "Applicants":
        loaded = load_people(table, spec, [*columns, spec.id])
        if loaded.size > MAX_ROWS:
            raise DataError(f"{table.name} has over {MAX_ROWS:,} rows, the limit. Use a sample.")
        return cls(loaded, spec, loaded.everyone)

    def __len__(self) -> int:
        return len(self.rows)

    def account(self, left_out: dict[str, int]) -> Rows:
        return Rows.of(len(self) - sum(left_out.values()), self.loaded.skipped | left_out)

    def ids(self) -> NDArray[Any]:
        """The `id` column, or each row's place among the data, from 1."""
        if self.spec.id is None:
            return self.loaded.places[self.rows] + 1
        return self._texts(self.loaded.table.column(self.spec.id))

    def groups(self, typed: str) -> Dimension:
        banding = parse_banding(self.loaded.table, typed)
        return read_bands(self.loaded, banding, self.spec, self.rows)

    def features(self, columns: Sequence[str]) -> tuple[tuple[Feature, ...], Floats]:
        """Columns as Evenhand's own models read them."""
        read = [read_feature(Input(self.loaded, c, self.spec, self.rows)) for c in columns]
        return tuple(f for f, _ in read), np.column_stack([values for _, values in read])

    def stray_notes(self, columns: Sequence[str]) -> list[str]:
        inputs = (Input(self.loaded, column, self.spec, self.rows) for column in columns)
        return [note for read in inputs if read.is_numeric for note in read.stray_notes()]

    def batch(self, inputs: dict[str, str]) -> Batch:
        return Batch({name: self.values(column) for name, column in inputs.items()})

    def values(self, column: str) -> NDArray[Any]:
        """Numbers as numbers, blanks as None or NaN, and all else as the file spells it."""
        source = self.loaded.table.parts[0]
        kind = source.scan().field(column).kind
        # Recodes name groups for the report. The scorer knows only the file's own values.
        read = Input(self.loaded, column, self.spec.model_copy(update={"recode": {}}), self.rows)
        is_typed = source.source.name.endswith(("DataFrame", "Arrow table", ".parquet"))
        if kind == "other" or (kind == "text" and is_typed):
            return _with_booleans(self._texts(column), kind == "other")
        if np.isnan(read.numbers).all() or not read.is_numeric:
            return self._texts(column)
        numbers, known = read.numbers, ~np.isnan(read.numbers)
        is_whole = not (numbers[known] % 1).any()
        if is_whole and self._holds_codes(column, numbers[known]):
            return self._texts(column)
        if known.all() or not (is_whole or read.stray_texts):
            return numbers.astype(np.int64) if is_whole else numbers
        mixed = np.full(len(self), None, object)
        if read.stray_texts:
            mixed[:] = [text if text in read.stray_texts else None for text in self._texts(column)]
        mixed[known] = numbers[known].astype(np.int64 if is_whole else np.float64)
        return mixed

    def _texts(self, column: str) -> NDArray[np.object_]:
        return self.loaded.strings(column)[self.rows]

    def _holds_codes(self, column: str, numbers: Floats) -> bool:
        """Whether reading it as numbers would lose a leading zero, or the end of a long id."""
        if np.abs(numbers).max() >= _LARGEST_EXACT:
            return True
        return bool(_CODE.search("\n" + "\n".join(filter(None, self._texts(column).tolist()))))


def _with_booleans(texts: NDArray[np.object_], may_be: bool) -> NDArray[np.object_]:
    if may_be and set(texts.tolist()) <= {"true", "false", None}:
        return np.array([text and text == "true" for text in texts.tolist()], object)
    return texts


def reference_of(groups: Dimension, spec: ProbeSettings, table: Table) -> int | None:
    """The group that `--reference` names in this column, if it names one."""
    for typed, values in spec.reference.items():
        if table.column(typed) == groups.column:
            if len(values) != 1:
                raise SpecError(f"Give one --reference for column {quoted(groups.column)}.")
            return groups.find(values[0], "--reference")
    return None
