"""Findings on whom and what the audit does not cover."""

import re
from collections.abc import Iterator

from evenhand.fairness.figures import AuditFigures
from evenhand.fairness.findings.phrases import audited, some_of
from evenhand.people.counts.totals import SUPPRESSED
from evenhand.people.reasons import DELIBERATE
from evenhand.people.values.amounts import kind_of_amount
from evenhand.report.formatting import counted, figure
from evenhand.results import Finding
from evenhand.tables.row_kinds import HEADING, NOTE, REASONS, TOTAL

_SHARE_WORTH_A_NOTE = 0.1
_EXPLAINED = {*DELIBERATE, SUPPRESSED, *(REASONS[kind] for kind in (TOTAL, NOTE, HEADING))}


def of_coverage(result: AuditFigures) -> Iterator[Finding]:
    for table in result.tables:
        if len(table.columns) == 1 and table.unknown >= _SHARE_WORTH_A_NOTE * result.people:
            yield Finding(
                "note",
                f"{table.name} is unknown for {audited(result, table.unknown)} "
                f"({figure(table.unknown / result.people, 'percent')}). If they are not a "
                "cross-section, the true gaps may differ.",
            )
    rows = result.rows
    lost = sum(count for reason, count in rows.left_out.items() if reason not in _EXPLAINED)
    if lost >= _SHARE_WORTH_A_NOTE * (eligible := rows.used + lost):
        undated = any(re.search(r"\bdate\b", why) for why in rows.left_out.keys() - _EXPLAINED)
        what = result.rule.basis + " or date" * undated
        text = f"Of {counted(eligible, 'row')}, {lost:,} had no usable {what} and were left out."
        if "decision is blank" in rows.left_out:
            text += ' If a blank means turned down, add "(blank)" to the --unfavorable values.'
        yield Finding("note", text)


def of_suppressed(result: AuditFigures) -> Iterator[Finding]:
    if result.suppressed:
        yield Finding(
            "not_assessable",
            f"A count is suppressed for {some_of([row.name for row in result.suppressed])}. Those "
            "people are in none of the figures, so a gap against them cannot be ruled out.",
        )


def of_amounts(result: AuditFigures) -> Iterator[Finding]:
    column = result.rule.column
    if result.rule.basis == "score" and kind_of_amount(column):
        yield Finding(
            "note",
            f"{column} looks like an amount, and this audit only counts who is on each side of a "
            "line. To measure how large the difference is, use evenhand gap with --amount.",
        )
