"""Telling a corrected row from one that only passed through a spreadsheet."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json

from evenhand.attribution.live import Value, cleaner_for
from evenhand.attribution.target import target_column
from evenhand.review.judging import Judge, Submission, digest_of, was_read_by_ocr
from evenhand.review.store.schema import Row
from evenhand.stats.intervals import Floats
from evenhand.tables.formats.frames import cell_text

# A spreadsheet writes about nine digits, and a 32-bit float holds seven.
_SAME_NUMBER = 2e-7
_MOST_DECIMALS = 12
_FEWEST_TO_SHOW_ROUNDING = 5
_CUTS: tuple[dict[str, Any], ...] = (
    {"microsecond": 0},
    {"microsecond": 0, "second": 0},
    {"microsecond": 0, "second": 0, "minute": 0, "hour": 0},
)


@dataclass(frozen=True)
class Difference:
    column: str
    stored: Value
    given: Value


@dataclass
class Comparison:
    """A stored decision, and the same one in a later file."""

    stored: Row
    given: Submission
    differences: list[Difference] = field(default_factory=list)
    additions: list[Difference] = field(default_factory=list)
    """A date or a candidate, where none was stored. That alone is no change."""
    is_rounded: bool = False

    def corrected(self, judge: Judge) -> Submission:
        """What the file lacks, or only rounds, stays as it was stored."""
        row, new = self.stored, {d.column for d in (*self.differences, *self.additions)}
        features = from_json(row["features"])
        features |= {name: self.given.features.get(name) for name in new & judge.columns}
        has_new_result = target_column(judge.spec) in new
        return Submission(
            row["id"],
            self.given.result if has_new_result else judge.worded(row["result"]),
            features,
            self.given.candidate if "candidate" in new else row["candidate"],
            self.given.decided_at if "decided_at" in new else date_of(row),
            by_ocr=was_read_by_ocr(row),
        )


def date_of(row: Row) -> datetime | None:
    """None for a decision that came with no date, and was dated on arrival."""
    undated = digest_of(row["result"], row["candidate"], None, row["features"])
    return None if undated == row["digest"] else row["decided_at"]


def written(time: datetime | None) -> str | None:
    return f"{time:%Y-%m-%d %H:%M}" if time else None


def compare(
    judge: Judge, pairs: Sequence[tuple[Row, Submission]], columns: Collection[str]
) -> list[Comparison]:
    """`columns` are the features and groups that the file has."""
    found = [Comparison(stored, given) for stored, given in pairs]
    before = [from_json(stored["features"]) for stored, _ in pairs]
    after = [given.features for _, given in pairs]

    def note(column: str, old: Sequence[Value], new: Sequence[Value], differs: Any) -> None:
        for at in np.flatnonzero(differs).tolist():
            found[at].differences.append(Difference(column, old[at], new[at]))

    def numbers_differ(old: Floats, new: Floats) -> NDArray[np.bool_]:
        rounded = _rounded(old, new) | _rounded(new, old)
        for at in np.flatnonzero(rounded).tolist():
            found[at].is_rounded = True
        return ~(rounded | _same(old, new))

    old_results = np.array([stored["result"] for stored, _ in pairs], np.float64)
    new_results = np.array([judge.result_of(given.result) for _, given in pairs], np.float64)
    differs = (
        numbers_differ(old_results, new_results) if judge.spec.score else old_results != new_results
    )
    old, new = ([*map(judge.worded, own.tolist())] for own in (old_results, new_results))
    note(target_column(judge.spec), old, new, differs)

    read = (judge.model.features, judge.explainer.values(before), judge.explainer.values(after))
    numeric = {f.column: (one, other) for f, one, other in zip(*read, strict=True) if f.is_numeric}
    for column in columns:
        old, new = ([record.get(column) for record in records] for records in (before, after))
        if column in numeric:
            note(column, old, new, numbers_differ(*numeric[column]))
        else:
            label = _labeler(judge, column, [*old, *new])
            note(column, old, new, [label(a) != label(b) for a, b in zip(old, new, strict=True)])
    for one in found:
        _compare_details(one)
    return found


def _compare_details(one: Comparison) -> None:
    stored, given = one.stored, one.given
    if given.candidate and given.candidate != stored["candidate"]:
        kind = one.differences if stored["candidate"] else one.additions
        kind.append(Difference("candidate", stored["candidate"], given.candidate))
    if given.decided_at and not _same_time(given.decided_at, stored["decided_at"]):
        day = date_of(stored)
        old, new = written(day), written(given.decided_at)
        (one.differences if day else one.additions).append(Difference("decided_at", old, new))


def _same_time(one: datetime, other: datetime) -> bool:
    """Either may have lost its seconds, or its time of day."""
    return abs((one - other).total_seconds()) <= 1 or any(
        one.replace(**cut) == other or other.replace(**cut) == one for cut in _CUTS
    )


def _same(old: Floats, new: Floats) -> NDArray[np.bool_]:
    return np.asarray(np.isclose(old, new, rtol=_SAME_NUMBER, atol=1e-9, equal_nan=True))


def _rounded(exact: Floats, shown: Floats) -> NDArray[np.bool_]:
    """Where `shown` is `exact` with fewer decimals. A spreadsheet rounds a whole column alike."""
    known = shown[~np.isnan(shown)]
    fits = (n for n in range(_MOST_DECIMALS) if np.allclose(known.round(n), known, 1e-12, 0))
    decimals = next(fits, _MOST_DECIMALS)
    unequal = ~_same(exact, shown)
    near = unequal & (np.abs(exact - shown) <= 0.5001 * 10.0**-decimals)
    # One 72.4 that has become 72 is likelier to be a correction.
    is_usual = near.sum() >= max(_FEWEST_TO_SHOW_ROUNDING, unequal.sum() / 2)
    return np.asarray(near & (decimals >= 2 or is_usual))


def _labeler(judge: Judge, column: str, values: Sequence[Value]) -> Callable[[Value], str]:
    """Equal for two spellings of one label, such as `F` and `female`."""
    texts = {value: cell_text(value) for value in values}
    cleaner = cleaner_for(column, judge.spec, list(filter(None, texts.values())))
    labels = {
        value: "" if cleaner.is_missing(text) else cleaner.identity(text)
        for value, text in texts.items()
    }
    return labels.__getitem__
