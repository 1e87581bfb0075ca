"""The charts and tables that show one table of groups."""

from collections.abc import Iterator
from dataclasses import replace

from evenhand.fairness.comparing.verdicts import Focus
from evenhand.fairness.counting.selection import Rule
from evenhand.fairness.definitions.rates import OUTCOME_RATES
from evenhand.fairness.findings.phrases import Line, some_of
from evenhand.fairness.records import AuditTable, GroupResult, StratumGroup
from evenhand.report.document import Bars, Block, Cell, Chart, Column, Intervals, Mark, Table
from evenhand.report.formatting import counted
from evenhand.results import Estimate

UNKNOWN_GROUP = "(unknown)"
MOST_CHARTED = 40


def count_in_focus(group: GroupResult | StratumGroup, focus: Focus) -> int:
    return group.selected if focus == "favorable" else group.n - group.selected


def rate_in_focus(rate: Estimate, focus: Focus) -> Estimate:
    if focus == "favorable":
        return rate
    value, low, high = (None if p is None else 1 - p for p in (rate.value, rate.high, rate.low))
    return Estimate(value, low, high, rate.reason)


def ratio_title(focus: Focus) -> str:
    return "Impact ratio" if focus == "favorable" else "Denial ratio"


def rate_title(rule: Rule, focus: Focus = "favorable") -> str:
    if focus == "unfavorable":
        return "Unfavorable rate"
    if rule.basis == "outcome":
        return "Good outcome rate"
    return "Selection rate" if rule.median_ties is None else "Scoring rate"


def blocks(table: AuditTable, rule: Rule, band: tuple[float, float]) -> Iterator[Block]:
    yield from charts(table, rule, band)
    yield rates_table(table, rule)
    if len(table.present) > 1:
        yield _gaps_table(table)
        yield _tests_table(table)
    if any(group.outcomes for group in table.groups):
        yield outcome_rates_table(table)
        yield _outcome_counts_table(table)


def largest(table: AuditTable, most: int) -> list[GroupResult]:
    """The groups worth the room, best rate first: the reference, the adverse, then the largest."""
    kept = sorted(
        table.present, key=lambda g: (g.group != table.reference, g.verdict != "adverse", -g.n)
    )
    return sorted(kept[:most], key=lambda group: -group.selected / group.n)


def charts(
    table: AuditTable, rule: Rule, band: tuple[float, float], most: int = MOST_CHARTED
) -> tuple[Chart, ...]:
    if table.reference is None:
        return ()
    shown = largest(table, most)
    some = f" ({len(shown)} of {len(table.present):,} groups)" * (len(shown) < len(table.present))
    focus, line, title = table.focus, Line(table.focus, band), rate_title(rule, table.focus)
    bars = [
        Mark(g.name, rate_in_focus(g.rates["selection_rate"], focus), g.n, g.verdict) for g in shown
    ]
    if table.unknown:
        bars.append(Mark(UNKNOWN_GROUP, rate_in_focus(table.unknown_rate, focus), table.unknown))
    other_way = [(end, f"{end:g}") for end in band if end != line.limit and table.reference_named]
    lines = tuple(sorted([(line.limit, line.name), (1.0, "equal"), *other_way]))
    ratio = f"Adjusted {ratio_title(focus).lower()}" if table.strata else ratio_title(focus)
    return (
        Bars(f"{title} by {table.name}{some}", title, tuple(bars)),
        Intervals(
            f"{ratio} against {', '.join(table.reference)}, with 95% intervals{some}",
            ratio,
            tuple(
                Mark(g.name, bare_if_exact(g.judged.ratio(focus)), g.n, g.verdict) for g in shown
            ),
            lines,
        ),
    )


def rates_table(table: AuditTable, rule: Rule, most: int | None = None) -> Table:
    room, focus = most or len(table.groups), table.focus
    shown = [*largest(table, room), *(group for group in table.groups if not group.n)][:room]
    rows: list[list[Cell]] = [
        [
            g.name,
            g.n,
            count_in_focus(g, focus),
            g.expected,
            rate_in_focus(g.rates["selection_rate"], focus),
            bare_if_exact(g.ratio(focus)),
            bare_if_exact(g.judged.ratio(focus)),
            g.verdict,
        ]
        for g in shown
    ]
    counted_as = "Good" if rule.basis == "outcome" else "Selected"
    unknown = table.unknown_selected
    if focus == "unfavorable":
        counted_as, unknown = "Unfavorable", table.unknown - unknown
    if table.unknown:
        rate = rate_in_focus(table.unknown_rate, focus)
        rows.append([UNKNOWN_GROUP, table.unknown, unknown, None, rate, None, None, None])
    columns = [
        Column("Group"),
        Column("People", "count"),
        Column(counted_as, "count"),
        Column("Expected" if focus == "favorable" else "Expected to pass", "number"),
        Column("Rate", "percent"),
        Column("Raw ratio" if table.strata else ratio_title(focus), "ratio"),
        Column("Adjusted ratio", "ratio"),
        Column("Verdict", "verdict"),
    ]
    # A summary has no room for both ratios and the rate.
    dropped = ({"Rate"} if most else set()) if table.strata else {"Adjusted ratio"}
    if not rule.top:
        dropped.add(columns[3].title)
    kept = [at for at, column in enumerate(columns) if column.title not in dropped]
    return Table(
        f"{rate_title(rule, focus)}s by {table.name}, with 95% intervals",
        tuple(columns[at] for at in kept),
        tuple(tuple(row[at] for at in kept) for row in rows),
        " ".join(_notes(table, hidden=len(table.groups) - len(shown))),
    )


def _notes(table: AuditTable, hidden: int) -> Iterator[str]:
    if hidden:
        yield f"The report has {counted(hidden, 'more group')}."
    if any(group.favored for group in table.groups):
        yield f"The reference is {', '.join(table.reference or ())}, and it is the side behind."
    if len(answers := table.unknown_answers or {}) > 1:
        yield f"Unknown: {some_of([f'{answer} {n:,}' for answer, n in answers.items()])}."
    if table.cluster:
        yield f"Intervals and tests allow for rows that share one {table.cluster}."


def bare_if_exact(ratio: Estimate) -> Estimate:
    """A reference's ratio to itself is shown without an interval."""
    return replace(ratio, low=None, high=None) if ratio.low == ratio.high else ratio


def compared(table: AuditTable) -> list[GroupResult]:
    """Groups that cannot be assessed are named once, under the table of rates."""
    others = [g for g in largest(table, len(table.groups)) if g.group != table.reference]
    return [group for group in others if group.verdict != "not_assessable"] or others


def _gaps_table(table: AuditTable) -> Table:
    favorable = table.focus == "favorable"
    return Table(
        f"Size of each {'raw ' * bool(table.strata)}gap against {', '.join(table.reference or ())}",
        (
            Column("Group"),
            Column("Parity difference (points)", "points"),
            Column("Denial ratio" if favorable else "Impact ratio", "ratio"),
            Column("Shortfall at the reference's rate", "count"),
            Column("Shortfall at the pooled rate", "count"),
        ),
        tuple(
            (
                g.name,
                g.parity_difference,
                g.denial_ratio if favorable else g.impact_ratio,
                g.shortfall.parity,
                g.shortfall.pooled,
            )
            for g in compared(table)
            if g.shortfall
        ),
        "A shortfall is how many more of the group would have had the favorable result; a "
        "negative one is a surplus.",
    )


def _more(group: GroupResult) -> tuple[int | None, int | None]:
    more = group.more_people
    return (more.group, more.reference) if more else (None, None)


def _tests_table(table: AuditTable) -> Table:
    return Table(
        f"Could chance explain the {'raw ' * bool(table.strata)}gap?",
        (
            Column("Group"),
            Column("Under four-fifths"),
            Column("z", "number"),
            Column("Fisher's p", "p_value"),
            Column("Corrected p", "p_value"),
            Column("More of the group", "count"),
            Column("More of the reference", "count"),
        ),
        tuple(
            (g.name, g.below_four_fifths, g.z, g.p_value, g.p_adjusted, *_more(g))
            for g in compared(table)
        ),
        f"Corrected for {counted(table.comparisons, 'pair')} of groups. Intervals and z (whose "
        "line is 1.96) are not corrected, so a gap can look firm there and still be inconclusive. "
        "The last two columns say about how many more people, at the same rates, would settle it.",
    )


def outcome_rates_table(table: AuditTable, most: int | None = None) -> Table:
    return Table(
        f"Error rates by {table.name}",
        (Column("Group"), *(Column(rate.title, "percent") for rate in OUTCOME_RATES.values())),
        tuple(
            (group.name, *(group.rates[name] for name in OUTCOME_RATES))
            for group in largest(table, most or len(table.groups))
        ),
        "Positive means favorable. "
        + " ".join(f"{rate.title}: {rate.meaning}." for rate in OUTCOME_RATES.values()),
    )


def _outcome_counts_table(table: AuditTable) -> Table:
    titles = (
        "Selected, good outcome",
        "Selected, bad outcome",
        "Not selected, good outcome",
        "Not selected, bad outcome",
        "Outcome unknown",
    )
    return Table(
        "The counts behind the error rates",
        (
            Column("Group"),
            *(Column(title, "count") for title in titles),
            Column("False negatives per false positive", "number"),
        ),
        tuple(
            (group.name, c.tp, c.fp, c.fn, c.tn, c.unknown, group.errors_ratio)
            for group in largest(table, len(table.groups))
            if (c := group.outcomes)
        ),
    )
