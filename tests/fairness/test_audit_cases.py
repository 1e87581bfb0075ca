"""Small inputs on which an audit can go silently wrong."""

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import evenhand
from evenhand import DataError, SpecError

HIRED = {"group": "g", "decision": "d", "favorable": "yes"}


def sizes(table):
    return {group.name: group.n for group in table.groups}


@pytest.mark.parametrize("kind", ["file", pd.DataFrame, pl.DataFrame, pa.table])
def test_a_blank_group_is_unknown(write, kind):
    columns = {"g": ["A", "A", "B", "B", None], "d": ["yes", "no", "yes", "no", "yes"]}
    data = (
        write("g,d", "A,yes", "A,no", "B,yes", "B,no", ",yes") if kind == "file" else kind(columns)
    )
    result = evenhand.audit(data, **HIRED)
    assert sizes(result.tables[0]) == {"A": 2, "B": 2}
    assert (result.tables[0].unknown, result.rows.used) == (1, 5)
    assert result.tables[0].unknown_rate.value == 1


def test_spellings_merge_and_are_listed(write):
    spellings = ["white", "White", "WHITE ", "White (Not Hispanic or Latino)"]
    data = write("g,d", *(f"{spelling},yes" for spelling in spellings), "Asian,no")
    result = evenhand.audit(data, **HIRED)
    assert sizes(result.tables[0]) == {"Asian": 1, "White": 4}
    (merge,) = result.merges
    assert {spelling.strip() for spelling in merge.spellings} == {s.strip() for s in spellings}


def test_decliners_are_never_the_reference(audit_counts):
    groups = {"Men": (40, 100), "Women": (40, 100), "Decline to self-identify": (70, 100)}
    table = audit_counts(groups).tables[0]
    assert [group.impact_ratio.value for group in table.groups] == [1, 1]
    assert (table.unknown, table.unknown_rate.value) == (100, 0.7)


def test_the_favorable_value_is_never_guessed(write):
    data = write("g,d", "A,hired", "A,hired", "B,rejected", "B,rejected")
    with pytest.raises(SpecError, match=r"'hired', 'rejected'.*favorable="):
        evenhand.audit(data, group="g", decision="d")
    result = evenhand.audit(data, group="g", decision="d", favorable="hired")
    assert result.tables[0].group("B").impact_ratio.value == 0


def test_a_blank_decision_is_not_a_rejection_unless_declared(write):
    data = write("g,d", "A,Yes", "A,No", "A,", "B,Yes", "B,N/A")
    result = evenhand.audit(data, **HIRED)
    assert sizes(result.tables[0]) == {"A": 2, "B": 1}
    assert result.rows.left_out == {"decision is blank": 2}
    declared = evenhand.audit(data, **HIRED, unfavorable=["No", "(blank)"])
    assert sizes(declared.tables[0]) == {"A": 3, "B": 1}


def test_a_third_decision_must_be_accounted_for(write):
    data = write("g,d", "A,Hired", "A,Rejected", "B,Withdrew", "B,Hired")
    roles = {"group": "g", "decision": "d", "favorable": "Hired"}
    with pytest.raises(SpecError, match=r"'Rejected', 'Withdrew'.*unfavorable="):
        evenhand.audit(data, **roles)
    result = evenhand.audit(data, **roles, unfavorable="Rejected")
    assert result.rows.left_out == {"decision has another value": 1}
    assert any("Withdrew" in note for note in result.notes)
    with pytest.raises(DataError, match="Did you mean 'Rejected'"):
        evenhand.audit(data, **roles, unfavorable=["Rejectd", "Withdrew"])


def test_a_favorable_value_that_never_occurs(write):
    data = write("g,d", "A,no", "B,no")
    with pytest.raises(DataError, match=r"'yes' never occurs.*'no'"):
        evenhand.audit(data, **HIRED)
    group = evenhand.audit(data, **HIRED, unfavorable="no").tables[0].group("B")
    assert group.parity_difference.value == 0
    assert group.impact_ratio.value is None
    assert group.impact_ratio.reason
    assert group.verdict == "not_assessable"


@pytest.mark.parametrize(("good", "fpr"), [("y", 1 / 4), ("n", 1 / 2)])
def test_positive_means_favorable(good, fpr):
    frame = pd.DataFrame({"g": "A", "o": list("yynnnn"), "d": list("ynynnn")})
    result = evenhand.audit(
        frame, group="g", decision="d", favorable=good, outcome="o", good_outcome=good
    )
    assert result.tables[0].groups[0].rates["fpr"].value == fpr


@pytest.mark.parametrize(
    ("lower", "passes", "rule"),
    [(False, [1, 1, 0], "0.8 or more"), (True, [0, 1, 1], "0.8 or less")],
)
def test_a_score_at_the_cutoff_passes(write, lower, passes, rule):
    data = write("g,s", "A,0.9", "B,0.8", "C,0.2")
    result = evenhand.audit(data, group="g", score="s", cutoff=0.8, lower_is_better=lower)
    assert [group.selected for group in result.tables[0].groups] == passes
    assert rule in str(result).replace("\n", " ")


def test_a_score_that_is_not_a_number_is_shown_with_its_row(write):
    data = write("g,s", "A,1", "A,absent", "B,2", "B,")
    result = evenhand.audit(data, group="g", score="s", cutoff=2)
    assert result.rows.left_out == {"score is blank": 1, "score is not a number": 1}
    assert [(bad.row, bad.value) for bad in result.bad_scores] == [(3, "absent")]


def test_no_good_outcomes_leaves_the_true_positive_rate_undefined(write):
    data = write("g,d,o", "A,yes,1", "A,no,0", "B,yes,0", "B,no,0", "B,no,")
    group = evenhand.audit(data, **HIRED, outcome="o", good_outcome=1).tables[0].group("B")
    assert group.rates["tpr"].value is None
    assert "good outcome" in group.rates["tpr"].reason
    assert (group.n, group.outcomes.unknown) == (3, 1)


def test_a_tiny_group_is_inconclusive(audit_counts):
    group = audit_counts({"A": (500, 997), "B": (0, 3)}).tables[0].group("B")
    rate = group.rates["selection_rate"]
    assert (rate.value, rate.low, rate.high) == pytest.approx((0, 0, 0.561), abs=6e-4)
    assert group.verdict == "inconclusive"


@pytest.mark.parametrize(
    "top", [{"Z": (1, 1)}, {"Z": (15, 15), "C": (400, 1000)}, {"Joint": (90, 100)}]
)
def test_who_cannot_be_the_reference(audit_counts, top):
    assert audit_counts({"A": (50, 100), "B": (50, 100), **top}).tables[0].reference == ("A",)


def test_similar_labels_stay_apart(write):
    data = write("sex,race,d", "F,Asian,yes", "F,Asian Indian,no")
    result = evenhand.audit(data, group=["sex", "race"], decision="d", favorable="yes")
    assert sizes(result.table("sex", "race")) == {"F, Asian": 1, "F, Asian Indian": 1}


def test_ages_are_cut_with_the_edge_in_the_upper_band(write):
    data = write("age,d", "39,yes", "40,no", "41,yes", "prefer not to say,no", ",yes")
    table = evenhand.audit(data, group="age:40", decision="d", favorable="yes").tables[0]
    assert (sizes(table), table.unknown) == ({"Under 40": 1, "40 and over": 2}, 2)


def test_age_ranges_and_codes(write):
    data = write("age,d", "<25,yes", "25-34,no", "35-44,no", ">74,yes", "8888,yes", "61 years,no")
    roles = {"decision": "d", "favorable": "yes"}
    table = evenhand.audit(data, group="age:25,45", **roles).tables[0]
    assert sizes(table) == {"Under 25": 1, "25 to under 45": 2, "45 and over": 2}
    assert table.unknown == 1
    with pytest.raises(DataError, match="'35-44', which lies on both sides of 40"):
        evenhand.audit(data, group="age:40", **roles)


def test_groups_are_not_pooled(audit_counts):
    groups = {"White": (5000, 10000), "Asian": (4000, 8000), "Black": (660, 2000)}
    group = audit_counts(groups).tables[0].group("Black")
    assert (group.impact_ratio.value, group.verdict) == (0.66, "adverse")
    assert group.p_adjusted == pytest.approx(3 * group.p_value, abs=0)


def test_a_gap_against_a_named_reference_counts_too(audit_counts):
    result = audit_counts({"F": (200, 1000), "M": (400, 1000)}, reference="g=f")
    group = result.tables[0].group("M")
    assert (group.impact_ratio.value, group.below_four_fifths) == (2, False)
    assert result.fails("adverse")
    assert "the other way" in result.findings[0].text


def test_high_approval_rates_show_in_the_denial_ratio(audit_counts):
    result = audit_counts({"A": (8000, 10000), "B": (9500, 10000)})
    group = result.tables[0].group("A")
    assert (group.verdict, group.denial_ratio.value) == ("clear", 4)
    assert "4.00 times" in result.findings[0].text
    assert [result.fails(c) for c in ("adverse", "inconclusive", "significant")] == [0, 0, 1]


def test_where_filters_before_the_median_is_taken(write):
    data = write("g,job,s", "A,Cook,1", "B,cook ,3", "A,Pilot,50", "B,Pilot,60", "B,Nurse,70")
    result = evenhand.audit(data, group="g", score="s", where="job=COOK")
    assert result.rule.cutoff == 2
    assert result.rows.left_out == {"outside the where filter": 3}
    with pytest.raises(DataError, match="Did you mean 'Pilot'"):
        evenhand.audit(data, group="g", score="s", where={"job": "pilto"})


def test_the_spec_can_add_change_and_switch_off_recodings(write):
    data = write("g,d", "NA,yes", "Caucasian,no", "White,yes", "x1,no")

    def found(**settings):
        return sizes(evenhand.audit(data, **HIRED, **settings).tables[0])

    assert found() == {"White": 2, "x1": 1}
    assert found(recode={"g": {"X1": "White", "NA": "NA"}}) == {"NA": 1, "White": 3}
    assert found(recode={"g": {"x1": "unknown", "Caucasian": "C"}}) == {"C": 1, "White": 1}
    assert found(builtin_recodes=False) == {"Caucasian": 1, "NA": 1, "White": 1, "x1": 1}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"group": "gg"}, "Did you mean 'g'"),
        ({"score": "d"}, "either decision= or score="),
        ({"cutoff": 3}, "cutoff= goes with score="),
        ({"group": ["g", "G"]}, "named twice"),
        ({"group": "g:old"}, "Cannot cut"),
        ({"group": "g:40"}, "no number to cut"),
        ({"reference": "d=yes"}, "the groups are 'g'"),
        ({"reference": "g=C"}, "never occurs"),
        ({"unfavorable": "YES"}, "both"),
        ({"favourable": "yes"}, "Did you mean 'favorable'"),
    ],
)
def test_mistakes_are_named(write, settings, message):
    with pytest.raises(evenhand.EvenhandError, match=message):
        evenhand.audit(write("g,d", "A,yes", "B,no"), **HIRED | settings)
