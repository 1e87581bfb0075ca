import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evenhand

HEAD = ("Race,Applied,Hired", "White,200,80", "Black,100,20")
JOBS = (
    "Job,Sex,Applied,Hired",
    "Cook,Male,100,60",
    "Cook,Female,100,30",
    "Clerk,Male,50,10",
    "Clerk,Female,150,15",
)


def audit(data, group="Race", **more):
    return evenhand.audit(data, group=group, total="Applied", selected="Hired", **more)


def counts(result):
    return {group.name: (group.selected, group.n) for group in result.tables[0].groups}


def test_a_row_holds_a_groups_two_counts(write):
    result = audit(write(*HEAD))
    assert result.tables[0].group("Black").impact_ratio.value == pytest.approx(0.5)
    assert (result.rows.read, result.rows.used, result.people) == (2, 2, 300)
    assert result.provenance.settings == {
        "group": ["Race"],
        "total": "Applied",
        "selected": "Hired",
    }


@pytest.mark.parametrize("name", ["Overall_totals", "Total applicants", "All", "Grand Total"])
def test_a_totals_row_is_known_by_name_when_a_count_is_suppressed(write, name):
    result = audit(write(*HEAD, "Asian,<5,*", f"{name},304,101"))
    assert counts(result) == {"White": (80, 200), "Black": (20, 100)}
    assert result.rows.left_out == {"total row": 1, "count is suppressed": 1}


@pytest.mark.parametrize("name", ["Acme Inc", ""])
def test_a_row_that_sums_the_others_is_left_out_with_a_note(write, name):
    result = audit(write(*HEAD, f"{name},300,100"))
    assert (result.people, result.rows.left_out) == (300, {"total row": 1})
    assert any("equal the sums" in note for note in result.notes)


def test_a_subtotal_of_some_groups_is_left_out(write):
    result = audit(write(*HEAD, "Asian,50,15", "Minority,150,35", "All other races,9,3"))
    assert set(counts(result)) == {"White", "Black", "Asian", "All other races"}


def test_a_real_group_that_happens_to_equal_the_others_stays(write):
    assert audit(write(*HEAD, "Asian,100,60")).people == 400


@pytest.mark.parametrize("name", ["Overall_totals", "Total applicants", "Acme Inc"])
def test_a_table_with_one_count_loses_its_totals_too(write, name):
    rows = ["White,yes,80", "White,no,120", "Black,yes,20", "Black,no,80"]
    path = write("Race,hired,n", *rows, f"{name},yes,100", f"{name},no,200")
    result = evenhand.audit(path, group="Race", decision="hired", favorable="yes", count="n")
    assert (result.people, result.rows.left_out) == (300, {"total row": 2})


@pytest.mark.parametrize("by", [(), "Job"])
def test_subtotals_are_left_out_in_any_column(write, by):
    totals = ["Cook,Both,200,90", "Clerk,Both,200,25", "All jobs,Male,150,70"]
    result = audit(write(*JOBS, *totals, "All jobs,Female,250,45"), "Sex", by=by)
    assert counts(result) == {"Male": (70, 150), "Female": (45, 250)}
    assert result.rows.left_out == {"total row": 4}


def test_a_column_of_all_that_repeats_nobody_stays(write):
    path = write(
        "Race,Sex,Applied,Hired", "White,All,200,80", "Black,All,100,20", "All,Male,170,60"
    )
    assert counts(audit(path)) == {"White": (80, 200), "Black": (20, 100)}


def test_a_filter_applies_to_the_suppressed_rows_too(write):
    result = audit(write(*JOBS, "Clerk,Nonbinary,*,*"), "Sex", where={"Job": "Cook"})
    assert (result.people, result.rows.read, result.suppressed) == (200, 5, None)


@pytest.mark.parametrize("cell", ["na", "*", "<5", "-", "", "1-4", "fewer than 10"])
def test_a_suppressed_group_is_shown_and_the_rest_are_audited(write, cell):
    result = audit(write(*HEAD, f"Asian,12,{cell}"))
    assert [row["group"] for row in result.to_dict()["suppressed"]] == [["Asian"]]
    assert result.people == 300
    assert any("suppressed for Asian" in finding.text for finding in result.findings)
    assert "Groups whose counts are suppressed" in str(result)


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("Asian,10,12", "12 in column 'Hired', more than the 10"),
        ("Asian,-10,2", "'Applied' has '-10'"),
        ("Asian,10,2.5", "'Hired' has '2.5'"),
        ("Asian,10,20%", "'Hired' has '20%'"),
        ("Asian,1O0,2", "'Applied' has '1O0'"),
    ],
)
def test_an_impossible_count_is_an_error(write, row, words):
    with pytest.raises(evenhand.DataError, match=f"data.csv.*{words}"):
        audit(write(*HEAD, row))


def test_a_long_name_with_blank_counts_is_no_footnote(write):
    name = "Native Hawaiian or Other Pacific Islander (Not Hispanic or Latino)"
    assert audit(write(*HEAD, f"{name},,", "Asian,50,20")).suppressed[0].group == (name,)


def test_thousands_are_read_as_written(write):
    assert counts(audit(write(*HEAD, 'Asian,"1,200",300')))["Asian"] == (300, 1200)


def test_the_two_columns_go_together_and_alone(write):
    with pytest.raises(evenhand.SpecError, match="go together"):
        evenhand.audit(write(*HEAD), group="Race", total="Applied")
    with pytest.raises(evenhand.SpecError, match="Drop decision="):
        audit(write(*HEAD), decision="Hired")


def test_a_count_of_layoffs_must_be_declared_unfavorable(write):
    path = write("Age,Staff,Laid off", "Older,400,60", "Younger,600,12")
    roles = {"group": "Age", "total": "Staff", "selected": "Laid off"}
    assert "--unfavorable" in evenhand.audit(path, **roles).findings[0].text
    assert "7.5 times" in evenhand.audit(path, unfavorable="Laid off", **roles).headline


def test_local_law_144_takes_a_table_of_counts(write):
    rows = ["Male,White,100,50", "Female,White,100,40", "Male,Asian,50,20", "Female,Asian,50,10"]
    result = audit(write("Sex,Race,Applied,Hired", *rows), ["Sex", "Race"], standard="ll144")
    assert result.table("Sex", "Race").group("Female", "Asian").impact_ratio.value == pytest.approx(
        0.4
    )
    assert len(result.ll144.tables) == 3


@settings(max_examples=4)
@given(st.lists(st.tuples(st.integers(0, 40), st.integers(1, 40)), min_size=3, max_size=3))
def test_counts_give_what_a_row_for_each_person_gives(pairs):
    groups = list(zip(["White", "Black", "Asian"], pairs, strict=True))
    table = pd.DataFrame([(g, x + y, x) for g, (x, y) in groups], columns=HEAD[0].split(","))
    rows = [(g, said) for g, (x, y) in groups for said in ["yes"] * x + ["no"] * y]
    frame = pd.DataFrame(rows, columns=["Race", "d"])
    each = evenhand.audit(frame, group="Race", decision="d", favorable="yes", unfavorable="no")
    assert audit(table).tables[0].groups == each.tables[0].groups
