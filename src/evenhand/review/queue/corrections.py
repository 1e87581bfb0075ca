"""Changing a stored decision's content. What it was before is kept, to show and to go back to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json

from evenhand.attribution.live import Value
from evenhand.attribution.target import target_column
from evenhand.review import scorers
from evenhand.review.judging import Judge, place_of
from evenhand.review.queue.changes import Comparison, Difference, date_of, written
from evenhand.review.store import tallies
from evenhand.review.store.database import Database, as_json
from evenhand.review.store.schema import Row, corrections, decisions, reviews, uploads

_CONTENT = (
    "candidate", "digest", "decided_at", "result", "passed", "features", "groups", "band",
    "decisive", "explanation", "queued", "place", "doubt", "verdict", "revision", "version",
)  # fmt: skip


@dataclass(frozen=True)
class Correction:
    number: int
    id: str
    differences: list[Difference]


def apply(
    database: Database, connection: sa.Connection, upload: int, found: Sequence[Comparison]
) -> None:
    """Each is judged again by the version that judged it first, and so by that pass mark."""
    by_version: defaultdict[int, list[Comparison]] = defaultdict(list)
    for one in found:
        by_version[one.stored["version"]].append(one)
    for version, own in by_version.items():
        judge = scorers.judge_of(database, own[0].stored["scorer"], version)
        submissions, olds = [one.corrected(judge) for one in own], [one.stored for one in own]
        news = []
        for old, submission, new in zip(olds, submissions, judge.rows(submissions), strict=True):
            new["decided_at"] = submission.decided_at or old["decided_at"]
            news.append(_with_verdict(old, new))
        kept = [
            {"decision": old["number"], "earlier": as_json({key: old[key] for key in _CONTENT})}
            for old in olds
        ]
        connection.execute(corrections.insert().values(upload=upload), kept)
        _replace(database, connection, olds, news)


def take_back(database: Database, connection: sa.Connection, upload: int) -> int:
    """Returns how many. A verdict that the correction set aside counts again."""
    own = corrections.c.upload == upload
    query = sa.select(decisions, corrections.c.earlier).join(corrections).where(own)
    olds, news = connection.execute(query.with_for_update()).mappings().all(), []
    for old in olds:
        earlier = _earlier(old)
        is_unreviewed_since = not old["verdict"] and old["revision"] == earlier["revision"] + 1
        is_restored = earlier["verdict"] and is_unreviewed_since
        news.append(earlier if is_restored else _with_verdict(old, earlier))
    _replace(database, connection, olds, news)
    connection.execute(corrections.delete().where(own))
    return len(olds)


def _earlier(row: Row) -> dict[str, Any]:
    earlier: dict[str, Any] = from_json(row["earlier"])
    return earlier | {"decided_at": datetime.fromisoformat(earlier["decided_at"])}


def _with_verdict(old: Row, new: dict[str, Any]) -> dict[str, Any]:
    """A verdict is on a pass or a fail, so it stands only while that does."""
    has_turned = old["passed"] != new["passed"]
    verdict = None if has_turned else old["verdict"]
    place = None if verdict else new["place"] or place_of(new["queued"], 0)
    # A new revision refuses any review of the old result that is on its way.
    return new | {"verdict": verdict, "revision": old["revision"] + has_turned, "place": place}


def _replace(
    database: Database, connection: sa.Connection, olds: Sequence[Row], news: Sequence[Row]
) -> None:
    pairs = list(zip(olds, news, strict=True))
    if rows := [{"own": old["number"], **{k: new[k] for k in _CONTENT}} for old, new in pairs]:
        update = decisions.update().where(decisions.c.number == sa.bindparam("own"))
        connection.execute(update, rows)
    if turned := [
        {"own": old["number"], "was": old["passed"]}
        for old, new in pairs
        if old["passed"] != new["passed"]
    ]:
        theirs = (reviews.c.decision == sa.bindparam("own"), reviews.c.passed.is_(None))
        connection.execute(
            reviews.update().where(*theirs).values(passed=sa.bindparam("was")), turned
        )
    tallies.change(database, connection, added=[{**old, **new} for old, new in pairs], removed=olds)


def made_by(
    database: Database, judge: Judge, upload: int, limit: int, after: int = 0
) -> list[Correction]:
    """An upload's corrections, each with its values before and after."""
    c, later = corrections.c, corrections.alias()
    following = sa.select(later.c.earlier).where(later.c.decision == c.decision)
    following = following.where(later.c.upload > upload).order_by(later.c.upload).limit(1)
    query = sa.select(decisions, c.earlier, following.scalar_subquery().label("following"))
    query = query.join_from(corrections, decisions).where(c.upload == upload, c.decision > after)
    with database.reading() as connection:
        rows = connection.execute(query.order_by(c.decision).limit(limit)).mappings().all()
    found = []
    for row in rows:
        since = _earlier({"earlier": row["following"]}) if row["following"] else row
        old, new = _values(judge, _earlier(row)), _values(judge, since)
        differences = [Difference(k, old.get(k), new.get(k)) for k in old | new]
        differences = [one for one in differences if one.stored != one.given]
        found.append(Correction(row["number"], row["id"], differences))
    return found


def _values(judge: Judge, row: Row) -> dict[str, Value]:
    return {
        target_column(judge.spec): judge.worded(row["result"]),
        **from_json(row["features"]),
        "candidate": row["candidate"],
        "decided_at": written(date_of(row)),
    }


def of_decision(database: Database, number: int) -> Sequence[Row]:
    """The uploads that corrected it, oldest first."""
    query = sa.select(uploads).join(corrections).where(corrections.c.decision == number)
    with database.reading() as connection:
        return connection.execute(query.order_by(uploads.c.number)).mappings().all()
