"""Pass marks, against published figures, an audit, pandas and statsmodels."""

import json

import duckdb
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.metrics import roc_auc_score
from typer.testing import CliRunner

import evenhand
from evenhand.cli import build_app

ROLES = {"score": "score", "group": "sex"}


def applicants(seed=0, n=600):
    """Women score 6 lower, and at the same score perform 0.5 better."""
    rng = np.random.default_rng(seed)
    female = rng.random(n) < 0.35
    score = np.round(rng.normal(70 - 6 * female, 10))
    rating = 0.05 * score + 0.5 * female + rng.normal(0, 0.5 + female, n)
    return pd.DataFrame(
        {
            "sex": np.where(female, "Female", "Male"),
            "female": female.astype(int),
            "job": rng.choice(["Cook", "Clerk"], n),
            "team": rng.integers(0, 40, n),
            "score": score,
            "rating": rating,
            "stayed": (rating > 3.5).astype(int),
        }
    )


def test_ricci(public_data):
    path, marks = public_data / "ricci" / "Ricci.csv", [60, 65, 70, 75, 80]
    roles = {"score": "Combine", "group": "Race", "at": marks, "reference": {"Race": "W"}}
    result = evenhand.cutoffs(path, **roles)
    black, white = ([c.table("Race").group(race) for c in result.cutoffs] for race in "BW")
    assert [g.selected for g in black] == [18, 12, 9, 3, 0]
    assert [g.selected for g in white] == [62, 56, 41, 27, 15]
    ratios = [g.impact_ratio.value for g in black]
    assert ratios == pytest.approx([0.7312, 0.5397, 0.5528, 0.2798, 0], abs=5e-5)
    assert result.headline.startswith("No mark tried reaches four-fifths")

    result = evenhand.cutoffs(path, where={"Position": "Lieutenant"}, **roles)
    ratios = [c.table("Race").group("B").impact_ratio.value for c in result.cutoffs]
    assert ratios == pytest.approx([0.7742, 0.5325, 0.5432, 0.4526, 0], abs=5e-5)


@pytest.mark.parametrize(
    ("score", "shift", "error", "slope", "correlations"),
    [
        ("sat_m", 0.31322, 0.04429, -0.000924, [0.4488, 0.4081]),
        ("sat_sum", 0.27378, 0.04174, 0.001598, [0.4810, 0.4934]),
    ],
)
def test_sat(public_data, score, shift, error, slope, correlations):
    path = public_data / "sat-gpa" / "satgpa.csv"
    found = evenhand.cutoffs(path, score=score, group="sex", performance="fy_gpa", at=60).prediction
    men, women = found.tables[0].groups
    gap = women.intercept_difference
    assert gap.value == pytest.approx(shift, abs=5e-6)
    assert (gap.high - gap.value) / stats.t.ppf(0.975, 482) == pytest.approx(error, abs=5e-6)
    assert women.slope_difference.value == pytest.approx(slope, abs=5e-7)
    assert [men.validity.value, women.validity.value] == pytest.approx(correlations, abs=5e-5)
    assert women.predicted == "under"
    if score == "sat_sum":
        assert found.validity.value == pytest.approx(0.4603, abs=5e-5)
        residuals = [men.residual.value, women.residual.value]
        assert residuals == pytest.approx([-0.1286, 0.1371], abs=5e-5)


@pytest.mark.parametrize(
    "settings",
    [{}, {"lower_is_better": True}, {"by": "job"}, {"cluster": "team"}, {"count": "team"}],
)
def test_each_mark_is_judged_as_an_audit_judges_it(settings):
    data = applicants()
    result = evenhand.cutoffs(data, at=[75, 62], **ROLES, **settings)
    assert [each.cutoff for each in result.cutoffs] == [62, 75]
    for each in result.cutoffs:
        audited = evenhand.audit(data, cutoff=each.cutoff, **ROLES, **settings).table("sex")
        assert each.table("sex").reference == audited.reference
        for ours, theirs in zip(each.table("sex").groups, audited.groups, strict=True):
            assert (ours.n, ours.selected, ours.verdict) == (
                theirs.n,
                theirs.selected,
                theirs.verdict,
            )
            ratio, wanted = ours.judged.impact_ratio, theirs.judged.impact_ratio
            assert (ratio.low, ratio.high) == pytest.approx((wanted.low, wanted.high))


@pytest.mark.parametrize("seed", range(3))
def test_performance_agrees_with_statsmodels_far_from_zero_and_with_counts(seed):
    data = applicants(seed)
    data = data.assign(rating=data.rating.where(data.team > 3), copies=1 + data.team % 3)
    rows = data.loc[data.index.repeat(data.copies)].dropna().reset_index()
    moved = data.assign(score=data.score + 1e6, rating=data.rating + 1e5)
    result = evenhand.cutoffs(moved, performance="rating", count="copies", at=1e6 + 70, **ROLES)
    women = result.prediction.tables[0].group("Female")
    t = stats.t.ppf(0.975, rows.female.sum() - 2)
    for found, formula, term in (
        (women.intercept_difference, "rating ~ score + female", "female"),
        (women.slope_difference, "rating ~ score * female", "score:female"),
    ):
        fit = smf.ols(formula, rows).fit(cov_type="HC1")
        wanted = (fit.params[term], fit.params[term] + t * fit.bse[term])
        assert (found.value, found.high) == pytest.approx(wanted, rel=1e-6)
    r, validity = stats.pearsonr(rows.score, rows.rating), result.prediction.validity
    assert (validity.low, validity.high) == pytest.approx(tuple(r.confidence_interval()))
    passing, cost = rows.rating[rows.score >= 70], result.cutoffs[0].performance
    limits = stats.ttest_1samp(passing, 0).confidence_interval()
    assert (cost.low - 1e5, cost.high - 1e5) == pytest.approx(tuple(limits), abs=1e-3)


def test_an_outcome_agrees_with_statsmodels_and_scikit_learn():
    data = applicants()
    result = evenhand.cutoffs(data, outcome="stayed", good_outcome=1, at=70, **ROLES)
    assert result.prediction.validity.value == pytest.approx(roc_auc_score(data.stayed, data.score))
    assert result.at(70).performance.value == pytest.approx(data.stayed[data.score >= 70].mean())
    women, own = result.prediction.tables[0].group("Female"), data[data.female == 1]
    assert women.validity.value == pytest.approx(roc_auc_score(own.stayed, own.score))
    tilted = smf.logit("stayed ~ score * female", data).fit(disp=0, cov_type="HC0")
    slope, error = women.slope_difference, tilted.bse["score:female"] * (600 / 596) ** 0.5
    assert slope.value == pytest.approx(tilted.params["score:female"])
    assert slope.high - slope.value == pytest.approx(error * stats.t.ppf(0.975, len(own) - 2))
    shifted = smf.logit("stayed ~ score + female", data).fit(disp=0)
    gap = (shifted.predict(own) - shifted.predict(own.assign(female=0))).mean()
    assert women.intercept_difference.value == pytest.approx(gap)


@pytest.mark.parametrize("sign", [1, -1])
def test_nothing_is_claimed_for_marks_that_only_the_unselected_reach(sign):
    data = applicants()
    data = data.assign(rating=data.rating.where(data.score >= 70), score=sign * data.score)
    result = evenhand.cutoffs(
        data,
        performance="rating",
        at=[60 * sign],
        cutoff=70 * sign,
        lower_is_better=sign < 0,
        **ROLES,
    )
    assert result.at(60 * sign).performance.value is None
    assert result.at(60 * sign).more_passed == (sign * data.score).between(60, 69).sum()
    assert result.at(70 * sign).performance.value == pytest.approx(data.rating.mean())
    assert result.prediction.validity.value > 0
    assert any(f.text.startswith(f"Only {data.rating.count()} of 600") for f in result.findings)


def test_marks_that_reach_four_fifths_say_what_that_rests_on():
    counts = {"Male": [10, 290, 200, 500], "Female": [30, 330, 390, 250]}
    rows = [(sex, at + 1, n) for sex, each in counts.items() for at, n in enumerate(each)]
    data = pd.DataFrame(rows, columns=["sex", "score", "people"])
    result = evenhand.cutoffs(data, count="people", **ROLES)
    assert [c.four_fifths for c in result.cutoffs] == ["clear", "clear", "clear", "missed"]
    assert [c.more_passed for c in result.cutoffs] == [40, 620, 590, None]
    assert any("only because nearly everyone passes (98.0%)" in f.text for f in result.findings)

    few = evenhand.cutoffs(data.assign(people=data.people // 10), count="people", **ROLES)
    assert few.at(3).four_fifths == "estimate_only"
    assert "is 3, on the estimate alone" in few.headline
    assert len(few.headline.split()) <= 40


def test_default_marks_are_round_whatever_the_outliers():
    data = applicants()
    data.loc[0, "score"] = 99999
    low, high = data.score.quantile([0.05, 0.95])
    marks = [each.cutoff for each in evenhand.cutoffs(data, **ROLES).cutoffs]
    assert marks == [mark for mark in range(0, 100, 5) if low <= mark <= high]


def test_clusters_withhold_the_intervals_of_prediction():
    result = evenhand.cutoffs(applicants(), performance="rating", cluster="team", at=70, **ROLES)
    women = result.prediction.tables[0].group("Female")
    assert (women.intercept_difference.low, women.predicted) == (None, "not_assessable")
    assert result.at(70).performance.low is None


def test_repeats_are_cautioned_about_first_and_can_be_removed():
    once = applicants().assign(candidate_id=range(1000, 1600))
    twice = pd.concat([once, once])
    result = evenhand.cutoffs(twice, at=70, **ROLES)
    assert "--one-per" in result.findings[0].text
    assert "may mislead" in result.headline
    result = evenhand.cutoffs(twice, at=70, one_per="candidate_id", performance="rating", **ROLES)
    assert result.prediction.n == result.people == 600


def test_a_relation_and_the_command_agree_and_every_format_is_written(tmp_path):
    path = tmp_path / "scores.csv"
    applicants().to_csv(path, index=False)
    flags = ["--score", "score", "--group", "sex", "--group", "job", "--performance", "rating"]
    for kind in ("json", "html", "csv", "xlsx", "md"):
        flags += ["--out", str(tmp_path / f"out.{kind}")]
    run = CliRunner().invoke(build_app(), ["cutoffs", str(path), *flags, "--at", "70", "--json"])
    assert run.exit_code == 0, run.output
    result = evenhand.cutoffs(
        duckdb.read_csv(str(path)), score="score", group=["sex", "job"], performance="rating", at=70
    )
    assert json.loads(run.stdout)["cutoffs"] == result.to_dict()["cutoffs"]
    assert evenhand.load_result(tmp_path / "out.json").prediction == result.prediction
    assert len(pd.read_csv(tmp_path / "out.csv")) == 8


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"score": None}, "Name the column that a pass mark"),
        ({"group": None}, "at least one column of groups"),
        ({"score": "job"}, "holds no numbers"),
        ({"score": "job", "at": 3}, "holds no numbers"),
        ({"performance": "job"}, "holds no numbers"),
        ({"performance": "score"}, "named twice"),
        ({"performance": "rating", "outcome": "stayed"}, "not both"),
        ({"at": "high"}, "cannot be"),
        ({"at": float("nan")}, "cannot be"),
    ],
)
def test_bad_input(settings, said):
    with pytest.raises(evenhand.EvenhandError, match=said):
        evenhand.cutoffs(applicants(n=50), **ROLES | settings)


@pytest.mark.parametrize("change", [{"score": 5}, {"rating": 1}, {"sex": "Male"}])
def test_a_column_that_never_varies_gives_reasons_and_no_figure(change):
    result = evenhand.cutoffs(applicants(n=80).assign(**change), performance="rating", **ROLES)
    assert all(g.predicted not in ("over", "under") for g in result.prediction.tables[0].groups)
    assert "nan" not in str(result).split()
