"""The periods of an audit, and the chart of their trend."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from evenhand.fairness.figures import AuditFigures
from evenhand.fairness.layout import groups, stages
from evenhand.fairness.parts import Period
from evenhand.report.document import Block, Lines, Series, Table

_MOST_SERIES = 7
_MOST_NAMED_ON_AXIS = 13


def blocks(result: AuditFigures) -> Iterator[Block]:
    yield from trend_charts(result)
    yield overview(result)
    for period in result.periods or ():
        for table in period._every_table:
            if any(group.verdict == "adverse" for group in table.groups):
                larger = ", with a larger reference" * (table not in period.tables)
                rates = groups.rates_table(table, result.rule)
                yield replace(rates, caption=f"{period.name}{larger}, by {table.name}")


def overview(result: AuditFigures) -> Table:
    return stages.most_concern(
        result,
        result.periods or (),
        "Period",
        "The group of most concern in each period",
        "Each period is audited against its own reference. Verdicts allow for the number of "
        "periods; the intervals do not.",
    )


def trend_charts(result: AuditFigures) -> Iterator[Lines]:
    periods = result.periods or ()
    for table in result.tables if periods else ():
        trends = [trend for trend in result.trends or () if trend.columns == table.columns]
        if not trends:
            continue
        places = [period._place - periods[0]._place for period in periods]
        named = places[-1] < _MOST_NAMED_ON_AXIS
        measure = stages.ratio_title(result)
        yield Lines(
            f"{measure} against {trends[0].reference[0]} over time, by {table.name}",
            "Period" if named else f"{_unit(periods[0])} since {periods[0].name}",
            measure,
            tuple(
                Series(trend.group[0], tuple(zip(places, trend.ratios, strict=True)))
                for trend in trends[:_MOST_SERIES]
            ),
            style="ratio",
            steps=_ticks(periods, places) if named else (),
        )


def _unit(period: Period) -> str:
    return "Quarters" if "Q" in period.period else "Months" if "-" in period.period else "Years"


def _ticks(periods: Sequence[Period], places: Sequence[int]) -> tuple[str, ...]:
    """Short names, and none for a period that has nobody."""
    names = dict(zip(places, (period.name.rpartition(" ") for period in periods), strict=True))
    return tuple(
        f"{names[at][0][:3]} {names[at][2]}".strip() if at in names else ""
        for at in range(places[-1] + 1)
    )
