"""Reasons for scorers that can only be asked, against their own formulas."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import evenhand
from evenhand import DataError, SpecError
from evenhand.simulation.lending import loans

PEOPLE = pd.DataFrame(loans(300)).drop(columns=["group", "repaid"])
FACTORS = ["income", "debt_ratio", "housing"]


def points(people):
    return pd.DataFrame(
        {
            "income": np.digitize(people["income"], [45_000, 60_000, 75_000]) * 21.0,
            "debt_ratio": -300 * people["debt_ratio"],
            "housing": people["housing"].map({"own": 30.0, "family": 11.0, "rent": 0.0}),
        }
    )


def scorecard(rows):
    return points(pd.DataFrame(rows)).sum(axis=1) + 650


def knock_outs(rows):
    people = pd.DataFrame(rows)
    return scorecard(rows) * (people["debt_ratio"] < 0.42) * (people["income"] > 50_000)


def given(result):
    return [{r.feature: r.contribution for r in row.reasons} for row in result.predictions]


def below_average(parts, declined):
    worst = [row[row < 0].sort_values() for _, row in (parts - parts.mean()).iterrows()]
    return [own[:4].to_dict() if no else {} for own, no in zip(worst, declined, strict=True)]


def assert_same(found, expected):
    assert [list(own) for own in found] == [list(own) for own in expected]
    assert found == [pytest.approx(own, abs=1e-6) for own in expected]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_scorecards_reasons_are_its_points_below_the_average_of_all_applicants(sign):
    result = evenhand.reasons(
        PEOPLE, scorer=lambda r: sign * scorecard(r), cutoff=sign * 585, lower_is_better=sign < 0
    )
    assert_same(given(result), below_average(points(PEOPLE), scorecard(PEOPLE) < 585))
    assert [row.id for row in result.predictions] == list(PEOPLE["id"])
    assert "exact" in result.method


def test_a_classifiers_reasons_are_in_log_odds_and_at_most_four():
    x = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 7)), columns=list("abcdefg"))
    fitted = LogisticRegression().fit(x, np.where(x.sum(axis=1) > 0, "paid", "default"))
    result = evenhand.reasons(x, scorer=fitted, favorable="paid")
    assert_same(given(result), below_average(x * fitted.coef_[0], fitted.predict(x) == "default"))
    assert result.contribution_unit.startswith("log-odds")


def test_both_of_two_knock_outs_are_named_with_their_shapley_values():
    """Mending either alone changes nothing, so one factor at a time would name neither."""
    result = evenhand.reasons(PEOPLE, scorer=knock_outs, cutoff=500)
    both = PEOPLE[(PEOPLE["debt_ratio"] >= 0.42) & (PEOPLE["income"] <= 50_000)]
    assert len(both) > 5
    for at, person in both[:3].iterrows():
        exact = dict.fromkeys(FACTORS, 0.0)
        for order in permutations(FACTORS):
            means = [knock_outs(PEOPLE.assign(**person[[*order[:n]]])).mean() for n in range(4)]
            for factor, gain in zip(order, np.diff(means), strict=True):
                exact[factor] += gain / 6
        for factor in ("income", "debt_ratio"):
            assert given(result)[at][factor] == pytest.approx(exact[factor], rel=0.25)
    assert not any("district_rating" in own for own in given(result))
    shuffled = evenhand.reasons(PEOPLE[::-1], scorer=knock_outs, cutoff=500)
    assert shuffled.predictions[::-1] == result.predictions


def test_one_applicant_needs_a_population_and_then_has_the_same_reasons():
    at = int(scorecard(PEOPLE).idxmin())
    alone, asked = PEOPLE[at : at + 1], {"scorer": scorecard, "cutoff": 585}
    with pytest.raises(DataError, match="population=FILE"):
        evenhand.reasons(alone, **asked)
    found = given(evenhand.reasons(alone, population=PEOPLE, **asked))
    assert_same(found, below_average(points(PEOPLE), [True] * 300)[at : at + 1])
    declines = evenhand.reasons(PEOPLE[scorecard(PEOPLE) < 585], **asked)
    assert "declined applicants only" in " ".join(declines.warnings)


def test_noise_is_told_and_seldom_becomes_a_reason():
    random = np.random.default_rng(0)
    result = evenhand.reasons(
        PEOPLE, scorer=lambda r: scorecard(r) + random.normal(0, 10, len(r)), cutoff=570
    )
    assert "different scores" in result.warnings[0]
    assert sum("district_rating" in own for own in given(result)) <= 2
    assert sum(map(bool, given(result))) > 0.9 * result.counts["declined"]


def test_wording_blanks_and_failures(tmp_path):
    def scorer(rows):
        return [None if r["housing"] == "family" else (r["income"] or 0) / 1000 for r in rows]

    people = PEOPLE.assign(income=PEOPLE["income"].where(PEOPLE.index > 0), housing="rent")
    people.loc[2, "housing"] = "family"
    people.loc[1, "income"] = 31_000
    wording = {"Income": {"phrase": "a yearly income of ${value}"}}
    result = evenhand.reasons(people, scorer=scorer, cutoff=50, wording=wording, keep="debt_ratio")
    table = result.to_frame()
    assert list(table) == ["id", "score", "decision", "reasons", "debt_ratio"]
    assert list(table["reasons"][:2]) == ["Income (not given)", "A yearly income of $31,000"]
    assert (table["decision"][2], result.rows.left_out) == ("not_assessable", {"no score": 1})
    result.save(tmp_path / "r.json")
    assert evenhand.load_result(tmp_path / "r.json") == result


def test_a_saved_model_gets_the_reasons_of_predict():
    roles = {"outcome": "repaid", "good_outcome": "yes", "group": "group", "id": "id", "trials": 1}
    model = evenhand.train(pd.DataFrame(loans(300)), search_folds=2, **roles)
    expected = model.predict(PEOPLE, reasons=True).predictions
    assert evenhand.reasons(PEOPLE, scorer=model).predictions == expected
    stricter = evenhand.reasons(PEOPLE, scorer=model, cutoff=0.8)
    assert stricter.counts["approved"] == sum(row.score >= 0.8 for row in expected)


def test_age_needs_declaring_and_is_never_a_reason_from_62():
    people = PEOPLE.assign(age=np.arange(300) % 60 + 20)
    asked = {"scorer": lambda rows: [-row["age"] for row in rows], "cutoff": -55}
    with pytest.raises(DataError, match="age_feature=COL"):
        evenhand.reasons(people, **asked)
    result = evenhand.reasons(people, domain="credit", age_feature="age", **asked)
    assert ["age" in own for own in given(result)] == list(people["age"].between(56, 61))
    assert "Age counted against 90 declined applicants of 62 or over" in result.warnings[0]


def test_a_protected_column_never_reaches_the_scorer():
    def scorer(rows):
        assert set(rows[0]) == {*FACTORS, "district_rating"}
        return scorecard(rows)

    people = PEOPLE.assign(q7=np.where(PEOPLE.index % 2, "Male", "Female"))
    with pytest.raises(DataError, match=r"protected columns.*'q7'"):
        evenhand.reasons(people, scorer=scorer, cutoff=585)
    with pytest.raises(SpecError, match="reads 'q7'"):
        evenhand.reasons(people, scorer=scorer, cutoff=585, feature=["income", "q7"])
    assert evenhand.reasons(people, scorer=scorer, cutoff=585, keep="q7").rows.used == 300


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"cutoff": 1}, "scorer="),
        ({"scorer": scorecard}, "cutoff=X"),
        ({"scorer": lambda rows: rows[0]["wage"], "cutoff": 1}, "KeyError: 'wage'"),
    ],
)
def test_what_is_missing_is_named(asked, message):
    with pytest.raises((SpecError, DataError), match=message):
        evenhand.reasons(PEOPLE, **asked)
