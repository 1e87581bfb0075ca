"""Starting to watch a scorer, from its spec and its past decisions."""

import re
from dataclasses import dataclass

from evenhand.attribution.explain import explain
from evenhand.attribution.findings import of_cutoff
from evenhand.attribution.reference.model import ReferenceModel
from evenhand.attribution.target import target_column
from evenhand.errors import DataError, SpecError, quoted
from evenhand.people.values.roles import NO, Meaning, read_yes_no
from evenhand.review import scorers
from evenhand.review.errors import ConflictError
from evenhand.review.judging import Judge
from evenhand.review.learning import calibration, monitoring
from evenhand.review.queue import intake
from evenhand.review.queue.exports import Export, found_in
from evenhand.review.scorer_settings import DEFAULT_SPOT_CHECKS, settle
from evenhand.review.store import history
from evenhand.review.store.database import Database, as_json, now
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


@dataclass(frozen=True)
class Started(scorers.WatchedScorer):
    notes: tuple[str, ...]
    """What was left out or assumed. They can quote the data, so they are not stored."""


def watch(
    database: Database,
    actor: str,
    name: str,
    spec: Spec,
    past: Data,
    options: Options,
    join: Data | None = None,
) -> Started:
    _check(name, spec, options)
    fitted = explain(past, spec=spec, join=join)
    model = fitted.reference_model
    named = [target_column(spec), *(feature.column for feature in model.features)]
    with open_table(past, spec, expected=named, join=join) as table:
        _check_kinds(table, spec, model)
        spec = _completed(table, spec)
        settings = settle(table, spec, model, options.spot_checks, options.show_self_reported)
        export = Export(table, spec, settings, model.features)
    limits = {"watch_above": spec.watch_above, "flag_above": spec.flag_above}
    number = scorers.first_version(database, name)
    judge = Judge(name, settings, number, model, fitted.fit, limits)

    scorer = {"name": name, "settings": settings.to_json(), "active_version": number}
    insert = database.insert(scorers_table).values(created_at=now(), **scorer)
    if options.check_past:
        rows = intake.distinct(judge.rows(export.submissions(settings)))
    else:
        rows = [
            {
                "scorer": name,
                "id": id,
                "candidate": who or id,
                "result": result,
                "features": as_json(record),
            }
            for who, id, result, record in zip(
                export.candidates, export.ids, export.results, export.records(), strict=True
            )
        ]
    with database.writing() as connection:
        if not connection.execute(
            insert.on_conflict_do_nothing().returning(insert.table.c.name)
        ).all():
            raise ConflictError(f"There is already a scorer named {quoted(name)}. Choose another.")
        version = scorers.version_row(
            name, number, fitted, spec.flag_above, "The limit from set-up."
        )
        connection.execute(versions.insert(), version)
        if options.check_past:
            intake.insert_new(database, connection, rows)
        else:
            connection.execute(past_decisions.insert(), rows)
        history.record(connection, actor, "set_up", name, rows=len(rows))
    learned = f"Learned from {fitted.rows.used:,} of the {fitted.rows.read:,} rows."
    doubts = [monitoring.fit_warning(judge.fit)]
    doubts += [finding.text for finding in of_cutoff(fitted, judge.explainer.sign)]
    notes = dict.fromkeys((learned, *filter(None, doubts), *fitted.notes, *export.notes))
    return Started(**vars(scorers.describe(judge)), notes=tuple(notes))


def _check(name: str, spec: Spec, options: Options) -> None:
    if not re.fullmatch(scorers.NAME_PATTERN, name):
        raise SpecError(f"{quoted(name)} cannot name a scorer. Use up to 64 letters, digits or ._-")
    if spec.score and spec.cutoff is None:
        raise SpecError("Give the `cutoff` score, so that reviewers know what the scorer decided.")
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
