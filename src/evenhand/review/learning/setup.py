"""Starting to watch a scorer, from its spec and its past decisions."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date
from itertools import compress
from typing import Any

import numpy as np

from evenhand.attribution.explain import explain
from evenhand.attribution.findings import of_cutoff
from evenhand.attribution.reference.fitting import Fit
from evenhand.attribution.reference.model import ReferenceModel
from evenhand.attribution.result import ExplainResult
from evenhand.attribution.target import target_column
from evenhand.errors import DataError, SpecError, quoted
from evenhand.people.values.roles import NO, Meaning, read_yes_no
from evenhand.results import Estimate
from evenhand.review import scorers
from evenhand.review.errors import ConflictError
from evenhand.review.judging import Judge
from evenhand.review.learning import calibration, monitoring, retraining
from evenhand.review.queue import doubts, intake
from evenhand.review.queue.exports import Export, found_in
from evenhand.review.ranges import Doubter
from evenhand.review.scorer_settings import DEFAULT_SPOT_CHECKS, ScorerSettings, settle
from evenhand.review.store import history
from evenhand.review.store.database import Database, as_json, now
from evenhand.review.store.erased import Erasures
from evenhand.review.store.schema import past_decisions, versions
from evenhand.review.store.schema import scorers as scorers_table
from evenhand.settings.spec import Spec, resolve_spec
from evenhand.tables.numerals import looks_numeric
from evenhand.tables.opening import Data, open_table
from evenhand.tables.table import Table, Text


@dataclass(frozen=True)
class Options:
    spot_checks: float = DEFAULT_SPOT_CHECKS
    show_self_reported: bool = False
    check_past: bool = False
    """Log the past decisions like new ones, so that they reach the queue and the dashboard."""
    candidate: str | None = None
    """The column that ties one person's decisions together."""


@dataclass(frozen=True)
class Started(scorers.WatchedScorer):
    notes: tuple[str, ...]
    """What was left out or assumed. They can quote the data, so they are not stored."""
    fit: Fit
    weights: dict[str, Estimate]
    """By name. Empty for a model of trees."""
    passed: int
    dates: tuple[date, date] | None
    """The first and the last, as they were read."""


def watch(
    database: Database,
    actor: str,
    name: str,
    spec: Spec,
    past: Data,
    options: Options,
    join: Data | None = None,
    *,
    preview: bool = False,
) -> Started:
    """With `preview`, nothing is stored."""
    check_name(database, name)
    _check(spec, options)
    fitted = explain(past, spec=spec, join=join)
    model = fitted.reference_model
    named = [target_column(spec), *(feature.column for feature in model.features)]
    with open_table(past, spec, expected=named, join=join) as table:
        _check_kinds(table, spec, model)
        spec = _completed(table, spec)
        settings = settle(table, spec, model, options.spot_checks, options.show_self_reported)
        if options.candidate:
            settings = settings.model_copy(update={"candidate": table.column(options.candidate)})
        export = Export(table, spec, settings, model.features)
    number = scorers.first_version(database, name)
    people = zip(export.candidates, export.ids, export.results, export.records(), strict=True)
    examples: list[dict[str, Any]] = [
        {"scorer": name, "id": id, "candidate": who or id, "result": result, "features": record}
        for who, id, result, record in people
    ]
    # People may have been erased from an earlier scorer of this name.
    with database.reading() as connection:
        erasures = Erasures(connection, name)
        is_kept, were_erased = [not own for own in erasures.among(examples)], erasures.count()
    examples, first = list(compress(examples, is_kept)), fitted
    judge = _judge(name, settings, number, fitted, spec)
    if not all(is_kept):
        fitted = retraining.refit(judge, ((row["result"], row["features"]) for row in examples))
        judge = _judge(name, settings, number, fitted, spec)
        export.notes.append(f"Rows left out (the person was erased): {is_kept.count(False):,}.")

    if options.check_past:
        submissions = list(compress(export.submissions(settings), is_kept))
        rows = intake.distinct(judge.rows(submissions))
        export.notes += doubts.warnings(judge, rows)
        if undated := sum(not one.decided_at for one in submissions):
            export.notes.append(f"Decisions with no date, which are dated today: {undated:,}.")
    else:
        if not all(row["candidate"] for row in examples):
            export.notes.append("Past decisions with no id cannot be found to be erased.")
        rows = [row | {"features": as_json(row["features"])} for row in examples]
    days = export.times().values() if options.check_past or spec.date else ()
    if not preview:
        _store(database, actor, judge, fitted, rows, were_erased, is_logged=options.check_past)
    learned = f"Learned from {fitted.rows.used:,} of the {first.rows.read:,} rows."
    notes = (learned, *_warnings(fitted, spec), *first.notes, *export.notes)
    return Started(
        **vars(scorers.describe(judge)),
        notes=tuple(dict.fromkeys(notes)),
        fit=fitted.fit,
        weights={judge.term_names[term]: own for term, own in (fitted.weights or {}).items()},
        passed=int(judge.passed(np.array([row["result"] for row in examples])).sum()),
        dates=(min(days).date(), max(days).date()) if days else None,
    )


def _store(
    database: Database,
    actor: str,
    judge: Judge,
    fitted: ExplainResult,
    rows: list[dict[str, Any]],
    erasures: int,
    *,
    is_logged: bool,
) -> None:
    name, settings = judge.scorer, judge.settings.to_json()
    scorer = {"name": name, "settings": settings, "active_version": judge.version}
    insert = database.insert(scorers_table).values(created_at=now(), erasures=erasures, **scorer)
    with database.writing() as connection:
        if not connection.execute(
            insert.on_conflict_do_nothing().returning(insert.table.c.name)
        ).all():
            raise _taken(name)
        version = scorers.version_row(judge, fitted, "The limit from set-up.")
        connection.execute(versions.insert(), version)
        if is_logged:
            intake.insert_new(database, connection, rows)
        else:
            connection.execute(past_decisions.insert(), rows)
        history.record(connection, actor, "set_up", name, rows=len(rows))


def check_name(database: Database, name: str) -> None:
    if not re.fullmatch(scorers.NAME_PATTERN, name):
        raise SpecError(f"{quoted(name)} cannot name a scorer. Use up to 64 letters, digits or ._-")
    with database.reading() as connection:
        if connection.execute(scorers_table.select().where(scorers_table.c.name == name)).all():
            raise _taken(name)


def _taken(name: str) -> ConflictError:
    return ConflictError(f"There is already a scorer named {quoted(name)}. Choose another.")


def _warnings(fitted: ExplainResult, spec: Spec) -> list[str]:
    """Reasons to look at the settings again."""
    found = [monitoring.fit_warning(fitted.fit)]
    found += [finding.text for finding in of_cutoff(fitted, -1 if spec.lower_is_better else 1)]
    detail, score = fitted._whole(), spec.score and fitted.rule.column
    doubter = Doubter(detail.model, score, scorers.ranges_of(fitted, score))
    for column, n in Counter(doubter.doubts(detail.decisions.score, detail.values)).items():
        if column:
            found.append(
                f"Rows in which {quoted(column)} is far from everyone else's: {n:,}. If that is a "
                "mistake, correct the file, since one such value can bend every weight."
            )
    return list(filter(None, found))


def _judge(
    name: str, settings: ScorerSettings, number: int, fitted: ExplainResult, spec: Spec
) -> Judge:
    limits = {"watch_above": spec.watch_above, "flag_above": spec.flag_above}
    ranges = scorers.ranges_of(fitted, settings.spec.score)
    return Judge(name, settings, number, fitted.reference_model, fitted.fit, limits, ranges)


def _check(spec: Spec, options: Options) -> None:
    if spec.score and spec.cutoff is None:
        raise SpecError("Give the --cutoff, so that reviewers know what the scorer decided.")
    low, high = calibration.LOWEST_LIMIT, calibration.HIGHEST_LIMIT
    if not (low <= spec.flag_above <= high and spec.watch_above < spec.flag_above):
        raise SpecError(f"`flag_above` must be from {low} to {high}, and above `watch_above`.")
    if not 0 <= options.spot_checks <= 1:
        raise SpecError("`spot_checks` is a share, from 0 to 1.")


def _check_kinds(table: Table, spec: Spec, model: ReferenceModel) -> None:
    """A blank column is taken for numbers, and would then refuse every word that came later."""
    numeric = {feature.column for feature in model.features if feature.is_numeric}
    for column, _, neutral in (typed.partition("=") for typed in spec.proxy):
        if neutral and not looks_numeric(neutral) and found_in(table, column) in numeric:
            raise DataError(
                f"Proxy {quoted(column)} is blank in all of {table.name}, so nothing can be "
                "learned about it. Add decisions that have it, or name it only as a `group`."
            )


def _completed(table: Table, spec: Spec) -> Spec:
    """Fill in what the past decisions show: the id column, and the unfavorable decision."""
    found: dict[str, object] = {}
    if spec.id is None:
        shared = spec.join_on and found_in(table, spec.first_join_on.partition("=")[0])
        found["id"] = found_in(table, "id") or shared
    if spec.decision and not spec.unfavorable:
        counts = table.count([Text(spec.decision)])
        meaning = Meaning.of_decision(table, spec)
        read = read_yes_no(table, meaning, spec, counts.keys[0], counts.people)
        found["unfavorable"] = read.values[NO]
    return resolve_spec(spec, found)
