import pandas as pd
import pytest

import evenhand
from evenhand.report.sections import rows_to_people
from evenhand.results import Rows


def test_a_gap_is_told_as_who_how_much_and_how_sure(audit_counts):
    assert audit_counts({"Black": (157, 2435), "White": (235, 2435)}).headline == (
        "Black applicants were selected 0.67 times as often as White applicants (6.4% against "
        "9.7%), an adverse gap that is unlikely to be chance."
    )


def test_a_bare_code_is_told_with_its_column(audit_counts):
    headline = audit_counts({"1": (30, 100), "2": (60, 100)}).headline
    assert headline.startswith("People whose g is 1 were selected 0.50 times as often as people")


def test_long_labels_keep_the_headline_short(audit_counts):
    long = "of a rather long description that goes on and on for a while"
    headline = audit_counts({f"A {long}": (30, 100), f"B {long}": (60, 100)}).headline
    assert len(headline.split()) <= 40


@pytest.mark.parametrize("focus", ["favorable", "unfavorable"])
def test_layoffs_lead_with_the_denial_ratio(audit_counts, focus):
    headline = audit_counts({"Older": (340, 400), "Younger": (588, 600)}, focus=focus).headline
    assert headline.startswith("Older people had the unfavorable result 7.5 times as often")
    assert "(15.0% against 2.0%)" in headline


@pytest.mark.parametrize(
    "groups", [{"A": (30, 100), "B": (60, 100)}, {"A": (340, 400), "B": (588, 600)}]
)
def test_the_headline_is_the_same_whichever_side_is_the_reference(audit_counts, groups):
    assert audit_counts(groups, reference={"g": "A"}).headline == audit_counts(groups).headline


def test_an_empty_intersection_is_no_comparison():
    frame = pd.DataFrame([("F", "x"), ("M", "x"), ("M", "y")], columns=["sex", "g"])
    result = evenhand.audit(
        frame.assign(n=4000, x=2000), group=["sex", "g"], total="n", selected="x"
    )
    assert not result.fails("inconclusive")
    assert result.headline == "No adverse gap in selection rates shows in 4 comparisons."


def test_denials_are_told_when_the_reference_has_none(audit_counts):
    assert "more often than" in audit_counts({"A": (360, 400), "B": (600, 600)}).headline


def test_an_adverse_gap_among_high_rates_gives_both_ratios(audit_counts):
    headline = audit_counts({"Older": (280, 400), "Younger": (588, 600)}).headline
    assert "0.71 times" in headline
    assert "15 times" in headline


def test_a_caution_comes_first_and_nothing_reassures():
    rows = [(f"{g}{i}", g, i % 2) for g in ("Male", "Female") for i in range(400) for _ in "ab"]
    frame = pd.DataFrame(rows, columns=["Candidate ID", "sex", "hired"])
    result = evenhand.audit(frame, group="sex", decision="hired", favorable=1)
    assert "--one-per" in result.findings[0].text
    assert result.cautions == (result.findings[0].text,)
    assert result.headline.startswith("These figures may mislead")
    assert "No adverse" not in result.headline


@pytest.mark.parametrize(("column", "pointed"), [("Base_Salary", True), ("test_score", False)])
def test_a_score_that_is_an_amount_points_to_gap(column, pointed):
    frame = pd.DataFrame({"sex": ["Male", "Female"] * 20, column: range(40)})
    findings = evenhand.audit(frame, group="sex", score=column).findings
    assert any("evenhand gap" in finding.text for finding in findings) == pointed


def test_the_steps_from_rows_to_people_add_up():
    table = rows_to_people(Rows.of(60, {"outside the where filter": 30, "total row": 10}), 60)
    assert [row[2] for row in table.rows] == [100, 70, 60, 60]


def test_rows_dropped_on_purpose_are_not_called_unusable(write):
    rows = [f"{job},{sex},{hired}" for job in "AB" for sex in "MF" for hired in "01"]
    path = write("job,sex,hired", *rows)
    result = evenhand.audit(path, group="sex", decision="hired", favorable=1, where={"job": "A"})
    assert not any("no usable" in finding.text for finding in result.findings)
    assert "Outside the where filter" in str(result)


@pytest.fixture
def unequal_opportunity():
    """Half of each group is selected, but 80% of A's good people and 50% of B's."""
    cells = {"A": (400, 100, 100, 400), "B": (250, 250, 250, 250)}
    pairs = [(1, 1), (1, 0), (0, 1), (0, 0)]
    rows = [(g, *pair, n) for g in cells for pair, n in zip(pairs, cells[g], strict=True)]
    frame = pd.DataFrame(rows, columns=["g", "hired", "good", "n"])
    roles = {"group": "g", "decision": "hired", "favorable": 1, "count": "n"}
    return lambda **more: evenhand.audit(frame, outcome="good", good_outcome=1, **roles, **more)


def test_fail_on_counts_only_the_definitions_named(unequal_opportunity):
    plain, named = unequal_opportunity(), unequal_opportunity(definition="Equal-Opportunity")
    assert not plain.fails()
    assert plain.fails("significant", definitions=["equal opportunity"])
    assert named.fails()
    assert not named.fails(definitions=())
    assert "Equal opportunity is not met" in named.headline


def test_a_definition_that_cannot_be_counted_is_an_error(audit_counts):
    groups = {"A": (5, 10), "B": (5, 10)}
    with pytest.raises(evenhand.SpecError, match=r"Choose from .*equalized_odds"):
        audit_counts(groups, definition="fairness")
    with pytest.raises(evenhand.SpecError, match=r"needs outcome=.*disparate_impact"):
        audit_counts(groups, definition="equal_opportunity")


def test_a_layoff_is_not_told_as_a_selection(write, tmp_path):
    rows = [f"{n},A,{'Yes' if n % 2 else 'No'},{'Yes' * (n % 4 == 1)}" for n in range(400)]
    result = evenhand.audit(
        write("id,unit,Veteran,Laid off", *rows),
        group="Veteran",
        decision="Laid off",
        unfavorable="Yes",
        favorable="(blank)",
        focus="unfavorable",
        one_per=["id", "unit"],
    )
    assert result.headline.startswith("People with Yes under Veteran had the unfavorable result")
    assert result.rule.text == (
        "The favorable result means that Laid off is blank; the unfavorable one, Yes."
    )
    result.save(tmp_path / "r.md")
    assert "400 people, counted once for each unit" in (tmp_path / "r.md").read_text()
