"""The search goes from the baseline to parity, and any point on the way can be saved."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import evenhand
from evenhand.mitigation import measuring
from evenhand.mitigation.answers import on_four_fifths
from evenhand.mitigation.compare import read, run
from evenhand.mitigation.experiment import modeling_libraries
from evenhand.scoring.decider import chance
from evenhand.simulation.lending import incomes

SPEC = evenhand.Spec(
    outcome="high", good_outcome="yes", group="group", family="boosting", trials=1, search_folds=2
)


@pytest.fixture(scope="module")
def searched():
    with modeling_libraries():
        dataset = read(pd.DataFrame(incomes(10_000)), SPEC, None)
        return dataset, *run(dataset, SPEC, ["baseline", "alternative"])


def test_the_steps_reach_parity_where_fixed_penalties_stop_short(searched):
    ratios = {each.name: each.impact_ratio.value for each in searched[1].alternatives}
    assert max(ratio for name, ratio in ratios.items() if "penalty" in name) < 0.8
    assert max(ratio for name, ratio in ratios.items() if "step" in name) > 0.9
    assert np.diff(sorted(ratios.values())).max() < 0.2


def test_the_cost_of_four_fifths_is_told_even_over_the_limit(searched):
    result = searched[1]
    best = max(each.auc for each in result.alternatives if each.impact_ratio.value >= 0.8)
    cost = result.track("baseline").auc.value - best
    told = f"four-fifths would cost {cost:.3f} of AUC, which is over the limit of 0.02"
    assert any(told in finding.text for finding in result.findings)
    short = replace(result.four_fifths, impact_ratio=evenhand.Estimate(0.7, 0.6, 0.8))
    (finding,) = on_four_fifths(replace(result, four_fifths=short))
    assert finding.text.startswith("No model reached four-fifths")


def test_blended_and_extended_trees_score_the_same_once_saved(searched):
    dataset, _, (fold,) = searched
    policy = fold.policies["alternative"]
    encoder = policy.decider.encoder
    x = encoder.encode(encoder.renumber(dataset.features, dataset.people.values[:100]))
    for name in ("step 1", "step 10"):
        built = policy.considered[name]
        formula = built.fitted.export().rescaled(built.slope, built.offset)
        assert formula.is_sound(x.shape[1])
        assert chance(formula.margins(x)) == pytest.approx(built.scores(x))


def test_train_saves_the_very_point_that_compare_lists(history, roles, compared):
    point = next(each for each in compared.alternatives if each.name == "step 3")
    model = evenhand.train(history, alternative="Step 3", **roles)
    tested = history[[letter == "E" for letter in compared.split.folds[0].assignment]]
    assert roc_auc_score(tested["repaid"] == "yes", model.scores(tested)) == pytest.approx(
        point.auc
    )
    assert (model.track, model.card.tracks[-1].impact_ratio) == ("alternative", point.impact_ratio)


def test_an_unknown_point_is_refused_before_any_reading(roles):
    with pytest.raises(evenhand.SpecError, match="'step 10'"):
        evenhand.train("absent.csv", alternative="step 11", **roles)


def test_picking_the_best_of_twenty_widens_the_interval_by_bonferronis_rule():
    resampled = np.append(0, np.random.default_rng(0).normal(size=100_000))
    widened = measuring.change(resampled, np.zeros(1), among=20).difference
    # The normal quantile of 1 - 0.025 / 20.
    assert (widened.low, widened.high) == pytest.approx((-3.023, 3.023), abs=0.05)
