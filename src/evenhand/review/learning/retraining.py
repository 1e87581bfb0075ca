"""A new version: the reference model refitted, and the flag limit recalibrated."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

import numpy as np
import sqlalchemy as sa
from pydantic_core import from_json

from evenhand.attribution.explain import explain
from evenhand.attribution.live import Value
from evenhand.attribution.result import ExplainResult
from evenhand.attribution.target import target_column
from evenhand.errors import DataError
from evenhand.review import scorers
from evenhand.review.judging import Judge
from evenhand.review.learning import calibration, forgetting, monitoring, rejudging
from evenhand.review.queue import decisions as stored
from evenhand.review.queue import doubts
from evenhand.review.store import history
from evenhand.review.store.database import Database
from evenhand.review.store.schema import decisions, past_decisions, versions
from evenhand.tables.formats.frames import PlainTable

Example = tuple[float, dict[str, Value]]
"""A result, and the features that led to it."""


def retrain(
    database: Database, actor: str, name: str, since: date | None = None
) -> scorers.Version:
    """With `since`, for a scorer that changed then, it also judges those decisions again."""
    # Fitting takes a while, so it comes before the lock, and decisions keep arriving.
    judge, absurd = scorers.active_judge(database, name), list[dict[str, Any]]()
    if since:
        _check_enough(database, name, since)
    fitted = refit(judge, _examples(database, judge, since, absurd))
    if absurd:
        with database.writing() as connection:
            marking = decisions.update().where(decisions.c.number == sa.bindparam("own"))
            connection.execute(marking, absurd)
    latest, left_out = monitoring.latest(database, name, since), doubts.count(database, name)
    ranges = scorers.ranges_of(fitted, judge.spec.score)
    with database.writing() as connection:
        active = (versions.c.scorer == name, versions.c.number == scorers.lock(connection, name))
        before, cutoff = connection.execute(
            sa.select(versions.c.flag_above, versions.c.cutoff).where(*active)
        ).one()
        verdicts = _take_new_verdicts(connection, name)
        limit, note = calibration.recalibrated(
            before, fitted.watch_above, verdicts.count("override"), len(verdicts)
        )
        number = scorers.newest_version(connection, name) + 1
        limits = {"watch_above": fitted.watch_above, "flag_above": limit}
        limits |= {} if cutoff is None else {"cutoff": cutoff}
        model = fitted.reference_model
        new = Judge(name, judge.settings, number, model, fitted.fit, limits, ranges, since=since)
        if since:
            note += f" {rejudging.summary(connection, new)}"
        if left_out:
            note += f" Decisions left out for an unusual value: {left_out:,}."
        if latest.records:
            note += (
                f" Of the latest {len(latest.records):,} decisions, it would flag "
                f"{latest.flagged(new):,}, against {latest.flagged(judge):,} for version "
                f"{judge.version}."
            )
        connection.execute(versions.insert(), scorers.version_row(new, fitted, note))
        scorers.activate(connection, name, number)
        details = {"since": since.isoformat()} if since else {}
        history.record(
            connection, actor, "retrain", name, version=number, flag_above=limit, **details
        )
    if since:
        rejudging.judge_again(database, new)
    # Someone may have been erased during the fit, or before erasing did this itself.
    if forgetting.forget_unused_values(database, name):
        database.scrub()
    return scorers.version(database, name, number)


def _check_enough(database: Database, name: str, since: date) -> None:
    fewest = monitoring.FEWEST_TO_MEASURE
    if (found := stored.count(database, name, stored.Filter(since=since), fewest - 1)) is not None:
        raise DataError(
            f"Decisions made on or after {since}: {found}. It takes at least {fewest} to learn "
            "from, so choose an earlier day."
        )


def reviewed_flags(database: Database, name: str) -> int:
    """How many would count toward the limit now, up to the number that it takes."""
    query = sa.select(decisions.c.number).where(*_uncounted(name))
    with database.reading() as connection:
        return len(connection.scalars(query.limit(calibration.FEWEST_REVIEWS)).all())


def _uncounted(name: str) -> tuple[sa.ColumnElement[bool], ...]:
    c = decisions.c
    return c.scorer == name, c.verdict.is_not(None), c.band == "flagged", ~c.counted


def _take_new_verdicts(connection: sa.Connection, name: str) -> list[str]:
    """Verdicts on flags that have not counted yet. If there are enough, they never count again."""
    c, new = decisions.c, _uncounted(name)
    verdicts = connection.scalars(sa.select(c.verdict).where(*new)).all()
    if len(verdicts) >= calibration.FEWEST_REVIEWS:
        counting = decisions.update().where(*new).values(counted=True)
        verdicts = connection.scalars(counting.returning(c.verdict)).all()
    return list(verdicts)


def _examples(
    database: Database, judge: Judge, since: date | None, absurd: list[dict[str, Any]]
) -> Iterator[Example]:
    """All but those in doubt. Any that nobody has checked, and that are far off, go to `absurd`."""
    c, past = decisions.c, past_decisions.c
    # A past decision that was also logged later counts once.
    logged = sa.exists().where(c.id == past.id, c.scorer == judge.scorer)
    earlier = sa.select(past.result, past.features).where(past.scorer == judge.scorer, ~logged)
    later = sa.select(c.number, c.doubt, c.result, c.features)
    later = later.where(c.scorer == judge.scorer, ~doubts.IN_DOUBT)
    if since:
        # Past decisions have no date, and came before any that was logged.
        earlier = earlier.where(sa.false())
        later = later.where(*stored.Filter(since=since).conditions())
    with database.streaming() as connection:
        for result, features in connection.execute(earlier.order_by(past.number)):
            yield result, from_json(features)
        for rows in connection.execute(later.order_by(c.number)).partitions():
            records = [from_json(row.features) for row in rows]
            results = np.array([row.result for row in rows])
            found = judge.doubter.doubts(results, judge.explainer.values(records))
            for row, record, doubt in zip(rows, records, found, strict=True):
                if doubt and row.doubt != doubts.KEPT:
                    absurd.append({"own": row.number, "doubt": doubt})
                else:
                    yield row.result, record


def refit(judge: Judge, examples: Iterable[Example]) -> ExplainResult:
    """The model imitates the scorer, so it learns from its results and never from reviews."""
    spec, features = judge.spec, judge.settings.features
    target = target_column(spec)
    columns: dict[str, list[object]] = {name: [] for name in (target, *features)}
    for result, record in examples:
        columns[target].append(judge.worded(result))
        for name in features:
            value = record.get(name)
            is_flag = isinstance(value, bool) and name not in spec.categorical
            columns[name].append(int(bool(value)) if is_flag else value)
    kept = {
        key: {column: v for column, v in getattr(spec, key).items() if column in columns}
        for key in ("recode", "wording")
    }
    of_files: dict[str, object] = {"id": None, "where": {}, "date": None, "undecided": {}}
    spec = spec.model_copy(update=kept | of_files | {"decimal": "."})
    return explain(PlainTable("the stored decisions", columns), spec=spec)
