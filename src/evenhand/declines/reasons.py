"""The one function behind `evenhand reasons` and `evenhand.reasons`."""

import hashlib
import logging
from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand._version import __version__
from evenhand.declines.contributions import Contributions, contributions, most_variants
from evenhand.declines.inputs import Applications, read_applications, read_population
from evenhand.declines.result import ReasonsResult
from evenhand.declines.variants import Pool
from evenhand.errors import DataError, SpecError, listing
from evenhand.people.values.labels import is_blank
from evenhand.probing.records import Calls
from evenhand.probing.scorers.base import Batch, Scorer
from evenhand.probing.scorers.models import ModelScorer
from evenhand.probing.scorers.opening import open_scorer
from evenhand.report.formatting import counted
from evenhand.results import RESULT_FORMAT, Provenance, Rows
from evenhand.resumes.paths import expanded
from evenhand.scoring.age import ELDERLY
from evenhand.scoring.applying.prediction import DecidedTable
from evenhand.scoring.applying.reasons import FeatureWording, Reason, principal, unworded
from evenhand.scoring.decider import Decided
from evenhand.scoring.model import wording_for
from evenhand.scoring.reading.dataset import Indices
from evenhand.settings.probe import ProbeSettings
from evenhand.settings.reasons import ReasonsSettings
from evenhand.settings.spec import Spec, SpecLike, settings_for
from evenhand.settings.values import Wording
from evenhand.tables.opening import Data, FilePath

logger = logging.getLogger(__name__)

_FEWEST_FOR_AN_AVERAGE = 30
_METHOD = (
    "Reasons are the factors on which an applicant falls furthest below the average of {}, as in "
    "Regulation B's comment 9(b)(2)-5."
)


def reasons(
    data: Data,
    *,
    scorer: Any = None,
    spec: SpecLike = None,
    cutoff: float | None = None,
    population: Data | None = None,
    cache: FilePath | None = None,
    **settings: Any,
) -> ReasonsResult:
    """Give up to four principal reasons for each decline by any scorer.

    Args:
        data: The applications: a path, a list of paths, or a pandas, Polars or Arrow table.
        scorer: Any scorer that `probe` takes, if it reads columns and not only a resume.
        spec: A `Spec`, or the path of a spec file. Keywords override it.
        cutoff: The score that passes. By default, a model's own threshold.
        population: All applicants, from whom the average is taken. By default, `data`.
        cache: A file that keeps the scores of a URL or function, so that none is asked for twice.
        **settings: Any other field of `Spec`, such as `id`, `keep`, `ignore` or `wording`.

    Raises:
        EvenhandError: The data or the settings need fixing; the message says how.
    """
    own = settings_for(ReasonsSettings, spec, {"cutoff": cutoff} | settings)
    if scorer is None:
        raise SpecError("Name the model with --scorer: a saved model, a URL or module:function.")
    opened = open_scorer(scorer, ProbeSettings.of(own), expanded(cache) if cache else None)
    if opened.cutoff is not None:
        own = own.for_chances()
    if (cutoff := opened.cutoff if own.cutoff is None else own.cutoff) is None:
        raise SpecError(f"Say which score of {opened.name} passes, with --cutoff X.")
    if isinstance(opened, ModelScorer):
        if population is not None or own.lower_is_better:
            raise SpecError(
                "A saved model knows its average applicant and which end of its score is good. "
                "Drop --population and --lower-is-better."
            )
        return _of_saved_model(data, opened, cutoff, own)
    read = read_applications(data, opened, own)
    others = None if population is None else read_population(population, read, own)
    return _by_asking(read, others, opened, cutoff, own)


def _of_saved_model(
    data: Data, scorer: ModelScorer, cutoff: float, spec: ReasonsSettings
) -> ReasonsResult:
    """Its formula is at hand, so the reasons are the very ones that `predict` gives."""
    model = replace(scorer.model, decider=replace(scorer.model.decider, threshold=cutoff))
    if model.decider.chances and cutoff <= 0:
        raise SpecError("This model gives only 1 or 0, so --cutoff must be above 0.")
    predicted = model.predict(data, spec=Spec.of(spec), reasons=True)
    shared = {field.name: getattr(predicted, field.name) for field in fields(DecidedTable)}
    shared["provenance"] = replace(predicted.provenance, settings=spec.to_dict())
    method = _METHOD.format("those whom the model was trained on")
    return ReasonsResult(**shared, scorer=scorer.name, lower_is_better=False, method=method)


def _by_asking(
    read: Applications, others: Batch | None, scorer: Scorer, cutoff: float, spec: ReasonsSettings
) -> ReasonsResult:
    size = len(read.batch)
    batch = read.batch if others is None else Batch.joined([read.batch, others])
    has_values = np.ones(len(batch), np.bool_)
    has_values[:size] = ~np.isnan(read.values).all(axis=1)
    scores = np.full(len(batch), np.nan)
    if not has_values[:size].any():
        raise DataError(f"No row has a value in any of {listing(batch.columns)}.")
    logger.info("Scoring the applicants")
    compared = size if others is None else len(others)
    scorer.to_follow = most_variants(size, compared or 1, len(batch.columns), spec.samples)
    scores[has_values], calls = scorer.score(batch.take(np.flatnonzero(has_values)))
    if np.isnan(scores[:size]).all():
        raise DataError(f"No row got a score from {scorer.name}: {calls.causes}.{scorer.advice}")
    sign = -1 if spec.lower_is_better else 1
    approved, scored = sign * scores >= sign * cutoff, np.flatnonzero(~np.isnan(scores))
    declined = scored[(scored < size) & ~approved[scored]]
    population = scored if others is None else scored[scored >= size]
    found: list[tuple[Reason, ...]] = [()] * size
    warnings = list(_on_scores(read, scorer, calls, scores[:size], cutoff))
    method, unit = _METHOD.format(counted(len(population), "applicant")), "points of score"
    unanswered = 0
    if len(declined):
        warnings += _on_population(population, approved)
        pool = Pool(scorer, batch, scores)
        parts = contributions(pool, declined, population, spec.samples, spec.seed)
        against = np.where(np.abs(parts.values) <= parts.smallest, 0, sign * parts.values)
        warnings += _on_contributions(read, declined, parts, against)
        wording = wording_for(read.features, spec)
        for row, own in zip(declined, _worded(read, declined, against, wording), strict=True):
            found[row] = own
        warnings += unworded(found, wording)
        unanswered = int(np.isnan(against).any(axis=1).sum())
        unit = "log-odds of the score" if parts.in_log_odds else unit
        method += (
            " The scorer's points add up, so they are exact."
            if parts.is_exact
            else f" The scorer's points do not add up, so they are Shapley values, estimated "
            f"against {min(spec.samples, len(population)):,} applicants. Reasons of nearly equal "
            "weight may trade places."
        )
    blank, failed = int((~has_values).sum()), int((np.isnan(scores) & has_values)[:size].sum())
    digest = hashlib.sha256(np.nan_to_num(read.values, nan=np.inf).astype("<f8").tobytes())
    return ReasonsResult.of(
        Decided(scores[:size], approved[:size], None),
        ids=read.ids,
        kept=read.kept,
        reasons=found,
        unanswered=unanswered,
        format=RESULT_FORMAT,
        title=spec.title or f"Reasons for the declines of {scorer.name}",
        scorer=scorer.name,
        threshold=cutoff,
        lower_is_better=spec.lower_is_better,
        method=method,
        contribution_unit=f"{unit}, against the average applicant; negative is worse",
        rows=Rows.of(
            size - blank - failed, read.skipped | {"no values": blank, "no score": failed}
        ),
        warnings=tuple(warnings),
        notes=(method, *read.notes, *scorer.notes),
        provenance=Provenance(
            __version__, spec.to_dict(), spec.seed, f"sha256:{digest.hexdigest()}", read.sources
        ),
    )


def _worded(
    read: Applications, declined: Indices, against: NDArray[Any], wording: dict[str, Any]
) -> Iterator[tuple[Reason, ...]]:
    words = [FeatureWording(f, Wording(**wording.get(f.column, {}))) for f in read.features]
    given = list(read.batch.columns.values())
    for row, own in zip(declined.tolist(), np.nan_to_num(against).tolist(), strict=True):
        if read.age is not None and read.values[row, read.age] >= ELDERLY:
            own[read.age] = 0
        yield tuple(
            words[at].reason(float(read.values[row, at]), _typed(given[at][row]), own[at])
            for at in principal(own, smallest=0)
        )


def _typed(value: object) -> str | None:
    return value if isinstance(value, str) and not is_blank(value) else None


def _on_scores(
    read: Applications, scorer: Scorer, calls: Calls, scores: NDArray[Any], cutoff: float
) -> Iterator[str]:
    if scorer.assumed_class:
        yield (
            f"The class {scorer.assumed_class} was assumed to be the good one. If it is not, the "
            "wrong people were declined. Name it with --favorable VALUE."
        )
    if calls.failed:
        yield f"{counted(calls.asked - calls.scored, 'row')} got no score: {calls.causes}."
    low, high = np.nanmin(scores), np.nanmax(scores)
    if len(scores) >= _FEWEST_FOR_AN_AVERAGE and not low <= cutoff <= high:
        yield f"The scores run from {low:g} to {high:g}, so check the cutoff of {cutoff:g}."
    for feature, own in zip(read.features, np.isnan(read.values).T, strict=True):
        if own.any():
            yield (
                f"{feature.column} in {own.sum():,} of {len(own):,} rows (id "
                f"{listing(read.ids[own], 3)}) is missing or unreadable. It was passed on as is."
            )


def _on_population(population: Indices, approved: NDArray[np.bool_]) -> Iterator[str]:
    advice = "Give all recent applicants, approved or not, as --population FILE."
    if len(population) < 2:
        raise DataError(f"Reasons compare an applicant with the average of others. {advice}")
    if not approved[population].any():
        yield f"The average is of declined applicants only, which can hide a reason. {advice}"
    elif len(population) < _FEWEST_FOR_AN_AVERAGE:
        yield f"The average is of only {len(population)} applicants. {advice}"


def _on_contributions(
    read: Applications, declined: Indices, parts: Contributions, against: NDArray[Any]
) -> Iterator[str]:
    if parts.noise:
        yield (
            f"The scorer gives the same row different scores, by about {parts.noise:.2g}, so a "
            "decision near the cutoff is partly luck. Reasons within that noise are left out."
        )
    if len(failed := declined[np.isnan(against).any(axis=1)]):
        yield (
            f"For {counted(len(failed), 'decline')} (id {listing(read.ids[failed], 3)}), the "
            "scorer failed on most variants of the row, so no reason is given."
        )
    if read.age is not None:
        harmed = declined[(read.values[declined, read.age] >= ELDERLY) & (against[:, read.age] < 0)]
        if len(harmed):
            yield (
                f"Age counted against {counted(len(harmed), 'declined applicant')} of {ELDERLY} or "
                f"over (id {listing(read.ids[harmed], 3)}). Regulation B (12 CFR 1002.6(b)(2)) "
                "does not allow that, so it is not given as a reason. A person must look at those."
            )
