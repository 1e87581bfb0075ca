"""New York City's Local Law 144 (6 RCNY 5-300 to 5-304): its exclusion and its summary."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import product
from typing import Literal

import numpy as np

from evenhand.errors import DataError, SpecError, listing, quoted
from evenhand.fairness.comparing.comparison import NOBODY_SELECTED
from evenhand.fairness.comparing.reference import best_rate
from evenhand.fairness.counting.cube import Cube, Population
from evenhand.fairness.counting.eeo1 import SEX_CATEGORIES
from evenhand.fairness.counting.tally import Grouping, Tally, groupings_of, tally
from evenhand.fairness.records import AuditTable, GroupResult
from evenhand.people.dates.days import DAY
from evenhand.people.values.labels import BLANK
from evenhand.results import Estimate
from evenhand.settings.audit import AuditSettings
from evenhand.tables.spellings import HISPANIC
from evenhand.tables.table import Text

MAX_JOBS = 200
_NOBODY = "nobody is in this category"
EXCLUDED = "the category is under 2% of the data, and was excluded"
_JUSTIFICATION = (
    "Each excluded category is under 2% of the people in the audit data, too few for its impact "
    "ratio to be reliable."
)
_REQUIRED = ("audit_date", "distribution_date", "data_source", "data_explanation")

Kind = Literal["sex", "race/ethnicity", "intersectional"]
_KINDS: tuple[Kind, ...] = ("sex", "race/ethnicity", "intersectional")


@dataclass(frozen=True, slots=True)
class Category:
    category: tuple[str, ...]
    n: int
    selected: int
    rate: Estimate
    impact_ratio: Estimate
    excluded: bool


@dataclass(frozen=True, slots=True)
class CategoryTable:
    """Every category of the rule, even those with nobody in them."""

    kind: Kind
    unknown: int
    categories: tuple[Category, ...]


@dataclass(frozen=True, slots=True)
class Job:
    """The same tables for the people of one job, each against its own highest rate."""

    job: tuple[str, ...]
    n: int
    tables: tuple[CategoryTable, ...]


@dataclass(frozen=True, slots=True)
class Summary:
    """What the published summary must state. `missing` names what is still to be supplied."""

    rate: Literal["selection", "scoring"]
    audit_date: str | None
    distribution_date: str | None
    data_source: str | None
    data_explanation: str | None
    auditor: str | None
    unknown: int
    """People whose sex or race/ethnicity is unknown."""
    exclusion_justification: str | None
    missing: tuple[str, ...]
    tables: tuple[CategoryTable, ...]
    employer: str | None = None
    tool: str | None = None
    data_period: str | None = None
    job_columns: tuple[str, ...] | None = None
    jobs: tuple[Job, ...] | None = None


def check_job_sections(spec: AuditSettings) -> None:
    if spec.standard and spec.job_sections and not spec.by:
        raise SpecError("--job-sections needs the column that holds the job. Name it with --by.")


def check_settings(spec: AuditSettings) -> None:
    check_job_sections(spec)
    if spec.standard is None:
        if spec.exclude_under_2_percent:
            raise SpecError("--exclude-under-2-percent goes with --standard ll144.")
        if spec.job_sections:
            raise SpecError("--job-sections goes with --standard ll144.")
    elif spec.reference:
        raise SpecError("Local Law 144 always compares with the highest rate. Drop --reference.")
    elif not (spec.decision or spec.score or spec.stage):
        raise SpecError("Local Law 144 audits a tool's results. Give --decision or --score.")


def excluded_groups(tally: Tally, spec: AuditSettings) -> set[int]:
    """Categories strictly under 2% of everyone audited, unknowns included."""
    everyone = int(tally.n.sum()) + tally.unknown
    small = {at for at, n in enumerate(tally.n.tolist()) if 50 * n < everyone}
    return small if spec.exclude_under_2_percent and len(small) < len(tally.n) else set()


def without_ratio(group: GroupResult) -> GroupResult:
    return replace(
        group,
        impact_ratio=Estimate.undefined(EXCLUDED),
        below_four_fifths=None,
        p_adjusted=None,
        verdict="not_assessable",
        people_needed=None,
        more_people=None,
        reason=EXCLUDED,
        adjusted=None,
    )


def summarize(
    population: Population, cube: Cube, tables: Sequence[AuditTable], strata: Grouping | None
) -> Summary:
    spec = population.spec
    jobs = strata if spec.job_sections else None
    categories = {dimension.column: dimension.labels.names for dimension in cube.groups}
    full = tuple(_in_full(table, [categories[name] for name in table.columns]) for table in tables)
    excludes = any(category.excluded for table in full for category in table.categories)
    absent = [f"{kind} table" for kind in _KINDS if kind not in {table.kind for table in full}]
    return Summary(
        rate="selection" if cube.rule.median_ties is None else "scoring",
        audit_date=spec.audit_date.isoformat() if spec.audit_date else None,
        distribution_date=spec.distribution_date.isoformat() if spec.distribution_date else None,
        data_source=spec.data_source,
        data_explanation=spec.data_explanation,
        auditor=spec.auditor,
        unknown=tables[-1].unknown,
        exclusion_justification=(spec.exclusion_justification or _JUSTIFICATION)
        if excludes
        else None,
        missing=(*(name for name in _REQUIRED if not getattr(spec, name)), *absent),
        tables=full,
        employer=spec.employer,
        tool=spec.tool,
        data_period=spec.data_period or _period(population),
        job_columns=jobs.columns if jobs else None,
        jobs=tuple(_jobs(cube, jobs, full)) if jobs else None,
    )


def _period(population: Population) -> str | None:
    """The dates asked for, or else the first and last on which anyone audited has a result."""
    spec = population.spec
    if not spec.date:
        return None
    if spec.since and spec.until:
        return f"{spec.since} to {spec.until}"
    cube = population.count([Text(DAY)])
    (factor,) = cube.extra
    held = (factor.levels[at] for at in np.unique(factor.codes[cube.people > 0]))
    days = [int(float(day)) for day in held if day is not None]
    if not days:
        return None
    first, last = (date(d // 10_000, d // 100 % 100, d % 100) for d in (min(days), max(days)))
    return f"{spec.since or first} to {spec.until or last}"


def _jobs(cube: Cube, jobs: Grouping, whole: Sequence[CategoryTable]) -> Iterator[Job]:
    if len(jobs.members) > MAX_JOBS:
        raise DataError(
            f"There are {len(jobs.members):,} different values of {listing(jobs.columns)}, and "
            f"--job-sections takes at most {MAX_JOBS}. Give --by a column of job categories."
        )
    for at, name in enumerate([*jobs.names, (BLANK,)]):
        part = replace(cube, people=cube.people * (jobs.codes == at), outcome=None)
        if n := int(part.people.sum()):
            tallies = (tally(part, grouping) for grouping in groupings_of(part))
            yield Job(name, n, tuple(map(_of_job, whole, tallies)))


def _of_job(whole: CategoryTable, counts: Tally) -> CategoryTable:
    """The 2% is of all the audit's data, so a job excludes just what the whole excludes."""
    names = counts.grouping.names
    excluded = {category.category for category in whole.categories if category.excluded}
    sizes, selected = (dict(enumerate(c.tolist())) for c in (counts.n, counts.selected))
    ratios = {}
    if pool := [at for at, name in enumerate(names) if name not in excluded]:
        best = best_rate(pool, selected, sizes)
        compared = counts.selection.against(best).ratios(NOBODY_SELECTED)
        ratios = {at: compared[at] for at in pool}
        if selected[best]:
            ratios[best] = Estimate(1.0, 1.0, 1.0)
    rates = counts.selection.rates_of(np.arange(len(names)), _NOBODY) if names else []
    no_ratio = Estimate.undefined(EXCLUDED)
    held = {
        name: Category(
            name, sizes[at], selected[at], rates[at], ratios.get(at, no_ratio), name in excluded
        )
        for at, name in enumerate(names)
    }
    categories = (held.get(c.category) or _empty(c.category) for c in whole.categories)
    return CategoryTable(whole.kind, counts.unknown, tuple(categories))


def _empty(name: tuple[str, ...]) -> Category:
    nobody = Estimate.undefined(_NOBODY)
    return Category(name, 0, 0, nobody, nobody, excluded=False)


def _in_full(table: AuditTable, names: list[tuple[str, ...]]) -> CategoryTable:
    groups = {group.group: group for group in table.present}
    categories = tuple(
        Category(
            name, g.n, g.selected, g.rates["selection_rate"], g.impact_ratio,
            excluded=g.impact_ratio.reason == EXCLUDED,
        )
        if (g := groups.get(name))
        else _empty(name)
        for name in product(*names)
    )  # fmt: skip
    kind = _KINDS[2 if len(names) > 1 else 0 if names[0] == SEX_CATEGORIES else 1]
    return CategoryTable(kind, table.unknown, categories)


def cautions(summary: Summary, hispanic: Sequence[str], groups: Sequence[str]) -> list[str]:
    """What goes wrong when a column of its own, one of `hispanic`, asks who is Hispanic."""
    races = [c for t in summary.tables if t.kind == "race/ethnicity" for c in t.categories if c.n]
    if not (hispanic and races):
        return []
    if not (used := [column for column in hispanic if column in groups]):
        return [
            f"Column {quoted(hispanic[0])} was not used, so Hispanic or Latino people may be "
            "counted under a race, which makes the summary wrong. Add it with --group."
        ]
    if summary.unknown and [each.category for each in races] == [(HISPANIC,)]:
        return [
            f"Nobody has a race, because a blank in {quoted(used[0])} counts as unknown. If a "
            'blank there means no, recode "(blank)" to "No" in a spec.'
        ]
    return []
