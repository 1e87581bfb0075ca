"""A scorer that is fair until July, and then takes 12 points off for a career gap."""

import numpy as np
import pandas as pd
import pytest

from evenhand.review.learning.shifts import clearest_change
from evenhand.review.queue import decisions

SCORERS = "http://testserver/api/v1/scorers"
AT = f"{SCORERS}/s"
on_sqlite = pytest.mark.parametrize("location", ["sqlite"], indirect=True)


def year(penalty, rows=720):
    random = np.random.default_rng(1)
    month = np.arange(rows) * 12 // rows + 1
    # More applicants have a gap as the year goes on, which is no change in the scorer.
    has_gap, skill = random.random(rows) < 0.2 + month / 30, random.normal(60, 8, rows)
    score = skill - penalty * has_gap * (month > 7) + random.normal(size=rows)
    return pd.DataFrame(
        {
            "id": [f"A{at}" for at in range(rows)],
            "decided_at": [f"2025-{own:02}-15" for own in month],
            "Skill": skill,
            "Gap": np.where(has_gap, "Yes", "No"),
            "score": score,
        }
    )


def set_up(api, table, **result):
    spec = {"merit": "Skill", "proxy": "Gap=No", "model": "linear"}
    spec |= result or {"score": "score", "cutoff": 60}
    body = {"name": "s", "spec": spec, "past": table.to_dict("records"), "check_past": True}
    assert api.post(SCORERS, json=body).status_code == 201


def warning(api):
    return api.get(f"{AT}/dashboard").json()["drift"]["warning"]


def test_the_month_is_named_and_retraining_from_it_queues_those_harmed(api, database, sign_in):
    set_up(api, table := year(12))
    assert "changed in August 2025: since then it weighs Gap" in warning(api)
    admin, late = sign_in("admin"), table[table.decided_at > "2025-08"]
    last, first = (
        f"decisions/{decisions.find(database, 's', i)['number']}" for i in ("A719", "A0")
    )
    for page, is_warned in (("queue", True), (last, True), (first, False)):
        assert ("seems to have changed" in admin.get(f"/scorers/s/{page}").text) == is_warned
    assert 'value="2025-08-01"' in admin.get("/scorers/s/versions").text

    harmed = set(late.id[(late.Gap == "Yes") & late.score.between(48.5, 60)])
    doubtful = set(late.id[(late.Gap == "Yes") & late.score.between(47.5, 48.5)])
    reviewed = harmed.pop()
    api.post(f"{AT}/reviews", json={"id": reviewed, "revision": 0, "verdict": "accept"})
    form = {"csrf": admin.csrf, "since": "2025-08-01"}
    assert admin.post("/scorers/s/retrain", data=form).status_code == 303

    made = api.get(f"{AT}/versions").json()[0]
    assert made["weights"]["Gap"]["value"] == pytest.approx(-12, abs=0.5)
    assert (made["since"], made["rows"]) == ("2025-08-01", len(late))
    assert f"judged {len(late) - 1} of them again" in made["note"]
    queue = api.get(f"{AT}/queue", params={"queued": "harmed", "limit": 500}).json()
    assert {d["id"] for d in queue["decisions"] if d["model_version"] == 2} - doubtful == harmed
    assert queue["waiting"]["harmed"] == len(queue["decisions"])
    for id in ("A0", reviewed):
        assert api.get(f"{AT}/decisions/{id}").json()["model_version"] == 1
    assert warning(api) is None


def test_chance_alone_is_hardly_ever_called_a_change():
    random = np.random.default_rng(2)
    months, alarms = np.datetime64("2025-01") + np.arange(600) // 50, 0
    for _ in range(100):
        terms = np.c_[random.random((600, 4)) < [0.5, 0.2, 0.1, 0.02], random.lognormal(size=600)]
        alarms += bool(clearest_change(terms, random.standard_t(3, 600), months, 0.2))
    assert alarms <= 2


@on_sqlite
def test_other_applicants_are_no_change_in_the_scorer(api, database, sign_in):
    set_up(api, year(0))
    assert warning(api) is None
    near = {"id": "N", "score": 59.9999, "features": {"Skill": 60, "Gap": "Yes"}}
    pair = [near, near | {"id": "M", "score": 60.0001}]
    answers = api.post(f"{AT}/batches", json={"decisions": pair}).json()["decisions"]
    (tipped,) = (decisions.find(database, "s", d["id"]) for d in answers if d["decisive"] != "no")
    page = sign_in("audit").get(f"/scorers/s/decisions/{tipped['number']}").text
    assert "cannot rule out that they did nothing" in page
    refused = api.post(f"{AT}/retrain?since=2026-01-01")
    assert refused.status_code == 422
    assert "on or after 2026-01-01: 2." in refused.text


@on_sqlite
def test_a_decision_keeps_its_pass_mark_and_an_undone_correction_its_version(api):
    set_up(api, table := year(12))
    first = api.get(f"{AT}/decisions/A719").json()
    fixed = table.tail(1).assign(Skill=70).to_csv(index=False)
    sent = api.post(f"{AT}/files", files={"file": ("f.csv", fixed)}, data={"changed": "correct"})
    api.post(f"{AT}/retrain?since=2025-08-01")
    api.post(f"{AT}/uploads/{sent.json()['upload']}/undo")
    assert api.get(f"{AT}/decisions/A719").json() == first

    api.post(f"{AT}/cutoff", json={"cutoff": 50})
    assert "judged 0 of them" in api.post(f"{AT}/retrain?since=2025-08-01").json()["note"]
    assert api.get(f"{AT}/decisions/A718").json()["model_version"] == 2


@on_sqlite
def test_a_pass_or_fail_scorer_too_and_its_weights_are_shown_as_chances(api, sign_in):
    table = year(12, 1200)
    table["decision"] = np.where(table.pop("score") >= 60, "yes", "no")
    set_up(api, table, decision="decision", favorable="yes")
    assert "changed in August 2025" in warning(api)
    weight = api.get(f"{AT}/versions").json()[0]["weights"]["Gap"]["value"]
    page = sign_in("audit").get("/scorers/s/versions").text
    assert f"<dd>{100 / (1 + np.exp(-weight)) - 50:.1f} (" in page
