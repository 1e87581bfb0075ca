"""What a model may read, and what the user is told."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import DataError, Estimate, SpecError
from evenhand.mitigation.findings import findings_of
from evenhand.simulation.lending import loans

AGES = np.random.default_rng(0).integers(18, 80, 1000)


def said(result):
    return " ".join(finding.text for finding in result.findings)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"feature": ["income", "group"]}, "'group' is a group, so it cannot be a feature"),
        ({"feature": ["income", "repaid"]}, "is the outcome"),
        ({"feature": ["income", "housing"], "protected": "housing"}, "is protected"),
        ({"feature": ["income", "religion"]}, "appears to hold religion"),
        ({"feature": ["income", "q7"]}, "appears to hold sex"),
        ({"feature": ["income", "age"]}, "domain='credit' age_feature="),
        ({"age_feature": "age"}, "only in credit"),
        ({"age_feature": "age", "domain": "employment"}, "only in credit"),
        ({"age_feature": "religion", "domain": "credit"}, "not an age"),
        ({"track": "group-thresholds"}, "2000e-2"),
        ({"approval_rate": 0.5, "cost_ratio": 2}, "one threshold"),
        ({"good_outcome": []}, "good_outcome=VALUE"),
        ({"group": []}, "group="),
        ({"count": "income"}, "count="),
    ],
)
def test_invalid_roles_are_refused(settings, message, history, roles):
    wider = history.assign(
        age=AGES, religion=np.where(AGES % 2, "x", "y"), q7=np.where(AGES % 3, "Male", "Female")
    )
    with pytest.raises(SpecError, match=message):
        evenhand.train(wider, **roles | settings)


def test_unnamed_identifiers_and_protected_columns_are_left_out_aloud(history, roles):
    names = [f"person {n}" for n in range(1000)]
    days = [f"3/{1 + age % 9}/2025" for age in AGES]
    wider = history.assign(age=AGES, row=range(1000), who=names, applied=days, branch="x")
    model = evenhand.train(wider, **roles)
    assert [f.column for f in model.features] == [
        "income",
        "debt_ratio",
        "housing",
        "district_rating",
    ]
    named = ["'age'", "'row', 'who', 'applied'", "'branch'"]
    for columns, warning in zip(named, model.card.warnings, strict=True):
        assert columns in warning


@pytest.mark.parametrize(
    "copy",
    [
        lambda b: np.where(b, "A92", np.where(AGES % 2, "A91", "A93")),
        lambda b: np.where(b, 1, None),
        lambda b: b * 100 + np.linspace(0, 1, 1000),
    ],
)
def test_a_column_that_reproduces_a_group_is_refused(copy, history, roles):
    with pytest.raises(DataError, match=r"'status' reproduces a group.*ignore='status'"):
        evenhand.compare(history.assign(status=copy(history["group"] == "B")), **roles)


def test_a_column_that_gives_away_the_outcome_is_named(history, roles, compared):
    leaky = history.assign(recovered=np.where(history["repaid"] == "no", AGES, np.nan))
    card = evenhand.train(leaky, **roles).card
    assert "'recovered' may give away the outcome" in said(card)
    assert "'recovered'" in card.warnings[0]
    assert compared.proxies.giveaways == {}


def test_declared_age_is_used_audited_and_held_to_the_rule(history, roles):
    aged = history.assign(age=AGES, repaid=history["repaid"].where(AGES < 65, "no"))
    model = evenhand.train(aged, domain="credit", age_feature="age", **roles)
    bands = model.card.tracks[0].disparity.tables[-1]
    assert (bands.columns, bands.groups[-1].group) == (("age",), ("62 and over",))
    elderly = bands.groups[-1].n
    assert f"Of {elderly} tested applicants of 62 or over" in said(model.card)
    assert f"would score {elderly} lower" in said(model.card)
    at = {age: model.scores(aged.assign(age=age)) for age in (20, 40, 61, 70)}
    assert (at[70] >= np.max([at[20], at[40], at[61]], axis=0)).all()


def test_several_group_columns_with_bands_and_unknowns(history, roles):
    group = history["group"].where(AGES % 10 > 0, "Prefer not to say")
    result = evenhand.compare(
        history.assign(age=AGES, group=group), **roles | {"group": ["age:40", "group"]}
    )
    gap = result.track("baseline").disparity
    assert [table.columns for table in gap.tables] == [("age",), ("group",), ("age", "group")]
    assert (gap.column, gap.group, gap.reference) == ("group", "B", "A")
    assert gap.tables[1].unknown + sum(rate.n for rate in gap.tables[1].groups) == result.tested
    assert result.track("group-thresholds").impact_ratio.value > gap.impact_ratio.value


def test_too_few_rows_or_groups_are_refused(history, roles):
    with pytest.raises(DataError, match="needs 40 rows"):
        evenhand.compare(history[:30], **roles)
    with pytest.raises(DataError, match="2 to 50 groups"):
        evenhand.compare(history.assign(group="A"), **roles)


def test_a_small_sample_is_called_too_small(history, roles):
    result = evenhand.compare(history[:60], **roles)
    assert "too small to tell" in said(result)
    assert "--folds 5" in said(result)


def test_even_data_leave_nothing_to_fix(roles, compared):
    even = evenhand.train(pd.DataFrame(loans(8000, gap=0)), id="id", **roles).card
    assert "nothing to fix" in said(even)
    assert "too small" not in said(even)
    assert "nothing to fix" not in said(compared)


def test_a_wide_gap_in_declines_is_told_even_when_the_ratio_passes(roles):
    card = evenhand.train(pd.DataFrame(loans(4000)), id="id", approval_rate=0.95, **roles).card
    a, b = (1 - rate.selected / rate.n for rate in card.tracks[0].disparity.tables[0].groups)
    assert card.findings[0].level == "clear"
    assert f"whose group is B are declined at {b / a:.2f}" in said(card)


def test_people_who_appear_twice_are_counted(history, roles):
    twice = history[:300].assign(id=[f"P{n % 280}" for n in range(300)])
    (warning,) = evenhand.train(twice, id="id", **roles).card.warnings
    assert warning.startswith("In 20 of 300 rows, id repeats")


def test_a_slip_that_turns_numbers_into_categories_is_told(history, roles):
    loans_held = ["two", *(AGES[1:] % 4).astype(str)]
    notes = evenhand.train(history.assign(held=loans_held), **roles).card.notes
    assert any("'held' was read as categories" in note and "'two'" in note for note in notes)


def test_a_constraint_with_no_gap_to_close_in_training_is_explained(compared):
    def worded(training_gap):
        baseline, constrained = compared.track("baseline"), compared.track("constrained")
        idle = replace(
            constrained,
            parity_difference=Estimate(-0.12, -0.2, -0.04),
            change=constrained.change | {"impact_ratio": constrained.change["auc"]},
        )
        tracks = (replace(baseline, training_parity_difference=training_gap), idle)
        return " ".join(f.text for f in findings_of(replace(compared, tracks=tracks), "baseline"))

    assert "constraint had no effect" in worded(-0.01)
    assert "constraint had no effect" not in worded(-0.2)
