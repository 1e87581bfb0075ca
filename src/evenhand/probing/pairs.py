"""From the two scores of each pair to a comparison and its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from evenhand.fairness.comparing.verdicts import is_significant
from evenhand.people.values.bands import plain_number
from evenhand.probing.records import Comparison, Side, Verdict
from evenhand.probing.scorers.base import Scorer
from evenhand.report.formatting import counted, figure, with_interval
from evenhand.results import Estimate, Finding
from evenhand.settings.probe import ProbeSettings
from evenhand.stats.intervals import Floats
from evenhand.stats.paired import Mean, clustered_rate, crossed_mean, widened
from evenhand.stats.repeats import averaged, counts, pooled_variance, variances
from evenhand.stats.significance import bonferroni

NEGLIGIBLE = 0.1
"""A shift of this many standard deviations of the scores."""
MOST_FAILED = 0.05
FEWEST_ROWS = 8
_ROUNDING = 1e-9
NO_CUTOFF = "no cutoff turns scores into decisions; give --cutoff"

Errors = Sequence[tuple[float, float]]
"""Variances, each with its degrees of freedom."""


@dataclass(frozen=True)
class Scale:
    """What all the scores of a probe say about how to read any pair of them."""

    cutoff: float | None
    lower_is_better: bool
    spread: float
    tolerance: float
    noise: tuple[float, float] = (0.0, 0.0)
    """The variance of one input's score between runs, and its degrees of freedom."""
    is_patchy: bool = False
    """Whether many calls failed, even if other runs gave their inputs a score."""

    @classmethod
    def of(cls, scores: Floats, scorer: Scorer | None, spec: ProbeSettings) -> "Scale":
        """`scores` may have a row for each run."""
        known = scores[~np.isnan(scores)]
        cutoff = scorer.cutoff if scorer and spec.cutoff is None else spec.cutoff
        if cutoff is None and len(known) and ((known == 0) | (known == 1)).all():
            cutoff = 0.5
        spread = float(known.std()) if len(known) and np.ptp(known) else 0.0
        scale = cls(cutoff, spec.lower_is_better, spread, spec.tolerance)
        if scores.ndim == 1 or len(scores) == 1:
            return scale
        is_patchy = len(known) < (1 - MOST_FAILED) * scores.size
        return replace(scale, noise=pooled_variance(scores), is_patchy=is_patchy)

    @property
    def rule(self) -> str | None:
        if self.cutoff is None:
            return None
        side = "less" if self.lower_is_better else "more"
        return f"A score of {plain_number(self.cutoff)} or {side} passes."

    def passes(self, scores: Floats) -> Floats:
        """1 or 0, and NaN where there is no score or no cutoff."""
        if self.cutoff is None:
            return np.full(scores.shape, np.nan)
        passed = scores <= self.cutoff if self.lower_is_better else scores >= self.cutoff
        return np.where(np.isnan(scores), np.nan, passed)

    def shifts(self, baseline: Floats, changed: Floats) -> Floats:
        # Adding up the same terms in another order can change a score's last digits.
        shifts = changed - baseline
        return np.where(np.abs(shifts) <= _ROUNDING * self.spread, 0.0, shifts)

    def is_noise(self, baseline: Floats, changed: Floats) -> NDArray[np.bool_]:
        """Whether noise could put each pair's averages this far apart. Runs are the first axis."""
        variance, freedom = self.noise
        if not variance:
            return np.zeros(baseline.shape[1:], bool)
        # Borderline cases can be far noisier than the rest.
        own = np.fmax((variances(baseline) + variances(changed)) / 2, variance)
        doubt = own * (1 / np.maximum(counts(baseline), 1) + 1 / np.maximum(counts(changed), 1))
        reach = Mean(0.0, 1.0, freedom).limits()[1] * np.sqrt(doubt)
        return np.asarray(np.abs(averaged(changed) - averaged(baseline)) <= reach)

    def flips(self, baseline: Floats, changed: Floats) -> Floats:
        """1 for a pass gained beyond the noise, and -1 for one lost. Runs are the first axis."""
        flips = self.passes(averaged(changed)) - self.passes(averaged(baseline))
        return np.where(self.is_noise(baseline, changed), 0.0, flips)

    def side(self, id: object, label: str, score: float) -> Side:
        passed = None if self.cutoff is None else bool(self.passes(np.array(score)))
        return Side("" if id is None else str(id), label, float(score), passed)

    def most_moved(self, baseline: Floats, changed: Floats, most: int) -> NDArray[np.intp]:
        """The pairs to show: flips first, and then the largest shifts. Runs are the first axis."""
        size = np.abs(self.shifts(averaged(baseline), averaged(changed)))
        moved = np.flatnonzero((size > 0) & ~self.is_noise(baseline, changed))
        flipped = np.abs(self.flips(baseline[:, moved], changed[:, moved])) == 1
        return moved[np.lexsort([-size[moved], ~flipped])[:most]]


@dataclass(frozen=True)
class Pairs:
    """Scores with a row for each applicant, and a column for each pair of names, or just one.

    With several runs, those are a further axis, which comes first.
    """

    about: str
    labels: tuple[str, str]
    baseline: Floats
    changed: Floats
    unpaired: tuple[Errors, Errors] = ((), ())
    """Error that pairing cannot remove: of the shift in scores, and in decisions."""

    def describe(self, scale: Scale) -> Comparison:
        """For a control, which has no verdict, and so no need to allow for pairs not seen."""
        return self._measure(scale, 0.0)[0]

    def judge(self, scale: Scale, comparisons: int) -> Comparison:
        """With a verdict that allows for this many comparisons in the same probe."""
        found, p_values = self._measure(scale, 1.0)
        if not found.pairs:
            return replace(found, verdict="not_assessable")
        p_adjusted = bonferroni(min(p_values), comparisons * len(p_values))
        before, after = map(averaged, self._runs())
        rows = int((~np.isnan(after - before)).any(axis=1).sum())
        return replace(
            found, p_adjusted=p_adjusted, verdict=_verdict(found, p_adjusted, rows, scale)
        )

    def _runs(self) -> list[Floats]:
        return [side if side.ndim == 3 else side[None] for side in (self.baseline, self.changed)]

    def _measure(self, scale: Scale, doubt: float) -> tuple[Comparison, list[float]]:
        before, after = self._runs()
        shifts = scale.shifts(averaged(before), averaged(after))
        pairs = int((~np.isnan(shifts)).sum())
        none = Estimate.undefined(NO_CUTOFF if pairs else "no pair has both of its scores")
        figures = dict.fromkeys(("score_shift", "movement", *_DECISION_FIGURES), none)
        means = []
        if pairs:
            # A pair not seen may move as far as any that was. The scores' own spread may come
            # from other inputs, and would drown a small shift that every pair shows.
            unseen = doubt * min(float(np.nanmax(np.abs(shifts))) or scale.spread, scale.spread)
            means.append(_mean(shifts, unseen, self.unpaired[0]))
            figures["score_shift"] = estimate(means[0])
            figures["movement"] = estimate(crossed_mean(np.abs(shifts), unseen), low=0.0)
        if pairs and scale.cutoff is not None:
            flips = scale.flips(before, after)
            balance = averaged(scale.passes(after)) - averaged(scale.passes(before))
            means.append(_mean(balance, doubt, self.unpaired[1]))
            figures["rate_shift"] = estimate(means[1], -1.0, 1.0)
            figures["flip_rate"] = rate(np.abs(flips))
            figures["lost"] = rate(np.maximum(-flips, 0))
            figures["gained"] = rate(np.maximum(flips, 0))
        found = Comparison(
            about=self.about,
            baseline=self.labels[0],
            changed=self.labels[1],
            pairs=pairs,
            failed=shifts.size - pairs,
            p_adjusted=None,
            verdict=None,
            **figures,
        )
        return found, [mean.p_value() for mean in means]


_DECISION_FIGURES = ("rate_shift", "flip_rate", "lost", "gained")


def estimate(mean: Mean, low: float = -np.inf, high: float = np.inf) -> Estimate:
    """With its interval kept within what the figure can be."""
    if not mean.freedom:
        return Estimate(mean.value, None, None, "one pair gives no interval")
    limits = mean.limits()
    return Estimate(mean.value + 0.0, max(limits[0], low), min(limits[1], high))


def _mean(cells: Floats, unseen: float, unpaired: Errors) -> Mean:
    mean = crossed_mean(cells, unseen)
    return widened(mean, unpaired) if np.nansum(np.abs(cells)) else mean


def rate(cells: Floats) -> Estimate:
    """Of a table whose rows and columns were both sampled."""
    known, mean = ~np.isnan(cells), crossed_mean(cells)
    rows, columns = (int(known.any(axis=axis).sum()) for axis in (1, 0))
    fewest = rows if columns == 1 or not mean.variance else min(rows, columns)
    return Estimate(mean.value, *clustered_rate(mean, fewest, int(known.sum())))


def _verdict(found: Comparison, p_adjusted: float, rows: int, scale: Scale) -> Verdict:
    shift = found.score_shift
    if is_significant(p_adjusted) and abs(shift.value or 0) >= scale.tolerance:
        return "adverse"
    if shift.low is None or shift.high is None or rows < FEWEST_ROWS or not scale.spread:
        return "inconclusive"
    margin = scale.tolerance or NEGLIGIBLE * scale.spread
    # However little they moved, a few pairs cannot rule out a rare large shift.
    is_enough = Mean(0.0, 2 * (scale.spread / found.pairs) ** 2, rows - 1).limits()[1] <= margin
    is_small = max(-shift.low, shift.high) <= margin
    return "clear" if _is_complete(found, scale) and is_enough and is_small else "inconclusive"


def _is_complete(found: Comparison, scale: Scale) -> bool:
    """Calls may fail for one group more than another, and hide a shift."""
    return found.failed <= MOST_FAILED * (found.pairs + found.failed) and not scale.is_patchy


def moves_more(found: Comparison, control: Comparison) -> bool:
    """Whether single scores move by more than the control's noise explains."""
    if found.movement.low is None or control.movement.high is None:
        return False
    is_exact = control.movement.value == 0 and bool(found.movement.value)
    return is_exact or found.movement.low > control.movement.high


def shift_sentence(found: Comparison, change: str) -> str:
    """What happened when `change` was made, such as `Changing sex from Male to Female`."""
    if not found.pairs:
        return f"{change} could not be tested: no pair has both of its scores."
    pairs = counted(found.pairs, "pair")
    if not found.movement.value:
        return f"{change} changed no score in {pairs}."
    shift = with_interval(found.score_shift, "amount")
    text = f"{change} shifts the score by {shift} on average, over {pairs}"
    if found.flip_rate.value is not None:
        text += f", and flips {figure(found.flip_rate.value, 'percent')} of decisions"
    return f"{text}."


def obstacles(found: Comparison, scale: Scale, more: str) -> list[Finding]:
    """Why a comparison that shows nothing adverse is not clear either."""
    if found.verdict != "inconclusive":
        return []
    if not scale.spread:
        text = "Every variant got the same score. Check that the scorer reads what it is given."
    elif not _is_complete(found, scale):
        text = f"Over {MOST_FAILED:.0%} of pairs lack a score, which could hide a shift."
    else:
        margin = figure(scale.tolerance or NEGLIGIBLE * scale.spread, "amount")
        text = f"There are too few pairs to rule out a shift of {margin} either way. Use {more}."
    return [Finding("inconclusive", text)]
