"""From the sums of the first pass to a result, with its cautions and findings."""

import hashlib
import json
import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from evenhand._version import __version__
from evenhand.gaps import cautions, measures
from evenhand.gaps.assessment import assess
from evenhand.gaps.cells import Summed
from evenhand.gaps.design import designs_of
from evenhand.gaps.findings import findings_of, headline
from evenhand.gaps.listing import Listing
from evenhand.gaps.persons import load_persons
from evenhand.gaps.reading import Variables
from evenhand.gaps.records import GapTable
from evenhand.gaps.result import GapResult
from evenhand.people.guessing.noticing import notice
from evenhand.results import RESULT_FORMAT, Provenance, Rows
from evenhand.settings.audit import PeopleSettings
from evenhand.settings.gap import GapSettings
from evenhand.tables.table import Table

logger = logging.getLogger(__name__)

_PROBABILITIES = (
    "Groups were estimated from probabilities, and no person was given one. That assumes that, for "
    "people alike in their group and the controls, name and place have no bearing on the result."
)


def fit(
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
    result = GapResult(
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
    return replace(result, headline=headline(result), findings=findings_of(result))


def _fingerprint(tables: Sequence[GapTable]) -> str:
    content = [
        (g.group, g.n, g.mean, f"{g.adjusted.value or 0:.5g}") for t in tables for g in t.groups
    ]
    return "sha256:" + hashlib.sha256(json.dumps(content).encode()).hexdigest()
