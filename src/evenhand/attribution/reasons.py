"""Plain sentences on what each proxy did to each person.

People with the same values get the same sentences, so each distinct one is written once.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from evenhand.attribution import preset
from evenhand.attribution.decisions import NOT_ASSESSABLE, Decisions
from evenhand.attribution.reference.model import ReferenceModel
from evenhand.report.direction import in_order
from evenhand.results import Estimate
from evenhand.settings.explain import ExplainSettings
from evenhand.settings.values import Wording
from evenhand.stats.intervals import Floats
from evenhand.tables.spellings import name_words
from evenhand.wording import phrase

WORTH_MENTIONING = 0.01
"""As a share of the scores' standard deviation."""
_IN_ODDS = re.compile(
    r"(raised|lowered) the odds of the favorable decision by a factor of [^(]+"
    r"\(([\d,.]+(?:e[+-]\d+)?) in log-odds\)"
)


@dataclass(frozen=True)
class ModelWording:
    model: ReferenceModel
    spec: ExplainSettings

    @cached_property
    def _wordings(self) -> list[Wording]:
        known = preset.MERIT | preset.PROXIES | self.spec.wording
        by_name = {name_words(name): words for name, words in known.items()}
        return [by_name.get(name_words(f.column), Wording()) for f in self.model.features]

    def of(self, at: int) -> Wording:
        return self._wordings[at]

    def name(self, at: int) -> str:
        """A feature's name, with those of any whose contribution it carries."""
        members = next((joint for joint in self.model.joint if joint[0] == at), (at,))
        return " and ".join(self.of(m).name or self.model.features[m].column for m in members)

    def sentences(self, at: int, values: Floats, points: Floats) -> list[str]:
        feature, wording = self.model.features[at], self.of(at)
        is_joint = any(joint[0] == at for joint in self.model.joint)
        weights = [(self.model.weights or {}).get(term) for term in feature.terms]
        sentences = []
        for value, change in zip(values.tolist(), points.tolist(), strict=True):
            own = feature.value_of(value)
            subject = f"{self.name(at)} together"
            if own is not None and not is_joint:
                subject = phrase(wording, feature.column, own)
            weight = weights[0 if feature.is_numeric or own is None else int(value) - 1]
            verb = "may have " * _could_be_zero(weight) + ("raised" if change > 0 else "lowered")
            if self.model.unit == "points":
                effect = f"the score by {abs(change):,g} point{'s' * (abs(change) != 1)}"
            else:
                effect = _on_the_chance(change)
            sentences.append(f"{in_order(subject)} {verb} {effect}.")
        return sentences


def chance_of(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def chance_text(log_odds: float) -> str:
    percent = 100 * chance_of(log_odds)
    if not 1 <= percent <= 99:
        return "under 1%" if percent < 1 else "over 99%"
    return f"{percent:.1f}%" if 0 < abs(percent - 50) < 1 else f"{percent:.0f}%"


def _on_the_chance(change: float) -> str:
    """From an even chance, so that the same value reads the same for everyone."""
    return (
        "the chance of the favorable decision "
        f"(for a borderline case, from 50% to {chance_text(change)})"
    )


def as_worded_now(reasons: str) -> str:
    """Stored reasons can be from a release that spoke of odds."""

    def reworded(found: re.Match[str]) -> str:
        size = float(found[2].replace(",", ""))
        return f"{found[1]} {_on_the_chance(size if found[1] == 'raised' else -size)}"

    return in_order(_IN_ODDS.sub(reworded, reasons) if "log-odds" in reasons else reasons)


def _could_be_zero(weight: Estimate | None) -> bool:
    if weight is None or weight.low is None or weight.high is None:
        return False
    return weight.low <= 0 <= weight.high


def reasons_for(
    wording: ModelWording, values: Sequence[Floats], decisions: Decisions, sign: int
) -> NDArray[np.object_]:
    """For each person, the sentences from most harmful to most helpful, as one text."""
    model = wording.model
    texts, harms, spoken = [""], [np.inf], []
    is_noticeable = np.abs(decisions.contributions) >= WORTH_MENTIONING * model.spread
    for at, feature in enumerate(model.features):
        if feature.role != "proxy":
            continue
        (told,) = is_noticeable[at].nonzero()
        spoken.append(np.zeros(len(decisions.band), np.intp))
        if not len(told):
            continue
        value, points = values[at][told], _rounded(decisions.contributions[at][told], 2)
        if feature.is_numeric:
            value = _rounded(value, 3)
        first, which = _distinct([value, points])
        spoken[-1][told] = len(texts) + which
        texts += wording.sentences(at, value[first], points[first])
        harms += (sign * points[first]).tolist()

    first, which = _distinct(spoken)
    chosen = np.array(spoken).T[first]
    chosen = np.take_along_axis(chosen, np.array(harms)[chosen].argsort(axis=1, kind="stable"), 1)
    quiet = "No listed proxy moved this noticeably."
    joined = [
        " ".join(parts).rstrip() or quiet for parts in np.array(texts, object)[chosen].tolist()
    ]
    reasons: NDArray[np.object_] = np.array(joined, object)[which]

    unassessed = decisions.band == NOT_ASSESSABLE
    if not unassessed.any():
        return reasons
    reasons[unassessed] = "Not assessable: there is no result to explain."
    reasons[unassessed & ~np.isnan(decisions.base)] = "Not assessable: no feature contributes."
    for at in reversed([at for at, f in enumerate(model.features) if f.role == "merit"]):
        name = wording.of(at).name or model.features[at].column
        reasons[np.isnan(values[at])] = f"Not assessable: there is no usable value for {name}."
    return reasons


def _rounded(values: Floats, figures: int) -> Floats:
    """To so many significant figures, but never coarser than a whole number."""
    magnitude = np.floor(np.log10(np.fmax(np.abs(values), 10.0 ** (figures - 16))))
    scale = 10.0 ** np.maximum(figures - 1 - magnitude, 0)
    return np.asarray(np.rint(values * scale) / scale)


def _distinct(
    columns: Sequence[Floats | NDArray[np.intp]],
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """A row that has each distinct combination, and for every row, which combination it has."""
    key, kinds = np.zeros(len(columns[0]), np.intp), 1
    if len(key) == 1:
        return key, key
    for column in columns:
        codes, levels = _numbered(column)
        key, kinds = _numbered(key * levels + codes)
    example = np.zeros(kinds, np.intp)
    example[key] = np.arange(len(key))
    return example, key


def _numbered(values: Floats | NDArray[np.intp]) -> tuple[NDArray[np.intp], int]:
    """Each value's place among the distinct ones, and how many those are."""
    if values.dtype.kind == "i" and values.max(initial=0) <= len(values):
        places = np.cumsum(np.bincount(values.astype(np.intp), minlength=1) > 0)
        return places[values.astype(np.intp)] - 1, int(places[-1])
    levels = np.unique(values)
    return np.searchsorted(levels, values), len(levels)
