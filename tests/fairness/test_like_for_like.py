import numpy as np
import pandas as pd
import pytest

import evenhand

ROLES = {"group": "g", "decision": "d", "favorable": 1}


def audit_jobs(jobs, **settings):
    """Each job is (A selected, A's size, B selected, B's size)."""
    rows = [
        (f"job {at}", name, decision, people)
        for at, (x1, n1, x2, n2) in enumerate(jobs)
        for name, x, n in (("A", x1, n1), ("B", x2, n2))
        for decision, people in ((1, x), (0, n - x))
    ]
    frame = pd.DataFrame(rows, columns=["job", "g", "d", "n"])
    return evenhand.audit(frame, **ROLES, count="n", by="job", **settings)


def texts(result):
    return " ".join(finding.text for finding in result.findings)


@pytest.mark.parametrize(
    ("jobs", "ratios", "test", "sameness"),
    [
        ([(10, 50, 20, 50), (15, 60, 30, 80)], (0.5909, 0.5938, 0.4737),
         (6.7179, 0.009545), (0.4413, 0.5065)),
        ([(20, 100, 4, 20), (12, 20, 60, 100)], (0.5, 1, 1), (0, 1), (0, 1)),
        ([(10, 50, 30, 50), (30, 50, 10, 50)], (1, 1, 1), (0, 1), (33.333, 7.76e-9)),
    ],
)  # fmt: skip
def test_worked_strata(jobs, ratios, test, sameness):
    group = audit_jobs(jobs, reference="g=B").tables[0].group("A")
    found, same = group.adjusted, group.adjusted.breslow_day
    figures = (group.impact_ratio.value, found.impact_ratio.value, found.odds_ratio)
    assert figures == pytest.approx(ratios, abs=6e-5)
    assert (found.chi_square, found.p_value) == pytest.approx(test, rel=1e-4, abs=1e-9)
    assert (same.statistic, same.p_value) == pytest.approx(sameness, rel=1e-3, abs=1e-12)


def test_berkeley(public_data):
    result = evenhand.audit(
        public_data / "berkeley-admissions" / "UCBAdmissions.csv",
        group="Gender",
        decision="Admit",
        favorable="Admitted",
        count="Freq",
        by="Dept",
        reference="Gender=Male",
    )
    women = result.tables[0].group("Female")
    ratio, same = women.adjusted.impact_ratio, women.adjusted.breslow_day
    assert women.impact_ratio.value == pytest.approx(0.6818, abs=5e-5)
    assert (ratio.value, ratio.low, ratio.high) == pytest.approx((1.0583, 0.9704, 1.1541), abs=5e-5)
    assert 1 / women.adjusted.odds_ratio == pytest.approx(0.9046968)
    assert women.adjusted.chi_square == pytest.approx(1.5246, abs=5e-5)
    assert (round(same.statistic, 2), round(same.p_value, 4)) == (18.83, 0.0021)
    assert (women.adjusted.raw_verdict, women.verdict) == ("adverse", "clear")
    assert "removes the gap" in texts(result)


def test_the_reference_is_whoever_leads_within_jobs():
    result = audit_jobs([(80, 100, 450, 900), (180, 900, 10, 100)])
    table = result.tables[0]
    assert table.reference == ("A",)
    assert table.group("B").impact_ratio.value > 1
    assert table.group("B").verdict == "adverse"
    assert "reverses the gap" in texts(result)


def test_opposite_gaps_do_not_cancel():
    result = audit_jobs([(100, 500, 300, 500), (300, 500, 100, 500)])
    table = result.tables[0]
    assert [group.adjusted.impact_ratio.value for group in table.groups] == [1, 1]
    adverse = {
        (stratum.stratum, group.group)
        for stratum in table.strata.listed
        for group in stratum.groups
        if group.verdict == "adverse"
    }
    assert adverse == {(("job 0",), ("A",)), (("job 1",), ("B",))}
    assert result.fails("adverse")
    assert "job is job 0" in result.headline


def test_people_with_nobody_to_compare_are_counted():
    result = audit_jobs([(10, 50, 20, 50), (5, 7, 0, 0), (0, 0, 3, 4)])
    assert result.tables[0].strata.nobody_to_compare == 11
    assert result.tables[0].group("A").adjusted.not_compared == 7
    assert "11 people" in texts(result)


def test_groups_that_never_meet_are_not_assessable():
    result = audit_jobs([(10, 500, 0, 0), (0, 0, 400, 500)])
    assert {group.verdict for group in result.tables[0].groups} == {"reference", "not_assessable"}
    assert not result.fails("adverse")


def test_one_biased_job_among_thousands_is_found_and_the_report_stays_short(tmp_path):
    rng = np.random.default_rng(1)
    sizes = rng.integers(0, 25, (3000, 2))
    hired = rng.binomial(sizes, rng.uniform(0.1, 0.6, (3000, 1)))
    jobs = [(x[0], n[0], x[1], n[1]) for x, n in zip(hired, sizes, strict=True)]
    assert not audit_jobs(jobs).fails("adverse")
    result = audit_jobs([*jobs, (10, 100, 60, 100)])
    assert result.fails("adverse")
    assert result.tables[0].strata.listed[0].stratum == ("job 3000",)
    result.save(tmp_path / "r.md")
    assert len((tmp_path / "r.md").read_text().splitlines()) < 250


@pytest.fixture
def confounded():
    rng = np.random.default_rng(2)
    group = rng.choice(["A", "B"], 20_000)
    years = rng.gamma(4, np.where(group == "A", 1.5, 2.5))
    return pd.DataFrame(
        {
            "g": group,
            "years": years,
            "req_id": rng.integers(1000, 1400, 20_000),
            "d": (rng.uniform(0, 25, 20_000) < years).astype(int),
        }
    )


def test_amounts_are_banded(confounded):
    result = evenhand.audit(confounded, **ROLES, by="years", reference="g=B")
    group = result.tables[0].group("A")
    assert result.tables[0].strata.count == 10
    assert group.impact_ratio.value < 0.7
    assert group.adjusted.impact_ratio.value == pytest.approx(1, abs=0.08)
    assert any("years was cut at" in note for note in result.notes)


@pytest.mark.parametrize(("by", "count"), [("req_id", 400), ("years:5,10", 3)])
def test_codes_are_not_banded_and_given_cuts_are_kept(confounded, by, count):
    assert evenhand.audit(confounded, **ROLES, by=by).tables[0].strata.count == count


def test_a_group_column_cannot_be_a_stratum(confounded):
    with pytest.raises(evenhand.SpecError, match="another role"):
        evenhand.audit(confounded, **ROLES, by="g")


def test_a_gap_that_only_shrinks_is_not_said_to_be_gone(public_data):
    result = evenhand.audit(
        public_data / "hmda-lar" / "travis_cu_2024_hmda.csv",
        group="derived_ethnicity",
        decision="action_taken",
        favorable=[1, 2],
        unfavorable=3,
        reference={"derived_ethnicity": "Not Hispanic or Latino"},
        by=["loan_purpose", "debt_to_income_ratio:36,43,50"],
    )
    assert result.tables[0].group("Hispanic or Latino").adjusted.impact_ratio.value < 0.95
    assert "removes much of the gap" in result.findings[0].text
