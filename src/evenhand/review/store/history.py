"""Who did what and when. The database refuses to change an event, so none holds personal data."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json

from evenhand.review.store.database import Database, as_json, now
from evenhand.review.store.schema import events


@dataclass(frozen=True)
class Event:
    number: int
    at: datetime
    actor: str
    action: str
    scorer: str | None
    details: dict[str, Any]


def record(
    connection: sa.Connection, actor: str, action: str, scorer: str | None = None, **details: object
) -> None:
    """Call this in the transaction that does the deed, so that neither lands without the other."""
    row = {"at": now(), "actor": actor, "action": action, "scorer": scorer}
    connection.execute(events.insert(), row | {"details": as_json(details)})


def latest(database: Database, limit: int, before: int | None = None) -> list[Event]:
    query = events.select().order_by(events.c.number.desc()).limit(limit)
    if before is not None:
        query = query.where(events.c.number < before)
    with database.reading() as connection:
        rows = connection.execute(query).mappings()
        return [Event(**{**row, "details": from_json(row["details"])}) for row in rows]
