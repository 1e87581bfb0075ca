"""The ways in which a comparison can be rigged by accident."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import evenhand
from evenhand.mitigation.compare import read
from evenhand.mitigation.experiment import modeling_libraries, run_fold
from evenhand.mitigation.preparing.split import make_folds
from evenhand.mitigation.preparing.sweep import sweep
from evenhand.mitigation.result import CompareResult
from evenhand.mitigation.training import trainer
from evenhand.mitigation.training.search import search
from evenhand.mitigation.training.tracks import TRACKS
from evenhand.scoring.fitting import families
from evenhand.scoring.measures import METRICS
from evenhand.simulation.lending import loans
from evenhand.stored import read_stored


def figures(result):
    return [[getattr(track, key) for key in METRICS] for track in result.tracks]


@pytest.mark.parametrize("track", [name for name, track in TRACKS.items() if track.deployable])
def test_figures_are_of_the_saved_models_predictions_and_not_of_the_labels(
    track, history, roles, compared
):
    tested = history[[letter == "E" for letter in compared.split.folds[0].assignment]]
    model = evenhand.train(history, track=track, **roles)
    scores, good = model.scores(tested), tested["repaid"] == "yes"
    approved = scores >= model.threshold
    audit = evenhand.audit(
        tested.assign(approved=approved), group="group", decision="approved", favorable="true"
    )
    worst = min(audit.tables[0].groups, key=lambda group: group.impact_ratio.value)

    own = compared.track(track)
    assert own.accuracy.value == pytest.approx(metrics.accuracy_score(good, approved))
    assert own.balanced_accuracy.value == pytest.approx(
        metrics.balanced_accuracy_score(good, approved)
    )
    graded = pytest.approx(metrics.roc_auc_score(good, scores))
    assert own.auc.value == (None if track == "constrained" else graded)
    assert (own.impact_ratio, own.parity_difference) == (
        worst.impact_ratio,
        worst.parity_difference,
    )
    assert own.accuracy.value < 0.9
    assert own.impact_ratio.value != compared.recorded.impact_ratio.value
    assert model.card.tracks[-1] == own


def test_no_test_row_reaches_any_fit_threshold_or_choice(history, roles):
    spec = evenhand.Spec(**roles | {"trials": 2, "approval_rate": "historical"})
    dataset = read(history[:400], spec, None)
    people = dataset.people
    (fold,) = make_folds(people, 1, seed=0)

    def everything_fitted(spoiled_rows):
        spoiled = people.take(np.arange(len(people)))
        spoiled.values[spoiled_rows] = [1e7, np.nan, 0, -50]
        spoiled.good[spoiled_rows] ^= True
        spoiled.cells[spoiled_rows] = spoiled.groups[0][spoiled_rows] = 0
        changed = replace(dataset, people=spoiled)
        with modeling_libraries():
            run = run_fold(changed, fold, spec, list(TRACKS), "")
            proxies = sweep(changed, fold.train, 0)
        return (
            [(p.decider, p.cutoffs, p.chosen) for p in run.policies.values()],
            run.models,
            proxies,
        )

    clean = everything_fitted([])
    assert everything_fitted(fold.test) == clean
    assert everything_fitted(fold.train[:3]) != clean


def test_the_search_keeps_the_trial_that_best_ranks_the_good_outcome():
    x = np.random.default_rng(0).normal(size=(400, 2))
    found = search(x, x[:, 0] * x[:, 1] > 0, trials=4, folds=3, seed=0)
    assert {tuned.family for tuned in found} == {"logistic", "boosting", "scorecard", "forest"}
    assert found[0].family in ("boosting", "forest")
    assert found[0].auc > 0.7 > found[-1].auc


@pytest.mark.parametrize(("good", "sign"), [("yes", 1), ("no", -1)])
def test_the_score_rises_with_whichever_outcome_is_named_good(good, sign, history, roles):
    model = evenhand.train(history, **roles | {"good_outcome": good})
    assert sign * np.corrcoef(model.scores(history), history["income"])[0, 1] > 0.5


def test_a_fit_of_the_wrong_class_is_caught(history, roles, monkeypatch):
    fit = families.fit
    monkeypatch.setattr(families, "fit", lambda name, x, good, **rest: fit(name, x, ~good, **rest))
    with pytest.raises(RuntimeError, match="bad outcome"):
        evenhand.train(history, **roles)


def test_weights_are_recomputed_from_the_rows_of_each_fit(history, roles, monkeypatch):
    sizes, weigh = [], trainer.reweighing_weights
    monkeypatch.setattr(
        trainer, "reweighing_weights", lambda g, y: sizes.append(len(y)) or weigh(g, y)
    )
    evenhand.train(history, track="reweighing", **roles)
    assert sizes == [600, 300, 300]


def test_order_names_and_codes_change_nothing(history, roles, compared):
    other = history.sample(frac=1, random_state=1).replace({"A": "Z", "yes": "0", "no": "1"})
    assert figures(evenhand.compare(other, **roles | {"good_outcome": 0})) == figures(compared)


def test_another_seed_gives_another_split(history, roles, compared):
    card = evenhand.train(history, seed=1, **roles).card
    assert card.tracks[0].auc != compared.tracks[0].auc
    assert card.provenance.fingerprint == compared.provenance.fingerprint


def test_with_folds_every_row_is_tested_once(history, roles):
    with_a_blank = history[:301].assign(repaid=[None, *history["repaid"][1:301]])
    result = evenhand.compare(with_a_blank, folds=3, **roles)
    turns = [
        "".join(each) for each in zip(*(f.assignment for f in result.split.folds), strict=True)
    ]
    assert turns[0] == "---"
    assert {each.count("E") for each in turns[1:]} == {1}
    assert (result.tested, result.rows.left_out) == (300, {"outcome is blank": 1})


def test_changes_are_paired(compared):
    baseline, same_scores = compared.track("baseline"), compared.track("group-thresholds")
    assert same_scores.change["auc"].difference == evenhand.Estimate(0, 0, 0)
    assert same_scores.change["impact_ratio"].verdict == "better"
    assert compared.track("constrained").change["auc"].verdict == "not_comparable"
    change = compared.track("reweighing").change["auc"].difference
    assert change.value == pytest.approx(
        compared.track("reweighing").auc.value - baseline.auc.value
    )
    assert change.high - change.low < (baseline.auc.high - baseline.auc.low) / 2


def test_thresholds_follow_a_rate_or_a_cost(history, roles):
    model = evenhand.train(history, approval_rate=0.3, **roles)
    assert (model.scores(history) >= model.threshold).mean() == pytest.approx(0.3, abs=0.03)
    assert evenhand.train(history, cost_ratio=4, **roles).threshold == 0.8


def test_with_a_strong_proxy_an_alternative_matches_the_constraint(roles):
    result = evenhand.compare(pd.DataFrame(loans(20_000)), id="id", **roles)
    constrained = result.track("constrained")
    assert result.track("baseline").impact_ratio.high < 0.8 < constrained.impact_ratio.low
    assert result.track("alternative").impact_ratio.low > 0.8
    assert result.proxies.predictability[0].auc.low > 0.9
    assert next(iter(result.proxies.strongest)) == "district_rating"
    path = sorted(
        (a.impact_ratio.value, a.accuracy.value) for a in result.alternatives if "pen" in a.name
    )
    assert path[-1][0] >= constrained.impact_ratio.value - 0.01
    at_equal_disparity = np.interp(constrained.impact_ratio.value, *zip(*path, strict=True))
    assert at_equal_disparity >= constrained.accuracy.value - 0.005


@pytest.mark.parametrize("suffix", ["html", "md", "xlsx", "csv"])
def test_a_saved_result_reloads_and_renders(suffix, compared, tmp_path):
    compared.save(tmp_path / "r.json")
    loaded = read_stored(tmp_path / "r.json", {"compare": CompareResult}, 1, "")
    assert loaded == compared
    loaded.save(tmp_path / f"r.{suffix}")
    assert suffix == "xlsx" or "group-thresholds" in (tmp_path / f"r.{suffix}").read_text()
