"""The one function behind `evenhand audit` and `evenhand.audit`."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from evenhand._version import __version__
from evenhand.errors import SpecError
from evenhand.fairness import ll144
from evenhand.fairness.breakdowns.periods import audit_periods, trends_of
from evenhand.fairness.breakdowns.stages import audit_steps
from evenhand.fairness.breakdowns.subgroups import scan
from evenhand.fairness.breakdowns.withdrawals import allowing_for_withdrawals
from evenhand.fairness.comparing.assessment import Assessor
from evenhand.fairness.comparing.reference import named_references
from evenhand.fairness.comparing.second_look import with_larger_reference
from evenhand.fairness.counting.cube import NOT_A_NUMBER, Cube, Population
from evenhand.fairness.counting.eeo1 import in_eeo1_categories
from evenhand.fairness.counting.strata import banding_notes, plan_strata, strata_of
from evenhand.fairness.counting.tally import fingerprint, groupings_of, tally
from evenhand.fairness.definitions.choosing import definition_name
from evenhand.fairness.definitions.scores import ScoreCounts, count_scores, score_counts
from evenhand.fairness.findings.headline import headline
from evenhand.fairness.findings.overview import findings_of
from evenhand.fairness.result import AuditResult
from evenhand.people.columns import columns_named
from evenhand.people.counts import totals
from evenhand.people.guessing.columns import hispanic_columns
from evenhand.people.guessing.noticing import notice
from evenhand.people.values.bands import parse_banding
from evenhand.people.values.roles import dimension_key
from evenhand.results import RESULT_FORMAT, Provenance
from evenhand.settings.audit import AuditSettings
from evenhand.settings.spec import SpecLike, settings_for
from evenhand.tables.opening import Data, open_table
from evenhand.tables.table import Table

logger = logging.getLogger(__name__)

_BAD_SCORES_SHOWN = 10

Value = str | float | bool


def audit(
    data: Data,
    *,
    spec: SpecLike = None,
    group: str | Sequence[str] | None = None,
    decision: str | None = None,
    favorable: Value | Sequence[Value] | None = None,
    score: str | None = None,
    cutoff: float | None = None,
    join: Data | None = None,
    **settings: Any,
) -> AuditResult:
    """Compare how often groups of people get the favorable result.

    Args:
        data: A path, a list of paths, a pandas, Polars or Arrow table, a DuckDB relation or a
            Spark DataFrame.
        spec: A `Spec`, or the path of a spec file. Keywords override it.
        group: The columns to compare. `"age:40"` cuts a number into bands.
        decision: The column that holds the decision.
        favorable: The values of `decision` that are good for the person.
        score: A numeric column, in place of a decision.
        cutoff: The score that passes. With none, scores better than the median pass.
        join: Further files or a table, such as demographics, matched on the `join_on` column.
        **settings: Any other field of `Spec`, such as `unfavorable`, `outcome`, `good_outcome`,
            `lower_is_better`, `count`, `by`, `scan`, `stage`, `standard`, `total` with
            `selected`, `one_per`, `date` with `period`, `focus`, `cluster`, `definition`,
            `where={"job": "Cook"}` or `reference={"sex": "Male"}`.

    Raises:
        EvenhandError: The data or the settings need fixing; the message says how.
    """
    roles = {
        "group": group,
        "decision": decision,
        "favorable": favorable,
        "score": score,
        "cutoff": cutoff,
    }
    resolved = settings_for(AuditSettings, spec, roles | settings)
    if resolved.probability:
        raise SpecError(
            "An audit counts people by a group that they are known to be in. For --probability, "
            "use evenhand gap."
        )
    for typed in resolved.definition:
        definition_name(typed)
    logger.info("Opening the data")
    with open_table(data, resolved, join=join, expected=columns_named(resolved)) as table:
        result, columns = _audit_table(table, resolved), table.columns
    result._chosen_definitions()  # Raises if one of them lacks its columns.
    return replace(result, headline=headline(result), findings=findings_of(result, columns))


def _audit_table(table: Table, spec: AuditSettings) -> AuditResult:
    """Audit the rows as weighted people, and say what the user gave, not what that became."""
    groups = [parse_banding(table, typed).column for typed in spec.group]
    counted, reading = totals.as_counted(table, spec, groups)
    ll144.check_settings(reading)
    population = Population(counted, reading)
    result = _audit(population)
    if spec.total:
        result = replace(
            result,
            rule=replace(result.rule, text=totals.rule_text(table, spec)),
            suppressed=totals.suppressed_in(population.table, groups) or None,
        )
    cautions = [*notice(table, spec), *totals.cautions(table, spec)]
    if result.ll144:
        cautions += ll144.cautions(result.ll144, hispanic_columns(table.columns), groups)
    return replace(
        result,
        cautions=tuple(cautions) or None,
        provenance=replace(result.provenance, settings=spec.to_dict()),
    )


def _audit(population: Population) -> AuditResult:
    table, spec = population.table, population.spec
    by = plan_strata(population)
    logger.info("Counting the rows")
    cube = _in_categories(population.count([dimension_key(table, b, spec) for b in by]), spec)
    strata = strata_of(population, by, cube) if by else None
    assessor = Assessor(spec, named_references(table, cube.groups, spec), strata)
    plain = cube
    if cube.rule.basis == "stage" and not spec.standard:
        cube = allowing_for_withdrawals(cube, assessor)
    tallies = [tally(cube, grouping) for grouping in groupings_of(cube)]

    scores: Sequence[ScoreCounts | None] = [None] * len(tallies)
    if spec.score:
        logger.info("Counting the scores")
        scored = _in_categories(count_scores(population, cube), spec)
        scores = [score_counts(scored, g, spec.lower_is_better) for g in groupings_of(scored)]
    searched = subgroups = None
    if spec.scan:
        logger.info("Scanning for subgroups")
        searched, subgroups = scan(population, by)

    logger.info("Comparing the groups")
    tables = tuple(map(partial(assessor.assess, cube), tallies, scores))
    periods = audit_periods(cube, assessor)
    has_bad_scores = NOT_A_NUMBER in cube.rows.left_out
    stratum_merges = [m for d in strata.dimensions for m in d.labels.merges] if strata else []
    return AuditResult(
        format=RESULT_FORMAT,
        kind="audit",
        title=spec.title or f"Audit of {cube.rule.column}",
        headline="",
        findings=(),
        rule=cube.rule,
        ratio_band=spec.ratio_band,
        difference_band=spec.difference_band,
        tables=tables,
        stages=audit_steps(plain, assessor),
        periods=periods,
        trends=trends_of(cube, strata, tables, periods) if periods else None,
        scan=searched,
        subgroups=subgroups,
        ll144=ll144.summarize(population, cube, tables, strata) if spec.standard else None,
        with_larger_reference=with_larger_reference(assessor, cube, tallies, tables),
        people=int(plain.people.sum()),
        rows=cube.rows,
        merges=(*cube.merges, *stratum_merges),
        bad_scores=table.not_numbers(cube.rule.column, _BAD_SCORES_SHOWN) if has_bad_scores else (),
        notes=(*table.notes, *cube.notes, *banding_notes(population, by)),
        provenance=Provenance(
            __version__, spec.to_dict(), None, fingerprint(cube, tallies, strata), table.sources
        ),
    )


def _in_categories(cube: Cube, spec: AuditSettings) -> Cube:
    return in_eeo1_categories(cube) if spec.standard == "ll144" else cube
