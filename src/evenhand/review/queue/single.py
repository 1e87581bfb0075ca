"""Storing one decision in one step, which is how most of them arrive."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import sqlalchemy as sa

from evenhand.review.judging import Judge
from evenhand.review.store import schema, tallies
from evenhand.review.store.database import Database
from evenhand.review.store.erased import digests_of
from evenhand.review.store.schema import decisions, erased, scorers


def store(database: Database, judge: Judge, row: Mapping[str, Any]) -> bool:
    """False, with nothing stored, for a repeat or for anyone who may have been erased."""
    person, decision = digests_of(database, row)
    cell = {f"cell_{key}": value for key, value in tallies.Cell.of(row)._asdict().items()}
    checks = {"erasures": judge.erasures, "person": person, "decision": decision}
    return database.direct.write(_statements(database, tuple(row)), {**row, **cell, **checks})


@cache
def _statements(database: Database, columns: tuple[str, ...]) -> list[sa.ClauseElement]:
    scorer = sa.bindparam("scorer", type_=sa.Text)
    theirs = [sa.bindparam(name, type_=sa.Text) for name in ("person", "decision")]
    is_erased = sa.exists().where(erased.c.scorer == scorer, erased.c.digest.in_(theirs))
    values = (sa.bindparam(name, type_=decisions.c[name].type) for name in columns)
    # The lock waits for an erasure that is under way. Its hashes would come too late for this
    # statement to see, but the new count does not.
    no_new_erasure = scorers.c.erasures == sa.bindparam("erasures")
    allowed = sa.select(*values).where(scorers.c.name == scorer, no_new_erasure, ~is_erased)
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
