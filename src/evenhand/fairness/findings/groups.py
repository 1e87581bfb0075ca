"""Findings on the groups of one table."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from evenhand.fairness.findings.phrases import MOST_TOLD_APART, line_name, p_text, share, some_of
from evenhand.fairness.ll144 import EXCLUDED
from evenhand.fairness.records import AuditTable, GroupResult
from evenhand.fairness.result import AuditResult
from evenhand.fairness.verdicts import is_significant
from evenhand.report.formatting import counted, figure, people, value_of, with_interval
from evenhand.results import Finding

LARGE_DENIAL_RATIO = 1.5


@dataclass(frozen=True)
class Teller:
    """Tells one table's story. `lead` opens each sentence, such as `By sex`."""

    result: AuditResult
    table: AuditTable
    lead: str

    @property
    def _reference(self) -> GroupResult:
        return self.table.group(*self.table.reference or ())

    @property
    def _line(self) -> str:
        return line_name(self.result.ratio_band)

    @property
    def _room(self) -> int:
        # An intersection mostly repeats what its columns show, so it gets less room.
        return MOST_TOLD_APART if len(self.table.columns) == 1 else 1

    def findings(self) -> Iterator[Finding]:
        if len(self.table.groups) < 2:
            yield Finding("not_assessable", f"{self.lead}, there are not two known groups.")
            return
        yield from self.adverse()
        yield from self._inconclusive()
        unjudged = self._having("not_assessable")
        for reason in dict.fromkeys(group.judged.impact_ratio.reason for group in unjudged):
            if reason != EXCLUDED:
                who = some_of([g.name for g in unjudged if g.judged.impact_ratio.reason == reason])
                text = f"{self.lead}, no ratio exists for {who}, because {reason}."
                yield Finding("not_assessable", text)
        yield from self._clear()

    def adverse(self) -> Iterator[Finding]:
        adverse = self._having("adverse")
        for group in adverse[: self._room]:
            yield Finding("adverse", self._gap(group) + self._why_adverse(group))
        if rest := [group.name for group in adverse[self._room :]]:
            yield Finding(
                "adverse",
                f"{self.lead}, the gap against {self._reference.name} is also adverse for "
                f"{some_of(rest)}.",
            )

    def _inconclusive(self) -> Iterator[Finding]:
        doubtful = self._having("inconclusive")
        if len(doubtful) <= self._room:
            for group in doubtful:
                yield Finding("inconclusive", self._gap(group) + self._why_doubtful(group))
            return
        text = (
            f"{self.lead}, the data cannot settle how {counted(len(doubtful), 'group')} compare "
            f"with {self._reference.name}."
        )
        if below := [group.name for group in doubtful if self._is_below(group)]:
            text += f" Under {self._line}, though chance could explain it: {some_of(below)}."
        if real := [group.name for group in doubtful if _is_real(group)]:
            text += f" Significant, though perhaps not under {self._line}: {some_of(real)}."
        if needs := sorted(group.people_needed for group in doubtful if group.people_needed):
            text += f" Settling a typical one takes about {people(needs[len(needs) // 2])}."
        yield Finding("inconclusive", text)

    def _clear(self) -> Iterator[Finding]:
        clear = self._having("clear")
        real = sorted(filter(_is_real, clear), key=lambda group: -(group.denial_ratio.value or 0))
        for group in real[: self._room]:
            yield Finding(
                "clear",
                f"{self._gap(group)} The gap is statistically significant "
                f"({p_text(group.judged.p_adjusted)}), but its whole interval is at or above "
                f"{self._line}.{_denials(group)}",
            )
        if rest := [group.name for group in clear if group not in real[: self._room]]:
            several = len(rest) > MOST_TOLD_APART
            who = counted(len(rest), "group") if several else " and for ".join(rest)
            text = (
                f"{self.lead}, the {'like-for-like ' * bool(self.table.strata)}rate for {who} is "
                f"at least {self._line} of that for {self._reference.name}, with 95% confidence."
            )
            if also := [group.name for group in real[self._room :]]:
                text += f" The gap is still statistically significant for {some_of(also)}."
            if self.table.strata and self.table.strata.disagree:
                text += " That is only an average over strata that disagree."
            yield Finding("clear", text)

    def _having(self, verdict: str) -> list[GroupResult]:
        groups = [group for group in self.table.groups if group.verdict == verdict]
        return sorted(groups, key=lambda group: group.judged.impact_ratio.value or 0)

    def _is_below(self, group: GroupResult) -> bool:
        ratio = group.judged.impact_ratio.value
        return ratio is not None and ratio < self.result.ratio_band[0]

    def _gap(self, group: GroupResult) -> str:
        reference = self._reference
        what = "good outcome rate" if self.result.rule.basis == "outcome" else "selection rate"
        text = (
            f"{self.lead}, the {what} for {group.name} is {share(group.selected, group.n)}, "
            f"against {share(reference.selected, reference.n)} for {reference.name}"
        )
        if group.adjusted and self.table.strata:
            return (
                f"{text}, a raw ratio of {value_of(group.impact_ratio, 'ratio')}. Within the same "
                f"{self.table.strata.name} the ratio is "
                f"{with_interval(group.adjusted.impact_ratio, 'ratio')}."
            )
        if group.impact_ratio.value is None:
            return f"{text}."
        return f"{text}, a ratio of {with_interval(group.impact_ratio, 'ratio')}."

    def _why_adverse(self, group: GroupResult) -> str:
        chance = f"unlikely to be chance ({p_text(group.judged.p_adjusted)})"
        if not self._is_below(group):
            return f" That is a gap the other way, against the named reference, and {chance}."
        text = f" That is under {self._line}, and {chance}."
        if (group.judged.impact_ratio.high or 0) >= (low := self.result.ratio_band[0]):
            text += f" The interval crosses {low:g}, so the gap may be milder than that."
        if group.shortfall and not group.adjusted and (lack := round(group.shortfall.parity)) > 0:
            verb = (
                "had the good outcome" if self.result.rule.basis == "outcome" else "been selected"
            )
            text += f" At the reference's rate, about {lack:,} more would have {verb}."
        return text + _denials(group)

    def _why_doubtful(self, group: GroupResult) -> str:
        if _is_real(group):
            text = (
                f" The gap is statistically significant, and may or may not be under {self._line}."
            )
        elif self._is_below(group):
            crowd = "with this many groups " * is_significant(group.judged.p_value)
            text = f" That is under {self._line}, but {crowd}chance could explain it."
            if group.flip_flop and not group.adjusted:
                text += " One selection moved between them would reverse it."
        else:
            text = f" The data cannot rule out a gap beyond {self._line}."
        if group.people_needed:
            times = group.people_needed / (group.n + self._reference.n)
            text += f" About {people(group.people_needed)} in these two groups would settle it" + (
                "." if group.adjusted else f", {times:,.1f} times as many as now."
            )
        return text + _denials(group)


def large_denial_gaps(table: AuditTable) -> list[GroupResult]:
    """Groups with a large and significant `judged.denial_ratio`, the largest first.

    That ratio has no value when nobody in the reference has the unfavorable result.
    """
    found = [g for g in table.groups if _is_real(g) and _denial_size(g) >= LARGE_DENIAL_RATIO]
    return sorted(found, key=lambda group: -_denial_size(group))


def _denial_size(group: GroupResult) -> float:
    ratio = group.judged.denial_ratio.value
    return math.inf if ratio is None else ratio


def _is_real(group: GroupResult) -> bool:
    return is_significant(group.judged.p_adjusted)


def _denials(group: GroupResult) -> str:
    ratio = group.denial_ratio.value
    if ratio is None or ratio < LARGE_DENIAL_RATIO or not is_significant(group.p_adjusted):
        return ""
    return (
        f" The {'raw ' * bool(group.adjusted)}denial ratio is large: the unfavorable result is "
        f"{figure(ratio, 'ratio')} times as common as in the reference group."
    )
