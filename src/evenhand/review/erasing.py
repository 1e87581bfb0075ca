"""Deleting people's data: one candidate's, or a whole scorer's. The history records each."""

from dataclasses import dataclass

import sqlalchemy as sa

from evenhand.errors import quoted
from evenhand.review import scorers
from evenhand.review.errors import NotFoundError
from evenhand.review.queue.decisions import belongs_to
from evenhand.review.store import history, schema, tallies
from evenhand.review.store.database import Database
from evenhand.review.store.schema import decisions, past_decisions, reviews


@dataclass(frozen=True)
class Erased:
    decisions: int
    past_decisions: int


def erase(database: Database, actor: str, scorer: str, candidate: str) -> Erased:
    """Delete a candidate's decisions and notes. Under another scorer, the id may be another's."""
    with database.writing() as connection:
        # Filtered here, so that the database finds the rows by candidate and not by scorer.
        found = decisions.select().where(belongs_to(candidate)).with_for_update()
        rows = [row for row in connection.execute(found).mappings() if row["scorer"] == scorer]
        numbers = [row["number"] for row in rows]
        connection.execute(reviews.delete().where(reviews.c.decision.in_(numbers)))
        connection.execute(decisions.delete().where(decisions.c.number.in_(numbers)))
        tallies.change(database, connection, removed=rows)
        theirs = (past_decisions.c.candidate == candidate, past_decisions.c.scorer == scorer)
        past = connection.execute(past_decisions.delete().where(*theirs)).rowcount
        if not (rows or past):
            raise NotFoundError(f"Scorer {quoted(scorer)} has nothing under that candidate id.")
        history.record(connection, actor, "erase", scorer, decisions=numbers, past_decisions=past)
    database.scrub()
    return Erased(len(rows), past)


def delete_scorer(database: Database, actor: str, name: str) -> None:
    """Delete all that a scorer has, apart from its history. Its name can be used again."""
    own = schema.scorers.c.name == name
    with database.writing() as connection:
        if not connection.execute(schema.scorers.select().where(own).with_for_update()).all():
            raise scorers.unknown(name)
        version = scorers.newest_version(connection, name)
        numbers = sa.select(decisions.c.number).where(decisions.c.scorer == name)
        connection.execute(reviews.delete().where(reviews.c.decision.in_(numbers)))
        for table in (decisions, past_decisions, schema.tallies, schema.versions):
            connection.execute(table.delete().where(table.c.scorer == name))
        connection.execute(schema.scorers.delete().where(own))
        history.record(connection, actor, "delete", name, version=version)
    database.scrub()
