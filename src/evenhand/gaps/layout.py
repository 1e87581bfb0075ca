"""The short summary and the full report of a regression gap."""

import math
from collections.abc import Iterator
from typing import Any

from evenhand.fairness.layout.method import SIGNAL
from evenhand.gaps import wording as w
from evenhand.gaps.records import FEWEST_PEOPLE, GapFigures, GapTable, GroupGap, Measure, Person
from evenhand.gaps.rounding import converted
from evenhand.report import sections
from evenhand.report.document import (
    Bars,
    Block,
    Bullets,
    Cell,
    Chart,
    Column,
    Document,
    Facts,
    Findings,
    Intervals,
    Mark,
    Paragraph,
    Section,
    Style,
    Table,
)
from evenhand.report.first_page import FirstPage, advice, full_report
from evenhand.report.formatting import people
from evenhand.results import Estimate

_MOST_EXPLAINED = 4
_LIMITS = (
    SIGNAL,
    "What is left is what these factors do not explain. It may be unequal treatment, or a "
    "legitimate factor that is not in the data.",
    "A factor that the organization itself awards, such as rank, can hide a gap: if promotion is "
    "uneven, people of the same rank are not alike.",
    "A control of numbers enters as a straight line. If its effect bends, cut it into ranges, as "
    "in age:30,40,50.",
)


def summary(result: GapFigures) -> Document:
    figures: list[Block] = []
    for table in result.tables:
        figures += [_gaps(result, table), *_pay(table), *_matches(result, table)]
    data = Bullets((sections.rows_line(result.rows), *result.notes))
    return _document(
        result, Section("Figures", tuple(figures)), Section("Data", (data, Paragraph(SIGNAL)))
    )


def report(result: GapFigures) -> Document:
    merged = (
        f"{m.column}: {', '.join(map(repr, m.spellings))} counted as {m.label or 'unknown'}."
        for m in result.merges
    )
    data = sections.rows_to_people(result.rows, result.people), Bullets((*result.notes, *merged))
    body = (Section(f"By {table.name}", tuple(_blocks(result, table))) for table in result.tables)
    appendix = (
        Section("What was left out or merged", data),
        Section("Method", (_method(result),)),
        Section("Limits", (Bullets(_LIMITS),)),
    )
    page = _first_page(result)
    return full_report(result.title, _subtitle(result), page, body, appendix, result.provenance)


def _first_page(result: GapFigures) -> FirstPage:
    def gravity(table: GapTable) -> tuple[bool, float]:
        ranks = ((g.verdict != "adverse", g.p_adjusted) for g in table.compared)
        return min(((mild, 1 if p is None else p) for mild, p in ranks), default=(True, 1))

    factors = w.and_list([*result.by, *result.controls] or ["nothing"])
    step = advice(
        result.findings,
        adverse=(
            "Read the files of those who fared worst for a legitimate factor that the data lack. "
            "If there is none, take legal advice on closing the gap."
        ),
        unsettled="Do not read this as a pass. Measure again with more people, or fewer groups.",
        clear="Check that each factor allowed for is itself fair, and measure again on new data.",
    )
    return FirstPage(
        headline=result.headline,
        chart=_gaps_chart(result, min(result.tables, key=gravity)),
        findings=result.findings,
        audited=(
            f"{people(result.people)}, compared by {w.and_list([t.name for t in result.tables])}, "
            f"allowing for {factors}. {result.measure.text}"
        ),
        next_step=f"{step} {SIGNAL}",
    )


def charts(result: GapFigures) -> tuple[Chart, ...]:
    blocks = (block for table in result.tables for block in _blocks(result, table))
    return tuple(block for block in blocks if isinstance(block, Bars | Intervals))


def group_records(result: GapFigures) -> dict[str, list[Any]]:
    pairs = [(table, group) for table in result.tables for group in table.groups]
    records: dict[str, list[Any]] = {
        "table": [t.name for t, _ in pairs],
        "group": [g.name for _, g in pairs],
    }
    for name in ("raw", "adjusted"):
        for end, suffix in (("value", ""), ("low", "_low"), ("high", "_high")):
            records[name + suffix] = [getattr(getattr(g, name), end) for _, g in pairs]
    return records | {
        key: [getattr(g, key) for _, g in pairs] for key in ("n", "p_adjusted", "verdict")
    }


def _document(result: GapFigures, *rest: Section) -> Document:
    lead = Paragraph(f"{result.headline} {result.measure.text}")
    findings = Section("Findings", (lead, Findings(result.findings)))
    return Document(result.title, _subtitle(result), (findings, *rest))


def _subtitle(result: GapFigures) -> str:
    return f"{people(result.people)} in {', '.join(result.provenance.sources)}"


def _style(measure: Measure) -> Style:
    return "amount" if measure.unit == "amount" else "points"


def _unit(measure: Measure) -> str:
    return {"amount": measure.column, "log": "log points", "share": "points"}[measure.unit]


def _shown(gap: Estimate, measure: Measure) -> Estimate:
    """A gap in logarithms is shown in percent, as the findings give it."""
    return converted(gap, math.expm1) if measure.unit == "log" else gap


def _shown_unit(measure: Measure) -> str:
    return "percent" if measure.unit == "log" else _unit(measure)


def _gaps_chart(result: GapFigures, table: GapTable) -> Intervals:
    measure, reference = result.measure, table.reference[0]
    marks = []
    for group in table.compared:
        marks += [Mark(f"{group.name}: raw", _shown(group.raw, measure), group.n)] * bool(
            group.parts
        )
        marks.append(
            Mark(
                group.name + ": adjusted" * bool(group.parts),
                _shown(group.adjusted, measure),
                group.n,
                group.verdict,
            )
        )
    axis = f"Gap ({_shown_unit(measure)})"
    caption = f"Gaps against {reference}, with 95% intervals"
    return Intervals(caption, axis, tuple(marks), ((0.0, "no gap"),), _style(measure))


def _blocks(result: GapFigures, table: GapTable) -> Iterator[Block]:
    measure, chart = result.measure, _gaps_chart(result, table)
    yield chart
    yield _gaps(result, table)
    yield _details(result, table)
    explained = sorted((g for g in table.compared if g.parts), key=lambda group: group.p_value or 0)
    for group in explained[:_MOST_EXPLAINED]:
        parts = [Mark(part.control, Estimate(part.explains, None, None)) for part in group.parts]
        parts.append(Mark("Left unexplained", group.adjusted, stressed=True))
        yield Bars(
            f"What makes up the raw gap for {group.name}", chart.axis, tuple(parts), _style(measure)
        )
        yield _steps(result, group)
    yield from _pay(table)
    yield from _strata(result, table)
    yield from _matches(result, table)


def _gaps(result: GapFigures, table: GapTable) -> Table:
    measure = result.measure
    mean = Column("Favorable", "percent") if measure.unit == "share" else Column("Mean", "amount")
    gaps = (Column(f"{kind} gap", _style(measure)) for kind in ("Raw", "Adjusted"))
    return Table(
        f"Gaps by {table.name} ({_shown_unit(measure)}), with 95% intervals",
        (Column("Group"), Column("People", "count"), mean, *gaps, Column("Verdict", "verdict")),
        tuple(
            (
                g.name,
                g.n,
                g.mean,
                *(
                    None if g.verdict == "reference" else _shown(gap, measure)
                    for gap in (g.raw, g.adjusted)
                ),
                g.verdict,
            )
            for g in table.groups
        ),
        f"Each gap is the group less {w.who(table, table.reference)}{w.alike(result)}."
        + f" Left out for an unknown group: {people(table.unknown)}." * bool(table.unknown),
    )


def _details(result: GapFigures, table: GapTable) -> Table:
    offered = {
        "explained": Column("Explained", _style(result.measure)),
        "percent": Column("Adjusted gap (%)", "amount"),
        "cost": Column("Cost to close", "amount"),
        "excess": Column(f"Extra {w.unfavorable(result.measure)}", "count"),
        "odds_ratio": Column("Odds ratio", "ratio"),
        "p_adjusted": Column("Corrected p", "p_value"),
    }
    keys = [key for key in offered if any(getattr(g, key) is not None for g in table.compared)]
    return Table(
        "The same gaps in other terms",
        (Column("Group"), *(offered[key] for key in keys)),
        tuple((g.name, *(getattr(g, key) for key in keys)) for g in table.compared),
    )


def _steps(result: GapFigures, group: GroupGap) -> Table:
    style = _style(result.measure)
    note = (
        "Each factor's part is how far the gap moves when it is added, so the order matters."
        if group.odds_ratio and group.odds_ratio.value is not None
        else "A factor's part does not depend on the order. The gap after adding it does."
    )
    note += " Log points add up, and are near to percent: -10 is 9.5% less." * (
        result.measure.unit == "log"
    )
    return Table(
        f"The gap for {group.name} as each factor is added",
        (Column("Allowing for"), Column("Gap", style), Column("Its part of the raw gap", style)),
        (
            ("Nothing", group.raw.value, None),
            *((f"+ {p.control}", p.gap_after, p.explains) for p in group.parts),
        ),
        note,
    )


def _pay(table: GapTable) -> Iterator[Table]:
    rows = [
        (g.name, p.median, p.mean_gap, p.median_gap, *p.quartiles)
        for g in table.groups
        if (p := g.pay)
    ]
    titles = ("Mean gap", "Median gap", "Lowest quarter", "Second", "Third", "Highest quarter")
    if rows:
        yield Table(
            f"Means, medians and quarters by {table.name}, allowing for nothing",
            (
                Column("Group"),
                Column("Median", "amount"),
                *(Column(title, "percent") for title in titles),
            ),
            tuple(rows),
            "These describe everyone who has an amount, as European pay reports do. A gap is how "
            "far the group is under the one at 0%, and a quarter shows the group's share of it.",
        )


def _strata(result: GapFigures, table: GapTable) -> Iterator[Block]:
    by = w.and_list(result.by) if result.by else ""
    if table.strata is not None and not table.strata:
        yield Paragraph(
            f"No {by} has {FEWEST_PEOPLE} people of both groups, so none has a gap of its own."
        )
    if table.strata:
        yield Table(
            f"The adjusted gap within each {by} ({_shown_unit(result.measure)})",
            (
                *(Column(by), Column("Group"), Column("People", "count")),
                *(Column("Against"), Column("Their number", "count")),
                Column("Gap", _style(result.measure)),
                Column("Verdict", "verdict"),
            ),
            tuple(
                (
                    ", ".join(s.stratum),
                    *s.group,
                    s.n,
                    *s.reference,
                    s.reference_n,
                    _shown(s.adjusted, result.measure),
                    s.verdict,
                )
                for s in table.strata
            ),
            f"The largest with at least {FEWEST_PEOPLE} people of each group, and any other with a "
            "significant gap. Each has a fit of its own. Only the verdicts allow for their number.",
        )


def _matches(result: GapFigures, table: GapTable) -> Iterator[Block]:
    if table.matches is None:
        return
    if not table.matches:
        yield Paragraph(
            f"By {table.name}, nobody who fared badly has a counterpart who fared better."
        )
        return
    is_decision = result.measure.unit == "share"

    def cells(person: Person) -> tuple[Cell, ...]:
        actual: Cell = (
            ("Unfavorable", "Favorable")[int(person.actual)] if is_decision else person.actual
        )
        return person.id, person.group, actual, person.expected, *person.values.values()

    results = (Column("Result"), Column("Expected chance", "percent"))
    yield Table(
        f"Pairs for a file review, by {table.name}",
        (
            *(Column("Pair", "count"), Column("Id"), Column("Group")),
            *(
                results
                if is_decision
                else (Column("Actual", "amount"), Column("Expected", "amount"))
            ),
            *map(Column, (*result.controls, *result.by)),
        ),
        tuple(
            (number, *cells(person), *match.stratum)
            for number, match in enumerate(table.matches, 1)
            for person in (match.person, match.comparator)
        ),
        "First someone who fared much worse than expected, then the most alike member of the "
        "reference group who fared better. The pairs were picked for that, so they prove nothing "
        "by themselves: read the files for what the data lack.",
    )


def _method(result: GapFigures) -> Facts:
    measure, settings = result.measure, result.provenance.settings
    is_logit = measure.unit == "share" and "probability" not in settings
    model = "Least squares" + " on the logarithm" * (measure.unit == "log")
    if is_logit:
        model = "A logit, whose gap is averaged over the group's own people"
    limits = "; ".join(dict.fromkeys(w.size_text(t.tolerance, measure) for t in result.tables))
    facts = {
        "Model": (
            f"{model}. It allows for {w.and_list([*result.by, *result.controls] or ['nothing'])}."
        ),
        "Reference": (
            "The group you named. Otherwise the large group that does best after the controls."
        ),
        "Adverse": (
            f"The gap is against the group, larger than {limits}, and its corrected p-value is "
            "under 0.05."
        ),
        "Clear": "The whole 95% interval rules out a gap of that size against the group.",
        "Intervals": (
            "The range of true values that fits the data. They are robust to unequal spread"
            + f", allow for rows that share one {settings.get('cluster')},"
            * ("cluster" in settings)
            + " and widen where few people carry a comparison."
        ),
        "Corrected p": (
            "How often chance alone would give such a gap, times the number of comparisons."
        ),
    }
    return Facts(tuple(facts.items()))
