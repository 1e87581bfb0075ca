import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.attribution.layout import report
from evenhand.attribution.reference.model import ReferenceModel
from evenhand.report.document import Table

ROLES = {"decision": "hired", "favorable": "yes", "merit": "skill", "proxy": "gap"}


def decisions(seed, chance=0.33, each=3000):
    """Those with a gap pass with this chance, and everyone else with 45%."""
    random, gap = np.random.default_rng(seed), np.arange(2 * each) % 2
    passed = random.random(2 * each) < np.where(gap, chance, 0.45)
    skill = random.normal(size=2 * each)
    return pd.DataFrame({"skill": skill, "gap": gap, "hired": np.where(passed, "yes", "no")})


def explain(data, **settings):
    return evenhand.explain(data, **ROLES | {"model": "linear"} | settings)


@pytest.mark.parametrize("model", ["linear", "trees"])
def test_harm_that_changes_no_likeliest_decision_is_counted(model, tmp_path):
    if model == "trees":
        pytest.importorskip("lightgbm")
    result = explain(decisions(0), model=model)
    result.reference_model.save(tmp_path / "model.json")
    for found in (result, evenhand.explain(decisions(1), using=tmp_path / "model.json")):
        harmed = found.expected_harmed
        assert 180 < harmed.low < 3000 * (0.45 - 0.33) < harmed.high < 540
        assert f"against about {harmed.value:.0f} people (95% interval" in found.headline
        assert any("expected to have cost" in finding.text for finding in found.findings)
        assert any(finding.level == "adverse" for finding in found.findings)
    result.save(tmp_path / "result.json")
    saved = json.loads((tmp_path / "result.json").read_text())
    assert saved["expected_harmed"]["low"] == pytest.approx(result.expected_harmed.low)
    result.save(tmp_path / "result.html")
    assert "Expected to have been harmed" in (tmp_path / "result.html").read_text()


def test_the_interval_covers_and_no_harm_is_made_up():
    unfair = [explain(decisions(seed, each=300)).expected_harmed for seed in range(12)]
    assert sum(each.low <= 300 * 0.12 <= each.high for each in unfair) >= 10
    fair = [explain(decisions(seed, 0.45, 300)) for seed in range(12)]
    assert sum("neither shown nor ruled out" in each.headline for each in fair) >= 10


def test_an_advantage_is_reported_as_one():
    result = explain(decisions(0), proxy="gap=1")
    assert result.expected_helped.low < 360 < result.expected_helped.high
    assert "an advantage that others did not get" in result.headline


def test_a_model_saved_without_its_uncertainty_still_gives_the_number():
    model = replace(explain(decisions(0)).reference_model, uncertainty=None)
    result = evenhand.explain(decisions(1), using=model)
    assert result.expected_harmed.value == pytest.approx(360, abs=110)
    assert result.expected_harmed.low is None
    assert "against about" in result.headline


def test_a_damaged_uncertainty_is_refused(tmp_path):
    model = explain(decisions(0, each=100)).reference_model
    replace(model, uncertainty=replace(model.uncertainty, root=((1.0,),))).save(tmp_path / "m.json")
    with pytest.raises(evenhand.DataError, match="damaged"):
        ReferenceModel.load(tmp_path / "m.json")


def scores():
    skill, top = np.arange(200) // 2 % 5 + 1.0, np.arange(200) % 2
    school = np.where(top, "Elite", "State")
    return pd.DataFrame({"skill": skill, "top": top, "school": school, "score": skill + 9 * top})


def test_the_share_flagged_is_of_those_assessed():
    data = scores()
    data.loc[100:, "skill"] = np.nan
    result = evenhand.explain(data, score="score", merit="skill", proxy="top")
    blocks = [block for section in report(result).sections for block in section.blocks]
    *_, table = (block for block in blocks if isinstance(block, Table))
    assert [(count, share.value) for _, count, share in table.rows] == [
        (50, 0.5),
        (0, 0),
        (50, 0.5),
        (100, 0.5),
    ]
    assert "50 of 100 decisions flagged" in result.headline


@pytest.mark.parametrize(
    ("proxy", "lower_is_better", "whom"),
    [
        ("top", False, "top is 0"),
        ("top=1", False, "top is 0"),
        ("top", True, "top is 1"),
        ("school=State", False, "school is State"),
        ("school=Elite", False, "school is State"),
        ("years", False, "years is lower"),
    ],
)
def test_a_proxy_that_raises_scores_names_whom_it_counts_against(proxy, lower_is_better, whom):
    data = scores().assign(years=lambda d: 3 * d.top)
    result = evenhand.explain(
        data, score="score", cutoff=8, merit="skill", proxy=proxy, lower_is_better=lower_is_better
    )
    (adverse,) = (finding.text for finding in result.findings if finding.level == "adverse")
    assert f"counts against people whose {whom}." in adverse
    assert "in favor" not in adverse
