"""Taking out of every version the category values that no stored decision has any more.

A version names each value that it has a weight for, and a rare one can point to a person.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json

from evenhand.attribution.live import cleaner_for
from evenhand.attribution.reference.features import RARE, Feature
from evenhand.review import scorers
from evenhand.review.judging import Judge
from evenhand.review.store import schema
from evenhand.review.store.database import Database, as_json
from evenhand.review.store.schema import corrections, decisions, past_decisions, versions
from evenhand.tables.formats.frames import cell_text
from evenhand.tables.names import folded

_ERASED = "(erased value"

Levels = dict[str, set[str]]
"""Values by column."""


def forget_unused_values(database: Database, name: str) -> bool:
    """Whether there were any. The search can read every decision, so it takes no lock."""
    judge, own = scorers.active_judge(database, name), versions.c.scorer == name
    if all(feature.is_numeric for feature in judge.model.features):
        return False
    with database.reading() as connection:
        models = connection.scalars(sa.select(versions.c.model).where(own)).all()
    named: Levels = {}
    for feature in (feature for model in models for feature in from_json(model)["features"]):
        levels = {v for v in feature["levels"] if v != RARE and not v.startswith(_ERASED)}
        named.setdefault(feature["column"], set()).update(levels)
    if not (unused := _unused(database, judge, named)):
        return False
    with database.writing() as connection:
        scorers.lock(connection, name)
        for row in connection.execute(versions.select().where(own)).all():
            model, summary = from_json(row.model), from_json(row.summary)
            _blank(model, summary, unused)
            update = versions.update().where(own, versions.c.number == row.number)
            connection.execute(update.values(model=as_json(model), summary=as_json(summary)))
        count_erasure(connection, name)
    return True


def left_in_settings(
    database: Database, name: str, logged: Sequence[int], past: Sequence[int]
) -> dict[str, str]:
    """By column, values that only these decisions have and that the scorer's settings name.

    They must stay, since every version reads its data by those settings.
    """
    judge = scorers.active_judge(database, name)
    spec, named = judge.spec, set[tuple[str, str]]()
    named.update((f.column, str(f.neutral)) for f in judge.model.features if not f.is_numeric)
    for column, recoded in spec.recode.items():
        named.update((column, value) for pair in recoded.items() for value in pair)
    for column, wording in spec.wording.items():
        named.update((column, value) for value in wording.values)
    spelled = {(column, folded(value)): value for column, value in named}

    def theirs(table: sa.Table) -> sa.ColumnElement[bool]:
        return table.c.number.in_(logged if table is decisions else past)

    def among(record: dict[str, Any]) -> set[tuple[str, str]]:
        return spelled.keys() & {(k, folded(cell_text(v) or "")) for k, v in record.items()}

    with database.streaming() as connection:
        only = {key for record in _records(connection, name, theirs) for key in among(record)}
        for record in _records(connection, name, lambda table: ~theirs(table)):
            if not (only := only - among(record)):
                break
    return {key[0]: spelled[key] for key in sorted(only)}


def count_erasure(connection: sa.Connection, name: str) -> None:
    c = schema.scorers.c
    connection.execute(
        schema.scorers.update().where(c.name == name).values(erasures=c.erasures + 1)
    )


def _unused(database: Database, judge: Judge, named: Levels) -> Levels:
    neutrals = {feature.column: str(feature.neutral) for feature in judge.model.features}
    identities = {
        column: cleaner_for(column, judge.spec, [neutrals[column], *levels]).identity
        for column, levels in named.items()
    }
    wanted = {column: set(map(identities[column], own)) for column, own in named.items() if own}
    seen: set[tuple[str, object]] = set()
    with database.streaming() as connection:
        for record in _records(connection, judge.scorer):
            for column, value in {(column, record.get(column)) for column in wanted} - seen:
                seen.add((column, value))
                wanted[column].discard(identities[column](cell_text(value)))
            if not any(wanted.values()):
                break
    return {
        column: {level for level in named[column] if identities[column](level) in left}
        for column, left in wanted.items()
        if left
    }


def _records(
    connection: sa.Connection,
    name: str,
    chosen: Callable[[sa.Table], sa.ColumnElement[bool]] = lambda _: sa.true(),
) -> Iterator[dict[str, Any]]:
    for table in (past_decisions, decisions):
        features = sa.select(table.c.features).where(table.c.scorer == name, chosen(table))
        with connection.execute(features) as rows:
            yield from map(from_json, rows.scalars())
    # Undoing a correction brings its earlier values back.
    query = sa.select(corrections.c.earlier).join(decisions).where(decisions.c.scorer == name)
    with connection.execute(query.where(chosen(decisions))) as rows:
        yield from (from_json(from_json(earlier)["features"]) for earlier in rows.scalars())


def _blank(model: dict[str, Any], summary: dict[str, Any], unused: Levels) -> None:
    """Each value keeps its place, since stored decisions name theirs by position."""
    first = 0
    for stored in model["features"]:
        terms = Feature(**stored).terms
        for at, level in enumerate(stored["levels"]):
            if level in unused.get(stored["column"], ()):
                stored["levels"][at] = f"{_ERASED} {at + 1})"
                model["coefficients"][first + at] = 0.0
                for weights in filter(None, (model["weights"], summary["weights"])):
                    weights.pop(terms[at], None)
        first += len(terms)
