"""Nothing that a reviewer can fetch tells a woman from a man with the same record."""

import json
import math
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from evenhand.attribution.reasons import as_worded_now
from evenhand.review import judging, scorers

pytestmark = pytest.mark.parametrize("location", ["sqlite"], indirect=True)
SCORERS = "http://testserver/api/v1/scorers"
TELLING = {"Sex", "Goes by", "Prefix", "Club", "Height"}
WOMAN = {"Sex": "Female", "Goes by": "she/her", "Prefix": "Mrs", "Club": "K", "Height": 160}
MAN = {"Sex": "Male", "Goes by": "he/him", "Prefix": "Mr", "Club": "L", "Height": 185}


@pytest.fixture(scope="module")
def past():
    """Club K is for women, and their height tells. Town leans a little, and Gap not at all."""
    random, n = np.random.default_rng(0), 800
    woman = random.random(n) < 0.5

    def either(hers, his, otherwise, share):
        return np.where(random.random(n) < share, np.where(woman, hers, his), otherwise)

    table = pd.DataFrame(
        {
            "Skill": random.integers(0, 10, n),
            "Gap": random.integers(0, 12, n),
            "Sex": np.where(woman, "Female", "Male"),
            "Goes by": either("she/her", "he/him", "they/them", 0.9),
            "Prefix": either("Mrs", "Mr", "Dr", 0.8),
            "Club": either("K", "L", "L", 0.1),
            "Height": random.normal(np.where(woman, 163, 177), 6).round(),
            "Town": either("North", "South", random.choice(["North", "South"], n), 0.3),
        }
    )
    score = 40 + 5 * table.Skill - 2 * table.Gap - 9 * woman - 4 * (table.Prefix == "Mrs")
    return table.assign(score=score + random.normal(size=n))


def set_up(api, past):
    proxy = ["Gap", "Sex=Male", "Goes by=he/him", "Prefix=Mr", "Club=L", "Height=170", "Town=South"]
    spec = {"score": "score", "cutoff": 60, "merit": "Skill", "proxy": proxy, "model": "linear"}
    body = {"name": "s", "spec": spec, "past": past.to_dict("records")}
    made = api.post(SCORERS, json=body | {"spot_checks": 0})
    assert made.status_code == 201, made.text
    return made.json()


def post_twins(api):
    same = {"Skill": 8, "Gap": 11, "Town": "North"}
    twins = [
        {"id": id, "score": score, "decided_at": "2026-01-01", "features": same | own}
        for id, score, own in (("P1", 45, WOMAN), ("P2", 58, MAN))
    ]
    api.post(f"{SCORERS}/s/batches", json={"decisions": twins}).raise_for_status()


def assert_alike(api, tokens, browser):
    def get(path):
        return api.get(f"{SCORERS}/s/{path}", headers=tokens["review"]).text

    # Each request holds a form token of its own, and each decision has its number.
    noise = r'value="[^"]*"|P[12]|/decisions/\d|after=[\d-]+'
    for fetch in (
        lambda at: get(f"decisions/P{at}"),
        lambda at: get(f"decisions?search=P{at}").partition('"next"')[0],
        lambda at: get(f"export?search=P{at}"),
        lambda at: browser.get(f"/scorers/s/decisions/{at}").text,
        lambda at: browser.get(f"/scorers/s/decisions?search=P{at}").text,
        lambda at: browser.get(f"/scorers/s/export?search=P{at}").text,
    ):
        assert "Gap (11) lowered the score by 22 points" in fetch(1)
        assert re.sub(noise, "", fetch(1)) == re.sub(noise, "", fetch(2))
    return json.loads(get("queue"))["decisions"]


def test_twins_look_the_same_to_a_reviewer(api, tokens, past, sign_in):
    assert set(set_up(api, past)["hidden"]) == TELLING
    post_twins(api)
    her, him = assert_alike(api, tokens, sign_in("review"))
    assert her | {"id": "P2"} == him
    assert {c["feature"] for c in her["contributions"]} == {"Skill", "Gap", "Town"}
    assert api.post(f"{SCORERS}/s/queue/next", headers=tokens["review"]).json() == her
    assert "45.00" not in sign_in("admin").get("/scorers/s/decisions/1").text
    assert api.get(f"{SCORERS}/s/decisions/P1", headers=tokens["audit"]).json()["score"] == 45


def test_so_do_twins_that_an_earlier_release_judged(api, tokens, past, sign_in, monkeypatch):
    with monkeypatch.context() as then:
        then.setattr("evenhand.review.scorer_settings.found_to_tell", lambda *_: [])
        then.setattr(judging, "hidden_in", lambda _, settled: settled)
        set_up(api, past)
        same = {"Skill": 8, "Gap": 11, "Town": "North", "Club": "L", "Height": 170}
        for id, own in (("P1", WOMAN), ("P2", MAN)):
            post = {"id": id, "score": 50, "decided_at": "2026-01-01", "features": own | same}
            reasons = api.post(f"{SCORERS}/s/decisions", json=post).json()["reasons"]
            assert ("Mrs" in reasons) == (id == "P1")
    scorers.judge_of.cache_clear()
    assert_alike(api, tokens, sign_in("review"))


def test_a_pass_or_fail_is_worded_in_chances(api, past, sign_in):
    luck = np.random.default_rng(1).logistic(size=len(past))
    table = past.assign(hired=0.4 * past.Skill - 0.2 * past.Gap - 0.5 + luck > 0)
    spec = {"decision": "hired", "favorable": "true", "merit": "Skill", "proxy": "Gap"}
    api.post(SCORERS, json={"name": "s", "spec": spec, "past": table.to_dict("records")})
    post = {"id": "a", "decision": "false", "features": {"Skill": 8, "Gap": 10}}
    answer = api.post(f"{SCORERS}/s/decisions", json=post).json()
    chance = int(re.search(r"Gap \(10\) lowered the chance .* to (\d+)%", answer["reasons"])[1])
    fitted = LogisticRegression(C=1e6).fit(table[["Skill", "Gap"]], table.hired)
    assert chance == pytest.approx(100 / (1 + math.exp(-10 * fitted.coef_[0, 1])), abs=1.5)
    browser = sign_in("review")
    pages = [browser.get(f"/scorers/s/{at}").text for at in ("queue", "decisions/1", "export")]
    assert not any("odds" in page for page in pages)
    assert "Chance without proxies" in pages[1]

    stored = "A gap may have lowered the odds of the favorable decision by a factor of 3 "
    assert as_worded_now(f"{stored}(1.1 in log-odds).") == (
        "A gap may have lowered the chance of the favorable decision (for a borderline case, from "
        "50% to 25%)."
    )


@pytest.mark.parametrize(
    ("more", "shows", "is_null"),
    [
        ({}, False, False),
        ({"group": "Sex"}, False, True),
        ({"group": "Sex", "proxy": ["Gap", "Prefix=Mr"]}, True, False),
    ],
)
def test_a_review_token_loses_the_score_only_beside_an_unseen_group(
    api, past, tokens, more, shows, is_null
):
    spec = {"score": "score", "cutoff": 60, "merit": "Skill", "proxy": "Gap", "model": "linear"}
    body = {"name": "s", "spec": spec | more, "past": past[:200].to_dict("records")}
    assert api.post(SCORERS, json=body | {"show_self_reported": shows}).status_code == 201
    api.post(f"{SCORERS}/s/decisions", json={"id": "P", "score": 50, "features": {"Skill": 3}})
    seen = api.get(f"{SCORERS}/s/decisions/P", headers=tokens["review"]).json()
    assert [seen[key] is None for key in ("score", "neutral_score", "base")] == [is_null] * 3
