"""Judging stored decisions by a newer version, once it is known that the scorer had changed."""

import sqlalchemy as sa
from pydantic_core import from_json

from evenhand.review import scorers
from evenhand.review.judging import Judge, Submission, was_read_by_ocr
from evenhand.review.queue.decisions import Filter
from evenhand.review.store import tallies
from evenhand.review.store.database import Database
from evenhand.review.store.schema import Row, decisions, versions

_JUDGMENT = ("version", "band", "decisive", "explanation", "queued", "place")
_AT_A_TIME = 2_000


def summary(connection: sa.Connection, judge: Judge) -> str:
    """What `judge_again` is about to do."""
    counting = sa.select(sa.func.count()).where(*_of_its_time(judge))
    everyone, again = (
        connection.execute(query).scalar_one()
        for query in (counting, counting.where(*_open_to(judge)))
    )
    text = f"It learned from the decisions since {judge.since}, and judged {again:,} of them again."
    if kept := everyone - again:
        text += f" Left as they were, with a review or another pass mark: {kept:,}."
    return text


def judge_again(database: Database, judge: Judge) -> None:
    """A few at a time, so that posts and reviews go on meanwhile."""
    c, after = decisions.c, 0
    query = decisions.select().where(*_of_its_time(judge), *_open_to(judge))
    query = query.order_by(c.number).limit(_AT_A_TIME).with_for_update()
    while True:
        with database.writing() as connection:
            # Whoever has since put another version in use has the last word.
            if scorers.lock(connection, judge.scorer) != judge.version:
                return
            if not (olds := connection.execute(query.where(c.number > after)).mappings().all()):
                return
            judged = judge.rows([_as_sent(judge, old) for old in olds])
            news = [
                {"own": old["number"], **{key: new[key] for key in _JUDGMENT}}
                for old, new in zip(olds, judged, strict=True)
            ]
            connection.execute(decisions.update().where(c.number == sa.bindparam("own")), news)
            added = [{**old, **new} for old, new in zip(olds, news, strict=True)]
            tallies.change(database, connection, added=added, removed=olds)
        after = olds[-1]["number"]


def _of_its_time(judge: Judge) -> list[sa.ColumnElement[bool]]:
    return [decisions.c.scorer == judge.scorer, *Filter(since=judge.since).conditions()]


def _open_to(judge: Judge) -> list[sa.ColumnElement[bool]]:
    """A review keeps the reasons that its reviewer read, and a decision its pass mark."""
    c, v = decisions.c, versions.c
    alike = sa.select(v.number).where(v.scorer == judge.scorer, v.number < judge.version)
    if judge.spec.cutoff is not None:
        cutoff = sa.func.coalesce(v.cutoff, judge.settings.spec.cutoff)
        alike = alike.where(cutoff == judge.spec.cutoff)
    return [c.verdict.is_(None), c.version.in_(alike)]


def _as_sent(judge: Judge, row: Row) -> Submission:
    result, features = judge.worded(row["result"]), from_json(row["features"])
    return Submission(row["id"], result, features, by_ocr=was_read_by_ocr(row))
