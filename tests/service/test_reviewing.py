"""A team at work: sharing the queue, undoing, finding, exporting, and watching the months."""

import io
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import lxml.html
import numpy as np
import pandas as pd
import pytest
from prometheus_client.parser import text_string_to_metric_families

from evenhand.review.queue import holds, reviews
from evenhand.review.store.database import now

only_sqlite = pytest.mark.parametrize("location", ["sqlite"], indirect=True)
ATS, API = "/scorers/ats", "http://testserver/api/v1"


def parsed(response):
    page = lxml.html.fromstring(response.text, base_url=str(response.url))
    page.make_links_absolute()
    return page


def ids(answer):
    return [decision["id"] for decision in answer.json()["decisions"]]


def test_reviewers_are_given_different_decisions(api, database, posts, sign_in, monkeypatch):
    api.post("batches", json={"decisions": posts[:60]})
    queue, counts = ids(api.get("queue")), api.get("queue").json()["waiting"]
    assert sum(counts.values()) == len(queue)
    first, second = sign_in("review"), sign_in("review")
    top = parsed(first.get(f"{ATS}/queue")).xpath("//ol//a/@href")[0]
    pages = [
        one.get(top, headers={"referer": f"{ATS}/queue"}, follow_redirects=True).text
        for one in (first, second)
    ]
    for id, page in zip(queue, pages, strict=False):
        assert f"<h1>Decision {id}</h1>" in page
        assert f"{len(queue)} left to review" in page
    assert top not in parsed(second.get(f"{ATS}/queue")).xpath("//ol//a/@href")
    assert f"{first.name} has this decision open" in second.get(top).text

    with ThreadPoolExecutor(6) as pool:
        taken = pool.map(lambda name: holds.take_next(database, name, "ats", None, None), "abcdef")
    assert {row["id"] for row in taken} == set(queue[2:8])
    assert [api.post("queue/next").json()["id"] for _ in range(2)] == [queue[8]] * 2
    monkeypatch.setattr(holds, "now", lambda: now() + timedelta(minutes=16))
    assert api.post("queue/next").json()["id"] == queue[0]
    assert api.post("erasures", json={"candidate": queue[0]}).is_success


def test_a_verdict_can_be_undone_and_a_reversal_needs_a_note(api, posts, sign_in, monkeypatch):
    api.post("batches", json={"decisions": posts[:60]})
    queue, rates = ids(api.get("queue")), api.get("dashboard").json()["rates"]
    browser = sign_in("review")
    address = parsed(browser.get(f"{ATS}/queue")).xpath("//ol//a/@href")[1]

    def send(path="", by=browser, **form):
        return by.post(address + path, data={"csrf": by.csrf, **form}, follow_redirects=True)

    saved = parsed(send(verdict="accept", revision=0)).xpath("string(//*[@role='status'])")
    assert f"{queue[1]} is saved. Agreed with the scorer: stays not passed." in saved
    assert "You have reviewed" in send(verdict="override", note="No", revision=0).text
    assert send("/undo", sign_in("review"), revision=1).status_code == 409
    for _ in range(2):
        assert "back in the queue" in send("/undo", revision=1).text
    assert (ids(api.get("queue")), api.get("dashboard").json()["rates"]) == (queue, rates)
    assert api.get("reviews", params={"id": queue[1]}).json() == []

    assert send(verdict="override", note="A carer", revision=2).is_success
    assert "needs a note" in send(verdict="accept", revision=3).text
    review = {"id": queue[1], "verdict": "accept", "revision": 3}
    assert api.post("reviews", json=review).status_code == 201
    undoing = {"id": queue[1], "revision": 4}
    with monkeypatch.context() as later:
        later.setattr(reviews, "now", lambda: now() + timedelta(minutes=16))
        assert api.post("reviews/undo", json=undoing).status_code == 409
    assert api.post("reviews/undo", json=undoing).status_code == 204
    assert api.get(f"decisions/{queue[1]}").json()["verdict"] == "override"
    assert queue[1] not in ids(api.get("queue"))
    events = api.get(f"{API}/history").json()["events"]
    assert [event["action"] for event in events].count("undo_review") == 2


@only_sqlite
def test_an_export_has_the_rows_on_screen_with_their_reviews(api, posts, sign_in, monkeypatch):
    named = [post | {"candidate": f"C-{at // 2}"} for at, post in enumerate(posts[:45])]
    api.post("batches", json={"decisions": named})
    notes = {posts[3]["id"]: '=1+1, "really"\nand more', posts[9]["id"]: "Née Roy"}
    for id, note in notes.items():
        api.post("reviews", json={"id": id, "verdict": "override", "note": note})
    browser = sign_in("audit")

    def screen(address):
        page = parsed(browser.get(f"{ATS}/{address}"))
        csv, xlsx = (
            io.BytesIO(browser.get(page.xpath(f"//a[.='Export {kind}']/@href")[0]).content)
            for kind in ("as CSV", "for Excel")
        )
        tables = pd.read_csv(csv), pd.read_excel(xlsx)
        assert page.xpath("//ol//a/text()") == list(tables[0].id) == list(tables[1].id)
        return tables

    assert 0 < len(screen("queue?queued=flagged")[0]) < len(screen("queue")[0])
    assert list(screen(f"decisions?search= {posts[5]['id'].lower()}")[0].id) == [posts[5]["id"]]
    assert len(screen("decisions?search=C-2")[0]) == 2
    csv, xlsx = screen("decisions?verdict=reviewed&band=")
    assert dict(zip(xlsx.id, xlsx.note, strict=True)) == notes
    assert list(csv.note) == ["Née Roy", f"'{notes[posts[3]['id']]}"]
    for table in (csv, xlsx):
        assert {*table.reviewer, *table.verdict} == {"admin", "override"}
        assert (now() - pd.to_datetime(table.reviewed_at)).max() < timedelta(minutes=5)
    monkeypatch.setattr("evenhand.web.exporting.MOST_IN_A_WORKBOOK", 44)
    assert "export as CSV" in api.get("export?format=xlsx").json()["detail"]


@only_sqlite
def test_a_label_cannot_reorder_a_page(api, posts, sign_in):
    api.post("decisions", json=posts[0] | {"id": "A\u202e17"})
    browser = sign_in("review")
    page = parsed(browser.get(f"{ATS}/decisions", params={"search": "A\u202e17"}))
    assert page.xpath("//ol//a/text()") == ["A\\u202e17"]
    assert page.forms[1].fields["search"] == "A\u202e17"
    form = {"csrf": browser.csrf, "verdict": "accept", "revision": 5, "note": "\u202bכן\u202c"}
    page = parsed(browser.post(f"{ATS}/decisions/1", data=form))
    assert page.xpath("string(//textarea)") == form["note"]
    assert "\u202e" not in page.text_content()


@only_sqlite
def test_months_allow_for_repeated_looks_and_reach_the_metrics(api, tokens, posts, sign_in):
    """Of 60 men a month, 30 pass, and as many women but for two months: 17, and last month 3.

    Alone, 17 against 30 would be adverse (Fisher's p is 0.024). Among six months it is not.
    """
    months = [np.datetime64(now().date(), "M") - ago for ago in range(6)]
    decisions = [
        {
            "id": f"{ago}-{is_woman}-{at}",
            "score": 70 if at < ({1: 3, 3: 17}.get(ago, 30) if is_woman else 30) else 50,
            "decided_at": f"{month}-01T00:00:00Z",
            "features": posts[0]["features"] | {"gender_female_proxy": is_woman},
        }
        for ago, month in enumerate(months)
        for is_woman in (0, 1)
        for at in range(60)
    ]
    api.post("batches", json={"decisions": decisions}).raise_for_status()
    for at in range(3, 30):
        api.post("reviews", json={"id": f"1-1-{at}", "verdict": "override", "note": "Able"})

    def scraped(role, name):
        text = api.get("http://testserver/metrics", headers=tokens[role]).text
        return next(f for f in text_string_to_metric_families(text) if f.name == name).samples

    by_sex = [s for s in scraped("audit", "evenhand_adverse_month") if " " not in s.labels["by"]]
    assert {(s.labels["review"], s.labels["months_ago"]) for s in by_sex if s.value} == {
        ("before", "1")
    }
    assert scraped("review", "evenhand_adverse_month") == []
    waiting = {s.labels["queue"]: s.value for s in scraped("review", "evenhand_waiting")}
    assert waiting == api.get("queue").json()["waiting"]

    page = parsed(sign_in("audit").get(f"{ATS}/dashboard"))
    table = page.xpath("//table[contains(caption, 'each month')]")[0]
    verdicts = [row.xpath("td/span/text()") for row in table.xpath("tbody/tr")]
    assert (verdicts[1], verdicts[3]) == (["Adverse", "Inconclusive"], ["Inconclusive"] * 2)
    chart, month = page.xpath("//svg/@aria-label")[0], f"{months[1].item():%b %Y}"
    for when, rate in (("before", "5.0%"), ("after", "50.0%")):
        line = chart.partition(f"Female, {when} review")[2].partition(" review:")[0]
        assert f"at {month}, {rate}" in line
