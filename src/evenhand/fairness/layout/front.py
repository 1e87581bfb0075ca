"""The first page of an audit's report."""

from dataclasses import replace

from evenhand.fairness.comparing.estimates import estimates
from evenhand.fairness.figures import AuditFigures
from evenhand.fairness.findings.headline import Gap, main_gap
from evenhand.fairness.findings.phrases import audited
from evenhand.fairness.layout import groups, method
from evenhand.report.document import Bars, Chart, Mark
from evenhand.report.first_page import MOST_MARKS, FirstPage, advice
from evenhand.stats.intervals import wilson


def first_page(result: AuditFigures) -> FirstPage:
    return FirstPage(
        headline=result.headline,
        chart=_chart(result),
        findings=result.findings,
        audited=_audited(result),
        next_step=f"{_next_step(result)} {method.SIGNAL}",
    )


def _chart(result: AuditFigures) -> Chart | None:
    """The comparison that the headline tells."""
    gap = main_gap(result)
    if gap is None:
        table = next((t for t in result.tables if len(t.present) > 1), result.tables[0])
    elif gap.table is None:
        return _two_sides(result, gap)
    else:
        table = replace(gap.table, focus="unfavorable") if gap.unfavorable else gap.table
    # The unknown group takes a row too.
    drawn = groups.charts(table, result.rule, result.ratio_band, MOST_MARKS - bool(table.unknown))
    if not drawn:
        return None
    rates, ratios = drawn
    # Raw rates would not show a like-for-like gap.
    chart = ratios if table.strata else rates
    within = f"within each {table.strata.name}" if table.strata else ""
    caption = ", ".join(filter(None, (chart.caption, within, gap.place if gap else "")))
    return replace(chart, caption=caption)


def _two_sides(result: AuditFigures, gap: Gap) -> Bars:
    title = groups.rate_title(result.rule, "unfavorable" if gap.unfavorable else "favorable")
    marks = []
    for side in (gap.other, gap.own):
        count = side.n - side.selected if gap.unfavorable else side.selected
        (rate,) = estimates(wilson(count, side.n), "there is nobody")
        name = ", ".join(side.labels) or "Everyone else"
        marks.append(Mark(name, rate, side.n, "adverse" if side is gap.own else "reference"))
    return Bars(f"{title} {gap.place}".strip(), title, tuple(marks))


def _audited(result: AuditFigures) -> str:
    columns = " and ".join(table.name for table in result.tables if len(table.columns) == 1)
    strata, rows = result.tables[0].strata, result.rows
    within = f", within each {strata.name}" if strata else ""
    who = audited(result, result.people)
    if each := result.provenance.settings.get("one_per", ())[1:]:
        who += f", counted once for each {' and '.join(each)}"
    text = f"{who}, compared by {columns}{within}. {result.rule.text}"
    if rows.left_out:
        text += (
            f" The appendix says why {rows.read - rows.used:,} of {rows.read:,} rows were left out."
        )
    return text


def _next_step(result: AuditFigures) -> str:
    if result.cautions:
        return "Deal with the first finding, and run the audit again before relying on it."
    adverse = "Find out what causes the gap, and whether that is a real need of the job or product."
    if not result.tables[0].strata:
        adverse += " If the groups sought different jobs or products, audit again within each."
    if result.rule.cutoff is not None and result.rule.median_ties is None:
        adverse += " Use evenhand cutoffs to see what other pass marks would do."
    return advice(
        result.findings,
        adverse=f"{adverse} Take legal advice before changing any decision.",
        unsettled="Do not read this as a pass. Audit a longer period, to count more people.",
        clear="Keep this report, and audit again on new decisions or when the process changes.",
    )
