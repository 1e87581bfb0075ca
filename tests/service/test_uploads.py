"""Month after month: files that overlap, corrections, undoing, pass marks and absurd values."""

import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
import sqlalchemy as sa
from alembic import command, config
from hypothesis import given
from hypothesis import strategies as st

from evenhand import Spec
from evenhand.attribution.reference.fitting import Problem
from evenhand.review import erasing, ranges, scorers
from evenhand.review.learning import pass_mark, retraining, setup
from evenhand.review.queue import changes, importing, uploads
from evenhand.review.store import schema, tallies
from evenhand.review.store.database import Database

only_sqlite = pytest.mark.parametrize("location", ["sqlite"], indirect=True)
API = "http://testserver/api/v1"


def send(api, table, status=200, headers=None, **form):
    files = {"file": ("may.csv", table.to_csv(index=False))}
    answer = api.post("files", files=files, data=form, headers=headers)
    assert answer.status_code == status, answer.text
    return answer.json()


def counts(added):
    return added["new"], added["repeated"], added["changed"]


def stored(database):
    """Every decision, having checked that the running counts agree with them."""
    with database.reading() as connection:
        rows = connection.execute(schema.decisions.select().order_by("id")).mappings().all()
    recounted = pd.Series([tallies.Cell.of(row) for row in rows]).value_counts().to_dict()
    assert tallies.cells(database, "ats") == recounted
    return [dict(row) for row in rows]


def test_a_correction_is_previewed_keeps_its_history_and_can_be_undone(
    api, database, people, tokens, sign_in
):
    may, june = people[1000:1040].copy(), people[1020:1060].copy()
    turned, nudged = june[:20].query("score < 55").index[:2]
    first = send(api, may)["upload"]
    for row in (turned, nudged):
        api.post("reviews", json={"id": june.id[row], "verdict": "override", "note": "A carer"})
    before = stored(database)
    june.loc[turned, "score"], june.loc[nudged, "projects"] = 75, june.projects[nudged] + 1

    preview = send(api, june, preview="true")
    assert counts(preview) == (20, 18, 2)
    assert {one["id"]: one["differences"] for one in preview["changes"]}[june.id[turned]] == [
        {"column": "score", "stored": may.score[turned], "given": 75}
    ]
    blind = send(api, june, headers=tokens["submit"], preview="true")
    assert {d["stored"] for one in blind["changes"] for d in one["differences"]} == {None}
    assert "changed=correct" in send(api, june, 409)["detail"]
    assert stored(database) == before

    api.post("cutoff", json={"cutoff": 90})
    second = send(api, june, changed="correct")["upload"]
    one, other = (api.get(f"decisions/{june.id[row]}").json() for row in (turned, nudged))
    # By the pass mark of 60 that decided it. An override of a fail is not one of a pass.
    assert (one["passed"], one["verdict"], other["verdict"]) == (True, None, "override")
    number = next(row["number"] for row in stored(database) if row["id"] == one["id"])
    page = sign_in("review").get(f"/scorers/ats/decisions/{number}").text
    assert all(text in page for text in ("should pass.</", "before a correction", "Corrected by"))
    made = {c["id"]: c["differences"] for c in api.get(f"uploads/{second}/corrections").json()}
    assert made == {c["id"]: c["differences"] for c in preview["changes"]}
    assert counts(send(api, june)) == (0, 40, 0)

    assert f"upload {second} has since" in api.post(f"uploads/{first}/undo?reviewed=9").text
    assert api.post(f"uploads/{second}/undo", headers=tokens["submit"]).status_code == 403
    undone = [api.post(f"uploads/{second}/undo").json() for _ in range(2)]
    assert [(own["removed"], own["restored"]) for own in undone] == [(20, 2), (0, 0)]
    assert stored(database) == before
    assert "2 of this file's decisions have reviews" in api.post(f"uploads/{first}/undo").text
    assert api.post(f"uploads/{first}/undo?reviewed=2").json()["removed"] == 40
    assert stored(database) == []
    events = api.get(f"{API}/history?limit=6").json()["events"]
    actions = " ".join(event["action"] for event in events if event["scorer"])
    assert actions == "undo undo correct upload change_pass_mark"
    assert one["id"] not in sign_in("audit").get("/history").text


@only_sqlite
def test_rounding_dates_and_missing_columns_are_no_change(api, database, people, posts):
    rng = np.random.default_rng(0)
    exact = people[1000:1030].assign(score=rng.uniform(30, 90, 30), skill_match=rng.random(30))
    send(api, exact)
    nine_digits = exact.map(lambda v: float(f"{v:.9g}") if isinstance(v, float) else v)
    dated = exact.assign(decided_at="2026-03-04 09:30:15", candidate="c" + exact.id)
    alike = (
        nine_digits,
        exact.round(2),
        exact.round({"score": 0}),
        exact.drop(columns="age_over_40"),
    )
    for table in (*alike, dated):
        assert counts(send(api, table)) == (0, 30, 0)
    rounded = exact.round(2)
    rounded.loc[1003, "skill_match"] += 0.02
    assert counts(send(api, rounded, preview="true")) == (0, 29, 1)
    assert counts(send(api, exact[:1].round({"score": 0}), preview="true")) == (0, 0, 1)

    assert send(api, dated.round(2), changed="correct")["completed"] == 30
    rows = stored(database)
    assert {row["decided_at"].isoformat() for row in rows} == {"2026-03-04T09:30:15+00:00"}
    assert [row["result"] for row in rows] == exact.score.tolist()
    for day, changed in (("2026-03-04", 0), ("2026-03-05", 30)):
        assert send(api, exact.assign(decided_at=day), preview="true")["changed"] == changed

    as_text = {name: str(value) for name, value in posts[50]["features"].items()}
    api.post("decisions", json=posts[50] | {"features": as_text})
    assert counts(send(api, people[1050:1051])) == (0, 1, 0)


@given(st.integers(0, 2**32), st.integers(2, 6), st.floats(0.1, 1e3))
def test_rounding_hides_no_change_of_over_one_last_digit(seed, decimals, scale):
    exact = np.random.default_rng(seed).normal(0, scale, 20)
    shown = exact.round(decimals)
    shown[0] = round(shown[0] + 2 * 10.0**-decimals, decimals)
    rounded = changes._rounded(exact, shown)
    assert not rounded[0]
    assert (rounded | changes._same(exact, shown))[1:].all()


@only_sqlite
def test_a_pass_mark_is_a_new_version_that_retraining_keeps(api, people, posts):
    old = api.post("decisions", json=posts[0] | {"score": 65}).json()
    api.post("reviews", json={"id": old["id"], "verdict": "accept"})
    assert [api.post("cutoff", json={"cutoff": 70}).json()["number"] for _ in range(2)] == [2, 2]
    assert api.get(f"decisions/{old['id']}").json() == old | {"verdict": "accept", "revision": 1}
    assert api.post("retrain").json()["cutoff"] == 70
    assert not api.post("decisions", json=posts[1] | {"score": 65}).json()["passed"]

    files = {"file": ("a.csv", people[1002:1003].to_csv()), "spec": ("s.toml", "cutoff=50")}
    (warning,) = api.post("files", files=files).json()["warnings"]
    assert "cutoff, 50, is not used: this scorer's pass mark is 70" in warning
    api.post("versions/1/restore")
    assert api.post("decisions", json=posts[3] | {"score": 65}).json()["passed"]
    assert "on their scale" in api.post("cutoff", json={"cutoff": 600}).json()["note"]


@pytest.mark.parametrize("location", ["postgresql"], indirect=True)
def test_absurd_values_are_told_kept_from_retraining_and_removed(api, database, people, posts):
    assert "warnings" not in api.post("batches", json={"decisions": posts[:900]}).json()
    # A score under 1 is no share if the model, with sex and race counted, expects it.
    lowest = people.query("0 < score < 1").to_dict("records")
    assert lowest
    assert (
        send(api, pd.DataFrame(lowest).assign(id=range(len(lowest))), preview="true")["warnings"]
        == []
    )
    absurd = posts[900] | {
        "features": posts[900]["features"] | {"projects": 1e12, "age_over_40": 1e12}
    }
    share = max(posts[901:910], key=lambda post: post["score"])
    share = share | {"score": share["score"] / 100}
    for post, column in ((absurd, "projects"), (share, "score")):
        assert (
            f"'{column}' usually runs from"
            in api.post("decisions", json=post).json()["warnings"][0]
        )
    tenths = send(api, people[1950:].assign(score=people.score / 10))
    assert "and 49 more are as far off" in tenths["warnings"][0]
    assert "mistake: 52" in api.get("dashboard").json()["drift"]["warning"]
    api.post(f"uploads/{tenths['upload']}/undo")

    # As the released version stored it: unchecked.
    with database.writing() as connection:
        own = schema.decisions.c.id == absurd["id"]
        connection.execute(schema.decisions.update().where(own).values(doubt=None))
    made = api.post("retrain").json()
    assert (made["rows"], "unusual value: 2" in made["note"]) == (1900, True)
    assert [one["id"] for one in api.get("unusual").json()] == [absurd["id"], share["id"]]
    assert api.post("removals", json={"ids": [absurd["id"]]}).json() == {"decisions": 1}
    api.post("unusual/keep", json={"ids": [share["id"]]})
    assert (api.get("unusual").json(), len(stored(database))) == ([], 901)
    assert api.post("retrain").json()["rows"] == 1901
    assert api.post("decisions", json=posts[900]).status_code == 201


@given(st.integers(0, 2**32), st.integers(20, 300), st.floats(1e-3, 1e6))
def test_a_range_holds_every_ordinary_value_and_no_absurd_one(seed, size, scale):
    values = np.random.default_rng(seed).normal(scale, scale, size)
    low, high = ranges.learn({"x": np.append(values, [1e6 * scale, np.nan])})["x"]
    assert low <= values.min() + 1e-9 * scale
    assert values.max() - 1e-9 * scale <= high < 10 * scale


@only_sqlite
def test_retraining_writes_no_copy_for_a_kill_to_leave(database, people, tmp_path, monkeypatch):
    """Looks each time that a temporary folder is about to go, and during the fit."""
    spec = Spec(score="score", cutoff=60, model="linear")
    setup.watch(database, "admin", "ats", spec, people[:100], setup.Options())
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    seen = []

    def looking(method):
        def look(*arguments):
            seen.append([path for path in scratch.rglob("*") if path.is_file()])
            return method(*arguments)

        return look

    monkeypatch.setattr(Problem, "fit", looking(Problem.fit))
    kind = tempfile.TemporaryDirectory
    monkeypatch.setattr(kind, "cleanup", looking(kind.cleanup))
    retraining.retrain(database, "admin", "ats")
    assert seen
    assert not any(seen)


@only_sqlite
def test_an_id_with_a_line_break_can_be_fetched(api, posts):
    stored = api.post("decisions", json=posts[0] | {"id": "a\nb/c"}).json()
    assert api.get("decisions/a%0Ab/c").json() == stored


def twice(browser, page, button, data=(), files=None):
    """Send the form that has this button two times at once, as a double-click does."""
    html = browser.get(page).text
    form = next(form for form in html.split("<form")[1:] if f">{button}</button>" in form)
    fields = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)) | dict(data)
    action = re.match(r'[^>]*action="([^"]*)"', form)[1]
    action = action if action[0] == "/" else f"{page.rpartition('/')[0]}/{action}"
    sending = {"data": fields, "files": files, "headers": {"accept": "text/html"}}
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda _: browser.post(action, **sending), range(2)))
    (address,) = {answer.headers["location"] for answer in answers}
    return address, browser.get(address, headers=sending["headers"]).text


@only_sqlite
def test_the_pages_do_each_thing_once_and_say_so(api, people, sign_in):
    admin, at = sign_in("admin"), "/scorers/ats"

    def upload(table):
        return twice(admin, f"{at}/files", "Add", files={"file": ("a.csv", table.to_csv())})

    assert "New decisions: 9. Already here: 0." in upload(people[1000:1009])[1]
    later = people[1005:1012].assign(decided_at="03/04/2026")
    later.loc[1006, "score"] = 12.25
    address, text = upload(later)
    assert "whether the day or the month comes first" in text
    text = twice(admin, address, "Read the file again", {"date_order": "day-first"})[1]
    assert re.findall(r"<b>(\d+)</b>", text) == ["3", "3", "1"]
    assert "<td>12.25</td>" in text
    text = twice(admin, address, "Cancel", {"changed": "correct"})[1]
    assert "New decisions: 3. Already here: 3. Corrected: 1." in text
    assert api.get(f"decisions/{people.id[1005]}").json()["decided_at"][:10] == "2026-04-03"

    assert (
        "removed: 3. Corrections taken back: 4"
        in twice(admin, f"{at}/uploads/2", "Undo the upload")[1]
    )
    assert "Version 2 is in use" in twice(admin, f"{at}/versions", "Retrain now")[1]
    assert (
        "Version 3 is in use"
        in twice(admin, f"{at}/versions", "Change the pass mark", {"cutoff": 5})[1]
    )
    assert "Version 2 is in use" in twice(admin, f"{at}/versions", "Restore")[1]
    address, text = twice(admin, f"{at}/erasures", "Find", {"candidate": people.id[1001]})
    assert "Erased. Logged decisions: 1." in twice(admin, address, "Erase this person")[1]
    events = api.get(f"{API}/history?limit=8").json()["events"][::-1]
    assert " ".join(event["action"] for event in events) == (
        "upload upload correct undo retrain change_pass_mark restore erase"
    )


def test_the_released_database_takes_corrections_and_erasures(location, request):
    """Its rows are put in the first schema on each kind of database, and migrated from there."""
    folder = request.config.rootpath / "tests/stored/format-1"
    (settings := config.Config()).set_main_option(
        "script_location", "evenhand.review.store:migrations"
    )
    released = sa.create_engine(f"sqlite:///file:{folder}/service.db?immutable=1&uri=true")
    with closing(Database(location)) as database, released.connect() as source:
        (old := sa.MetaData()).reflect(source)
        with database.writing() as settings.attributes["connection"]:
            command.upgrade(settings, "0001")
            for table in old.sorted_tables:
                rows = [dict(row) for row in source.execute(table.select()).mappings()]
                if rows and table.name != "evenhand_version":
                    settings.attributes["connection"].execute(table.insert(), rows)
                    if not database.is_sqlite and table.name in ("events", "decisions"):
                        numbering = f"SELECT setval('{table.name}_number_seq', {len(rows)})"
                        settings.attributes["connection"].exec_driver_sql(numbering)
        database.migrate()
        before, judge = stored(database), scorers.active_judge(database, "ats")
        table = pd.read_csv(folder / "scores.csv").assign(decided_at="2026-01-05")
        table.loc[0, "projects"] = 1e9
        file = importing.read(judge, table)
        added = importing.add(database, "admin", judge, file, "correct")
        assert (added.new, added.changed, added.completed, len(added.warnings)) == (0, 1, 199, 1)
        uploads.undo(database, "admin", "ats", added.upload, 0)
        assert stored(database) == before
        assert pass_mark.change(database, "admin", "ats", 61).number == 3
        assert [one.cutoff for one in scorers.versions_of(database, "ats")] == [61, 60, 60]
        erasing.erase(database, "admin", "ats", table.id[3])
        assert importing.add(database, "admin", judge, file, "skip").erased == 1
    released.dispose()
