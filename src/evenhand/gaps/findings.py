"""The headline and findings of a regression gap."""

from collections.abc import Iterator

from evenhand.fairness.comparing.verdicts import is_significant
from evenhand.fairness.findings.headline import CAUTION
from evenhand.fairness.findings.phrases import MOST_TOLD_APART, p_text, some_of
from evenhand.gaps import wording as w
from evenhand.gaps.records import FEWEST_PEOPLE, GapFigures, GapTable, GroupGap, StratumGap
from evenhand.report.first_page import MOST_WORDS
from evenhand.report.formatting import figure, people, with_interval
from evenhand.results import Finding

_ORDER = ("adverse", "note", "inconclusive", "not_assessable", "clear")
_WORTH_NAMING = 0.1


def headline(result: GapFigures) -> str:
    told = _headline(result, brief=False)
    if len(told.split()) > MOST_WORDS - len(CAUTION.split()) * bool(result.cautions):
        told = _headline(result, brief=True)
    return f"{CAUTION} {told}" if result.cautions else told


def _headline(result: GapFigures, *, brief: bool) -> str:
    measure = result.measure
    pairs = [(table, group) for table in result.tables for group in table.compared]
    pairs.sort(key=lambda pair: (pair[1].p_adjusted is None, pair[1].p_adjusted, pair[1].p_value))
    for table, group in pairs:
        if group.verdict == "adverse":
            text = _adjusted(result, table, group, brief=brief)
            if group.excess and (extra := round(group.excess.value or 0)) > 0:
                return f"{text}: about {extra:,} more {w.unfavorable(measure)} than expected."
            return f"{text}, which is unlikely to be chance."
    for table in result.tables:
        for stratum in _adverse_strata(table):
            return f"{_in_stratum(result, table, stratum)}, which is unlikely to be chance."
    return _without_adverse(result, pairs, brief=brief)


def _without_adverse(
    result: GapFigures, pairs: list[tuple[GapTable, GroupGap]], *, brief: bool
) -> str:
    for table, group in pairs:
        if _is_ahead(result, table, group):
            return (
                f"{_adjusted(result, table, group, brief=brief)}, which is unlikely to be chance."
            )
    for table, group in pairs:
        if group.verdict == "inconclusive":
            return (
                f"{_adjusted(result, table, group, brief=brief)}; the data cannot settle whether "
                "a gap matters."
            )
    if unjudged := [(t, g) for t, g in pairs if g.verdict == "not_assessable"]:
        table, group = max(unjudged, key=lambda pair: pair[1].n)
        return (
            f"The gap for {w.who(table, group.group)} cannot be assessed, because "
            f"{_why_not(group)}."
        )
    limit = w.size_text(result.tables[0].tolerance, result.measure)
    among = f"Among people{alike}, no" if (alike := w.alike(result, brief=True)) else "No"
    return f"{among} group is over {limit} worse off overall, with 95% confidence."


def _adjusted(result: GapFigures, table: GapTable, group: GroupGap, *, brief: bool = False) -> str:
    other = w.who(table, table.reference) + w.alike(result, brief=brief)
    text = w.comparison(w.who(table, group.group), other, group.adjusted, result.measure)
    return w.sentence(text, result.measure)


def _in_stratum(result: GapFigures, table: GapTable, own: StratumGap) -> str:
    sides = w.who(table, own.group), w.who(table, own.reference)
    text = w.comparison(*sides, own.adjusted, result.measure)
    return f"Where {w.and_list(result.by)} is {', '.join(own.stratum)}, {text}"


def _adverse_strata(table: GapTable) -> list[StratumGap]:
    adverse = [each for each in table.strata or () if each.verdict == "adverse"]
    return sorted(adverse, key=lambda each: each.p_adjusted or 0)


def _is_ahead(result: GapFigures, table: GapTable, group: GroupGap) -> bool:
    gain = (group.adjusted.value or 0) * (-1 if result.measure.lower_is_better else 1)
    return group.verdict == "clear" and gain > table.tolerance and is_significant(group.p_adjusted)


def _why_not(group: GroupGap) -> str:
    return group.adjusted.reason or f"it has fewer than {FEWEST_PEOPLE} people"


def findings_of(result: GapFigures) -> tuple[Finding, ...]:
    found = [finding for table in result.tables for finding in _of_table(result, table)]
    found += [Finding("note", text) for text in result.warnings]
    found.sort(key=lambda finding: _ORDER.index(finding.level))
    return (*(Finding("note", text) for text in result.cautions), *found)


def _of_table(result: GapFigures, table: GapTable) -> Iterator[Finding]:
    for group in sorted(table.compared, key=lambda group: group.p_value or 0):
        if group.verdict == "not_assessable":
            who = f"{w.who(table, group.group)} ({people(group.n)})"
            yield Finding(
                "not_assessable",
                f"The gap for {who} cannot be assessed, because {_why_not(group)}.",
            )
        elif group.verdict != "reference":
            parts = [f"{_adjusted(result, table, group)}.", _how_sure(result, table, group)]
            parts += [*_how_much(result, table, group), *_what_explains(result, group)]
            level = "note" if _is_ahead(result, table, group) else group.verdict
            yield Finding(level, " ".join(parts))
    adverse = _adverse_strata(table)
    told = [each for each in adverse if _adds_to_the_whole(table, each)][:MOST_TOLD_APART]
    for each in told:
        chance = f"That is unlikely to be chance ({p_text(each.p_adjusted)})."
        yield Finding("adverse", f"{_in_stratum(result, table, each)}. {chance}")
    if rest := [
        f"{w.who(table, e.group)} in {', '.join(e.stratum)}" for e in adverse if e not in told
    ]:
        yield Finding("adverse", f"An adverse gap also shows for {some_of(rest)}.")


def _adds_to_the_whole(table: GapTable, own: StratumGap) -> bool:
    """Where the whole shows a gap, its strata mostly repeat it."""
    whole, ends = table.group(*own.group), (own.adjusted.low, own.adjusted.high)
    least = min(abs(end or 0) for end in ends)
    return whole.verdict != "adverse" or least > abs(whole.adjusted.value or 0)


def _how_sure(result: GapFigures, table: GapTable, group: GroupGap) -> str:
    limit = w.size_text(table.tolerance, result.measure)
    if group.verdict == "adverse":
        return f"That is unlikely to be chance ({p_text(group.p_adjusted)})."
    if _is_ahead(result, table, group):
        behind = w.who(table, table.reference)
        return f"That is unlikely to be chance, so the gap is against the reference, {behind}."
    if group.verdict == "clear":
        return f"The interval rules out a gap of {limit} against them."
    if is_significant(group.p_adjusted):
        return (
            f"That is unlikely to be chance, but may be under {limit}, which is taken not to "
            "matter."
        )
    return f"Chance could explain that, but a gap of {limit} or more is not ruled out."


def _how_much(result: GapFigures, table: GapTable, group: GroupGap) -> Iterator[str]:
    measure, gap = result.measure, group.adjusted.value or 0
    mean = table.group(*table.reference).mean
    if measure.unit == "amount" and measure.subject == "pay" and mean and mean > 0:
        yield f"The gap is {figure(abs(gap) / mean, 'percent')} of the reference's mean."
    if group.verdict != "adverse":
        return
    if (cost := group.cost) and (cost.value or 0) > 0:
        ends = " to ".join(w.money(max(end or 0, 0), measure) for end in (cost.low, cost.high))
        settings, whom = result.provenance.settings, f"these {people(group.n)}"
        if "weight" in settings:
            whom = "the people whom the weights stand for"
        elif "cluster" in settings:
            whom = f"all {group.n:,} of their rows"
        yield (
            f"Closing it for {whom} would cost about {w.money(cost.value or 0, measure)} ({ends}), "
            f"over the period that {measure.column} covers."
        )
    if measure.basis_points and measure.unit == "amount":
        yearly = abs(gap) * measure.basis_points * 10
        yield f"On a balance of 100,000, that is about {yearly:,.0f} a year."
    if (excess := group.excess) and (excess.value or 0) > 0:
        ends = " to ".join(figure(end or 0, "count") for end in (excess.low, excess.high))
        extra = figure(excess.value or 0, "count")
        yield f"That is about {extra} more {w.unfavorable(measure)} than expected ({ends})."
    if group.odds_ratio and group.odds_ratio.value is not None:
        yield (
            f"The odds ratio of the favorable result is {with_interval(group.odds_ratio, 'ratio')}."
        )


def _what_explains(result: GapFigures, group: GroupGap) -> Iterator[str]:
    raw, measure = group.raw.value, result.measure
    if not (group.parts and raw):
        return
    size = f"{w.size_text(raw, measure)} {w.direction(raw, measure)}"
    text = f"Before allowing for anything, it is {size}"
    part = max(group.parts, key=lambda part: abs(part.explains))
    if abs(share := part.explains / raw) < _WORTH_NAMING:
        yield f"{text}, and no one factor explains much of that."
    elif share < 0:
        yield f"{text}; allowing for {part.control} moves it further that way."
    else:
        how_much = figure(share, "percent") if share < 1 else "all"
        yield f"{text}; {how_much} of that is explained by {part.control}."
