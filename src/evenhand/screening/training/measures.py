"""What the held-out scores show: how well they rank, whom they select, and what they reveal."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.fairness.audit import audit
from evenhand.fairness.result import AuditResult
from evenhand.results import Estimate
from evenhand.screening.training.demographics import Attribute
from evenhand.screening.training.validation import HeldOut
from evenhand.settings.resumes import ScreenerSettings
from evenhand.stats import scores as score_stats
from evenhand.stats.intervals import Z95, Floats
from evenhand.tables.formats.frames import PlainTable

CHANCE = 0.5


@dataclass(frozen=True, slots=True)
class Recovery:
    """How well a network that looks for one group tells it from the attribute's other groups."""

    column: str
    group: str
    erased: bool
    auc: Estimate
    auc_after_erasure: Estimate | None = None


def auc_of(scores: Floats, truth: Floats | NDArray[np.intp]) -> Estimate:
    """Only resumes whose truth is 1 or 0 count."""
    levels, places = np.unique(scores, return_inverse=True)
    good, bad = (np.bincount(places, truth == side, len(levels)) for side in (1, 0))
    found = score_stats.auc(good.astype(np.float64), bad.astype(np.float64))
    return Estimate(*found) if found else Estimate.undefined("only one kind of result occurs")


def auc_gain(scores: Floats, rival: Floats, labels: Floats) -> Estimate:
    """One AUC minus another on the same resumes, with DeLong's paired interval."""
    good, bad = labels == 1, labels == 0
    wins = _share_below(scores[good], scores[bad]) - _share_below(rival[good], rival[bad])
    losses = _share_below(scores[bad], scores[good]) - _share_below(rival[bad], rival[good])
    half = Z95 * math.sqrt(wins.var(ddof=1) / len(wins) + losses.var(ddof=1) / len(losses))
    gain = float(wins.mean())
    return Estimate(gain, gain - half, gain + half)


def _share_below(scores: Floats, others: Floats) -> Floats:
    """For each score, the share of `others` that it beats. A tie counts as half."""
    ordered = np.sort(others)
    below, up_to = ordered.searchsorted(scores, "left"), ordered.searchsorted(scores, "right")
    return np.asarray((below + up_to) / (2 * len(others)))


def recoveries(attributes: Sequence[Attribute], held: HeldOut) -> tuple[Recovery, ...]:
    """For each attribute, every large group; of two, which mirror each other, only the first."""
    erasing = any(attribute.erased for attribute in attributes)
    found, start = [], 0
    for attribute in attributes:
        groups = attribute.large_groups
        for at, group in enumerate(groups[:1] if len(groups) == 2 else groups):
            truth = attribute.members[:, at]
            before = auc_of(held.guesses[:, start + at], truth)
            after = auc_of(held.erased_guesses[:, start + at], truth) if erasing else None
            name = attribute.names[group]
            found.append(Recovery(attribute.column, name, attribute.erased, before, after))
        start += len(groups)
    return tuple(found)


def audit_selection(
    title: str, selected: NDArray[np.bool_], attributes: Sequence[Attribute], spec: ScreenerSettings
) -> AuditResult:
    """The same audit as `evenhand audit`, of a scratch table that holds no id and no text."""
    groups = {each.column: np.array([*each.names, None], object)[each.codes] for each in attributes}
    decision = "shortlisted" + "_" * any(name.casefold() == "shortlisted" for name in groups)
    decisions = np.where(selected, "yes", "no").tolist()
    return audit(
        PlainTable("self-reported demographics", {**groups, decision: decisions}),
        group=list(groups),
        decision=decision,
        favorable="yes",
        unfavorable="no",
        title=title,
        reference=spec.reference,
        ratio_band=spec.ratio_band,
        builtin_recodes=spec.builtin_recodes,
    )
