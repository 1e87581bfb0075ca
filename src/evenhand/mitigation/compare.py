"""The one function behind `evenhand compare` and `evenhand.compare`."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from evenhand._version import __version__
from evenhand.errors import SpecError, listing
from evenhand.fairness.comparing.estimates import or_none
from evenhand.mitigation import measuring
from evenhand.mitigation.experiment import FoldRun, modeling_libraries, run_fold
from evenhand.mitigation.findings import findings_of, headline
from evenhand.mitigation.incumbent import CAVEAT, INCUMBENT, read_with_incumbent, threshold_rules
from evenhand.mitigation.measuring import Decisions, Evaluation
from evenhand.mitigation.picks import Picker
from evenhand.mitigation.preparing import split
from evenhand.mitigation.preparing.sweep import sweep
from evenhand.mitigation.records import AgeCheck, Alternative, Proxies
from evenhand.mitigation.result import CompareResult
from evenhand.mitigation.training.tracks import TRACKS
from evenhand.results import RESULT_FORMAT, Provenance
from evenhand.resumes.paths import expanded
from evenhand.scoring.age import ELDERLY
from evenhand.scoring.measures import METRICS, TrackResult
from evenhand.scoring.reading.dataset import Dataset, read_dataset
from evenhand.scoring.reading.roles import check_settings
from evenhand.settings.compare import CompareSettings
from evenhand.settings.spec import SpecLike, settings_for
from evenhand.tables.opening import Data, FilePath, open_table

logger = logging.getLogger(__name__)


def compare(
    data: Data,
    *,
    spec: SpecLike = None,
    outcome: str | None = None,
    good_outcome: Any = None,
    group: str | Sequence[str] | None = None,
    join: Data | None = None,
    incumbent: Any = None,
    cache: FilePath | None = None,
    **settings: Any,
) -> CompareResult:
    """Measure what each fairness intervention buys and costs, against a tuned baseline.

    Args:
        data: A path, a list of paths, or a pandas, Polars or Arrow table.
        spec: A `Spec`, or the path of a spec file. Keywords override it.
        outcome: The column that a model should predict.
        good_outcome: The value or values of it that are good for the person.
        group: Columns of groups to compare. They are never features.
        join: A second file or table, such as demographics, matched on the `join_on` column.
        incumbent: The model in use, from which changes are then measured: the column of its
            scores, or any scorer that `probe` takes. `cutoff` and `lower_is_better` describe it.
        cache: A file that keeps the scores of an incumbent that is a URL or a function.
        **settings: Any other field of `Spec`, such as `ignore`, `folds`, `trials` or `seed`.

    Raises:
        EvenhandError: The data or the settings need fixing; the message says how.
    """
    given = {"outcome": outcome, "good_outcome": good_outcome, "group": group}
    resolved = settings_for(CompareSettings, spec, given | settings)
    with modeling_libraries():
        return run(read(data, resolved, join, incumbent, cache), resolved, list(TRACKS))[0]


def read(
    data: Data,
    spec: CompareSettings,
    join: Data | None,
    incumbent: Any = None,
    cache: FilePath | None = None,
) -> Dataset:
    has_incumbent = incumbent is not None or spec.incumbent is not None
    if not (has_incumbent or spec.score) and (spec.cutoff is not None or spec.lower_is_better):
        raise SpecError("--cutoff and --lower-is-better go with --incumbent, which is missing.")
    its_own = {"cutoff": None, "lower_is_better": False, "favorable": ()}
    check_settings(spec.model_copy(update=its_own) if has_incumbent else spec)
    if spec.approval_rate and spec.cost_ratio:
        raise SpecError("There is one threshold: give --approval-rate or --cost-ratio, not both.")
    logger.info("Reading the rows")
    expected = [spec.outcome or "", *(typed.partition(":")[0] for typed in spec.group)]
    with open_table(data, spec, join=join, expected=expected) as table:
        if has_incumbent:
            return read_with_incumbent(table, spec, incumbent, expanded(cache) if cache else None)
        return read_dataset(table, spec)


def run(
    dataset: Dataset, spec: CompareSettings, names: Sequence[str]
) -> tuple[CompareResult, list[FoldRun]]:
    """Fit, test and measure the named tracks, of which the first is the baseline."""
    folds = split.make_folds(dataset.people, spec.folds or 1, spec.seed)
    logger.info("Looking for proxies")
    proxies = sweep(dataset, folds[0].train, spec.seed)
    runs = [
        run_fold(dataset, fold, spec, names, f"Fold {at} of {len(folds)}: " * (len(folds) > 1))
        for at, fold in enumerate(folds, 1)
    ]
    logger.info("Resampling the test rows")
    tested = np.concatenate([fold.test for fold in folds])
    blocks = np.repeat(np.arange(len(folds)), [len(fold.test) for fold in folds])
    evaluation = Evaluation(dataset, tested, blocks, spec)
    tracks = _pooled([run.tracks for run in runs])
    candidates = _without_repeats(_pooled([run.alternatives for run in runs]))
    measured, picker = _tracks(evaluation, tracks, runs), Picker(evaluation, tracks, candidates)
    rule, incumbent = _threshold_rule(spec), dataset.incumbent
    if incumbent:
        rule = " ".join(threshold_rules(incumbent, spec, rule))
        spec = spec.model_copy(update={"incumbent": incumbent.column or spec.incumbent})
    result = CompareResult(
        format=RESULT_FORMAT,
        kind="compare",
        title=spec.title or f"Models of {dataset.roles.outcome}",
        headline="",
        findings=(),
        warnings=(*dataset.warnings, *_leaks(proxies)),
        outcome_rule=dataset.rule,
        threshold_rule=rule,
        tested=len(tested),
        tracks=measured,
        recorded=evaluation.disparity(evaluation.good),
        alternatives=_alternatives(evaluation, candidates, runs),
        max_auc_loss=spec.max_auc_loss,
        four_fifths=picker.four_fifths() if candidates else None,
        incumbent=picker.against(incumbent, spec.max_auc_loss)
        if incumbent and candidates
        else None,
        proxies=proxies,
        age=_age_check(dataset, folds, runs),
        features=tuple(feature.column for feature in dataset.features),
        trials=spec.trials,
        resamples=measuring.RESAMPLES,
        folds=tuple(run.models for run in runs),
        split=split.describe(dataset, folds, spec.seed),
        rows=dataset.rows,
        notes=dataset.notes,
        provenance=Provenance(
            __version__, spec.to_dict(), spec.seed, dataset.fingerprint, dataset.sources
        ),
    )
    findings = findings_of(result, measured[0].name)
    return replace(result, headline=headline(result), findings=findings), runs


def _leaks(proxies: Proxies) -> list[str]:
    warning = (
        f"May give away the outcome: {listing(proxies.giveaways)}. Leave out with --ignore any "
        "column that is not known before the decision."
    )
    return [warning] if proxies.giveaways else []


def _threshold_rule(spec: CompareSettings) -> str:
    if spec.approval_rate == "historical":
        return "The threshold approves as large a share as had the good outcome."
    if spec.approval_rate:
        return f"The threshold is set to approve {100 * spec.approval_rate:g}% of people."
    if ratio := spec.cost_ratio:
        return (
            f"Approving a bad outcome costs {ratio:g} times as much as declining a good one, so "
            f"the threshold is a chance of {ratio / (1 + ratio):.3g}."
        )
    return "The threshold is a chance of 0.5."


def _pooled(folds: Sequence[Mapping[str, Decisions]]) -> dict[str, Decisions]:
    pooled = {}
    for name in folds[0]:
        scores = [own for fold in folds if (own := fold[name].scores) is not None]
        approved = np.concatenate([fold[name].approved for fold in folds])
        pooled[name] = Decisions(np.concatenate(scores) if scores else None, approved)
    return pooled


def _without_repeats(candidates: Mapping[str, Decisions]) -> dict[str, Decisions]:
    """A step that came to the same model as an earlier candidate says nothing new."""
    kept: dict[str, Decisions] = {}
    for name, own in candidates.items():
        repeats = (np.all(own.scores == other.scores) for other in kept.values())
        if "step" not in name or not any(repeats):
            kept[name] = own
    return kept


def _tracks(
    evaluation: Evaluation, decisions: Mapping[str, Decisions], runs: Sequence[FoldRun]
) -> tuple[TrackResult, ...]:
    """Changes are measured from the first."""
    resampled = evaluation.resampled(list(decisions.values()))
    before = next(iter(decisions.values())).approved
    tracks: list[TrackResult] = []
    for (name, own), metrics in zip(decisions.items(), resampled, strict=True):
        disparity = evaluation.disparity(own.approved)
        reasons = dict.fromkeys(METRICS, measuring.UNDEFINED)
        if own.scores is None:
            reasons["auc"] = measuring.NO_SCORE
        changes = {
            key: measuring.change(metrics[key], resampled[0][key], reason=reasons[key])
            for key in (METRICS if tracks else ())
        }
        tracks.append(
            TrackResult(
                name=name,
                deployable=name == INCUMBENT or TRACKS[name].deployable,
                caveat=CAVEAT if name == INCUMBENT else TRACKS[name].caveat,
                auc=measuring.percentile(metrics["auc"], reasons["auc"]),
                accuracy=measuring.share(own.approved == evaluation.good),
                balanced_accuracy=measuring.percentile(
                    metrics["balanced_accuracy"], measuring.UNDEFINED
                ),
                impact_ratio=disparity.impact_ratio,
                parity_difference=disparity.parity_difference,
                selection_rate=measuring.share(own.approved),
                training_parity_difference=float(np.mean([r.training_gaps[name] for r in runs])),
                disparity=disparity,
                change=changes,
                decisions_changed=int((own.approved != before).sum()),
                newly_approved=int((own.approved & ~before).sum()),
                newly_declined=int((~own.approved & before).sum()),
            )
        )
    return tuple(tracks)


def _alternatives(
    evaluation: Evaluation, candidates: Mapping[str, Decisions], runs: Sequence[FoldRun]
) -> tuple[Alternative, ...]:
    chosen = [policy.chosen for run in runs for policy in run.policies.values()]
    found = []
    for name, own in candidates.items():
        gap = evaluation.disparity(own.approved, tables=False)
        auc = None if own.scores is None else or_none(evaluation.auc(own.scores))
        accuracy = measuring.share(own.approved == evaluation.good)
        figures = (auc, accuracy, gap.impact_ratio, gap.parity_difference)
        found.append(Alternative(name, *figures, chosen.count(name), on_frontier=False))
    points = [(each.accuracy.value or 0, each.impact_ratio.value or 0) for each in found]
    return tuple(
        replace(
            each, on_frontier=not any(a >= x and r >= y and (a, r) != (x, y) for a, r in points)
        )
        for each, (x, y) in zip(found, points, strict=True)
    )


def _age_check(
    dataset: Dataset, folds: Sequence[split.Fold], runs: Sequence[FoldRun]
) -> AgeCheck | None:
    """Score the tested applicants of 62 and over with the rule for them, and without it."""
    columns = [feature.column for feature in dataset.features]
    if dataset.roles.age is None or dataset.roles.age not in columns:
        return None
    elderly, raised = 0, dict.fromkeys(runs[0].policies, 0)
    for fold, run in zip(folds, runs, strict=True):
        values = dataset.people.values[fold.test]
        values = values[values[:, columns.index(dataset.roles.age)] >= ELDERLY]
        elderly += len(values)
        for name, policy in run.policies.items():
            own = policy.decider.encoder.renumber(dataset.features, values)
            unruled = replace(policy.decider, age_feature=None).decide(own).scores
            raised[name] += int((policy.decider.decide(own).scores > unruled + 1e-9).sum())
    return AgeCheck(dataset.roles.age, elderly, raised)
