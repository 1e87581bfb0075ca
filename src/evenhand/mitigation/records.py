"""The plain pieces of a comparison's result. Field names are the JSON keys."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from evenhand.mitigation.preparing.split import Split
from evenhand.mitigation.training.search import Tuned
from evenhand.results import Estimate, Finding, Provenance, Rows
from evenhand.scoring.measures import Change, Disparity, TrackResult


@dataclass(frozen=True, slots=True)
class Alternative:
    """One candidate of the search, on the test rows, which played no part in the choice."""

    name: str
    auc: float | None
    accuracy: Estimate
    impact_ratio: Estimate
    parity_difference: Estimate
    chosen_in_folds: int
    on_frontier: bool
    """Whether no other candidate is both more accurate and more even."""


@dataclass(frozen=True, slots=True)
class Pick:
    """A track or an alternative that answers a question, measured from the first track."""

    name: str
    is_track: bool
    impact_ratio: Estimate
    selection_rate: Estimate
    change: Mapping[str, Change]
    among: int
    """The interval of the change in the ratio allows for picking the best of this many."""

    @property
    def is_more_even(self) -> bool:
        return self.change["impact_ratio"].verdict == "better"

    def surely_loses_under(self, limit: float) -> bool:
        """In AUC, or in accuracy where there is no AUC to compare."""
        lows = (self.change[key].difference.low for key in ("auc", "accuracy"))
        return next((low for low in lows if low is not None), 0) >= -limit


@dataclass(frozen=True, slots=True)
class IncumbentCheck:
    """Is there a model about as accurate as the one in use, and less discriminatory?"""

    name: str
    column: str | None
    answer: Literal["found", "unsettled", "none"]
    replacement: Pick | None
    """The most even model that is about as accurate, whether or not it is measurably more even."""


@dataclass(frozen=True, slots=True)
class FoldModels:
    search: tuple[Tuned, ...]
    threshold: float
    """The baseline's."""
    models: Mapping[str, str]
    """By track."""


@dataclass(frozen=True, slots=True)
class GroupPredictability:
    column: str
    group: str
    auc: Estimate


@dataclass(frozen=True, slots=True)
class Proxies:
    """Measured on the first fold's training rows."""

    predictability: tuple[GroupPredictability, ...]
    strongest: Mapping[str, float]
    """Features, with the share of a group column's variance that each explains alone."""
    giveaways: Mapping[str, str]
    """Features that seem to give away the outcome, with the evidence."""


@dataclass(frozen=True, slots=True)
class AgeCheck:
    """Tested applicants of 62 or over, and by track those who would score higher if younger."""

    column: str
    elderly: int
    raised: Mapping[str, int]


@dataclass(frozen=True, repr=False, kw_only=True)
class CompareFigures:
    """What a result holds, and all that its layout needs."""

    format: int
    kind: Literal["compare"]
    title: str
    headline: str
    findings: tuple[Finding, ...]
    warnings: tuple[str, ...]
    """On columns that were left out without being named, or that may give away the outcome."""
    outcome_rule: str
    threshold_rule: str
    tested: int
    tracks: tuple[TrackResult, ...]
    recorded: Disparity
    """The gap in the tested people's own outcomes, which is the data's and not a model's."""
    alternatives: tuple[Alternative, ...]
    max_auc_loss: float | None = None
    four_fifths: Pick | None = None
    """Where the first track is short of it: the cheapest model to reach it, or else the nearest."""
    incumbent: IncumbentCheck | None = None
    proxies: Proxies
    age: AgeCheck | None = None
    features: tuple[str, ...]
    trials: int
    resamples: int
    folds: tuple[FoldModels, ...]
    split: Split
    rows: Rows
    notes: tuple[str, ...]
    provenance: Provenance
