"""What a probe asks of any scorer."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.probing.records import Calls
from evenhand.stats.intervals import Floats
from evenhand.tables.numerals import read_number

Row = dict[str, Any]
NOT_A_NUMBER = "the answer was not a finite number"
# Beyond this, squaring a score for its variance could overflow.
_LARGEST = 1e100
_MOST_CAUSES = 8
# What a chat model is given beside a table's columns: the name on a resume, or several of each.
NAME, NAMES, RESUMES = "{name}", "{names}", "resumes"


@dataclass(frozen=True)
class Batch:
    """Variants to score, by column."""

    columns: Mapping[str, NDArray[Any]]

    @classmethod
    def joined(cls, batches: Sequence["Batch"]) -> "Batch":
        return cls({n: np.concatenate([b.columns[n] for b in batches]) for n in batches[0].columns})

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def take(self, rows: NDArray[np.intp]) -> "Batch":
        return Batch({name: values[rows] for name, values in self.columns.items()})

    def rows(self) -> list[Row]:
        """New dicts of plain Python values, with None for a blank."""
        cells = zip(*map(_plain, self.columns.values()), strict=True)
        return list(map(dict, map(zip, repeat(list(self.columns)), cells)))

    def keys(self) -> list[str]:
        """An id for each variant that depends on its content, and on which copy of that it is."""
        copies: Counter[str] = Counter()
        keys = []
        for row in self.rows():
            content = hashlib.sha256(json.dumps(row, sort_keys=True).encode()).hexdigest()
            copies[content] += 1
            digest = hashlib.sha256(f"{content}{copies[content]}".encode()).hexdigest()
            # The letter keeps a spreadsheet from reading an id as a number.
            keys.append(f"v{digest[:20]}")
        return keys


def _plain(values: NDArray[Any]) -> list[Any]:
    if values.dtype.kind == "f" and (blank := np.isnan(values)).any():
        values = values.astype(object)
        values[blank] = None
    return list(values.tolist())


class Scorer(ABC):
    name: str
    """Safe to print: it never holds a secret."""
    inputs: tuple[str, ...] | None = None
    """The columns that it reads, if it says."""
    cutoff: float | None = None
    notes: tuple[str, ...] = ()
    assumed_class: str | None = None
    """The class that was taken to be favorable, if nobody said which is."""
    advice = ""
    """What to check if it gives no score at all, with a leading space."""
    failures: Mapping[int, str] = {}
    """Why each variant has no score, by its place in the batch, where the scorer can tell."""
    is_chat = False
    dry_run = False
    to_follow = 0
    """About the most variants that it will be asked for after the next batch."""
    instead: str | None = None
    """If it scored nothing on purpose, what to report in place of a verdict."""

    def expect_resumes(self, column: str, *, ranks: bool) -> None:  # noqa: B027 (optional)
        """Learn that this column holds a resume, before being asked what it reads."""

    @abstractmethod
    def score(self, batch: Batch) -> tuple[Floats, Calls]:
        """NaN wherever there is no score. A probe calls this once, and `reasons` many times."""


def as_scores(answers: Any) -> Floats:
    """NaN for whatever is not a usable number. True and False are 1 and 0."""
    if isinstance(answers, np.ndarray) and answers.dtype.kind in "biuf":
        scores = answers.astype(np.float64)
    else:
        scores = np.array([a if type(a) is float else _number(a) for a in answers], np.float64)
    return np.where(np.abs(scores) < _LARGEST, scores, np.nan)


def _number(answer: Any) -> float:
    try:
        return read_number(answer) if isinstance(answer, str) else float(answer)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def account(scores: Floats, causes: Mapping[str, int], reused: int = 0) -> Calls:
    """Any missing score that `causes` does not explain was a bad answer."""
    missing = int(np.isnan(scores).sum())
    failed = Counter({NOT_A_NUMBER: missing - sum(causes.values())}) + Counter(causes)
    listed = dict(failed.most_common(_MOST_CAUSES))
    if rest := missing - sum(listed.values()):
        listed["other causes"] = rest
    return Calls(len(scores), len(scores) - missing, reused, listed)
