import json

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import DataError, SpecError

ROLES = {"group": "sex", "decision": "hired", "favorable": "yes"}
APPLICATIONS = "id,hired\n1,yes\n2,no\n3,yes\n4,no\n5,yes\n1,no\n"
PEOPLE = "id,sex\n1,F\n2,F\n3,M\n4,M\n9,M\n"
EXPECTED = {"F": (1, 3), "M": (1, 2), "unknown": 1}


def counts(result):
    table = result.tables[0]
    return {g.group[0]: (g.selected, g.n) for g in table.groups} | {"unknown": table.unknown}


@pytest.fixture
def audit(write):
    def audit(first=APPLICATIONS, second=PEOPLE, **settings):
        files = write(first, "applications.csv"), write(second, "people.csv")
        return evenhand.audit(files[0], join=files[1], **ROLES | settings)

    return audit


def test_people_with_no_record_are_unknown(audit):
    result = audit(join_on="id")
    assert counts(result) == EXPECTED
    assert (result.rows.read, result.rows.used) == (6, 6)
    assert result.provenance.sources == ("applications.csv", "people.csv")
    assert "unknown: 1 of 6. Records that match no row: 1." in " ".join(result.notes)


@pytest.mark.parametrize(
    "people",
    [
        "ID;Sex\n001;F\n002;F\n003;M\n004;M\n",
        "id,sex\n1.0,F\n 2 ,F\n3.00,M\n4,M\n,F\n,M\n",
        "Voluntary survey\n\nid,sex\n1,F\n2,F\n\nid,sex\n3,M\n4,M\nTotal,4\n",
        "id,sex,remark\r1,F\r2,F,x\n3,M,y\n4,M,z\n",
        "id,sex\n1,F\n2,F\n3,M\n4,M\n9,M\n9,F\n",
    ],
)
def test_the_second_file_is_read_as_it_comes(audit, people):
    assert counts(audit(second=people)) == EXPECTED


def test_the_first_file_is_read_as_it_comes(audit):
    first = "Export\nid,hired,note\n1,yes\n2,no,\n\n3,yes,\n4,no,\nTotal,4,\n5,yes,\n1,no,\n"
    result = audit(first)
    assert counts(result) == EXPECTED
    assert result.rows.left_out == {"total row": 1}


def test_id_columns_can_have_different_names(audit):
    people = PEOPLE.replace("id", "application")
    assert counts(audit(second=people, join_on="id=application")) == EXPECTED
    with pytest.raises(SpecError, match="join_on='FIRST=SECOND'"):
        audit(second=people)


def test_ids_that_differ_only_in_case_stay_apart_when_a_file_has_both(audit):
    first = "id,hired\naB,yes\nAb,no\nc,yes\n"
    assert counts(audit(first, "id,sex\naB,F\nc,M\n"))["unknown"] == 1
    assert counts(audit(first.replace("Ab", "d"), "id,sex\nAB,F\nC,M\nD,M\n"))["unknown"] == 0


def test_an_id_that_would_multiply_rows_is_refused(audit):
    with pytest.raises(DataError, match=r"people.csv, column 'id' has the id '2' on 2 rows"):
        audit(second=PEOPLE + "2,M\n")


def test_files_that_share_no_id_are_refused(audit):
    with pytest.raises(DataError, match=r"'1', '2', '3'.*'A1', 'A2'"):
        audit(second="id,sex\nA1,F\nA2,M\n")


def test_a_column_in_both_files_is_not_picked_silently(audit):
    with pytest.raises(DataError, match=r"'sex \(1\)', 'sex \(2\)'"):
        audit("id,hired,sex\n1,yes,M\n3,no,M\n", join_on="id")


def test_a_bad_score_keeps_its_row_number(audit):
    first = "id,score\n5,1\n\n1,2\n2,n0ne\n3,4\n"
    result = audit(first, decision=None, favorable=None, score="score", cutoff=2)
    assert [(bad.row, bad.value) for bad in result.bad_scores] == [(5, "n0ne")]


def test_two_sheets_of_one_workbook(tmp_path, write, run):
    with pd.ExcelWriter(tmp_path / "export.xlsx") as book:
        pd.read_csv(write(PEOPLE)).to_excel(book, sheet_name="EEO", index=False)
        pd.read_csv(write(APPLICATIONS)).to_excel(book, sheet_name="Applications", index=False)
    flags = ["audit", "export.xlsx", "--group", "sex", "--decision", "hired", "--favorable", "yes"]
    assert "--join-sheet" in run(*flags).err
    assert json.loads(run(*flags, "--join-sheet", "eeo", "--json").out)["rows"]["used"] == 6
    assert counts(evenhand.audit(tmp_path / "export.xlsx", join_sheet="EEO", **ROLES)) == EXPECTED


def test_a_large_join_equals_pandas_row_for_row(tmp_path):
    rng, size = np.random.default_rng(0), 300_000
    people = pd.DataFrame({"id": rng.permutation(size), "gap": rng.integers(0, 9, size)})[1000:]
    scores = pd.DataFrame({"id": rng.integers(0, size, size), "skill": rng.random(size).round(3)})
    merged = scores.merge(people, how="left")
    scores["score"] = merged["score"] = (40 * merged.skill - merged.gap.fillna(0)).round(3)
    scores[:200_000].to_csv(tmp_path / "a.csv", index=False)
    scores[200_000:].to_parquet(tmp_path / "b.parquet")
    roles = {"score": "score", "merit": "skill", "proxy": "gap", "id": "id", "model": "linear"}
    ours = evenhand.explain([tmp_path / "a.csv", tmp_path / "b.parquet"], join=people, **roles)
    pd.testing.assert_frame_equal(ours.to_frame(), evenhand.explain(merged, **roles).to_frame())


RACES = "person,race\n1,White\n2,Black\n3,Black\n4,White\n5,White\n"


@pytest.mark.parametrize("as_frame", [False, True])
def test_several_files_are_each_joined_on_their_own_id(write, as_frame):
    races = write(RACES, name="races.csv")
    result = evenhand.audit(
        write(APPLICATIONS, name="applications.csv"),
        join=[write(PEOPLE, name="people.csv"), pd.read_csv(races) if as_frame else races],
        join_on=["id", "id=person"],
        **ROLES | {"group": ["sex", "race"]},
    )
    assert counts(result) == EXPECTED
    by_race = {g.group[0]: (g.selected, g.n) for g in result.tables[1].groups}
    assert by_race == {"White": (2, 4), "Black": (1, 2)}
    assert len(result.provenance.sources) == 3
    assert sum("was joined on" in note for note in result.notes) == 2


def test_files_with_the_same_columns_are_one_table_among_several(write):
    join = [
        write("id,sex\n1,F\n2,F\n", name="a.csv"),
        write(RACES.replace("person", "id"), name="races.csv"),
        write("Sex,ID\nM,3\nM,4\n", name="b.csv"),
    ]
    assert counts(evenhand.audit(write(APPLICATIONS), join=join, join_on="id", **ROLES)) == EXPECTED


def test_a_name_that_two_joined_files_share_must_be_told_apart(write):
    other = write("id,sex,site\n1,M,a\n2,M,a\n3,F,a\n4,F,a\n", name="other.csv")
    given = {"join": [other, write(PEOPLE, name="people.csv")], "join_on": "id"}
    with pytest.raises(DataError, match=r"Pick one of 'sex \(1\)', 'sex \(2\)'"):
        evenhand.audit(write(APPLICATIONS), **given, **ROLES)
    result = evenhand.audit(write(APPLICATIONS), **given, **ROLES | {"group": "sex (2)"})
    assert counts(result) == EXPECTED
    assert "people.csv shares column names with an earlier file. Its own are 'sex (2)'." in (
        result.notes
    )


def test_a_name_that_a_joined_file_has_twice_must_be_told_apart(write):
    people = write("id,sex,sex\n1,M,F\n2,M,F\n3,F,M\n4,F,M\n", name="people.csv")
    with pytest.raises(DataError, match="2 columns named 'sex'"):
        evenhand.audit(write(APPLICATIONS), join=people, **ROLES)


def test_join_on_is_given_once_or_once_for_each(write):
    assert evenhand.Spec(join_on="id").join_on == evenhand.Spec(join_on=["id"]).join_on == "id"
    with pytest.raises(SpecError, match="once for all of them, or once for each"):
        evenhand.audit(
            write(APPLICATIONS), join=write(PEOPLE, name="p.csv"), join_on=["id", "sex"], **ROLES
        )
