"""The two models that a reader asks about: one that reaches four-fifths, and one to replace theirs.

Both are picked on the test rows, from the candidates that the report lists, and are labeled so.
"""

from collections.abc import Mapping
from typing import Literal

import numpy as np

from evenhand.mitigation import measuring
from evenhand.mitigation.measuring import Decisions, Evaluation
from evenhand.mitigation.records import IncumbentCheck, Pick
from evenhand.mitigation.training.alternatives import DECLINES_KEPT, FOUR_FIFTHS
from evenhand.mitigation.training.tracks import BASELINE, TRACKS
from evenhand.scoring.reading.dataset import Incumbent

_COMPARED = ("auc", "accuracy", "impact_ratio")
# While a gain of this much in the ratio cannot be ruled out, the question stays open.
_WORTH_HAVING = 0.05


class Picker:
    def __init__(
        self,
        evaluation: Evaluation,
        tracks: Mapping[str, Decisions],
        alternatives: Mapping[str, Decisions],
    ) -> None:
        """Changes are measured from the first of `tracks`."""
        self._evaluation, self._reference = evaluation, next(iter(tracks.values()))
        self._tracks = {
            name: own
            for name, own in tracks.items()
            if name in TRACKS and TRACKS[name].deployable and TRACKS[name].graded
        }
        # Approving nearly everyone makes any ratio look even.
        fewest = DECLINES_KEPT * (~tracks[BASELINE].approved).sum()
        models = {**self._tracks, **alternatives}
        self._models = {n: own for n, own in models.items() if (~own.approved).sum() >= fewest}
        self._ratios = {name: self._ratio(own) for name, own in self._models.items()}

    def four_fifths(self) -> Pick | None:
        """The model with the best AUC that reaches four-fifths, or else the most even one."""
        if self._ratio(self._reference) >= FOUR_FIFTHS:
            return None
        if reaching := [name for name, ratio in self._ratios.items() if ratio >= FOUR_FIFTHS]:
            return self._pick(max(reaching, key=lambda n: self._quality(self._models[n], True)))
        return self._pick(max(self._ratios, key=self._ratios.__getitem__))

    def against(self, incumbent: Incumbent, loss: float) -> IncumbentCheck:
        pick = self._replacement(incumbent.is_graded, loss)
        answer: Literal["found", "unsettled", "none"] = "none"
        if pick and pick.is_more_even:
            answer = "found"
        elif pick and (pick.change["impact_ratio"].difference.high or 0) > _WORTH_HAVING:
            answer = "unsettled"
        return IncumbentCheck(incumbent.name, incumbent.column, answer, pick)

    def _replacement(self, by_auc: bool, loss: float) -> Pick | None:
        """The most even model that is within `loss` of the reference, if there is one.

        A track was chosen without the test rows, so one that is measurably more even comes first,
        and among those, one whose whole interval is within `loss`.
        """
        floor = self._quality(self._reference, by_auc) - loss
        pool = [name for name, own in self._models.items() if self._quality(own, by_auc) >= floor]
        pool.sort(key=lambda name: -self._ratios[name])
        tracks = (self._pick(name) for name in pool if name in self._tracks)
        if better := [pick for pick in tracks if pick.is_more_even]:
            return next((pick for pick in better if pick.surely_loses_under(loss)), better[0])
        if not pool:
            return None
        return self._pick(pool[0], among=1 if pool[0] in self._tracks else len(pool))

    def _ratio(self, own: Decisions) -> float:
        return self._evaluation.disparity(own.approved, tables=False).impact_ratio.value or 0

    def _quality(self, own: Decisions, by_auc: bool) -> float:
        if by_auc and own.scores is not None:
            return float(np.nan_to_num(self._evaluation.auc(own.scores)))
        return float((own.approved == self._evaluation.good).mean())

    def _pick(self, name: str, among: int = 1) -> Pick:
        own = self._models[name]
        after, before = self._evaluation.resampled([own, self._reference])
        changes = {
            key: measuring.change(after[key], before[key], among if key == "impact_ratio" else 1)
            for key in _COMPARED
        }
        ratio = self._evaluation.disparity(own.approved, tables=False).impact_ratio
        return Pick(
            name, name in self._tracks, ratio, measuring.share(own.approved), changes, among
        )
