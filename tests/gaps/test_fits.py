"""Gaps on seeded designs, against statsmodels and against the planted truth."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import evenhand

MODEL = {"group": "sex", "control": ["years", "degree"], "by": "job", "reference": "sex=Male"}
PAY, PROMOTED = {"amount": "salary", "log": True}, {"decision": "promoted", "favorable": "yes"}
TERMS = "woman + years + C(degree) + C(job)"


def coded(frame):
    return frame.assign(woman=1 * (frame.sex == "Female"), y=1 * (frame.promoted == "yes"))


def women(frame, **settings):
    return evenhand.gap(frame, **(MODEL | settings)).table("sex").group("Female")


@pytest.mark.parametrize("seed", range(4))
def test_least_squares_is_statsmodels(staff, seed):
    frame = staff(60 * 3**seed, seed=seed, jobs=2 + 5 * seed)
    weighted = seed % 2
    ours = women(frame, **PAY, weight="w" if weighted else None)
    model = smf.wls(f"np.log(salary) ~ {TERMS}", coded(frame), weights=frame.w**weighted)
    fit = model.fit()
    # HC2, with the leverages of the weighted design.
    pull = np.linalg.pinv(model.wexog)
    room = 1 - (model.wexog * pull.T).sum(axis=1)
    error = np.linalg.norm(pull[model.exog_names.index("woman")] * fit.wresid / room**0.5)
    assert ours.adjusted.value == pytest.approx(fit.params["woman"], rel=1e-7)
    assert ours.standard_error == pytest.approx(
        error if weighted else fit.HC2_se["woman"], rel=1e-5
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_logit_is_statsmodels(staff, seed):
    frame = staff(900, seed=seed, gap=0.1)
    ours, data = women(frame, **PROMOTED), coded(frame)
    fit = smf.logit(f"y ~ {TERMS}", data).fit(cov_type="HC0", disp=False)
    own = data[data.woman == 1]
    effect = fit.get_margeff(at="overall", dummy=True)
    assert np.log(ours.odds_ratio.value) == pytest.approx(fit.params["woman"], rel=1e-6)
    gap = (fit.predict(own) - fit.predict(own.assign(woman=0))).mean()
    assert ours.adjusted.value == pytest.approx(gap, rel=1e-6)
    error = effect.summary_frame().loc["woman", "Std. Err."]
    assert ours.standard_error == pytest.approx(error, rel=0.08)


def test_clusters_give_statsmodels_error(staff):
    frame = staff(400).assign(person=range(400)).sample(2000, replace=True, random_state=0)
    fit = smf.ols(f"np.log(salary) ~ {TERMS}", coded(frame)).fit(
        cov_type="cluster", cov_kwds={"groups": frame.person}
    )
    ours = women(frame, **PAY, cluster="person")
    assert ours.standard_error == pytest.approx(fit.bse["woman"], rel=0.02)


@pytest.mark.parametrize("result", [PAY, PROMOTED], ids=["pay", "promoted"])
def test_a_count_is_that_many_rows(staff, result):
    frame = staff(300).assign(n=np.arange(300) % 4)
    counted = women(frame, **result, count="n")
    repeated = women(frame.loc[frame.index.repeat(frame.n)], **result)
    assert (counted.n, counted.adjusted.low) == pytest.approx((repeated.n, repeated.adjusted.low))


def test_a_gap_in_one_job_is_named(staff):
    frame = staff(2000, gap=0)
    frame.loc[(frame.job == "J3") & (frame.sex == "Female"), "salary"] *= 0.9
    strata = evenhand.gap(frame, **MODEL, **PAY).tables[0].strata
    (adverse,) = (each for each in strata if each.verdict == "adverse")
    assert adverse.stratum == ("J3",)
    assert adverse.adjusted.low < np.log(0.9) < adverse.adjusted.high


def test_medians_and_quarters(staff):
    frame = staff(400)
    pay, own = women(frame, **PAY).pay, frame.sex == "Female"
    assert pay.median_gap == pytest.approx(
        1 - frame.salary[own].median() / frame.salary[~own].median()
    )
    assert pay.quartiles == pytest.approx(
        own.groupby(pd.qcut(frame.salary, 4, labels=False)).mean().tolist()
    )


def test_each_persons_expected_pay_and_the_pairs(staff, run, tmp_path):
    frame = staff(200).assign(badge=lambda frame: "E" + frame.index.astype(str))
    frame.to_csv(tmp_path / "pay.csv", index=False)
    flags = "--group sex --amount salary --control years --control degree --by job --id badge"
    done = run(
        "gap", "pay.csv", *flags.split(), "--matches", 5, "--out", "o.csv", "--out", "o.json"
    )
    assert done.status == 0, done.err
    listed, data = pd.read_csv(tmp_path / "o.csv"), coded(frame)
    fit = smf.ols(f"salary ~ {TERMS}", data).fit()
    assert listed.id.tolist() == frame.badge.tolist()
    assert listed.expected.tolist() == pytest.approx(fit.predict(data.assign(woman=0)).tolist())

    matches = evenhand.load_result(tmp_path / "o.json").tables[0].matches
    assert len({match.comparator.id for match in matches}) == 5
    for match in matches:
        one, other = (frame.set_index("badge").loc[p.id] for p in (match.person, match.comparator))
        assert (one.sex, other.sex, one.job) == ("Female", "Male", other.job)
        assert one.salary < other.salary


def test_probabilities_recover_a_gap_that_labels_would_shrink():
    rng, size = np.random.default_rng(0), 20_000
    chance = rng.beta(0.6, 1.5, size)
    rate = 6 + 0.3 * (rng.random(size) < chance) + rng.normal(0, 0.3, size)
    loans = pd.DataFrame({"p_white": 1 - chance, "p_black": chance, "interest rate": rate})
    settings = {"amount": "interest rate", "probability": ["White=p_white", "Black=p_black"]}
    result = evenhand.gap(loans, lower_is_better=True, **settings)
    (black,) = result.tables[0].compared
    assert black.adjusted.low < 0.3 < black.adjusted.high < 0.33
    assert black.verdict == "adverse"
    assert "basis points higher" in result.headline
    assert list(result.to_frame().columns) == ["row", "actual", "expected", "difference"]
    for command in (evenhand.gap, evenhand.audit):
        with pytest.raises(evenhand.SpecError, match="New York City"):
            command(loans, probability=settings["probability"], standard="ll144")


def test_each_job_has_its_own_regression(staff):
    frame = staff(900, jobs=3)
    for each in evenhand.gap(frame, **MODEL, **PAY).tables[0].strata:
        own = coded(frame[frame.job == each.stratum[0]])
        fit = smf.ols("np.log(salary) ~ woman + years + C(degree)", own).fit(cov_type="HC2")
        assert each.adjusted.value == pytest.approx(fit.params["woman"], rel=1e-6)
        assert each.adjusted.high - each.adjusted.value == pytest.approx(
            2 * fit.bse["woman"], rel=0.1
        )
