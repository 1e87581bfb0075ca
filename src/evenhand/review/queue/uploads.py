"""The files that were added to a scorer, and undoing one."""

from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from evenhand.errors import quoted
from evenhand.review import scorers
from evenhand.review.errors import ConflictError, NotFoundError
from evenhand.review.learning import forgetting
from evenhand.review.queue import corrections, removing
from evenhand.review.store import history, schema, tallies
from evenhand.review.store.database import Database, now
from evenhand.review.store.schema import decisions, reviews, uploads, versions


@dataclass(frozen=True)
class Upload:
    number: int
    file: str
    actor: str
    at: datetime
    new: int
    repeated: int
    corrected: int
    undone_at: datetime | None


@dataclass(frozen=True)
class Undoing:
    """What undoing an upload does."""

    removed: int
    restored: int
    """Decisions that get back the values that they had before its corrections."""
    reviewed: int
    """Of those removed, how many have reviews, which go with them."""
    notes: tuple[str, ...]


_SHOWN = sa.select(*(column for column in uploads.c if column.name != "scorer"))


def record(connection: sa.Connection, actor: str, scorer: str, file: str, **counts: int) -> int:
    row = {"scorer": scorer, "file": file.replace("\\", "/").rpartition("/")[2], "actor": actor}
    insert = uploads.insert().values(at=now(), **row, **counts).returning(uploads.c.number)
    return int(connection.execute(insert).scalar_one())


def latest(database: Database, scorer: str, limit: int, before: int | None = None) -> list[Upload]:
    query = _SHOWN.where(uploads.c.scorer == scorer).order_by(uploads.c.number.desc())
    if before is not None:
        query = query.where(uploads.c.number < before)
    with database.reading() as connection:
        return [Upload(**row) for row in connection.execute(query.limit(limit)).mappings()]


def find(database: Database, scorer: str, number: int) -> Upload:
    found = latest(database, scorer, 1, number + 1)
    if not found or found[0].number != number:
        raise NotFoundError(f"Scorer {quoted(scorer)} has no upload {number}.")
    return found[0]


def if_undone(database: Database, scorer: str, upload: Upload) -> Undoing:
    with database.reading() as connection:
        return _undoing(connection, scorer, upload)


def _undoing(connection: sa.Connection, scorer: str, upload: Upload) -> Undoing:
    def count(*conditions: sa.ColumnElement[bool]) -> int:
        return connection.execute(sa.select(sa.func.count()).where(*conditions)).scalar_one()

    own, c, u = decisions.c.upload == upload.number, schema.corrections.c, uploads.c
    notes = []
    later = (u.scorer == scorer, u.number > upload.number, u.undone_at.is_(None))
    if count(*later, u.repeated > 0):
        notes.append("A later file may hold some of the same decisions. If so, add that one again.")
    if count(versions.c.scorer == scorer, versions.c.created_at > upload.at):
        notes.append("A version was made since, and may have learned from this file. Retrain.")
    reviewed = count(own, sa.exists().where(reviews.c.decision == decisions.c.number))
    return Undoing(count(own), count(c.upload == upload.number), reviewed, tuple(notes))


def undo(database: Database, actor: str, scorer: str, number: int, most_reviewed: int) -> Undoing:
    """Doing it twice is harmless. `most_reviewed` is how many the caller has agreed to lose."""
    upload = find(database, scorer, number)
    with database.writing() as connection:
        scorers.lock(connection, scorer)
        marking = uploads.update().where(uploads.c.number == number, uploads.c.undone_at.is_(None))
        if not connection.execute(marking.values(undone_at=now())).rowcount:
            return Undoing(0, 0, 0, ("This upload was undone already.",))
        _check_is_last(connection, number)
        own = decisions.c.upload == number
        # Held, so that no review lands between the count and the deletion.
        connection.execute(sa.select(decisions.c.number).where(own).with_for_update()).all()
        undoing = _undoing(connection, scorer, upload)
        if undoing.reviewed > most_reviewed:
            raise ConflictError(
                f"Nothing was undone, because {undoing.reviewed:,} of this file's decisions have "
                "reviews, which would be deleted too. An admin can confirm that."
            )
        with tallies.at_once(database, connection):
            corrections.take_back(database, connection, number)
            removing.remove(database, connection, own)
        counts = {key: n for key, n in vars(undoing).items() if key != "notes"}
        history.record(connection, actor, "undo", scorer, upload=number, **counts)
    forgetting.forget_unused_values(database, scorer)
    database.scrub()
    return undoing


def _check_is_last(connection: sa.Connection, number: int) -> None:
    c, ours = schema.corrections.c, schema.corrections.alias()
    touched = (decisions.c.upload == number) | sa.exists().where(
        ours.c.decision == decisions.c.number, ours.c.upload == number
    )
    query = sa.select(sa.func.max(c.upload)).join_from(schema.corrections, decisions)
    if later := connection.scalar(query.where(c.upload > number, touched)):
        raise ConflictError(
            f"Nothing was undone, because upload {later} has since corrected some of these "
            "decisions. Undo that one first."
        )
