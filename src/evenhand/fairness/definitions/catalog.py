"""The fairness definitions: one row each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from evenhand.fairness.comparing.verdicts import is_significant
from evenhand.fairness.definitions import measures as gaps
from evenhand.fairness.definitions.measures import Evidence
from evenhand.fairness.definitions.rates import BOTH_SIDES, SELECTED, TURNED_DOWN, outcomes_missing
from evenhand.fairness.records import Conflict, Definition, Gap
from evenhand.report.formatting import figure, interval, value_of
from evenhand.results import Verdict


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    measure: Literal["ratio", "difference"]
    needs: tuple[str, ...]
    gaps: Callable[[Evidence], list[Gap]]
    compares: str
    """What is compared, to start a sentence about one group."""
    sides: tuple[str, ...] = ()
    """The people whose outcomes it needs."""


_BOTH = ("decision", "outcome")

DEFINITIONS = (
    Row(
        "disparate_impact", "Demographic parity (disparate impact ratio)", "ratio", (),
        gaps.impact_ratio, "The chance of the {focus} result",
    ),
    Row(
        "demographic_parity", "Demographic parity (difference)", "difference", (),
        gaps.parity_difference, "The chance of the favorable result",
    ),
    Row(
        "conditional_statistical_parity", "Conditional statistical parity", "ratio", ("by",),
        gaps.adjusted_ratio, "Like for like, the chance of the {focus} result",
    ),
    Row(
        "equal_opportunity", "Equal opportunity", "difference", _BOTH,
        partial(gaps.rate_gap, "tpr"), "Among people who did well, the chance of being selected",
        BOTH_SIDES,
    ),
    Row(
        "false_positive_rate_parity", "False positive rate parity", "difference", _BOTH,
        partial(gaps.rate_gap, "fpr"), "Among people who did badly, the chance of being selected",
        BOTH_SIDES,
    ),
    Row(
        "equalized_odds", "Equalized odds", "difference", _BOTH,
        gaps.equalized_odds, "Among people with the same outcome, the chance of being selected",
        BOTH_SIDES,
    ),
    Row(
        "ppv_parity", "PPV parity", "difference", _BOTH,
        partial(gaps.rate_gap, "ppv"), "Among people selected, the share who did well",
        (SELECTED,),
    ),
    Row(
        "npv_parity", "NPV parity", "difference", _BOTH,
        partial(gaps.rate_gap, "npv"), "Among people turned down, the share who did badly",
        (TURNED_DOWN,),
    ),
    Row(
        "treatment_equality", "Treatment equality", "ratio", _BOTH,
        gaps.treatment_equality, "The number of wrong rejections for each wrong selection",
        BOTH_SIDES,
    ),
    Row(
        "calibration", "Test fairness (calibration)", "difference", ("score", "outcome"),
        gaps.calibration, "At equal scores, the chance of doing well",
    ),
)  # fmt: skip

_NEEDS = {
    "by": "a column of legitimate factors, such as the job (--by)",
    "decision": "a decision or score column (--decision or --score)",
    "outcome": "a column of what really happened (--outcome)",
    "score": "a score column (--score)",
}
_WORST_FIRST: tuple[Verdict, ...] = ("adverse", "inconclusive", "not_assessable", "clear")


def apply_definitions(evidence: Evidence, left_out: set[int]) -> tuple[Definition, ...]:
    spec = evidence.spec
    given = {
        "by": spec.by,
        "decision": spec.decision or spec.score or spec.stage,
        "outcome": spec.outcome,
        "score": spec.score,
    }
    applied = []
    for row in DEFINITIONS:
        lacks = tuple(role for role in row.needs if not given[role])
        missing = outcomes_missing(evidence.tally, row.sides)
        every = [] if lacks else evidence.unmeasured(missing) if missing else row.gaps(evidence)
        found = [gap for at, gap in enumerate(every) if at not in {evidence.reference, *left_out}]
        verdict: Verdict = "not_assessable"
        if lacks:
            text = f"This needs {' and '.join(_NEEDS[role] for role in lacks)}."
        elif not found:
            text = "There are not two known groups to compare."
        elif missing:
            text = f"This cannot be assessed, because {missing}."
        else:
            worst = min(found, key=partial(_concern, row))
            verdict, text = _of_gap(worst), _sentence(row, worst, evidence)
            if spec.by and not row.needs:
                text += " That is before comparing like with like."
            if verdict != "clear" and (clear := sum(_of_gap(gap) == "clear" for gap in found)):
                text += f" It is clear for {clear:,} of the {len(found):,} groups compared."
        applied.append(
            Definition(
                row.name,
                row.title,
                row.measure,
                verdict,
                text,
                "outcome" in row.needs,
                lacks,
                tuple(found),
            )
        )
    return tuple(applied)


def _of_gap(gap: Gap) -> Verdict:
    return "adverse" if gap.favored else gap.verdict


def _concern(row: Row, gap: Gap) -> tuple[int, float, float]:
    distance = abs((gap.estimate.value or 0) - (row.measure == "ratio"))
    return _WORST_FIRST.index(_of_gap(gap)), gap.p_adjusted or 0, -distance


def _sentence(row: Row, gap: Gap, evidence: Evidence) -> str:
    """About the group that gives the most concern."""
    name, reference = ", ".join(gap.group), evidence.groups[evidence.reference].name
    estimate, compares = gap.estimate, row.compares.format(focus=evidence.spec.focus)
    if estimate.value is None and _of_gap(gap) != "not_assessable":
        return f"{compares} is higher for {name} than for {reference}, where nobody has it."
    if estimate.value is None or estimate.low is None:
        return f"This cannot be measured for {name}, because {estimate.reason}."
    if gap.uneven_band:
        scores = " to ".join(dict.fromkeys(f"{limit:.6g}" for limit in gap.uneven_band))
        return (
            f"At scores of {scores}, the chance of doing well differs between {name} and "
            f"{reference}, although the gap is small on average over all scores."
        )
    if row.measure == "ratio":
        return (
            f"{compares} for {name} is {value_of(estimate, 'ratio')} times that for "
            f"{reference} (95% interval {interval(estimate, 'ratio')})."
        )
    points = figure(abs(estimate.value), "points").lstrip("+")
    limits = f"(95% interval {interval(estimate, 'points')})"
    if gap.average_odds_difference:
        between = f"between {name} and {reference}"
        return f"{compares} differs by up to {points} points {between} {limits}."
    side = "lower" if estimate.value < 0 else "higher"
    return f"{compares} is {points} points {side} for {name} than for {reference} {limits}."


def find_conflict(evidence: Evidence) -> Conflict | None:
    """Chouldechova's identity ties base rate, TPR, FPR and PPV: any three fix the fourth."""
    if (c := evidence.tally.confusion) is None or outcomes_missing(evidence.tally):
        return None
    (good, known), at = gaps.good_outcomes(c), evidence.reference
    # A reference that selects perfectly, or nobody, is the exception to the conflict.
    if not (c.tp[at] and c.fp[at]):
        return None
    shares = evidence.tally.shares(gaps.good_outcomes)
    p_values = [
        p if p is not None and 0 < x < n else 1.0
        for p, x, n in zip(evidence.p_adjusted(shares), good, known, strict=True)
    ]
    group = p_values.index(min(p_values))
    if not is_significant(p_values[group]):
        return None
    base = float(good[group] / known[group])
    tpr, fpr = float(c.tp[at] / good[at]), float(c.fp[at] / (known[at] - good[at]))
    rates = shares.rates("no outcome is known")
    return Conflict(
        group=evidence.groups[group].group,
        base_rate=rates[group],
        reference_base_rate=rates[at],
        ppv_at_equal_odds=base * tpr / (base * tpr + (1 - base) * fpr),
        fpr_at_equal_ppv=base / (1 - base) * tpr * float(c.fp[at] / c.tp[at]),
    )
