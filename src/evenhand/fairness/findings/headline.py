"""The headline: who, how much and how sure, for the gap that matters most."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from evenhand.fairness.comparing.verdicts import is_significant
from evenhand.fairness.figures import AuditFigures
from evenhand.fairness.findings.groups import LARGE_DENIAL_RATIO, large_denial_gaps
from evenhand.fairness.findings.like_for_like import adverse_in_strata, ahead_of
from evenhand.fairness.findings.phrases import audited_noun, conditions, group_phrase
from evenhand.fairness.records import AuditTable, GroupResult, StratumGroup
from evenhand.report.first_page import MOST_WORDS, fitting
from evenhand.report.formatting import counted, figure

CAUTION = "These figures may mislead (see the first finding):"


@dataclass(frozen=True)
class _Side:
    columns: Sequence[str]
    labels: Sequence[str]
    selected: int
    n: int

    @classmethod
    def of(cls, table: AuditTable, group: GroupResult | StratumGroup) -> "_Side":
        return cls(table.columns, group.group, group.selected, group.n)

    def rate(self, unfavorable: bool) -> float:
        return (self.n - self.selected if unfavorable else self.selected) / self.n

    def name(self, noun: str) -> str:
        return group_phrase(self.columns, self.labels, noun)


@dataclass(frozen=True)
class Gap:
    own: _Side
    other: _Side
    unfavorable: bool
    place: str = ""
    within: str = ""
    """The columns held equal, if `adjusted` is the ratio that counts."""
    adjusted: float | None = None
    is_adverse: bool = True
    table: AuditTable | None = None
    """The table of which these are two whole groups."""

    @property
    def ratio(self) -> float | None:
        if self.within:
            return self.adjusted
        base = self.other.rate(self.unfavorable)
        return self.own.rate(self.unfavorable) / base if base else None

    @property
    def from_the_other_side(self) -> "Gap":
        """A named reference can be the side that is behind."""
        inverse = 0.0 if self.adjusted is None else 1 / self.adjusted if self.adjusted else None
        return replace(self, own=self.other, other=self.own, adjusted=inverse)


def headline(result: AuditFigures) -> str:
    room = MOST_WORDS - len(CAUTION.split()) * bool(result.cautions)
    told = _of_gaps(result, room) or _of_definitions(result)
    if result.cautions:
        return f"{CAUTION} {told or 'Do not take them to show that there is no gap.'}"
    return told or _without_a_gap(result)


def everyone_is_selected(result: AuditFigures) -> bool:
    return all(group.selected == group.n for table in result.tables for group in table.groups)


def main_gap(result: AuditFigures) -> Gap | None:
    """The comparison that the headline tells."""
    return next(iter(_gaps(result)), None) or _most_in_doubt(result)


def _gaps(result: AuditFigures) -> list[Gap]:
    """The whole table comes before its parts, and in each an adverse gap before a denial ratio."""
    whole = [("", table) for table in result._every_table]
    steps = sorted(result.stages or (), key=lambda step: step not in result._single_steps)
    parts = [
        *((f"at the step from {s.name}", table) for s in steps for table in s._every_table),
        *((f"in {p.name}", table) for p in result.periods or () for table in p._every_table),
    ]
    return [
        *_adverse(whole),
        *_denials(whole),
        *_in_strata(whole),
        *_adverse(parts),
        *_in_strata(parts),
        *_of_subgroups(result),
        *_denials(parts),
    ]


def _of_gaps(result: AuditFigures, room: int) -> str:
    if not (gaps := _gaps(result)):
        return ""
    gap = gaps[0]
    more = sum(other.is_adverse and not _is_repeat(other, gaps) for other in gaps[1:])
    rest = f"; {counted(more, 'other comparison is', 'other comparisons are')} adverse" * bool(more)
    wordings = [
        _sentence(result, gap) + _also_denied(gaps) + rest,
        _sentence(result, gap) + rest,
        _sentence(result, gap),
        _sentence(result, gap, brief=True),
    ]
    text = fitting(*wordings, room=room)
    return f"{text[0].upper()}{text[1:]}."


def _is_repeat(gap: Gap, gaps: Sequence[Gap]) -> bool:
    """An intersection's gap is not a further one if a group that holds it is adverse too."""
    parts = set(zip(gap.own.columns, gap.own.labels, strict=True))
    return len(parts) > 1 and any(
        whole.is_adverse and whole.place == gap.place
        for whole in gaps
        if len(whole.own.columns) == 1 and (whole.own.columns[0], whole.own.labels[0]) in parts
    )


def _sentence(result: AuditFigures, gap: Gap, *, brief: bool = False) -> str:
    sure = "an adverse gap that" if gap.is_adverse else "which"
    return f"{_comparison(result, gap, brief=brief)}, {sure} is unlikely to be chance"


def _comparison(result: AuditFigures, gap: Gap, *, brief: bool = False) -> str:
    basis = result.rule.basis
    applied = basis != "outcome" and not gap.unfavorable and result.rule.median_ties is None
    own, other = (side.name("applicants" if applied else "people") for side in (gap.own, gap.other))
    if brief:
        own, other = ", ".join(gap.own.labels) + " people", "the reference group"
    if audited_noun(result) == "rows":
        own, other = f"rows for {own}", f"those for {other}"
    if basis == "outcome":
        did = f"had the {'bad' if gap.unfavorable else 'good'} recorded outcome"
    elif gap.unfavorable:
        did = "had the unfavorable result"
    else:
        did = "were selected" if result.rule.median_ties is None else "beat the median"
    often = "more often than" if gap.ratio is None else f"{_times(gap.ratio)} times as often as"
    rates = " against ".join(
        figure(s.rate(gap.unfavorable), "percent") for s in (gap.own, gap.other)
    )
    # Raw rates beside a like-for-like ratio would not divide into it.
    detail = f"with the same {gap.within}" if gap.within else f"({rates})"
    place = f"{gap.place}, " if gap.place else ""
    return f"{place}{own} {did} {often} {other} {detail}"


def _also_denied(gaps: Sequence[Gap]) -> str:
    """Where nearly everyone passes, the ratio of selections understates an adverse gap."""
    first = gaps[0]
    if first.unfavorable or first.other.rate(unfavorable=True) > 0.2:
        return ""
    same = (g for g in gaps if g.unfavorable and (g.own, g.other) == (first.own, first.other))
    ratio = next((gap.ratio for gap in same), None)
    return f", and had the unfavorable result {_times(ratio)} times as often" if ratio else ""


def _times(ratio: float) -> str:
    return figure(ratio, "ratio") if ratio < 2 else f"{ratio:,.1f}".removesuffix(".0")


def _against_reference(place: str, table: AuditTable, group: GroupResult, bad: bool) -> Gap:
    own, other = _Side.of(table, group), _Side.of(table, table.group(*table.reference or ()))
    gap = Gap(own, other, bad, place, table=table)
    if not (group.adjusted and table.strata):
        return gap
    ratio = group.adjusted.denial_ratio if bad else group.adjusted.impact_ratio
    return replace(gap, within=table.strata.name, adjusted=ratio.value)


def _worst_first(gap: Gap) -> tuple[int, float]:
    """The gap that affects most people, though a column is easier to grasp than an intersection."""
    base = gap.other.rate(gap.unfavorable)
    rate = gap.own.rate(gap.unfavorable) if gap.ratio is None else base * gap.ratio
    return len(gap.own.columns), -gap.own.n * abs(rate - base)


def _adverse(tables: Sequence[tuple[str, AuditTable]]) -> list[Gap]:
    gaps = []
    for place, table in tables:
        for group in table.groups:
            if group.favored or (group.verdict == "adverse" and group.group != table.reference):
                gap = _against_reference(place, table, group, table.focus == "unfavorable")
                gaps.append(gap.from_the_other_side if group.favored else gap)
    return sorted(gaps, key=_worst_first)


def _denials(tables: Sequence[tuple[str, AuditTable]]) -> list[Gap]:
    gaps = []
    for place, table in tables:
        gaps += [_against_reference(place, table, g, bad=True) for g in large_denial_gaps(table)]
        gaps += [
            _against_reference(place, table, group, bad=True).from_the_other_side
            for group in table.groups
            if table.reference_named and _is_denied_far_less(group)
        ]
    return sorted((replace(gap, is_adverse=False) for gap in gaps), key=_worst_first)


def _is_denied_far_less(group: GroupResult) -> bool:
    ratio, p_adjusted = group.judged.denial_ratio.value, group.judged.p_adjusted
    return ratio is not None and ratio * LARGE_DENIAL_RATIO <= 1 and is_significant(p_adjusted)


def _in_strata(tables: Sequence[tuple[str, AuditTable]]) -> Iterator[Gap]:
    for place, table in tables:
        for stratum, group in adverse_in_strata(table):
            assert table.strata is not None
            reference = ahead_of(stratum, group)
            where = f"where {conditions(table.strata.columns, stratum.stratum)}"
            own, other = _Side.of(table, group), _Side.of(table, reference)
            yield Gap(own, other, table.focus == "unfavorable", f"{place} {where}".strip())


def _of_subgroups(result: AuditFigures) -> Iterator[Gap]:
    table = result.tables[0]
    for found in result.subgroups or ():
        if found.verdict == "adverse":
            own = _Side(list(found.where), list(found.where.values()), found.selected, found.n)
            other = _Side((), (), found.others_selected, found.others_n)
            gap = Gap(own, other, table.focus == "unfavorable")
            if table.strata and found.judged_ratio:
                gap = replace(gap, within=table.strata.name, adjusted=found.judged_ratio.value)
            yield gap


def _of_definitions(result: AuditFigures) -> str:
    for table, definition in result._chosen_definitions():
        if definition.verdict == "adverse":
            return (
                f"By {table.name}, {definition.title} is not met, which is unlikely to be chance."
            )
    return ""


def _most_in_doubt(result: AuditFigures) -> Gap | None:
    """Of the groups that are behind and unsettled, the one that chance explains least well."""
    doubtful = [
        (table, group)
        for table in result.tables
        for group in table.present
        if len(table.columns) == 1 and group.verdict == "inconclusive"
        if group.group != table.reference and (group.judged.impact_ratio.value or 0) < 1
    ]
    if not doubtful:
        return None
    table, group = min(doubtful, key=lambda pair: pair[1].judged.p_value or 0)
    gap = _against_reference("", table, group, table.focus == "unfavorable")
    return None if gap.ratio is None else replace(gap, is_adverse=False)


def _without_a_gap(result: AuditFigures) -> str:
    verdicts = [group.verdict for table in result.tables for group in table.groups if group.n]
    compared, clear = len(verdicts) - verdicts.count("reference"), verdicts.count("clear")
    rates = "selection rates" if result.tables[0].focus == "favorable" else "unfavorable results"
    rates = "recorded outcomes" if result.rule.basis == "outcome" else rates
    among = counted(compared, "comparison")
    hidden = ""
    if result.suppressed:
        hidden = f", leaving out {counted(len(result.suppressed), 'row')} of suppressed counts"
    if everyone_is_selected(result):
        return "Everyone in a known group has the favorable result, so there is nothing to compare."
    if compared == verdicts.count("not_assessable"):
        return "These data do not allow any groups to be compared."
    if clear < compared:
        text = (
            f"No adverse gap in {rates} is established, but the data cannot rule one out in "
            f"{compared - clear:,} of {among}{hidden}"
        )
        gap = _most_in_doubt(result)
        return fitting(f"{text}: {_comparison(result, gap)}.", f"{text}.") if gap else f"{text}."
    if any(trend.change in ("rising", "falling", "uneven") for trend in result.trends or ()):
        return f"No adverse gap in {rates} shows overall{hidden}, but the gap changes over time."
    return f"No adverse gap in {rates} shows in {among}{hidden}."
