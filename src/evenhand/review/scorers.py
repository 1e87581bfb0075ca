"""The scorers being watched, and the versions of their reference models."""

from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter
from pydantic_core import from_json

from evenhand.attribution.reference.fitting import Fit
from evenhand.attribution.reference.model import ReferenceModel
from evenhand.attribution.result import ExplainResult
from evenhand.errors import quoted
from evenhand.results import Estimate, to_plain
from evenhand.review.errors import NotFoundError
from evenhand.review.judging import Judge
from evenhand.review.scorer_settings import ScorerSettings
from evenhand.review.store import history
from evenhand.review.store.database import Database, as_json, now
from evenhand.review.store.schema import events, scorers, versions

NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$"

_ACTIVE = sa.select(scorers.c.active_version).where(scorers.c.name == sa.bindparam("key"))


@dataclass(frozen=True)
class WatchedScorer:
    name: str
    title: str
    active_version: int
    result: str
    """`score` or `decision`: the key that a posted decision needs."""
    cutoff: float | None
    features: tuple[str, ...]
    groups: tuple[str, ...]
    hidden: tuple[str, ...]
    spot_checks: float


@dataclass(frozen=True)
class Version:
    number: int
    active: bool
    created_at: datetime
    watch_above: float
    flag_above: float
    rows: int
    fit: Fit
    weights: dict[str, Estimate] | None
    note: str
    """Why the flag limit is what it is."""


def watched(database: Database) -> list[WatchedScorer]:
    with database.reading() as connection:
        names = connection.scalars(sa.select(scorers.c.name).order_by("name")).all()
    return [describe(active_judge(database, name)) for name in names]


def describe(judge: Judge) -> WatchedScorer:
    spec, settings = judge.spec, judge.settings
    return WatchedScorer(
        name=judge.scorer,
        title=spec.title or judge.scorer,
        active_version=judge.version,
        result="score" if spec.score else "decision",
        cutoff=spec.cutoff,
        features=settings.features,
        groups=settings.groups,
        hidden=settings.hidden,
        spot_checks=settings.spot_checks,
    )


def active_judge(database: Database, name: str) -> Judge:
    if (row := database.look_up(_ACTIVE, name)) is None:
        raise unknown(name)
    return judge_of(database, name, row[0])


def unknown(name: str) -> NotFoundError:
    return NotFoundError(f"There is no scorer named {quoted(name)}.")


@lru_cache(maxsize=256)
def judge_of(database: Database, name: str, number: int) -> Judge:
    """A version never changes, so each worker can keep it."""
    query = sa.select(scorers.c.settings, versions).join(versions)
    with database.reading() as connection:
        row = connection.execute(
            query.where(scorers.c.name == name, versions.c.number == number)
        ).first()
    if row is None:
        raise NotFoundError(f"Scorer {quoted(name)} has no version {number}.")
    return Judge(
        name,
        ScorerSettings.model_validate_json(row.settings),
        number,
        TypeAdapter(ReferenceModel).validate_python(from_json(row.model)),
        TypeAdapter(Fit).validate_python(from_json(row.summary)["fit"]),
        {"watch_above": row.watch_above, "flag_above": row.flag_above},
    )


def versions_of(database: Database, name: str) -> list[Version]:
    """Newest first."""
    active = active_judge(database, name).version
    shown = [column for column in versions.c if column.name != "model"]
    query = sa.select(*shown).where(versions.c.scorer == name).order_by(versions.c.number.desc())
    with database.reading() as connection:
        rows = connection.execute(query).mappings().all()
    return TypeAdapter(list[Version]).validate_python(
        [{**row, **from_json(row["summary"]), "active": row["number"] == active} for row in rows]
    )


def first_version(database: Database, name: str) -> int:
    """A deleted scorer's numbers are not used again: the history and the workers remember them."""
    query = sa.select(events.c.details).where(events.c.scorer == name, events.c.action == "delete")
    with database.reading() as connection:
        return 1 + max((from_json(own)["version"] for own in connection.scalars(query)), default=0)


def newest_version(connection: sa.Connection, name: str) -> int:
    query = sa.select(sa.func.max(versions.c.number)).where(versions.c.scorer == name)
    return int(connection.execute(query).scalar_one())


def version_row(
    name: str, number: int, fitted: ExplainResult, flag_above: float, note: str
) -> dict[str, Any]:
    summary = {"rows": fitted.rows.used, "fit": fitted.fit, "weights": fitted.weights, "note": note}
    return {
        "scorer": name,
        "number": number,
        "model": as_json(to_plain(fitted.reference_model)),
        "summary": as_json(to_plain(summary)),
        "watch_above": fitted.watch_above,
        "flag_above": flag_above,
        "created_at": now(),
    }


def activate(connection: sa.Connection, name: str, number: int) -> None:
    connection.execute(scorers.update().where(scorers.c.name == name).values(active_version=number))


def restore(database: Database, actor: str, name: str, number: int) -> None:
    """Judge new decisions by an earlier version, with its limits."""
    if number not in [version.number for version in versions_of(database, name)]:
        raise NotFoundError(f"Scorer {quoted(name)} has no version {number}.")
    with database.writing() as connection:
        activate(connection, name, number)
        history.record(connection, actor, "restore", name, version=number)
