"""Tables of counts as they are published: two counts to a row, with totals and hidden cells."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, SpecError, listing, quoted
from evenhand.people.counts.margins import Figures, Labels, Margins, find_margins
from evenhand.people.values.labels import label_key
from evenhand.settings.audit import AuditSettings, PeopleSettings
from evenhand.tables.numerals import looks_numeric
from evenhand.tables.row_kinds import REASONS, TOTAL, is_total_label
from evenhand.tables.spellings import words
from evenhand.tables.sql.counts import MAX_WEIGHT
from evenhand.tables.table import Clusters, Counts, Factor, Key, Table, Text

SUPPRESSED = "count is suppressed"
_RESULTS = ("favorable", "unfavorable")
_PEEK_ROWS = 10_000
_MOST_OTHER_COLUMNS = 12
# A mark or a word, a bound such as `<5`, or a range such as `1-4`.
_HIDDEN = re.compile(r"\D*|.*(?:[<>≤≥]|than|under|fewer|less).*|\d+ *(?:-|\u2013|to) *\d+", re.I)
_BAD_RESULT = re.compile(r"\b(?:laid|layoff|terminat|fired|dismiss|deni|declin|reject|disciplin)")


@dataclass(frozen=True, slots=True)
class Suppressed:
    """A row whose counts were withheld, as it is written. Its people are in no figure."""

    group: tuple[str, ...]
    within: tuple[str, ...]
    total: str
    selected: str

    @property
    def name(self) -> str:
        return " in ".join(", ".join(labels) for labels in (self.group, self.within) if labels)


@dataclass(frozen=True)
class _Reading:
    """What one look at the whole table showed."""

    labels: tuple[str, ...]
    margins: Margins
    pair: tuple[str, ...] = ()
    """The columns of the total and of those selected, where a row holds both."""
    numbers: tuple[Mapping[str | None, int | None], ...] = ()
    """For each of the pair, the count that each text stands for; None if it is suppressed."""
    results: tuple[str, ...] = _RESULTS
    """What it is to be selected, and not to be."""


@dataclass(frozen=True)
class CountTable:
    """A `Table` without its totals, in which a row of two counts is two weighted rows.

    The column of those selected then reads as the result, and that of the total as the weight.
    """

    _inner: Table
    _reading: _Reading

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._inner, name)
        return self._staying_wrapped(found) if callable(found) else found

    def _staying_wrapped(self, method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            result = method(*arguments, **keywords)
            return replace(self, _inner=result) if hasattr(result, "peek") else result

        return call

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self._inner.notes, *self._reading.margins.notes)

    def peek(self, columns: Sequence[str], rows: int) -> list[Counter[str | None]]:
        seen = zip(columns, self._inner.peek(columns, rows), strict=True)
        return [Counter(_RESULTS) if name in self._reading.pair[1:] else s for name, s in seen]

    def count(self, keys: Sequence[Key], *, weight: str | None = None, **options: Any) -> Counts:
        """Unweighted, this counts the file's rows as they are."""
        if weight is None:
            return self._inner.count(keys, **options)
        reading, cluster = self._reading, options.get("cluster")
        asked = [*keys, *([Text(cluster)] if cluster else [])]
        every = [*asked, *map(Text, (*reading.labels, *reading.pair))]
        counts = self._inner.count(every, weight=None if reading.pair else weight)
        rows = _texts(counts.keys[len(asked) :], len(counts.rows))
        width = len(reading.labels)
        is_total = np.array([row[:width] in reading.margins.rows for row in rows], np.bool_)
        figures = [_figures(reading, row[width:]) for row in rows] if reading.pair else []
        hidden = ~is_total & (np.array([not f for f in figures], np.bool_) if figures else False)
        skipped = Counter(counts.skipped)
        skipped[REASONS[TOTAL]] += int(counts.rows[is_total].sum())
        skipped[SUPPRESSED] += int(counts.rows[hidden].sum())

        cells = np.flatnonzero(~is_total & ~hidden)
        sizes, people = counts.rows[cells], counts.people[cells]
        factors = [_only(factor, cells) for factor in counts.keys[: len(asked)]]
        if reading.pair:
            each = [figures[cell][result] for result in _RESULTS for cell in cells.tolist()]
            people = np.array(each, np.int64) * np.tile(sizes, 2)
            # The row itself goes with the first of its two halves, so that it is counted once.
            sizes = np.concatenate([sizes, 0 * sizes])
            result: Factor[Any] = Factor(np.repeat(np.arange(2), len(cells)), _RESULTS)
            factors = [
                result if key == Text(reading.pair[1]) else replace(f, codes=np.tile(f.codes, 2))
                for key, f in zip(asked, factors, strict=True)
            ]
        clusters = _clusters(factors.pop()) if cluster else None
        return Counts(tuple(factors), sizes, people, dict(+skipped), clusters=clusters)

    def suppressed(self, groups: Sequence[str]) -> tuple[Suppressed, ...]:
        reading = self._reading
        if not any(None in numbers.values() for numbers in reading.numbers):
            return ()
        counts = self._inner.count([*map(Text, (*reading.labels, *reading.pair))])
        rows = _texts(counts.keys, len(counts.rows))
        varied = [
            at for at in range(len(groups), len(reading.labels)) if len({r[at] for r in rows}) > 1
        ]
        return tuple(
            Suppressed(
                tuple((text or "(blank)").strip() for text in row[: len(groups)]),
                tuple(text.strip() for at in varied if (text := row[at])),
                *((text or "(blank)").strip() for text in row[-2:]),
            )
            for row in rows
            if row[:-2] not in reading.margins.rows and not _figures(reading, row[-2:])
        )


def suppressed_in(table: Table, groups: Sequence[str]) -> tuple[Suppressed, ...]:
    """The rows that hide a count, among those that the filters have left."""
    return cast("CountTable", table).suppressed(groups)


def as_counted(
    table: Table, spec: AuditSettings, groups: Sequence[str]
) -> tuple[Table, AuditSettings]:
    """A table of counts without its totals, and the settings that read it as weighted rows."""
    _check_settings(spec)
    if not spec.total and (not spec.count or spec.score):
        return table, spec
    numbers = [table.column(typed) for typed in (spec.total, spec.selected, spec.count) if typed]
    named = (spec.decision, spec.stage, spec.outcome)
    results = [table.column(typed) for typed in named if typed]
    others = [name for name in table.columns if name not in (*groups, *numbers, *results)]
    seen = table.peek([numbers[0], *others], _PEEK_ROWS)
    if spec.count and seen[0].total() == _PEEK_ROWS:
        return table, spec
    telling = [name for name, values in zip(others, seen[1:], strict=True) if _has_labels(values)]
    labels = (*groups, *telling[:_MOST_OTHER_COLUMNS])

    figures: dict[Labels, Figures] = defaultdict(Counter)
    reading = _Reading(labels, Margins(frozenset(), ()))
    if spec.count:
        counts = table.count([*map(Text, (*labels, *results))], weight=numbers[0])
        for row, people in zip(_texts(counts.keys, len(counts.rows)), counts.people, strict=True):
            figures[row[: len(labels)]][row[len(labels) :]] += int(people)
    else:
        reading = replace(
            reading,
            pair=tuple(numbers),
            numbers=tuple(_read_counts(table, column) for column in numbers),
            results=_RESULTS[::-1] if spec.unfavorable else _RESULTS,
        )
        for row, own in _checked_rows(table, reading):
            figures[row].update(own)
    filtered = [table.column(typed) for typed in spec.where if typed[-1] not in "<>="]
    reading = replace(reading, margins=find_margins(figures, labels, groups, filtered))
    counted = cast("Table", CountTable(table, reading))
    if spec.count:
        return (counted if reading.margins.rows else table), spec
    if all(row in reading.margins.rows or not own for row, own in figures.items()):
        raise DataError(
            f"{table.name}: every row is a total in {listing(groups)}, or has a suppressed count. "
            "Audit one --group at a time, or use a table with the counts of each group."
        )
    roles = {"count": numbers[0], "decision": numbers[1], "total": None, "selected": None}
    meaning = {"favorable": _RESULTS[:1], "unfavorable": _RESULTS[1:]}
    return counted, spec.model_copy(update=roles | meaning)


def rule_text(table: Table, spec: PeopleSettings) -> str:
    total, selected = (table.column(typed or "") for typed in (spec.total, spec.selected))
    result = _RESULTS[bool(spec.unfavorable)]
    return f"Of each row's {total}, the number in {selected} had the {result} result."


def cautions(table: Table, spec: PeopleSettings) -> tuple[str, ...]:
    if not spec.selected or spec.unfavorable or not _BAD_RESULT.search(words(spec.selected)):
        return ()
    column = quoted(table.column(spec.selected))
    return (
        f"The count in {column} is read as the favorable result. If it is the bad one, the gaps "
        f"here point the wrong way: add --unfavorable {column}.",
    )


def _check_settings(spec: PeopleSettings) -> None:
    if bool(spec.total) != bool(spec.selected):
        raise SpecError("--total and --selected go together. Name the column of each count.")
    if not spec.total:
        return
    for role in ("decision", "favorable", "score", "stage", "outcome", "count", "one_per"):
        if getattr(spec, role):
            raise SpecError(
                f"--total and --selected already say who was selected, and how many people a row "
                f"holds. Drop --{role.replace('_', '-')}."
            )
    if any(label_key(value) != label_key(spec.selected or "") for value in spec.unfavorable):
        raise SpecError(
            "With --selected, --unfavorable can only repeat that column's name, to say that it "
            f"counts the bad result: --unfavorable {quoted(spec.selected or '')}."
        )


def _has_labels(values: Counter[str | None]) -> bool:
    """Whether a column says which people a row holds, unlike a rate or another count."""
    texts = [value for value in values if value]
    worded = sum(not looks_numeric(text) for text in texts)
    return 2 * worded > len(texts) or any(map(is_total_label, texts))


def _read_counts(table: Table, column: str) -> dict[str | None, int | None]:
    counts = table.count([Text(column)], summarize=column)
    assert counts.summary is not None
    read: dict[str | None, int | None] = {}
    for (text,), number in zip(
        _texts(counts.keys, len(counts.rows)), counts.summary.low.tolist(), strict=True
    ):
        if np.isnan(number) and _HIDDEN.fullmatch((text or "").strip()):
            read[text] = None
        elif 0 <= number <= MAX_WEIGHT and number.is_integer() and "%" not in (text or ""):
            read[text] = int(number)
        else:
            raise DataError(
                f"{table.name}: column {quoted(column)} has {quoted(text or '')}. A count of "
                "people is a whole number, 0 or more. Correct it, write * if it is suppressed, or "
                "name another column."
            )
    if all(number is None for number in read.values()):
        raise DataError(
            f"{table.name}: column {quoted(column)} holds no counts; it has "
            f"{listing(text or '(blank)' for text in read)}. Name a column of numbers of people."
        )
    return read


def _checked_rows(table: Table, reading: _Reading) -> Iterator[tuple[Labels, Figures]]:
    counts = table.count([*map(Text, (*reading.labels, *reading.pair))])
    for row, times in zip(_texts(counts.keys, len(counts.rows)), counts.rows, strict=True):
        figures = _figures(reading, row[-2:])
        if min(figures.values(), default=0) < 0:
            total, selected = map(quoted, reading.pair)
            raise DataError(
                f"{table.name}: the row for {listing(filter(None, row[:-2]))} has {row[-1]} in "
                f"column {selected}, more than the {row[-2]} in column {total}. Correct the row, "
                "or check that --total and --selected are the right way around."
            )
        yield row[:-2], Counter({result: n * int(times) for result, n in figures.items()})


def _figures(reading: _Reading, texts: Labels) -> Figures:
    """A row's people by their result, or nothing if a count is suppressed."""
    total, selected = (read.get(t) for read, t in zip(reading.numbers, texts, strict=True))
    if total == 0 and selected is None:
        selected = 0
    if total is None or selected is None:
        return Counter()
    return Counter(dict(zip(reading.results, (selected, total - selected), strict=True)))


def _texts(factors: Sequence[Factor[Any]], cells: int) -> list[Labels]:
    columns = [[factor.levels[code] for code in factor.codes.tolist()] for factor in factors]
    return list(zip(*columns, strict=True)) if columns else [()] * cells


def _only(factor: Factor[Any], cells: NDArray[np.intp]) -> Factor[Any]:
    used, codes = np.unique(factor.codes[cells], return_inverse=True)
    return Factor(codes, tuple(factor.levels[code] for code in used.tolist()))


def _clusters(factor: Factor[Any]) -> Clusters:
    return Clusters(factor.codes, np.ones(len(factor.levels), np.int64))
