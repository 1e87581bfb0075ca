import re

import numpy as np
import pandas as pd
import pytest

import evenhand

ORDER = ["Applied", "Interview", "Hired"]


@pytest.fixture
def funnel():
    """Both groups are hired at 10%, but A is screened out at first and favored later."""
    counts = {"A": (800, 100, 100), "B": (500, 400, 100)}
    rows = [(g, stage, n) for g in counts for stage, n in zip(ORDER, counts[g], strict=True)]
    return pd.DataFrame(rows, columns=["g", "stage", "n"])


def test_a_balanced_total_does_not_hide_a_biased_step(funnel):
    result = evenhand.audit(funnel, group="g", stage="stage", stage_order=ORDER, count="n")
    assert [group.impact_ratio.value for group in result.tables[0].groups] == [1, 1]
    screen, offer = result.stages
    assert (screen.name, screen.n, offer.n) == ("Applied to Interview", 2000, 700)
    first, second = screen.tables[0].group("A"), offer.tables[0].group("B")
    assert (first.impact_ratio.value, first.verdict) == (0.4, "adverse")
    assert (second.selected, second.n, second.verdict) == (100, 500, "adverse")
    assert result.fails("adverse")
    assert "Applied to Interview" in result.findings[0].text
    assert "The share who pass each step" in result._repr_html_()


def test_beside_a_decision_the_whole_funnel_is_a_step(funnel):
    result = evenhand.audit(
        funnel.assign(d=funnel.stage != "Applied"),
        group="g",
        decision="d",
        favorable=True,
        stage="stage",
        stage_order="applied, interview, hired",
        count="n",
    )
    assert (result.stages[-1].name, result.stages[-1].selected) == ("applied to hired", 200)
    told = [finding.text for finding in result.findings if finding.level == "adverse"]
    assert sum("is 20.0% (200 of 1,000)" in text for text in told) == 1
    assert any("from applied to interview has the same counts" in text for text in told)


def test_a_step_that_is_adverse_in_one_job_says_so_in_the_overview(funnel):
    swapped = funnel.assign(g=funnel.g.map({"A": "B", "B": "A"}), job="Cook")
    frame = pd.concat([funnel.assign(job="Driver"), swapped])
    result = evenhand.audit(frame, group="g", stage="stage", stage_order=ORDER, count="n", by="job")
    assert re.search(r"Applied to Interview +(A in Driver|B in Cook) .* Adverse", str(result))


@pytest.mark.parametrize(
    ("order", "message"),
    [(["Applied", "Intervew", "Hired"], "Did you mean 'Intervew'"), ([], "stage_order=")],
)
def test_every_stage_must_be_in_the_order(funnel, order, message):
    with pytest.raises(evenhand.EvenhandError, match=message):
        evenhand.audit(funnel, group="g", stage="stage", stage_order=order)


def applicants(seed, size, penalty):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "race": rng.choice(
                ["White", "Black", "Asian", "Hispanic"], size, p=[0.55, 0.15, 0.1, 0.2]
            ),
            "sex": rng.choice(["F", "M"], size),
            "age": rng.integers(20, 66, size),
            "salary": rng.lognormal(11, 1, size),
        }
    )
    planted = (frame.race == "Black") & (frame.age >= 55)
    return frame.assign(d=rng.random(size) < 0.4 * np.where(planted, penalty, 1)), planted


def scan(frame, columns=("race", "sex", "age", "salary")):
    return evenhand.audit(frame, group="sex", decision="d", favorable=True, scan=columns)


@pytest.mark.parametrize("seed", range(3))
def test_the_scan_finds_a_planted_penalty(seed):
    frame, planted = applicants(seed, 20_000, penalty=0.6)
    result = scan(frame)
    (found,) = result.subgroups
    assert found.where == {"race": "Black", "age": "55 and over"}
    assert (found.n, found.selected) == (planted.sum(), frame.d[planted].sum())
    assert found.p_value < found.p_adjusted < 0.001
    assert result.fails("adverse")


def test_the_scan_rarely_reports_anything_on_fair_data():
    results = [
        scan(applicants(seed, 2000, penalty=1)[0], ["race", "sex", "age"]) for seed in range(40)
    ]
    assert sum(bool(result.subgroups) for result in results) <= 2


def test_the_decision_cannot_be_scanned():
    with pytest.raises(evenhand.SpecError, match="the result being audited"):
        scan(applicants(0, 100, 1)[0], ["d"])


@pytest.mark.parametrize("role", ["group", "scan"])
def test_an_identifier_is_refused_by_name(role):
    frame = pd.DataFrame({"who": [f"p{at}" for at in range(5000)], "g": "A", "d": [0, 1] * 2500})
    with pytest.raises(evenhand.DataError, match="'who' has over 1,000 different values"):
        evenhand.audit(frame, decision="d", favorable=1, **{"group": "g", role: "who"})


def test_a_small_reference_does_not_hide_the_step_with_the_gap(tmp_path):
    counts = {"A": (400, 240, 360), "B": (400, 360, 240), "C": (20, 11, 19)}
    rows = [(g, stage, n) for g in counts for stage, n in zip(ORDER, counts[g], strict=True)]
    frame = pd.DataFrame(rows, columns=["g", "stage", "n"])
    settings = {"group": "g", "stage": "stage", "stage_order": ORDER, "count": "n"}
    result = evenhand.audit(frame, **settings)
    screen, offer = result.stages
    assert offer.tables[0].reference == ("C",)
    assert offer.tables[0].group("B").verdict == "inconclusive"
    (again,) = offer.with_larger_reference
    assert again.group("B").impact_ratio.value == pytest.approx(240 / 360)
    assert screen.with_larger_reference is None
    assert result.fails("adverse")
    assert any("Interview to Hired, with a larger ref" in f.text for f in result.findings)
    assert "Interview to Hired, with a larger reference, by g</" in result._repr_html_()
    result.save(tmp_path / "r.json")
    assert evenhand.load_result(tmp_path / "r.json") == result

    named = evenhand.audit(frame, reference="g=C", **settings)
    assert named.stages[1].with_larger_reference is None


def test_a_small_reference_within_one_job_does_not_hide_its_gap():
    counts = {
        ("desk", "A"): (180, 120), ("desk", "B"): (105, 195), ("desk", "C"): (8, 5),
        ("shop", "A"): (900, 900), ("shop", "B"): (900, 900), ("shop", "C"): (40, 60),
    }  # fmt: skip
    rows = [(*key, 1 - at, n) for key, pair in counts.items() for at, n in enumerate(pair)]
    frame = pd.DataFrame(rows, columns=["job", "g", "d", "n"])
    result = evenhand.audit(frame, group="g", by="job", decision="d", favorable=1, count="n")
    assert result.tables[0].reference == ("A",)
    (again,) = result.with_larger_reference
    assert "In desk, the rate for B is 35.0% (105 of 300), against 60.0%" in str(result.findings)
    assert again.strata.listed[0].reference == ("A",)
