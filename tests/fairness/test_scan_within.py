import pandas as pd
import pytest

import evenhand


def scan(cells, **settings):
    """Cells are `(job, school, selected, people)`, and hold as many of each sex."""
    rows = [
        (sex, job, school, hired, count)
        for job, school, x, n in cells
        for sex in ("Male", "Female")
        for hired, count in ((1, x), (0, n - x))
    ]
    frame = pd.DataFrame(rows, columns=["sex", "job", "school", "hired", "n"])
    roles = {"group": "sex", "decision": "hired", "favorable": 1, "count": "n"}
    return evenhand.audit(frame, scan="school", **roles, **settings)


def test_a_gap_that_is_only_job_mix_is_no_finding():
    cells = [("A", "X", 60, 100), ("A", "Y", 240, 400), ("B", "X", 80, 400), ("B", "Y", 20, 100)]
    assert scan(cells).subgroups[0].verdict == "adverse"
    assert scan(cells, by="job").subgroups == ()


def test_a_gap_that_job_mix_hides_is_found():
    cells = [("A", "X", 160, 400), ("A", "Y", 80, 100), ("B", "X", 12, 100), ("B", "Y", 96, 400)]
    assert scan(cells).subgroups == ()
    result = scan(cells, by="job")
    (found,) = result.subgroups
    assert (found.where, found.verdict) == ({"school": "X"}, "adverse")
    assert found.judged_ratio.value == pytest.approx(0.5)
    assert "0.50 times as often as everyone else with the same job" in result.headline


def test_the_scan_judges_the_unfavorable_result_when_asked():
    cells = [("A", "X", 340, 400), ("A", "Y", 588, 600)]
    assert scan(cells).subgroups[0].verdict == "clear"
    (found,) = scan(cells, focus="unfavorable").subgroups
    assert (found.verdict, found.judged_ratio.value) == ("adverse", pytest.approx(7.5))


def test_repeated_rows_make_no_subgroup_when_they_are_clustered():
    """By person, 20 of 50 against 25 of 50, which is well within chance."""
    people = [(s, int(at < x)) for s, x in (("X", 20), ("Y", 25)) for at in range(50)]
    rows = [(who, "MF"[who % 2], *person) for who, person in enumerate(people)] * 20
    frame = pd.DataFrame(rows, columns=["who", "sex", "school", "hired"])
    roles = {"group": "sex", "decision": "hired", "favorable": 1, "scan": "school"}
    assert evenhand.audit(frame, **roles).subgroups
    assert evenhand.audit(frame, cluster="who", **roles).subgroups == ()
