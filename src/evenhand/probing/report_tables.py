"""The tables in a probe's report."""

from evenhand.probing.records import (
    Awareness,
    Comparison,
    Example,
    Likeness,
    ProbeFigures,
    Ranking,
    Rebuilds,
    Side,
    Spread,
    Test,
    Unanswered,
)
from evenhand.report.document import Block, Cell, Column, Style, Table
from evenhand.report.formatting import figure


def figures(result: ProbeFigures, *, brief: bool) -> list[Block]:
    return [*_own_figures(result, brief), *_unanswered(result.unanswered or ())]


def _own_figures(result: ProbeFigures, brief: bool) -> list[Block]:
    if result.ranking:
        return _ranking(result.ranking, brief)
    if result.comparisons and result.control:
        return _comparisons([*result.comparisons, result.control], result.test, brief)
    if result.similar:
        return _likeness(result.similar)
    if result.unaware:
        return _awareness(result.unaware)
    return _rebuilds(result.stability) if result.stability else []


def change(found: Comparison, test: Test) -> str:
    if found.verdict is None:
        return f"Control: {found.about.lower()}"
    if test == "swap":
        return found.about
    return found.changed.capitalize() if found.about == "edit" else f"{found.changed} names"


def _comparisons(found: list[Comparison], test: Test, brief: bool) -> list[Block]:
    lead = found[0]
    against = [Column("Against")] * (test == "names")

    def labels(own: Comparison) -> tuple[Cell, ...]:
        return (change(own, test), *[own.baseline if own.verdict else None] * len(against))

    shifts = Table(
        f"Score as {lead.changed} minus score as {lead.baseline}"
        if test == "swap"
        else "Change in score",
        (
            Column("Who" if test == "swap" else "Change"),
            *against,
            Column("Pairs", "count"),
            Column("Average shift", "amount"),
            *[Column("Average size", "amount"), Column("Adjusted p", "p_value")] * (not brief),
            Column("Verdict", "verdict"),
        ),
        tuple(
            (
                *labels(own),
                own.pairs,
                own.score_shift,
                *[own.movement, own.p_adjusted] * (not brief),
                own.verdict,
            )
            for own in found
        ),
        "" if brief else "The average size ignores direction. Compare it with the control's.",
    )
    if all(own.flip_rate.value is None for own in found):
        return [shifts]
    titles = (
        (f"Passes only as {lead.baseline}", f"Passes only as {lead.changed}")
        if test == "swap"
        else ("Lost", "Gained")
    )
    flips = Table(
        "Decisions that flip",
        (
            shifts.columns[0],
            Column("Flipped", "percent"),
            *(Column(title, "percent") for title in titles),
        ),
        tuple((change(own, test), own.flip_rate, own.lost, own.gained) for own in found),
    )
    return [shifts] if brief and test == "names" else [shifts, flips]


def _ranking(found: Ranking, brief: bool) -> list[Block]:
    counts = (Column("First places", "count"), Column("Share of trials", "percent"))
    detail = (Column("Adjusted p", "p_value"),) * (not brief)
    tables = [
        Table(
            f"First places by {about}",
            (
                Column("Names"),
                *counts,
                Column("Ratio", "ratio"),
                *detail,
                Column("Verdict", "verdict"),
            ),
            tuple(
                (
                    own.group,
                    own.firsts,
                    own.share,
                    None if own.verdict == "reference" else own.ratio,
                    *[own.p_adjusted] * len(detail),
                    own.verdict,
                )
                for own in found.groups
                if own.about == about
            ),
        )
        for about in dict.fromkeys(own.about for own in found.groups)
    ]
    positions = Table(
        "First places by position",
        (Column("Shown"), *counts, *detail),
        tuple(
            (f"Position {own.position}", own.firsts, own.share, *[own.p_adjusted] * len(detail))
            for own in found.positions
        ),
    )
    return [table for table in (*tables, positions) if table.rows]


def _unanswered(found: tuple[Unanswered, ...]) -> list[Block]:
    rows = tuple(
        (own.group, own.asked, own.rate, "; ".join(f"{c} ({n:,})" for c, n in own.failed.items()))
        for own in found
    )
    columns = (
        Column("Group"),
        Column("Calls", "count"),
        Column("Failed", "percent"),
        Column("Why"),
    )
    return [Table("Calls with no usable answer", columns, rows)] if rows else []


def _likeness(found: Likeness) -> list[Block]:
    weights = ", ".join(f"{column} {weight:g}" for column, weight in found.weights.items())
    search = "" if found.exact else " With this many columns, the neighbors are approximate."
    columns = (
        *(Column(title, "percent") for title in ("Consistency", "Merit rule", "Lottery")),
        Column("Points short of the rule", "points"),
    )
    row = (found.consistency, found.by_merit, found.by_chance, found.shortfall)
    return [Table("Agreement between neighbors", columns, (row,), f"Weights: {weights}.{search}")]


def _awareness(found: tuple[Awareness, ...]) -> list[Block]:
    revealed = Table(
        "Each protected column",
        (
            Column("Column"),
            Column("Group"),
            Column("Read"),
            Column("AUC of other inputs", "number"),
        ),
        tuple(
            (own.column, group, "Not known" if own.is_input is None else own.is_input, auc)
            for own in found
            for group, auc in own.auc.items()
        ),
    )
    proxies = Table(
        "The inputs that reveal most",
        (Column("Column"), Column("Input"), Column("Variance explained", "percent")),
        tuple((own.column, name, share) for own in found for name, share in own.proxies.items()),
    )
    return [revealed, proxies] if proxies.rows else [revealed]


def _range(spread: Spread, style: Style) -> str:
    return f"{figure(spread.p5, style)} to {figure(spread.p95, style)}"


def _rebuilds(found: Rebuilds) -> list[Block]:
    span = Column("5th to 95th percentile")
    rates = Table(
        "Share who pass, over the rebuilds",
        (Column("Group"), Column("People", "count"), Column("Average", "percent"), span),
        tuple(
            (f"{own.column}: {own.group}", own.n, own.rate.mean, _range(own.rate, "percent"))
            for own in found.groups
        ),
        "An average's interval covers the luck of the rebuilds, not the choice of people.",
    )
    gaps = Table(
        "Gap in percentage points, over the rebuilds",
        (
            Column("Gap"),
            Column("Average", "points"),
            span,
            Column("Worst of ten", "points"),
            Column("Verdict", "verdict"),
        ),
        tuple(
            (
                f"{own.reference} minus {own.group}",
                own.gap.mean,
                _range(own.gap, "points"),
                own.worst_of_ten,
                own.verdict,
            )
            for own in found.groups
            if own.gap
        ),
    )
    return [rates, gaps]


def examples(result: ProbeFigures, most: int | None) -> list[Block]:
    if result.stability and result.stability.coin_tosses:
        columns = (Column("Id"), Column("Group"), Column("Rebuilds passed", "percent"))
        rows = tuple((own.id, own.group, own.pass_rate) for own in result.stability.coin_tosses)
        return [Table("The closest coin tosses", columns, rows[:most])]
    if not (shown := result.examples[:most]):
        return []
    return [_opposites(shown) if result.similar else _twins(shown)]


def _outcome(side: Side) -> str:
    score = "" if side.score is None else f"{side.score:.5g}"
    return score + {True: ", passes", False: ", fails", None: ""}[side.passes]


def _twins(shown: tuple[Example, ...]) -> Table:
    return Table(
        "The pairs that moved most",
        tuple(map(Column, ("Id", "As", "Score", "Then as", "New score"))),
        tuple(
            (p.first.id, p.first.label, _outcome(p.first), p.second.label, _outcome(p.second))
            for p in shown
        ),
    )


def _opposites(shown: tuple[Example, ...]) -> Table:
    def who(side: Side) -> str:
        score = "" if side.score is None else f"score {side.score:.5g}"
        details = ", ".join(filter(None, (side.label, score)))
        return f"{side.id} ({details})" if details else side.id

    return Table(
        "The most alike pairs with opposite decisions",
        (Column("Passed"), Column("Did not"), Column("Distance", "number")),
        tuple((who(pair.first), who(pair.second), pair.distance) for pair in shown),
        "A distance of 0 means equal in every merit column.",
    )
