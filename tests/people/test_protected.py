"""Every command takes the same view of which columns are protected, and of what a cell means."""

from collections import Counter

import numpy as np
import pytest

import evenhand
from evenhand.attribution.live import Explainer
from evenhand.people.guessing import columns as guessing
from evenhand.people.values.protected import RACE, SEX, basis_of, columns_of, is_coded
from evenhand.review.scorer_settings import settle
from evenhand.tables.formats.frames import PlainTable
from evenhand.tables.opening import open_table

COLUMNS = {
    "Gender": (("a", "b"), SEX),
    "applicantSex": (("a", "b"), SEX),
    "G": (("M", "F"), SEX),
    "Q7": (("Woman", "Man"), SEX),
    "race1": (("a", "b"), RACE),
    "Ethnic Group": (("a", "b"), RACE),
    "Q8": (("White", "Asian", "Black/African-American"), RACE),
    "Essex branch": (("a", "b"), None),
    "grace days": (("a", "b"), None),
    "black_belt": (("a", "b"), None),
    "size": (("S", "M", "F", "L"), None),
}
PROTECTED = {name for name, (_, basis) in COLUMNS.items() if basis}
ROWS = 300


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(0)
    columns = {name: random.choice(values, ROWS) for name, (values, _) in COLUMNS.items()}
    skill, licensed = random.normal(size=ROWS), random.choice(["Yes", "No"], ROWS)
    score = skill + (licensed == "Yes") + random.normal(size=ROWS)
    columns |= {"skill": skill, "licensed": licensed, "team": random.choice(["x", "y"], ROWS)}
    columns["seen on"] = random.choice(["March 3, 2026", "April 9, 2026"], ROWS)
    return PlainTable("people", columns | {"score": score, "good": score > 0.5})


@pytest.fixture(scope="module")
def model(table):
    roles = {"outcome": "good", "good_outcome": "true", "group": "team", "ignore": "score"}
    return evenhand.train(table, track="baseline", family="logistic", trials=1, **roles)


@pytest.mark.parametrize("name", COLUMNS)
def test_a_basis_is_found_and_suggested_as_a_group(name):
    values, basis = COLUMNS[name]
    assert basis_of(name, values) == basis
    assert guessing.groups([guessing.Column(name, 9, Counter(values))]) == [name] * bool(basis)


def test_a_model_reads_no_protected_column_and_no_date(model):
    read = {feature.column for feature in model.features}
    assert read == {*COLUMNS, "skill", "licensed"} - PROTECTED


def test_reviewers_see_no_protected_column(table):
    spec = evenhand.Spec(score="score", merit=[*COLUMNS], proxy=["skill"], model="linear")
    fitted = evenhand.explain(table, spec=spec).reference_model
    with open_table(table) as opened:
        assert set(settle(opened, spec, fitted, 0, False).hidden) == PROTECTED


def test_a_flag_or_a_share_is_not_the_question_itself():
    assert columns_of(SEX, ["is_female", "Gender of applicant", "Sex"]) == [
        "Sex",
        "Gender of applicant",
    ]
    names = ["race_code", "Marital Status", "zip", "years married", "gender ratio"]
    assert list(filter(is_coded, names)) == names[:3]


@pytest.mark.parametrize(
    ("cell", "meaning"), [("Y", "Yes"), (True, "Yes"), (1, "Yes"), (" no", "No"), ("N/A", None)]
)
def test_a_cell_means_the_same_to_a_model_and_in_a_live_decision(table, model, cell, meaning):
    (feature,) = (f for f in model.features if f.column == "licensed")
    np.testing.assert_equal(feature.place(str(cell)), feature.place(meaning))
    spec = evenhand.Spec(score="score", merit=["licensed"], proxy=["skill"], model="linear")
    live = Explainer(evenhand.explain(table, spec=spec).reference_model, spec)
    given, meant = live.values([{"licensed": cell}, {"licensed": meaning}])[0]
    np.testing.assert_equal(given, meant)
    assert np.isnan(given) == (meaning is None)


def test_a_plain_column_that_starts_blank_is_still_read():
    columns = {"sex": [None] * 3000 + ["M", "F"] * 20, "hired": [1, 1, 0, 1] * 760}
    result = evenhand.audit(PlainTable("t", columns), group="sex", decision="hired", favorable="1")
    groups = result.to_dict()["tables"][0]["groups"]
    assert sorted((g["n"], g["selected"]) for g in groups)[:2] == [(20, 10), (20, 20)]
