import duckdb
import pandas as pd
import pytest

import evenhand
from evenhand import Spec
from evenhand.people.guessing import noticing
from evenhand.people.guessing.noticing import notice
from evenhand.tables.opening import open_table

HIRING = {"group": "sex", "decision": "status", "favorable": "Hired"}


def cautions(data, **settings):
    with open_table(pd.DataFrame(data) if isinstance(data, dict) else data) as table:
        return notice(table, Spec(**settings))


def twice(name, statuses=("Rejected", "Hired")):
    return {name: [1, 1, 2], "sex": ["F", "F", "M"], "status": [*statuses, "Hired"]}


@pytest.mark.parametrize(
    "name",
    ["Candidate ID", "applicantId", "EMPLID", "Employee #", "loan_number", "E-mail Address", "id"],
)
def test_a_repeated_id_is_noticed_with_its_flags(name):
    (said,) = cautions(twice(name), **HIRING)
    assert "3 rows hold 2 different ids" in said
    assert f"--one-per {name} --repeats best" in said.replace('"', "")


@pytest.mark.parametrize(
    "name", ["Requisition ID", "job_id", "Manager ID", "Recruiter Email", "branch_no", "race.id"]
)
def test_other_ids_may_repeat(name):
    assert cautions(twice(name), **HIRING) == ()


def test_repeats_that_agree_need_no_rule():
    (said,) = cautions(twice("id", ["Rejected"] * 2), **HIRING)
    assert "--repeats" not in said


@pytest.mark.parametrize("cover", [{"one_per": "id"}, {"cluster": "ID"}, {"where": "status=Hired"}])
def test_repeats_that_are_dealt_with_are_not_mentioned(cover):
    assert cautions(twice("id"), **HIRING, **cover) == ()


def test_stand_ins_for_no_id_are_not_repeats():
    data = twice("Employee ID") | {"Employee ID": ["N/A", "N/A", "7"]}
    assert cautions(data, **HIRING) == ()


def test_row_numbers_of_stacked_files_are_not_people():
    data = {"id": [1, 2, 1, 2], "sex": ["F", "F", "M", "M"], "status": ["Hired"] * 4}
    assert cautions(data, **HIRING) == ()


def test_repeats_far_apart_are_found_in_a_relation():
    with duckdb.connect() as connection:
        rows = connection.sql(
            "SELECT range % 100000 AS candidate_id, 'F' AS sex, 'Hired' AS status "
            "FROM range(120000)"
        )
        (said,) = cautions(rows, **HIRING)
    assert "120,000 rows hold 100,000 different ids" in said


def test_repeats_across_files_are_found(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text("email,sex,status\nx@example.com,F,Hired\n")
    (said,) = cautions([tmp_path / "a.csv", tmp_path / "b.csv"], **HIRING)
    assert "--one-per email" in said


@pytest.mark.parametrize(
    "value",
    ["Withdrew", "Candidate withdrew", "In process", "Active", "On hold", "Offer declined"],
)
def test_undecided_people_counted_as_turned_down_are_noticed(value):
    data = {"state": ["Hired", "Rejected", value], "hired": ["Y", "N", "N"]}
    roles = {"decision": "hired", "favorable": "Y"}
    (said,) = cautions(data, **roles)
    assert f"--undecided state={value}" in said.replace('"', "")
    assert cautions(data, **roles, undecided=f"State={value.upper()}") == ()
    assert cautions(data, **roles, where=["state=Hired", "state=Rejected"]) == ()
    assert cautions(data, decision="state", favorable="Hired", unfavorable="Rejected") == ()


def test_withdrawals_at_the_end_of_a_sorted_file_stop_at_a_stage():
    data = {"stage": ["Offer"] * 2000 + ["Interview"], "Status": ["Done"] * 2000 + ["Withdrawn"]}
    (said,) = cautions(data, stage="stage", stage_order="Interview,Offer")
    assert "stopped at a stage" in said


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("Status", ["Active", "Active", "Laid off"]),
        ("Status", ["Active", "Active", "Inactive"]),
        ("Requisition Status", ["Filled", "On hold", "Filled"]),
        ("Background check status", ["Pending", "Pending", "Done"]),
        ("Status", ["Hired", "Offer withdrawn", "Rejected"]),
    ],
)
def test_statuses_of_other_things_are_not_mentioned(column, values):
    data = {column: values, "promoted": ["Y", "N", "N"]}
    assert cautions(data, decision="promoted", favorable="Y") == ()


def test_tables_of_counts_are_noticed():
    long = {"sex": list("FFMM"), "status": ["Hired", "Rejected"] * 2, "Count": [5, 20, 9, 11]}
    assert "Add --count Count." in cautions(long, **HIRING)[0]
    assert cautions(long, **HIRING, count="Count") == ()
    wide = {"Race": ["White", "Black"], "Applied": [200, 100], "Hired": [80, 20]}
    assert "--total Applied --selected Hired" in cautions(wide, score="Hired")[0]
    assert cautions(wide, total="Applied", selected="Hired") == ()


@pytest.mark.parametrize(
    ("name", "decision", "favorable"),
    [
        ("resume-callbacks/resume.csv", "received_callback", "1"),
        ("compas/compas-scores-two-years.csv", "two_year_recid", "0"),
        ("boston-hmda/HMDA.csv", "deny", "no"),
    ],
)
def test_clean_public_files_get_no_caution(public_data, name, decision, favorable):
    assert cautions(public_data / name, decision=decision, favorable=favorable) == ()


@pytest.mark.parametrize(
    ("kept", "said"),
    [
        ({"where": "round>=2"}, 0),
        ({"where": "status!=Rejected"}, 0),
        ({"date": "day", "since": "2026-02-01"}, 0),
        ({"where": "round<3"}, 1),
        ({"date": "day", "since": "2026-01-01"}, 1),
    ],
)
def test_only_the_rows_that_are_kept_count(kept, said):
    data = twice("id") | {"round": [1, 2, 2], "day": ["2026-01-05", "2026-02-05", "2026-02-06"]}
    assert len(cautions(data, **HIRING, **kept)) == said


def test_a_late_row_from_a_roster_does_not_hide_open_applications(monkeypatch):
    monkeypatch.setattr(noticing, "SAMPLE_ROWS", 30)
    statuses = ["Hired", "Rejected", "Active"] * 11 + ["Terminated"]
    data = pd.DataFrame({"sex": ["F", "M"] * 17, "status": statuses})
    (said,) = evenhand.audit(data, **HIRING, unfavorable=["Rejected", "Active"]).cautions
    assert "--undecided status=Active" in said
