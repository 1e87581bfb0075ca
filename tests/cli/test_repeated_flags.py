import json

import pytest

ROLES = ("--group", "sex", "--decision", "hired", "--favorable", "yes")


@pytest.fixture
def export(write):
    return write("id,hired,sex,score", "1,yes,F,1", "2,no,F,2", "3,yes,M,3", "4,yes,M,4")


def test_a_flag_given_twice_says_which_value_is_used(run, export):
    done = run("audit", export, "--decision", "score", *ROLES, "--json")
    assert "--decision takes one value and was given 2 times. Only the last, 'hired'," in done.err
    assert json.loads(done.out)["provenance"]["settings"]["decision"] == "hired"


def test_opposite_switches_are_one_flag(run, export):
    flags = ("--group", "sex", "--score", "score", "--lower-is-better", "--higher-is-better")
    assert "Only the last, --higher-is-better, is used" in run("audit", export, *flags).err


@pytest.mark.parametrize("command", [("explain",), ("probe", "swap")])
def test_every_command_warns(run, command):
    assert "Only the last, 'b'," in run(*command, "absent.csv", "--sheet=a", "--sheet", "b").err


def test_repeatable_flags_and_plain_switches_do_not_warn(run, export):
    done = run("audit", export, *ROLES, "--favorable", "Y", "--json", "--json")
    assert (done.status, done.err) == (0, "")


def test_join_is_repeatable(run, write):
    first = write("id,hired", "1,yes", "2,no", name="first.csv")
    sexes = write("id,sex", "1,F", "2,M", name="sexes.csv")
    ages = write("person,age", "1,30", "2,50", name="ages.csv")
    joins = ("--join", sexes, "--join", ages, "--join-on", "id", "--join-on", "id=person")
    done = run("audit", first, *ROLES, "--group", "age:40", *joins, "--save-spec", "s.toml")
    assert (done.status, done.err) == (0, "")
    again = json.loads(run("audit", first, *joins[:4], "--spec", "s.toml", "--json").out)
    assert [table["columns"] for table in again["tables"]][:2] == [["sex"], ["age"]]
