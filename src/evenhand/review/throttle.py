"""Limiting guesses at passwords. Names and addresses arrive hashed, and are kept so."""

from datetime import timedelta

import sqlalchemy as sa

from evenhand.review.errors import ThrottledError
from evenhand.review.store.database import Database, now
from evenhand.review.store.schema import sign_in_attempts

WINDOW = timedelta(minutes=15)
MOST_FAILURES_PER_NAME, MOST_FAILURES_PER_ADDRESS = 5, 50
MESSAGE = f"Too many failed attempts. Try again in {WINDOW.seconds // 60} minutes."


def count_attempt(database: Database, name_hash: str, address_hash: str) -> None:
    """An attempt counts as failed until it succeeds, so that parallel guesses count too."""
    attempts = sign_in_attempts.c
    limits = (
        (attempts.name_hash == name_hash, MOST_FAILURES_PER_NAME),
        (attempts.address_hash == address_hash, MOST_FAILURES_PER_ADDRESS),
    )
    with database.writing() as connection:
        if not database.is_sqlite:
            connection.execute(sa.text("LOCK TABLE sign_in_attempts IN EXCLUSIVE MODE"))
        connection.execute(sign_in_attempts.delete().where(attempts.at < now() - WINDOW))
        for same, most in limits:
            if (connection.scalar(sa.select(sa.func.count()).where(same)) or 0) >= most:
                raise ThrottledError(MESSAGE)
        row = {"name_hash": name_hash, "address_hash": address_hash, "at": now()}
        connection.execute(sign_in_attempts.insert(), row)


def forgive(connection: sa.Connection, name_hash: str) -> None:
    connection.execute(sign_in_attempts.delete().where(sign_in_attempts.c.name_hash == name_hash))
