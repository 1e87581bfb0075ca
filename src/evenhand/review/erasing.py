"""Deleting people's data: one candidate's, or a whole scorer's. The history records each."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from evenhand.errors import quoted
from evenhand.review import scorers
from evenhand.review.errors import NotFoundError
from evenhand.review.learning import forgetting
from evenhand.review.queue import removing
from evenhand.review.queue.decisions import belongs_to
from evenhand.review.store import history, schema
from evenhand.review.store.database import Database
from evenhand.review.store.erased import Erasures
from evenhand.review.store.schema import decisions, past_decisions, reviews

STILL_IN_LOG = (
    "Another program is reading the database, so its files still hold a copy of what was deleted. "
    "Evenhand removes that as soon as the reader has finished."
)


@dataclass(frozen=True)
class Erased:
    decisions: int
    past_decisions: int
    warning: str | None
    """Set while a copy is left in the database's files."""


@dataclass(frozen=True)
class Logged:
    number: int
    id: str
    decided_at: datetime
    passed: bool
    reviews: int


@dataclass(frozen=True)
class Person:
    """All that erasing one candidate would delete."""

    candidate: str
    logged: Sequence[Logged]
    past: Sequence[int]
    """The numbers of their past decisions."""


def whose(database: Database, scorer: str, id: str) -> list[str]:
    """The candidates who have a decision with this id."""
    with database.reading() as connection:
        owners = [
            connection.scalars(_owners(table, scorer, table.c.id == id)).all()
            for table in (decisions, past_decisions)
        ]
    return list(dict.fromkeys(owners[0] or owners[1]))


def numbered(
    database: Database, scorer: str, logged: Sequence[int], past: Sequence[int]
) -> list[str]:
    """The same by our own numbers, which a page's address can hold."""
    with database.reading() as connection:
        return [
            candidate
            for table, numbers in ((decisions, logged), (past_decisions, past))
            for candidate in connection.scalars(_owners(table, scorer, table.c.number.in_(numbers)))
        ]


def _owners(table: sa.Table, scorer: str, condition: sa.ColumnElement[bool]) -> sa.Select[str]:
    owner = sa.func.coalesce(table.c.candidate, table.c.id)
    return sa.select(owner).where(table.c.scorer == scorer, condition, owner.is_not(None))


def people(database: Database, scorer: str, candidates: Sequence[str]) -> list[Person]:
    """Those of whom something is stored."""
    with database.reading() as connection:
        found = [_person(connection, scorer, one) for one in dict.fromkeys(candidates)]
    return [person for person in found if person.logged or person.past]


def _person(connection: sa.Connection, scorer: str, candidate: str) -> Person:
    c, past = decisions.c, past_decisions.c
    notes = sa.select(sa.func.count()).where(reviews.c.decision == c.number).scalar_subquery()
    # Filtered here, so that the database finds the rows by candidate and not by scorer.
    query = sa.select(c.scorer, c.number, c.id, c.decided_at, c.passed, notes)
    rows = connection.execute(query.where(belongs_to(candidate)).order_by(c.number))
    logged = [Logged(*row[1:]) for row in rows if row.scorer == scorer]
    # A past decision that was logged later is theirs too, even if it named no candidate.
    unnamed = past.candidate.in_([one.id for one in logged]) & (past.id == past.candidate)
    theirs = sa.select(past.number).where((past.candidate == candidate) | unnamed)
    return Person(candidate, logged, connection.scalars(theirs.where(past.scorer == scorer)).all())


def what_stays(database: Database, scorer: str, person: Person) -> str | None:
    """A warning for the preview, if erasing would leave something that points to them."""
    numbers = [one.number for one in person.logged]
    if not (left := forgetting.left_in_settings(database, scorer, numbers, person.past)):
        return None
    values = ", ".join(f"{quoted(value)} under {column}" for column, value in left.items())
    return (
        f"The scorer's own settings name what only this person has: {values}. Erasing does not "
        "change the settings, so that stays until the scorer is deleted."
    )


def absent(database: Database, scorer: str, candidate: str | None, id: str | None) -> NotFoundError:
    """Why there is nothing to erase."""
    scorers.active_judge(database, scorer)
    with database.reading() as connection:
        if Erasures(connection, scorer).has(candidate, id):
            return NotFoundError("That person was erased already, and nothing of theirs is left.")
    if candidate and not id and whose(database, scorer, candidate):
        return NotFoundError("That is a decision's id, and not a candidate's. Send it as `id`.")
    return NotFoundError(f"Scorer {quoted(scorer)} has nothing under that id.")


def erase(database: Database, actor: str, scorer: str, candidate: str) -> Erased:
    """Delete a candidate's decisions and notes. Under another scorer, the id may be another's."""
    with database.writing() as connection:
        scorers.lock(connection, scorer, against_posts=True)
        person = _person(connection, scorer, candidate)
        numbers, past = [one.number for one in person.logged], person.past
        if numbers or past:
            removing.remove(database, connection, decisions.c.number.in_(numbers))
            deleting = past_decisions.delete().where(past_decisions.c.number.in_(past))
            ids = connection.scalars(deleting.returning(past_decisions.c.id)).all()
            ids = [*filter(None, ids), *(one.id for one in person.logged)]
            Erasures(connection, scorer).add(candidate, ids)
            forgetting.count_erasure(connection, scorer)
            details = {"decisions": numbers, "past_decisions": len(past)}
            history.record(connection, actor, "erase", scorer, **details)
    if not (numbers or past):
        raise absent(database, scorer, candidate, None)
    forgetting.forget_unused_values(database, scorer)
    return Erased(len(numbers), len(past), None if database.scrub() else STILL_IN_LOG)


def admit(
    database: Database, actor: str, scorer: str, candidate: str | None, id: str | None
) -> None:
    """Take an erased person's decisions again, as when they apply anew."""
    with database.writing() as connection:
        scorers.lock(connection, scorer)
        if not Erasures(connection, scorer).lift(candidate, id):
            raise NotFoundError("No erased person has that id, so nothing keeps it out.")
        history.record(connection, actor, "admit", scorer)


def delete_scorer(database: Database, actor: str, name: str) -> bool:
    """Delete all but its history and erasures. False while the database's files hold a copy."""
    with database.writing() as connection:
        scorers.lock(connection, name, against_posts=True)
        version = scorers.newest_version(connection, name)
        numbers = sa.select(decisions.c.number).where(decisions.c.scorer == name)
        for table in (reviews, schema.corrections):
            connection.execute(table.delete().where(table.c.decision.in_(numbers)))
        for table in (decisions, past_decisions, schema.uploads, schema.tallies, schema.versions):
            connection.execute(table.delete().where(table.c.scorer == name))
        connection.execute(schema.scorers.delete().where(schema.scorers.c.name == name))
        history.record(connection, actor, "delete", name, version=version)
    return database.scrub()
