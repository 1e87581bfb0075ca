"""Words that the findings share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.fairness.comparing.verdicts import Focus
from evenhand.fairness.figures import AuditFigures
from evenhand.fairness.records import AuditTable, GroupResult, StratumGroup
from evenhand.people.dates.ages import what_is_told
from evenhand.report.formatting import counted, figure, people
from evenhand.tables.spellings import standard_name

MOST_TOLD_APART = 3
_PLURALS = ("men", "women", "males", "females")
_LETTERS = {"F": "women", "M": "men"}
_ADJECTIVES = ("older", "younger")


def group_phrase(columns: Sequence[str], labels: Sequence[str], noun: str) -> str:
    """A label such as `yes` or `2` means nothing without its column."""
    if not labels:
        return "everyone else"
    if len(labels) == 1 and labels[0].casefold() in _PLURALS:
        return labels[0]
    if len(labels) == 1 and labels[0] in _LETTERS and re.search("(?i)sex|gender", columns[0]):
        return _LETTERS[labels[0]]
    if all(standard_name(label) or label.casefold() in _ADJECTIVES for label in labels):
        return f"{', '.join(labels)} {noun}"
    if len(labels) == 1 and labels[0].casefold() in ("yes", "no", "y", "n", "true", "false"):
        return f"people with {labels[0]} under {columns[0]}"
    return f"people whose {conditions(columns, labels)}"


def conditions(columns: Sequence[str], labels: Sequence[str]) -> str:
    pairs = zip(columns, labels, strict=True)
    return " and ".join(f"{what_is_told(column, label)} is {label}" for column, label in pairs)


def audited_noun(result: AuditFigures) -> str:
    """With clusters, one person can have several rows, unless the rows were made people."""
    settings = result.provenance.settings
    are_people = len(settings.get("one_per", ())) == 1 or result.people != result.rows.used
    return "rows" if settings.get("cluster") and not are_people else "people"


def audited(result: AuditFigures, n: int) -> str:
    return counted(n, "row") if audited_noun(result) == "rows" else people(n)


def in_own_words(reason: str | None, table: AuditTable) -> str:
    """One of our reasons, with the user's name for what people are compared within."""
    name = table.strata.name if table.strata else "set"
    return (reason or "").replace("shared strata", "any shared stratum").replace("stratum", name)


def p_text(p_value: float | None) -> str:
    shown = figure(p_value or 0, "p_value")
    return f"p < {shown[1:]}" if shown.startswith("<") else f"p = {shown}"


def some_of(names: Sequence[str], most: int = 5) -> str:
    """Separated by semicolons, since the name of an intersection holds commas."""
    shown = "; ".join(names[:most])
    return shown if len(names) <= most else f"{shown}; and {len(names) - most:,} more"


def share(selected: int, n: int) -> str:
    return f"{figure(selected / n, 'percent')} ({selected:,} of {n:,})"


def line_name(ratio_band: tuple[float, float]) -> str:
    return "four-fifths" if ratio_band[0] == 0.8 else f"{ratio_band[0]:g}"


@dataclass(frozen=True)
class Line:
    """The limit that a ratio is held to, and the words for it, for either focus."""

    focus: Focus
    band: tuple[float, float]

    def _either(self, favorable: str, unfavorable: str) -> str:
        return favorable if self.focus == "favorable" else unfavorable

    @property
    def limit(self) -> float:
        return self.band[self.focus == "unfavorable"]

    @property
    def name(self) -> str:
        return self._either(line_name(self.band), f"{self.limit:g}")

    @property
    def beyond(self) -> str:
        return f"{self._either('under', 'over')} {self.name}"

    @property
    def inside(self) -> str:
        return f"at or {self._either('above', 'under')} {self.name}"

    @property
    def multiple(self) -> str:
        return self._either(f"at least {self.name} of", f"at most {self.name} times")

    @property
    def rate(self) -> str:
        return self._either("rate", "rate of the unfavorable result")

    def is_beyond(self, ratio: float) -> bool:
        return ratio < self.limit if self.focus == "favorable" else ratio > self.limit

    def share(self, group: GroupResult | StratumGroup) -> str:
        return share_in_focus(group, self.focus)


def share_in_focus(group: GroupResult | StratumGroup, focus: Focus) -> str:
    return share(group.selected if focus == "favorable" else group.n - group.selected, group.n)
