"""SPSS and Stata files. pandas writes the Stata ones, so that the reader is not its own witness."""

import datetime
import gzip

import pandas as pd
import pyreadstat
import pytest

import evenhand
from evenhand.errors import DataError
from evenhand.tables.table import Bands


@pytest.fixture
def spss(tmp_path):
    def spss(columns, **about):
        pyreadstat.write_sav(pd.DataFrame(columns), path := tmp_path / "data.sav", **about)
        return path

    return spss


@pytest.mark.parametrize("packing", [{}, {"compress": True}, {"row_compress": True}])
def test_labels_and_declared_missing_values(spss, tally, packing):
    path = spss(
        {
            "sex": [1, 2, 2, 9, None, 7],
            "pay": [10.5, -9, -8, 999, 20, 30],
            "site": ["a", "b", "ZZ", "", "a", "Łódź"],
        },
        variable_value_labels={"sex": {1: "Male", 2: "Female", 9: "Refused"}, "site": {"a": "HQ"}},
        missing_ranges={"sex": [9], "pay": [{"lo": -9, "hi": -1}, 999], "site": ["ZZ"]},
        **packing,
    )
    sexes = tally(path, "sex")
    assert sexes == {"Male": 1, "Female": 2, None: 2, "7": 1}
    assert sexes.columns == ("sex", "pay", "site")
    assert "read as blank in 'sex', 'pay', 'site'" in sexes.notes
    assert tally(path, "Sex (code)") == {"1": 1, "2": 2, None: 2, "7": 1}
    assert tally(path, "pay") == {"10.5": 1, "20": 1, "30": 1, None: 3}
    assert tally(path, "site") == {"HQ": 2, "b": 1, "Łódź": 1, None: 2}


def test_a_scale_keeps_its_numbers_but_a_code_for_no_answer_is_none(spss, tally):
    labels = {"rating": {1: "Poor", 5: "Best"}, "years": {1: "One", 5: "Five", 6: "Not known"}}
    path = spss({"rating": [1, 2, 3, 4, 5], "years": [1, 2, 3, 4, 6]}, variable_value_labels=labels)
    assert tally(path, Bands("rating", (3,))) == {0: 2, 1: 3}
    assert tally(path, "years") == dict.fromkeys(["One", "2", "3", "4", "Not known"], 1)


@pytest.mark.parametrize("version", [114, 117, 118, 119])
def test_stata_labels_and_dates(tmp_path, tally, version):
    when = pd.to_datetime(["2024-08-15 09:30:00", "1959-12-30 00:00:00", None])
    units = ["tc", "td", "tw", "tm", "tq", "th"]
    frame = pd.DataFrame(dict.fromkeys(units, when))
    frame["sex"] = pd.Categorical(["Fémale", "Male", None])
    frame["rate"] = pd.array([0.1, 2, None], "float32")
    path = tmp_path / "data.txt"
    frame.to_stata(path, write_index=False, version=version, convert_dates={u: u for u in units})
    assert tally(path, "sex", "rate") == {("Fémale", "0.1"): 1, ("Male", "2"): 1, (None, None): 1}
    assert set(tally(path, *units)) == {
        ("2024-08-15 09:30:00", "2024-08-15", "2024-08-12", "2024-08-01", *["2024-07-01"] * 2),
        ("1959-12-30", "1959-12-30", "1959-12-24", "1959-12-01", "1959-10-01", "1959-07-01"),
        (None,) * 6,
    }


def test_statas_lettered_missing_values(tmp_path, tally):
    pyreadstat.write_dta(
        pd.DataFrame({"sex": [1, "a", 2, "b"], "grade": ["a", "a", "b", "b"]}),
        path := tmp_path / "data.dta",
        variable_value_labels={"sex": {1: "Male", 2: "Female", "a": "Refused"}},
        missing_user_values={"sex": ["a", "b"]},
    )
    assert tally(path, "sex") == {"Male": 1, "Female": 1, None: 2}
    assert tally(path, "grade") == {"a": 2, "b": 2}


def test_spss_dates(spss, tally):
    day, moment = datetime.date(1961, 2, 3), datetime.datetime(2024, 1, 2, 3, 4, 5)
    columns = {"born": [day], "seen": [moment], "month": [day.replace(day=1)]}
    path = spss(columns, variable_format={"born": "ADATE10", "month": "MOYR8"})
    assert tally(path, *columns) == {("1961-02-03", "2024-01-02 03:04:05", "1961-02-01"): 1}


@pytest.mark.parametrize("group", [("sex", "Female", "Male"), ("sex (code)", "2", "1")])
def test_a_packed_file_joined_to_an_export(spss, write, group):
    labels = {"sex": {1: "Male", 2: "Female"}}
    people = spss({"id": range(40), "sex": [1, 2] * 20}, variable_value_labels=labels)
    hires = write("id,hired\n" + "".join(f"{n},{n % 2 == 0 or n < 10}\n" for n in range(40)))
    packed = write(gzip.compress(people.read_bytes()), "people.gz")
    result = evenhand.audit(hires, join=packed, group=group[0], decision="hired", favorable="True")
    found = {g["group"][0]: g["selected"] for g in result.to_dict()["tables"][0]["groups"]}
    assert found == {group[1]: 5, group[2]: 20}


@pytest.mark.parametrize("kind", ["sav", "dta"])
def test_a_cut_file_is_never_read_as_a_shorter_one(spss, write, tally, tmp_path, kind):
    columns = {"sex": pd.Categorical(["F", "M"] * 50), "pay": range(100)}
    pd.DataFrame(columns).to_stata(tmp_path / "data.dta", version=118)
    whole = spss(columns).with_suffix(f".{kind}").read_bytes()
    for kept in (12, 200, len(whole) // 2, len(whole) - 48):
        with pytest.raises(DataError, match="damaged or cut short"):
            tally(write(whole[:kept]), "sex")
