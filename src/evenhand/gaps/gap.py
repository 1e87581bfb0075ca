"""The one function behind `evenhand gap` and `evenhand.gap`."""

import hashlib
import json
import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from evenhand._version import __version__
from evenhand.errors import SpecError
from evenhand.gaps import cautions, measures
from evenhand.gaps.assessment import assess
from evenhand.gaps.cells import Summed, sum_cells
from evenhand.gaps.design import designs_of
from evenhand.gaps.findings import findings_of, headline
from evenhand.gaps.listing import Listing
from evenhand.gaps.persons import load_persons
from evenhand.gaps.reading import MAX_CONTROLS, Variables, read_variables
from evenhand.gaps.records import GapTable
from evenhand.gaps.result import GapResult
from evenhand.people.columns import columns_named
from evenhand.people.guessing.noticing import notice
from evenhand.report.flat import Records
from evenhand.results import RESULT_FORMAT, Provenance, Rows
from evenhand.settings.audit import PeopleSettings
from evenhand.settings.gap import GapSettings
from evenhand.settings.spec import SpecLike, settings_for
from evenhand.tables.engines.remote import is_remote
from evenhand.tables.opening import Data, open_table
from evenhand.tables.table import Table

logger = logging.getLogger(__name__)

# Beyond this, the list of people is made only if it is saved, by reading the data again.
_LISTED_AT_ONCE = 100_000
_PROBABILITIES = (
    "Groups were estimated from probabilities, and no person was given one. That assumes that, for "
    "people alike in their group and the controls, name and place have no bearing on the result."
)


def gap(
    data: Data,
    *,
    spec: SpecLike = None,
    group: str | Sequence[str] | None = None,
    amount: str | None = None,
    control: str | Sequence[str] | None = None,
    join: Data | None = None,
    **settings: Any,
) -> GapResult:
    """Measure how much of a gap in an amount or a decision is left after legitimate factors.

    Args:
        data: A path, a list of paths, or a pandas, Polars or Arrow table. For amounts, also a
            DuckDB relation or a Spark DataFrame.
        spec: A `Spec`, or the path of a spec file. Keywords override it.
        group: The columns to compare.
        amount: Pay, a rate or a score. For a decision, give `decision` and `favorable` instead.
        control: The factors to allow for. Numbers enter as a straight line, and text as categories.
        join: Other files or tables, matched on the `join_on` column.
        **settings: Others, such as `log`, `by`, `reference`, `cluster`, `weight` or `matches`.

    Raises:
        EvenhandError: The data or the settings need fixing; the message says how.
    """
    given = {"group": group, "amount": amount, "control": control}
    resolved = settings_for(GapSettings, spec, given | settings)
    _check(resolved)
    return _read_and_fit(data, join, resolved)


def _read_and_fit(
    data: Data, join: Data | None, spec: GapSettings, listed: bool = False
) -> GapResult:
    chances = [column for (column,) in spec.probability.values()]
    named = [*columns_named(PeopleSettings.of(spec)), *spec.control, *chances, spec.amount or ""]
    logger.info("Reading the rows")
    with open_table(data, spec, join=join, expected=[name for name in named if name]) as table:
        variables = read_variables(table, spec)
        summed = sum_cells(variables, spec)
        listed = (
            listed or bool(spec.matches) or (summed.rows <= _LISTED_AT_ONCE and not is_remote(data))
        )
        result = _fit(table, variables, summed, spec, listed)
    if not listed and not is_remote(data):
        result = replace(result, _people=partial(_listed_later, data, join, spec))
    return replace(result, headline=headline(result), findings=findings_of(result))


def _listed_later(data: Data, join: Data | None, spec: GapSettings) -> Records:
    return _read_and_fit(data, join, spec, listed=True)._records()


def _fit(
    table: Table, variables: Variables, summed: Summed, spec: GapSettings, listed: bool
) -> GapResult:
    measure = measures.measure_of(variables, summed, spec)
    is_logit = measure.unit == "share" and not spec.probability
    persons, listing = None, None
    if is_logit or listed:
        persons, loaded = load_persons(table, variables, summed, spec, named=listed)
        listing = Listing(persons, loaded, variables, spec) if listed else None
    logger.info("Fitting the model")
    designs = designs_of(variables, summed)
    assessed = [assess(d, variables, measure, spec, persons if is_logit else None) for d in designs]
    tables = tuple(
        replace(each.table, matches=listing.matches(each) if listing and spec.matches else None)
        for each in assessed
    )
    doubts = [*notice(table, PeopleSettings.of(spec)), *measures.cautions(measure, variables, spec)]
    warnings = []
    for each in assessed:
        doubts += [*each.cautions, *cautions.of_outliers(each.design, variables)]
        warnings += each.warnings
        lost = cautions.of_lost(each.design)
        (doubts if cautions.are_many_lost(each.design) else warnings).extend(lost)
    warnings += [*cautions.of_controls(variables), *[_PROBABILITIES] * bool(spec.probability)]
    dimensions = [*summed.groups, *summed.categories.values()]
    return GapResult(
        format=RESULT_FORMAT,
        kind="gap",
        title=spec.title or f"Gaps in {measure.column}",
        headline="",
        findings=(),
        measure=measure,
        controls=tuple(each.column for each in variables.controls),
        by=tuple(banding.column for banding in variables.strata),
        tables=tables,
        cautions=tuple(dict.fromkeys(doubts)),
        warnings=tuple(dict.fromkeys(warnings)),
        people=int(summed.people.sum()),
        rows=Rows.of(summed.rows, summed.left_out),
        merges=tuple(merge for dimension in dimensions for merge in dimension.labels.merges),
        notes=(*table.notes, *variables.people.notes),
        provenance=Provenance(
            __version__, spec.to_dict(), None, _fingerprint(tables), table.sources
        ),
        _people=partial(dict, listing.records(assessed)) if listing else None,
    )


def _check(spec: GapSettings) -> None:
    if spec.weight and not spec.weight_column:
        raise SpecError("For a gap, --weight names one column, which holds each row's weight.")
    if bool(spec.group) == bool(spec.probability):
        raise SpecError(
            "Say whom to compare, with either --group COLUMN or --probability LABEL=COLUMN."
        )
    if sum(map(bool, (spec.amount, spec.decision, spec.score))) != 1 or (
        spec.score and spec.cutoff is None
    ):
        raise SpecError(
            "Say what to compare, with one of: --amount COLUMN; --decision COLUMN with --favorable "
            "VALUE; --score COLUMN with --cutoff X."
        )
    if spec.total:
        raise SpecError(
            "A gap needs a row for each result, with --count if it is a count. Drop --total."
        )
    if spec.log and not spec.amount:
        raise SpecError("--log goes with --amount COLUMN, which is missing.")
    if len(spec.control) > MAX_CONTROLS:
        raise SpecError(f"Give at most {MAX_CONTROLS} columns as --control.")
    if spec.probability and (
        len(spec.probability) < 2 or any(map(_has_several, spec.probability.values()))
    ):
        raise SpecError(
            "Give --probability once for each of two or more groups, the reference first."
        )
    if spec.probability and (spec.matches or spec.reference):
        raise SpecError(
            "With --probability no person has a group, and the first one given is the reference. "
            "Drop --matches and --reference."
        )


def _has_several(columns: Sequence[str]) -> bool:
    return len(columns) > 1


def _fingerprint(tables: Sequence[GapTable]) -> str:
    content = [
        (g.group, g.n, g.mean, f"{g.adjusted.value or 0:.5g}") for t in tables for g in t.groups
    ]
    return "sha256:" + hashlib.sha256(json.dumps(content).encode()).hexdigest()
