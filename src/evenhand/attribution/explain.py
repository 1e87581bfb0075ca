"""The one function behind `evenhand explain` and `evenhand.explain`."""

import hashlib
import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand._version import __version__
from evenhand.attribution import decisions as d
from evenhand.attribution import reading
from evenhand.attribution.expected import expected_changes
from evenhand.attribution.findings import findings_of, headline
from evenhand.attribution.reasons import WORTH_MENTIONING, ModelWording, reasons_for
from evenhand.attribution.records import FeatureSummary, Person
from evenhand.attribution.reference import trees
from evenhand.attribution.reference.features import Feature
from evenhand.attribution.reference.fitting import Fitted, Problem, measure
from evenhand.attribution.reference.model import ReferenceModel, attribute
from evenhand.attribution.result import Detail, ExplainResult
from evenhand.attribution.target import Target, read_target, target_column
from evenhand.errors import SpecError, quoted
from evenhand.fairness.counting.selection import check_roles
from evenhand.people.loading import load_people
from evenhand.people.values.inputs import Input
from evenhand.results import RESULT_FORMAT, Provenance, Rows
from evenhand.settings.explain import ExplainSettings
from evenhand.settings.spec import SpecLike, given_in, resolve_spec, settings_for
from evenhand.stats.intervals import Floats
from evenhand.tables.opening import Data, open_table
from evenhand.tables.table import Table

logger = logging.getLogger(__name__)

MOST_HARMED = 10


def explain(
    data: Data,
    *,
    spec: SpecLike = None,
    score: str | None = None,
    cutoff: float | None = None,
    merit: str | Sequence[str] | None = None,
    proxy: str | Sequence[str] | None = None,
    using: ReferenceModel | str | os.PathLike[str] | None = None,
    join: Data | None = None,
    **settings: Any,
) -> ExplainResult:
    """Learn what a scorer rewards from its past results, and what proxies did to each decision.

    Args:
        data: A path, a list of paths, or a pandas, Polars or Arrow table.
        spec: A `Spec`, or the path of a spec file. Keywords override it.
        score: The scorer's score. For a pass or fail, give `decision` and `favorable` instead.
        cutoff: The score that passes.
        merit: Columns that a fair scorer may use. With no features named, the hiring preset.
        proxy: Columns that it must not use. `"sex=Male"` declares the neutral value.
        using: A saved reference model, or its path, to apply instead of fitting one.
        join: A second file or table, such as demographics, matched on the `join_on` column.
        **settings: Any other field of `Spec`, such as `id`, `model`, `flag_above` or `seed`.

    Raises:
        EvenhandError: The data or the settings need fixing; the message says how.
    """
    given = {"score": score, "cutoff": cutoff, "merit": merit, "proxy": proxy}
    resolved = settings_for(ExplainSettings, spec, given | settings)
    model = (
        using if using is None or isinstance(using, ReferenceModel) else ReferenceModel.load(using)
    )
    if model is not None:
        resolved = _under_model(model, resolved)
    _check(resolved)

    features = [typed.partition("=")[0] for typed in (*resolved.merit, *resolved.proxy)]
    logger.info("Reading the rows")
    with open_table(
        data, resolved, join=join, expected=[target_column(resolved), *features]
    ) as table:
        read = _read(table, resolved, model)
    return _explain(read, resolved, model)


def _under_model(model: ReferenceModel, spec: ExplainSettings) -> ExplainSettings:
    spec = ExplainSettings.of(resolve_spec(resolve_spec(None, model.settings), given_in(spec)))
    if bool(spec.score) != (model.unit == "points"):
        needed = "--score" if model.unit == "points" else "--decision"
        raise SpecError(f"This reference model was fitted to a {needed} column. Give one too.")
    return spec


def _check(spec: ExplainSettings) -> None:
    check_roles(spec)
    if spec.count:
        raise SpecError("explain needs a row for each decision, and cannot use --count.")
    if spec.watch_above > spec.flag_above:
        raise SpecError("--watch-above cannot be higher than --flag-above.")


@dataclass(frozen=True)
class _Read:
    ids: NDArray[Any]
    target: Target
    features: tuple[Feature, ...]
    values: list[Floats]
    not_read: dict[str, int]
    notes: list[str]
    sources: tuple[str, ...]


def _read(table: Table, spec: ExplainSettings, model: ReferenceModel | None) -> _Read:
    if model is None:
        named, notes = reading.name_features(table, spec)
    else:
        named = [reading.Named(table.column(f.column), f.role, None) for f in model.features]
        notes = []
    columns = [feature.column for feature in named]
    if (result := table.column(target_column(spec))) in columns:
        raise SpecError(f"Column {quoted(result)} is being explained, so it cannot be a feature.")
    for typed in spec.wording if model is None else ():
        table.column(typed)
    loaded = load_people(table, spec, [result, *columns, spec.id])
    target = read_target(loaded, spec)

    features, values = [], []
    for at, each in enumerate(named):
        column = Input(loaded, each.column, spec, loaded.everyone, protected=each.role == "proxy")
        feature = (
            model.features[at]
            if model
            else reading.describe(each, column, target.sign * target.values)
        )
        own, remarks = reading.values_of(feature, column)
        features.append(feature)
        values.append(own)
        notes += remarks
    ids = loaded.strings(spec.id) if spec.id else loaded.places + 1
    return _Read(
        ids, target, tuple(features), values, loaded.skipped, [*loaded.notes, *notes], table.sources
    )


def _explain(read: _Read, spec: ExplainSettings, saved: ReferenceModel | None) -> ExplainResult:
    target, values = read.target, read.values
    has_result = ~np.isnan(target.values)
    usable = has_result.copy()
    for feature, own in zip(read.features, values, strict=True):
        if feature.role == "merit":
            usable &= ~np.isnan(own)

    if saved is None:
        fitted = Problem(read.features, values, target, spec).fit(np.flatnonzero(usable))
    model = saved or fitted.model
    logger.info("Explaining each decision")
    parts = attribute(model, values)
    if saved is not None:
        fitted = Fitted(saved, measure(saved, target.values[usable], parts.output[usable])[0])
    decisions = d.assess(model, parts, target, usable, spec)
    harmed = helped = None
    if model.unit == "log-odds" and usable.any():
        harmed, helped = expected_changes(model, values, decisions, target.values, spec.seed)
    wording = ModelWording(model, spec)
    names = [wording.name(at) for at in range(len(values))]
    detail = Detail(
        model,
        read.ids,
        values,
        decisions,
        reasons_for(wording, values, decisions, target.sign),
        names,
    )

    left_out = (
        read.not_read
        | target.left_out
        | {"merit value is missing": int((has_result & ~usable).sum())}
    )
    used = int(usable.sum())
    result = ExplainResult(
        format=RESULT_FORMAT,
        kind="explain",
        title=spec.title or f"What moved {target.rule.column}",
        headline="",
        findings=(),
        rule=target.rule,
        unit=model.unit,
        approximate=model.weights is None,
        fit=fitted.fit,
        base=model.intercept + trees.at_neutral(model.leaves),
        weights=model.weights,
        features=_summaries(detail, wording, usable),
        limits=model.limits,
        leaks=fitted.leaks,
        watch_above=spec.watch_above,
        flag_above=spec.flag_above,
        bands=_counts(d.BANDS, decisions.band),
        decisive=None
        if spec.score and spec.cutoff is None
        else _counts(d.DECISIVE[:3], decisions.decisive),
        expected_harmed=harmed,
        expected_helped=helped,
        most_harmed=_most_harmed(detail, target.sign),
        rows=Rows.of(used, left_out),
        notes=(*read.notes, *fitted.notes),
        provenance=Provenance(
            __version__, spec.to_dict(), spec.seed, _fingerprint(read), read.sources
        ),
        _detail=detail,
    )
    return replace(
        result, headline=headline(result, target.sign), findings=findings_of(result, target.sign)
    )


def _counts(names: Sequence[str | None], codes: NDArray[np.intp]) -> dict[str, int]:
    return dict(zip(map(str, names), np.bincount(codes, minlength=4).tolist(), strict=False))


def _summaries(
    detail: Detail, wording: ModelWording, usable: NDArray[np.bool_]
) -> tuple[FeatureSummary, ...]:
    return tuple(
        FeatureSummary(
            column=feature.column,
            name=wording.of(at).name or feature.column,
            role=feature.role,
            neutral=feature.neutral,
            level=feature.levels[0] if len(feature.levels) == 1 else None,
            is_binary=_is_binary(detail.values[at]),
            terms=tuple(feature.terms),
            missing=int(np.isnan(detail.values[at]).sum()),
            typical_contribution=float(
                np.abs(detail.decisions.contributions[at][usable]).sum() / max(usable.sum(), 1)
            ),
        )
        for at, feature in enumerate(detail.model.features)
    )


def _is_binary(values: Floats) -> bool:
    return bool(((values == 0) | (values == 1) | np.isnan(values)).all())


def _most_harmed(detail: Detail, sign: int) -> tuple[Person, ...]:
    """Those who lost the decision come first, and then those who lost the most."""
    loss, harmed = -sign * detail.decisions.proxy_effect, detail.decisions.decisive == d.HARMED
    rows: list[int] = []
    for among in (harmed, ~harmed & (loss >= WORTH_MENTIONING * detail.model.spread)):
        if len(rows) < MOST_HARMED:
            found = np.flatnonzero(among)
            rows += found[
                np.argsort(-loss[found], kind="stable")[: MOST_HARMED - len(rows)]
            ].tolist()
    return tuple(map(detail.person, rows))


def _fingerprint(read: _Read) -> str:
    digest = hashlib.sha256()
    for values in (read.target.values, *read.values):
        digest.update(np.where(np.isnan(values), np.nan, values).astype("<f8").data)
    return f"sha256:{digest.hexdigest()}"
