"""A new version: the reference model refitted, and the flag limit recalibrated."""

import sqlalchemy as sa
from pydantic_core import from_json

from evenhand.attribution.explain import explain
from evenhand.attribution.result import ExplainResult
from evenhand.attribution.target import target_column
from evenhand.review import scorers
from evenhand.review.judging import Judge
from evenhand.review.learning import calibration, monitoring
from evenhand.review.store import history
from evenhand.review.store.database import Database
from evenhand.review.store.schema import decisions, past_decisions, versions
from evenhand.review.store.schema import scorers as scorers_table
from evenhand.tables.formats.frames import PlainTable


def retrain(database: Database, actor: str, name: str) -> scorers.Version:
    # Fitting takes a while, so it comes before the lock, and decisions keep arriving.
    judge = scorers.active_judge(database, name)
    fitted, latest = _refit(database, judge), monitoring.latest(database, name)
    own = versions.c.scorer == name
    with database.writing() as connection:
        active = connection.scalar(
            sa.select(scorers_table.c.active_version)
            .where(scorers_table.c.name == name)
            .with_for_update(key_share=True)
        )
        if active is None:
            raise scorers.unknown(name)
        before = connection.execute(
            sa.select(versions.c.flag_above).where(own, versions.c.number == active)
        ).scalar_one()
        verdicts = _take_new_verdicts(connection, name)
        limit, note = calibration.recalibrated(
            before, fitted.watch_above, verdicts.count("override"), len(verdicts)
        )
        number = scorers.newest_version(connection, name) + 1
        limits = {"watch_above": fitted.watch_above, "flag_above": limit}
        new = Judge(name, judge.settings, number, fitted.reference_model, fitted.fit, limits)
        if latest.records:
            note += (
                f" Of the latest {len(latest.records):,} decisions, it would flag "
                f"{latest.flagged(new):,}, against {latest.flagged(judge):,} for version "
                f"{judge.version}."
            )
        row = scorers.version_row(name, number, fitted, limit, note)
        connection.execute(versions.insert(), row)
        scorers.activate(connection, name, number)
        history.record(connection, actor, "retrain", name, version=number, flag_above=limit)
    return next(v for v in scorers.versions_of(database, name) if v.number == number)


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


def _refit(database: Database, judge: Judge) -> ExplainResult:
    """The model imitates the scorer, so it learns from its results and never from reviews."""
    spec, features = judge.spec, judge.settings.features
    target, c = target_column(spec), decisions.c
    words = None if spec.score else (spec.unfavorable[0], spec.favorable[0])
    columns: dict[str, list[object]] = {name: [] for name in (target, *features)}
    # A past decision that was also logged later counts once.
    logged = sa.exists().where(c.id == past_decisions.c.id, c.scorer == judge.scorer)
    with database.streaming() as connection:
        for table, wanted in ((past_decisions, ~logged), (decisions, sa.true())):
            query = sa.select(table.c.result, table.c.features).order_by(*table.primary_key)
            query = query.where(table.c.scorer == judge.scorer, wanted)
            for result, stored in connection.execute(query):
                columns[target].append(words[int(result)] if words else result)
                record = from_json(stored)
                for name in features:
                    value = record.get(name)
                    is_flag = isinstance(value, bool) and name not in spec.categorical
                    columns[name].append(int(value) if is_flag else value)
    kept = {
        key: {column: v for column, v in getattr(spec, key).items() if column in columns}
        for key in ("recode", "wording")
    }
    spec = spec.model_copy(update=kept | {"decimal": ".", "id": None, "where": {}})
    return explain(PlainTable("the stored decisions", columns), spec=spec)
