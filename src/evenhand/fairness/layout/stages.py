"""The steps of a funnel, and the subgroups of a scan."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from evenhand.fairness.figures import AuditFigures
from evenhand.fairness.findings.like_for_like import adverse_in_strata
from evenhand.fairness.layout import groups, strata
from evenhand.fairness.parts import Period
from evenhand.fairness.records import AuditTable, GroupResult, Step
from evenhand.report.document import Block, Cell, Column, Lines, Series, Table
from evenhand.results import Estimate

_MOST_SERIES = 7
_WORST_FIRST = ("adverse", "inconclusive", "not_assessable", "clear", "reference")


def blocks(result: AuditFigures) -> Iterator[Block]:
    yield from funnel_charts(result)
    yield overview(result)
    for step in result.stages or ():
        shown_within = False
        for table in step._every_table:
            name = step.name if table in step.tables else f"{step.name}, with a larger reference"
            adverse = any(group.verdict == "adverse" for group in table.groups)
            if table.groups and (len(table.columns) == 1 or adverse):
                rates = groups.rates_table(table, result.rule)
                yield replace(rates, caption=f"{name}, by {table.name}")
            # An intersection's strata run to pages, and mostly repeat what a column's show.
            repeats = shown_within and len(table.columns) > 1
            if table.strata and table.strata.disagree and not repeats:
                shown_within = shown_within or bool(adverse_in_strata(table))
                within = strata.one_by_one(table, table.strata)
                yield replace(within, caption=f"{name}: {within.caption}")


def overview(result: AuditFigures) -> Table:
    return most_concern(
        result,
        result.stages or (),
        "Step",
        "The group of most concern at each step",
        "Each step is audited among the people who reached it, against that step's reference.",
    )


def ratio_title(result: AuditFigures) -> str:
    return "Denial ratio" if result.tables[0].focus == "unfavorable" else "Impact ratio"


def most_concern(
    result: AuditFigures, parts: Sequence[Step | Period], kind: str, caption: str, note: str
) -> Table:
    return Table(
        caption,
        (
            Column(kind),
            Column("Group"),
            Column("People", "count"),
            Column(ratio_title(result), "ratio"),
            Column("Verdict", "verdict"),
        ),
        tuple(
            (part.name, *worst(part, table))
            for part in parts
            for table in part.tables
            if len(table.columns) == 1 and len(table.groups) > 1
        ),
        note,
    )


def worst(step: Step | Period, table: AuditTable) -> tuple[Cell, ...]:
    rows = [_worst_of(each) for each in step._every_table if each.columns == table.columns]
    return next((row for row in rows if row[-1] == "adverse"), rows[0])


def _concern(group: GroupResult) -> tuple[int, bool, float]:
    is_ahead = (group.judged.impact_ratio.value or 0) > 1
    return _WORST_FIRST.index(group.verdict), is_ahead, group.judged.p_value or 0


def _worst_of(table: AuditTable) -> tuple[Cell, ...]:
    group = min(table.present, key=_concern)
    if group.verdict != "adverse" and (within := adverse_in_strata(table)):
        stratum, member = within[0]
        name = f"{', '.join(member.group)} in {', '.join(stratum.stratum)}"
        return name, member.n, member.ratio(table.focus), member.verdict
    if ahead := next(
        (g for g in table.present if g.favored and group.group == table.reference), None
    ):
        name = f"{ahead.name}, ahead of {group.name}"
        return name, ahead.n, ahead.judged.ratio(table.focus), group.verdict
    return group.name, group.n, group.judged.ratio(table.focus), group.verdict


def funnel_charts(result: AuditFigures) -> Iterator[Lines]:
    steps = result._single_steps
    for at, first in enumerate(steps[0].tables if steps else ()):
        shown = sorted(first.groups, key=lambda group: -group.n)[:_MOST_SERIES]
        rates = [{g.group: g.rates["selection_rate"] for g in s.tables[at].groups} for s in steps]
        nobody = Estimate.undefined("nobody of the group reached this step")
        if shown and len(first.columns) == 1:
            yield Lines(
                f"The share who pass each step, by {first.name}",
                "Step",
                "Share who go on",
                tuple(
                    Series(g.name, tuple(enumerate(rate.get(g.group, nobody) for rate in rates)))
                    for g in shown
                ),
                steps=tuple(step.name for step in steps),
            )


def subgroups_table(result: AuditFigures) -> Table:
    strata = result.tables[0].strata
    like = f" Ratios and tests compare people with the same {strata.name}." if strata else ""
    return Table(
        "Subgroups that fare worse than everyone else",
        (
            Column("Subgroup"),
            Column("People", "count"),
            Column(
                "Selection rate" if result.tables[0].focus == "unfavorable" else "Rate", "percent"
            ),
            Column(ratio_title(result), "ratio"),
            Column("Corrected p", "p_value"),
            Column("Verdict", "verdict"),
        ),
        tuple(
            (
                s.name,
                s.n,
                s.selection_rate,
                s.judged_ratio or s.impact_ratio,
                s.p_adjusted,
                s.verdict,
            )
            for s in result.subgroups or ()
        ),
        "The p-values allow for the search; the intervals do not, so the worst ratios look a "
        f"little worse than they are.{like}",
    )
