"""All findings, in the order that a reader needs them."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from evenhand.fairness.counting.clusters import TOO_FEW_CLUSTERS
from evenhand.fairness.figures import AuditFigures
from evenhand.fairness.findings.coverage import of_amounts, of_coverage, of_suppressed
from evenhand.fairness.findings.groups import TableFindings
from evenhand.fairness.findings.headline import everyone_is_selected, main_gap
from evenhand.fairness.findings.like_for_like import (
    adverse_in_strata,
    of_adjusting,
    of_disagreement,
)
from evenhand.fairness.findings.phrases import MOST_TOLD_APART, line_name, p_text, share, some_of
from evenhand.fairness.findings.trends import of_trends
from evenhand.fairness.parts import Subgroup
from evenhand.fairness.records import AuditTable, Step
from evenhand.people.guessing.columns import hispanic_columns
from evenhand.people.guessing.jobs import job_columns
from evenhand.people.guessing.noticing import as_typed
from evenhand.report.formatting import counted, with_interval
from evenhand.results import Finding
from evenhand.stats.clustered import FEWEST_CLUSTERS
from evenhand.tables.spellings import HISPANIC, RACES, standard_name

_ORDER = ("adverse", "note", "inconclusive", "not_assessable", "clear")


def _has_adverse(table: AuditTable) -> bool:
    return any(g.verdict == "adverse" for g in table.groups) or bool(adverse_in_strata(table))


def findings_of(result: AuditFigures, columns: Sequence[str] = ()) -> tuple[Finding, ...]:
    """`columns` are all that the data have, audited or not."""
    single = [table for table in result.tables if len(table.columns) == 1]
    crossed = _of_tables(result, [table for table in result.tables if len(table.columns) > 1])
    found = [
        *_of_tables(result, single),
        *(finding for finding in crossed if finding.level == "adverse"),
        *_adverse(result, result.with_larger_reference or (), "With a larger reference"),
        *_of_job_mix(result, columns),
        *_of_steps(result),
        *_of_periods(result),
        *of_trends(result),
        *_of_scan(result),
        *_of_definitions(result),
        *of_suppressed(result),
        *_of_small_references(result),
        *of_amounts(result),
        *of_coverage(result),
        *_of_hispanic(result, columns),
        *_of_ll144(result),
    ]
    return (
        *(Finding("note", caution) for caution in result.cautions or ()),
        *_of_basis(result),
        *_of_one_result(result),
        *_gravest_first(found),
        *_gravest_first([finding for finding in crossed if finding.level != "adverse"]),
    )


def _gravest_first(findings: Sequence[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: _ORDER.index(finding.level))


def _of_basis(result: AuditFigures) -> Iterator[Finding]:
    if result.rule.basis == "outcome":
        yield Finding(
            "note",
            f"{result.rule.column} is a recorded outcome, not a decision. A gap here is a property "
            "of the data, and says nothing about how any decision maker treats these groups.",
        )


def _of_one_result(result: AuditFigures) -> Iterator[Finding]:
    """When everyone compared has the same result, the cause is usually in the file."""
    tables = result.tables
    everyone = everyone_is_selected(result)
    if not everyone and any(group.selected for table in tables for group in table.groups):
        return
    if any(table.unknown_selected != table.unknown * everyone for table in tables):
        cause = (
            "All who have the other result are in no known group. Groups may have been recorded "
            "for one result only, or a pivot table may show each label just once."
        )
    elif result.rule.basis == "score":
        cause = "Check the cutoff against the scale of the scores."
    else:
        cause = "Check that the data hold both results."
    who = "Everyone" if everyone else "Nobody"
    yield Finding("note", f"{who} in a known group has the favorable result. {cause}")


def _of_tables(result: AuditFigures, tables: Sequence[AuditTable]) -> list[Finding]:
    """The headline's table leads, and each table's worst gap comes before any table's second."""
    gap = main_gap(result)
    adverse, rest = [], []
    for table in sorted(tables, key=lambda table: not (gap and gap.table is table)):
        lead = f"By {table.name}"
        found = [
            *TableFindings(result, table, lead, result.tables).findings(),
            *of_disagreement(table, lead, result.tables),
            *of_adjusting(table, lead),
        ]
        adverse.append([finding for finding in found if finding.level == "adverse"])
        rest += [finding for finding in found if finding.level != "adverse"]
    return [*(finding for turn in zip_longest(*adverse) for finding in turn if finding), *rest]


def _of_job_mix(result: AuditFigures, columns: Sequence[str]) -> Iterator[Finding]:
    tables = [*result._every_table, *(t for part in result._parts for t in part._every_table)]
    if result.tables[0].strata or not any(map(_has_adverse, tables)):
        return
    settings = result.provenance.settings
    taken = f"{settings.get('group')} {settings.get('where')}".casefold()
    for column in job_columns(c for c in columns if c.casefold() not in taken)[:1]:
        yield Finding(
            "note",
            f"These figures pool every {column}. If groups differ in it, that alone can make a "
            f"gap. Add {as_typed({'by': column})} to compare like with like.",
        )


def _adverse(result: AuditFigures, tables: Sequence[AuditTable], place: str) -> Iterator[Finding]:
    # An intersection is told only when neither of its columns shows the gap.
    adverse = list(filter(_has_adverse, tables))
    for table in [table for table in adverse if len(table.columns) == 1] or adverse:
        lead = f"{place}, by {table.name}"
        yield from TableFindings(result, table, lead).adverse()
        yield from (f for f in of_disagreement(table, lead) if f.level == "adverse")


def _of_steps(result: AuditFigures) -> Iterator[Finding]:
    quiet = []
    for step in result.stages or ():
        if not any(map(_has_adverse, step._every_table)):
            quiet.append(step)
        elif _repeats_the_main_tables(result, step):
            yield Finding(
                "adverse",
                f"The step from {step.name} has the same counts as {result.rule.column}, and so "
                "the same gaps.",
            )
        else:
            place = f"At the step from {step.name}"
            yield from _adverse(result, step.tables, place)
            larger = step.with_larger_reference or ()
            yield from _adverse(result, larger, f"{place}, with a larger reference")
    settled = [
        step.name
        for step in quiet
        if step.n
        and all(g.verdict in ("clear", "reference") for t in step.tables for g in t.present)
    ]
    if settled:
        yield Finding("clear", f"Every group is clear at these steps: {some_of(settled)}.")
    if doubtful := [step.name for step in quiet if step.name not in settled]:
        yield Finding(
            "inconclusive",
            f"A gap is neither established nor ruled out at these steps: {some_of(doubtful)}.",
        )


def _repeats_the_main_tables(result: AuditFigures, step: Step) -> bool:
    """A screening decision is often one of the stages, and its findings need telling only once."""

    def counts(tables: Sequence[AuditTable]) -> list[tuple[int, int]]:
        return [(group.n, group.selected) for table in tables for group in table.groups]

    told = any(map(_has_adverse, result._every_table))
    return told and counts(step.tables) == counts(result.tables)


def _of_periods(result: AuditFigures) -> Iterator[Finding]:
    """The latest adverse periods are told in full, since they are the ones to act on."""
    periods = result.periods or ()
    adverse = [period for period in periods if any(map(_has_adverse, period._every_table))]
    for period in adverse[-MOST_TOLD_APART:]:
        place = f"In {period.name}"
        yield from _adverse(result, period.tables, place)
        larger = period.with_larger_reference or ()
        yield from _adverse(result, larger, f"{place}, with a larger reference")
    if earlier := [period.name for period in adverse[:-MOST_TOLD_APART]]:
        yield Finding("adverse", f"A gap is also adverse in {some_of(earlier, most=12)}.")
    if periods and not adverse:
        yield Finding(
            "note",
            f"No period by itself shows an adverse gap, allowing for their number "
            f"({len(periods):,}). Each holds fewer people than the whole, so one could be missed.",
        )


def _of_scan(result: AuditFigures) -> Iterator[Finding]:
    if result.scan is None:
        return
    searched = counted(result.scan.searched, "subgroup")
    if not result.subgroups:
        table = result.tables[0]
        said = "none fares worse than chance would explain. A small one could still be missed."
        if any(group.reason == TOO_FEW_CLUSTERS for group in table.groups):
            said = "could establish nothing."
        if table.cluster:
            said += (
                f" A subgroup can be tested only if it, and everyone else, each lie in "
                f"{FEWEST_CLUSTERS} or more clusters of {table.cluster}."
            )
        columns = ", ".join(result.scan.columns)
        yield Finding("note", f"The scan of {columns} tried {searched}, and {said}")
    for found in result.subgroups or ():
        yield Finding(
            "clear" if found.verdict == "reference" else found.verdict,
            f"The scan found a subgroup ({found.name}) {_subgroup_gap(result, found)}, and "
            f"unlikely to be chance even after trying {searched} ({p_text(found.p_adjusted)}).",
        )


def _subgroup_gap(result: AuditFigures, found: Subgroup) -> str:
    table = result.tables[0]
    rate, own, others = "a rate", found.selected, found.others_selected
    line = f"under {line_name(result.ratio_band)}"
    if table.focus == "unfavorable":
        rate, own, others = "an unfavorable rate", found.n - own, found.others_n - others
        line = f"over {result.ratio_band[1]:g}"
    link = f". Within the same {table.strata.name} that is" if table.strata else ","
    return (
        f"with {rate} of {share(own, found.n)}, against {share(others, found.others_n)} for "
        f"everyone else{link} a ratio of "
        f"{with_interval(found.judged_ratio or found.impact_ratio, 'ratio')}. That is "
        f"{'not ' * (found.verdict != 'adverse')}{line}"
    )


def _of_definitions(result: AuditFigures) -> Iterator[Finding]:
    """The definitions that use outcomes. The others restate the groups' own verdicts."""
    for table in result.tables:
        unmet = [d for d in table.definitions if d.verdict == "adverse" and d.uses_outcome]
        if unmet and len(table.columns) == 1:
            titles = some_of([definition.title for definition in unmet], most=10)
            yield Finding(
                "adverse",
                f"By {table.name}, these definitions of fairness, which use the outcome, are not "
                f"met: {titles}. {unmet[0].text}",
            )


def _of_small_references(result: AuditFigures) -> Iterator[Finding]:
    if result.with_larger_reference or any(part.with_larger_reference for part in result._parts):
        yield Finding(
            "note",
            "A small reference group makes comparisons uncertain, and here that hid an adverse "
            "gap between larger groups. So a group that is inconclusive against the first "
            "reference can be adverse with a larger one.",
        )


def _of_hispanic(result: AuditFigures, columns: Sequence[str]) -> Iterator[Finding]:
    has_races = any(standard_name(g.group[0]) in RACES for t in result.tables for g in t.groups)
    for column in hispanic_columns(columns)[: has_races and not result.ll144]:
        yield Finding(
            "note",
            f"Each race here includes those who are Hispanic by {column}. Federal reports and New "
            "York City's summary count them apart, and so give other rates.",
        )


def _of_ll144(result: AuditFigures) -> Iterator[Finding]:
    if result.ll144 is None:
        return
    yield Finding(
        "note",
        "Local Law 144 sets no pass mark: the verdicts here are Evenhand's own reading, and are "
        "no part of the published summary. The legal audit needs an independent auditor.",
    )
    for races in (table for table in result.ll144.tables if table.kind == "race/ethnicity"):
        if not any(found.n for found in races.categories if found.category == (HISPANIC,)):
            yield Finding(
                "note",
                "Nobody counts as Hispanic or Latino. If the data ask that in a column of its own, "
                "add it with --group: without it, every race's figures are wrong for this rule.",
            )
