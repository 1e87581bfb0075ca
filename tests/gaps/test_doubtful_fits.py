"""Whatever makes a fit less than it seems is said, with a count."""

import numpy as np
import pytest

import evenhand

PAY = {"group": "sex", "amount": "salary", "log": True}


def said(result):
    return " ".join(finding.text for finding in result.findings)


def test_a_control_that_repeats_another_changes_nothing(staff):
    frame = staff().eval("months = 12 * years")
    plain, both = (evenhand.gap(frame, control=c, **PAY) for c in ("years", ["years", "months"]))
    assert "months follows exactly from years" in said(both)
    assert both.tables[0].compared[0].adjusted == plain.tables[0].compared[0].adjusted


@pytest.mark.parametrize("role", ["control", "by"])
def test_groups_that_do_not_overlap_get_no_figure(staff, role):
    frame = staff().assign(site=lambda frame: np.where(frame.sex == "Male", "North", "South"))
    result = evenhand.gap(frame, **PAY, **{role: "site"})
    (group,) = result.tables[0].compared
    assert (group.verdict, group.adjusted.value) == ("not_assessable", None)
    assert "does not overlap" in result.headline


def test_a_control_that_nearly_tells_the_group(staff):
    frame = staff().assign(leave=lambda f: (f.sex == "Female") ^ (f.index % 25 == 0))
    assert "leave nearly tells" in said(evenhand.gap(frame, control="leave", **PAY))


def test_unusable_rows_and_lone_people_are_counted(staff):
    frame = staff().astype({"years": object})
    frame.loc[:2, "salary"] = [0, -5, 0]
    frame.loc[3:6, "years"] = [None, "n/a", "", "ten"]
    frame.loc[7:8, "degree"] = None
    frame.loc[9, "job"] = "Chief"
    result = evenhand.gap(frame, control=["years", "degree"], by="job", **PAY)
    assert result.people == 591
    for told in ("has no logarithm: 3", "years is blank or not a number: 4", "degree is blank: 2"):
        assert told in said(result)
    assert "1 person had nobody else with the same job" in said(result)


def test_one_outlier_is_pointed_out(staff):
    frame = staff()
    frame.loc[0, "salary"] *= 1000
    assert "A few people drive" in said(evenhand.gap(frame, group="sex", amount="salary"))
    assert "A few people drive" not in said(evenhand.gap(staff(), group="sex", amount="salary"))


def test_separation_leaves_the_gap_among_the_rest(staff):
    frame = staff(1500, gap=0.1).assign(warned=lambda frame: frame.index < 100)
    frame.loc[frame.warned, "promoted"] = "no"
    roles = {"group": "sex", "decision": "promoted", "favorable": "yes"}
    result = evenhand.gap(frame, control=["years", "warned"], **roles)
    rest = evenhand.gap(frame[~frame.warned], control="years", **roles)
    ours, theirs = (each.tables[0].group("Female") for each in (result, rest))
    assert ours.excess.value == pytest.approx(theirs.excess.value, rel=1e-3)
    assert f"For {(frame.warned & (frame.sex == 'Female')).sum()} people" in said(result)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"group": "sex"}, "Say what to compare"),
        ({"amount": "salary"}, "Say whom to compare"),
        ({**PAY, "control": "salary"}, "named twice"),
        ({**PAY, "amount": "degree"}, "degree"),
        ({**PAY, "weight": "w=2"}, "names one column"),
        ({**PAY, "tolerance": 5}, "0.05 for 5%"),
    ],
)
def test_a_question_that_cannot_be_answered(staff, settings, message):
    with pytest.raises(evenhand.EvenhandError, match=message):
        evenhand.gap(staff(50), **settings)


@pytest.mark.parametrize("result", [{"amount": "pay"}, {"decision": "ok", "favorable": "True"}])
@pytest.mark.parametrize("cluster", [None, "id"])
def test_a_control_that_counts_more_in_one_job_makes_no_gap(staff, result, cluster):
    frame, rng = staff(3000, jobs=2), np.random.default_rng(1)
    merit = (frame.years - 7) * np.where(frame.job == "J0", 0.6, 0.05)
    frame = frame.assign(pay=50 + merit + rng.normal(size=3000), id=range(3000))
    frame["ok"] = rng.logistic(size=3000) < merit
    found = evenhand.gap(frame, group="sex", by="job", control="years", cluster=cluster, **result)
    assert [each.p_adjusted > 0.05 for each in found.tables[0].strata] == [True, True]


@pytest.mark.parametrize("cluster", [None, "id"])
def test_gaps_that_cancel_between_jobs_are_both_found(staff, cluster):
    frame = staff(1000, gap=0, jobs=2).assign(id=range(1000))
    frame["salary"] *= np.where(frame.sex == "Male", 1, np.where(frame.job == "J0", 0.9, 1.1))
    result = evenhand.gap(frame, by="job", control=["years", "degree"], cluster=cluster, **PAY)
    behind = {(*s.stratum, *s.group) for s in result.tables[0].strata if s.verdict == "adverse"}
    assert behind == {("J0", "Female"), ("J1", "Male")}


def test_a_wild_value_of_a_control_comes_before_the_verdict(staff):
    frame = staff()
    assert not evenhand.gap(frame, control="years", **PAY).cautions
    frame.loc[0, "years"] = 9999
    assert "has the value 9,999" in evenhand.gap(frame, control="years", **PAY).findings[0].text


def test_those_with_no_bonus_count_in_the_means(staff):
    frame = staff()
    frame.loc[(frame.sex == "Female") & (frame.index % 2 == 0), "salary"] = 0
    result, means = evenhand.gap(frame, **PAY), frame.groupby("sex").salary.mean()
    women = result.tables[0].group("Female")
    assert women.pay.mean_gap == pytest.approx(1 - means.Female / means.Male)
    assert "could not be used" in result.cautions[0]


def test_blanks_can_be_kept_as_a_category(staff):
    frame = staff().replace({"degree": {"School": "N/A"}})
    assert evenhand.gap(frame, control="degree:each", **PAY).people == 600


@pytest.mark.parametrize(
    ("column", "written", "told"),
    [
        ("rate_spread", "{:.3f}", "15 basis points"),
        ("interest rate", "{:.3%}", "1,500 basis points"),
        ("Rate", "${:.2f}", "paid $0.15"),
    ],
)
def test_the_readers_unit(staff, column, written, told):
    frame = staff(100)
    frame[column] = (0.05 + 0.15 * (frame.sex == "Female")).map(written.format)
    assert told in evenhand.gap(frame, group="sex", amount=column).headline


def test_hourly_rates_among_salaries_come_before_the_verdict(staff):
    frame = staff()
    frame.loc[:29, "salary"] = 31.5
    assert "For 30 people, salary is under a hundredth" in evenhand.gap(frame, **PAY).cautions[-1]
