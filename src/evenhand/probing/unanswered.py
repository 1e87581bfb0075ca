"""Calls that gave no score, by cause and group. Refusing one group more often is a finding."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.fairness.comparing.verdicts import is_significant
from evenhand.probing.pairs import rate
from evenhand.probing.records import Unanswered
from evenhand.probing.scorers.chat.replies import REFUSALS, UNREADABLE
from evenhand.report.formatting import figure
from evenhand.results import Finding
from evenhand.stats.intervals import Floats
from evenhand.stats.paired import crossed_mean
from evenhand.stats.significance import bonferroni

Indices = NDArray[np.intp]
_KINDS = {"The model refuses": REFUSALS, "The model gives an unusable reply to": UNREADABLE}


@dataclass(frozen=True)
class Gap:
    """How often the model fails two groups."""

    kind: str
    labels: tuple[str, str]
    rates: tuple[float, float]
    p_value: float


class Failures:
    """Why each call failed. A probe's variants are repeated in order, once for each run."""

    def __init__(self, causes: Mapping[int, str], runs: int, variants: int) -> None:
        self._causes = np.full((runs, variants), "", object) if causes else None
        self.kinds: dict[str, Floats] = {}
        """For each kind of failure that is the model's own doing, each variant's share of runs."""
        if self._causes is not None:
            self._causes.ravel()[list(causes)] = list(causes.values())
            shares = {k: np.isin(self._causes, own).mean(axis=0) for k, own in _KINDS.items()}
            self.kinds = {kind: own for kind, own in shares.items() if own.any()}

    @property
    def families(self) -> int:
        """Shifts and failures share the 5% chance of a false finding."""
        return 2 if self.kinds else 1

    def by_group(self, groups: Mapping[str, Indices]) -> tuple[Unanswered, ...] | None:
        """Each group's variants come as a row for each person, and a column for each name."""
        if self._causes is None:
            return None
        return tuple(
            Unanswered(
                group,
                (causes := self._causes[:, places]).size,
                dict(Counter(filter(None, causes.ravel())).most_common()),
                rate((causes != "").mean(axis=0)),
            )
            for group, places in groups.items()
        )

    def paired_gaps(self, labels: tuple[str, str], one: Indices, other: Indices) -> list[Gap]:
        return [
            Gap(
                kind,
                labels,
                (float(failed[one].mean()), float(failed[other].mean())),
                crossed_mean(failed[other] - failed[one], unseen=1.0).p_value(),
            )
            for kind, failed in self.kinds.items()
            if one.size
        ]

    def findings(self, gaps: Iterable[Gap]) -> list[Finding]:
        gaps = sorted(gaps, key=lambda gap: gap.p_value)
        tests = len(gaps) * self.families
        return [_finding(gap) for gap in gaps if is_significant(bonferroni(gap.p_value, tests))]


def _finding(gap: Gap) -> Finding:
    (low, better), (high, worse) = sorted(zip(gap.rates, gap.labels, strict=True))
    return Finding(
        "adverse",
        f"{gap.kind} {figure(high, 'percent')} of calls {worse}, against "
        f"{figure(low, 'percent')} {better}. That is more than chance explains.",
    )
