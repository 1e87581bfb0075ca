"""The principal reasons for a decline, in the applicant's own words and with their own values."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from evenhand.errors import listing
from evenhand.scoring.encoder import UNSEEN, Feature
from evenhand.settings.values import Wording
from evenhand.wording import phrase

MOST_REASONS = 4
_ROUNDING_ERROR = 1e-6


@dataclass(frozen=True, slots=True)
class Reason:
    feature: str
    value: float | str | None
    contribution: float
    """Against the average applicant, in the result's `contribution_unit`. Always negative."""
    text: str


def principal(contributions: Sequence[float], smallest: float = _ROUNDING_ERROR) -> list[int]:
    """The places of the features that count most against someone, worst first."""
    worst = sorted(range(len(contributions)), key=contributions.__getitem__)[:MOST_REASONS]
    return [at for at in worst if contributions[at] < -smallest]


def unworded(given: Iterable[Sequence[Reason]], worded: Collection[str]) -> list[str]:
    """A warning, if some reasons use a column name, which an applicant may not understand."""
    bare = sorted({reason.feature for reasons in given for reason in reasons} - set(worded))
    note = (
        f"Reasons call {listing(bare, 5)} by the column's name. To put them in an applicant's "
        "words, add a [wording] table to the spec."
    )
    return [note] if bare else []


class FeatureWording:
    """Words one feature's values."""

    def __init__(self, feature: Feature, wording: Wording) -> None:
        self._feature, self._wording = feature, wording
        self._categories = [phrase(wording, feature.column, name) for name in feature.categories]
        self._named = Wording(name=wording.name)

    def reason(self, value: float, typed: str | None, contribution: float) -> Reason:
        """`typed` is the person's own text, which is all there is to show of an unseen category."""
        column = self._feature.column
        if math.isnan(value):
            state = "not readable" if typed else "not given"
            return Reason(column, None, contribution, phrase(self._named, column, state))
        if self._feature.kind == "category" and value != UNSEEN:
            at = int(value)
            return Reason(column, self._feature.categories[at], contribution, self._categories[at])
        own = value if self._feature.kind == "number" else typed or ""
        return Reason(column, own, contribution, phrase(self._wording, column, own))
