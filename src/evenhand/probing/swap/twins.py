"""Scoring some rows as they are, their twins, and a few rows a second time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.probing.pairs import Errors, Pairs, Scale
from evenhand.probing.scorers.base import Batch
from evenhand.probing.study import Runs, Study
from evenhand.probing.swap.moving import sampling_errors
from evenhand.stats.intervals import Floats
from evenhand.stats.repeats import averaged

_MOST_REPEATS = 200


@dataclass(frozen=True)
class Twins:
    """All scores have a row for each run."""

    runs: Runs
    """The rows come first, and then their twins."""
    original: Floats
    control: Pairs
    scale: Scale
    traded: Floats | None
    """Each row's score with the moved values of someone else in the same group."""

    @classmethod
    def score(cls, study: Study, rows: Batch, twins: Batch, trades: Batch | None) -> "Twins":
        size = len(rows)
        again = study.random().permutation(size)[:_MOST_REPEATS]
        runs = study.repeat(
            Batch.joined([rows, twins, rows.take(again), *([trades] if trades else [])])
        )
        paired = 2 * size + len(again)
        original, _, repeated, rest = np.split(runs.scores, [size, 2 * size, paired], axis=1)
        labels = ("first call", "second call")
        control = Pairs("The same row twice", labels, original[:, again, None], repeated[..., None])
        scale = Scale.of(runs.scores[:, :paired], study.scorer, study.spec)
        return cls(runs, original, control, scale, rest if trades else None)

    def unpaired(self, is_from: NDArray[np.bool_]) -> tuple[Errors, Errors]:
        if self.traded is None:
            return (), ()
        scores = (self.original, self.traded, self.control.baseline, self.control.changed)
        in_scores, in_decisions = (
            sampling_errors(own, after, second - first, (is_from, ~is_from))
            for own, after, first, second in (
                map(averaged, scores),
                map(averaged, map(self.scale.passes, scores)),
            )
        )
        return in_scores, in_decisions
