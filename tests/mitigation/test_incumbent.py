"""The model in use as a further track, on loans where the true chances are known."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import evenhand
from evenhand import DataError, SpecError
from evenhand.mitigation.compare import read, run
from evenhand.mitigation.experiment import modeling_libraries
from evenhand.simulation.lending import loans

ROLES = {"outcome": "repaid", "good_outcome": "yes", "group": "group"}
QUICK = {**ROLES, "trials": 1, "search_folds": 2}


def merit(people):
    """The simulation's own log-odds of repaying, apart from the group."""
    income, debt = (people["income"] - 60_000) / 12_000, (people["debt_ratio"] - 0.35) / 0.08
    return 1.2 * income - 0.8 * debt + 0.6 * (people["housing"] == "own")


def redlining(people):
    return 600 + 40 * (merit(people) + 0.5 * (people["district_rating"] - 6))


def against(data, incumbent, **settings):
    """A comparison without the slow lottery, which no answer rests on."""
    spec = evenhand.Spec(**QUICK | settings)
    with modeling_libraries():
        dataset = read(data, spec, None, incumbent)
        return run(dataset, spec, ["baseline", "reweighing", "alternative"])[0]


def incumbent_of(data, incumbent, **settings):
    return read(data, evenhand.Spec(**QUICK | settings), None, incumbent).incumbent


def said(result):
    return " ".join(finding.text for finding in result.findings)


@pytest.fixture(scope="module")
def book():
    """Both groups repay alike, so a score that reads the district has a gap for no gain."""
    frame = pd.DataFrame(loans(2500, gap=0)).drop(columns="id")
    return frame.assign(points=redlining(frame))


@pytest.fixture(scope="module")
def examined(book):
    return evenhand.compare(book, incumbent="points", cutoff=600, **QUICK)


def test_the_incumbent_is_measured_on_the_same_rows_and_changes_are_from_it(book, examined):
    tested = book[[letter == "E" for letter in examined.split.folds[0].assignment]]
    rates = (tested["points"] >= 600).groupby(tested["group"]).mean()
    theirs, baseline = examined.track("incumbent"), examined.track("baseline")
    assert theirs.auc.value == pytest.approx(
        roc_auc_score(tested["repaid"] == "yes", tested["points"])
    )
    assert theirs.impact_ratio.value == pytest.approx(rates["B"] / rates["A"])
    assert theirs.change == {}
    gain = baseline.change["auc"].difference.value
    assert gain == pytest.approx(baseline.auc.value - theirs.auc.value)
    assert baseline.selection_rate.value == pytest.approx(theirs.selection_rate.value, abs=0.05)
    assert "points" not in examined.features


def test_a_needless_gap_is_found_with_a_warning(examined, tmp_path):
    assert (examined.incumbent.answer, examined.findings[0].level) == ("found", "adverse")
    assert examined.incumbent.replacement.impact_ratio.value > 0.9
    assert "a model about as accurate reaches" in examined.headline
    assert "may have been trained on the test rows" in said(examined)
    examined.save(tmp_path / "r.json")
    assert evenhand.load_result(tmp_path / "r.json") == examined
    examined.save(tmp_path / "r.md")
    assert "Paired change from the incumbent" in (tmp_path / "r.md").read_text()


def test_nothing_betters_the_true_and_even_score(book):
    result = against(book.assign(points=merit(book))[:1000], "points")
    assert result.incumbent.answer != "found"
    assert "four-fifths costs nothing" in said(result)


def test_an_incumbent_that_saw_the_answers_has_no_equal_and_is_suspected(book):
    seen = book["points"] + 150 * (book["repaid"] == "yes")
    result = against(book.assign(points=seen)[:600], "points")
    assert (result.incumbent.answer, result.incumbent.replacement) == ("none", None)
    assert "above the tuned baseline's" in said(result)


def test_a_pass_or_fail_incumbent_is_matched_on_accuracy(book):
    result = against(book.assign(points=1 * (book["points"] >= 600))[:1000], "points")
    assert result.track("incumbent").auc.value is None
    assert "within 0.02 of the incumbent's accuracy" in said(result)


def test_a_column_a_function_and_an_estimator_give_the_same_scores(book):
    x, rest = book[["income", "district_rating"]] / [1e4, 1], book.drop(columns="points")
    rest = rest.assign(**x)
    fitted = LogisticRegression().fit(x, book["repaid"])

    def function(rows):
        assert "repaid" not in rows[0]
        return fitted.predict_proba(pd.DataFrame(rows)[list(x)])[:, 1]

    column = incumbent_of(rest.assign(chance=fitted.predict_proba(x)[:, 1]), "Chance")
    assert incumbent_of(rest, function).scores == pytest.approx(column.scores)
    assert incumbent_of(rest, fitted).scores == pytest.approx(column.scores)
    assert (column.cutoff, incumbent_of(rest, fitted).cutoff) == (None, 0.5)


def test_a_risk_score_must_be_declared_as_one(book):
    risky = book.assign(points=1000 - book["points"])
    with pytest.raises(SpecError, match="Add lower_is_better"):
        incumbent_of(risky, "points")
    turned = incumbent_of(risky, "points", lower_is_better=True, cutoff=400)
    plain = incumbent_of(book, "points", cutoff=600)
    assert ((turned.scores >= turned.cutoff) == (plain.scores >= plain.cutoff)).all()


def test_people_without_a_score_leave_every_track_and_are_counted(book):
    points = book["points"].astype(object).where(np.arange(len(book)) >= 30, "no hit")
    spec = evenhand.Spec(**QUICK, where="housing=rent")
    dataset = read(book.assign(points=points), spec, None, "points")
    assert dataset.rows.left_out["the incumbent has no score"] == sum(
        book["housing"][:30] == "rent"
    )
    assert dataset.incumbent.scores == pytest.approx(book["points"].to_numpy()[dataset.places])


@pytest.mark.parametrize("is_uneven", [True, False])
def test_a_group_that_more_often_has_no_score_is_named(is_uneven, book):
    group = book["group"][0]
    is_blank = (book.index % 4 == 0) & ((book["group"] == group) | (not is_uneven))
    data = book.assign(points=book["points"].mask(is_blank))
    warned = " ".join(read(data, evenhand.Spec(**QUICK), None, "points").warnings)
    assert (f"whose group is {group}, against 0.0% of the rest" in warned) == is_uneven
    assert ("more than chance" in warned) == is_uneven


@pytest.mark.parametrize(
    ("incumbent", "settings", "message"),
    [
        ("point", {}, "Did you mean 'points'"),
        ("housing", {}, "no score for 200 of 200"),
        ("points", {"cutoff": 0.5}, "decides alike for everyone"),
        ("points", {"feature": "points"}, "the incumbent's score"),
        (lambda rows: 1 / 0, {}, "ZeroDivisionError"),
        (lambda rows: [1] * len(rows), {}, "the same score"),
        (None, {"cutoff": 600}, "go with incumbent="),
    ],
)
def test_an_unusable_incumbent_is_refused(incumbent, settings, message, book):
    with pytest.raises((SpecError, DataError), match=message):
        incumbent_of(book[:200], incumbent, **settings)


def test_a_spec_cannot_name_code(book):
    with pytest.raises(SpecError, match="A spec can name only a column"):
        evenhand.compare(book, spec=evenhand.Spec(incumbent="os:getcwd", **QUICK))
