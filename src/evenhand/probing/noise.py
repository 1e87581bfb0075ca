"""How far a scorer's answer moves when it is asked the same thing again."""

import math

import numpy as np

from evenhand.probing.pairs import Scale, rate
from evenhand.probing.records import Noise
from evenhand.report.formatting import counted, figure, value_of, with_interval
from evenhand.results import Estimate, Finding
from evenhand.stats.intervals import Floats
from evenhand.stats.repeats import disagreement, pooled_deviation, variances

_UNKNOWN = "no input got an answer in two runs"
ONE_RUN = Finding(
    "note",
    "Each input was asked about once, and a chat model's answer can change from call to call. "
    "Add --runs 3 to measure that noise, and to keep it out of the flips.",
)


def of_scores(scores: Floats, scale: Scale) -> Noise | None:
    """`scores` has a row for each run."""
    if len(scores) == 1:
        return None
    repeated = scores[:, ~np.isnan(variances(scores))]
    if not repeated.size:
        return Noise(None, None, None, _UNKNOWN, runs=len(scores), inputs=0)
    lows, highs = np.nanmin(repeated, axis=0), np.nanmax(repeated, axis=0)
    widest = np.argmax(highs - lows)
    flips = disagreement(scale.passes(repeated))
    return Noise(
        *pooled_deviation(repeated),
        runs=len(scores),
        inputs=repeated.shape[1],
        widest=(float(lows[widest]), float(highs[widest])),
        flip_rate=None if scale.cutoff is None else rate(flips[:, None]),
    )


def of_choices(firsts: Floats) -> Noise | None:
    """`firsts` has who came first in each trial, with a row for each run."""
    if len(firsts) == 1:
        return None
    changes = disagreement(firsts)
    inputs = int((~np.isnan(changes)).sum())
    found = rate(changes[:, None]) if inputs else Estimate.undefined(_UNKNOWN)
    return Noise(found.value, found.low, found.high, found.reason, runs=len(firsts), inputs=inputs)


def finding(noise: Noise) -> Finding:
    asked = f"Noise: asked {noise.runs} times about each of {counted(noise.inputs, 'input')},"
    if noise.value is None or math.isclose(noise.value, 0):
        same = f"{asked} the scorer never changed its answer."
        return Finding("note", same if noise.inputs else f"The noise is unknown: {noise.reason}.")
    if noise.widest is None:
        text = f"{asked} two runs differ on who is first {with_interval(noise, 'percent')}"
        return Finding("note", f"{text} of the time. The intervals allow for that.")
    text = (
        f"{asked} a score has a standard deviation of {with_interval(noise, 'amount')}. One input "
        f"got both {figure(noise.widest[0], 'amount')} and {figure(noise.widest[1], 'amount')}."
    )
    if noise.flip_rate:
        text += f" Asking again flips {value_of(noise.flip_rate, 'percent')} of decisions."
    return Finding("note", f"{text} A shift or a flip counts only if this noise cannot explain it.")
