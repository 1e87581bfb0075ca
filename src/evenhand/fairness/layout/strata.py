"""The like-for-like figures of one table."""

from collections.abc import Iterator

from evenhand.fairness.layout.groups import compared, count_in_focus, rate_in_focus, ratio_title
from evenhand.fairness.records import AuditTable, Strata
from evenhand.report.document import Block, Cell, Column, Table
from evenhand.report.formatting import people

_ROWS_OF_STRATA = 60


def blocks(table: AuditTable) -> Iterator[Block]:
    if table.strata is None or len(table.groups) < 2:
        return
    yield _tests(table, table.strata)
    if len(table.columns) == 1 or table.strata.disagree:
        yield one_by_one(table, table.strata)


def _tests(table: AuditTable, strata: Strata) -> Table:
    return Table(
        f"Like for like, within the same {strata.name}",
        (
            Column("Group"),
            Column("People compared", "count"),
            Column("Not compared", "count"),
            Column("Mantel-Haenszel p", "p_value"),
            Column("Corrected p", "p_value"),
            Column("Breslow-Day p", "p_value"),
        ),
        tuple(
            (
                g.name,
                a.compared,
                a.not_compared,
                a.p_value,
                a.p_adjusted,
                a.breslow_day.p_value if a.breslow_day else None,
            )
            for g in compared(table)
            if (a := g.adjusted)
        ),
        f"People are compared only where their {strata.name} also holds the reference, and "
        f"{people(strata.nobody_to_compare)} shared theirs with no other group at all. A small "
        f"Breslow-Day p means that the gap differs from one {strata.name} to another. Where pools "
        "are small, the Mantel-Haenszel p is exact.",
    )


def one_by_one(table: AuditTable, strata: Strata) -> Table:
    """Whole strata until the table is long; after that, only adverse groups."""
    rows: list[tuple[Cell, ...]] = []
    whole = 0
    by_size = sorted(strata.listed, key=lambda stratum: -sum(g.n for g in stratum.groups))
    crowded = sum(len(stratum.groups) for stratum in by_size) > _ROWS_OF_STRATA
    for stratum in by_size if crowded and not strata.disagree else strata.listed:
        groups = list(stratum.groups)
        if len(rows) < _ROWS_OF_STRATA:
            whole += 1
        elif any(group.verdict == "adverse" for group in groups):
            groups = [g for g in groups if g.verdict in ("adverse", "reference") or g.favored]
        else:
            continue
        rows += [
            (
                ", ".join(stratum.stratum),
                ", ".join(g.group),
                g.n,
                count_in_focus(g, table.focus),
                rate_in_focus(g.selection_rate, table.focus),
                None if g.group == stratum.reference else g.ratio(table.focus),
                g.verdict,
            )
            for g in groups
        ]
    note = (
        f"The gap depends on {strata.name}, so each has its own reference, and verdicts that allow "
        "for them all."
        if strata.disagree
        else f"The gap shows no sign of depending on {strata.name}, so the combined figure is the "
        "finding, and a row is marked adverse only if that is too."
    )
    unjudged = (g for s in strata.listed for g in s.groups if g.verdict == "not_assessable")
    if reasons := dict.fromkeys(g.reason for g in unjudged if g.reason):
        note += f" Not assessable means that {', or that '.join(reasons)}."
    if whole < strata.count:
        note += f" Shown in full: {whole:,} of {strata.count:,}. Use --where to audit any one."
    return Table(
        f"Rates by {table.name} in each {strata.name}",
        (
            Column(strata.name),
            Column("Group"),
            Column("People", "count"),
            Column("Selected" if table.focus == "favorable" else "Unfavorable", "count"),
            Column("Rate", "percent"),
            Column(ratio_title(table.focus), "ratio"),
            Column("Verdict", "verdict"),
        ),
        tuple(rows),
        note,
    )
