"""A file with pay or a price gets `evenhand gap` as a suggestion."""

import json
import shlex

import pytest
from typer.testing import CliRunner

from evenhand.cli import build_app
from evenhand.people.values.amounts import kind_of_amount


def suggested(path):
    survey = json.loads(CliRunner().invoke(build_app(), ["audit", str(path), "--json"]).stdout)
    lines = filter(None, (survey["suggestion"], survey.get("second_suggestion")))
    return [(words[1], " ".join(words[3:-2])) for words in map(shlex.split, lines)]


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("pay", ["Base Salary", "Bsal", "Sal77", "hourly_rate", "PayRate", "Annual Bonus"]),
        ("rate", ["interest_rate", "APR", "Origination Fee", "rate_spread"]),
        ("other", ["applicant_income", "Loan Amount"]),
        (None, ["Pay Grade", "Pay Frequency", "Rate Type", "Salary Band", "Pass Rate", "Company"]),
    ],
)
def test_kinds_of_amount(kind, names):
    assert [kind_of_amount(name) for name in names] == [kind] * len(names)


def test_a_payroll_has_no_decision_so_gap_comes_first(write):
    path = write(
        "Gender,Age,Job Title,Pay Grade,Bonus,Base Salary,Tenure,Performance Rating",
        *(
            f'{"FM"[i % 2]},{25 + i},Job {i % 3},{i % 5},{i * 10},"${50 + i},000",{i % 9},{i % 4}'
            for i in range(40)
        ),
    )
    flags = "--group Gender --amount Base Salary --log --control Tenure --by Job Title"
    assert suggested(path)[0] == ("gap", flags)


@pytest.mark.parametrize("priced", [True, False])
def test_a_loan_file_compares_the_price_and_never_the_income(write, priced):
    path = write(
        f"Sex,Decision,Annual Salary,Credit Score,{'Interest Rate' if priced else 'Branch'}",
        *(
            f"{'FM'[i % 2]},{'Approved' if i % 3 else 'Denied'},{40 + i}000,{600 + i},{5 + i / 10}"
            for i in range(40)
        ),
    )
    first, *others = suggested(path)
    flags = "--group Sex --amount Interest Rate --lower-is-better --control Credit Score"
    assert (first[0], others) == ("audit", [("gap", flags)] * priced)


def test_professors(public_data):
    command, flags = suggested(public_data / "professor-salaries" / "Salaries.csv")[0]
    assert (command, "rank" in flags) == ("gap", False)
    assert flags.startswith("--group sex --amount salary --log --control")
