"""Posting, listing and reviewing decisions, on both databases."""

import io
import itertools
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evenhand
from evenhand.resumes import batch

SELF_REPORTED = ["gender_female_proxy", "ethnicity_minority_proxy"]
SCORERS = "http://testserver/api/v1/scorers"


def pages(api, path, **query):
    found, after = [], {}
    while True:
        page = api.get(path, params=query | after | {"limit": 70}).json()
        found += page["decisions"]
        if not page["next"]:
            return found
        after = {"after": page["next"]}


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_answers_are_the_librarys_own(api, people, posts):
    model = evenhand.explain(
        people[:1000], score="score", cutoff=60, model="linear"
    ).reference_model
    blind = people[1000:].assign(**dict.fromkeys(SELF_REPORTED, 0))
    expected = evenhand.explain(blind, using=model, id="id").to_frame()
    answers = api.post("batches", json={"decisions": posts}).json()["decisions"]
    pd.testing.assert_frame_equal(pd.DataFrame(answers)[expected.columns], expected, atol=2e-6)

    whole = evenhand.explain(people[1000:1020], using=model, id="id").to_frame()
    measured = [api.get(f"decisions/{id}?self_reported=true").json() for id in whole.id]
    pd.testing.assert_frame_equal(pd.DataFrame(measured)[whole.columns], whole, atol=2e-6)


def test_a_repeat_is_harmless_and_a_change_is_a_conflict(api, posts):
    first = api.post("decisions", json=posts[0])
    reordered = dict(reversed(posts[0]["features"].items()))
    again = api.post("decisions", json=posts[0] | {"features": reordered})
    assert (first.status_code, again.status_code) == (201, 200)
    assert first.json() == again.json()

    changed = api.post("batches", json={"decisions": [posts[1], posts[0] | {"score": 1}]})
    assert changed.status_code == 409
    assert posts[0]["id"] in changed.json()["detail"]
    assert api.get(f"decisions/{posts[1]['id']}").status_code == 404

    mixed = api.post("batches", json={"decisions": [posts[2], posts[0], posts[2], posts[1]]}).json()
    assert mixed["new"] == 2
    assert [d["id"] for d in mixed["decisions"]] == [posts[at]["id"] for at in (2, 0, 2, 1)]
    assert api.get("dashboard").json()["rates"]["decisions"] == 3


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_a_decision_with_no_features_is_not_assessable(api):
    answer = api.post("decisions", json={"id": "2026/7", "score": 12}).json()
    assert (answer["band"], answer["bias_score"]) == ("not_assessable", None)
    assert answer["contributions"] == []
    assert api.get("decisions/2026/7").json() == answer


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_a_slip_is_refused_by_name(api, posts):
    slips = [
        ({"features": {"skil_match": 1}}, "Did you mean 'skill_match'"),
        ({"features": {"projects": "many"}}, "'projects' takes a number, and cannot be 'many'"),
        ({"score": None}, "Send a number as `score`"),
        ({"scoer": 1}, "scoer"),
        ({"decision": "Hired"}, "both `score` and `decision`"),
        ({"decided_at": 20260301}, "year first"),
        ({"features": {"projects": [1]}}, "features.projects': give a number"),
    ]
    for change, message in slips:
        answer = api.post("batches", json={"decisions": [posts[0], posts[1] | change]})
        assert answer.status_code == 422
        assert message in answer.json()["detail"]
    assert "Content-Type" in api.post("decisions", content='{"id": "a"}').json()["detail"]


def test_the_queue_puts_harmed_people_first_and_pages_whole(api, posts):
    answers = api.post("batches", json={"decisions": posts}).json()["decisions"]
    queue = pages(api, "queue")
    assert sorted(d["id"] for d in queue) == sorted(d["id"] for d in answers if d["queued"])
    harmed = [d for d in answers if d["decisive"] == "harmed"]
    assert [d["proxy_effect"] for d in queue[: len(harmed)]] == sorted(
        d["proxy_effect"] for d in harmed
    )
    assert all(d["queued"] for d in answers if d["band"] == "flagged")
    unflagged = [d for d in answers if d["band"] != "flagged" and d["decisive"] != "harmed"]
    assert 0.12 < len(pages(api, "queue", queued="spot_check")) / len(unflagged) < 0.28
    watched = [d["id"] for d in answers if d["band"] == "watch"]
    assert [d["id"] for d in pages(api, "decisions", band="watch")] == watched[::-1]


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_sex_and_race_play_no_part_in_what_a_reviewer_sees(api, tokens, posts, sign_in):
    twins = [
        post | {"id": f"{at}-{value}", "decided_at": "2026-01-01T00:00:00"}
        | {"features": post["features"] | dict.fromkeys(SELF_REPORTED, value)}
        for at, post in enumerate(posts[:60])
        for value in (0, 1, "Declined")
    ]  # fmt: skip
    answers = api.post("batches", json={"decisions": twins}).json()["decisions"]
    views = [{**d, "id": "", "queued": d["queued"] in ("harmed", "flagged")} for d in answers]
    assert views[0::3] == views[1::3] == views[2::3]

    seen = [api.get(path, headers=tokens["review"]).text for path in ("queue", "export")]
    seen += [sign_in("review").get("/scorers/ats/decisions/2").text]
    assert not any(word in text for text in seen for word in ("female", "woman", "minority"))
    assert api.get("dashboard", headers=tokens["review"]).json()["audits"] is None
    for path in ("export", "decisions/0-1"):
        assert api.get(f"{path}?self_reported=1", headers=tokens["review"]).status_code == 403
        assert "female" in api.get(f"{path}?self_reported=1", headers=tokens["audit"]).text


def test_two_reviewers_cannot_silently_overwrite_each_other(api, tokens, posts):
    before = api.post("decisions", json=posts[0]).json()
    review = {"id": before["id"], "verdict": "override", "note": "A carer's gap."}
    assert api.post("reviews", json=review | {"note": " "}).status_code == 422
    assert api.post("reviews", json=review, headers=tokens["review"]).status_code == 201
    assert api.post("reviews", json=review | {"verdict": "accept"}).status_code == 409
    assert api.post("reviews", json=review | {"verdict": "accept", "revision": 1}).is_success

    both = api.get("reviews", params={"id": before["id"]}).json()
    assert [(r["reviewer"], r["verdict"]) for r in both] == [
        ("review", "override"),
        ("admin", "accept"),
    ]
    after = api.get(f"decisions/{before['id']}").json()
    assert after == before | {"verdict": "accept", "revision": 2}
    assert api.get("queue").json()["decisions"] == []
    rates = api.get("dashboard").json()["rates"]
    assert (rates["decisions"], rates["reviewed"], rates["overridden"]) == (1, 1, 0)


def test_the_export_has_every_row_and_no_formula(api, posts, monkeypatch):
    monkeypatch.setattr("evenhand.review.queue.decisions._EXPORTED_AT_A_TIME", 7)
    assert pd.read_csv(io.BytesIO(api.get("export").content)).empty
    api.post("batches", json={"decisions": [*posts[:20], posts[20] | {"id": "=1+é"}]})
    table = pd.read_csv(io.BytesIO(api.get("export").content))
    assert table.id.tolist() == [post["id"] for post in posts[19::-1]] + ["'=1+é"]
    assert table.projects[0] == posts[19]["features"]["projects"]


def test_a_pass_or_fail_scorer_with_categories_from_files(api, people):
    table = pd.DataFrame(
        {
            "Ref": people.id,
            "Skill": people.skill_match,
            "School": people.prestige_top.map({0: "State", 1: "Ivy"}),
            "Sex": people.gender_female_proxy.map({0: "M", 1: "Female"}),
            "Result": (people.score > 60).map({True: "Hired", False: "No offer"}),
        }
    )
    spec = 'decision="result"\nfavorable="hired"\nmerit="skill"\nid="ref"\n'
    spec += 'proxy=["school=State", "sex=Male"]'
    files = {"spec": ("spec.toml", spec), "past": ("past.csv", table[:1500].to_csv(sep=";"))}
    made = api.post(f"{SCORERS}/upload", data={"name": "cooks"}, files=files)
    assert made.json()["hidden"] == ["Sex"], made.text

    new = {"file": ("../new.csv", table[1500:].to_csv(index=False))}
    for counts in ((500, 0), (0, 500)):
        answer = api.post(f"{SCORERS}/cooks/files", files=new).json()
        assert (answer["new"], answer["repeated"]) == counts
    post = {"id": 1, "decision": "HIRED ", "features": {"skill": "0.2", "School": "ivy"}}
    answer = api.post(f"{SCORERS}/cooks/decisions", json=post).json()
    assert (answer["passed"], answer["unit"]) == (True, "log-odds")
    assert answer["reasons"].startswith("School (Ivy) raised")
    assert api.post(f"{SCORERS}/cooks/decisions", json=post | {"decision": "?"}).status_code == 422
    assert api.post(f"{SCORERS}/cooks/retrain").json()["rows"] == 2001
    unseen = post | {"id": 2, "features": {"skill": 0.2, "School": "Abroad", "Sex": "X"}}
    reasons = api.post(f"{SCORERS}/cooks/decisions", json=unseen).json()["reasons"]
    assert "'Abroad' of School is new to the model" in reasons
    assert "Sex" not in reasons
    assert api.get("decisions").json()["decisions"] == []


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_a_resume_stands_in_for_the_features(api):
    resume = "Ana Roy\nExperience\nAnalyst, Jan 2016 - Jan 2018\nAnalyst, Jan 2020 - Jan 2022\n"
    resume += "Built reports in SQL and Python for the finance team.\nSkills\nSQL, Python\n"
    form = {"decision": json.dumps({"id": "r", "score": 40}), "job": "SQL\nPython\nExcel\nJava"}
    answer = api.post("resumes", data=form, files={"resume": ("cv.txt", resume)})
    values = {c["feature"]: c["value"] for c in answer.json()["contributions"]}
    assert (values["skill_match"], values["relevant_experience"]) == (0.5, 4)
    assert values["employment_gap_months"] == 24
    assert api.post("resumes", data=form, files={"resume": ("cv.txt", resume)}).status_code == 200
    files = {"resume": ("cv.pdf", b"%PDF-1.4"), "job": ("job.txt", form.pop("job"))}
    broken = api.post("resumes", data=form, files=files)
    assert "a person must look" in broken.json()["detail"]


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_a_scanned_resume_is_marked_for_its_sender_and_its_reviewer(api, monkeypatch):
    def as_a_scan(paths, function):
        return [batch.Processed(path, function(path.read_text()), None, True) for path in paths]

    monkeypatch.setattr(batch, "process_resumes", as_a_scan)
    form = {"decision": json.dumps({"id": "r", "score": 40}), "job": "SQL\nPython"}
    answer = api.post("resumes", data=form, files={"resume": ("cv.png", "Skills\nSQL")})
    assert "read by OCR" in answer.json()["warnings"][-1]
    assert "read by OCR" in api.get("decisions/r").json()["reasons"]


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_predict_is_the_saved_models_own(api, saved_model):
    url, fields = "http://testserver/predict", {"skill_match": 0, "relevant_experience": 0}
    (own,) = evenhand.Model.load(saved_model).decide([fields], reasons=True)
    answer = api.post(url, json={"features": fields, "include_reasons": True}).json()
    assert (answer["score"], answer["decision"]) == (own.score, "declined")
    assert [reason["text"] for reason in answer["reasons"]] == [r.text for r in own.reasons]
    assert "reasons" not in api.post(url, json={"features": fields}).json()
    refused = api.post(url, json={"features": fields | {"Marital status": "single"}})
    assert (refused.status_code, "Marital status" in refused.text) == (422, True)


ANYTHING = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8)


def test_any_values_are_stored_or_refused_cleanly(api, posts):
    """Schemathesis cannot guess a scorer's features, so its posts never get this far."""
    serial, statuses = itertools.count(), set()

    @given(st.dictionaries(st.sampled_from(list(posts[0]["features"])), ANYTHING, max_size=2))
    def post(changed):
        body = {"id": next(serial), "score": 50, "features": posts[0]["features"] | changed}
        headers = {"content-type": "application/json"}
        statuses.add(api.post("decisions", content=json.dumps(body), headers=headers).status_code)

    post()
    assert statuses == {201, 422}
    assert api.get("dashboard").status_code == api.get("export").status_code == 200
    # One absurd row can make two features collinear, which is refused by name.
    assert api.post("retrain").status_code in (201, 422)
