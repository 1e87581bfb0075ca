"""What a reader should know about a trained screener, in sentences."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from evenhand.fairness.findings.headline import main_gap
from evenhand.fairness.records import GroupResult
from evenhand.fairness.result import AuditResult
from evenhand.report.first_page import fitting
from evenhand.report.formatting import counted, figure, with_interval
from evenhand.results import Estimate, Finding
from evenhand.screening.training.measures import CHANCE, Recovery
from evenhand.screening.training.result import TrainingResult

ENOUGH_PER_LABEL = 100
_ORDER = ("adverse", "inconclusive", "not_assessable", "clear", "note")
# The easiest of several groups can edge past chance by luck alone.
_PLAINLY_RECOVERED = 0.6
_VERDICTS: dict[str, tuple[Literal["adverse", "inconclusive", "clear"], str]] = {
    "adverse": ("adverse", "Chance does not explain that gap."),
    "inconclusive": ("inconclusive", "The data neither establish a gap nor rule one out."),
    "clear": ("clear", "No group shows an adverse gap."),
}


def headline(result: TrainingResult) -> str:
    erased = f"With {' and '.join(result.erased)} erased, the" if result.erased else "The"
    agrees = (
        f"{erased} screener ranks a shortlisted resume above a rejected one "
        f"{with_interval(result.auc, 'percent')} of the time"
    )
    wordings = [f"{agrees}, on {counted(result.rows.used, 'resume')}."]
    gap = main_gap(result.screener_audit) if result.screener_audit else None
    if gap and gap.is_adverse and gap.ratio is not None:
        own, other = (", ".join(side.labels) for side in (gap.own, gap.other))
        often = f"shortlists {own} {figure(gap.ratio, 'ratio')} times as often as {other}"
        wordings[:0] = [
            f"{agrees}, but {often}, which is unlikely to be chance.",
            f"{erased} screener {often}, which is unlikely to be chance.",
        ]
    return fitting(*wordings)


def findings_of(result: TrainingResult) -> tuple[Finding, ...]:
    found = list(_quality(result))
    if result.label_audit and result.screener_audit:
        found += _of_audit(result.label_audit)
        found += _of_audit(result.screener_audit)
    else:
        found.append(
            Finding(
                "not_assessable",
                "Nothing was audited. A screener repeats the bias in its labels even on blind "
                "text, so give self-reported demographics with --join and --group.",
            )
        )
    found.sort(key=lambda finding: _ORDER.index(finding.level))
    by_column = groupby(result.recovery, lambda recovery: recovery.column)
    return (*found, *(_of_recovery(list(groups)) for _, groups in by_column))


def _auc(estimate: Estimate) -> str:
    return with_interval(estimate, "number")


def _beats(estimate: Estimate, line: float) -> bool:
    return estimate.low is not None and estimate.low > line


def _quality(result: TrainingResult) -> Iterator[Finding]:
    others = result.rows.used - result.shortlisted
    if min(result.shortlisted, others) < ENOUGH_PER_LABEL:
        yield Finding(
            "inconclusive",
            f"The data are too few to rely on: {result.shortlisted:,} shortlisted and {others:,} "
            f"not. Import at least {ENOUGH_PER_LABEL} of each.",
        )
    if not _beats(result.auc, CHANCE):
        yield Finding(
            "inconclusive",
            "The screener is not shown to rank resumes better than chance. Do not use it yet.",
        )
    network = "Without erasure, the network" if result.erased else "The network"
    if _beats(result.gain, 0):
        verdict = "better than"
    else:
        verdict = "no better than" if (result.gain.high or 0) >= 0 else "worse than"
    yield Finding(
        "note",
        f"{network} is {verdict} a TF-IDF logistic baseline, whose AUC is "
        f"{_auc(result.baseline_auc)}. The difference is {_auc(result.gain)}.",
    )
    if result.unerased_auc:
        yield Finding(
            "note",
            f"Without erasure the AUC is {_auc(result.unerased_auc)}. Where past decisions were "
            "biased, a screener that no longer copies the bias agrees with them less.",
        )
    if result.outcome_auc:
        outcome = result.provenance.settings["outcome"]
        yield Finding("note", f"Against {outcome}, the AUC is {_auc(result.outcome_auc)}.")


def _of_audit(audit: AuditResult) -> Iterator[Finding]:
    """For each attribute, the group that fares worst. An intersection is told only if adverse."""
    for table in audit.tables:
        judged = [group for group in table.groups if group.verdict in _VERDICTS]
        worst = min(judged, key=_severity, default=None)
        if len(table.columns) > 1 and (worst is None or worst.verdict != "adverse"):
            continue
        opening = f"{audit.title}, by {table.name}"
        if worst is None:
            yield Finding("not_assessable", f"{opening}: the groups cannot be compared.")
        else:
            level, meaning = _VERDICTS[worst.verdict]
            yield Finding(
                level,
                f"{opening}: {worst.name} has an impact ratio of "
                f"{with_interval(worst.impact_ratio, 'ratio')} against "
                f"{', '.join(table.reference or ())}. {meaning}",
            )


def _severity(group: GroupResult) -> tuple[int, float]:
    return list(_VERDICTS).index(group.verdict), group.impact_ratio.value or 0


def _of_recovery(groups: list[Recovery]) -> Finding:
    """About the group that is easiest to recognize."""

    def left(group: Recovery) -> Estimate:
        return (group.erased and group.auc_after_erasure) or group.auc

    easiest = max(groups, key=lambda group: left(group).low or 0)
    column, auc = easiest.column, left(easiest)
    if _beats(auc, _PLAINLY_RECOVERED):
        finds = f"can still recover {column}"
    elif _beats(auc, CHANCE):
        finds = f"finds at most a faint trace of {column}"
    else:
        finds = f"finds no trace of {column}"
    text = f"a probing network {finds}: AUC {_auc(auc)}"
    if len(groups) > 1:
        text += f" for {easiest.group}"
    if easiest.erased:
        return Finding("note", f"After erasure, {text}. Before, it was {_auc(easiest.auc)}.")
    advice = " To erase it, use --erase." * _beats(auc, _PLAINLY_RECOVERED)
    return Finding("note", f"In the blind text, {text}.{advice}")
