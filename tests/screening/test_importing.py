import csv
import json
import sqlite3
from contextlib import closing

import pytest

from evenhand import EvenhandError
from evenhand.screening.store.importing import import_resumes
from evenhand.screening.store.key import Entry, Finder


def query(database, statement):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(statement).fetchall()


def key_of(folder):
    with (folder / "r-key.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def imported(tmp_path):
    def imported(folder="past", **settings):
        return import_resumes(tmp_path / folder, tmp_path / "r.db", **settings)

    return imported


def test_only_blind_text_is_stored_and_importing_twice_changes_nothing(put, imported, tmp_path):
    put("past/1/Okafor.txt", "Fixed the billing.", name="Maria Okafor")
    put("past/0/2020/=Roy é.md", "Swept the floor.")
    assert imported().added == 2
    files = {name: (tmp_path / name).read_bytes() for name in ("r.db", "r-key.csv")}
    assert not any(name in files["r.db"] for name in (b"Okafor", b"Maria", b"Roy", b"past"))
    stored = query(tmp_path / "r.db", "SELECT id, label, text LIKE '%billing%' FROM resumes")
    assert {(row["id"], row["file"]) for row in key_of(tmp_path)} == {
        (id, "Okafor.txt" if billing else "2020/=Roy é.md") for id, _, billing in stored
    }
    assert all(label == billing for _, label, billing in stored)

    again = imported()
    assert (again.added, again.rows.left_out) == (0, {"already stored": 2})
    assert files == {name: (tmp_path / name).read_bytes() for name in files}


def test_copies_and_unreadable_files_are_reported_and_every_file_counted(put, imported, tmp_path):
    put("past/1/a.txt", "Fixed the billing.")
    put("past/1/-b.txt", "Fixed the billing.", name="Maria Okafor")
    put("past/1/c.txt", "Ran the desk.")
    put("past/0/d.txt", "Ran the desk.")
    put("past/0/scan.pdf", "")
    put("past/maybe/e.txt", "Drove a van.")
    result = imported()
    assert [copies.files for copies in result.duplicates] == [("1/-b.txt", "1/a.txt")]
    assert [copies.files for copies in result.contradictions] == [("0/d.txt", "1/c.txt")]
    assert [each.file for each in result.unreadable] == ["0/scan.pdf"]
    assert (result.rows.read, result.added, len(result.to_frame())) == (6, 1, 3)
    imported()
    assert len(key_of(tmp_path)) == 4

    (tmp_path / "past/0/d.txt").unlink()
    assert imported().shortlisted == 2


def test_an_import_in_which_every_file_fails_is_an_error(put, run, tmp_path):
    for name in ("1/a.pdf", "0/b.pdf", "0/c.xls"):
        put(f"past/{name}", "")
    done = run("resumes", "import", "past")
    assert done.status == 2
    assert "'0/b.pdf' and 1 more: It is damaged" in done.err
    assert "'0/c.xls': Its file type" in done.err
    assert [path.name for path in tmp_path.iterdir()] == ["past"]


def test_a_later_opposite_label_sets_the_resume_aside_until_it_is_relabeled(put, imported):
    put("past/1/a.txt", "Ran the desk.")
    put("later/0/a.txt", "Ran the desk.")
    imported()
    for _ in range(2):
        clash = imported("later")
        assert (len(clash.contradictions), clash.shortlisted, clash.not_shortlisted) == (1, 0, 0)
    settled = imported("later", relabel=True)
    assert (settled.added, settled.relabeled, settled.not_shortlisted) == (0, 1, 1)


def test_a_resume_without_a_name_is_noted_by_its_id(put, run):
    put("past/1/Okafor.txt", "Fixed the billing.", name="")
    done = run("resumes", "import", "past", "--json")
    assert "No name was found" in json.loads(done.out)["noted"][0]["note"]
    assert "Okafor" not in done.out + done.err


@pytest.mark.parametrize(
    ("statement", "message"),
    [("PRAGMA user_version = 2", "Upgrade"), ("PRAGMA application_id = 0", "another kind")],
)
def test_another_database_is_left_alone(put, imported, tmp_path, statement, message):
    put("past/1/a.txt", "Ran the desk.")
    imported()
    query(tmp_path / "r.db", statement)
    with pytest.raises(EvenhandError, match=message):
        imported()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent"], "is not a folder"),
        (["past/1"], "no folder named 1 or 0"),
        (["past", "--database", "data.csv"], "not a database"),
        (["past", "--key", "data.csv"], "is not a key"),
        (["past", "--out", "resumes-key.csv"], "both named"),
    ],
)
def test_a_wrong_path_is_refused_and_nothing_is_written(
    put, run, write, tmp_path, arguments, message
):
    put("past/1/a.txt", "Ran the desk.")
    other = write("a,b", "1,2")
    done = run("resumes", "import", *arguments)
    assert (done.status, message in done.err) == (2, True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data.csv", "past"]
    assert other.read_text() == "a,b\n1,2\n"


@pytest.mark.parametrize(
    ("written", "ids"),
    [
        ("r1", {"r1"}),
        ("José.pdf", {"r1"}),
        (" JOSE\u0301 ", {"r1"}),
        ("C:\\past\\1\\José.pdf", {"r1"}),
        ("new/José.pdf", set()),
        ("cv.pdf", {"r2", "r3"}),
        ("0/cv.pdf", {"r3"}),
        ("", set()),
    ],
)
def test_a_resume_is_found_by_id_name_or_path(written, ids):
    key = [Entry("r1", "José.pdf", "1"), Entry("r2", "cv.pdf", "1"), Entry("r3", "cv.pdf", "0")]
    assert Finder({"r1", "r2", "r3"}, key).ids(written) == ids
