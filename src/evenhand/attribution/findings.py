"""What an explanation found, in plain sentences."""

import math
from collections.abc import Iterator
from typing import Literal

import numpy as np

from evenhand.attribution.records import FeatureSummary, fit_text, level_of, term_name
from evenhand.attribution.reference.features import UNDISCLOSED
from evenhand.attribution.result import ExplainResult
from evenhand.fairness.comparing.verdicts import is_significant
from evenhand.report.cells import sentence
from evenhand.report.first_page import fitting
from evenhand.report.formatting import counted, figure, interval, people, with_interval
from evenhand.results import Estimate, Finding
from evenhand.stats.intervals import Z95
from evenhand.stats.significance import bonferroni, two_sided_p
from evenhand.wording import number_text

_LEADING_WEIGHTS, _MOST_WEIGHTS_TOLD = 3, 6
_LARGEST_LOG_ODDS = 20  # An exact rule's weights have no bound.
_FEWEST_TIPPED, _LEAST_SHARE_TIPPED = 5, 0.01
_FEWEST_TO_JUDGE_A_SCALE, _SCORES_SAMPLED = 30, 5_000


def headline(result: ExplainResult, sign: int) -> str:
    if not result.rows.used:
        return "No decision could be assessed."
    flagged = f"{result.bands['flagged']:,} of {counted(result.assessed, 'decision')} flagged"
    if result.expected_harmed and result.expected_helped:
        changed = _expected_text(result.expected_harmed, result.expected_helped)
        counts = [f"{changed}, with {flagged}", changed]
    elif result.decisive is None:
        counts = [f"proxies account for enough of the score to get {flagged}"]
    else:
        changed = (
            f"proxies changed the decision against {people(result.decisive['harmed'])} and in "
            f"favor of {result.decisive['helped']:,}"
        )
        counts = [f"{changed}, with {flagged}", changed]
    wordings = counts
    if real := _real_weights(result):
        feature, term, weight = real[0]
        who = _worse_off(feature, term, is_rewarded=sign * (weight.value or 0) > 0)
        lead = f"the scorer counts against {who}"
        leads = (f"{lead}, which is unlikely to be chance", lead)
        wordings = [*(f"{lead}; {count}" for lead in leads for count in counts), *counts]
    elif result.weights and not result.expected_harmed:
        wordings = [f"no proxy's effect can be told from chance, though {c}" for c in counts]
    rough = "as a rough guide only: " * (not result.fit.trustworthy)
    return sentence(fitting(*(rough + wording for wording in wordings)))


def _is_shown(count: Estimate) -> bool:
    """Whether an expected number of people is more than chance would give."""
    return (count.low or 0) >= 0.5


def _about(count: Estimate) -> str:
    limits = interval(count, "count")
    return f"about {people(round(count.value or 0))}" + f" (95% interval {limits})" * bool(limits)


def _expected_text(harmed: Estimate, helped: Estimate) -> str:
    lead = "proxies are expected to have changed the decision"
    if harmed.high is None or helped.high is None or (_is_shown(harmed) and _is_shown(helped)):
        return f"{lead} against {_about(harmed)} and in favor of {_about(helped)}"
    if _is_shown(harmed):
        return f"{lead} against {_about(harmed)}"
    if _is_shown(helped):
        return f"{lead} in favor of {_about(helped)}, an advantage that others did not get"
    if max(harmed.high, helped.high) < 0.5:
        return "proxies are not expected to have changed any of these decisions"
    return (
        "an effect of proxies is neither shown nor ruled out: they may have changed the decision "
        f"against 0 to {harmed.high:,.0f} people and in favor of 0 to {helped.high:,.0f}"
    )


def _of_expected(result: ExplainResult) -> Iterator[Finding]:
    harmed, helped = result.expected_harmed, result.expected_helped
    if not (harmed and helped and result.decisive):
        return
    # Where there are weights, they already give each proxy its verdict.
    level: Literal["adverse", "note"] = "adverse" if result.weights is None else "note"
    if _is_shown(harmed):
        named = result.decisive["harmed"]
        who = f"It is more likely than not for {people(named)}, marked as harmed."
        if not named:
            who = "The harm is spread over many people, so no one of them can be named."
        yield Finding(
            level,
            f"Proxies are expected to have cost {_about(harmed)} the favorable decision. {who}",
        )
    if _is_shown(helped):
        yield Finding(
            level,
            "People without the favored proxy values are at a disadvantage: those values are "
            f"expected to have won the favorable decision for {_about(helped)}.",
        )
    if reason := harmed.reason or helped.reason:
        yield Finding("inconclusive", f"The expected numbers may be chance, because {reason}.")


def findings_of(result: ExplainResult, sign: int) -> tuple[Finding, ...]:
    proxies = list(_of_proxies(result, sign))
    # How many people were harmed, and a doubt about the cutoff, matter more than a fourth weight.
    return (
        *_of_fit(result),
        *proxies[:_LEADING_WEIGHTS],
        *_of_expected(result),
        *of_cutoff(result, sign),
        *proxies[_LEADING_WEIGHTS:],
        *_of_gaps(result),
    )


def _of_fit(result: ExplainResult) -> Iterator[Finding]:
    if not result.fit.trustworthy and result.fit.held_out.value is not None:
        yield Finding(
            "inconclusive",
            f"The reference model explains the scorer too poorly to trust for any one person. "
            f"{fit_text(result)} The scorer probably uses something that is not listed, and the "
            "weights may be standing in for it.",
        )


def _of_proxies(result: ExplainResult, sign: int) -> Iterator[Finding]:
    if result.weights is None:
        largest = _proxies(result)[:_MOST_WEIGHTS_TOLD]
        sizes = "; ".join(f"{p.name}, {_size(result, p.typical_contribution)}" for p in largest)
        what = "the score, in points" if result.unit == "points" else "the odds"
        yield Finding(
            "note",
            "The scorer is modeled with trees, so there are no single weights, and every figure is "
            f"approximate. How far each proxy typically moves {what}: {sizes}.",
        )
        return
    real = _real_weights(result)
    for feature, term, weight in real[:_MOST_WEIGHTS_TOLD]:
        yield Finding("adverse", _weight_text(result, feature, term, weight, sign))
    if rest := real[_MOST_WEIGHTS_TOLD:]:
        yield Finding(
            "adverse",
            f"The weights table has {counted(len(rest), 'more such proxy', 'more such proxies')}.",
        )
    weights = [result.weights[term] for proxy in _proxies(result) for term in proxy.terms]
    if not real and any(weight.value is not None for weight in weights):
        yield Finding(
            "note",
            "No listed proxy has a weight that can be told from zero, allowing for the number "
            "tested. Any flags and changed decisions may then be noise, and a small sample can "
            "miss a real weight.",
        )


def _proxies(result: ExplainResult) -> list[FeatureSummary]:
    proxies = [feature for feature in result.features if feature.role == "proxy"]
    return sorted(proxies, key=lambda feature: -feature.typical_contribution)


def _real_weights(result: ExplainResult) -> list[tuple[FeatureSummary, str, Estimate]]:
    """The proxies' weights that chance does not explain, from the proxy that moves most."""
    if result.weights is None:
        return []
    weights = [(p, term, result.weights[term]) for p in _proxies(result) for term in p.terms]
    tested = [entry for entry in weights if UNDISCLOSED not in entry[1]]
    return [(p, term, w) for p, term, w in tested if _is_real(result, p, w, len(tested))]


def _size(result: ExplainResult, size: float) -> str:
    return number_text(size) if result.unit == "points" else f"by {_percent_change(size):,.0f}%"


def _percent_change(log_odds: float) -> float:
    return 100 * math.expm1(min(log_odds, _LARGEST_LOG_ODDS))


def _is_real(result: ExplainResult, feature: FeatureSummary, weight: Estimate, tests: int) -> bool:
    if not weight.value:
        return False
    if weight.high is not None:
        # Uncorrected, one fair scorer in four would be charged with one of the preset's proxies.
        error = (weight.high - weight.value) / Z95
        p_value = two_sided_p(weight.value / error) if error else 0.0
        return is_significant(bonferroni(p_value, tests))
    # An exact rule gives no intervals. A feature that it ignores still gets some weight, but one
    # too small to tip more than a few borderline decisions.
    decisions = result._whole().decisions
    own = decisions.contributions[result.features.index(feature)]
    tipped = np.count_nonzero(decisions.score * (decisions.score - own) < 0)
    return bool(tipped >= max(_FEWEST_TIPPED, _LEAST_SHARE_TIPPED * np.sum(np.abs(own) > 0)))


def of_cutoff(result: ExplainResult, sign: int) -> Iterator[Finding]:
    """What keeps the counts of changed decisions from meaning what they seem to."""
    cutoff, scores = result.rule.cutoff, result._whole().decisions.score
    if cutoff is None or result.rows.used < _FEWEST_TO_JUDGE_A_SCALE:
        return
    low, high = float(np.nanmin(scores)), float(np.nanmax(scores))
    if not low <= cutoff <= high:
        yield Finding(
            "note",
            f"Scores run from {number_text(low)} to {number_text(high)}, so everyone is on the "
            f"same side of the cutoff, {number_text(cutoff)}. Check that it is on their scale.",
        )
        return
    sample = scores[:: 1 + len(scores) // _SCORES_SAMPLED]
    steps = np.diff(np.unique(sample[~np.isnan(sample)]))
    step = float(steps.min()) if len(steps) else 0.0
    effect = sum(f.typical_contribution for f in result.features if f.role == "proxy")
    error = result.fit.rmse or 0
    # A step far under the model's error is harmless; one far over it cannot be from rounding.
    if 0 < effect < 10 * step and error / 10 < step < 10 * error and cutoff in sample:
        yield Finding(
            "note",
            f"Scores come in steps of {number_text(step)}, and a smaller effect than that can "
            "still tip a rounded score, so the counts of changed decisions are rough. A cutoff "
            f"between two steps, {cutoff - sign * step / 2:g}, treats harm and help alike.",
        )


def _weight_text(
    result: ExplainResult, feature: FeatureSummary, term: str, weight: Estimate, sign: int
) -> str:
    each = "" if isinstance(feature.neutral, str) or feature.is_binary else " for each unit"
    worse_off = _worse_off(feature, term, is_rewarded=sign * (weight.value or 0) > 0)
    if result.unit == "points":
        effect = f"moves the score by {with_interval(weight, 'amount')}"
    else:
        value, low, high = (
            None if end is None else f"{figure(_percent_change(end), 'amount')}%"
            for end in (weight.value, weight.low, weight.high)
        )
        limits = f" (95% interval {low} to {high})" if low and high else ""
        effect = f"changes the odds of the favorable decision by {value}{limits}"
    return f"{term_name(feature, term)}. This counts against {worse_off}. It {effect}{each}."


def _worse_off(feature: FeatureSummary, term: str, *, is_rewarded: bool) -> str:
    """Rewarding one value is penalizing the others, so every weight is against someone."""
    if isinstance(feature.neutral, str):
        value = feature.neutral if is_rewarded else level_of(feature, term)
        return f"people whose {feature.column} is {value}"
    if feature.is_binary:
        return f"people whose {feature.column} is {0 if is_rewarded else 1}"
    return f"people whose {feature.column} is {'lower' if is_rewarded else 'higher'}"


def _of_gaps(result: ExplainResult) -> Iterator[Finding]:
    for leak in result.leaks:
        yield Finding(
            "note",
            f"The merit feature {leak.merit} predicts the proxy {leak.proxy} strongly "
            f"({figure(leak.share, 'percent')} of its variation). Bias that works through "
            f"{leak.merit} is counted here as merit.",
        )
    unweighted = {term: w.reason for term, w in (result.weights or {}).items() if w.value is None}
    for reason in dict.fromkeys(unweighted.values()):
        terms = ", ".join(term for term, why in unweighted.items() if why == reason)
        yield Finding("not_assessable", f"There is no weight for {terms}, because {reason}.")
    if unassessed := result.bands["not_assessable"]:
        yield Finding(
            "not_assessable",
            f"{counted(unassessed, 'decision')} could not be assessed, for lack of a result, a "
            "merit value or any contribution. That is not a finding of no bias.",
        )
    if silent := [
        f"{f.name} ({f.missing:,})" for f in result.features if f.role == "proxy" and f.missing
    ]:
        yield Finding(
            "note",
            f"Some people gave no value for {', '.join(silent)}. They were assessed on their "
            "other features, so any effect of these on them is not seen.",
        )
    yield Finding("note", "Proxies that are not listed are not covered.")
