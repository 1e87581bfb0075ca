"""Every family, against the libraries that can compute the same thing."""

import lightgbm
import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from evenhand.scoring.fitting.families import FAMILIES, fit
from evenhand.scoring.fitting.sample import Penalty

RANDOM = np.random.default_rng(0)
GROUP = (RANDOM.random(800) < 0.4).astype(np.intp)
X = np.column_stack([RANDOM.normal(size=(800, 3)), RANDOM.random(800) < 0.3])
X[:, 1] -= 2 * GROUP
GOOD = RANDOM.random(800) < expit(1 + 1.5 * X[:, 0] + X[:, 1] - X[:, 0] * X[:, 3])
EVERYONE = np.arange(800)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_saved_form_scores_as_the_fit_did_and_its_parts_add_up(family):
    fitted = fit(family, X, GOOD)
    scorer = fitted.export()
    applied = scorer.apply(X)
    assert scorer.is_sound(4)
    assert roc_auc_score(GOOD, applied.margins) > 0.8
    assert applied.margins == pytest.approx(fitted.margins(X), abs=1e-8)
    total = scorer.base + applied.contributions(EVERYONE).sum(axis=1)
    assert total == pytest.approx(applied.margins, abs=1e-4)
    assert scorer.base == pytest.approx(applied.margins.mean(), abs=0.1)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_row_alone_scores_exactly_as_in_a_batch(family):
    scorer = fit(family, X, GOOD).export()
    assert [scorer.margins(row[None])[0] for row in X[:40]] == scorer.margins(X)[:40].tolist()


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("x", "good"), [(X * 0, GOOD), (X, GOOD | True)])
def test_nothing_to_learn_gives_everyone_one_score(family, x, good):
    assert np.ptp(fit(family, x, good).export().margins(X)) == 0


@pytest.mark.parametrize(("family", "trees_averaged"), [("boosting", 1), ("forest", 60)])
def test_contributions_are_lightgbms(family, trees_averaged, monkeypatch):
    boosters, train = [], lightgbm.train
    monkeypatch.setattr(
        lightgbm, "train", lambda *a, **k: boosters.append(train(*a, **k)) or boosters[-1]
    )
    ours = fit(family, X, GOOD).export().apply(X).contributions(EVERYONE[:50])
    theirs = boosters[0].predict(X[:50], pred_contrib=True)[:, :-1] / trees_averaged
    assert ours == pytest.approx(theirs, abs=1e-5)


def test_weighted_logistic_regression_is_scikit_learns():
    weights = np.random.default_rng(1).uniform(0.2, 2, 800)
    ours = fit("logistic", X, GOOD, settings={"ridge": 4.0}, weights=weights).export()
    theirs = LogisticRegression(C=1 / 4, tol=1e-10).fit(X, GOOD, weights)
    assert ours.weights == pytest.approx(theirs.coef_[0], abs=2e-3)
    assert ours.intercept == pytest.approx(theirs.intercept_[0], abs=2e-3)


@pytest.mark.parametrize("family", [name for name, f in FAMILIES.items() if not f.penalized_as])
def test_a_stronger_penalty_leaves_a_smaller_gap(family):
    gaps = []
    for strength in (0, 3, 200):
        approved = fit(family, X, GOOD, penalty=Penalty(strength, (GROUP,))).margins(X) >= 0
        gaps.append(abs(approved[GROUP == 0].mean() - approved[GROUP == 1].mean()))
    assert gaps[0] > gaps[1] > gaps[2]
    assert gaps[0] > 0.3
    assert gaps[2] < 0.06
