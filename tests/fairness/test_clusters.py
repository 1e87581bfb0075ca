"""Rows that are not independent."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.stats.clustered import Cells, rate_variance

ROLES = {"group": "g", "decision": "d", "favorable": 1}
SIMULATION = Path(__file__).parents[2] / "benchmarks" / "workers" / "fair_audits.py"


@pytest.fixture(scope="module")
def people():
    rng = np.random.default_rng(0)
    group = rng.choice(["A", "B"], 400)
    hired = rng.random(400) < np.where(group == "A", 0.38, 0.5)
    job, good = rng.choice(["x", "y"], 400), rng.integers(0, 2, 400)
    return pd.DataFrame({"g": group, "d": hired * 1, "job": job, "o": good, "who": range(400)})


@pytest.mark.parametrize(("copies", "tolerance"), [(1, 1e-9), (3, 0.02)])
def test_copies_of_a_row_add_nothing(people, copies, tolerance):
    def figures(frame, **settings):
        roles = ROLES | {"by": "job", "outcome": "o", "good_outcome": 1}
        table = evenhand.audit(frame, **roles, **settings).tables[0]
        a, (gap,) = table.group("A"), table.definition("equal_opportunity").gaps
        within = table.strata.listed[0].groups[0].impact_ratio
        found = [*a.rates.values(), a.impact_ratio, a.denial_ratio, a.adjusted.impact_ratio]
        widths = [e.high - e.low for e in (*found, a.parity_difference, gap.estimate, within)]
        return [*widths, np.log(a.p_value) / 10, np.log(a.adjusted.p_value) / 10]

    repeated = figures(pd.concat([people] * copies), cluster="who")
    assert repeated == pytest.approx(figures(people), rel=tolerance, abs=tolerance)


def test_too_few_clusters_give_no_verdict(people):
    result = evenhand.audit(people, **ROLES, cluster="job")
    group = result.tables[0].group("A")
    assert (group.verdict, group.p_value, group.impact_ratio.low) == ("not_assessable", None, None)
    assert "under 5 clusters" in group.reason
    assert "under 5 clusters" in " ".join(str(result).split())


def test_the_variance_of_a_rate_is_the_linearized_one(public_data):
    schools = pd.read_csv(public_data / "survey-api" / "apiclus1.csv").query("stype == 'M'")
    ones, met = np.ones(len(schools)), (schools["sch.wide"] == "Yes").to_numpy(float)
    cells = Cells(schools.dnum.to_numpy(), ones, ones.astype(int), met, ones)
    assert (rate_variance(cells) * 15 / 14) ** 0.5 == pytest.approx(0.110604, abs=1e-6)


def test_clusters_that_hold_both_groups_sharpen_the_gap(public_data):
    roles = {"decision": "received_callback", "favorable": 1, "cluster": "job_ad_id"}
    result = evenhand.audit(public_data / "resume-callbacks" / "resume.csv", group="race", **roles)
    gap = result.tables[0].group("black").parity_difference
    assert (gap.high - gap.low) / 2 / 1.96 == pytest.approx(0.006195, rel=0.02)


@pytest.mark.parametrize(
    "scenario", ["10 clusters of 40", "three groups of 100 and twelve of 4 to 9"]
)
def test_fair_employers_are_seldom_accused(scenario):
    assert runpy.run_path(str(SIMULATION))["share_accused"](scenario, 60) <= 0.05


def test_calibration_allows_for_clusters(people):
    scored = people.assign(s=people.who % 4)
    roles = {"group": "g", "score": "s", "cutoff": 2, "outcome": "o", "good_outcome": 1}
    single = evenhand.audit(scored, **roles)
    tripled = evenhand.audit(pd.concat([scored] * 3), **roles, cluster="who")
    one, other = (r.tables[0].definition("calibration").gaps[0].estimate for r in (single, tripled))
    assert other.high - other.low == pytest.approx(one.high - one.low, rel=0.05)
