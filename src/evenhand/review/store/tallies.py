"""Running counts of decisions, kept in step with them, so that no page has to count the rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

import sqlalchemy as sa

from evenhand.review.store.database import Database
from evenhand.review.store.schema import tallies

_GATHERED = "changes to tallies"


class Cell(NamedTuple):
    """Decisions that are alike in all of these. An empty text stands for none."""

    scorer: str
    month: str
    groups: str
    band: str
    queued: str
    verdict: str
    passed: bool

    @classmethod
    def of(cls, row: Mapping[Any, Any]) -> "Cell":
        return cls(
            row["scorer"],
            row["decided_at"].isoformat()[:7],
            row["groups"],
            row["band"],
            row["queued"] or "",
            row.get("verdict") or "",
            row["passed"],
        )


def change(
    database: Database,
    connection: sa.Connection,
    added: Iterable[Mapping[Any, Any]] = (),
    removed: Iterable[Mapping[Any, Any]] = (),
) -> None:
    changes = Counter(map(Cell.of, added))
    changes.subtract(map(Cell.of, removed))
    if (gathered := connection.info.get(_GATHERED)) is None:
        _write(database, connection, changes)
    else:
        gathered.update(changes)


@contextmanager
def at_once(database: Database, connection: sa.Connection) -> Iterator[None]:
    """For a transaction with several changes, whose cells must still be locked in one order."""
    info, gathered = connection.info, Counter[Cell]()
    info[_GATHERED] = gathered
    try:
        yield
    finally:
        info.pop(_GATHERED, None)
    _write(database, connection, gathered)


def _write(database: Database, connection: sa.Connection, changes: Counter[Cell]) -> None:
    # In one order, so that two transactions cannot each wait for the other.
    if rows := [{**cell._asdict(), "n": n} for cell, n in sorted(changes.items()) if n]:
        connection.execute(adding(database), rows)
    # An emptied cell would still show that someone of those groups had applied.
    for row in rows:
        if row["n"] < 0:
            same = (tallies.c[name] == row[name] for name in Cell._fields)
            connection.execute(tallies.delete().where(*same, tallies.c.n == 0))


@cache
def adding(database: Database) -> sa.Insert:
    """An insert that adds to a cell if it exists."""
    insert = database.insert(tallies)
    return insert.on_conflict_do_update(
        index_elements=Cell._fields, set_={"n": tallies.c.n + insert.excluded.n}
    )


def cells(database: Database, scorer: str) -> dict[Cell, int]:
    with database.reading() as connection:
        rows = connection.execute(tallies.select().where(tallies.c.scorer == scorer))
        return {Cell(*row[:-1]): row.n for row in rows}


def total(database: Database, scorer: str) -> int:
    query = sa.select(sa.func.sum(tallies.c.n)).where(tallies.c.scorer == scorer)
    with database.reading() as connection:
        return int(connection.scalar(query) or 0)


def waiting(database: Database, scorer: str) -> Counter[str]:
    """How many decisions await a review, by the reason that they were queued."""
    query = sa.select(tallies.c.queued, sa.func.sum(tallies.c.n)).group_by(tallies.c.queued)
    query = query.where(tallies.c.scorer == scorer, tallies.c.queued != "", tallies.c.verdict == "")
    with database.reading() as connection:
        return Counter({queued: int(n) for queued, n in connection.execute(query)})
