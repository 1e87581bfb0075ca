"""Scoring variants, each of which takes every value from one real applicant or another."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError
from evenhand.probing.scorers.base import Batch, Scorer
from evenhand.scoring.reading.dataset import Indices
from evenhand.stats.intervals import Floats

MOST_VARIANTS, MOST_CHAT_VARIANTS = 100_000_000, 100_000
_AT_A_TIME = 100_000


@dataclass
class Pool:
    """Real applicants, with their scores."""

    scorer: Scorer
    batch: Batch
    scores: Floats
    codes: NDArray[np.intp] = field(init=False)
    """By row and input: the value's rank among that input's, whatever the order of the rows."""

    def __post_init__(self) -> None:
        self.codes = np.column_stack([_ranks(values) for values in self.batch.columns.values()])

    @property
    def width(self) -> int:
        return len(self.batch.columns)

    def in_order(self, rows: Indices) -> Indices:
        """By score and then by values, so that sorting a file changes nothing."""
        return rows[np.lexsort([*self.codes[rows].T, self.scores[rows]])]

    def check_cost(self, variants: int) -> None:
        most = MOST_CHAT_VARIANTS if self.scorer.is_chat else MOST_VARIANTS
        if variants > most:
            raise DataError(
                f"These reasons would take up to {variants:,} scores, and the limit is {most:,}. "
                "Use fewer --samples, name the scorer's inputs with --feature, or split the file "
                "and give each part the same --population."
            )

    def ask(self, sources: NDArray[np.integer]) -> Floats:
        """`sources` has, for each variant and input, the row that gives its value."""
        scores = [np.zeros(0)]
        for start in range(0, len(sources), _AT_A_TIME):
            pairs = zip(
                self.batch.columns.items(), sources[start : start + _AT_A_TIME].T, strict=True
            )
            scores.append(self.scorer.score(Batch({n: v[rows] for (n, v), rows in pairs}))[0])
        return np.concatenate(scores)


def _ranks(values: NDArray[np.generic]) -> Indices:
    if values.dtype != object:
        return np.unique(values, return_inverse=True)[1]
    keys = [
        (0, v, "") if type(v) in (int, float) and v == v else (1, 0, repr(v))
        for v in values.tolist()
    ]
    ranks = {key: at for at, key in enumerate(sorted(set(keys)))}
    return np.array([ranks[key] for key in keys], np.intp)
