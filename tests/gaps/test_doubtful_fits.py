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
    ],
)
def test_a_question_that_cannot_be_answered(staff, settings, message):
    with pytest.raises(evenhand.EvenhandError, match=message):
        evenhand.gap(staff(50), **settings)
