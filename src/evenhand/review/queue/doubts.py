"""Decisions with a value that looks like a mistake, until an admin keeps or removes them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from pydantic_core import from_json

from evenhand.attribution.live import Value
from evenhand.errors import quoted
from evenhand.review import scorers
from evenhand.review.judging import Judge
from evenhand.review.learning import forgetting
from evenhand.review.queue import removing
from evenhand.review.store import history
from evenhand.review.store.database import Database
from evenhand.review.store.schema import Row, decisions
from evenhand.wording import number_text

KEPT = ""
IN_DOUBT = decisions.c.doubt.is_not(None) & (decisions.c.doubt != KEPT)
_MOST_RECORDED = 100


@dataclass(frozen=True)
class Doubt:
    number: int
    id: str
    column: str
    value: Value
    usual: str
    upload: int | None


def _doubt(judge: Judge, row: Row) -> Doubt:
    column = row["doubt"]
    value = row["result"] if column == judge.spec.score else from_json(row["features"]).get(column)
    usual = " to ".join(map(number_text, judge.doubter.ranges.get(column, ())))
    return Doubt(row.get("number", 0), row["id"], column, value, usual, row.get("upload"))


def warnings(judge: Judge, rows: Sequence[Row]) -> Iterator[str]:
    """One for each column, about rows that were just judged."""
    by_column: defaultdict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if row["doubt"]:
            by_column[row["doubt"]].append(row)
    for column, own in by_column.items():
        first, others = _doubt(judge, own[0]), len(own) - 1
        value = number_text(first.value) if isinstance(first.value, float) else quoted(first.value)
        more = (
            f", and {others:,} more are as far off"
            if others > 1
            else ", and one more is as far off"
        )
        yield (
            f"{quoted(column)} usually runs from {first.usual}, but is {value} in decision "
            f"{quoted(first.id)}{more * bool(others)}. Check the value and its scale. Retraining "
            "leaves such a decision out, until an admin keeps or removes it under Unusual values."
        )


def count(database: Database, scorer: str) -> int:
    query = sa.select(sa.func.count()).where(decisions.c.scorer == scorer, IN_DOUBT)
    with database.reading() as connection:
        return connection.execute(query).scalar_one()


def listed(database: Database, judge: Judge, limit: int, after: int = 0) -> list[Doubt]:
    c = decisions.c
    query = decisions.select().where(c.scorer == judge.scorer, IN_DOUBT, c.number > after)
    with database.reading() as connection:
        rows = connection.execute(query.order_by(c.number).limit(limit)).mappings()
        return [_doubt(judge, row) for row in rows]


def keep(database: Database, actor: str, scorer: str, numbers: Sequence[int]) -> int:
    """The values are right, so retraining is to learn from them. Returns how many."""
    c = decisions.c
    keeping = decisions.update().where(c.scorer == scorer, c.number.in_(numbers), IN_DOUBT)
    with database.writing() as connection:
        kept = connection.scalars(keeping.values(doubt=KEPT).returning(c.number)).all()
        _record(connection, actor, "keep", scorer, kept)
    return len(kept)


def remove(database: Database, actor: str, scorer: str, numbers: Sequence[int]) -> int:
    """Unlike an erased decision, one that is removed can be sent again. Returns how many."""
    c = decisions.c
    with database.writing() as connection:
        scorers.lock(connection, scorer)
        gone = removing.remove(database, connection, c.scorer == scorer, c.number.in_(numbers))
        _record(connection, actor, "remove", scorer, gone)
    forgetting.forget_unused_values(database, scorer)
    database.scrub()
    return len(gone)


def _record(
    connection: sa.Connection, actor: str, action: str, scorer: str, numbers: Sequence[int]
) -> None:
    if numbers:
        first = sorted(numbers)[:_MOST_RECORDED]
        history.record(connection, actor, action, scorer, count=len(numbers), decisions=first)
