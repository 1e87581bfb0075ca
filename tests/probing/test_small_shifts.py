"""Shifts that are small beside the scores' spread, and classes that are only 0 and 1."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

EACH = 200


def applicants(seed):
    """Women's gaps are 2 months longer on average. Skill moves scores far more than gaps do."""
    random, female = np.random.default_rng(seed), np.arange(2 * EACH) % 2
    return pd.DataFrame(
        {
            "sex": np.where(female, "Female", "Male"),
            "skill": random.normal(0, 1000, 2 * EACH),
            "gap": random.normal(5 + 2 * female, 1),
        }
    )


def straight(rows):
    return [row["skill"] - row["gap"] for row in rows]


def test_the_interval_of_a_move_is_that_of_the_difference_in_the_column(swap):
    shifts = [swap(applicants(s), straight, move="gap", seed=s).score_shift for s in range(20)]
    assert sum(shift.low <= -2 <= shift.high for shift in shifts) >= 17
    needed = 2 * 1.96 * np.sqrt(2 / EACH)
    assert np.mean([shift.high - shift.low for shift in shifts]) == pytest.approx(needed, rel=0.1)


def test_a_small_shift_in_every_pair_is_not_drowned_by_other_inputs(swap):
    result = swap(applicants(0), lambda rows: [r["skill"] - (r["sex"] == "Female") for r in rows])
    assert -1.02 < result.score_shift.low < -1 < result.score_shift.high < -0.98
    assert result.verdict == "adverse"


def test_a_few_pairs_that_hardly_move_are_not_clear(swap):
    data = applicants(0)[:12].assign(side=[1, 1, -1, -1] * 3)

    def scorer(rows):
        return [r["skill"] + r["side"] * (r["sex"] == "Female") for r in rows]

    assert swap(data, scorer).comparisons[0].verdict == "inconclusive"


@pytest.mark.parametrize("kind", [int, bool])
def test_an_assumed_favorable_class_is_in_the_headline(swap, kind):
    data = applicants(0)
    defaulted = (data.gap > 6).astype(kind)
    model = LogisticRegression().fit(data[["gap"]], defaulted)
    assumed = swap(data, model, move="gap")
    assert f"favorable class is assumed to be {kind(1)}".lower() in assumed.headline.lower()
    assert assumed.findings[0].text.startswith("Warning:")
    for told in ({"favorable": "0"}, {"favorable": "False"}, {"unfavorable": "1"}):
        result = swap(data, model, move="gap", **told)
        assert "assumed" not in result.headline
        assert result.score_shift.value == pytest.approx(-assumed.score_shift.value)
        assert "does worse when sex is Female" in result.findings[0].text
