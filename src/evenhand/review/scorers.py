"""The scorers being watched, and the versions of their reference models."""

from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from typing import Any

import numpy as np
import sqlalchemy as sa
from pydantic import TypeAdapter
from pydantic_core import from_json

from evenhand.attribution.reference.fitting import Fit
from evenhand.attribution.reference.model import ReferenceModel
from evenhand.attribution.result import ExplainResult
from evenhand.errors import quoted
from evenhand.results import Estimate, to_plain
from evenhand.review import ranges
from evenhand.review.errors import NotFoundError
from evenhand.review.judging import Judge
from evenhand.review.scorer_settings import ScorerSettings
from evenhand.review.store import history
from evenhand.review.store.database import Database, as_json, now
from evenhand.review.store.schema import decisions, events, past_decisions, scorers, versions

NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$"

_ACTIVE = sa.select(scorers.c.active_version, scorers.c.erasures).where(
    scorers.c.name == sa.bindparam("key")
)
_ROWS_FOR_RANGES = 5_000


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
    cutoff: float | None
    since: date | None = None
    """The first day that it learned from, unless it learned from all."""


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
    if (row := database.direct.look_up(_ACTIVE, name)) is None:
        raise unknown(name)
    if (judge := judge_of(database, name, row[0])).erasures == row[1]:
        return judge
    judge_of.cache_clear()
    return judge_of(database, name, row[0])


def lock(connection: sa.Connection, name: str, *, against_posts: bool = False) -> int:
    """Keep other changes to a scorer waiting until the transaction ends. Returns its version."""
    query = sa.select(scorers.c.active_version).where(scorers.c.name == name)
    if (active := connection.scalar(query.with_for_update(key_share=not against_posts))) is None:
        raise unknown(name)
    return int(active)


def unknown(name: str) -> NotFoundError:
    return NotFoundError(f"There is no scorer named {quoted(name)}.")


@lru_cache(maxsize=256)
def judge_of(database: Database, name: str, number: int) -> Judge:
    """Only an erasure changes a version, so each worker can keep it until the next."""
    query = sa.select(scorers.c.settings, scorers.c.erasures, versions).join(versions)
    with database.reading() as connection:
        row = connection.execute(
            query.where(scorers.c.name == name, versions.c.number == number)
        ).first()
    if row is None:
        raise NotFoundError(f"Scorer {quoted(name)} has no version {number}.")
    settings, summary = ScorerSettings.model_validate_json(row.settings), from_json(row.summary)
    cutoff = settings.spec.cutoff if row.cutoff is None else row.cutoff
    return Judge(
        name,
        settings,
        number,
        TypeAdapter(ReferenceModel).validate_python(from_json(row.model)),
        TypeAdapter(Fit).validate_python(summary["fit"]),
        {"watch_above": row.watch_above, "flag_above": row.flag_above, "cutoff": cutoff},
        summary["ranges"] if "ranges" in summary else _first_ranges(database, name, settings),
        row.erasures,
        date.fromisoformat(summary["since"]) if summary.get("since") else None,
    )


def _first_ranges(database: Database, name: str, settings: ScorerSettings) -> ranges.Ranges:
    """For a version that was stored without ranges, those of the scorer's first decisions."""
    for table in (past_decisions, decisions):
        query = sa.select(table.c.result, table.c.features).where(table.c.scorer == name)
        with database.reading() as connection:
            if rows := connection.execute(query.order_by("number").limit(_ROWS_FOR_RANGES)).all():
                break
    records = [from_json(row.features) for row in rows]
    columns = {
        column: np.array([v for one in records if isinstance(v := one.get(column), float)])
        for column in settings.features
        if column not in settings.spec.categorical
    }
    if settings.spec.score:
        columns[settings.spec.score] = np.array([row.result for row in rows])
    return ranges.learn(columns)


def versions_of(database: Database, name: str) -> list[Version]:
    """Newest first."""
    judge = active_judge(database, name)
    shown = [column for column in versions.c if column.name != "model"]
    query = sa.select(*shown).where(versions.c.scorer == name).order_by(versions.c.number.desc())
    with database.reading() as connection:
        rows = connection.execute(query).mappings().all()
    return TypeAdapter(list[Version]).validate_python(
        [
            {**row, **from_json(row["summary"]), "active": row["number"] == judge.version}
            | ({"cutoff": judge.settings.spec.cutoff} if row["cutoff"] is None else {})
            for row in rows
        ]
    )


def version(database: Database, name: str, number: int) -> Version:
    if found := [one for one in versions_of(database, name) if one.number == number]:
        return found[0]
    raise NotFoundError(f"Scorer {quoted(name)} has no version {number}.")


def first_version(database: Database, name: str) -> int:
    """A deleted scorer's numbers are not used again: the history and the workers remember them."""
    query = sa.select(events.c.details).where(events.c.scorer == name, events.c.action == "delete")
    with database.reading() as connection:
        return 1 + max((from_json(own)["version"] for own in connection.scalars(query)), default=0)


def newest_version(connection: sa.Connection, name: str) -> int:
    query = sa.select(sa.func.max(versions.c.number)).where(versions.c.scorer == name)
    return int(connection.execute(query).scalar_one())


def ranges_of(fitted: ExplainResult, score: str | None) -> ranges.Ranges:
    detail = fitted._whole()
    pairs = zip(detail.model.features, detail.values, strict=True)
    columns = {feature.column: values for feature, values in pairs if feature.is_numeric}
    return ranges.learn(columns | ({score: detail.decisions.score} if score else {}))


def version_row(judge: Judge, fitted: ExplainResult, note: str) -> dict[str, Any]:
    summary = {"rows": fitted.rows.used, "fit": fitted.fit, "weights": fitted.weights, "note": note}
    summary |= {"since": judge.since and judge.since.isoformat()}
    return {
        "scorer": judge.scorer,
        "number": judge.version,
        "model": as_json(to_plain(fitted.reference_model)),
        "summary": as_json(to_plain(summary) | {"ranges": judge.doubter.ranges}),
        "watch_above": judge.spec.watch_above,
        "flag_above": judge.spec.flag_above,
        "cutoff": judge.spec.cutoff,
        "created_at": now(),
    }


def activate(connection: sa.Connection, name: str, number: int) -> None:
    connection.execute(scorers.update().where(scorers.c.name == name).values(active_version=number))


def restore(database: Database, actor: str, name: str, number: int) -> None:
    """Judge new decisions by an earlier version, with its limits and its pass mark."""
    version(database, name, number)
    with database.writing() as connection:
        if lock(connection, name) != number:
            activate(connection, name, number)
            history.record(connection, actor, "restore", name, version=number)
