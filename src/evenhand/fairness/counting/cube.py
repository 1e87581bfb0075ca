"""One pass over the rows, cleaned into a small cube of counts that everything else works on."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, SpecError, listing, quoted
from evenhand.fairness.counting import selection
from evenhand.fairness.counting.pools import select_in_pools
from evenhand.fairness.counting.selection import Rule
from evenhand.people.dates.periods import MONTH, read_periods, with_months
from evenhand.people.endings import has_endings
from evenhand.people.reasons import UNDECIDED
from evenhand.people.rows import read_people
from evenhand.people.undecided import IS_UNDECIDED
from evenhand.people.values.bands import Banding, parse_banding
from evenhand.people.values.cuts import KEEP_EACH, stratum_banding
from evenhand.people.values.labels import Merge
from evenhand.people.values.roles import (
    MISSING,
    NEITHER,
    NO,
    YES,
    Dimension,
    Meaning,
    RawFactor,
    YesNo,
    dimension_key,
    read_groups,
    read_order,
    read_yes_no,
    refuse_identifiers,
)
from evenhand.results import Rows
from evenhand.settings.audit import AuditSettings
from evenhand.tables.table import Clusters, Counts, Key, Summary, Table, Text, Total

logger = logging.getLogger(__name__)

NOT_A_NUMBER = "score is not a number"
MAX_GROUP_COLUMNS = 12
# Beside YES, NO, MISSING and NEITHER: withdrew or still in process.
_OPEN = -3


@dataclass(frozen=True)
class Cube:
    """Parallel arrays with one entry per cell. Cells that were left out have no people."""

    groups: tuple[Dimension, ...]
    selected: NDArray[np.bool_]
    outcome: NDArray[np.int8] | None
    """YES or NO, and anything else where the outcome is not known."""
    stage: Dimension | None
    people: NDArray[np.int64]
    extra: tuple[RawFactor, ...]
    summary: Summary | None
    rule: Rule
    rows: Rows
    merges: tuple[Merge, ...]
    notes: tuple[str, ...]
    period: Dimension | None = None
    """Labels such as `2026-03`, in order of time. A cell with no date is UNKNOWN."""
    clusters: Clusters | None = None
    undecided: NDArray[np.int64] | None = None
    """With stages, those who have no result yet. They are not among `people`."""
    totals: tuple[NDArray[np.float64], ...] = ()

    @property
    def everyone(self) -> NDArray[np.int64]:
        return self.people if self.undecided is None else self.people + self.undecided


class Population:
    """A table with its roles resolved. Each count splits the same people by some extra keys."""

    def __init__(self, table: Table, spec: AuditSettings, also: Sequence[str] = ()) -> None:
        """`also` names columns with no role in an audit that a count will read."""
        self.spec = spec
        self._column = table.column
        self.weight = table.column(spec.count) if spec.count else None
        self._basis = selection.basis_of(spec)
        self._bandings = [parse_banding(table, typed) for typed in spec.group]
        self._meanings = {}
        if spec.decision:
            self._meanings["decision"] = Meaning.of_decision(table, spec)
        if spec.outcome:
            self._meanings["outcome"] = Meaning.of_outcome(table, spec)
        self._keys: dict[str, Key] = {role: Text(m.column) for role, m in self._meanings.items()}
        if spec.stage:
            self._keys["stage"] = Text(table.column(spec.stage))
        self._check_columns(table)

        self._people = read_people(table, spec, [*self._columns_read(table), *also])
        self.table = self._people.table
        self._splits: dict[str, Key] = {}
        if (spec.stage and spec.undecided) or has_endings(spec):
            self._splits["undecided"] = Text(IS_UNDECIDED)
        if spec.period:
            self.table, self._splits["period"] = with_months(self.table), Text(MONTH)
        if self._basis == "score":
            logger.info("Reading the scores")
            self._select_by_score()

    def _columns_read(self, table: Table) -> list[str]:
        spec = self.spec
        cut = [typed.removesuffix(KEEP_EACH) for typed in (*spec.by, *spec.scan)]
        named = [*(parse_banding(table, typed).column for typed in cut), spec.cluster]
        return [*self.group_columns, *self.result_columns, *filter(None, named)]

    def _select_by_score(self) -> None:
        spec = self.spec
        # New York City's rule takes the median of the whole sample.
        if spec.cutoff is None and (spec.top or (spec.by and not spec.standard)):
            self.table, self._score_rule, self._keys["score"] = select_in_pools(
                self.table, spec, self.strata, self.weight
            )
        else:
            self._score_rule, self._keys["score"] = selection.score_rule(
                self.table, spec, self.weight
            )

    @cached_property
    def strata(self) -> list[Banding]:
        return [stratum_banding(self.table, typed, self.weight) for typed in self.spec.by]

    @property
    def result_columns(self) -> list[str]:
        spec = self.spec
        named = (spec.decision, spec.outcome, spec.stage, spec.score)
        return [self._column(typed) for typed in named if typed]

    @property
    def group_columns(self) -> list[str]:
        return [banding.column for banding in self._bandings]

    def _check_columns(self, table: Table) -> None:
        if len(self._bandings) > MAX_GROUP_COLUMNS:
            raise SpecError(f"Give at most {MAX_GROUP_COLUMNS} --group columns in one audit.")
        uses = Counter([*self.group_columns, *self.result_columns, *filter(None, [self.weight])])
        if twice := [name for name, count in uses.items() if count > 1]:
            raise SpecError(f"Column {quoted(twice[0])} is named twice. Give each column one role.")
        unbanded = [banding.column for banding in self._bandings if not banding.edges]
        refuse_identifiers(table, unbanded + [key.column for key in self._keys.values()])

    def count(
        self,
        extra: Sequence[Key] = (),
        summarize: str | None = None,
        center: float = 0.0,
        totals: Sequence[Total] = (),
    ) -> Cube:
        table, spec = self.table, self.spec
        group_keys = [dimension_key(table, banding, spec) for banding in self._bandings]
        counts = table.count(
            [*self._keys.values(), *self._splits.values(), *group_keys, *extra],
            weight=self.weight,
            summarize=summarize,
            center=center,
            cluster=table.column(spec.cluster) if spec.cluster else None,
            totals=totals,
        )
        remaining = iter(counts.keys)
        factors = {role: next(remaining) for role in (*self._keys, *self._splits)}
        results = {
            role: read_yes_no(table, meaning, spec, factors[role], counts.people)
            for role, meaning in self._meanings.items()
        }
        stage = None
        if spec.stage:
            column = self._keys["stage"].column
            stage = read_order(table, column, spec, factors["stage"], counts.people)

        rule, says = self._selection(factors, results, stage)
        undecided = None
        if "undecided" in factors and stage:
            marked = np.array([level == "1" for level in factors["undecided"].levels], np.bool_)
            is_open = marked[factors["undecided"].codes]
            # Whoever reached the last stage was selected, whatever they did next.
            says = np.where(is_open & ((says != YES) | (self._basis != "stage")), _OPEN, says)
            undecided = np.where(says == _OPEN, counts.people, 0)
        people = np.where(says >= NO, counts.people, 0)
        everyone = people if undecided is None else people + undecided
        if not people.any():
            raise DataError(
                f"{table.name}: nobody is left to audit. Column {quoted(rule.column)} gives no "
                "usable result for anyone; check the column and the values named for it."
            )
        groups = tuple(
            read_groups(table, b, spec, next(remaining), everyone) for b in self._bandings
        )
        labeled: list[Dimension | YesNo] = [*groups, *results.values(), *filter(None, [stage])]
        has_outcome = spec.outcome and self._basis != "outcome"
        return Cube(
            groups=groups,
            selected=says == YES,
            outcome=results["outcome"].codes if has_outcome else None,
            stage=stage,
            people=people,
            extra=tuple(remaining),
            summary=counts.summary,
            rule=rule,
            rows=self._account(counts, says),
            merges=tuple(merge for column in labeled for merge in column.labels.merges),
            notes=(*self._people.notes, *_value_notes(results, self._basis)),
            period=read_periods(table, spec, factors["period"], people) if spec.period else None,
            clusters=counts.clusters,
            undecided=undecided,
            totals=counts.totals,
        )

    def _selection(
        self, factors: dict[str, RawFactor], results: dict[str, YesNo], stage: Dimension | None
    ) -> tuple[Rule, NDArray[np.int8]]:
        if self._basis == "score":
            says = selection.passes(factors["score"], self.spec.lower_is_better)
            if (says < NO).all():
                raise selection.no_scores(self.table, self._score_rule.column)
            return self._score_rule, says
        if self._basis == "stage" and stage is not None:
            return selection.reaching_the_end(stage)
        judged = results[self._basis]
        return selection.label_rule(self._basis, judged, self.spec.focus), judged.codes

    def _account(self, counts: Counts, says: NDArray[np.int8]) -> Rows:
        other = NOT_A_NUMBER if self._basis == "score" else f"{self._basis} has another value"
        left_out = {
            **counts.skipped,
            **self._people.left_out,
            f"{self._basis} is blank": int(counts.rows[says == MISSING].sum()),
            other: int(counts.rows[says == NEITHER].sum()),
        }
        left_out.setdefault(UNDECIDED, int(counts.rows[says == _OPEN].sum()))
        return Rows.of(int(counts.rows[says >= NO].sum()), left_out)


def _value_notes(results: dict[str, YesNo], basis: str) -> list[str]:
    notes = []
    for role, result in results.items():
        if role != basis:
            notes.append(selection.label_rule("outcome", result).text)
        if others := result.values[NEITHER]:
            fate = "were left out" if role == basis else "count as having no known outcome"
            notes.append(f"Rows where {result.meaning.column} is {listing(others)} {fate}.")
    return notes
