"""Findings on whether the gaps change from period to period."""

from collections.abc import Iterator, Sequence

from evenhand.fairness.figures import AuditFigures
from evenhand.fairness.findings.phrases import MOST_TOLD_APART, p_text, some_of
from evenhand.fairness.parts import Period, Trend
from evenhand.report.formatting import counted, figure, people
from evenhand.results import Finding


def of_trends(result: AuditFigures) -> Iterator[Finding]:
    periods, trends = result.periods or (), result.trends or ()
    if not periods:
        return
    if undated := result.people - sum(period.n for period in periods):
        yield Finding("note", f"With no date, and so in no period: {people(undated)}.")
    for columns in dict.fromkeys(trend.columns for trend in trends):
        own = [trend for trend in trends if trend.columns == columns]
        lead = f"By {columns[0]}"
        changing = [t for t in own if t.change not in ("not_shown", "not_assessable")]
        changing.sort(key=lambda trend: trend.p_adjusted or 0)
        for trend in changing[:MOST_TOLD_APART]:
            yield Finding("note", f"{lead}, {_change(trend, periods)}")
        if rest := [trend.group[0] for trend in changing[MOST_TOLD_APART:]]:
            yield Finding("note", f"{lead}, the gap is also changing for {some_of(rest)}.")
        if all(trend.change == "not_assessable" for trend in own):
            text = "too few periods have people to compare, so no trend can be tested."
            yield Finding("note", f"{lead}, {text}")
        elif not changing:
            yield Finding(
                "note",
                f"{lead}, the gaps vary over the {counted(len(periods), 'period')} no more than "
                "chance would explain. A slow or small change could still be missed.",
            )


def _change(trend: Trend, periods: Sequence[Period]) -> str:
    known = [
        (ratio.value, period.name)
        for ratio, period in zip(trend.ratios, periods, strict=True)
        if ratio.value is not None
    ]
    uneven = trend.change == "uneven"
    text = f"the gap between {trend.group[0]} and {trend.reference[0]} is changing: the ratio " + (
        "differs between periods" if uneven else f"is {trend.change} over time"
    )
    if len(known) > 1:
        ends = (min(known), max(known)) if uneven else (known[0], known[-1])
        text += ", from " + " to ".join(f"{figure(v, 'ratio')} in {name}" for v, name in ends)
    return f"{text}. That is unlikely to be chance ({p_text(trend.p_adjusted)})."
