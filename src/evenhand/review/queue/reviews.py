"""People's verdicts. None is rewritten: a later one replaces it, or it is undone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime, timedelta

import sqlalchemy as sa

from evenhand.errors import DataError
from evenhand.review.errors import ConflictError
from evenhand.review.judging import QUEUE_SPAN, place_of
from evenhand.review.queue.decisions import Verdict
from evenhand.review.store import history, tallies
from evenhand.review.store.database import Database, now
from evenhand.review.store.schema import Row, decisions, holds, reviews

LONGEST_NOTE = 5_000
UNDO_LIFE = timedelta(minutes=15)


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
    """`revision` is the one that the reviewer saw. If the decision has moved on, none is added."""
    # A browser sends each line break as two characters, but counts it as one.
    note = note.replace("\r\n", "\n").strip()
    if verdict == "override" and not note:
        raise DataError("An override needs a note that says why.")
    if len(note) > LONGEST_NOTE or "\0" in note:
        raise DataError(f"A note must be plain text of up to {LONGEST_NOTE:,} characters.")
    review = Review(revision + 1, reviewer, verdict, note, now())
    to_undo = {
        "earlier_verdict": row["verdict"],
        "earlier_place": row["place"],
        "undo_until": review.at + UNDO_LIFE,
    }
    with database.writing() as connection:
        # The tallies move from `row`, so it too must be the revision that the reviewer saw.
        if row["revision"] != revision or not _move(database, connection, row, verdict, None):
            raise ConflictError(_what_happened(connection, reviewer, row, revision))
        connection.execute(reviews.insert(), {"decision": row["number"], **vars(review), **to_undo})
        connection.execute(holds.delete().where(holds.c.decision == row["number"]))
        details = {"decision": row["number"], "verdict": verdict, "revision": review.revision}
        history.record(connection, reviewer, "review", row["scorer"], **details)
    return review


def undo(database: Database, reviewer: str, row: Row, revision: int) -> None:
    """Put a decision back as it was before a slip. Undoing twice is undoing once."""
    same = (reviews.c.decision == row["number"], reviews.c.revision == revision)
    with database.writing() as connection:
        found = connection.execute(reviews.select().where(*same).with_for_update()).mappings()
        review = found.first()
        if review and review["undone_at"] and review["reviewer"] == reviewer:
            return
        if not (
            review
            and can_undo(reviewer, row, review)
            and _move(database, connection, row, review["earlier_verdict"], _place(row, review))
        ):
            raise ConflictError(
                f"Nothing was undone. You can undo your own review for {UNDO_LIFE.seconds // 60} "
                "minutes, if nothing has happened to the decision since. Review it again instead."
            )
        connection.execute(reviews.update().where(*same).values(undone_at=now()))
        details = {"decision": row["number"], "revision": revision}
        history.record(connection, reviewer, "undo_review", row["scorer"], **details)


def can_undo(reviewer: str, row: Row, review: Row) -> bool:
    is_latest = (review["reviewer"], review["revision"]) == (reviewer, row["revision"])
    return bool(is_latest and review["undo_until"] and review["undo_until"] > now())


def of_decision(database: Database, row: Row) -> list[Review]:
    """Oldest first, without any that were undone."""
    return [
        Review(*(review[key.name] for key in fields(Review)))
        for review in trails(database, [row])[row["number"]]
        if not review["undone_at"]
    ]


def trails(database: Database, rows: Sequence[Row]) -> defaultdict[int, list[Row]]:
    """By decision: every review as it is stored, oldest first."""
    numbers = [row["number"] for row in rows if row["revision"]]
    query = reviews.select().where(reviews.c.decision.in_(numbers)).order_by("revision")
    found = defaultdict[int, list[Row]](list)
    with database.reading() as connection:
        for review in connection.execute(query).mappings():
            found[review["decision"]].append(review)
    return found


def standing(row: Row, trail: Sequence[Row]) -> Row | None:
    """The review that gave the decision its verdict."""
    kept = [review for review in trail if not review["undone_at"]]
    return kept[-1] if kept and row["verdict"] else None


def in_words(passed: bool, verdict: Verdict) -> str:
    """Never `accepted`, which could be said of the applicant."""
    if verdict == "accept":
        return f"Agreed with the scorer: stays {'passed' if passed else 'not passed'}"
    return f"Overrode the scorer: should {'not ' * passed}pass"


def _place(row: Row, review: Row) -> int | None:
    """Where it waited. A correction since may have put it in another queue, or in none."""
    if review["earlier_verdict"] or not row["queued"]:
        return None
    return place_of(row["queued"], (review["earlier_place"] or 0) % QUEUE_SPAN)


def _move(
    database: Database, connection: sa.Connection, row: Row, verdict: str | None, place: int | None
) -> bool:
    c, revision = decisions.c, row["revision"]
    # A correction or a new version may have moved it to another tally.
    same = (c[key] == row[key] for key in ("number", "revision", "digest", "version"))
    unchanged = decisions.update().where(*same)
    update = unchanged.values(verdict=verdict, revision=revision + 1, place=place)
    if not connection.execute(update).rowcount:
        return False
    tallies.change(database, connection, added=[{**row, "verdict": verdict}], removed=[row])
    return True


def _what_happened(connection: sa.Connection, reviewer: str, row: Row, seen: int) -> str:
    c = reviews.c
    since = (c.decision == row["number"], c.revision > seen, c.undone_at.is_(None))
    who = connection.scalar(sa.select(c.reviewer).where(*since).order_by(c.revision.desc()))
    what = {None: "This decision has changed", reviewer: "You have reviewed this decision"}
    return (
        f"{what.get(who, 'Someone else has reviewed this decision')} since you opened it, so this "
        "review was not saved. Read it as it is now, then send yours again if you still want to."
    )
