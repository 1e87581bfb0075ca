"""Files as they really come, where a plain reading would give a wrong or misleading answer."""

import pandas as pd
import pytest

import evenhand

ROLES = {"group": "g", "decision": "d", "favorable": "Yes"}


def counts(result):
    return {group.name: (group.selected, group.n) for group in result.tables[0].groups}


def test_yes_and_no_may_be_written_in_several_ways(write):
    path = write("g,d", "A,Yes", "A,Y", "A,N", "B,TRUE", "B,No", "B,false")
    result = evenhand.audit(path, **ROLES)
    assert counts(result) == {"A": (2, 3), "B": (1, 3)}
    assert {"Yes", "Y", "TRUE"} in [set(merge.spellings) for merge in result.merges]
    with pytest.raises(evenhand.SpecError, match="unfavorable="):
        evenhand.audit(path, builtin_recodes=False, **ROLES)


def test_a_date_matches_a_timestamp_at_midnight():
    days = pd.to_datetime(["2025-01-05", "2025-01-05", "2025-01-06"])
    frame = pd.DataFrame({"g": ["A", "B", "B"], "d": ["Yes", "No", "Yes"], "day": days})
    result = evenhand.audit(frame, where={"day": "2025-01-05"}, **ROLES)
    assert counts(result) == {"A": (1, 1), "B": (0, 1)}


def test_margins_called_all_are_not_counted_again(write):
    people = pd.DataFrame({"g": [*"AABBB"], "job": [*"xyxyy"], "d": ["Yes", "No"] * 2 + ["Yes"]})
    wide = pd.crosstab([people.g, people.d], people.job, margins=True)
    long = wide.stack().rename("n").reset_index().assign(site="All")
    result = evenhand.audit(write(long.to_csv(index=False)), count="n", **ROLES)
    assert counts(result) == {"A": (1, 2), "B": (2, 3)}
    assert result.people == 5


@pytest.mark.parametrize(
    ("lines", "settings", "cause"),
    [
        (
            ["g,d,n", "A,Yes,120", ",No,300", "B,Yes,50", ",No,900"],
            {**ROLES, "count": "n"},
            "pivot",
        ),
        (["g,s", *["A,85%", "B,40%"] * 50], {"group": "g", "score": "s", "cutoff": 0.8}, "scale"),
        (["g,d", *["A,Yes", "B,Yes", "B,"] * 50], ROLES, "both results"),
    ],
)
def test_all_selected_is_not_reported_as_no_gap(write, lines, settings, cause):
    result = evenhand.audit(write(*lines), **settings)
    assert "nothing to compare" in result.headline
    assert cause in result.findings[0].text


def test_too_many_strata_are_refused_by_name(write, monkeypatch):
    monkeypatch.setattr("evenhand.fairness.counting.strata.MAX_STRATA", 2)
    path = write("g,d,email", "A,Yes,a", "B,No,b", "B,Yes,c")
    with pytest.raises(evenhand.DataError, match="'email' has over 2 different values"):
        evenhand.audit(path, by="email", **ROLES)


def test_a_workbook_joined_to_its_own_sheet_is_named_once(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "export.xlsx") as book:
        pd.DataFrame({"id": [1, 2], "d": ["Yes", "No"]}).to_excel(book, sheet_name="a", index=False)
        pd.DataFrame({"id": [1, 2], "g": ["A", "B"]}).to_excel(book, sheet_name="b", index=False)
    assert evenhand.audit(path, join_sheet="b", **ROLES).provenance.sources == ("export.xlsx",)


def test_the_largest_float_as_a_stand_in_for_missing_is_not_a_score(write, tmp_path):
    rows = [f"{'AB'[at % 2]},{at % 2},{at % 7},{at % 7 - at % 2}" for at in range(40)]
    data = write("g,gap,skill,score", *rows, "A,0,1,-1.7976931348623157e308")
    audited = evenhand.audit(data, group="g", score="score")
    explained = evenhand.explain(data, score="score", merit="skill", proxy="gap")
    assert [bad.row for bad in audited.bad_scores] == [42]
    for result in (audited, explained):
        assert (result.rows.read, result.rows.used) == (41, 40)
        result.save(tmp_path / "r.json")
