"""Setting up a scorer from one's own workbook, with menus alone."""

import io
import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

pytestmark = pytest.mark.parametrize("location", ["sqlite"], indirect=True)


class Form(HTMLParser):
    """What a browser would send from a page's last form, left as it is."""

    def __init__(self, html):
        super().__init__()
        self.fields, self.menu = {}, None
        self.feed(html[html.rindex("<form") :])

    def handle_starttag(self, tag, attributes):
        own = dict(attributes)
        if tag == "select":
            self.menu = self.fields.setdefault(own["name"], [])
            self.menu.append(None)
        elif tag == "option" and (self.menu[-1] is None or "selected" in own):
            self.menu[-1] = own["value"]
        elif tag == "input" and (own.get("type") != "checkbox" or "checked" in own):
            self.fields.setdefault(own["name"], []).append(own.get("value", "on"))


def shown(browser, address):
    while (page := browser.get(address, follow_redirects=True)).status_code == 202:
        pass
    assert page.status_code == 200, page.text
    return page


def send(browser, page, **changes):
    answer = browser.post(page.url, data=Form(page.text).fields | changes)
    return shown(browser, answer.headers["location"]) if answer.is_redirect else answer


def workbook(rows=200):
    """The scorer gives 2 points a year and 8 for an Ivy school, and takes 0.5 a year past 30."""
    rng = np.random.default_rng(5)
    table = pd.DataFrame(
        {
            "Application No": [f"R{n}" for n in range(rows)],
            "Candidate ID": [f"P{n // 2}" for n in range(rows)],
            "Decision Date": [f"{1 + n % 12:02}/03/2026" for n in range(rows)],
            "Years": rng.integers(0, 15, rows),
            "School": rng.choice(["State", "Ivy"], rows, p=[0.7, 0.3]),
            "Age": rng.integers(30, 60, rows),
            "Veteran": rng.choice([0, 1], rows, p=[0.3, 0.7]),
            "Gender": rng.choice(["F", "M"], rows),
        }
    )
    table["Test Score"] = 50 + 2 * table.Years + 8 * (table.School == "Ivy") - (table.Age - 30) / 2
    table["Test Score"] += rng.normal(0, 0.01, rows)
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        table[:3].to_excel(writer, sheet_name="Sample", index=False)
        table.to_excel(writer, sheet_name="All", index=False)
    return table, book.getvalue()


def test_menus_lead_from_a_workbook_to_a_scorer_that_takes_later_files(app, tokens, sign_in):
    admin, (table, book) = sign_in("admin"), workbook()
    form = {"csrf": admin.csrf, "name": "cooks", "menus": 1, "check_past": "on"}
    sent = admin.post("/scorers", data=form, files={"past": ("cooks.xlsx", book)})
    page = send(admin, shown(admin, sent.headers["location"]), sheet="All", step="columns")
    guessed = {key: list(filter(None, own)) for key, own in Form(page.text).fields.items()}
    keys = ("score", "merit", "proxy", "group", "id", "candidate", "date")
    assert [guessed[key] for key in keys] == [
        ["Test Score"], ["Years"], ["School", "Age", "Veteran", "Gender"], ["Gender"],
        ["Application No"], ["Candidate ID"], ["Decision Date"],
    ]  # fmt: skip

    page = send(admin, page, step="values")
    assert "Give the “Pass mark”" in page.text
    page = send(admin, send(admin, page, step="values", cutoff=60))
    assert "whether the day or the month comes first" in page.text
    page = send(admin, send(admin, page, step="values", date_order="day-first"))
    assert (page.url.path[-6:], "zero cannot be its neutral" in page.text) == ("values", True)
    page = send(admin, page, **{"neutral:Age": 30})
    assert "School=State, Age=30, Veteran=0, Gender=M<" in page.text
    assert "March 1, 2026 to March 12, 2026" in page.text
    assert f"<dd>{(table['Test Score'] >= 60).sum()}, with 60 or more" in page.text
    assert admin.get("/api/v1/scorers", headers=tokens["admin"]).json() == []
    assert send(admin, page).status_code == 201

    def call(method, path, **more):
        return admin.request(
            method, f"/api/v1/scorers/cooks/{path}", headers=tokens["admin"], **more
        ).json()

    weights = {name: own["value"] for name, own in call("POST", "retrain")["weights"].items()}
    assert weights == pytest.approx(
        {"Years": 2, "School": 8, "Age": -0.5, "Veteran": 0, "Gender": 0}, abs=0.01
    )
    later = table[-2:].assign(**{"Application No": ["R198", "R200"]})
    added = call("POST", "files", files={"file": ("april.csv", later.to_csv(index=False))})
    assert (added["new"], added["repeated"]) == (1, 1)
    new = call("GET", "decisions/R200")
    assert (new["candidate"], new["decided_at"][:10]) == ("P99", "2026-03-08")


def test_a_title_is_never_guessed_to_be_merit(app, sign_in):
    admin, table = sign_in("admin"), workbook(40)[0]
    table = table.assign(
        Title=table.Gender.map({"F": "Mrs.", "M": "Mr."}), Degree=["MS", "BA"] * 20
    )
    form, past = {"csrf": admin.csrf, "name": "a", "menus": 1}, table.to_csv(index=False)
    sent = admin.post("/scorers", data=form, files={"past": ("a.csv", past)})
    guessed = Form(shown(admin, sent.headers["location"]).text).fields
    assert "Title" in guessed["proxy"]
    assert list(filter(None, guessed["merit"])) == ["Years", "Degree"]


def test_a_spec_fills_the_menus_for_a_pass_or_fail_scorer(app, sign_in):
    admin, table = sign_in("admin"), workbook()[0].drop(columns=["Gender", "Decision Date"])
    table["Result"] = np.where(table.pop("Test Score") > 60, "Hired", "Rejected")
    table.loc[:9, "Result"] = "Withdrew"
    spec = 'merit="years"\nproxy=["school=Ivy", "age=40"]'
    files = {"past": ("a.csv", table.to_csv(index=False)), "spec": ("a.toml", spec)}
    sent = admin.post("/scorers", data={"csrf": admin.csrf, "name": "a", "menus": 1}, files=files)
    page = send(admin, send(admin, shown(admin, sent.headers["location"]), step="values"))
    assert "Learned from 190 of the 200 rows" in page.text
    assert re.search("Proxies</dt><dd>(.*?)<", page.text)[1] == "School=Ivy, Age=40"
    assert send(admin, page).status_code == 201
    assert admin.post("/scorers/a/retrain", data={"csrf": admin.csrf}).status_code == 303
