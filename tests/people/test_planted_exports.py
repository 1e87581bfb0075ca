"""Small exports with a planted truth, audited as they are and as suggested."""

import pandas as pd
import pytest

import evenhand
from evenhand.people.guessing.suggesting import first_rows, suggest
from evenhand.tables.opening import open_table

HISTORY = {
    "group": "Sex",
    "stage": "Status",
    "stage_order": "Applied,Interview,Hired",
    "unfavorable": "Rejected",
    "one_per": "Person ID",
}
LOANS = {"group": "Race", "decision": "Decision", "favorable": "Approved"}


def suggested(frame):
    with open_table(frame) as table:
        return suggest(table, first_rows(table))


def follow(frame):
    return evenhand.audit(frame, **suggested(frame).settings)


def counts(part):
    return {group.name: (group.selected, group.n) for group in part.tables[0].groups}


def told(result):
    return " ".join(finding.text for finding in result.findings)


def two_jobs(column):
    """Everyone applies to both. Support hires 80% of each sex; Engineer, 10% against 40%."""
    rows = [
        (f"{sex}{i}", job, status, sex)
        for sex, engineers in (("F", 10), ("M", 40))
        for i in range(100)
        for job, hires in (("Support", 80), ("Engineer", engineers))
        for status in ("Applied", "Interview", "Hired" if i < hires else "Rejected")
    ]
    return pd.DataFrame(rows, columns=["Person ID", column, "Status", "Sex"])


def loans():
    """A fifth of Black borrowers are denied once, and a twentieth of White ones."""
    rows = [
        (f"{race}{i}", race, decision, f"2026-{month}-15")
        for race, denied in (("Black", 40), ("White", 10))
        for i in range(200)
        for decision, month in (("Denied" if i < denied else "Approved", "02"), ("Approved", "08"))
    ]
    frame = pd.DataFrame(rows, columns=["Borrower ID", "Race", "Decision", "Date"])
    return frame.assign(**{"Loan Number": range(len(frame))})


def histories(ends):
    rows = [
        (f"{sex}{i}", sex, status)
        for sex, own in ends.items()
        for i, end in enumerate(own)
        for status in filter(None, ("Applied", "Interview", end))
    ]
    return pd.DataFrame(rows, columns=["Person ID", "Sex", "Status"])


@pytest.mark.parametrize("column", ["Job Title", "Requisition ID"])
def test_a_person_counts_in_each_job(column):
    result = evenhand.audit(two_jobs(column), by=column, **HISTORY)
    strata = {s.stratum[0]: s for s in result.tables[0].strata.listed}
    assert {g.group[0]: g.selected for g in strata["Engineer"].groups} == {"F": 10, "M": 40}
    assert f"once in each {column}" in " ".join(result.notes)
    assert not result.cautions
    assert counts(follow(two_jobs(column))) == {"F": (90, 200), "M": (120, 200)}


def test_any_other_column_splits_nobody_and_the_first_finding_says_so():
    result = evenhand.audit(two_jobs("Recruiter"), by="Recruiter", **HISTORY)
    assert result.people == 200
    assert "--one-per Recruiter" in result.findings[0].text


def test_a_job_that_is_on_only_some_rows_splits_nobody():
    frame = two_jobs("Job").query("Job == 'Support'").copy()
    frame["Job"] = frame["Job"].where(frame["Status"] != "Applied")
    assert evenhand.audit(frame, by="Job", **HISTORY).people == 200


def test_separate_loans_keep_their_denials_and_are_called_rows():
    result = follow(loans())
    assert counts(result) == {"Black": (360, 400), "White": (390, 400)}
    assert result.tables[0].cluster == "Borrower ID"
    assert result.headline.startswith("Rows for Black")
    assert "800 rows in" in str(result)
    assert '--cluster "Borrower ID"' in evenhand.audit(loans(), **LOANS).cautions[0]


def test_the_best_result_says_how_many_refusals_it_hides():
    result = evenhand.audit(loans(), one_per="Borrower ID", repeats="best", **LOANS)
    assert "gave way to a favorable one: 50." in " ".join(result.notes)
    result = evenhand.audit(two_jobs("Job"), **HISTORY)
    assert "gave way to a favorable one: 110." in " ".join(result.notes)


def test_periods_with_clusters_and_denials():
    settings = {"date": "Date", "period": "quarter", "focus": "unfavorable", **LOANS}
    for cluster in (None, "Borrower ID"):
        first, *_, last = evenhand.audit(loans(), cluster=cluster, **settings).periods
        black = first.tables[0].group("Black")
        assert (black.denial_ratio.value, black.verdict) == (pytest.approx(4), "adverse")
        assert all(group.verdict != "adverse" for group in last.tables[0].groups)


def test_copies_of_a_row_add_no_certainty_to_a_period():
    def width(frame, **more):
        result = evenhand.audit(frame, date="Date", period="quarter", **LOANS, **more)
        ratio = result.periods[0].tables[0].group("Black").impact_ratio
        return ratio.high - ratio.low

    copied = pd.concat([loans()] * 4)
    assert width(copied, cluster="Borrower ID") == pytest.approx(width(loans()), rel=0.1)


def test_a_scan_says_when_clusters_are_too_few():
    frame = loans().assign(Branch=lambda f: f.index % 3)
    result = evenhand.audit(frame, scan="Date", cluster="Branch", **LOANS)
    assert "could establish nothing" in told(result)
    assert "clusters of Branch" in told(result)


@pytest.mark.parametrize(
    ("name", "day"),
    [
        ("Date and Time Completed", "03/15/2023 02:30 PM"),
        ("Interview Date", "2023-03-15"),
        ("Event Date", "45000.5"),
    ],
)
def test_ages_are_taken_on_the_day_of_the_event(name, day):
    rows = [(born, day, s) for born in ("1984-06-01", "1970-06-01") for s in ("Hired", "Rejected")]
    result = follow(pd.DataFrame(rows, columns=["Date of Birth", name, "Status"]))
    assert counts(result) == {"Under 40": (1, 2), "40 and over": (1, 2)}


@pytest.mark.parametrize(
    ("name", "value"), [("Hire Date", "2001-03-15"), ("Application ID", "45000")]
)
def test_what_is_not_the_day_of_the_event(name, value):
    frame = pd.DataFrame({"DOB": "1984-06-01", name: value, "Laid Off": ["Y", "N"]})
    assert "date" not in suggested(frame).settings


@pytest.mark.parametrize(
    "reason",
    ["Accepted Another Offer", "Took another job", "No-show", "Not Interested", "Unresponsive"],
)
def test_those_who_chose_to_leave_were_not_turned_down(reason):
    rows = [(sex, "Y", "") for sex in "FM"] + [(sex, "N", "Not qualified") for sex in "FM"]
    frame = pd.DataFrame([*rows, ("F", "N", reason)] * 5, columns=["Sex", "Hired", "Disposition"])
    assert counts(follow(frame)) == {"F": (5, 10), "M": (5, 10)}
    assert reason in evenhand.audit(frame, group="Sex", decision="Hired", favorable="Y").cautions[0]


@pytest.mark.parametrize("reason", ["Position Cancelled", "Duplicate application"])
def test_a_closed_job_is_left_to_the_user(reason):
    frame = pd.DataFrame({"Sex": list("FM"), "Hired": list("YN"), "Reason": ["", reason]})
    guess = suggested(frame)
    assert "undecided" not in guess.settings
    assert f'--undecided "Reason={reason}"' in " ".join(guess.notes)


def test_a_history_with_no_ending_is_still_in_process():
    ends = {"M": ["Hired", "Rejected"] * 50, "F": ["Hired", "Rejected", None] * 50}
    result = evenhand.audit(histories(ends), **HISTORY)
    assert counts(result) == {"F": (50, 100), "M": (50, 100)}
    assert "still in process: 50." in " ".join(result.notes)
    assert not result.cautions


def test_where_endings_are_rare_the_first_finding_warns():
    ends = {sex: ["Hired", None] * 50 + ["Rejected"] for sex in "FM"}
    result = evenhand.audit(histories(ends), **HISTORY)
    assert counts(result) == {"F": (50, 101), "M": (50, 101)}
    assert "100 just stop" in result.findings[0].text


@pytest.mark.parametrize("bad", ["Laid Off", "Denied", "Terminations"])
def test_counts_of_a_bad_result(bad):
    rows = [("A", "Under 40", 600, "12"), ("A", "40 and over", 400, "60")]
    rows += [("B", "Under 40", 9, "<5"), ("B", "40 and over", 8, "*"), ("C", "Under 40", 7, "na")]
    result = follow(pd.DataFrame(rows, columns=["Unit", "Age Group", "Employees", bad]))
    older = result.tables[0].group("40 and over")
    assert (older.denial_ratio.value, older.verdict) == (pytest.approx(7.5), "adverse")


def test_the_suggestion_offers_to_compare_within_jobs():
    assert '--by "Job Title"' in " ".join(suggested(two_jobs("Job Title")).notes)


def test_an_adverse_gap_over_several_jobs_names_the_flag():
    frame = loans().query("Date < '2026-03'").assign(Product=lambda f: f.index % 4)
    settings = {"focus": "unfavorable", **LOANS}
    result = evenhand.audit(frame, **settings)
    assert "--by Product" in told(result)
    assert not result.cautions
    assert "--by Product" not in told(evenhand.audit(frame, by="Product", **settings))


def test_a_header_that_repeats_a_name_is_still_the_header(write):
    rows = [f"{'FM'[i % 2]},Hired,Open,Full time,Paris" for i in range(20)]
    path = write("Sex,Status,Status,Status,City", "F,Rejected,Closed,Part time,Rome", *rows)
    with open_table(path) as table:
        assert table.column("City") == "City"
