"""A new version that differs only in its pass mark."""

from pydantic_core import from_json

from evenhand.errors import SpecError, quoted
from evenhand.review import scorers
from evenhand.review.store import history
from evenhand.review.store.database import Database, as_json, now
from evenhand.review.store.schema import versions
from evenhand.wording import number_text


def change(database: Database, actor: str, name: str, cutoff: float) -> scorers.Version:
    """Earlier decisions keep the mark that decided them, and so their reviews keep their sense."""
    judge = scorers.active_judge(database, name)
    if judge.spec.score is None:
        raise SpecError(f"Scorer {quoted(name)} gives no scores, so it has no pass mark.")
    with database.writing() as connection:
        number = scorers.lock(connection, name)
        query = versions.select().where(versions.c.scorer == name, versions.c.number == number)
        row = dict(connection.execute(query).mappings().one())
        before = judge.settings.spec.cutoff if row["cutoff"] is None else row["cutoff"]
        if cutoff != before:
            note = (
                f"The pass mark changed from {number_text(before or 0)} to {number_text(cutoff)}. "
                f"All else is as in version {number}."
            )
            low, high = judge.doubter.ranges.get(judge.spec.score, (cutoff, cutoff))
            if not low <= cutoff <= high:
                note += (
                    f" Scores have run from {number_text(low)} to {number_text(high)}, so check "
                    "that it is on their scale."
                )
            number = scorers.newest_version(connection, name) + 1
            row |= {"summary": as_json(from_json(row["summary"]) | {"note": note})}
            row |= {"number": number, "cutoff": cutoff, "created_at": now()}
            connection.execute(versions.insert(), row)
            scorers.activate(connection, name, number)
            details = {"version": number, "before": before, "cutoff": cutoff}
            history.record(connection, actor, "change_pass_mark", name, **details)
    return scorers.version(database, name, number)
