"""Medians and the best few, within each stratum."""

import numpy as np
import pandas as pd
import pytest

import evenhand


def selected(result):
    return {group.name: group.selected for group in result.tables[0].groups}


def pay_by_job():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"job": ["Clerk", "Pilot"] * 400, "sex": ["F", "F", "M", "M"] * 200})
    base = np.where(frame.job == "Pilot", 150_000, 40_000) * np.where(frame.sex == "F", 0.9, 1)
    return frame.assign(pay=(base * rng.lognormal(0, 0.08, 800)).round())


def test_a_gap_in_every_job_shows_against_each_jobs_own_median():
    result = evenhand.audit(pay_by_job(), group="sex", score="pay", by="job")
    assert result.tables[0].group("F").verdict == "adverse"
    assert "median within each job" in result.rule.text


def test_the_nyc_summary_keeps_the_median_of_everyone():
    frame = pay_by_job()
    result = evenhand.audit(frame, group="sex", score="pay", by="job", standard="ll144")
    assert result.rule.cutoff == frame.pay.median()


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("top", [None, 1, 7])
@pytest.mark.parametrize("as_counts", [False, True])
def test_selections_agree_with_pandas(lower, top, as_counts):
    rng = np.random.default_rng(2)
    frame = pd.DataFrame(
        {
            "sex": rng.choice(["F", "M"], 500),
            "job": rng.choice([f"job {at}" for at in range(20)], 500),
            "years": rng.integers(0, 9, 500),
            "s": rng.integers(0, 12, 500) / 10,
        }
    )
    scores = (-frame.s if lower else frame.s).groupby([frame.job, frame.years >= 3])
    if top:
        chosen = scores.rank(method="min", ascending=False) <= top
    else:
        chosen = scores.obj > scores.transform("median")
    data = frame.assign(job=np.where(frame.index % 3, frame.job, frame.job.str.upper()))
    settings = {"by": ["job", "years:3"], "lower_is_better": lower, "top": top}
    if as_counts:
        data, settings = data.value_counts().reset_index(), settings | {"count": "count"}
    result = evenhand.audit(data, group="sex", score="s", **settings)
    assert selected(result) == chosen.groupby(frame.sex).sum().to_dict()
    if top:
        assert result.rule.top_ties == chosen.sum() - scores.size().clip(upper=top).sum()
    else:
        assert result.rule.median_ties == (scores.obj == scores.transform("median")).sum()


def test_the_top_ten_lieutenants_in_ricci_are_all_white(public_data):
    path = public_data / "ricci" / "Ricci.csv"
    result = evenhand.audit(
        path, group="Race", score="Combine", top=10, where="Position=Lieutenant"
    )
    assert selected(result) == {"B": 0, "H": 0, "W": 10}
    assert "Nobody ties" in result.rule.text
