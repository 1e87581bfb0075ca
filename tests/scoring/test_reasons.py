"""Reasons for a decline, on models small enough to work by hand."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from evenhand.scoring.decider import Decider
from evenhand.scoring.encoder import Encoder, Feature
from evenhand.scoring.formula import Formula

HOUSING = Feature("housing", "category", ("own", "rent"))


@pytest.fixture
def by_hand(trained):
    def by_hand(features, intercept, weights, means=None, **rest):
        scorer = Formula(intercept, weights, means or (0.0,) * len(weights))
        return replace(trained(), decider=Decider(Encoder(features), (scorer,), 0.5, **rest))

    return by_hand


def numbers(*columns):
    return tuple(Feature(column, "number") for column in columns)


def test_a_columns_terms_are_summed_and_shown_with_the_applicants_own_value(by_hand):
    # In risk, rent adds 0.3, not owning takes away 0.2, and debt adds 0.25.
    model = by_hand((HOUSING, *numbers("debt")), -1, (-0.4, -0.6, -0.25), (0.5, 0.5, 0))
    (made,) = model.decide([{"housing": "rent", "debt": 1}], reasons=True)
    assert [(r.feature, r.value, r.text) for r in made.reasons] == [
        ("debt", 1, "Debt (1)"),
        ("housing", "rent", "Renting your home"),
    ]
    assert [r.contribution for r in made.reasons] == pytest.approx([-0.25, -0.1])


def test_a_favorable_contribution_is_no_reason_however_large(by_hand):
    model = by_hand(numbers("savings", "debt"), -9, (5.0, -1.0))
    (made,) = model.decide([{"savings": 1, "debt": 1}], reasons=True)
    assert (made.decision, [r.feature for r in made.reasons]) == ("declined", ["debt"])


def test_there_are_at_most_four_worst_first_and_none_for_an_approval(by_hand):
    model = by_hand(numbers(*"abcdef"), 1, (-1.0, -6.0, -2.0, -5.0, -3.0, -4.0))
    bad, good = model.decide(
        [dict.fromkeys("abcdef", 1), dict.fromkeys("abcdef", 0.01)], reasons=True
    )
    assert [r.feature for r in bad.reasons] == list("bdfe")
    assert (good.decision, good.reasons) == ("approved", ())


def test_base_plus_contributions_is_the_log_odds(by_hand):
    model = by_hand(numbers("x"), -1, (2.0,))
    (scorer,) = model.decider.scorers
    assert scorer.base + scorer.apply(np.ones((1, 1))).contributions(np.array([0])).sum() == 1
    assert model.decide([{"x": 1}])[0].score == pytest.approx(expit(1))


def test_an_unseen_or_missing_value_is_never_worded_as_a_status(by_hand):
    model = by_hand((HOUSING, *numbers("debt")), -1, (1.0, -0.2, 0.0), (0.5, 0.5, 0))
    boat, blank = model.decide([{"housing": "boat", "debt": 0}, {"debt": 0}], reasons=True)
    assert [r.text for r in boat.reasons + blank.reasons] == [
        "Housing (boat)",
        "Housing (not given)",
    ]


def test_age_never_counts_against_someone_of_62_or_over(by_hand):
    model = by_hand(numbers("age", "debt"), 1, (-0.05, -1.0), age_feature="age")
    young, old, elderly = model.decide(
        [{"age": age, "debt": 1} for age in (18, 61, 62)], reasons=True
    )
    assert old.score < young.score == elderly.score
    assert [r.feature for r in old.reasons] == ["age", "debt"]
    assert [r.feature for r in elderly.reasons] == ["debt"]


def test_age_may_favor_someone_of_62_or_over(by_hand):
    model = by_hand(numbers("age"), -4, (0.05,), age_feature="age")
    assert model.decide([{"age": 80}])[0].score == pytest.approx(0.5)
