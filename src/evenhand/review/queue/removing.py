"""Deleting decisions, with all that hangs on them."""

import sqlalchemy as sa

from evenhand.review.store import tallies
from evenhand.review.store.database import Database
from evenhand.review.store.schema import corrections, decisions, reviews

_COUNTED = ("number", "scorer", "decided_at", "groups", "band", "queued", "verdict", "passed")


def remove(
    database: Database, connection: sa.Connection, *conditions: sa.ColumnElement[bool]
) -> list[int]:
    """Returns their numbers. The caller holds the scorer's lock."""
    chosen = sa.select(*(decisions.c[name] for name in _COUNTED)).where(*conditions)
    rows = connection.execute(chosen.with_for_update()).mappings().all()
    numbers = sa.select(decisions.c.number).where(*conditions)
    for table in (reviews, corrections):
        connection.execute(table.delete().where(table.c.decision.in_(numbers)))
    connection.execute(decisions.delete().where(*conditions))
    tallies.change(database, connection, removed=rows)
    return [row["number"] for row in rows]
