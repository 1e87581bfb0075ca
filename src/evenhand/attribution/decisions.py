"""From each person's contributions to a bias score, a band, and whether proxies decided."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.attribution.reference.model import Attribution, ReferenceModel
from evenhand.attribution.target import Target
from evenhand.settings.explain import ExplainSettings
from evenhand.stats.intervals import Floats
from evenhand.stats.regression import mills_ratio

BANDS = ("flagged", "watch", "clear", "not_assessable")
FLAGGED, WATCH, CLEAR, NOT_ASSESSABLE = range(4)
DECISIVE = ("harmed", "helped", "no", None)
HARMED, HELPED, UNCHANGED, UNKNOWN = range(4)

# Beside the scores' own spread, less than this is rounding error.
_NOTHING = 1e-7


@dataclass(frozen=True)
class Decisions:
    """One entry per person. Figures are NaN for someone who cannot be assessed."""

    score: Floats
    bias_score: Floats
    band: NDArray[np.intp]
    proxy_effect: Floats
    neutral_score: Floats
    decisive: NDArray[np.intp]
    base: Floats
    contributions: Floats


def assess(
    model: ReferenceModel,
    parts: Attribution,
    target: Target,
    usable: NDArray[np.bool_],
    spec: ExplainSettings,
) -> Decisions:
    is_proxy = np.array([feature.role == "proxy" for feature in model.features])
    sizes = np.abs(parts.contributions)
    total = sizes.sum(axis=0)
    assessable = usable & (total > _NOTHING * model.spread)
    bias_score = np.where(assessable, is_proxy @ sizes / np.where(assessable, total, 1), np.nan)
    # Rounded, so that a share of exactly 0.3 is not above 0.3.
    share = bias_score.round(9)
    band = np.where(
        share > spec.flag_above, FLAGGED, np.where(share > spec.watch_above, WATCH, CLEAR)
    )
    band[~assessable] = NOT_ASSESSABLE

    effect = np.where(usable, parts.proxy_effect, np.nan)
    effect[np.abs(effect) < _NOTHING * model.spread] = 0
    actual, output = target.values, parts.output
    if model.unit == "points":
        score = actual
        neutral = np.clip(_unclipped(model, actual, output) - effect, *model.limits)
        passed, would_pass = (_passes(each, target) for each in (actual, neutral))
    else:
        score = np.where(usable, output, np.nan)
        neutral = score - effect
        # The median of the hidden score behind a logistic model, given which side it fell on.
        side = 2 * np.nan_to_num(actual) - 1
        passed, would_pass = actual == 1, side * np.logaddexp(side * output, np.log(2)) > effect
    unknown = ~usable | (model.unit == "points" and target.rule.cutoff is None)
    decisive = np.where(passed == would_pass, UNCHANGED, np.where(passed, HELPED, HARMED))
    decisive[unknown] = UNKNOWN
    parts.contributions[:, ~usable] = np.nan
    base = np.where(usable, parts.base, np.nan)
    return Decisions(score, bias_score, band, effect, neutral, decisive, base, parts.contributions)


def _passes(scores: Floats, target: Target) -> NDArray[np.bool_]:
    return target.sign * (scores - (target.rule.cutoff or 0)).round(9) >= 0


def _unclipped(model: ReferenceModel, actual: Floats, output: Floats) -> Floats:
    """The actual score; for one at a limit, what it is expected to have been before clipping."""
    scores = actual.copy()
    noise = max(model.noise, _NOTHING * model.spread)
    for limit, side in zip(model.limits, (-1, 1), strict=True):
        if limit is not None and (at := actual == limit).any():
            beyond = side * (output[at] - limit) / noise
            scores[at] = limit + side * noise * np.maximum(beyond + mills_ratio(beyond), 0)
    return scores
