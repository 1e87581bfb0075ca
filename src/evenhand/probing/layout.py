"""How a probe's result is laid out for reading."""

from collections.abc import Iterator

from evenhand.probing import report_tables
from evenhand.probing.records import ProbeFigures, Test
from evenhand.report import sections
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
_EXAMPLES_IN_SUMMARY = 3


def summary(result: ProbeFigures) -> Document:
    parts = {
        "Figures": report_tables.figures(result, brief=True),
        "Examples": report_tables.examples(result, _EXAMPLES_IN_SUMMARY),
        "Data": _data(result),
    }
    return _document(result, parts)


def report(result: ProbeFigures) -> Document:
    parts: dict[str, list[Block]] = {
        "Figures": [*charts(result), *report_tables.figures(result, brief=False)],
        "Examples": report_tables.examples(result, None),
        "Data": _data(result),
        "Method and limits": [Bullets((*_METHOD[result.test], _SIGNAL))],
    }
    return _document(result, parts, sections.provenance(result.provenance))


def _document(result: ProbeFigures, parts: dict[str, list[Block]], *last: Section) -> Document:
    if result.calls and not result.calls.scored:
        return Document(result.title, "", (Section("", (Paragraph(result.headline),)),))
    findings = Findings((Finding(result.verdict, result.headline), *result.findings))
    filled = (Section(title, tuple(blocks)) for title, blocks in parts.items() if blocks)
    subtitle = f"Scorer: {result.scorer}" if result.scorer else ", ".join(result.provenance.sources)
    return Document(result.title, subtitle, (Section("Findings", (findings,)), *filled, *last))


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
