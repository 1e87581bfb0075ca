"""Tuning the baseline: an Optuna search over the model families, by cross-validated AUC."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from evenhand.scoring.fitting import families
from evenhand.scoring.fitting.families import FAMILIES, SEARCHED
from evenhand.stats.intervals import Floats
from evenhand.stats.resampling import deal, plain_auc

if TYPE_CHECKING:
    from optuna import Trial

logger = logging.getLogger(__name__)

MOST_ROWS = 10_000


@dataclass(frozen=True, slots=True)
class Tuned:
    """A family's best trial."""

    family: str
    settings: Mapping[str, float]
    auc: float


def search(
    x: Floats,
    good: NDArray[np.bool_],
    *,
    trials: int,
    folds: int,
    seed: int,
    among: Sequence[str] = SEARCHED,
    owners: NDArray[np.intp] | None = None,
    stage: str = "",
) -> tuple[Tuned, ...]:
    """The best of each family that finished a trial, best first."""
    import optuna

    random = np.random.default_rng(seed)
    rows = np.flatnonzero(deal(good.astype(np.intp), -(-len(x) // MOST_ROWS), random) == 0)
    x, good = x[rows], good[rows]
    folds = max(2, min(folds, int(good.sum()), int((~good).sum())))
    hands = deal(good.astype(np.intp), folds, random)
    parts = [(x[~h], good[~h], x[h], good[h]) for h in (hands == f for f in range(folds))]
    finished: list[Tuned] = []

    def objective(trial: "Trial") -> float:
        logger.info("%sTuning the baseline, trial %d of %d", stage, trial.number + 1, trials)
        family = trial.suggest_categorical("family", list(among))
        settings, aucs = _suggest(trial, family), []
        for step, (x_fit, good_fit, x_held, good_held) in enumerate(parts):
            fitted = families.fit(
                family, x_fit, good_fit, settings=settings, seed=seed, owners=owners
            )
            aucs.append(np.nan_to_num(plain_auc(fitted.margins(x_held), good_held), nan=0.5))
            trial.report(float(np.mean(aucs)), step)
            if step + 1 < folds and trial.should_prune():
                raise optuna.TrialPruned
        finished.append(Tuned(family, settings, float(np.mean(aucs))))
        return finished[-1].auc

    with _quiet_optuna():
        study = optuna.create_study(
            direction="maximize",
            sampler=optuna.samplers.TPESampler(seed=seed % 2**32, multivariate=False),
            pruner=optuna.pruners.MedianPruner(n_startup_trials=len(among), n_warmup_steps=1),
        )
        # Every family is tried in full at its usual settings, so a short search is still sound.
        for name in among:
            usual = {f"{name}.{key}": value for key, value in FAMILIES[name].usual.items()}
            study.enqueue_trial({"family": name, **usual})
        study.optimize(objective, n_trials=trials)
    best: dict[str, Tuned] = {}
    for tuned in sorted(finished, key=lambda tuned: -tuned.auc):
        best.setdefault(tuned.family, tuned)
    return tuple(best.values())


def _suggest(trial: "Trial", family: str) -> dict[str, float]:
    return {
        key: trial.suggest_int(f"{family}.{key}", int(allowed.low), int(allowed.high), log=True)
        if isinstance(allowed.usual, int)
        else trial.suggest_float(f"{family}.{key}", allowed.low, allowed.high, log=True)
        for key, allowed in FAMILIES[family].ranges.items()
    }


@contextmanager
def _quiet_optuna() -> Iterator[None]:
    import optuna

    before = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(before)
