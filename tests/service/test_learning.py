"""Retraining, recalibration and the dashboard."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evenhand
from evenhand.review.learning.calibration import recalibrated
from evenhand.review.learning.monitoring import rates
from evenhand.review.store.tallies import Cell


def review(api, ids, verdict):
    for id in ids:
        assert api.post("reviews", json={"id": id, "verdict": verdict, "note": "-"}).is_success


def limit_after_retraining(api):
    return api.post("retrain").json()["flag_above"]


def test_the_limit_follows_new_reviews_and_counts_each_once(api, posts):
    answers = api.post("batches", json={"decisions": posts[:200]}).json()["decisions"]
    flags = [d["id"] for d in answers if d["band"] == "flagged"]
    review(api, [d["id"] for d in answers if d["band"] == "clear"][:15], "override")
    review(api, flags[:9], "override")
    assert limit_after_retraining(api) == 0.30
    review(api, flags[9:10], "override")
    assert [limit_after_retraining(api) for _ in range(2)] == [0.28] * 2

    for id in flags[:10]:
        api.post("reviews", json={"id": id, "verdict": "accept", "revision": 1})
    assert limit_after_retraining(api) == 0.28
    review(api, flags[10:20], "accept")
    assert limit_after_retraining(api) == 0.30


def test_the_queue_says_which_reviews_count_toward_the_limit(api, posts, sign_in):
    answers = api.post("batches", json={"decisions": posts[:200]}).json()["decisions"]
    flags = [d["id"] for d in answers if d["band"] == "flagged"]
    harmed = [d["id"] for d in answers if d["decisive"] == "harmed" and d["id"] not in flags]
    browser = sign_in("review")
    assert "Harmed, no flag" in browser.get("/scorers/ats/queue?limit=100").text
    review(api, [*harmed[:2], *flags[:8]], "override")
    assert "Flags reviewed: 8 of the 10" in browser.get("/scorers/ats/queue").text
    review(api, flags[8:10], "override")
    assert "Enough flags" in browser.get("/scorers/ats/queue").text
    api.post("retrain")
    assert "Flags reviewed: 0 of the 10" in browser.get("/scorers/ats/queue").text


@given(st.floats(0, 0.29), st.lists(st.integers(0, 40), max_size=60))
def test_the_limit_stays_in_bounds_and_moves_the_right_way(watch, overrides):
    limit = 0.3
    for overridden in overrides:
        before, (limit, _) = limit, recalibrated(limit, watch, overridden, 40)
        assert watch < limit
        assert 0.2 <= limit <= 0.6
        assert limit <= before if overridden >= 8 else limit >= before


def test_decisions_keep_their_version_and_one_can_be_restored(api, people, posts):
    old = api.post("batches", json={"decisions": posts[:500]}).json()["decisions"][0]
    made = api.post("retrain").json()
    whole = evenhand.explain(people[:1500], score="score", cutoff=60, model="linear")
    assert (made["number"], made["rows"]) == (2, 1500)
    assert {name: w["value"] for name, w in made["weights"].items()} == pytest.approx(
        {name: weight.value for name, weight in whole.weights.items()}
    )
    flagged = api.get("dashboard").json()["rates"]["flagged"]
    assert made["note"].endswith(f"against {flagged} for version 1.")
    assert api.post("decisions", json=posts[0]).json() == old
    assert api.post("decisions", json=posts[500]).json()["model_version"] == 2
    assert api.post("versions/1/restore").status_code == 204
    assert api.post("versions/9/restore").status_code == 404
    assert api.post("decisions", json=posts[501]).json()["model_version"] == 1
    assert [(v["number"], v["active"]) for v in api.get("versions").json()] == [
        (2, False),
        (1, True),
    ]


def test_the_dashboard_audits_before_and_after_review_and_by_month(api, people, posts):
    dated = [p | {"decided_at": f"2026-0{1 + at % 2}-28T12:00:00Z"} for at, p in enumerate(posts)]
    api.post("batches", json={"decisions": dated})
    logged = people[1000:].assign(passed=lambda f: f.score >= 60, month=[1, 2] * 500)
    overridden = logged[~logged.passed & (logged.gender_female_proxy == 1)].id[:25]
    review(api, overridden, "override")
    logged["sex"] = logged.gender_female_proxy.map({0: "Not female", 1: "Female"})
    logged["final"] = logged.passed | logged.id.isin(overridden)

    audits = api.get("dashboard").json()["audits"]
    for key, column in (("before_review", "passed"), ("after_review", "final")):
        counted = logged.groupby("sex")[column].agg(["sum", "size"])
        groups = audits[key]["tables"][0]["groups"]
        assert [g["group"][0] for g in groups] == list(counted.index)
        assert [[g["selected"], g["n"]] for g in groups] == counted.to_numpy().tolist()
    months = sorted(audits["by_month"]["tables"][0]["strata"]["listed"], key=lambda s: s["stratum"])
    assert [g["selection_rate"]["value"] for m in months for g in m["groups"]] == pytest.approx(
        pd.Series(logged.groupby(["month", "sex"]).passed.mean()).tolist()
    )


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_a_scorer_that_changes_sets_off_the_warning(api, posts):
    api.post("batches", json={"decisions": posts[:500]})
    assert api.get("dashboard").json()["drift"]["warning"] is None
    changed = [p | {"score": p["score"] - 3 * p["features"]["projects"]} for p in posts[500:]]
    api.post("batches", json={"decisions": changed})
    assert "stopped fitting" in api.get("dashboard").json()["drift"]["warning"]


def test_the_miss_rate_weighs_spot_checks_by_all_that_they_stand_for():
    counts = {
        ("flagged", "flagged", "override"): 10,
        ("flagged", "flagged", "accept"): 10,
        ("flagged", "flagged", ""): 180,
        ("clear", "spot_check", "override"): 1,
        ("clear", "spot_check", "accept"): 19,
        ("clear", "", "override"): 30,  # Picked by a reviewer, so no evidence about the rest.
        ("clear", "", ""): 450,
    }
    found = rates({Cell("s", "m", "[]", *key, False): n for key, n in counts.items()})
    assert found.precision.value == 0.5
    # One in 20 of 500 unflagged, against half of 200 flagged.
    assert found.miss_rate.value == pytest.approx(25 / (25 + 100))
    assert found.miss_rate.low < 0.2 < found.miss_rate.high
