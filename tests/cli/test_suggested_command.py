"""Exports with a planted truth, audited with the command that the bare file suggests."""

import json
import shlex
from itertools import product

import pandas as pd
import pytest


@pytest.fixture
def survey(run, tmp_path):
    def survey(rows, columns):
        pd.DataFrame(rows, columns=columns).to_csv(tmp_path / "export.csv", index=False)
        done = run("audit", "export.csv", "--json")
        assert done.status == 0, done.err
        return json.loads(done.out)

    return survey


@pytest.fixture
def follow(run, survey):
    def follow(rows, columns):
        command = survey(rows, columns)["suggestion"]
        done = run(*shlex.split(command)[1:-2], "--json")
        assert done.status == 0, (command, done.err)
        return command, json.loads(done.out)

    return follow


def counts(result, at=0):
    return {g["group"][0]: (g["selected"], g["n"]) for g in result["tables"][at]["groups"]}


def test_a_decision_is_audited_along_with_the_furthest_stage(follow):
    ends = {"Applied": (20, 60), "Screen": (40, 20), "Interview": (30, 15), "Hired": (10, 5)}
    rows = [
        (sex, stage, "Rejected" if stage == "Applied" else "Advanced")
        for stage, sizes in ends.items()
        for sex, size in zip(("Male", "Female"), sizes, strict=True)
        for _ in range(size)
    ]
    command, result = follow(rows, ["Gender", "Furthest Stage", "Screening Result"])
    assert "--stage 'Furthest Stage'" in command
    assert counts(result) == {"Male": (80, 100), "Female": (40, 100)}


def test_rows_left_out_are_told_once(run, write):
    path = write("sex,hired", *["F,yes", "M,no", "F,"] * 9)
    done = run("audit", str(path), "--group", "sex", "--decision", "hired", "--favorable", "yes")
    assert done.out.lower().count("decision is blank") == 1


def test_a_stage_history_sorted_by_stage(follow):
    # Only some take the assessment, so the dates and not the counts show where it comes.
    reach = {"Review": (400, 400), "Assessment": (50, 50), "Interview": (300, 300)}
    reach |= {"Ready for Hire": (200, 140)}
    rows = [
        (f"{sex}{person}", "R-1", sex, stage, f"03/{13 + day}/2026")
        for day, (stage, sizes) in enumerate(reach.items())
        for sex, size in zip(("Male", "Female"), sizes, strict=True)
        for person in range(size)
    ]
    command, result = follow(rows, ["Candidate ID", "Requisition ID", "Gender", "Step", "Date"])
    assert "--stage-order 'Review,Assessment,Interview,Ready for Hire'" in command
    assert counts(result) == {"Male": (200, 400), "Female": (140, 400)}


def test_a_status_history_with_refusals_and_withdrawals(follow):
    ends = {"M": ["Hired"] * 40 + ["Rejected"] * 40}
    ends["F"] = ["Hired"] * 20 + ["Rejected"] * 20 + ["Candidate Withdrew"] * 40
    rows = [
        (f"{sex}{person}", sex, status)
        for sex, last in ends.items()
        for person, end in enumerate(last)
        for status in ("New", "Under Review", "Interview", end)
    ]
    command, result = follow(rows, ["Person System ID", "Gender", "Status"])
    assert "'New,Under Review,Interview,Hired' --unfavorable Rejected" in command
    assert counts(result) == {"M": (40, 80), "F": (20, 40)}


def test_people_who_apply_again_or_are_still_active(follow):
    rows = [(i, "Male", "hired" if i % 2 else "rejected") for i in range(1, 201)]
    rows += [(i, "Female", "hired") for i in range(201, 301)]
    rows += [(i, "Female", "rejected") for i in range(291, 401)] * 3
    rows += [(i, "Female", "active") for i in range(401, 451)]
    rows = [(at, *row, "2026-01-05T10:00:00Z") for at, row in enumerate(rows)]
    columns = ["id", "candidate_id", "gender_description", "status", "applied_at"]
    command, result = follow(rows, columns)
    assert "--one-per candidate_id --repeats best --undecided status=active" in command
    assert counts(result) == {"Male": (100, 200), "Female": (100, 200)}


def test_loans(follow):
    ends = {"White": (285, 15, 10), "Black": (160, 40, 60)}
    rows = [
        (race, status)
        for race, sizes in ends.items()
        for status, size in zip(("Approved", "Denied", "Withdrawn"), sizes, strict=True)
        for _ in range(size)
    ]
    _, result = follow([(i, *row) for i, row in enumerate(rows)], ["Loan #", "Race", "Loan Status"])
    assert counts(result) == {"White": (285, 300), "Black": (160, 200)}
    assert result["tables"][0]["groups"][0]["verdict"] == "adverse"


def test_layoffs_by_birth_date(follow):
    rows = [("1970-05-01", "Laid off" if i < 60 else "Active") for i in range(400)]
    rows += [("1995-05-01", "Laid off" if i < 12 else "Active") for i in range(600)]
    columns = ["Date of Birth", "Status", "Status Date"]
    command, result = follow([(*row, "2026-03-01") for row in rows], columns)
    assert "--group 'Date of Birth:40'" in command
    assert "--focus unfavorable" in command
    assert counts(result) == {"Under 40": (588, 600), "40 and over": (340, 400)}


def test_a_table_of_counts(follow):
    _, result = follow([("White", 200, 80), ("Black", 100, 20)], ["Race", "Applied", "Hired"])
    assert counts(result) == {"White": (80, 200), "Black": (20, 100)}


@pytest.mark.parametrize("other", ["Relocate", "Relocation Offer", "Passed Background Check"])
@pytest.mark.parametrize("good", ["Hired", "Joined"])
def test_a_yes_or_no_column_is_not_taken_for_the_decision(survey, other, good):
    statuses = ["Rejected"] * 85 + [good] * 2 + [f"Queue {i}" for i in range(13)]
    rows = [("FM"[i % 2], ("Yes", "No")[i % 3 > 0], s) for i, s in enumerate(statuses)]
    found = survey(rows, ["Sex", other, "Where Now"])
    assert "--decision 'Where Now'" in found["suggestion"]
    assert "'Queue 0'" in " ".join(found["notes"])


def test_when_unsure_the_candidates_are_offered(survey):
    found = survey([("F", "Yes", "a"), ("M", "No", "b")] * 3, ["Sex", "Relocate", "Bucket"])
    assert "--decision COLUMN" in found["suggestion"]
    assert "'Relocate', 'Bucket'" in " ".join(found["notes"])


def test_two_columns_of_one_name_are_told_apart(survey):
    rows = list(product("FM", ["Full time", "Part time"], ["Hired", "Rejected"]))
    found = survey(rows, ["Sex", "Status", "Status"])
    assert [column["name"] for column in found["columns"]] == ["Sex", "Status (1)", "Status (2)"]
    assert "--decision 'Status (2)'" in found["suggestion"]


def test_mortgage_codes(run, public_data):
    listed = run("audit", public_data / "hmda-lar" / "travis_cu_2024_hmda.csv").out
    assert "--favorable 1 --favorable 2 --unfavorable 3 --focus unfavorable" in listed
    assert "--undecided action_taken=4 --undecided action_taken=5" in listed
