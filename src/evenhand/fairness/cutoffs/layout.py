"""The short summary, the full report and the flat table of `cutoffs`."""

from collections.abc import Iterator
from typing import Any

from evenhand.errors import listing
from evenhand.fairness.cutoffs.findings import performance_style
from evenhand.fairness.cutoffs.records import Cutoff, CutoffsFigures, Prediction, PredictionTable
from evenhand.fairness.findings.phrases import line_name
from evenhand.fairness.layout.groups import UNKNOWN_GROUP
from evenhand.fairness.layout.method import SIGNAL
from evenhand.fairness.records import AuditTable
from evenhand.people.values.labels import label_key
from evenhand.report import sections
from evenhand.report.document import (
    Block,
    Bullets,
    Cell,
    Chart,
    Column,
    Document,
    Findings,
    Lines,
    Paragraph,
    Section,
    Series,
    Style,
    Table,
)
from evenhand.report.first_page import FirstPage, advice, full_report
from evenhand.report.formatting import counted, people
from evenhand.results import Estimate

_MOST_ROWS_IN_SUMMARY = 40
_MOST_SERIES = 8
_STANDING = {
    "clear": "yes",
    "estimate_only": "by estimate",
    "missed": "no",
    "not_assessable": "n/a",
}
_PREDICTED = {"over": "over-predicted", "under": "under-predicted"}
_METHOD = (
    "Each mark is judged as an audit at that cutoff would judge it, and the reference can change "
    "from mark to mark unless one is named.",
    "A mark reaches the line when every group of each column does, and no intersection or stratum "
    "has an adverse gap.",
    "Tests are corrected for the number of groups, but not of marks. A mark picked because "
    "it looks best here may look worse on the next applicants.",
    "A mark should also reflect what the job or the loan requires, which these figures cannot say.",
)
_METHOD_OF_PREDICTION = (
    "Prediction is tested by regressing the result on the score, the group and their product "
    "(Cleary), with robust errors: slopes first, then intercepts. A yes-or-no outcome uses a "
    "logit. Strata are pooled, and the largest group is the reference unless one is named.",
    "The result is taken as given. If ratings or outcomes are themselves skewed against a group, a "
    "score that shares the skew will seem to predict evenly.",
)


def summary(result: CutoffsFigures) -> Document:
    by_group = (_by_group(result, at) for at, _ in _single(result))
    short = [table for table in by_group if len(table.rows) <= _MOST_ROWS_IN_SUMMARY]
    figures = Section("Figures", (_overview(result), *short, *_prediction(result)))
    return _document(result, figures, Section("Data", (_data(result), Paragraph(SIGNAL))))


def report(result: CutoffsFigures) -> Document:
    tables = enumerate(result.cutoffs[0].tables)
    method = (*_METHOD, *(_METHOD_OF_PREDICTION if result.prediction else ()))
    body = (
        Section("The marks", (*charts(result), _overview(result))),
        Section("How well the score predicts", tuple(_prediction(result))),
        *(Section(f"By {table.name}", (_by_group(result, at),)) for at, table in tables),
    )
    appendix = (Section("Data", (_data(result),)), Section("Method and limits", (Bullets(method),)))
    page = _first_page(result)
    return full_report(result.title, _subtitle(result), page, body, appendix, result.provenance)


def _first_page(result: CutoffsFigures) -> FirstPage:
    single = _single(result)
    widest = [each._main_gap[0].columns for each in result.cutoffs if each._main_gap]
    at, table = max(single, key=lambda pair: widest.count(pair[1].columns))
    within = f", within each {table.strata.name}" if table.strata else ""
    step = advice(
        result.findings,
        adverse=(
            "Check what score the job or the loan really requires, and prefer the mark with the "
            "smallest gap that meets it. Use one mark for every group."
        ),
        unsettled="Try the marks again with more people before choosing among them.",
        clear="Choose the mark by what the job or the loan requires, and audit it once in use.",
    )
    return FirstPage(
        headline=result.headline,
        chart=_chart(result, at, table),
        findings=result.findings,
        audited=(
            f"{people(result.people)} at {counted(len(result.cutoffs), 'pass mark')}, compared by "
            f"{' and '.join(each.name for _, each in single)}{within}. {_rule(result)}"
        ),
        next_step=f"{step} {SIGNAL}",
    )


def _document(result: CutoffsFigures, *rest: Section) -> Document:
    lead = Paragraph(f"{result.headline} {_rule(result)}")
    findings = Section("Findings", (lead, Findings(result.findings)))
    return Document(result.title, _subtitle(result), (findings, *rest))


def _rule(result: CutoffsFigures) -> str:
    side = "less" if result.lower_is_better else "more"
    return f"To pass, {result.score} must be the mark or {side}."


def _subtitle(result: CutoffsFigures) -> str:
    return f"{people(result.people)} in {', '.join(result.provenance.sources)}"


def _data(result: CutoffsFigures) -> Bullets:
    merges = (
        f"{merge.column}: {listing(merge.spellings)} counted as {merge.label or 'unknown'}."
        for merge in result.merges
        if {label_key(text) for text in merge.spellings} != {label_key(merge.label)}
    )
    return Bullets((sections.rows_line(result.rows), *result.notes, *merges))


def _single(result: CutoffsFigures) -> list[tuple[int, AuditTable]]:
    return [(at, t) for at, t in enumerate(result.cutoffs[0].tables) if len(t.columns) == 1]


def _mark(result: CutoffsFigures, cutoff: Cutoff) -> str:
    return cutoff.name + " (current)" * (cutoff.cutoff == result.current)


def _overview(result: CutoffsFigures) -> Table:
    columns = [
        *(Column("Mark"), Column("Pass", "count"), Column("More", "count")),
        *(Column("Main gap"), Column("Impact ratio", "ratio")),
        Column(f"Reaches {line_name(result.ratio_band)}"),
    ]
    if prediction := result.prediction:
        title = "Good outcomes" if prediction.measure == "auc" else f"Mean {prediction.column}"
        columns.append(Column(title, performance_style(prediction)))
    rows: list[tuple[Cell, ...]] = []
    for each in result.cutoffs:
        group = each._main_gap[1] if each._main_gap else None
        more = "" if each.more_passed is None else each.more_passed
        gap = (group.name, group.judged.impact_ratio) if group else ("", "")
        row = (_mark(result, each), each.passed, more, *gap, _STANDING[each.four_fifths])
        rows.append((*row, each.performance) if prediction else row)
    base = "the next stricter mark" if result.current is None else "the current mark"
    note = f"More is how many more people pass than at {base}. The main gap is the adverse one "
    note += "that affects most people, or else the widest."
    if prediction:
        note += f" {columns[-1].title} is among those who pass and have a result."
    return Table("What each mark would do", tuple(columns), tuple(rows), note)


def _by_group(result: CutoffsFigures, at: int) -> Table:
    rows: list[tuple[Cell, ...]] = []
    for each in result.cutoffs:
        table, mark = each.tables[at], _mark(result, each)
        for g in table.present:
            rate, ratio = g.rates["selection_rate"], g.judged.impact_ratio
            rows.append((mark, g.name, g.n, g.selected, rate, ratio, g.verdict))
        if table.unknown:
            counts = (table.unknown, table.unknown_selected, table.unknown_rate)
            rows.append((mark, UNKNOWN_GROUP, *counts, "", ""))
    columns = (
        *(Column("Mark"), Column("Group"), Column("People", "count"), Column("Pass", "count")),
        *(Column("Pass rate", "percent"), Column("Impact ratio", "ratio")),
        Column("Verdict", "verdict"),
    )
    note = f"Ratios compare people within {table.strata.name}." if table.strata else ""
    return Table(f"Pass rates by {table.name}", columns, tuple(rows), note)


def _prediction(result: CutoffsFigures) -> Iterator[Block]:
    if prediction := result.prediction:
        yield from (_predicted(result.score, prediction, table) for table in prediction.tables)


def _predicted(score: str, prediction: Prediction, table: PredictionTable) -> Table:
    is_share = prediction.measure == "auc"
    style: Style = "points" if is_share else "amount"
    columns = (
        *(Column("Group"), Column("People", "count")),
        Column("AUC" if is_share else "Correlation", "number"),
        *(Column("Slopes, p", "p_value"), Column("At the same score", style), Column("Finding")),
    )
    rows: list[tuple[Cell, ...]] = [("Everyone", prediction.n, prediction.validity, "", "", "")]
    for group in table.groups:
        gaps: tuple[Cell, Cell] = (group.slope_p_value, group.intercept_difference)
        said = _PREDICTED.get(group.predicted, group.predicted.replace("_", " "))
        gaps = ("", "") if group.predicted == "reference" else gaps
        rows.append((group.name, group.n, group.validity, *gaps, said))
    unit = "in points of the rate of good outcomes" if is_share else f"in {prediction.column}"
    return Table(
        f"How {score} predicts {prediction.column}, by {table.columns[0]}",
        columns,
        tuple(rows),
        f"At the same score is how much better the group does than the reference, {unit}.",
    )


def charts(result: CutoffsFigures) -> tuple[Chart, ...]:
    return tuple(_chart(result, at, table) for at, table in _single(result))


def _chart(result: CutoffsFigures, at: int, first: AuditTable) -> Lines:
    drawn = sorted(first.present, key=lambda group: -group.n)[:_MOST_SERIES]
    tables = [(each.cutoff, each.tables[at]) for each in result.cutoffs]
    series = tuple(
        Series(g.name, tuple((x, t.group(*g.group).judged.impact_ratio) for x, t in tables))
        for g in drawn
    )
    caption = f"Impact ratio at each pass mark, by {first.name}"
    if len(drawn) < len(first.present):
        caption += f" (the {_MOST_SERIES} largest groups)"
    level = (result.ratio_band[0], line_name(result.ratio_band))
    x_axis, y_axis = f"Pass mark for {result.score}", "Pass rate over the reference's"
    return Lines(caption, x_axis, y_axis, series, "ratio", level=level)


def records(result: CutoffsFigures) -> dict[str, list[Any]]:
    """A row for each mark and group."""
    rows = [
        {
            "cutoff": each.cutoff,
            "table": table.name,
            "group": group.name,
            "reference": ", ".join(table.reference or ()),
            "n": group.n,
            "selected": group.selected,
            **_flat("selection_rate", group.rates["selection_rate"]),
            **_flat("impact_ratio", group.impact_ratio),
            **(_flat("adjusted_impact_ratio", group.judged.impact_ratio) if table.strata else {}),
            "p_adjusted": group.judged.p_adjusted,
            "verdict": group.verdict,
            "four_fifths": each.four_fifths,
            "passed": each.passed,
            "more_passed": each.more_passed,
            **(_flat("performance", each.performance) if each.performance else {}),
        }
        for each in result.cutoffs
        for table in each.tables
        for group in table.present
    ]
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name) for row in rows] for name in names}


def _flat(name: str, estimate: Estimate) -> dict[str, float | None]:
    return {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}
