"""The questions that can be asked of a file, each a command with its settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from evenhand.settings.audit import AuditSettings, LocalLaw144
from evenhand.settings.base import NYC, Declared, Settings
from evenhand.settings.cutoffs import CutoffsSettings
from evenhand.settings.gap import GapSettings

Name = Literal["audit", "nyc", "gap", "cutoffs"]

# These have a menu for each value, on a page of their own.
ON_VALUES_PAGE = (
    *("favorable", "unfavorable", "good_outcome", "bad_outcome", "stage_order", "reference"),
    "recode",
)
# A page has no exit status, and the question sets the standard.
_NOT_ASKED = ("fail_on", "definition", "standard")


@dataclass(frozen=True)
class Question:
    name: Name
    title: str
    about: str
    command: str
    settings: type[Settings]
    first: tuple[str, ...]
    """The settings that most people need, in the order in which to ask for them."""
    results: tuple[str, ...]
    """One of these must name the column that says what happened to each person."""
    without: tuple[str, ...] = ()
    fixed: Mapping[str, Any] = field(default_factory=dict)
    open_headings: tuple[str, ...] = ()
    needs_groups: bool = True

    def fields(self) -> list[Declared]:
        skipped = (*ON_VALUES_PAGE, *_NOT_ASKED, *self.without)
        return [s for s in self.settings.declared() if s.is_listed and s.key not in skipped]

    def own(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """The part of some settings that bears on this question."""
        unlisted = {each.key for each in self.settings.declared() if not each.is_listed}
        keys = self.settings.model_fields.keys() - unlisted - set(self.without)
        return {key: value for key, value in settings.items() if key in keys} | dict(self.fixed)


_AUDITED = ("decision", "score", "stage", "total", "outcome")
_ALL = (
    Question(
        "audit",
        "Compare selection rates",
        "Were some groups hired, promoted, approved or laid off more often than others?",
        "audit",
        AuditSettings,
        first=("group", "decision", "score", "cutoff", "lower_is_better", "by", "outcome"),
        results=_AUDITED,
        without=tuple(LocalLaw144.model_fields),
    ),
    Question(
        "nyc",
        "Prepare the NYC summary",
        "The tables of a Local Law 144 bias audit, ready to publish.",
        "audit",
        AuditSettings,
        first=("group", "decision", "score", "cutoff", "lower_is_better", "by"),
        results=_AUDITED,
        without=("reference",),
        fixed={"standard": "ll144"},
        open_headings=(NYC,),
    ),
    Question(
        "gap",
        "Measure a gap in pay or price",
        "How much of a gap in pay, rates or approvals is left after factors such as experience?",
        "gap",
        GapSettings,
        first=("group", "amount", "log", "lower_is_better", "control", "by", "decision"),
        results=("amount", "decision", "score"),
    ),
    Question(
        "cutoffs",
        "Try other pass marks",
        "What would a higher or lower pass mark on a test do to each group?",
        "cutoffs",
        CutoffsSettings,
        first=("group", "score", "cutoff", "lower_is_better", "at", "outcome", "performance"),
        results=("score",),
    ),
)
QUESTIONS: dict[Name, Question] = {question.name: question for question in _ALL}


def question_in(saved: Mapping[str, Any], asked: Name) -> Name:
    """Saved settings can show that more was meant than the menu's first question."""
    signs: dict[str, Name] = {"standard": "nyc", "amount": "gap", "control": "gap", "at": "cutoffs"}
    shown = [name for key, name in signs.items() if key in saved]
    return shown[0] if shown and asked == "audit" else asked
