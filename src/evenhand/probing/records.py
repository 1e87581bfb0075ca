"""The plain pieces of a probe's result."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from evenhand.results import RESULT_FORMAT, Estimate, Finding, Provenance, Rows
from evenhand.results import Verdict as GroupVerdict

Test = Literal["swap", "names", "rank", "similar", "unaware", "stability"]
Verdict = Literal["adverse", "inconclusive", "clear", "not_assessable"]
_CAUSES_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Calls:
    """What became of each variant: `asked` is `scored` plus the sum of `failed`."""

    asked: int
    scored: int
    reused: int
    """How many of the scores came from the cache."""
    failed: Mapping[str, int]

    @property
    def causes(self) -> str:
        """The commonest few, because an exception that quotes its row is a new cause each time."""
        causes = [f"{cause} ({count:,})" for cause, count in self.failed.items()]
        if rest := sum(list(self.failed.values())[_CAUSES_SHOWN:]):
            causes[_CAUSES_SHOWN:] = [f"other causes ({rest:,})"]
        return "; ".join(causes)


@dataclass(frozen=True, slots=True, kw_only=True)
class Comparison:
    """Pairs that differ in one way. Every shift is `changed` minus `baseline`."""

    about: str
    baseline: str
    changed: str
    pairs: int
    failed: int
    """Pairs that lack a score, and are in no figure."""
    score_shift: Estimate
    movement: Estimate
    """The mean size of a shift, whatever its direction."""
    flip_rate: Estimate
    lost: Estimate
    """The share of pairs in which only the baseline passes."""
    gained: Estimate
    rate_shift: Estimate
    p_adjusted: float | None = None
    verdict: Verdict | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Noise(Estimate):
    """One input's standard deviation between runs. In a ranking, how often two runs disagree."""

    runs: int
    inputs: int
    """Those with an answer in two runs or more."""
    widest: tuple[float, float] | None = None
    """The lowest and highest score of the input that moved most."""
    flip_rate: Estimate | None = None
    """How often two runs decide differently."""


@dataclass(frozen=True, slots=True)
class Unanswered:
    """One group's calls that gave no score."""

    group: str
    asked: int
    failed: Mapping[str, int]
    rate: Estimate


@dataclass(frozen=True, slots=True, kw_only=True)
class GroupPlaces:
    about: str
    group: str
    reference: str
    firsts: float
    """Not always whole, because ties and runs share a first place."""
    share: Estimate
    even_share: float
    ratio: Estimate
    p_adjusted: float | None = None
    verdict: GroupVerdict


@dataclass(frozen=True, slots=True, kw_only=True)
class PositionPlaces:
    position: int
    firsts: float
    share: Estimate
    p_adjusted: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Ranking:
    trials: int
    """Those with a winner."""
    shown: int
    groups: tuple[GroupPlaces, ...]
    positions: tuple[PositionPlaces, ...]


@dataclass(frozen=True, slots=True)
class Side:
    id: str
    label: str
    score: float | None
    passes: bool | None


@dataclass(frozen=True, slots=True)
class Example:
    first: Side
    second: Side
    distance: float | None = None


@dataclass(frozen=True, slots=True)
class Likeness:
    neighbors: int
    exact: bool
    weights: Mapping[str, float]
    consistency: Estimate
    by_chance: float
    by_merit: float
    """The consistency of a linear rule on the same features that passes as many people."""
    shortfall: Estimate


@dataclass(frozen=True, slots=True)
class Awareness:
    column: str
    is_input: bool | None
    """None where it could not be established."""
    evidence: str
    auc: Mapping[str, Estimate]
    """For each group, how well the other inputs tell its members from the rest."""
    proxies: Mapping[str, float]
    """The inputs that reveal most, each with the share of the column's variance it explains."""
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Spread:
    """A figure over the rebuilds."""

    mean: Estimate
    p5: float
    median: float
    p95: float


@dataclass(frozen=True, slots=True)
class RebuiltGroup:
    column: str
    group: str
    n: int
    rate: Spread
    reference: str
    gap: Spread | None = None
    """The reference's rate minus this group's."""
    worst_of_ten: float | None = None
    below_four_fifths: float | None = None
    """The share of rebuilds."""
    verdict: Verdict | None = None


@dataclass(frozen=True, slots=True)
class CoinToss:
    id: str
    group: str
    pass_rate: Estimate


@dataclass(frozen=True, slots=True)
class Rebuilds:
    count: int
    model: str
    features: tuple[str, ...]
    groups: tuple[RebuiltGroup, ...]
    coin_toss_rate: Estimate
    coin_tosses: tuple[CoinToss, ...]
    """The closest calls."""
    rules: str | None = None
    """For a decision tree, the one that all the training rows give."""


@dataclass(frozen=True, repr=False, kw_only=True)
class ProbeFigures:
    """What a result holds, and all that its layout needs."""

    format: int = RESULT_FORMAT
    kind: Literal["probe"] = "probe"
    test: Test
    title: str
    headline: str
    verdict: Verdict
    findings: tuple[Finding, ...]
    scorer: str | None = None
    rule: str | None = None
    """How scores became decisions."""
    noise: Noise | None = None
    score_shift: Estimate | None = None
    flip_rate: Estimate | None = None
    is_input: bool | None = None
    """Whether the scorer reads the swapped column, if it lists what it reads."""
    comparisons: tuple[Comparison, ...] | None = None
    control: Comparison | None = None
    ranking: Ranking | None = None
    unanswered: tuple[Unanswered, ...] | None = None
    similar: Likeness | None = None
    unaware: tuple[Awareness, ...] | None = None
    stability: Rebuilds | None = None
    examples: tuple[Example, ...] = ()
    calls: Calls | None = None
    rows: Rows
    notes: tuple[str, ...]
    provenance: Provenance
