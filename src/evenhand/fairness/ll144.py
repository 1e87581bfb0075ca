"""New York City's Local Law 144 (6 RCNY 5-300 to 5-304): its exclusion and its summary."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from evenhand.errors import SpecError
from evenhand.fairness.counting.cube import Cube
from evenhand.fairness.counting.eeo1 import SEX_CATEGORIES
from evenhand.fairness.counting.tally import Tally
from evenhand.fairness.records import AuditTable, GroupResult
from evenhand.results import Estimate
from evenhand.settings.audit import AuditSettings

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


def check_settings(spec: AuditSettings) -> None:
    if spec.standard is None:
        if spec.exclude_under_2_percent:
            raise SpecError("--exclude-under-2-percent goes with --standard ll144.")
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


def summarize(cube: Cube, tables: Sequence[AuditTable], spec: AuditSettings) -> Summary:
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
    )


def _in_full(table: AuditTable, names: list[tuple[str, ...]]) -> CategoryTable:
    groups = {group.group: group for group in table.present}
    nobody = Estimate.undefined("nobody is in this category")
    categories = tuple(
        Category(
            name, g.n, g.selected, g.rates["selection_rate"], g.impact_ratio,
            excluded=g.impact_ratio.reason == EXCLUDED,
        )
        if (g := groups.get(name))
        else Category(name, 0, 0, nobody, nobody, excluded=False)
        for name in product(*names)
    )  # fmt: skip
    kind = _KINDS[2 if len(names) > 1 else 0 if names[0] == SEX_CATEGORIES else 1]
    return CategoryTable(kind, table.unknown, categories)
