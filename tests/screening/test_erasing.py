import json
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import evenhand
from evenhand.screening.store.database import Stored, open_database
from evenhand.screening.store.key import Entry, read_key, writing_key

RELEASED = Path(__file__).parent.parent / "stored" / "format-1" / "resumes.db"


def everything_in(folder):
    return b"".join(path.read_bytes() for path in sorted(folder.iterdir()) if path.is_file())


@pytest.fixture
def store(tmp_path):
    """Four resumes. Two files share a blind text, and two share a name."""
    files = {"ra": "Okafor_CV.pdf", "rb": "2020/cv.pdf", "rc": "2021/cv.pdf", "rd": "Roy.pdf"}
    entries = [Entry(id, file, "1") for id, file in [*files.items(), ("rd", "Roy (2).pdf")]]
    with (
        writing_key(tmp_path / "r-key.csv", entries),
        open_database(tmp_path / "r.db", writing=True) as database,
    ):
        database.put([Stored(id, f"The text of {id}.", 1) for id in files])
    return tmp_path / "r.db"


@pytest.mark.parametrize("journal", ["DELETE", "PERSIST", "WAL"])
def test_no_byte_is_left_even_of_rows_that_moved_between_pages(tmp_path, journal):
    path, draw = tmp_path / "r.db", random.Random(0)
    ids = [f"r{draw.getrandbits(60):015x}" for _ in range(300)]
    texts = {id: f"<{id[1:9]}>" * draw.choice([5, 40, 900]) for id in ids}
    with open_database(path, writing=True):
        pass
    # As other builds of SQLite, and other programs, leave a file.
    with closing(sqlite3.connect(path)) as other:
        other.executescript(f"PRAGMA secure_delete = OFF; PRAGMA journal_mode = {journal}")
        other.executemany("INSERT INTO resumes VALUES (?, ?, NULL)", texts.items())
        other.commit()
        other.execute("UPDATE resumes SET label = 0")
        other.commit()
    with writing_key(tmp_path / "r-key.csv", [Entry(id, f"Mx{id}.pdf", "0") for id in ids]):
        pass
    shutil.copy(tmp_path / "r-key.csv", tmp_path / ".0123456789ab.part.csv")

    result = evenhand.erase_resumes(path, [f"Mx{id}.pdf" for id in ids[:100]])

    assert (result.erased, result.erased_from_key, result.remaining) == (100, 100, 200)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["r-key.csv", "r.db"]
    left = everything_in(tmp_path)
    assert [id for id in ids if id[1:9].encode() in left] == ids[100:]
    with open_database(path) as database:
        assert database.resumes() == sorted(Stored(id, texts[id], 0) for id in ids[100:])


def test_the_command_erases_the_last_resume_and_the_store_still_takes_more(put, run, tmp_path):
    original = put("past/1/Okafor.txt", "Fixed the zeppelin.", name="Maria Okafor")
    run("resumes", "import", "past")
    done = run("resumes", "erase", "resumes.db", original, "--json", "--out", "record.html")
    assert (done.status, json.loads(done.out)["erased"]) == (0, 1)
    left = everything_in(tmp_path) + (done.out + done.err).encode()
    assert b"Okafor" not in left
    assert b"zeppelin" not in left
    assert (tmp_path / "resumes-key.csv").stat().st_mode & 0o077 == 0
    assert evenhand.import_resumes("past", "resumes.db").added == 1


def test_files_with_the_same_blind_text_go_together(store, tmp_path):
    result = evenhand.erase_resumes(store, "roy")
    assert (result.erased, result.erased_from_key) == (1, 2)
    assert b"Roy" not in everything_in(tmp_path)
    result.save(tmp_path / "record.json")
    assert evenhand.load_result(tmp_path / "record.json") == result


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["r.db", "ra", "cv.pdf"], "'rb 1/2020/cv.pdf', 'rc 1/2021/cv.pdf'"),
        (["r.db", "ra", "Okafor"], "Did you mean 'Okafor_CV.pdf'?"),
        (["r.db", ""], "No resume is stored"),
        (["r.db", "ra", "--key", "absent.csv"], "absent.csv"),
        (["r.db", "ra", "--out", "r-key.csv"], "both named"),
        (["absent.db", "ra"], "no database file"),
    ],
)
def test_a_doubtful_request_erases_nothing(store, run, tmp_path, arguments, message):
    before = everything_in(tmp_path)
    done = run("resumes", "erase", *arguments)
    assert (done.status, message in done.err) == (2, True), done.err
    assert everything_in(tmp_path) == before


def test_a_key_that_is_kept_elsewhere_is_asked_for_and_can_be_cleared_later(store, tmp_path):
    key = (tmp_path / "r-key.csv").rename(tmp_path / "safe.csv")
    with pytest.raises(evenhand.DataError, match="needs the key"):
        evenhand.erase_resumes(store, "Okafor_CV.pdf")
    assert "No key is beside" in str(evenhand.erase_resumes(store, "ra"))
    later = evenhand.erase_resumes(store, Path("Okafor_CV.pdf"), key=key)
    assert (later.erased, later.erased_from_key) == (0, 1)
    assert {entry.id for entry in read_key(key)} == {"rb", "rc", "rd"}


def test_a_database_from_the_first_release_loses_only_that_resume(tmp_path):
    path = Path(shutil.copy(RELEASED, tmp_path))
    with open_database(path) as database:
        first, *others = database.resumes()
    evenhand.erase_resumes(path, first.id)
    with open_database(path) as database:
        assert database.resumes() == others
    assert first.id.encode() not in path.read_bytes()
