"""Storing one decision in one step, which is how most of them arrive.

The decision is judged by the version that judged the last one, without asking which is active.
The statement that stores it checks that instead, so a retrain still holds at once.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import sqlalchemy as sa

from evenhand.errors import DataError
from evenhand.review.judging import Judge, Submission
from evenhand.review.queue import intake
from evenhand.review.scorers import active_judge
from evenhand.review.store import schema, tallies
from evenhand.review.store.database import Database
from evenhand.review.store.erased import digests_of
from evenhand.review.store.schema import Row, decisions, erased, scorers

Stored = tuple[Judge, Row, bool]
"""The active version, the stored row, and whether that is new."""

_QUICK_SECONDS = 0.01
_last_used: dict[tuple[Database, str], Judge] = {}
_was_quick: dict[tuple[Database, str], bool] = {}


def submit(database: Database, scorer: str, sent: Callable[[Judge], Submission]) -> Stored:
    if stored := _in_one_step(database, scorer, sent, wait=True):
        return stored
    judge = _last_used[database, scorer] = active_judge(database, scorer)
    (row,), count = intake.submit(database, judge, [sent(judge)])
    return judge, row, bool(count)


def submit_if_quick(
    database: Database, scorer: str, sent: Callable[[Judge], Submission]
) -> Stored | None:
    """None, with nothing stored, unless SQLite is free and stored the last decision quickly."""
    if database.is_sqlite and _was_quick.get((database, scorer)):
        return _in_one_step(database, scorer, sent, wait=False)
    return None


def _in_one_step(
    database: Database, scorer: str, sent: Callable[[Judge], Submission], *, wait: bool
) -> Stored | None:
    if judge := _last_used.get((database, scorer)):
        started = time.perf_counter()
        # The active version may take what this one refuses.
        with suppress(DataError):
            (new,) = judge.rows([sent(judge)])
            is_stored = _store(database, judge, new, wait=wait)
            seconds = time.perf_counter() - started
            _was_quick[database, scorer] = is_stored and seconds < _QUICK_SECONDS
            return (judge, new, True) if is_stored else None
    return None


def _store(database: Database, judge: Judge, row: Row, *, wait: bool) -> bool:
    """False, with nothing stored, for a repeat, an erased person, a judge that is out of date, or
    a writer that we do not wait for."""
    person, decision = digests_of(database, row)
    cell = {f"cell_{key}": value for key, value in tallies.Cell.of(row)._asdict().items()}
    checks = {"erasures": judge.erasures, "person": person, "decision": decision}
    statements = _statements(database, tuple(row))
    return database.direct.write(statements, {**row, **cell, **checks}, wait=wait)


@cache
def _statements(database: Database, columns: tuple[str, ...]) -> list[sa.ClauseElement]:
    values = {name: sa.bindparam(name, type_=decisions.c[name].type) for name in columns}
    theirs = [sa.bindparam(name, type_=sa.Text) for name in ("person", "decision")]
    allowed = sa.select(*values.values()).where(
        scorers.c.name == values["scorer"],
        scorers.c.active_version == values["version"],
        scorers.c.erasures == sa.bindparam("erasures"),
        ~sa.exists().where(erased.c.scorer == values["scorer"], erased.c.digest.in_(theirs)),
    )
    # The lock waits for an erasure that is under way. Its hashes would come too late for this
    # statement to see, but the new count of erasures does not.
    allowed = allowed.with_for_update(read=True, key_share=True)
    insert = database.insert(decisions).from_select(columns, allowed).on_conflict_do_nothing()

    fields, c = tallies.Cell._fields, schema.tallies.c
    one = sa.select(*(sa.bindparam(f"cell_{key}", type_=c[key].type) for key in fields), 1)
    if database.is_sqlite:
        # Without a WHERE, SQLite cannot parse the ON CONFLICT that follows.
        statements, one = [insert], one.where(sa.true())
    else:
        statements, one = [], one.select_from(insert.returning(decisions.c.number).cte("stored"))
    return [*statements, tallies.adding(database).from_select([*fields, "n"], one)]
