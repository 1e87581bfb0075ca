"""The columns of a regression: the result, the groups and the controls, each as SQL can add it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from statistics import median

from evenhand.errors import SpecError, quoted
from evenhand.fairness.counting.selection import cutoff_rule, label_rule
from evenhand.people.dates.days import with_day
from evenhand.people.dates.parsing import looks_like_dates
from evenhand.people.people import People
from evenhand.people.rows import read_people
from evenhand.people.values.bands import Banding, parse_banding
from evenhand.people.values.cuts import KEEP_EACH, stratum_banding
from evenhand.people.values.labels import recodes_of
from evenhand.people.values.roles import NO, Meaning, read_yes_no, refuse_identifiers
from evenhand.settings.audit import PeopleSettings
from evenhand.settings.gap import GapSettings
from evenhand.tables.numerals import read_number
from evenhand.tables.spellings import is_missing
from evenhand.tables.sql import double, finite
from evenhand.tables.sql.counts import id_sql
from evenhand.tables.table import HIDDEN, Cells, Formula, Table, Text, number_in

RESULT, WEIGHT, UNIT, FAULT = (f"{HIDDEN}{name}" for name in ("y", "weight", "unit", "fault"))
MAX_CONTROLS = 30
_PEEK_ROWS, _VALUES_READ = 10_000, 300
_FEW_VALUES = 20


@dataclass(frozen=True)
class Number:
    """A column of numbers, which is read less its `center` so that sums keep their digits."""

    column: str
    hidden: str
    center: float = 0.0


@dataclass(frozen=True)
class Variables:
    people: People
    """Its table has the hidden columns, and the rows that cannot be used as well."""
    rule: str
    result: Number
    amount: Number
    """As it is written, even where the result is its logarithm."""
    groups: tuple[Banding, ...]
    probabilities: dict[str, Number]
    """By label, the reference first."""
    strata: tuple[Banding, ...]
    controls: tuple[Number | Banding, ...]
    faults: tuple[str, ...]
    """The reason to leave a row out, for each value of FAULT from 1."""
    sample: Counter[str | None]
    """The result's first values."""

    @property
    def numbers(self) -> list[Number]:
        controls = [each for each in self.controls if isinstance(each, Number)]
        return [*controls, *self.probabilities.values(), self.result]

    @property
    def labeled(self) -> list[Banding]:
        controls = [each for each in self.controls if isinstance(each, Banding)]
        return [*self.groups, *self.strata, *controls]


def columns_of(table: Table, spec: GapSettings) -> list[str]:
    """Every column that has a role, each of which may have only one."""
    cut = [typed.removesuffix(KEEP_EACH) for typed in (*spec.group, *spec.by, *spec.control)]
    plain = [spec.amount, spec.decision, spec.score, spec.weight_column, spec.count]
    plain += [column for (column,) in spec.probability.values()]
    columns = [parse_banding(table, typed).column for typed in cut]
    columns += [table.column(typed) for typed in plain if typed]
    if twice := [name for name, times in Counter(columns).items() if times > 1]:
        raise SpecError(f"Column {quoted(twice[0])} is named twice. Give each column one role.")
    return [*columns, *(table.column(typed) for typed in (spec.cluster, spec.id) if typed)]


def read_variables(table: Table, spec: GapSettings) -> Variables:
    columns = columns_of(table, spec)
    groups = tuple(parse_banding(table, typed) for typed in spec.group)
    refuse_identifiers(table, [banding.column for banding in groups if not banding.edges])
    # Someone's rows must agree on the amount, as they must on a score.
    people = read_people(table, PeopleSettings.of(spec, score=spec.amount or spec.score), columns)
    strata = tuple(stratum_banding(people.table, typed, spec.count) for typed in spec.by)
    named = [spec.amount or spec.decision or spec.score or "", *spec.control]
    sampled = [parse_banding(people.table, name.removesuffix(KEEP_EACH)).column for name in named]
    reader = _Reader(people, spec, sampled)
    rule, result = reader.result()
    controls = tuple(map(reader.control, spec.control))
    probabilities = {
        label: reader.number(people.table.column(column), centered=False)
        for label, (column,) in spec.probability.items()
    }
    reader.weights_and_clusters()
    return Variables(
        reader.with_faults(),
        rule,
        result,
        reader.amount or result,
        groups,
        probabilities,
        strata,
        controls,
        tuple(reader.faults),
        reader.samples[result.column],
    )


class _Reader:
    """Adds a hidden column for each number, and notes what makes a row unusable."""

    def __init__(self, people: People, spec: GapSettings, columns: Sequence[str]) -> None:
        self.people, self.table, self.spec = people, people.table, spec
        self.faults: dict[str, Formula] = {}
        self.amount: Number | None = None
        self.samples = dict(zip(columns, people.table.peek(columns, _PEEK_ROWS), strict=True))

    def _numbers_in(self, column: str) -> list[float]:
        numbers = map(read_number, islice(filter(None, self.samples[column]), _VALUES_READ))
        return [number for number in numbers if not math.isnan(number)]

    def _add(self, name: str, formula: Formula) -> None:
        self.table = self.table.with_column(name, formula, "float")

    def number(self, column: str, *, centered: bool = True, hidden: str = "") -> Number:
        hidden = hidden or f"{HIDDEN}number in {column}"
        center = median(self._numbers_in(column) or [0]) if centered else 0.0
        self._add(f"{hidden} as read", number_in(column))
        self._add(
            hidden, lambda row: f"{finite(row.number(f'{hidden} as read'))} - {double(center)}"
        )
        self.faults[f"{column} is blank or not a number"] = partial(_is_null, hidden)
        return Number(column, hidden, center)

    def result(self) -> tuple[str, Number]:
        table, spec = self.table, self.spec
        column = table.column(spec.amount or spec.decision or spec.score or "")
        if spec.decision:
            counts = table.count([Text(column)], weight=spec.count)
            factor, meaning = counts.keys[0], Meaning.of_decision(table, spec)
            read = read_yes_no(table, meaning, spec, factor, counts.people)
            said = zip(factor.codes.tolist(), read.codes.tolist(), strict=True)
            values = {(factor.levels[code],): says for code, says in said if says >= NO}
            self.table = table.with_lookup(RESULT, [Text(column)], values)
            self.faults["decision is blank or has another value"] = partial(_is_null, RESULT)
            return label_rule("decision", read).text, Number(column, RESULT)
        if spec.amount and not spec.log:
            return _amount_rule(column, spec), self.number(column, hidden=RESULT)

        self.amount = self.number(column)
        read_as = f"{self.amount.hidden} as read"
        if spec.cutoff is not None and spec.score:
            passes = f"{'<=' if spec.lower_is_better else '>='} {double(spec.cutoff)}"
            self._add(
                RESULT, lambda row: f"CAST(CAST({row.number(read_as)} {passes} AS INT) AS DOUBLE)"
            )
            return cutoff_rule(column, spec.cutoff, spec.lower_is_better).text, Number(
                column, RESULT
            )
        center = math.log(median([x for x in self._numbers_in(column) if x > 0] or [1]))
        self._add(
            RESULT,
            lambda row: (
                f"CASE WHEN {finite(row.number(read_as))} > 0 "
                f"THEN ln({row.number(read_as)}) - {double(center)} END"
            ),
        )
        self.faults[f"{column} is zero or negative, and has no logarithm"] = partial(
            _is_null, RESULT
        )
        return _amount_rule(column, spec), Number(column, RESULT, center)

    def control(self, typed: str) -> Number | Banding:
        """Numbers and dates enter as a straight line, and anything else as categories."""
        table, spec = self.people.table, self.spec
        banding = parse_banding(table, typed.removesuffix(KEEP_EACH))
        column = banding.column
        declared = typed.endswith(KEEP_EACH) or column in map(table.column, spec.categorical)
        if banding.edges or declared or recodes_of(table, column, spec):
            return banding
        common = self.samples[column].most_common(_VALUES_READ)
        texts = {text: n for text, n in common if text and not is_missing(text.strip())}
        strays = sum(n for text, n in texts.items() if math.isnan(read_number(text)))
        # Stray texts among many numbers are slips; among few, such as `3+`, they are levels.
        if not strays or (2 * strays < sum(texts.values()) and len(texts) > _FEW_VALUES):
            return self.number(column)
        return self._years(column) if looks_like_dates(texts) else banding

    def _years(self, column: str) -> Number:
        hidden, day = f"{HIDDEN}number in {column}", f"{HIDDEN}day in {column}"
        self.table = with_day(self.table, day, column, self.spec, past=True)

        def years(row: Cells) -> str:
            n = row.number(day)
            return (
                f"floor({n} / 10000) - 2000 + (floor({n} / 100) % 100 - 1) / 12 + {n} % 100 / 372"
            )

        self._add(hidden, years)
        self.faults[f"{column} is blank"] = partial(_is_null, hidden)
        return Number(column, hidden, 2000.0)

    def weights_and_clusters(self) -> None:
        if typed := self.spec.weight_column:
            self.number(self.table.column(typed), centered=False, hidden=WEIGHT)
            self.faults[weight_fault(self.table.column(typed))] = lambda row: (
                f"{row.number(WEIGHT)} < 0"
            )
            self.faults["weight is zero"] = lambda row: f"{row.number(WEIGHT)} = 0"
        if cluster := self.spec.cluster:
            self.table = self.table.with_column(UNIT, lambda row: id_sql(row, [cluster]), "integer")

    def with_faults(self) -> People:
        tests = list(self.faults.values())

        def first_fault(row: Cells) -> str:
            cases = (f"WHEN {test(row)} THEN {at}" for at, test in enumerate(tests, 1))
            return f"CASE {' '.join(cases)} ELSE 0 END"

        return replace(self.people, table=self.table.with_column(FAULT, first_fault, "integer"))


def weight_fault(column: str) -> str:
    return f"{column} is negative"


def _is_null(column: str, row: Cells) -> str:
    return f"{row.number(column)} IS NULL"


def _amount_rule(column: str, spec: GapSettings) -> str:
    return f"A {'lower' if spec.lower_is_better else 'higher'} {column} counts as better."
