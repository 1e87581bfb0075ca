"""The one function behind `evenhand cutoffs` and `evenhand.cutoffs`."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from evenhand._version import __version__
from evenhand.errors import SpecError, listing, quoted
from evenhand.fairness.comparing.assessment import Assessor
from evenhand.fairness.comparing.reference import named_references
from evenhand.fairness.counting.cube import NOT_A_NUMBER, Cube, Population
from evenhand.fairness.counting.selection import no_scores
from evenhand.fairness.counting.strata import banding_notes, plan_strata, strata_of
from evenhand.fairness.counting.tally import fingerprint, groupings_of, tally
from evenhand.fairness.cutoffs import criteria, marks
from evenhand.fairness.cutoffs.findings import findings_of, headline
from evenhand.fairness.cutoffs.predicting import predict, with_cost
from evenhand.fairness.cutoffs.result import CutoffsResult
from evenhand.people.columns import columns_named
from evenhand.people.guessing.noticing import notice
from evenhand.people.values.roles import dimension_key
from evenhand.results import RESULT_FORMAT, Provenance
from evenhand.settings.audit import AuditSettings
from evenhand.settings.cutoffs import CutoffsSettings
from evenhand.settings.spec import SpecLike, settings_for
from evenhand.tables.opening import Data, open_table
from evenhand.tables.quantiles import histogram_of
from evenhand.tables.table import Bands, Table, Total

logger = logging.getLogger(__name__)

MOST_MARKS = 200


def cutoffs(
    data: Data,
    *,
    spec: SpecLike = None,
    score: str | None = None,
    group: str | Sequence[str] | None = None,
    at: float | Sequence[float] | None = None,
    cutoff: float | None = None,
    performance: str | None = None,
    join: Data | None = None,
    **settings: Any,
) -> CutoffsResult:
    """Show what each pass mark would do to each group, and what it would cost.

    Args:
        data: A path, a list of paths, a pandas, Polars or Arrow table, a DuckDB relation or a
            Spark DataFrame.
        spec: A `Spec`, or the path of a spec file. Keywords override it.
        score: The numeric column that a pass mark applies to.
        group: The columns to compare. `"age:40"` cuts a number into bands.
        at: The marks to try. With none, round ones across the scores.
        cutoff: The mark in use, to compare the others with.
        performance: A numeric column that says how well each person went on to do.
        join: Further files or a table, such as demographics, matched on the `join_on` column.
        **settings: Other fields of `Spec`, such as `outcome` with `good_outcome`,
            `lower_is_better`, `by`, `reference`, `count`, `cluster`, `where` or `one_per`.

    Raises:
        EvenhandError: The data or the settings need fixing; the message says how.
    """
    roles = {"score": score, "group": group, "at": at, "cutoff": cutoff, "performance": performance}
    own = settings_for(CutoffsSettings, spec, roles | settings)
    _check(own)
    # With no cutoff, an audit would spend passes on finding the median.
    as_audit = AuditSettings.of(own, cutoff=own.cutoff or 0.0)
    also = [own.performance] if own.performance else []
    logger.info("Opening the data")
    with open_table(data, own, join=join, expected=[*columns_named(as_audit), *also]) as table:
        result = _try_marks(Population(table, as_audit, also), own)
        result = replace(result, cautions=notice(table, as_audit) or None)
    return replace(result, headline=headline(result), findings=findings_of(result))


def _check(spec: CutoffsSettings) -> None:
    if not spec.score:
        raise SpecError("Name the column that a pass mark applies to, with --score COLUMN.")
    if spec.total or spec.selected:
        raise SpecError("A table of totals has no scores to cut. Drop --total and --selected.")
    if spec.performance and spec.outcome:
        raise SpecError("Give either --performance or --outcome, not both.")
    if len(spec.at) > MOST_MARKS:
        raise SpecError(f"Give at most {MOST_MARKS} marks with --at, not {len(spec.at):,}.")


def _try_marks(population: Population, spec: CutoffsSettings) -> CutoffsResult:
    table, weight, lower = population.table, population.weight, spec.lower_is_better
    score, by = table.column(spec.score or ""), plan_strata(population)
    scores = None
    if not spec.at or spec.performance or spec.outcome:
        logger.info("Reading the scores")
        scores = histogram_of(table, score, weight)
        if not len(scores[0]):
            raise no_scores(table, score)
    tried = spec.at or (marks.round_marks(scores) if scores else ())
    edges = tuple(sorted({*tried, *(() if spec.cutoff is None else (spec.cutoff,))}))
    center = marks.quantile(scores, 0.5) if scores else 0.0

    totals: list[Total] = []
    if performance := spec.performance and _performance_column(population, spec.performance):
        middle = criteria.performance_center(table, performance, weight)
        population.table, totals = criteria.with_sums(table, (score, center), (performance, middle))
    logger.info("Counting the rows")
    keys = [dimension_key(table, banding, spec) for banding in by]
    cube = population.count([*keys, Bands(score, edges, edge_goes_up=not lower)], totals=totals)
    cube, bands = replace(cube, extra=cube.extra[:-1]), cube.extra[-1]
    criterion: criteria.Criterion | None = None
    if performance:
        criterion = criteria.Performance(performance, middle, cube, lower)
    elif spec.outcome:
        criterion = criteria.Outcome.counted(population, cube, center)

    logger.info("Comparing the groups")
    strata = strata_of(population, by, cube) if by else None
    named, groupings = named_references(table, cube.groups, spec), groupings_of(cube)
    # One step: the verdicts are an audit's, without its definitions.
    assessor = Assessor(population.spec, named, strata, steps=1)
    prediction = predict(criterion, named, table.name) if criterion else None
    found, tallies = [], []
    for place, mark in enumerate(edges):
        at_mark = replace(cube, selected=marks.passing(bands, place, lower))
        each = marks.assess_mark(mark, at_mark, groupings, assessor)
        found.append(with_cost(each, at_mark, criterion, scores) if criterion and scores else each)
        tallies += [tally(at_mark, grouping) for grouping in groupings]

    unread = _not_numbers(table, cube, performance)
    return CutoffsResult(
        format=RESULT_FORMAT,
        kind="cutoffs",
        title=spec.title or f"Pass marks for {score}",
        headline="",
        findings=(),
        score=score,
        lower_is_better=lower,
        current=spec.cutoff,
        ratio_band=spec.ratio_band,
        cutoffs=marks.with_more_passed(found, spec.cutoff, lower),
        prediction=prediction,
        people=int(cube.people.sum()),
        rows=cube.rows,
        merges=(
            *cube.merges,
            *(m for d in (strata.dimensions if strata else ()) for m in d.labels.merges),
        ),
        notes=(*table.notes, *cube.notes, *banding_notes(population, by), *unread),
        provenance=Provenance(
            __version__, spec.to_dict(), None, fingerprint(at_mark, tallies, strata), table.sources
        ),
    )


def _performance_column(population: Population, typed: str) -> str:
    column = population.table.column(typed)
    if column in (*population.group_columns, *population.result_columns, population.weight):
        raise SpecError(f"Column {quoted(column)} is named twice. Give each column one role.")
    return column


def _not_numbers(table: Table, cube: Cube, performance: str | None) -> Iterator[str]:
    """Each look costs a pass, so it is taken only where the count shows something missing."""
    columns = [cube.rule.column] if NOT_A_NUMBER in cube.rows.left_out else []
    if performance and (cube.totals[0] < cube.people).any():
        columns.append(performance)
    for column in columns:
        if values := dict.fromkeys(bad.value for bad in table.not_numbers(column, 20)):
            yield f"In {column}, what is not a number was not used: {listing(values, most=5)}."
