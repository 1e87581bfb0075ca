"""The fairness definitions and the scores of one table."""

from collections.abc import Iterator

from evenhand.fairness.figures import AuditFigures
from evenhand.fairness.layout.groups import largest
from evenhand.fairness.records import AuditTable, Conflict, Definition
from evenhand.report.document import Block, Column, Lines, Paragraph, Series, Table
from evenhand.report.formatting import figure, value_of

_MOST_SERIES = 6
_FEWEST_PLOTTED = 10


def overview(result: AuditFigures, table: AuditTable, *, supported_only: bool = False) -> Table:
    (low, high), (least, most) = result.ratio_band, result.difference_band
    return Table(
        f"Fairness definitions by {table.name}",
        (Column("Definition"), Column("Verdict", "verdict"), Column("What it means here")),
        tuple(
            (definition.title, definition.verdict, definition.text)
            for definition in table.definitions
            if not (supported_only and definition.lacks)
        ),
        f"Each sentence is about the group of most concern. The bands, {low:g} to {high:g} for a "
        f"ratio and {100 * least:+g} to {100 * most:+g} points for a difference, are conventions, "
        "not law.",
    )


def blocks(result: AuditFigures, table: AuditTable) -> Iterator[Block]:
    if len(table.present) < 2:
        return
    # Which columns are lacking is the same for every table, so it is said once.
    first = next(each for each in result.tables if len(each.present) > 1)
    yield overview(result, table, supported_only=table is not first)
    if table.conflict:
        yield conflict(table, table.conflict)
    measured = [d for d in table.definitions if d.uses_outcome and d.gaps]
    if measured:
        yield _gaps(table, measured)
    if any(group.scores for group in table.groups):
        yield from calibration_chart(result, table)
        yield _scores(table)


def conflict(table: AuditTable, found: Conflict) -> Paragraph:
    group, reference = table.group(*found.group), table.group(*table.reference or ())
    tpr, fpr, ppv = (value_of(reference.rates[name], "percent") for name in ("tpr", "fpr", "ppv"))
    needed = found.fpr_at_equal_ppv
    return Paragraph(
        "Calibration and equalized odds cannot both hold here, because the base rates differ: "
        f"{value_of(found.base_rate, 'percent')} of {group.name} had the good outcome, against "
        f"{value_of(found.reference_base_rate, 'percent')} of {reference.name}. Given the "
        f"reference's error rates (true positive {tpr}, false positive {fpr}), being selected "
        f"would mean a {figure(found.ppv_at_equal_odds, 'percent')} chance of the good outcome "
        f"for {group.name}, but {ppv} for {reference.name}. To make it {ppv} for both, the false "
        f"positive rate for {group.name} would have to be "
        f"{figure(needed, 'percent') if needed <= 1 else 'over 100%'} instead of {fpr}. Only a "
        "perfect predictor escapes this choice."
    )


def _gaps(table: AuditTable, definitions: list[Definition]) -> Table:
    rows = []
    for definition in definitions:
        for gap in definition.gaps:
            figures = (
                [gap.estimate, None] if definition.measure == "difference" else [None, gap.estimate]
            )
            name = ", ".join(gap.group)
            rows.append((definition.title, name, *figures, gap.p_adjusted, gap.verdict))
            if average := gap.average_odds_difference:
                rows.append(("Average odds difference (signed)", name, average, None, None, None))
    order = list(dict.fromkeys(row[0] for row in rows))
    return Table(
        f"Each group against {', '.join(table.reference or ())}, by definition",
        (
            Column("Definition"),
            Column("Group"),
            Column("Difference (points)", "points"),
            Column("Ratio", "ratio"),
            Column("Corrected p", "p_value"),
            Column("Verdict", "verdict"),
        ),
        tuple(sorted(rows, key=lambda row: order.index(row[0]))),
        "Equalized odds is the larger of the two gaps above it, whatever its sign. In the signed "
        "average they can cancel.",
    )


def calibration_chart(result: AuditFigures, table: AuditTable) -> Iterator[Lines]:
    series = [
        Series(group.name, points)
        for group in sorted(table.groups, key=lambda group: -group.n)[:_MOST_SERIES]
        if group.scores
        and (
            points := tuple(
                (band.mean_score, band.good_rate)
                for band in group.scores.calibration
                if band.n >= _FEWEST_PLOTTED
            )
        )
    ]
    if series and len(table.columns) == 1:
        yield Lines(
            f"Calibration by {table.name}: where the lines meet, a score means the same for each "
            f"group (largest groups; points of {_FEWEST_PLOTTED} people or more)",
            result.rule.column,
            "Share with the good outcome",
            tuple(series),
        )


def _scores(table: AuditTable) -> Table:
    with_auc = any(group.outcomes for group in table.groups)
    columns = (
        Column("Group"),
        Column("Mean score", "number"),
        Column("Standardized gap", "number"),
        Column("Welch's p", "p_value"),
        Column("AUC", "number"),
    )
    rows = [
        (
            g.name,
            s.mean,
            None if g.group == table.reference else s.standardized_gap,
            s.welch_p_value,
            s.auc,
        )
        for g in largest(table, len(table.groups))
        if (s := g.scores)
    ]
    end = None if with_auc else -1
    return Table(
        f"Scores by {table.name}",
        columns[:end],
        tuple(row[:end] for row in rows),
        "The standardized gap is the distance from the reference's mean, in standard deviations."
        + " AUC is how often someone with the good outcome outranks someone without." * with_auc
        + " The intervals and tests in this table do not allow for clusters." * bool(table.cluster),
    )
