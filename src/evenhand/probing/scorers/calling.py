"""Scorers that take rows a batch at a time, where any call may fail and may cost money."""

import logging
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from evenhand.probing.records import Calls
from evenhand.probing.scorers.base import Batch, Row, Scorer, account, as_scores
from evenhand.probing.scorers.cache import Cache
from evenhand.settings.probe import ProbeSettings
from evenhand.stats.intervals import Floats

logger = logging.getLogger(__name__)

# After this many single rows have failed in a row, the fault is not in the rows.
_MOST_ISOLATED = 20


class CallError(Exception):
    """A call gave no scores. The message is shown to the user, and must hold no secret."""

    def __init__(self, cause: str, *, may_be_one_row: bool = False, advice: str = "") -> None:
        super().__init__(cause)
        self.may_be_one_row, self.advice = may_be_one_row, advice


class CalledScorer(Scorer):
    usual_batch: int

    def __init__(self, name: str, identity: str, spec: ProbeSettings, cache: Path | None) -> None:
        """A cache serves only the scorer whose `identity` it was made for."""
        self.name, self.spec = name, spec
        self._identity, self._cache_path = identity, cache
        self._isolated = 0

    @abstractmethod
    def ask(self, rows: list[Row]) -> Floats:
        """One score for each row, or a CallError."""

    def score(self, batch: Batch) -> tuple[Floats, Calls]:
        cache = Cache(self._cache_path, self._identity) if self._cache_path else None
        keys = batch.keys() if cache else []
        scores = np.full(len(batch), np.nan)
        if cache:
            scores[:] = as_scores([cache.scores.get(key, np.nan) for key in keys])
        # In random order, a scorer that drifts or favors the first row cannot favor a group.
        todo = np.random.default_rng(self.spec.seed).permutation(np.flatnonzero(np.isnan(scores)))
        step = self.spec.batch_size or self.usual_batch
        causes: Counter[str] = Counter()
        for start in range(0, len(todo), step):
            logger.info("Scored %s of %s variants", f"{start:,}", f"{len(todo):,}")
            for rows, answers in self._answers(batch, todo[start : start + step], causes):
                scores[rows] = answers
                if cache:
                    cache.add({keys[row]: scores[row] for row in rows[~np.isnan(answers)]})
        return scores, account(scores, causes, reused=len(batch) - len(todo))

    def _answers(
        self, batch: Batch, rows: NDArray[np.intp], causes: Counter[str]
    ) -> Iterator[tuple[NDArray[np.intp], Floats]]:
        """A batch that one row may have spoiled is halved, so that the others keep their scores."""
        try:
            answers = self.ask(batch.take(rows).rows())
        except CallError as error:
            self._isolated += len(rows) == 1
            if error.may_be_one_row and len(rows) > 1 and self._isolated < _MOST_ISOLATED:
                for half in np.array_split(rows, 2):
                    yield from self._answers(batch, half, causes)
            else:
                causes[str(error)] += len(rows)
                self.advice = error.advice or self.advice
        else:
            self._isolated = 0
            yield rows, answers
