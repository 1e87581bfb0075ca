"""Findings on what comparing within strata changed."""

from collections.abc import Iterator, Sequence

from evenhand.fairness.findings.phrases import MOST_TOLD_APART, p_text, share_in_focus, some_of
from evenhand.fairness.records import AuditTable, GroupResult, Strata, Stratum, StratumGroup
from evenhand.report.formatting import figure, people, value_of, with_interval
from evenhand.results import Finding

_SHARE_LEFT = 0.1
_CHANGES = {
    "removed": "removes the gap",
    "reversed": "reverses the gap",
    "revealed": "reveals a gap",
    "narrowed": "narrows the gap",
}


def adverse_in_strata(table: AuditTable) -> list[tuple[Stratum, StratumGroup]]:
    listed = table.strata.judged if table.strata else ()
    return [(s, group) for s in listed for group in s.groups if group.verdict == "adverse"]


def ahead_of(stratum: Stratum, group: StratumGroup) -> StratumGroup:
    """The other side of an adverse group's gap."""
    if group.group == stratum.reference:
        return min((g for g in stratum.groups if g.favored), key=lambda g: g.p_adjusted or 0)
    return next(g for g in stratum.groups if g.group == stratum.reference)


def of_disagreement(
    table: AuditTable, lead: str, beside: Sequence[AuditTable] = ()
) -> Iterator[Finding]:
    """An intersection does not tell again what one of the tables `beside` it shows."""
    if table.strata is None or not table.strata.disagree:
        return
    within, adverse = table.strata.name, adverse_in_strata(table)
    if not adverse:
        yield Finding(
            "note",
            f"{lead}, the gap differs from one {within} to another, so each was judged by itself. "
            "None is adverse, allowing for their number.",
        )
    if len(table.columns) > 1:
        told = {
            (stratum.stratum, single.columns[0], group.group[0])
            for single in beside
            if len(single.columns) == 1
            for stratum, group in adverse_in_strata(single)
        }
        adverse = [
            (s, g)
            for s, g in adverse
            if told.isdisjoint(
                (s.stratum, *pair) for pair in zip(table.columns, g.group, strict=True)
            )
        ]
    room = MOST_TOLD_APART if len(table.columns) == 1 else 1
    for stratum, group in adverse[:room]:
        other = ahead_of(stratum, group)
        # A named reference can be the side behind, and then the figures are the other side's.
        compared, reference = (other, group) if other.favored else (group, other)
        ratio = compared.ratio(table.focus)
        rate = "rate" if table.focus == "favorable" else "rate of the unfavorable result"
        text = (
            f"{lead}, the gap depends on {within}. In {', '.join(stratum.stratum)}, the {rate} for "
            f"{', '.join(compared.group)} is {share_in_focus(compared, table.focus)}, against "
            f"{share_in_focus(reference, table.focus)} for {', '.join(reference.group)}"
        )
        if ratio.value is not None:
            text += f", a ratio of {with_interval(ratio, 'ratio')}"
        against = f"adverse for {', '.join(group.group)}, and " * bool(other.favored)
        chance = f"unlikely to be chance ({p_text(compared.p_adjusted)})"
        yield Finding("adverse", f"{text}. That is {against}{chance}.")
    if rest := [f"{', '.join(g.group)} in {', '.join(s.stratum)}" for s, g in adverse[room:]]:
        yield Finding("adverse", f"{lead}, the gap is also adverse for {some_of(rest)}.")


def of_adjusting(table: AuditTable, lead: str) -> Iterator[Finding]:
    if table.strata is None or len(table.columns) > 1:
        return
    changed = [group for group in table.groups if group.adjusted and group.adjusted.change]
    for group in sorted(changed, key=lambda group: -group.n)[:MOST_TOLD_APART]:
        yield Finding("note", f"{lead}, {_change(table, table.strata, group)}")
    if alone := table.strata.nobody_to_compare:
        everyone = sum(group.n for group in table.groups)
        yield Finding(
            "note",
            f"{lead}, {people(alone)} ({figure(alone / everyone, 'percent')}) had nobody "
            f"of another group with the same {table.strata.name} to be compared with. The adjusted "
            "figures leave them out.",
        )


def _change(table: AuditTable, strata: Strata, group: GroupResult) -> str:
    assert group.adjusted is not None
    reference = table.group(*table.reference or ())
    change = _CHANGES[str(group.adjusted.change)]
    first, second = group.ratio(table.focus), group.adjusted.ratio(table.focus)
    before, after = first.value or 0, second.value or 0
    if group.adjusted.change == "removed" and (after - 1) / (before - 1) > _SHARE_LEFT:
        change = "removes much of the gap"
    text = (
        f"adjusting for {strata.name} {change} "
        f"between {group.name} and {reference.name}: the raw ratio of "
        f"{value_of(first, 'ratio')} becomes "
        f"{with_interval(second, 'ratio')}."
    )
    if table.focus == "favorable" and before > 1:
        inverse = figure(1 / before, "ratio")
        text += f" Seen from the other side, the raw ratio for {reference.name} is {inverse}."
    return text
