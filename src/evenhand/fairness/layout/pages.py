"""The short summary and the full report of an audit."""

from collections.abc import Iterator
from dataclasses import replace

from evenhand.errors import listing
from evenhand.fairness.figures import AuditFigures
from evenhand.fairness.findings.phrases import audited, audited_noun
from evenhand.fairness.layout import (
    definitions,
    front,
    groups,
    ll144,
    method,
    periods,
    stages,
    strata,
)
from evenhand.fairness.records import AuditTable
from evenhand.people.values.labels import Merge, label_key, tidy
from evenhand.report import sections
from evenhand.report.document import (
    Block,
    Bullets,
    Chart,
    Column,
    Document,
    Findings,
    Paragraph,
    Section,
    Table,
)
from evenhand.report.first_page import full_report
from evenhand.report.formatting import counted
from evenhand.tables.table import BadValue

_MOST_GROUPS_IN_SUMMARY = 10
_MOST_SPELLINGS_IN_SUMMARY = 6
_MOST_MERGES_IN_SUMMARY = 12


def summary(result: AuditFigures) -> Document:
    told = [line for merge in result.merges if (line := _merge_line(merge))]
    merges = told[:_MOST_MERGES_IN_SUMMARY]
    if more := len(result.merges) - len(merges):
        merges.append(f"The report lists {counted(more, 'more merge')}, such as of letter case.")
    data = (
        *_rows_line(result),
        *(f"Not a number: {bad.value!r} in {_place(bad)}." for bad in result.bad_scores[:3]),
        *result.notes,
        *merges,
    )
    return Document(
        result.title,
        _subtitle(result),
        (
            _findings(result),
            Section("Figures", tuple(_summary_figures(result))),
            Section("Data", (*_rows_to_people(result), Bullets(data), Paragraph(method.SIGNAL))),
        ),
    )


def _summary_figures(result: AuditFigures) -> Iterator[Block]:
    if result.ll144:
        yield from ll144.blocks(result.ll144, result.people)
    for table in result.tables:
        if result.ll144 is None or table.strata:
            yield groups.rates_table(table, result.rule, _MOST_GROUPS_IN_SUMMARY)
        if len(table.columns) == 1 and any(group.outcomes for group in table.groups):
            yield groups.outcome_rates_table(table, _MOST_GROUPS_IN_SUMMARY)
            yield definitions.overview(result, table, supported_only=True)
            if table.conflict:
                yield definitions.conflict(table, table.conflict)
    if result.stages:
        yield stages.overview(result)
    if result.periods:
        yield periods.overview(result)
    yield from _suppressed(result)


def _rows_to_people(result: AuditFigures) -> Iterator[Table]:
    if not _each_row_is_a_person(result):
        yield sections.rows_to_people(result.rows, result.people, audited_noun(result))


def _rows_line(result: AuditFigures) -> Iterator[str]:
    if _each_row_is_a_person(result):
        yield sections.rows_line(result.rows)


def _each_row_is_a_person(result: AuditFigures) -> bool:
    return result.rows.read == result.rows.used == result.people


def _suppressed(result: AuditFigures) -> Iterator[Table]:
    if result.suppressed:
        yield Table(
            "Groups whose counts are suppressed",
            (Column("Group"), Column("Total, as written"), Column("Selected, as written")),
            tuple((row.name, row.total, row.selected) for row in result.suppressed),
            "These people are in none of the other figures.",
        )


def report(result: AuditFigures) -> Document:
    published = []
    if result.ll144:
        blocks = (
            Paragraph(result.rule.text),
            *ll144.blocks(result.ll144, result.people),
            *_suppressed(result),
        )
        published = [
            Section(ll144.TITLE, blocks, ends_page=True),
            Section("Not part of the published summary", (Paragraph(ll144.THE_REST),)),
        ]
    body = (
        *(_of_table(result, table) for table in result.tables),
        *(_judged_again(result, table) for table in result.with_larger_reference or ()),
        Section("Step by step", tuple(stages.blocks(result)) if result.stages else ()),
        Section("Over time", tuple(periods.blocks(result)) if result.periods else ()),
        Section("Subgroups", (stages.subgroups_table(result),) if result.subgroups else ()),
    )
    appendix = (
        Section("What was left out or merged", tuple(_data_blocks(result))),
        Section("Method", (method.terms(result),)),
        Section("Limits", (method.limits(result),)),
    )
    page = front.first_page(result)
    whole = full_report(result.title, _subtitle(result), page, body, appendix, result.provenance)
    first, *rest = whole.sections
    return replace(whole, sections=(first, *published, *rest))


def charts(result: AuditFigures) -> tuple[Chart, ...]:
    found: list[Chart] = []
    for table in result.tables:
        found += groups.charts(table, result.rule, result.ratio_band)
        found += definitions.calibration_chart(result, table)
    return (*found, *stages.funnel_charts(result), *periods.trend_charts(result))


def _of_table(result: AuditFigures, table: AuditTable) -> Section:
    own = groups.blocks(table, result.rule, result.ratio_band)
    return Section(
        f"By {table.name}", (*own, *strata.blocks(table), *definitions.blocks(result, table))
    )


def _judged_again(result: AuditFigures, table: AuditTable) -> Section:
    blocks = (groups.rates_table(table, result.rule), *strata.blocks(table))
    return Section(f"By {table.name}, with a larger reference", blocks)


def _subtitle(result: AuditFigures) -> str:
    return f"{audited(result, result.people)} in {', '.join(result.provenance.sources)}"


def _findings(result: AuditFigures) -> Section:
    lead = Paragraph(f"{result.headline} {result.rule.text}")
    return Section("Findings", (lead, Findings(result.findings)))


def _place(bad: BadValue) -> str:
    return bad.source if bad.row is None else f"row {bad.row:,} of {bad.source}"


def _spellings(merge: Merge) -> str:
    return ", ".join(f'"{spelling}" ({count:,})' for spelling, count in merge.spellings.items())


def _merge_line(merge: Merge) -> str:
    """Only the spellings that differ from the label by more than case and spacing."""
    differing = {label_key(text): tidy(text) for text in reversed(list(merge.spellings))}
    differing.pop(label_key(merge.label), None)
    if not differing:
        return ""
    spellings = listing(reversed(differing.values()), _MOST_SPELLINGS_IN_SUMMARY)
    return f"{merge.column}: {spellings} counted as {merge.label or 'unknown'}."


def _data_blocks(result: AuditFigures) -> Iterator[Block]:
    yield from _rows_to_people(result)
    if lines := (*_rows_line(result), *result.notes):
        yield Bullets(lines)
    yield from _suppressed(result)
    if result.bad_scores:
        yield Table(
            "The first scores that are not numbers",
            (Column("Value"), Column("Where")),
            tuple((bad.value, _place(bad)) for bad in result.bad_scores),
        )
    if not result.merges:
        yield Paragraph("No labels were merged or recoded.")
        return
    yield Table(
        "Labels that were merged, recoded or read as unknown",
        (Column("Column"), Column("Counted as"), Column("Spellings in the data (people)")),
        tuple(
            (merge.column, merge.label or groups.UNKNOWN_GROUP, _spellings(merge))
            for merge in result.merges
        ),
    )
