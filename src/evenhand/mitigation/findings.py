"""A comparison in words."""

from collections.abc import Iterator

from evenhand.errors import listing, quoted
from evenhand.fairness.comparing.estimates import estimates
from evenhand.mitigation import answers
from evenhand.mitigation.result import CompareResult
from evenhand.mitigation.training.tracks import BASELINE
from evenhand.report.first_page import fitting
from evenhand.report.formatting import counted, figure, people, with_interval
from evenhand.results import Estimate, Finding
from evenhand.scoring.card import gap_wordings
from evenhand.scoring.measures import METRICS, Disparity, TrackResult
from evenhand.stats.intervals import rate_ratio

_FOUR_FIFTHS = 0.8
_SMALL_GAP, _LARGE_GAP = 0.03, 0.05
_WIDE_INTERVAL = 0.2
_EASY_TO_TELL = 0.75
_NEARLY_ALL = 0.98
_MANY_MORE_DECLINES = 1.5
_WORDS = {
    "better": "better than",
    "worse": "worse than",
    "indistinguishable": "indistinguishable from",
}


def headline(result: CompareResult) -> str:
    helped = [
        track
        for track in result.tracks[1:]
        if track.deployable and track.change["impact_ratio"].verdict == "better"
    ]
    if leaks := result.proxies.giveaways:
        rest = f", but {listing(leaks, 3)} may give away the outcome"
    elif result.incumbent:
        rest = f"; {answers.short_answer(result)}"
    elif best := max(helped, key=lambda track: track.impact_ratio.value or 0, default=None):
        gain = best.change["impact_ratio"].difference.value
        rest = f"; the {best.name} track measurably raises the ratio, by {gain:.3f}"
    else:
        rest = "; no deployable track measurably raises the ratio"
    first = result.tracks[0]
    return fitting(*(f"The {first.name} model {gap}{rest}." for gap in gap_wordings(first)))


def findings_of(result: CompareResult, subject: str) -> tuple[Finding, ...]:
    """The verdict is on the track `subject`, which for a model card is the model's own."""
    track = result.track(subject)
    others = sorted(result.tracks[1:], key=_promise, reverse=True)
    changes = [_against(result.tracks[0], other) for other in others]
    doubts = [*_giveaways(result), *_usefulness(track)]
    notes = [
        *_declines(track),
        *changes[:1],
        f"The data's own gap, before any model: {_gap(result.recorded, 'had the good outcome')}",
        *changes[1:],
        *_idle_constraint(result),
        *_proxies(result),
        *_age(result),
    ]
    return (
        *_verdict(result, track),
        *(Finding("note", text) for text in doubts),
        *answers.on_incumbent(result),
        *answers.on_four_fifths(result),
        *(Finding("note", text) for text in notes),
    )


def _promise(track: TrackResult) -> tuple[bool, bool, float]:
    change = track.change["impact_ratio"]
    return track.deployable, change.verdict == "better", change.difference.value or 0


def _gap(disparity: Disparity, verb: str) -> str:
    ratio = disparity.impact_ratio
    if ratio.value is None:
        return f"there is no impact ratio, because {ratio.reason}."
    return (
        f"people whose {disparity.column} is {disparity.group} {verb} at "
        f"{with_interval(ratio, 'ratio')} times the rate for {disparity.reference}."
    )


def _called(track: TrackResult) -> str:
    return track.name + " track" * bool(track.change)


def _verdict(result: CompareResult, track: TrackResult) -> Iterator[Finding]:
    ratio, gap = track.impact_ratio, _gap(track.disparity, "are approved")
    lead = f"Under the {_called(track)}, {gap}"
    adverse = [
        f"{', '.join(rate.group)} ({' and '.join(table.columns)})"
        for table in track.disparity.tables
        for rate in table.groups
        if rate.verdict == "adverse"
    ]
    if ratio.low is None or ratio.high is None:
        yield Finding("not_assessable", lead)
    elif adverse:
        found = f"The gap is under four-fifths, and significant, for {listing(adverse, 5)}."
        yield Finding("adverse", f"{lead} {found}")
    elif ratio.low >= _FOUR_FIFTHS:
        rest = " The gap is real all the same, and a model with less of it may be worth having."
        clear = "The whole interval clears four-fifths, so by that measure there is nothing to fix."
        yield Finding("clear", f"{lead} {clear}{rest * (ratio.high < 1)}")
    else:
        yield Finding("inconclusive", f"{lead} That may lie on either side of four-fifths.")

    unsettled = not adverse and ratio.low is not None and ratio.low < _FOUR_FIFTHS
    untold = all(t.change["impact_ratio"].verdict != "better" for t in result.tracks[1:])
    if (untold and unsettled) or _width(ratio) > _WIDE_INTERVAL:
        advice = "Add --folds 5 to test every row." if len(result.folds) == 1 else "Add more rows."
        yield Finding(
            "inconclusive",
            f"The sample is too small to tell much: with {people(result.tested)} tested, the "
            f"{_called(track)}'s ratio is known only to within {_width(ratio) / 2:.2f}. A track "
            f"that is indistinguishable here may still differ. {advice}",
        )


def _width(estimate: Estimate) -> float:
    return 0.0 if estimate.low is None or estimate.high is None else estimate.high - estimate.low


def _declines(track: TrackResult) -> Iterator[str]:
    """Where most people are approved, a ratio can clear four-fifths and still hide a wide gap."""
    gap = track.disparity
    rates = {r.group: r for t in gap.tables if t.columns == (gap.column,) for r in t.groups}
    if not gap.group or (gap.impact_ratio.value or 0) < _FOUR_FIFTHS:
        return
    low, high = rates[gap.group,], rates[gap.reference,]
    declined = rate_ratio(low.n - low.selected, low.n, high.n - high.selected, high.n)
    (ratio,) = estimates(declined, "nobody in the reference group was declined")
    if (ratio.value or 0) >= _MANY_MORE_DECLINES and (ratio.low or 0) > 1:
        yield (
            f"Under the {_called(track)}, people whose {gap.column} is {gap.group} are declined at "
            f"{with_interval(ratio, 'number')} times the rate for {gap.reference}. Where most "
            "people are approved, four-fifths can pass a gap of that size."
        )


def _usefulness(track: TrackResult) -> Iterator[str]:
    if track.auc.low is not None and track.auc.low <= 0.5:
        yield (
            f"The {_called(track)}'s AUC is {with_interval(track.auc, 'amount')}, so it may be no "
            "better than chance. Do not decide about people with these models."
        )
    rate = track.selection_rate.value or 0
    if not 1 - _NEARLY_ALL < rate < _NEARLY_ALL:
        yield (
            f"The {_called(track)} approves {figure(rate, 'percent')} of people, so its ratio says "
            "little. Set the threshold with --approval-rate or --cost-ratio."
        )


def _against(reference: TrackResult, track: TrackResult) -> str:
    name = track.name + " (not deployable)" * (not track.deployable)
    if not track.decisions_changed:
        return f"The {name} track changes no decision."
    clauses: list[str] = []
    for key in ("impact_ratio", "accuracy", "auc"):
        change, title = track.change[key], METRICS[key][0]
        if (moved := change.difference.value) is not None:
            amount = f"{figure(moved, 'points')} points" if key == "accuracy" else f"{moved:+z.3f}"
            words = (
                change.verdict if clauses else f"{_WORDS[change.verdict]} the {reference.name}'s"
            )
            clauses.append(f"{title if key == 'auc' else title.lower()} is {words} ({amount})")
    changed = counted(track.decisions_changed, "decision")
    return f"The {name} track changes {changed}. Its {'; its '.join(clauses)}."


def _idle_constraint(result: CompareResult) -> Iterator[str]:
    for track in result.tracks:
        tested = abs(track.parity_difference.value or 0)
        if track.name != "constrained" or tested < _LARGE_GAP:
            continue
        before, after = (abs(t.training_parity_difference) for t in (result.track(BASELINE), track))
        on_test = f"the gap on the test rows is {100 * tested:.1f} points"
        if before <= _SMALL_GAP and track.change["impact_ratio"].verdict != "better":
            yield (
                "The constraint had no effect: the baseline's gap on the training rows was already "
                f"small, at {100 * before:.1f} points, while {on_test}. A constraint can only "
                "close a gap that it sees in training."
            )
        elif after <= _SMALL_GAP:
            yield (
                f"The constraint was met on the training rows, with a gap of {100 * after:.1f} "
                f"points, but did not carry over in full: {on_test}."
            )


def _giveaways(result: CompareResult) -> Iterator[str]:
    for column, evidence in result.proxies.giveaways.items():
        yield (
            f"Column {quoted(column)} may give away the outcome: on the training rows, {evidence}. "
            f"If it is not known before the decision, add --ignore {quoted(column)}."
        )


def _proxies(result: CompareResult) -> Iterator[str]:
    measured = [each for each in result.proxies.predictability if each.auc.value is not None]
    if not measured:
        return
    easiest = max(measured, key=lambda each: each.auc.value or 0)
    text = (
        f"Together the features predict whose {easiest.column} is {easiest.group} with an AUC of "
        f"{with_interval(easiest.auc, 'number')}, where 0.5 is chance."
    )
    if (easiest.auc.value or 0) >= _EASY_TO_TELL:
        text += " So leaving out the group does not hide it."
    if (easiest.auc.low or 0) > 0.5 and result.proxies.strongest:
        text += f" The strongest proxy is {next(iter(result.proxies.strongest))}."
    yield text


def _age(result: CompareResult) -> Iterator[str]:
    if age := result.age:
        raised = age.raised[BASELINE]
        yield (
            f"Age is a feature. Of {counted(age.elderly, 'tested applicant')} of 62 or over, the "
            f"baseline as fitted would score {raised:,} lower than at some younger age. Regulation "
            "B (12 CFR 1002.6(b)(2)) does not allow that, so every model made here scores anyone "
            "of 62 or over at the most favored age, and never gives their age as a reason."
        )
