"""Running tracks through one fold: fit without the test rows, and only then decide on them."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from evenhand._extras import require
from evenhand.mitigation.incumbent import INCUMBENT, cutoff_of, like_for_like
from evenhand.mitigation.measuring import Decisions, Flags
from evenhand.mitigation.preparing.split import Fold
from evenhand.mitigation.records import FoldModels
from evenhand.mitigation.training.tracks import TRACKS, Policy
from evenhand.mitigation.training.trainer import FoldTrainer
from evenhand.scoring.reading.dataset import Dataset, People
from evenhand.settings.compare import CompareSettings
from evenhand.stats.selection import widest_gap

logger = logging.getLogger(__name__)

_MOST_TRAINING_ROWS_MEASURED = 50_000


@contextmanager
def modeling_libraries() -> Iterator[None]:
    """One thread, so that a result does not depend on how many cores a machine has."""
    with warnings.catch_warnings():
        # In Jupyter without ipywidgets, Optuna warns about a progress bar that is never drawn.
        warnings.filterwarnings("ignore", "IProgress not found")
        for module in ("lightgbm", "optuna", "fairlearn", "threadpoolctl"):
            require(module, "models")
    # The limit reaches only libraries that are loaded, and SciPy brings its own BLAS.
    import scipy.optimize  # noqa: F401
    from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

    with threadpool_limits(1):
        yield


@dataclass(frozen=True)
class FoldRun:
    policies: dict[str, Policy]
    models: FoldModels
    tracks: dict[str, Decisions]
    alternatives: dict[str, Decisions]
    training_gaps: dict[str, float]


def fit_fold(
    dataset: Dataset, fold: Fold, spec: CompareSettings, names: Sequence[str], stage: str = ""
) -> tuple[FoldTrainer, dict[str, Policy]]:
    rows = np.append(fold.train, fold.calibration)
    calibrates = np.arange(len(rows)) >= len(fold.train)
    people = dataset.people.take(rows)
    incumbent, spec = dataset.incumbent, like_for_like(dataset, rows, spec)
    theirs = incumbent.scores[rows] if incumbent and incumbent.is_graded else None
    shop = FoldTrainer(dataset.features, people, calibrates, spec, dataset.roles.age, stage, theirs)
    policies = {}
    for name in names:
        logger.info("%sTraining the %s track", stage, name)
        policies[name] = TRACKS[name].fit(shop)
    return shop, policies


def run_fold(
    dataset: Dataset, fold: Fold, spec: CompareSettings, names: Sequence[str], stage: str
) -> FoldRun:
    shop, policies = fit_fold(dataset, fold, spec, names, stage)
    test = dataset.people.take(fold.test)
    train = dataset.people.take(fold.train[:: 1 + len(fold.train) // _MOST_TRAINING_ROWS_MEASURED])
    x, tracks, alternatives, gaps = shop.encode(test.values), {}, {}, {}
    if incumbent := dataset.incumbent:
        rest, everyone = np.append(fold.train, fold.calibration), dataset.people
        cutoff = cutoff_of(
            incumbent, rest, everyone.good[rest], shop.approval_rate, shop.break_even
        )
        scores = incumbent.scores[fold.test]
        tracks[INCUMBENT] = Decisions(scores if incumbent.is_graded else None, scores >= cutoff)
        gaps[INCUMBENT] = _difference(incumbent.scores[fold.train] >= cutoff, shop.train)
    for name, policy in policies.items():
        gaps[name] = _difference(decide(dataset, policy, train).approved, train)
        own = decide(dataset, policy, test)
        tracks[name] = own if TRACKS[name].graded else Decisions(None, own.approved)
        for label, built in policy.considered.items():
            scores = built.scores(x)
            alternatives[label] = Decisions(scores, scores >= built.threshold)
    descriptions = {name: policy.description for name, policy in policies.items()}
    return FoldRun(
        policies,
        FoldModels(shop.tuned, shop.baseline.threshold, descriptions),
        tracks,
        alternatives,
        gaps,
    )


def _difference(approved: Flags, people: People) -> float:
    return float(np.nan_to_num(widest_gap(approved, people.groups)[1][0]))


def decide(dataset: Dataset, policy: Policy, people: People) -> Decisions:
    """By the same path as a saved model. Someone with no values is not approved, and ranks last."""
    decider = policy.decider
    scores = decider.decide(decider.encoder.renumber(dataset.features, people.values)).scores
    return Decisions(np.nan_to_num(scores), policy.approves(scores, people.cells))
