"""Plain sentences on what each proxy did to each person.

People with the same values get the same sentences, so each distinct one is written once.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import starmap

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
# With fewer, writing a sentence twice is quicker than finding out that it is the same.
_FEWEST_TO_COMPARE = 12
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

    @cached_property
    def proxies(self) -> NDArray[np.intp]:
        return np.flatnonzero([feature.role == "proxy" for feature in self.model.features])

    def of(self, at: int) -> Wording:
        return self._wordings[at]

    def name(self, at: int) -> str:
        """A feature's name, with those of any whose contribution it carries."""
        members = next((joint for joint in self.model.joint if joint[0] == at), (at,))
        return " and ".join(self.of(m).name or self.model.features[m].column for m in members)

    @cached_property
    def _could_be_zero(self) -> list[list[bool]]:
        """For each term of each feature."""
        weights = self.model.weights or {}
        return [[_spans_zero(weights.get(term)) for term in f.terms] for f in self.model.features]

    def sentence(self, at: int, value: float, change: float) -> str:
        feature = self.model.features[at]
        own = feature.value_of(value)
        if own is None or any(joint[0] == at for joint in self.model.joint):
            subject = f"{self.name(at)} together"
        else:
            subject = phrase(self.of(at), feature.column, own)
        term = 0 if feature.is_numeric or own is None else int(value) - 1
        verb = "may have " * self._could_be_zero[at][term] + ("raised" if change > 0 else "lowered")
        if self.model.unit == "points":
            effect = f"the score by {abs(change):,g} point{'s' * (abs(change) != 1)}"
        else:
            effect = _on_the_chance(change)
        return f"{in_order(subject)} {verb} {effect}."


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


def _spans_zero(weight: Estimate | None) -> bool:
    if weight is None or weight.low is None or weight.high is None:
        return False
    return weight.low <= 0 <= weight.high


def reasons_for(
    wording: ModelWording, values: Sequence[Floats], decisions: Decisions, sign: int
) -> NDArray[np.object_]:
    """For each person, the sentences from most harmful to most helpful, as one text."""
    model, proxies = wording.model, wording.proxies
    is_noticeable = np.abs(decisions.contributions[proxies]) >= WORTH_MENTIONING * model.spread
    proxy, person = is_noticeable.nonzero()
    points = _rounded(decisions.contributions[proxies[proxy], person], 2)
    value = _rounded(np.array([values[at] for at in proxies.tolist()])[is_noticeable], 3)
    first, which = _distinct([proxy, value, points])
    said = zip(*(each[first].tolist() for each in (proxies[proxy], value, points)), strict=True)
    texts = np.array(["", *starmap(wording.sentence, said)], object)
    harms = np.concatenate([[np.inf], sign * points[first]])
    spoken = np.zeros(is_noticeable.shape, np.intp)
    spoken[is_noticeable] = which + 1

    first, which = _distinct(spoken)
    chosen = spoken.T[first]
    chosen = chosen[np.arange(len(first))[:, None], harms[chosen].argsort(axis=1, kind="stable")]
    quiet = "No listed proxy moved this noticeably."
    joined = [" ".join(parts).rstrip() or quiet for parts in texts[chosen].tolist()]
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
    columns: Sequence[Floats | NDArray[np.intp]] | NDArray[np.intp],
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """A row that has each distinct combination, and for every row, which combination it has."""
    if (size := len(columns[0])) < _FEWEST_TO_COMPARE:
        return (each := np.arange(size)), each
    key, kinds = np.zeros(size, np.intp), 1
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
