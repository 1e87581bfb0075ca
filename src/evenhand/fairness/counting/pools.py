"""Selecting by score within each stratum: those above its own median, or its best few."""

from collections.abc import Sequence

import numpy as np

from evenhand.fairness.counting.selection import Rule, no_scores
from evenhand.people.values.bands import Banding
from evenhand.people.values.roles import dimension_key, read_strata
from evenhand.report.formatting import counted, people
from evenhand.settings.audit import AuditSettings
from evenhand.tables.sql import is_number
from evenhand.tables.table import HIDDEN, Bands, Cells, CutPoint, Levels, Table, Text

_POOL, _CUT, _SIDE = (f"{HIDDEN}{name}" for name in ("pool", "cut", "side"))


def select_in_pools(
    table: Table, spec: AuditSettings, by: Sequence[Banding], weight: str | None
) -> tuple[Table, Rule, Bands]:
    """The table with each score's side of its own cut, the rule, and the key that counts by it."""
    column = table.column(spec.score or "")
    table = _with_pools(table, spec, by, weight)
    # The best few are counted from the best down, and a median from the worst up.
    descending = bool(spec.top) != spec.lower_is_better
    cuts = table.cut_points(column, _POOL, weight=weight, rank=spec.top, descending=descending)
    if not cuts:
        raise no_scores(table, column)
    values: dict[Levels, float] = {(str(pool),): float(cut.value) for pool, cut in cuts.items()}

    def side(row: Cells) -> str:
        score = row.number(column)
        # What is not a number stays as it is, to be counted as such.
        return (
            f"CASE WHEN {is_number(score)} THEN CAST(sign({score} - {row.number(_CUT)}) AS STRING) "
            f"WHEN {row.raw(column)} IS NOT NULL THEN 'text' END"
        )

    table = table.with_lookup(_CUT, [Text(_POOL)], values).with_column(_SIDE, side, "text")
    key = Bands(_SIDE, (0.0,), edge_goes_up=descending)
    within = f" within each {' and '.join(banding.column for banding in by)}" if by else ""
    describe = _top_rule if spec.top else _median_rule
    return table, describe(column, within, spec, list(cuts.values())), key


def _with_pools(
    table: Table, spec: AuditSettings, by: Sequence[Banding], weight: str | None
) -> Table:
    """Number the strata, so that `Cook` and `cook ` are one."""
    if not by:
        return table.with_column(_POOL, lambda row: "0", "integer")
    keys = [dimension_key(table, banding, spec) for banding in by]
    counts = table.count(keys, weight=weight)
    codes = [
        read_strata(table, banding, spec, factor, counts.people).codes
        for banding, factor in zip(by, counts.keys, strict=True)
    ]
    pools = np.unique(np.array(codes), axis=1, return_inverse=True)[1].ravel().tolist()
    levels = zip(*([f.levels[code] for code in f.codes] for f in counts.keys), strict=True)
    return table.with_lookup(_POOL, keys, dict(zip(levels, pools, strict=True)))


def _median_rule(column: str, within: str, spec: AuditSettings, cuts: list[CutPoint]) -> Rule:
    # Where exactly half are at or under a score, the median lies above it and nobody has it.
    ties = sum(cut.tied for cut in cuts if 2 * cut.reached > cut.everyone)
    side = "below" if spec.lower_is_better else "above"
    text = (
        f"Selected means that {column} is {side} the median{within}. Scores equal to their "
        f"median ({ties:,}) do not count."
    )
    return Rule("score", column, text, median_ties=ties)


def _top_rule(column: str, within: str, spec: AuditSettings, cuts: list[CutPoint]) -> Rule:
    top = spec.top or 0
    end = "lowest" if spec.lower_is_better else "highest"
    text = f"Selected means being among the {top:,} {end} by {column}{within}."
    tied = [cut for cut in cuts if cut.reached > top]
    if extra := sum(cut.reached - top for cut in tied):
        text += f" All who tie for the last place count, which adds {people(extra)}."
    else:
        text += " Nobody ties for the last place."
    if small := sum(cut.everyone <= top for cut in cuts):
        text += f" Everyone is selected in {counted(small, 'pool')} of {top:,} or fewer."
    return Rule("score", column, text, top=top, top_ties=extra)
