"""The dashboard as a document, so that it looks like every other report."""

from collections.abc import Iterator, Sequence

from evenhand.fairness.layout import groups, stages
from evenhand.fairness.parts import Period
from evenhand.fairness.records import AuditTable
from evenhand.report.document import (
    Block,
    Cell,
    Column,
    Document,
    Facts,
    Findings,
    Lines,
    Paragraph,
    Section,
    Series,
    Table,
)
from evenhand.report.formatting import with_interval
from evenhand.results import Estimate, Finding
from evenhand.review.dashboard import Audits, Dashboard

_MONTHS_LISTED, _MOST_LINES = 24, 6


def document(figures: Dashboard) -> Document:
    warning = figures.drift.warning
    sections = [
        Section("", (Findings((Finding("inconclusive", warning),)),) if warning else ()),
    ]
    flags = Section("Flags and reviews", tuple(_flags(figures)))
    if figures.audits:
        # The verdict first: a flag rate of 0% above it would reassure.
        verdict, *details = _audits(figures.audits)
        sections += [verdict, flags, *details]
    else:
        sections += [flags, Section("Groups", (Paragraph(figures.no_audits_reason or ""),))]
    return Document("", "", tuple(sections))


def _share(estimate: Estimate, meaning: str) -> str:
    if estimate.value is None:
        return f"Not known: {estimate.reason}."
    return f"{with_interval(estimate, 'percent')} {meaning}"


def _flags(figures: Dashboard) -> Iterator[Block]:
    rates, fit = figures.rates, figures.drift.recent
    facts = {
        "Decisions": f"{rates.decisions:,}, with {rates.reviewed:,} reviewed and "
        f"{rates.waiting:,} waiting",
        "Flag rate": _share(rates.flag_rate, "of decisions"),
        "Override rate": _share(rates.override_rate, "of reviews"),
        "Precision of the flag": _share(rates.precision, "of reviewed flags were overridden"),
        "Estimated miss rate": _share(
            rates.miss_rate, "of the decisions that reviewers would override have no flag"
        ),
        "Fit of the reference model": "Not known: there are too few decisions."
        if fit is None
        else f"{'R²' if fit.metric == 'r_squared' else 'AUC'} "
        f"{with_interval(fit.held_out, 'number')} on the latest {fit.rows:,} decisions",
    }
    yield Facts(tuple(facts.items()))
    if months := list(figures.months.items())[: -_MONTHS_LISTED - 1 : -1]:
        yield Table(
            "By month, with 95% intervals",
            (
                Column("Month"),
                Column("Decisions", "count"),
                Column("Flag rate", "percent"),
                Column("Reviewed", "count"),
                Column("Override rate", "percent"),
            ),
            tuple((m, r.decisions, r.flag_rate, r.reviewed, r.override_rate) for m, r in months),
        )


def _audits(audits: Audits) -> Iterator[Section]:
    before, after = audits.before_review, audits.after_review
    adverse = tuple(
        Finding("adverse", f"After review: {finding.text}")
        for finding in after.findings
        if finding.level == "adverse"
    )
    yield Section(
        "Groups",
        (
            Paragraph(f"Before review: {before.headline}"),
            Paragraph(f"After review: {after.headline}"),
            Findings(adverse),
        ),
    )
    for first, second in zip(before.tables, after.tables, strict=True):
        blocks: list[Block] = [_before_and_after(first, second)]
        if len(first.columns) == 1 and before.periods:
            blocks += _charts(audits, first)
        if before.periods and (len(first.columns) == 1 or _has_adverse_month(audits, first)):
            blocks.append(_monthly_verdicts(audits, first))
        yield Section(f"By {first.name}", tuple(blocks))


def _before_and_after(before: AuditTable, after: AuditTable) -> Table:
    return Table(
        "Share who passed, before and after review, with 95% intervals",
        (
            Column("Group"),
            Column("People", "count"),
            *(
                column
                for when in ("before", "after")
                for column in (
                    Column(f"Passed {when}", "percent"),
                    Column(f"Ratio {when}", "ratio"),
                    Column(f"Verdict {when}", "verdict"),
                )
            ),
        ),
        tuple(
            (
                group.name,
                group.n,
                *(
                    cell
                    for g in (group, after.group(*group.group))
                    for cell in (
                        g.rates["selection_rate"],
                        groups.bare_if_exact(g.impact_ratio),
                        g.verdict,
                    )
                ),
            )
            for group in groups.largest(before, groups.MOST_CHARTED)
        ),
        "The ratio is the impact ratio: the group's share over the reference's. "
        f"People whose group is unknown: {before.unknown:,}.",
    )


def _charts(audits: Audits, table: AuditTable) -> Iterator[Lines]:
    """Each group before and after review: together, unless that would be a tangle."""
    shown = groups.largest(table, _MOST_LINES)
    sides = {
        "before": audits.before_review.periods or (),
        "after": audits.after_review.periods or (),
    }
    charts = [list(sides)] if 2 * len(shown) <= _MOST_LINES else [[when] for when in sides]
    for whens in charts:
        lines = (
            Series(f"{group.name}, {when} review", tuple(_rates(sides[when], table, group.group)))
            for group in shown
            for when in whens
        )
        yield Lines(
            f"Share who passed each month, {' and '.join(whens)} review, with 95% intervals",
            "Month",
            "Passed",
            tuple(line for line in lines if line.points),
            steps=tuple(f"{month.name[:3]} {month.period[:4]}" for month in sides["before"]),
        )


def _rates(
    months: Sequence[Period], like: AuditTable, group: tuple[str, ...]
) -> Iterator[tuple[int, Estimate]]:
    for at, month in enumerate(months):
        for table in month.tables:
            for own in table.groups if table.columns == like.columns else ():
                if own.group == group and own.n:
                    yield at, own.rates["selection_rate"]


def _has_adverse_month(audits: Audits, table: AuditTable) -> bool:
    return any("adverse" in (row[3], row[6]) for row in _monthly_verdicts(audits, table).rows)


def _monthly_verdicts(audits: Audits, table: AuditTable) -> Table:
    months = zip(audits.before_review.periods or (), audits.after_review.periods or (), strict=True)
    return Table(
        "The group of most concern each month, with 95% intervals",
        (
            Column("Month"),
            *(
                column
                for when in ("before", "after")
                for column in (
                    Column(f"{when.capitalize()} review"),
                    Column(f"Ratio {when}", "ratio"),
                    Column(f"Verdict {when}", "verdict"),
                )
            ),
        ),
        tuple(
            (before.name, *_of_most_concern(before, table), *_of_most_concern(after, table))
            for before, after in reversed(list(months))
        ),
        "Look at enough months and one will seem adverse by chance. These verdicts allow for "
        "that, so a month needs stronger evidence than its interval suggests.",
    )


def _of_most_concern(month: Period, like: AuditTable) -> tuple[Cell, ...]:
    table = next(table for table in month.tables if table.columns == like.columns)
    if len(table.present) < 2:
        return None, None, "not_assessable"
    name, _, ratio, verdict = stages.worst(month, table)
    return name, ratio, verdict
