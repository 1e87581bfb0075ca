"""Sharing a queue: whoever opens a waiting decision holds it, and others are given the next.

A hold is a courtesy and not a lock. The revision is what keeps one review from hiding another.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

import sqlalchemy as sa

from evenhand.errors import DiskFullError
from evenhand.review.judging import Queued
from evenhand.review.queue.decisions import queue
from evenhand.review.store.database import Database, now
from evenhand.review.store.schema import Row, decisions, holds

HOLD_LIFE = timedelta(minutes=15)

_TRIED_AT_A_TIME = 20


def holders(database: Database, numbers: Sequence[int]) -> dict[int, str]:
    query = sa.select(holds.c.decision, holds.c.reviewer)
    query = query.where(holds.c.decision.in_(numbers), holds.c.until > now())
    with database.reading() as connection:
        return {row.decision: row.reviewer for row in connection.execute(query)}


def take(database: Database, reviewer: str, number: int) -> bool:
    """False if it no longer waits, or someone else has it. A reviewer holds one at a time."""
    c, own = holds.c, {"reviewer": reviewer, "until": now() + HOLD_LIFE}
    waiting = sa.select(decisions.c.place).where(decisions.c.number == number).with_for_update()
    taking = database.insert(holds).values(decision=number, **own)
    taking = taking.on_conflict_do_update(
        index_elements=["decision"], set_=own, where=(c.reviewer == reviewer) | (c.until <= now())
    )
    # A full disk must not keep anyone from reading.
    with suppress(DiskFullError), database.writing() as connection:
        if connection.scalar(waiting) is None:
            return False
        if not connection.execute(taking.returning(c.decision)).all():
            return False
        # Not lapsed ones, which someone else may be taking in the opposite order.
        earlier = (c.reviewer == reviewer, c.decision != number, c.until > now())
        connection.execute(holds.delete().where(*earlier))
    return True


def take_next(
    database: Database, reviewer: str, scorer: str, queued: Queued | None, after: str | None
) -> Row | None:
    """The first free one after that place, or at the queue's end, the first that was skipped."""
    for cursor in dict.fromkeys([after, None]):
        while True:
            page = queue(database, scorer, queued, _TRIED_AT_A_TIME, cursor)
            held = holders(database, [row["number"] for row in page.rows])
            for row in page.rows:
                is_free = held.get(row["number"], reviewer) == reviewer
                if is_free and take(database, reviewer, row["number"]):
                    return row
            if not (cursor := page.next):
                break
    return None
