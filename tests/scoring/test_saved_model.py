"""The contract of a saved model, for every deployable track."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand import DataError, Model, SpecError
from evenhand.mitigation.training.tracks import TRACKS
from evenhand.people.values.protected import basis_of_name
from evenhand.scoring.applying.applications import from_cells
from evenhand.scoring.encoder import Feature

DEPLOYABLE = [name for name, track in TRACKS.items() if track.deployable]
ONE = {"income": 40_000, "debt_ratio": 0.5, "housing": "rent", "district_rating": 5}


@pytest.mark.parametrize("track", DEPLOYABLE)
def test_every_way_of_asking_agrees_after_a_reload(track, trained, applicants, tmp_path):
    trained(track).save(tmp_path / "model")
    model = Model.load(tmp_path / "model")
    assert model == trained(track)
    scores = trained(track).scores(applicants)
    shuffled = applicants.sample(frac=1, random_state=0)
    shuffled.to_csv(tmp_path / "new.csv", index=False)
    table = model.predict(tmp_path / "new.csv", reasons=True).predictions
    assert [row.id for row in table] == shuffled["id"].tolist()
    assert [row.score for row in table] == scores[shuffled.index].tolist()
    assert {row.decision for row in table} == {"approved", "declined"}
    for row, record in zip(table[:60], shuffled.to_dict("records"), strict=False):
        (alone,) = model.decide([record], reasons=True)
        assert (alone.score, alone.decision) == (row.score, row.decision)
        assert [r.text for r in alone.reasons] == [r.text for r in row.reasons]
        assert (alone.decision == "approved") == (alone.score >= model.threshold)


def test_the_lottery_draws_each_model_as_often_as_its_chance(trained, applicants):
    decider = trained("constrained").decider
    drawn = decider._draw(np.random.default_rng(0).normal(size=(20_000, 4)))
    assert len(decider.chances) > 1
    assert np.bincount(drawn) / len(drawn) == pytest.approx(decider.chances, abs=0.015)


def test_loading_and_deciding_need_no_modeling_library(trained, tmp_path):
    trained().save(tmp_path / "model")
    code = (
        f"import evenhand, sys; evenhand.Model.load(sys.argv[1]).decide([{ONE}], reasons=True); "
        "assert not {'lightgbm', 'sklearn', 'optuna', 'fairlearn'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "model"]).returncode == 0


@pytest.mark.parametrize("field", ["group", "GROUP", "applicantSex", "age", "marital_status"])
def test_a_protected_field_is_refused_by_name(field, trained, applicants):
    with pytest.raises(DataError, match=field):
        trained().decide([ONE | {field: "x"}])
    with pytest.raises(DataError, match=f"'{field}'.*ignore="):
        trained().predict(applicants.assign(**{field: "x"}))


def test_other_columns_pass_through_only_when_named(trained, history):
    kept = trained().predict(history, keep="group").to_frame("pandas")
    assert list(kept) == ["id", "score", "decision", "group"]
    assert kept["group"].tolist() == history["group"].tolist()
    left_out = trained().predict(history, ignore="group")
    assert list(left_out.to_frame("pandas")) == ["id", "score", "decision"]
    assert left_out.notes == ("The model does not read 'group', 'repaid'.",)
    with pytest.raises(SpecError, match="reads 'income'"):
        trained().predict(history, ignore=["group", "income"])
    with pytest.raises(SpecError, match="clash"):
        trained().predict(history.assign(score=1), keep=["group", "score"])


def test_missing_and_unseen_values_are_reported(trained):
    odd = ONE | {"income": "lots", "debt_ratio": None, "housing": "boat"}
    notes = trained().decide([odd | {"pet": 1}])[0].notes
    assert notes == (
        "The model does not read 'pet'.",
        "income is not a number: 'lots'. It was scored as the training average.",
        "debt_ratio is missing. It was scored as the training average.",
        "housing is unseen: 'boat'. It was scored as none of the known categories.",
    )
    result = trained().predict(pd.DataFrame([ONE, odd]).astype({"income": str}))
    where = " in 1 of 2 rows (id '2') is "
    assert result.warnings == tuple(note.replace(" is ", where) for note in notes[1:])
    assert result.predictions[1].score == trained().decide([odd])[0].score


@pytest.mark.parametrize("slip", [{"income": 40}, {"debt_ratio": "50%"}])
def test_a_number_in_other_units_is_pointed_out(slip, trained):
    assert trained().decide([ONE])[0].notes == ()
    (note,) = trained().decide([ONE | slip])[0].notes
    assert note.startswith(f"{next(iter(slip))} is far outside the range")


def test_wording_can_be_changed_without_training_again(trained):
    poor = pd.DataFrame([ONE | {"debt_ratio": 0.9, "district_rating": 3}])
    before = trained().predict(poor, reasons=True)
    assert "Debt ratio (0.9)" in [reason.text for reason in before.predictions[0].reasons]
    assert "'debt_ratio'" in before.warnings[-1]
    after = trained().predict(poor, reasons=True, wording={"Debt ratio": {"name": "Debts"}})
    texts = {reason.text for reason in after.predictions[0].reasons}
    assert {"Debts (0.9)", "Renting your home"} <= texts
    assert "debt_ratio" not in after.warnings[-1]


def test_the_cards_verdict_is_on_the_model_and_not_on_the_baseline(trained):
    card = trained("constrained").card
    assert card.findings[0].text.startswith("Under the constrained track")
    assert f"approved at {card.tracks[1].impact_ratio.value:.2f}" in card.findings[0].text
    assert any(note.endswith("among logistic regression.") for note in card.notes)


def test_values_may_be_written_as_people_write_them(trained):
    typed = {"Income": "$40,000", "debt ratio": " .5", "housing": "RENT ", "district_rating": "5"}
    assert trained().decide([typed]) == trained().decide([ONE])


def test_yes_and_no_match_under_any_spelling():
    answer = Feature("x", "category", ("FALSE", "TRUE"))
    cells = ["No", "n", 0, False, "Yes", "Y", 1.0, True, "maybe"]
    assert from_cells([answer], zip(cells)).values.ravel().tolist() == [0] * 4 + [1] * 4 + [-1]
    assert Feature("x", "category", ("N", "S")).place("false") == -1


def test_an_application_with_no_values_gets_no_decision(trained):
    (made,) = trained().decide([{}], reasons=True)
    assert (made.score, made.decision, made.reasons) == (None, "not_assessable", ())
    assert trained().decide([]) == []


def test_a_table_without_a_feature_is_refused(trained, applicants):
    for ask in (trained().predict, trained().scores):
        with pytest.raises(DataError, match="income"):
            ask(applicants.drop(columns="income"))


@given(st.one_of(st.text(), st.floats(), st.integers(), st.none(), st.just(10**400)))
def test_any_cell_is_a_finite_number_or_missing(cell):
    assert not np.isinf(from_cells([Feature("x", "number")], [[cell]]).values).any()


@given(st.integers(-(10**12), 10**12), st.sampled_from(["{}", "{:,}", "${:,}", "{:,}.00 EUR"]))
def test_a_written_number_reads_back(number, form):
    assert from_cells([Feature("x", "number")], [[form.format(number)]]).values[0, 0] == number


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"track": "baseline"', '"track": "group-thresholds"', "2000e-2"),
        ('"format": 1', '"format": 2', "Upgrade"),
        ('"weights": [', '"weights": [1.0, ', "damaged"),
        ('"weights": [', '"weights": ["x", ', "damaged"),
        ('"leaves": []', '"leaves": [{"value": 1, "conditions": [[99, 0, 1, 0.5]]}]', "damaged"),
        ('"leaves": []', '"leaves": [{"value": 1e999, "conditions": []}]', "damaged"),
        ('"spread": 1.0', '"spread": 0', "damaged"),
        ('"values": {', '"valves": {', "damaged"),
        ('"threshold": 0.5', '"threshold": 0.4', "changed after training"),
        ('"leaves": []', '"leaves": [{"value": 1, "conditions": []}]', "changed after training"),
        ('"decider"', "", "not JSON"),
    ],
)
def test_a_damaged_or_barred_model_is_refused(old, new, message, trained, tmp_path):
    trained().save(path := tmp_path / "model.json")
    assert json.loads(path.read_text())["kind"] == "model"
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(DataError, match=message):
        Model.load(path)


def test_names_of_protected_bases_are_told_from_look_alikes():
    protected = "SEX derived_race applicant_age AgeGroup dob MARRIAGE native-country is_female"
    protected += " tract_minority_population_percent"
    harmless = "account_age single_family mortgage wage Essex_branch grace_days stage car_color"
    assert [name for name in protected.split() if not basis_of_name(name)] == []
    assert [name for name in harmless.split() if basis_of_name(name)] == []
