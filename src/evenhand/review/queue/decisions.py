"""Looking up stored decisions: one, a filtered list, or the queue."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Any, Literal

import numpy as np
import sqlalchemy as sa
from pydantic_core import from_json
from typing_extensions import TypedDict  # Before Python 3.12, pydantic accepts only this one.

from evenhand.attribution.decisions import BANDS, DECISIVE
from evenhand.attribution.reasons import as_worded_now
from evenhand.attribution.reference.features import Role
from evenhand.errors import quoted
from evenhand.review.errors import NotFoundError
from evenhand.review.judging import QUEUE_SPAN, QUEUES, Judge, Queued
from evenhand.review.scorers import judge_of
from evenhand.review.store.database import Database, as_json
from evenhand.review.store.schema import Row, decisions

Band = Literal["flagged", "watch", "clear", "not_assessable"]
Decisive = Literal["harmed", "helped", "no"]
Verdict = Literal["accept", "override"]

CURSOR_PATTERN = r"^[0-9]{1,18}(-[0-9]{1,18})?$"
_EXPORTED_AT_A_TIME = 5_000


class Contribution(TypedDict):
    feature: str
    name: str
    role: Role
    value: float | str | None
    points: float


class Decision(TypedDict):
    id: str
    candidate: str | None
    decided_at: datetime
    score: float | None
    passed: bool
    bias_score: float | None
    band: Band
    proxy_effect: float | None
    neutral_score: float | None
    decisive: Decisive | None
    reasons: str
    base: float | None
    contributions: list[Contribution]
    unit: Literal["points", "log-odds"]
    model_version: int
    watch_above: float
    flag_above: float
    queued: Queued | None
    verdict: Verdict | None
    revision: int


View = Callable[[Database, Row], Decision]


@dataclass(frozen=True)
class Filter:
    band: Band | None = None
    decisive: Decisive | None = None
    verdict: Verdict | Literal["none", "reviewed"] | None = None
    candidate: str | None = None
    model_version: int | None = None
    since: date | None = None
    until: date | None = None
    waiting: bool = False
    queued: Queued | None = None
    search: str | None = None

    def conditions(self) -> Iterator[sa.ColumnElement[bool]]:
        c = decisions.c
        equal = ((c.band, self.band), (c.decisive, self.decisive), (c.version, self.model_version))
        yield from (column == value for column, value in equal if value is not None)
        if self.verdict in ("none", "reviewed"):
            yield c.verdict.is_(None) if self.verdict == "none" else c.verdict.is_not(None)
        elif self.verdict:
            yield c.verdict == self.verdict
        if self.queued:
            yield c.queued == self.queued
        if self.search:
            # A few spellings, since ignoring case altogether would mean reading every row.
            ids = {self.search, self.search.upper(), self.search.lower()}
            found = (sa.select(c.number).where(column.in_(ids)) for column in (c.id, c.candidate))
            yield c.number.in_(sa.union(*found))
        if self.candidate:
            yield belongs_to(self.candidate)
        if self.waiting:
            yield c.place.is_not(None)
        if self.since:
            yield c.decided_at >= datetime.combine(self.since, time.min, UTC)
        if self.until:
            yield c.decided_at <= datetime.combine(self.until, time.max, UTC)


@dataclass(frozen=True)
class Page:
    rows: Sequence[Row]
    next: str | None


def belongs_to(candidate: str) -> sa.ColumnElement[bool]:
    """A decision that names no candidate stands for one, under its own id."""
    c = decisions.c
    return (c.candidate == candidate) | (c.candidate.is_(None) & (c.id == candidate))


def find(database: Database, scorer: str, key: str | int) -> Row:
    """By the scorer's own id, or by our number."""
    column = decisions.c.id if isinstance(key, str) else decisions.c.number
    with database.reading() as connection:
        query = decisions.select().where(decisions.c.scorer == scorer, column == key)
        row = connection.execute(query).mappings().first()
    if row is None:
        raise NotFoundError(f"Scorer {quoted(scorer)} has no decision {quoted(key)}.")
    return row


def listed(database: Database, scorer: str, chosen: Filter, limit: int, after: str | None) -> Page:
    """Newest first."""
    query = decisions.select().where(decisions.c.scorer == scorer, *chosen.conditions())
    if after:
        query = query.where(decisions.c.number < int(after.rpartition("-")[2]))
    return _page(database, query.order_by(decisions.c.number.desc()), limit)


def count(database: Database, scorer: str, chosen: Filter, most: int) -> int | None:
    """None if there are more than `most`, where the counting stops."""
    query = sa.select(decisions.c.number).where(decisions.c.scorer == scorer, *chosen.conditions())
    with database.reading() as connection:
        counting = sa.select(sa.func.count()).select_from(query.limit(most + 1).subquery())
        found = connection.execute(counting).scalar_one()
    return found if found <= most else None


def every(database: Database, scorer: str, chosen: Filter) -> Iterator[Sequence[Row]]:
    """All that match, a page at a time, so that a long export holds no transaction open."""
    after = None
    while True:
        page = (
            queue(database, scorer, chosen.queued, _EXPORTED_AT_A_TIME, after, chosen)
            if chosen.waiting
            else listed(database, scorer, chosen, _EXPORTED_AT_A_TIME, after)
        )
        yield page.rows
        if not (after := page.next):
            return


def queue(
    database: Database,
    scorer: str,
    queued: Queued | None,
    limit: int,
    after: str | None,
    chosen: Filter | None = None,
) -> Page:
    """Decisions that await a review: people harmed first, and in each queue the largest loss."""
    c = decisions.c
    first = QUEUES.index(queued) * QUEUE_SPAN if queued else 0
    end = first + QUEUE_SPAN if queued else len(QUEUES) * QUEUE_SPAN
    place, _, number = (after or "").rpartition("-")
    start = sa.tuple_(*(sa.literal(n, sa.BigInteger) for n in max(
        (first, 0), (int(place or 0), int(number or 0))
    )))  # fmt: skip
    query = decisions.select().where(
        c.scorer == scorer, sa.tuple_(c.place, c.number) > start, c.place < end
    )
    query = query.where(*(chosen or Filter()).conditions())
    return _page(database, query.order_by(c.place, c.number), limit)


def cursor_of(row: Row) -> str:
    return f"{row['place'] or 0}-{row['number']}"


def _page(database: Database, query: sa.Select[Any], limit: int) -> Page:
    with database.reading() as connection:
        rows = connection.execute(query.limit(limit + 1)).mappings().all()
    return Page(rows[:limit], cursor_of(rows[limit - 1]) if len(rows) > limit else None)


def shown(database: Database, row: Row) -> Decision:
    """A decision exactly as it was judged, for whoever sent it and for auditors."""
    judge = judge_of(database, row["scorer"], row["version"])
    return _worded(judge, row, judge.settings.hidden)


def blind(database: Database, row: Row) -> Decision:
    """A decision as a reviewer may see it."""
    judge = judge_of(database, row["scorer"], row["version"])
    hidden, values = judge.settings.hidden, from_json(row["explanation"])[1]
    # An earlier release may have counted a feature that is now known to give people away.
    if any(
        f.column in hidden and value != (f.neutral if f.is_numeric else 0)
        for f, value in zip(judge.model.features, values, strict=True)
    ):
        row = _judged_again(judge, row, hidden)
    decision = _worded(judge, row, hidden)
    if hides_scores(judge):
        decision["score"] = decision["neutral_score"] = decision["base"] = None
    return decision


def hides_scores(judge: Judge) -> bool:
    """The score, less the contributions that are shown, is what sex and race did to it."""
    settings = judge.settings
    is_any_unseen = bool(settings.hidden or set(settings.groups) - set(settings.features))
    return is_any_unseen and not settings.show_self_reported


def measured(database: Database, row: Row) -> Decision:
    """The same decision with self-reported features counted, for admins and auditors."""
    judge = judge_of(database, row["scorer"], row["version"])
    return _worded(judge, _judged_again(judge, row, ()), ())


def _judged_again(judge: Judge, row: Row, hidden: Sequence[str]) -> Row:
    records = [from_json(row["features"])]
    values = judge.explainer.values(records)
    full, explanations = judge.explain(records, values, np.array([row["result"]]), hidden=hidden)
    return {
        **row,
        "band": BANDS[full.band[0]],
        "decisive": DECISIVE[full.decisive[0]],
        "explanation": as_json(next(explanations)),
    }


def _worded(judge: Judge, row: Row, hidden: Sequence[str]) -> Decision:
    (score, bias, effect, neutral, base), values, points, reasons = from_json(row["explanation"])
    return {
        "id": row["id"],
        "candidate": row["candidate"],
        "decided_at": row["decided_at"],
        "score": row["result"] if judge.spec.score else score,
        "passed": row["passed"],
        "bias_score": bias,
        "band": row["band"],
        "proxy_effect": effect,
        "neutral_score": neutral,
        "decisive": row["decisive"],
        "reasons": as_worded_now(reasons),
        "base": base,
        "contributions": [
            {
                "feature": f.column,
                "name": name,
                "role": f.role,
                "value": value if value is None or f.is_numeric else f.value_of(value),
                "points": own,
            }
            for f, name, value, own in zip(
                judge.model.features, judge.explainer.names, values, points, strict=True
            )
            if own is not None and f.column not in hidden
        ],
        "unit": judge.model.unit,
        "model_version": row["version"],
        "watch_above": judge.spec.watch_above,
        "flag_above": judge.spec.flag_above,
        "queued": row["queued"],
        "verdict": row.get("verdict"),
        "revision": row.get("revision", 0),
    }
