"""Gaps on public data, against the figures in their publications."""

import math

import numpy as np
import pandas as pd
import pytest

import evenhand


def only_gap(result):
    (group,) = result.tables[0].compared
    return group


def test_harris_bank(public_data):
    file, controls = public_data / "harris-bank/case1202.csv", ["Senior", "Age", "Educ", "Exper"]
    result = evenhand.gap(file, group="Sex", amount="Bsal", log=True, control=controls)
    women = only_gap(result)
    assert (women.raw.value, women.adjusted.value) == pytest.approx(
        (-0.146944, -0.140510), abs=1e-6
    )
    assert 0.024731 < women.standard_error < 0.025593  # Between HC1 and HC3.
    assert result.headline.startswith("Women are paid 13% less than men")
    assert "(9% to 17%)" in result.headline
    assert women.pay.mean_gap == pytest.approx(1 - 5138.85 / 5956.88, abs=1e-5)

    frame = pd.read_csv(file).eval("AgeEduc = Age * Educ").eval("AgeExper = Age * Exper")
    controls += ["AgeEduc", "AgeExper"]
    textbook = evenhand.gap(frame, group="Sex", amount="Bsal", log=True, control=controls)
    assert only_gap(textbook).adjusted.value == pytest.approx(-0.119590, abs=1e-6)


def test_chicago_wages_split_as_in_the_pooled_decomposition(public_data):
    frame = pd.read_csv(public_data / "chicago-wages/chicago.csv")
    schooling = ["LTHS", "some.college", "college", "advanced.degree", "high.school"]
    result = evenhand.gap(
        frame.assign(wage=np.exp(frame["ln.real.wage"])),
        group="foreign.born",
        amount="wage",
        control=["age", "female", *schooling],
    )
    born_abroad = only_gap(result)
    assert born_abroad.adjusted.value == pytest.approx(-2.063003, abs=1e-6)
    assert born_abroad.explained.value == pytest.approx(-0.9525717, abs=1e-6)
    assert sum(part.explains for part in born_abroad.parts) == pytest.approx(-0.9525717, abs=1e-5)
    assert (born_abroad.n, result.people) == (379, 666)
    assert any("high.school follows exactly from" in text for text in result.warnings)
    assert any("46 rows could not be used" in text for text in result.warnings)


def test_rank_hides_part_of_the_professors_gap(public_data):
    result = evenhand.gap(
        public_data / "professor-salaries/Salaries.csv",
        group="sex",
        amount="salary",
        control=["discipline", "yrs.since.phd", "yrs.service", "rank"],
    )
    women = only_gap(result)
    steps = women.raw.value, *(part.gap_after for part in women.parts[-2:])
    assert steps == pytest.approx((-14088.01, -7545.31, -4783.49), abs=0.01)
    assert women.cost.value == pytest.approx(39 * 4783.49, abs=1)
    assert any("itself may award rank" in text for text in result.warnings)


def test_boston_mortgages(public_data):
    frame = pd.read_csv(public_data / "boston-hmda/HMDA.csv")
    roles = {"group": "afam", "decision": "deny", "favorable": "no"}
    simple = only_gap(evenhand.gap(frame, control="pirat", **roles))
    assert math.log(simple.odds_ratio.value) == pytest.approx(-1.27278, abs=1e-5)

    frame["band"] = np.select([frame.lvrat < 0.8, frame.lvrat <= 0.95], ["low", "medium"], "high")
    controls = ["pirat", "hirat", "band", "chist", "mhist", "phist", "insurance", "selfemp"]
    result = evenhand.gap(frame, control=controls, **roles)
    black = only_gap(result)
    assert math.log(black.odds_ratio.value) == pytest.approx(-0.68842, abs=1e-5)
    assert black.adjusted.value == pytest.approx(-0.08376, abs=1e-5)
    assert black.excess.value == pytest.approx(339 * 0.08376, abs=0.01)
    assert "about 28 more denials than expected" in result.headline


def test_survey_weights_and_clusters(public_data):
    roles = {"decision": "sch.wide", "favorable": "Yes", "weight": "pw"}
    stratified = public_data / "survey-api/apistrat.csv"
    result = evenhand.gap(stratified, group="yr.rnd", reference="yr.rnd=No", **roles)
    assert only_gap(result).adjusted.value == pytest.approx(0.091012, abs=1e-6)
    # The publication has no allowance for small samples, so ours may only be wider.
    assert 0.064711 <= only_gap(result).standard_error < 1.5 * 0.064711

    clustered = public_data / "survey-api/apiclus1.csv"
    result = evenhand.gap(clustered, group="stype", reference="stype=E", cluster="dnum", **roles)
    middle = result.table("stype").group("M")
    assert middle.adjusted.value == pytest.approx(-0.236667, abs=1e-6)
    assert 0.121179 <= middle.standard_error < 1.2 * 0.121179
