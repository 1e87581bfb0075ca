"""Reading a scorer's decisions from an ordinary export."""

import math
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import numpy as np

from evenhand.attribution.live import Value
from evenhand.attribution.reference.features import Feature
from evenhand.attribution.target import read_target, target_column
from evenhand.errors import DataError, listing, quoted
from evenhand.people.dates.parsing import read_dates
from evenhand.people.loading import load_people
from evenhand.people.values.inputs import Input
from evenhand.review.judging import Submission
from evenhand.review.scorer_settings import ScorerSettings
from evenhand.settings.spec import Spec
from evenhand.tables.rows import Loaded
from evenhand.tables.table import Table

LONGEST_TEXT = 200
MOST_DECISIONS = 200_000
"""A file is stored in one transaction, which on SQLite keeps every other writer waiting."""


class Export:
    """A table's rows as submissions. Rows with no result are left out and counted."""

    def __init__(
        self, table: Table, spec: Spec, settings: ScorerSettings, features: tuple[Feature, ...]
    ) -> None:
        self._spec, self._name, self.notes = spec, table.name, list(table.notes)
        numeric = {feature.column for feature in features if feature.is_numeric}
        # People need not disclose, so a file may lack those columns altogether.
        optional = {*settings.groups, *(f.column for f in features if f.role == "proxy")}
        wanted = dict.fromkeys((*settings.features, *settings.groups))
        present = {
            name: real
            for name in wanted
            if (real := found_in(table, name) if name in optional else table.column(name))
        }
        if lacking := [name for name in wanted if name not in present]:
            self.notes.append(f"{table.name} lacks {listing(lacking)}, so those count as unknown.")
        extra = [spec.id or found_in(table, "id")]
        extra += [found_in(table, settings.candidate or "candidate")]
        extra += [spec.date or found_in(table, "decided_at")]
        self.columns, self._date_column = list(present), extra[-1]
        loaded = load_people(table, spec, [target_column(spec), *present.values(), *extra])
        self.notes += loaded.remarks
        target = read_target(loaded, spec)
        reasons = {**loaded.skipped, **target.left_out}
        self.notes += [f"Rows left out ({why}): {n:,}." for why, n in reasons.items() if n]
        rows = np.flatnonzero(~np.isnan(target.values))

        self.results: list[float] = target.values[rows].tolist()
        self.left_out = sum(reasons.values())
        self.ids, self.candidates, self._dates = (
            self._texts(loaded, column, rows) if column else [None] * len(rows) for column in extra
        )
        self._columns = {
            name: self._numbers(loaded, real, rows, name in optional)
            if name in numeric
            else self._texts(loaded, real, rows)
            for name, real in present.items()
        }
        blank = [name for name, own in self._columns.items() if set(own) <= {None, ""}]
        if blank and len(rows):
            self.notes.append(
                f"{table.name} is blank throughout for {listing(blank)}, so those count as "
                "unknown, and what they did to the results is not explained."
            )

    def records(self) -> Iterator[dict[str, Value]]:
        for values in zip(*self._columns.values(), strict=True):
            pairs = zip(self._columns, values, strict=True)
            yield {name: value for name, value in pairs if value is not None}

    def times(self) -> dict[str, datetime]:
        place = f"{self._name}: column {quoted(self._date_column)}"
        return read_dates(filter(None, self._dates), place, self._spec.date_order)

    def submissions(self, settings: ScorerSettings) -> list[Submission]:
        if len(self.ids) > MOST_DECISIONS:
            raise DataError(
                f"{self._name} has {len(self.ids):,} decisions, and {MOST_DECISIONS:,} can be "
                "logged at a time. Split the file."
            )
        if blank := sum(not id for id in self.ids):
            raise DataError(
                f"Every decision needs an id, and {blank:,} in {self._name} have none. "
                + (
                    f"Fill in column {quoted(self._spec.id)}."
                    if self._spec.id
                    else "Name the id column with --id."
                )
            )
        times = self.times()
        words = (settings.spec.unfavorable, settings.spec.favorable)
        return [
            Submission(
                id=str(id),
                result=result if settings.spec.score else words[int(result)][0],
                features=record,
                candidate=candidate or None,
                decided_at=times.get(date or ""),
            )
            for id, result, record, candidate, date in zip(
                self.ids, self.results, self.records(), self.candidates, self._dates, strict=True
            )
        ]

    def _numbers(self, loaded: Loaded, column: str, rows: Any, is_proxy: bool) -> list[Any]:
        read = Input(loaded, column, self._spec, rows, protected=is_proxy)
        self.notes += read.stray_notes()
        return [None if math.isnan(value) else value for value in read.numbers.tolist()]

    def _texts(self, loaded: Loaded, column: str, rows: Any) -> list[Any]:
        texts = [text and text.strip() for text in loaded.strings(column)[rows].tolist()]
        for text in texts:
            if text and (len(text) > LONGEST_TEXT or "\0" in text):
                raise DataError(
                    f"{loaded.table.name}: column {quoted(column)} has {quoted(text)}, but a value "
                    f"must be plain text of up to {LONGEST_TEXT} characters."
                )
        return texts


def found_in(table: Table, typed: str) -> str | None:
    try:
        return table.column(typed)
    except DataError:
        return None
