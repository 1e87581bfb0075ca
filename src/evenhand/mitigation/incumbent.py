"""The model in use: its scores, from a column or a scorer, and where it draws the line."""

import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, SpecError, did_you_mean, listing, quoted
from evenhand.fairness.comparing.verdicts import is_significant
from evenhand.mitigation.training.trainer import platt
from evenhand.people.values.inputs import Input
from evenhand.probing.applicants import Applicants, inputs_of
from evenhand.probing.scorers.base import Scorer, as_scores
from evenhand.probing.scorers.opening import open_scorer
from evenhand.report.formatting import figure
from evenhand.resumes.paths import expanded
from evenhand.scoring.reading.dataset import Dataset, Incumbent, Indices, read_dataset
from evenhand.settings.compare import CompareSettings
from evenhand.settings.probe import ProbeSettings
from evenhand.stats.intervals import Floats
from evenhand.stats.resampling import plain_auc
from evenhand.stats.selection import cutoff_for_rate
from evenhand.stats.significance import bonferroni, fisher
from evenhand.tables.names import folded
from evenhand.tables.table import Table

logger = logging.getLogger(__name__)

INCUMBENT = "incumbent"
CAVEAT = (
    "The incumbent may have been trained on the test rows, which no other track saw. If it was, "
    "its accuracy is flattered. To rule that out, use only people who came after it was built."
)
_ASKED_ONCE = (
    "The incumbent was asked once about each person, and a chat model's answer can change from "
    "call to call. To measure that noise, run evenhand probe swap with --runs 3."
)
_NO_SCORE = "the incumbent has no score"
_SUREST = 1e-6


@dataclass(frozen=True)
class _Scores:
    """Of the people at `places` among the rows of data."""

    name: str
    places: Indices
    values: Floats
    causes: str
    notes: tuple[str, ...] = ()


def read_with_incumbent(
    table: Table, spec: CompareSettings, given: Any, cache: Path | None
) -> Dataset:
    """`given` is a column or a scorer. With None, the spec names a column."""
    if given is None and folded(spec.incumbent or "") not in map(folded, table.columns):
        raise SpecError(
            f"{table.name} has no column {quoted(spec.incumbent)}, the spec's incumbent. A spec "
            "can name only a column. Give a scorer with each run, as --incumbent SCORER."
        )
    is_column = isinstance(given, str) and folded(given) in map(folded, table.columns)
    if is_column:
        spec = spec.model_copy(update={"incumbent": given})
    scorer = None if is_column or given is None else _open(given, table, spec, cache)
    if scorer and scorer.cutoff is not None:
        spec = spec.for_chances()
    # Whatever is wrong with the data is found before a scorer is paid.
    dataset = read_dataset(table, spec)
    read = _ask(scorer, table, spec, dataset) if scorer else _read_column(table, spec)
    scores = np.full(dataset.size, np.nan)
    scores[read.places] = -read.values if spec.lower_is_better else read.values
    if len(unscored := dataset.places[np.isnan(scores[dataset.places])]):
        if 2 * len(unscored) > len(dataset.places):
            raise DataError(
                f"The incumbent, {read.name}, has no score for {len(unscored):,} of "
                f"{len(dataset.places):,} people: {read.causes}.{scorer.advice if scorer else ''}"
            )
        warning = f"Left out of every track, since {_NO_SCORE}: {len(unscored):,} ({read.causes})."
        warning += _uneven(dataset, np.isnan(scores[dataset.places]))
        dataset = read_dataset(table, spec, {_NO_SCORE: unscored})
        dataset = replace(dataset, warnings=(*dataset.warnings, warning))
    scores = scores[dataset.places]
    _check_direction(read.name, scores, dataset.people.good, spec)
    cutoff = _own_cutoff(scores, scorer, spec)
    column = None if scorer else table.column(spec.incumbent or "")
    return replace(
        dataset,
        incumbent=Incumbent(read.name, column, scores, cutoff, spec.lower_is_better),
        warnings=(*dataset.warnings, CAVEAT),
        notes=(*dataset.notes, *read.notes),
    )


def _uneven(dataset: Dataset, is_unscored: NDArray[np.bool_]) -> str:
    """Giving one group no score more often is a gap of its own, which no track would show."""
    gaps = []
    for dimension in dataset.dimensions:
        codes = dimension.codes
        for code in np.unique(codes[codes >= 0]):
            own, rest = is_unscored[codes == code], is_unscored[(codes != code) & (codes >= 0)]
            if len(rest) and own.mean() > rest.mean():
                test = fisher(int(own.sum()), len(own), int(rest.sum()), len(rest))
                text = (
                    f" That is {figure(own.mean(), 'percent')} of people whose {dimension.column} "
                    f"is {dimension.labels.names[code]}, against {figure(rest.mean(), 'percent')} "
                    "of the rest, which is more than chance explains. If no score means no "
                    "approval, the incumbent treats them worse than its figures show."
                )
                gaps.append((test.p_value, text))
    tests = sum(len(dimension.labels.names) - 1 for dimension in dataset.dimensions)
    return "".join(text for p_value, text in gaps if is_significant(bonferroni(p_value, tests)))


def _open(given: Any, table: Table, spec: CompareSettings, cache: Path | None) -> Scorer:
    if isinstance(given, str) and ":" not in given and not os.path.isfile(expanded(given)):  # noqa: PTH113
        raise SpecError(
            f"The incumbent {quoted(given)} is neither a column of {table.name} nor a file."
            f"{did_you_mean(given, table.columns)} Give --incumbent a column of scores, a saved "
            "model, a URL or module:function."
        )
    # In a spec that audits a decision too, `favorable` is about that column and no estimator.
    unrelated = {"favorable": (), "unfavorable": ()} if spec.decision else {}
    try:
        return open_scorer(given, ProbeSettings.of(spec, **unrelated), cache)
    except SpecError as error:
        raise SpecError(error.message.replace("--scorer", "--incumbent")) from error


def _read_column(table: Table, spec: CompareSettings) -> _Scores:
    column = table.column(spec.incumbent or "")
    people = Applicants.load(table, ProbeSettings.of(spec), [column])
    read = Input(people.loaded, column, spec, people.rows)
    causes = "blank"
    if read.stray_texts:
        causes = f"blank, or not a number, as in {listing(read.stray_texts, 3)}"
    return _Scores(
        f"column {quoted(column)}", people.loaded.places, as_scores(read.numbers), causes
    )


def _ask(scorer: Scorer, table: Table, spec: CompareSettings, dataset: Dataset) -> _Scores:
    # `feature` limits the new models, and the incumbent may read more than they do.
    probing = ProbeSettings.of(spec, feature=())
    inputs = inputs_of(scorer, table, probing)
    people = Applicants.load(table, probing, inputs.values())
    rows = np.flatnonzero(np.isin(people.loaded.places, dataset.places))
    logger.info("Asking the incumbent for its scores")
    scores, calls = scorer.score(people.batch(inputs).take(rows))
    notes = (*scorer.notes, *[_ASKED_ONCE] * scorer.is_chat)
    return _Scores(scorer.name, people.loaded.places[rows], scores, calls.causes, notes)


def _check_direction(
    name: str, scores: Floats, good: NDArray[np.bool_], spec: CompareSettings
) -> None:
    """A chance of default, read as a chance of repaying, would make every other track a winner."""
    if not np.ptp(scores):
        raise DataError(f"The incumbent, {name}, gives everyone the same score.")
    auc = plain_auc(scores, good)
    by_chance = np.sqrt((len(good) + 1) / (12 * good.sum() * (~good).sum()))
    if auc < 0.5 - 2 * by_chance:
        end, fix = ("low", "Drop") if spec.lower_is_better else ("high", "Add")
        raise SpecError(
            f"Under the incumbent, {name}, a {end} score goes with the bad outcome (the AUC is "
            f"{auc:.2f}). {fix} --lower-is-better, or check --good-outcome."
        )


def _own_cutoff(scores: Floats, scorer: Scorer | None, spec: CompareSettings) -> float | None:
    if spec.cutoff is not None:
        sign = -1 if spec.lower_is_better else 1
        cutoff = sign * spec.cutoff
    elif len(np.unique(scores)) == 2:
        return float(scores.max())
    elif scorer and scorer.cutoff is not None and not (spec.approval_rate or spec.cost_ratio):
        sign = -1 if spec.lower_is_better else 1
        cutoff = sign * scorer.cutoff
    else:
        return None
    if not scores.min() < cutoff <= scores.max():
        low, high = sorted([sign * scores.min(), sign * scores.max()])
        raise SpecError(
            f"The incumbent's scores run from {low:g} to {high:g}, so a cutoff of "
            f"{sign * cutoff:g} decides alike for everyone. Give its own with --cutoff X."
        )
    return cutoff


def like_for_like(dataset: Dataset, rows: Indices, spec: CompareSettings) -> CompareSettings:
    """Approving more people evens a ratio out by itself, so every track matches the incumbent."""
    incumbent = dataset.incumbent
    if not incumbent or incumbent.cutoff is None or spec.approval_rate or spec.cost_ratio:
        return spec
    rate = np.clip((incumbent.scores[rows] >= incumbent.cutoff).mean(), _SUREST, 1 - _SUREST)
    return spec.model_copy(update={"approval_rate": float(rate)})


def cutoff_of(
    incumbent: Incumbent, rows: Indices, good: NDArray[np.bool_], rate: float | None, chance: float
) -> float:
    """Its own; or else the one that approves `rate` of `rows`, or those with this `chance`."""
    if incumbent.cutoff is not None:
        return incumbent.cutoff
    scores = incumbent.scores[rows]
    if rate:
        return cutoff_for_rate(scores, rate)
    margins, sizes = scores, np.abs(scores)
    if sizes.max() <= 1 and (scores >= 0).all() != incumbent.lower_is_better:
        sizes = np.clip(sizes, _SUREST, 1 - _SUREST)
        margins = np.log(sizes / (1 - sizes)) * (-1 if incumbent.lower_is_better else 1)
    margins = margins - margins.mean()
    slope, offset = platt(margins, good)
    return cutoff_for_rate(
        scores, (slope * margins + offset >= np.log(chance / (1 - chance))).mean()
    )


def threshold_rules(incumbent: Incumbent, spec: CompareSettings, usual: str) -> Iterator[str]:
    """`usual` is the rule that holds without an incumbent."""
    if incumbent.cutoff is None:
        yield usual
        yield "The incumbent is held to the same rule; give its own cutoff with --cutoff X."
        return
    sign, side = (-1, "less") if incumbent.lower_is_better else (1, "more")
    yield f"The incumbent approves a score of {sign * incumbent.cutoff:zg} or {side}."
    if spec.approval_rate or spec.cost_ratio:
        yield f"For the other tracks, t{usual[1:]}" if usual[0] == "T" else usual
    else:
        yield "Every other track is set to approve as large a share of people."
