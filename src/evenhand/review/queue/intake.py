"""Taking in decisions: each is judged, and stored exactly once."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import compress
from typing import Any

import sqlalchemy as sa

from evenhand.errors import listing
from evenhand.review.errors import ConflictError
from evenhand.review.judging import Judge, Submission
from evenhand.review.store import tallies
from evenhand.review.store.database import Database
from evenhand.review.store.erased import Erasures
from evenhand.review.store.schema import Row, decisions

_IDS_PER_QUERY = 5_000


class AlreadyStoredError(Exception):
    pass


def submit(
    database: Database, judge: Judge, submissions: Sequence[Submission]
) -> tuple[list[Row], int]:
    """Each submission's stored row, and how many are new. All are stored, or none.

    A repeat gets the row that was stored the first time, with the version that judged it then.
    """
    rows = judge.rows(submissions)
    new, earlier = distinct(rows), dict[str, Row]()
    # Repeats are rare, so it is quicker to try the insert than to look first.
    while new:
        try:
            with database.writing() as connection:
                insert_new(database, connection, new)
                # After the insert, which waits for any erasure that is under way.
                _refuse_erased(connection, judge.scorer, new)
            break
        except AlreadyStoredError:
            with database.reading() as connection:
                earlier |= stored(connection, judge.scorer, [row["id"] for row in new])
            _refuse_changes(new, earlier)
            new = [row for row in new if row["id"] not in earlier]
    return [earlier.get(row["id"], row) for row in rows], len(new)


def distinct(rows: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """One row for each id. Sorted, so that two overlapping batches cannot deadlock."""
    by_id = {row["id"]: row for row in rows}
    if len(by_id) < len(rows):
        _refuse_changes(rows, by_id)
    return [by_id[id] for id in sorted(by_id)]


def insert_new(
    database: Database, connection: sa.Connection, rows: Sequence[dict[str, Any]]
) -> None:
    if connection.execute(_insert(database), rows).rowcount != len(rows):
        raise AlreadyStoredError
    tallies.change(database, connection, added=rows)


@cache
def _insert(database: Database) -> sa.Executable:
    insert = database.insert(decisions).on_conflict_do_nothing().inline()
    return insert.execution_options(preserve_rowcount=True)


def stored(
    connection: sa.Connection, scorer: str, ids: Sequence[str], *, lock: bool = False
) -> dict[str, Row]:
    found: dict[str, Row] = {}
    for start in range(0, len(ids), _IDS_PER_QUERY):
        # Compared as an expression, so that the database finds the rows by id and not by scorer.
        own = decisions.c.scorer.concat("") == scorer
        wanted = decisions.c.id.in_(ids[start : start + _IDS_PER_QUERY])
        query = decisions.select().where(wanted, own)
        rows = connection.execute(query.with_for_update() if lock else query).mappings()
        found |= {row["id"]: row for row in rows}
    return found


def _refuse_erased(connection: sa.Connection, scorer: str, rows: Sequence[Row]) -> None:
    if ids := [row["id"] for row in compress(rows, Erasures(connection, scorer).among(rows))]:
        raise ConflictError(
            f"Nothing was stored, because these decisions are about people who were erased: "
            f"{listing(ids)}. Leave them out. If someone applies again, an admin can admit them."
        )


def _refuse_changes(rows: Sequence[Row], earlier: Mapping[str, Row]) -> None:
    if ids := [r["id"] for r in rows if earlier.get(r["id"], r)["digest"] != r["digest"]]:
        raise ConflictError(
            f"Nothing was stored, because these ids are in use with other content: {listing(ids)}. "
            "Give a changed decision a new id, or add it in a file as a correction."
        )
