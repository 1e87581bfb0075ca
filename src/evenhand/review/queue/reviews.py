"""People's verdicts on decisions."""

from dataclasses import dataclass
from datetime import datetime

from evenhand.errors import DataError
from evenhand.review.errors import ConflictError
from evenhand.review.queue.decisions import Row, Verdict
from evenhand.review.store import history, tallies
from evenhand.review.store.database import Database, now
from evenhand.review.store.schema import decisions, reviews

LONGEST_NOTE = 5_000


@dataclass(frozen=True)
class Review:
    revision: int
    reviewer: str
    verdict: Verdict
    note: str
    at: datetime


def record(
    database: Database, reviewer: str, row: Row, verdict: Verdict, note: str, revision: int
) -> Review:
    """`revision` is how many reviews the reviewer saw. If there are more by now, none is added."""
    note = note.strip()
    if verdict == "override" and not note:
        raise DataError("An override needs a note that says why.")
    if len(note) > LONGEST_NOTE or "\0" in note:
        raise DataError(f"A note must be plain text of up to {LONGEST_NOTE:,} characters.")
    review = Review(revision + 1, reviewer, verdict, note, now())
    unchanged = decisions.update().where(
        decisions.c.number == row["number"], decisions.c.revision == revision
    )
    with database.writing() as connection:
        update = unchanged.values(verdict=verdict, revision=review.revision, place=None)
        # The tallies move from `row`, so it too must be the revision that the reviewer saw.
        if row["revision"] != revision or not connection.execute(update).rowcount:
            raise ConflictError(
                "Someone else has reviewed this decision since you opened it, so yours was not "
                "saved. Read their review, then send yours again if you still want to."
            )
        connection.execute(reviews.insert(), {"decision": row["number"], **vars(review)})
        tallies.change(database, connection, added=[{**row, "verdict": verdict}], removed=[row])
        details = {"decision": row["number"], "verdict": verdict, "revision": review.revision}
        history.record(connection, reviewer, "review", row["scorer"], **details)
    return review


def of_decision(database: Database, row: Row) -> list[Review]:
    query = reviews.select().where(reviews.c.decision == row["number"]).order_by("revision")
    with database.reading() as connection:
        return [Review(*found[1:]) for found in connection.execute(query)]
