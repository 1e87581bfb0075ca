"""Findings on the groups of one table."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evenhand.fairness.comparing.verdicts import is_significant
from evenhand.fairness.figures import AuditFigures
from evenhand.fairness.findings.phrases import MOST_TOLD_APART, Line, in_own_words, p_text, some_of
from evenhand.fairness.ll144 import EXCLUDED
from evenhand.fairness.records import AuditTable, GroupResult
from evenhand.report.formatting import counted, figure, people, value_of, with_interval
from evenhand.results import Finding

LARGE_DENIAL_RATIO = 1.5


@dataclass(frozen=True)
class TableFindings:
    """Tells one table's story. `lead` opens each sentence, such as `By sex`."""

    result: AuditFigures
    table: AuditTable
    lead: str
    beside: Sequence[AuditTable] = ()
    """The other tables of the same people. A gap that an intersection repeats is told once."""

    @property
    def _reference(self) -> GroupResult:
        return self.table.group(*self.table.reference or ())

    @property
    def _line(self) -> Line:
        return Line(self.table.focus, self.result.ratio_band)

    @property
    def _room(self) -> int:
        # An intersection mostly repeats what its columns show, so it gets less room.
        return MOST_TOLD_APART if len(self.table.columns) == 1 else 1

    def findings(self) -> Iterator[Finding]:
        if len(self.table.present) < 2:
            yield Finding("not_assessable", f"{self.lead}, there are not two known groups.")
            return
        yield from self.adverse()
        yield from self._inconclusive()
        unjudged = self._having("not_assessable")
        for reason in dict.fromkeys(group.reason for group in unjudged):
            if reason != EXCLUDED:
                who = some_of([group.name for group in unjudged if group.reason == reason])
                why = in_own_words(reason, self.table)
                text = f"{self.lead}, there is no verdict for {who}, because {why}."
                yield Finding("not_assessable", text)
        yield from self._clear()
        yield from self._expected()

    def adverse(self) -> Iterator[Finding]:
        adverse = [group for group in self._having("adverse") if not self._is_repeat(group)]
        adverse.sort(key=self._people_affected, reverse=True)
        for group in adverse[: self._room]:
            yield Finding(
                "adverse", self._gap(group) + self._why_adverse(group) + self._again([group])
            )
        if rest := [group.name for group in adverse[self._room :]]:
            yield Finding(
                "adverse",
                f"{self.lead}, the gap against {self._reference.name} is also adverse for "
                f"{some_of(rest)}.{self._again(adverse[self._room :])}",
            )
        if favored := [
            group for group in self.table.groups if group.favored and not self._is_repeat(group)
        ]:
            first, *others = sorted(favored, key=lambda group: group.judged.p_adjusted or 0)
            text = (
                f"{self._gap(first)} That is a gap the other way: it is adverse for "
                f"{self._reference.name}, the named reference, and {_chance(first)}."
            )
            if others:
                text += f" Also far ahead of it: {some_of([group.name for group in others])}."
            yield Finding("adverse", text + self._again(favored))

    def _people_affected(self, group: GroupResult) -> float:
        """In proportion to it, among the groups of one table."""
        return group.n * abs(self._ratio(group) - 1)

    def _is_repeat(self, group: GroupResult) -> bool:
        return any(
            _repeats(self.table, group, t, g)
            for t in self.beside
            if len(t.columns) == 1
            for g in t.groups
        )

    def _again(self, groups: Sequence[GroupResult]) -> str:
        """Where the intersections show these groups' gap."""
        for table in self.beside:
            if names := [
                part.name
                for part in table.groups
                if any(_repeats(table, part, self.table, group) for group in groups)
            ]:
                return f" By {table.name}, it shows again for {some_of(names, MOST_TOLD_APART)}."
        return ""

    def _inconclusive(self) -> Iterator[Finding]:
        doubtful, beyond = self._having("inconclusive"), self._line.beyond
        if len(doubtful) <= self._room:
            for group in doubtful:
                yield Finding("inconclusive", self._gap(group) + self._why_doubtful(group))
            return
        text = (
            f"{self.lead}, the data cannot settle how {counted(len(doubtful), 'group')} compare "
            f"with {self._reference.name}."
        )
        if below := [group.name for group in doubtful if self._is_beyond(group)]:
            text += f" {beyond.capitalize()}, though chance could explain it: {some_of(below)}."
        if real := [group.name for group in doubtful if _is_real(group)]:
            text += f" Significant, though perhaps not {beyond}: {some_of(real)}."
        if needs := [(m.group + m.reference, g) for g in doubtful if (m := g.more_people)]:
            typical = sorted(needs, key=lambda need: need[0])[len(needs) // 2][1]
            text += f" Settling a typical one takes about {self._more_people(typical)}."
        yield Finding("inconclusive", text + self._denials_of(doubtful))

    def _clear(self) -> Iterator[Finding]:
        clear = [group for group in self._having("clear") if not group.favored]
        real = sorted(filter(_is_real, clear), key=lambda group: -_denial_size(group))
        for group in real[: self._room]:
            inside = self._line.inside
            if self.table.reference_named and self._is_ahead(group):
                inside = "between {:g} and {:g}".format(*self.result.ratio_band)
            yield Finding(
                "clear",
                f"{self._gap(group)} The gap is statistically significant "
                f"({p_text(group.judged.p_adjusted)}), but its whole interval is "
                f"{inside}.{self._denials(group)}",
            )
        if rest := [group for group in clear if group not in real[: self._room]]:
            several = len(rest) > MOST_TOLD_APART
            who = counted(len(rest), "group") if several else " and for ".join(g.name for g in rest)
            text = (
                f"{self.lead}, the {'like-for-like ' * bool(self.table.strata)}{self._line.rate} "
                f"for {who} is {self._line.multiple} that for {self._reference.name}, with 95% "
                "confidence."
            )
            if also := [group.name for group in real[self._room :]]:
                text += f" The gap is still statistically significant for {some_of(also)}."
            if self.table.strata and self.table.strata.disagree:
                text += f" That is only an average: the gap depends on {self.table.strata.name}."
            yield Finding("clear", text + self._denials_of(rest))

    def _expected(self) -> Iterator[Finding]:
        if self.result.rule.top and len(self.table.columns) == 1:
            groups = sorted(self.table.present, key=lambda g: g.selected - (g.expected or 0))
            counts = [f"{g.name} {g.selected:,} against {g.expected or 0:,.1f}" for g in groups]
            where = f" in the same {self.table.strata.name}" if self.table.strata else ""
            yield Finding(
                "note",
                f"{self.lead}, the number selected against the number expected if everyone{where} "
                f"had the same chance: {some_of(counts)}.",
            )

    def _having(self, verdict: str) -> list[GroupResult]:
        """The groups compared with the reference, worst first."""
        others = [group for group in self.table.present if group.group != self.table.reference]
        groups = [group for group in others if group.verdict == verdict]
        return sorted(groups, key=self._ratio, reverse=self.table.focus == "unfavorable")

    def _ratio(self, group: GroupResult) -> float:
        ratio = group.judged.ratio(self.table.focus).value
        return math.inf if ratio is None else ratio

    def _is_beyond(self, group: GroupResult) -> bool:
        return self._line.is_beyond(self._ratio(group))

    def _is_ahead(self, group: GroupResult) -> bool:
        return (self._ratio(group) > 1) == (self.table.focus == "favorable")

    def _gap(self, group: GroupResult) -> str:
        reference, line, raw = self._reference, self._line, group.ratio(self.table.focus)
        what = "good outcome rate" if self.result.rule.basis == "outcome" else "selection rate"
        if self.table.focus == "unfavorable":
            what = line.rate
        text = (
            f"{self.lead}, the {what} for {group.name} is {line.share(group)}, "
            f"against {line.share(reference)} for {reference.name}"
        )
        if raw.value is None:
            return f"{text}."
        if group.adjusted and self.table.strata:
            adjusted = group.adjusted.ratio(self.table.focus)
            ratio = f"the ratio is {with_interval(adjusted, 'ratio')}"
            return (
                f"{text}, a raw ratio of {value_of(raw, 'ratio')}. Within the same "
                f"{self.table.strata.name} {in_own_words(adjusted.reason, self.table) or ratio}."
            )
        return f"{text}, a ratio of {with_interval(raw, 'ratio')}."

    def _why_adverse(self, group: GroupResult) -> str:
        line, ratio = self._line, group.judged.ratio(self.table.focus)
        if ratio.low is None or ratio.high is None:
            return f" That gap is too wide to have a ratio, and {_chance(group)}."
        text = f" That is {line.beyond}, and {_chance(group)}."
        if not (line.is_beyond(ratio.low) and line.is_beyond(ratio.high)):
            text += f" The interval crosses {line.limit:g}, so the gap may be milder than that."
        if group.shortfall and not group.adjusted and (lack := round(group.shortfall.parity)) > 0:
            change = "more would have been selected"
            if self.table.focus == "unfavorable":
                change = "fewer would have had the unfavorable result"
            elif self.result.rule.basis == "outcome":
                change = "more would have had the good outcome"
            text += f" At the reference's rate, about {lack:,} {change}."
        return text + self._denials(group)

    def _why_doubtful(self, group: GroupResult) -> str:
        line = self._line
        if self.table.reference_named and self._is_ahead(group):
            text = (
                " The data cannot settle whether that is a gap the other way, against "
                f"{self._reference.name}."
            )
        elif _is_real(group):
            text = f" The gap is statistically significant, and may or may not be {line.beyond}."
        elif self._is_beyond(group):
            crowd = "with this many groups " * is_significant(group.judged.p_value)
            text = f" That is {line.beyond}, but {crowd}chance could explain it."
            if group.flip_flop and not group.adjusted:
                text += " One selection moved between them would reverse it."
        else:
            text = f" The data cannot rule out a gap beyond {line.name}."
        if group.more_people:
            text += f" At the same rates, about {self._more_people(group)} would settle it."
        return text + self._denials(group)

    def _more_people(self, group: GroupResult) -> str:
        assert group.more_people is not None
        sides = (group.more_people.group, group), (group.more_people.reference, self._reference)
        return " and ".join(
            f"{people(more).replace(' ', ' more ')} in {side.name} (it has {side.n:,})"
            for more, side in sides
            if more
        )

    def _denials(self, group: GroupResult) -> str:
        if self.table.focus == "unfavorable" or not _has_large_denials(group):
            return ""
        if (ratio := group.judged.denial_ratio.value) is None:
            return (
                f" The gap in denials is large: {group.n - group.selected:,} had the unfavorable "
                "result, and nobody compared with them in the reference group did."
            )
        return (
            f" The {'like-for-like ' * bool(group.adjusted)}denial ratio is large: the unfavorable "
            f"result is {figure(ratio, 'ratio')} times as common as in the reference group."
        )

    def _denials_of(self, groups: list[GroupResult]) -> str:
        names = [group.name for group in groups if self._denials(group)]
        return f" The denial ratio is large and significant for {some_of(names)}." * bool(names)


def _repeats(
    crossed: AuditTable, part: GroupResult, single: AuditTable, whole: GroupResult
) -> bool:
    """Whether a group of an intersection has the same adverse gap as a group that holds it."""
    if len(single.columns) > 1 or len(crossed.columns) == 1:
        return False
    behind = part.verdict == whole.verdict == "adverse" and whole.group != single.reference
    is_within = part.group[crossed.columns.index(single.columns[0])] == whole.group[0]
    return is_within and bool(behind or (part.favored and whole.favored))


def large_denial_gaps(table: AuditTable) -> list[GroupResult]:
    """Groups with a large and significant `judged.denial_ratio`, the largest first.

    That ratio has no value when nobody in the reference has the unfavorable result.
    """
    return sorted(filter(_has_large_denials, table.groups), key=lambda group: -_denial_size(group))


def _has_large_denials(group: GroupResult) -> bool:
    return _is_real(group) and _denial_size(group) >= LARGE_DENIAL_RATIO


def _denial_size(group: GroupResult) -> float:
    ratio = group.judged.denial_ratio.value
    return math.inf if ratio is None else ratio


def _is_real(group: GroupResult) -> bool:
    return is_significant(group.judged.p_adjusted)


def _chance(group: GroupResult) -> str:
    return f"unlikely to be chance ({p_text(group.judged.p_adjusted)})"
