"""An erased person is gone from every table and file, and stays gone."""

import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from evenhand.review.store import schema

only_sqlite = pytest.mark.parametrize("location", ["sqlite"], indirect=True)
SCORERS = "http://testserver/api/v1/scorers"
SPEC = 'score="score"\ncutoff=60\nmodel="linear"\n'


def everything(database):
    if database.is_sqlite:
        # In another process, since closing the file here would drop SQLite's locks on it.
        files = [database.name, f"{database.name}-wal"]
        return subprocess.run(["cat", *files], capture_output=True, check=True).stdout.decode(
            "latin-1"
        )
    with database.reading() as connection:
        return str([connection.execute(t.select()).all() for t in schema.metadata.sorted_tables])


def csv(table):
    return ("people.csv", table.to_csv(index=False))


def test_erased_by_a_shown_id_and_kept_out_by_every_way_in(api, database, people, posts, sign_in):
    table = people[1000:1040].assign(id=[f"00{n}" for n in range(7100, 7140)])
    table["candidate"] = ["zora", "zora", "007100", *(f"c{n}" for n in range(37))]
    api.post("files", files={"file": csv(table)})
    table.loc[1000, "score"] = 31.4159
    api.post("files", files={"file": csv(table)}, data={"changed": "correct"})

    # One person's candidate id is here the id of another's decision.
    browser = sign_in("admin")
    found = browser.post(
        "/scorers/ats/erasures", data={"csrf": browser.csrf, "candidate": "007100"}
    )
    assert browser.get(found.headers["location"]).text.count("Erase this person") == 2
    assert "Send it as `id`" in api.post("erasures", json={"candidate": "007101"}).text
    preview = api.post("erasures", json={"id": "007100", "preview": True}).json()
    assert (preview["candidate"], preview["ids"]) == ("zora", ["007100", "007101"])
    assert api.post("erasures", json={"id": "007101"}).json()["decisions"] == 2
    assert "erased already" in api.post("erasures", json={"id": "007101"}).text
    assert not any(text in everything(database) for text in ("zora", "007101", "31.4159"))

    added = api.post("files", files={"file": csv(table)}).json()
    assert (added["new"], added["repeated"], added["erased"]) == (0, 38, 2)
    assert "were erased, and so are left out: 2" in " ".join(added["notes"])
    anew, without_zeros = posts[50] | {"candidate": "zora"}, posts[51] | {"id": 7101}
    for post in (anew, without_zeros):
        assert api.post("decisions", json=post).status_code == 409
        assert api.post("batches", json={"decisions": [posts[52], post]}).status_code == 409

    api.delete(f"{SCORERS}/ats")
    files = {"spec": ("spec.toml", SPEC), "past": csv(table)}
    made = api.post(f"{SCORERS}/upload", data={"name": "ats", "check_past": "true"}, files=files)
    assert made.json()["notes"][0] == "Learned from 38 of the 40 rows."
    assert api.post("decisions", json=anew).status_code == 409
    assert "zora" not in everything(database)
    assert api.post("admissions", json={"candidate": "zora"}).status_code == 204
    assert api.post("batches", json={"decisions": [anew, without_zeros]}).json()["new"] == 2


def test_a_value_that_only_they_had_leaves_every_version(api, database, people, sign_in):
    table = people[["id", "skill_match", "score"]][:90].assign(school=["State", "Ivy", "Tech"] * 30)
    table.loc[4, "school"] = "Quillmoor"
    files = {
        "spec": ("s.toml", SPEC + 'merit="skill_match"\nproxy="school=State"'),
        "past": csv(table),
    }
    api.post(f"{SCORERS}/upload", data={"name": "s", "check_past": "true"}, files=files)
    before = api.post(f"{SCORERS}/s/retrain").json()["weights"]
    others = [api.get(f"{SCORERS}/s/decisions/{id}").json() for id in table.id[:3]]
    assert "school=Quillmoor" in before

    for id in table.id[4:6]:
        api.post(f"{SCORERS}/s/erasures", json={"id": id}).raise_for_status()
    assert "quillmoor" not in everything(database).lower()
    assert "Quillmoor" not in sign_in("audit").get("/scorers/s/versions").text
    del before["school=Quillmoor"]
    assert api.get(f"{SCORERS}/s/versions").json()[0]["weights"] == before
    assert [api.get(f"{SCORERS}/s/decisions/{id}").json() for id in table.id[:3]] == others
    post = {"id": "x", "score": 50, "features": {"skill_match": 0.5, "school": "Quillmoor"}}
    assert "new to the model" in api.post(f"{SCORERS}/s/decisions", json=post).json()["reasons"]


@only_sqlite
def test_a_reader_holds_up_no_write_and_the_answer_says_what_is_left(api, database, posts):
    api.post("decisions", json=posts[0] | {"candidate": "zora"})
    with closing(sqlite3.connect(database.name)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM decisions").fetchall()
        started = time.monotonic()
        answer = api.post("erasures", json={"candidate": "zora"})
        assert api.post("decisions", json=posts[1]).status_code == 201
        # Waiting for the reader would take the database's whole timeout, of a minute.
        assert time.monotonic() - started < 30
        assert (answer.status_code, "still hold a copy" in answer.json()["warning"]) == (202, True)
        assert "zora" in everything(database)
    while "zora" in everything(database):
        assert time.monotonic() - started < 60
        time.sleep(0.2)


def test_the_preview_names_a_value_that_stays_in_the_settings(api, people, sign_in):
    past = people[:200].assign(school=["Tiny College"] + ["State", "Tech"] * 99 + ["Tech"])
    spec = {"score": "score", "cutoff": 60, "model": "linear", "merit": "skill_match"}
    spec |= {"proxy": "school=State", "recode": {"school": {"tiny college": "Tech"}}}
    at = "http://testserver/api/v1/scorers"
    api.post(at, json={"name": "s", "spec": spec, "past": past.to_dict("records")})
    hers, *others = (
        api.post(f"{at}/s/erasures", json={"candidate": str(id), "preview": True}).json()
        for id in past.id[:3]
    )
    assert "'tiny college' under school" in hers["warning"]
    assert [set(one) for one in others] == [set(hers) - {"warning"}] * 2
    admin = sign_in("admin")
    form = {"csrf": admin.csrf, "candidate": past.id[0]}
    page = admin.post("/scorers/s/erasures", data=form, follow_redirects=True)
    assert "stays until the scorer is deleted" in page.text
