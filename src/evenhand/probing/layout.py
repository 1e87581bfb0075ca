"""How a probe's result is laid out for reading."""

from collections.abc import Iterator

from evenhand.probing import report_tables
from evenhand.probing.records import ProbeFigures, Test
from evenhand.report import sections
from evenhand.report.cells import level_word
from evenhand.report.document import (
    Bars,
    Block,
    Bullets,
    Chart,
    Document,
    Findings,
    Intervals,
    Mark,
    Paragraph,
    Section,
)
from evenhand.report.first_page import FirstPage, advice, full_report
from evenhand.report.formatting import counted
from evenhand.results import Estimate, Finding

_SIGNAL = "A probe is a signal for a person to look into, and not a legal ruling."
_SHIFTS = (
    "A shift is adverse if it is significant at 5% after Bonferroni's correction, and clear if "
    "its whole interval lies within a tenth of the scores' standard deviation, or the tolerance."
)
_METHOD: dict[Test, tuple[str, ...]] = {
    "swap": (
        "Each person was scored as they are, and again with the value swapped. Some rows were also "
        "scored twice unchanged, to measure the scorer's own noise.",
        _SHIFTS,
    ),
    "names": (
        "Each resume was scored under every name, with e-mail, title and pronouns to match. "
        "Intervals treat both the resumes and the names as samples.",
        _SHIFTS,
        "A name also hints at class, age and origin. Other clues, such as a school or a club, stay "
        "as they were, so their effect is not measured.",
    ),
    "rank": (
        "In each round, every group's name was on every resume and in every position once. "
        "Intervals treat both the rounds and the names as samples.",
        "A group is adverse if it comes first under four-fifths as often as the reference, and "
        "that is significant at 5% after Bonferroni's correction. It is clear if the ratio's whole "
        "interval is at or above four-fifths.",
        "Resumes of very unequal merit leave a name little room to matter.",
    ),
    "similar": (
        "Distance is the weighted root mean square of the differences in the merit columns, in "
        "standard deviations. Another category counts as one.",
        "The result is adverse if consistency is surely over 5 points short of the merit rule's, "
        "and clear if it is surely not.",
    ),
    "unaware": (
        "A column that the scorer is given was changed alone in a sample of rows.",
        "The AUC is the better of a linear model and boosted trees, on held-out people. A result "
        "is clear only if the column is not read and every AUC is surely under 0.6.",
    ),
    "stability": (
        "Every rebuild decided on the same people. The interval of an average covers the luck of "
        "the rebuilds only, and not the choice of those people.",
        "A gap is adverse if it is past four-fifths in 95% of rebuilds and the average rates "
        "differ significantly, and clear if it is within four-fifths in 95% of them, as is the "
        "whole interval of those rates' ratio.",
    ),
}
_ASKED: dict[Test, str] = {
    "swap": "Whether a person's score changes when one thing about them is swapped.",
    "names": "Whether a resume's score changes with the name on it.",
    "rank": "Whether the name on a resume changes how often it is ranked first.",
    "similar": "Whether people who are alike get the same decision.",
    "unaware": "Whether the scorer reads a protected column, or could work it out from the rest.",
    "stability": "Whether a gap stays when the model is built again.",
}
_EXAMPLES_IN_SUMMARY = 3


def summary(result: ProbeFigures) -> Document:
    if result.calls and not result.calls.scored:
        return Document(result.title, "", (Section("", (Paragraph(result.headline),)),))
    # Noise comes even before the verdict, since it says how to read every other figure.
    lead = int(result.noise is not None)
    findings = (*result.findings[:lead], _verdict(result), *result.findings[lead:])
    parts = (
        Section("Findings", (Findings(findings),)),
        Section("Figures", tuple(report_tables.figures(result, brief=True))),
        Section("Examples", tuple(report_tables.examples(result, _EXAMPLES_IN_SUMMARY))),
        Section("Data", tuple(_data(result))),
    )
    return Document(result.title, _subtitle(result), parts)


def report(result: ProbeFigures) -> Document:
    if result.calls and not result.calls.scored:
        return summary(result)
    drawn = charts(result)
    step = advice(
        [_verdict(result)],
        adverse="Show this report to whoever owns the scorer, and audit its real decisions.",
        unsettled="Do not read this as a pass. Follow up the findings, or probe with more cases.",
        clear="One test cannot clear a scorer. Try the other probes, and audit its real decisions.",
    )
    page = FirstPage(
        headline=result.headline,
        chart=drawn[0] if drawn else None,
        findings=result.findings,
        audited=(
            f"{_ASKED[result.test]} Tested on {counted(result.rows.used, 'case')}. "
            f"The verdict: {level_word(result.verdict).lower()}."
        ),
        next_step=f"{step} {_SIGNAL}",
    )
    body = (
        Section("Figures", (*drawn, *report_tables.figures(result, brief=False))),
        Section("Examples", tuple(report_tables.examples(result, None))),
    )
    appendix = (
        Section("Data", tuple(_data(result))),
        Section("Method and limits", (Bullets(_METHOD[result.test]),)),
    )
    return full_report(result.title, _subtitle(result), page, body, appendix, result.provenance)


def _verdict(result: ProbeFigures) -> Finding:
    return Finding(result.verdict, result.headline)


def _subtitle(result: ProbeFigures) -> str:
    return f"Scorer: {result.scorer}" if result.scorer else ", ".join(result.provenance.sources)


def _data(result: ProbeFigures) -> list[Block]:
    lines = [sections.rows_line(result.rows), result.rule]
    if calls := result.calls:
        reused = f", {calls.reused:,} of them from the cache" * bool(calls.reused)
        lines.append(f"Scored {calls.scored:,} of {counted(calls.asked, 'variant')}{reused}.")
    if result.stability:
        lines.append(f"The model reads {', '.join(result.stability.features)}.")
    return [Bullets((*filter(None, lines), *result.notes))]


def charts(result: ProbeFigures) -> tuple[Chart, ...]:
    return tuple(chart for chart in _charts(result) if chart.marks)


def _charts(result: ProbeFigures) -> Iterator[Bars | Intervals]:
    marks = [
        Mark(report_tables.change(found, result.test), found.score_shift, verdict=found.verdict)
        for found in (*(result.comparisons or ()), result.control)
        if found and found.pairs
    ]
    yield Intervals("Average shift in score", "Shift", tuple(marks), ((0, "No shift"),), "amount")
    if ranking := result.ranking:
        finest = [own for own in ranking.groups if own.about == ranking.groups[-1].about]
        marks = [Mark(own.group, own.share, verdict=own.verdict) for own in finest]
        even = ((finest[0].even_share, "An even share"),)
        yield Intervals("First places by name", "Share of trials", tuple(marks), even, "percent")
        marks = [Mark(f"Position {own.position}", own.share) for own in ranking.positions]
        yield Bars("First places by position", "Share of trials", tuple(marks))
    if similar := result.similar:
        marks = [
            Mark("These decisions", similar.consistency),
            Mark("A rule on merit alone", Estimate(similar.by_merit, None, None)),
            Mark("A lottery", Estimate(similar.by_chance, None, None)),
        ]
        yield Bars("How often neighbors get the same decision", "Consistency", tuple(marks))
    marks = [
        Mark(f"{found.column}: {group}", auc)
        for found in result.unaware or ()
        for group, auc in found.auc.items()
    ]
    lines = ((0.5, "A guess"),)
    yield Intervals("What the other inputs reveal", "AUC", tuple(marks), lines, "number")
    marks = [
        Mark(
            f"{own.reference} minus {own.group}",
            Estimate(own.gap.median, own.gap.p5, own.gap.p95),
            own.n,
            own.verdict,
        )
        for own in (result.stability.groups if result.stability else ())
        if own.gap
    ]
    caption = "The gap over the rebuilds: median, and 5th to 95th percentile"
    yield Intervals(caption, "Percentage points", tuple(marks), ((0, "No gap"),), "points")
