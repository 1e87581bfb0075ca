"""From an upload to a report, by filling in the pages' own forms."""

import io
import logging
import re
import threading
import tomllib
from urllib.parse import urljoin

import lxml.html
import pandas as pd
import pytest
from starlette.testclient import TestClient

import evenhand
from evenhand.review import accounts
from evenhand.web.analysis import jobs
from evenhand.web.analysis.questions import QUESTIONS

pytestmark = pytest.mark.parametrize("location", ["sqlite"], indirect=True)


class Visitor:
    """Follows links and sends forms as a browser would."""

    def __init__(self, client):
        self.client = client
        client.follow_redirects, client.headers["accept"] = True, "text/html"

    def _arrive(self, response):
        assert response.request.method == "GET"
        assert response.status_code < 500
        self.url, self.page = str(response.url), lxml.html.fromstring(response.text)
        self.text = " ".join(self.page.find(".//main").text_content().split())
        assert not re.findall(r".{0,80}--[a-z].{0,80}", self.text)
        return self

    def go(self, address):
        return self._arrive(self.client.get(address))

    def link(self, text):
        return self.page.xpath("//main//a[contains(., $text)]/@href", text=text)[0]

    @property
    def form(self):
        return self.page.find(".//main//form")

    def send(self, changes=(), files=None):
        data = {}
        for name, value in self.form.form_values():
            data.setdefault(name, []).append(value)
        assert set(dict(changes)) <= {*self.form.inputs.keys(), "step", "back", "more"}
        address = urljoin(self.url, self.form.get("action", ""))
        return self._arrive(self.client.post(address, data=data | dict(changes), files=files))

    def upload(self, table, question="audit", **more):
        content = table.to_csv(index=False) if isinstance(table, pd.DataFrame) else table
        files = {"file": ("march.csv", content), **more}
        return self.go("/audit").send({"question": question}, files)

    def columns(self, **settings):
        return self.send({"step": "values", **settings})

    def saved(self, name):
        answer = self.client.get(f"{self.url}/{name}")
        assert answer.status_code == 200, answer.text[-600:]
        return answer

    def counts(self, table=0):
        groups = self.saved("report.json").json()["tables"][table]["groups"]
        return {" ".join(g["group"]): (g["selected"], g["n"]) for g in groups}

    def mistake_at(self):
        """The names of the fields that the message stands beside."""
        return set(self.page.xpath("//*[@id='mistake']/..//*[self::select or self::input]/@name"))


@pytest.fixture
def visitor(sign_in, monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE_SECONDS", 120)
    # Drawing takes most of a report's time, and the journeys in a browser cover it.
    monkeypatch.setattr("evenhand.report.charts.svg_panels", lambda *_, **__: [])
    return Visitor(sign_in("review"))


BLANK_IS_NO = {"decision:Hired": "favorable", "decision:(blank)": "unfavorable"}


def test_settings_are_saved_and_a_new_value_next_month_is_asked_about(visitor, hires):
    visitor.upload(hires)
    assert "A-000" in visitor.text
    where = {"where.1.name": "Test", "where.1.sign": "<", "where.1.value": "60"}
    visitor.columns(group="Gender", decision="Result", score="", **where)
    visitor.send(BLANK_IS_NO | {"reference:Gender": "=Female"})
    assert visitor.counts() == {"Female": (10, 20), "Male": (20, 20)}
    spec = visitor.saved("settings.toml").text
    assert tomllib.loads(spec)["reference"] == {"Gender": ["Female"]}

    hires.loc[:4, "Result"] = "On hold"
    visitor.upload(hires, spec=("mine.toml", spec)).columns().send()
    assert "Say what 'On hold' means" in visitor.text
    assert "decision:On hold" in visitor.mistake_at()
    visitor.send({"decision:On hold": "undecided"})
    assert visitor.counts() == {"Female": (5, 15), "Male": (20, 20)}

    visitor.upload(hires.rename(columns={"Result": "Fate"}), spec=("mine.toml", spec)).columns()
    assert visitor.mistake_at() == {"decision"}


def test_mistakes_stand_beside_their_fields_and_nothing_typed_is_lost(visitor, hires):
    visitor.upload(hires)
    for wrong, field in (
        ({"group": ""}, "group"),
        ({"group": "Gender", "decision": "", "score": ""}, "decision"),
        ({"score": "Test", "cutoff": "sixty", "title": "<b>Q1</b>"}, "cutoff"),
        ({"cutoff": "60", "where.1.name": "Race"}, "where.1.value"),
        ({"where.1.name": "", "header_row": "x"}, "header_row"),
    ):
        assert field in visitor.columns(**wrong).mistake_at()
    visitor.send({"header_row": "", "step": "columns"})
    assert visitor.form.fields["title"] == "<b>Q1</b>"
    assert len(visitor.send({"more": "by"}).page.xpath("//select[@name='by']")) == 4
    visitor.columns(period="month").send()
    assert visitor.mistake_at() == {"period"}
    assert "\u201cTrend by\u201d goes with \u201cDate\u201d" in visitor.text


def test_a_value_left_out_is_never_taken_for_a_rejection(visitor, hires):
    visitor.upload(hires).columns(group="Gender", decision="Result", score="")
    visitor.send(BLANK_IS_NO | {"decision:(blank)": "neither"})
    assert "Mark at least one value" in visitor.text
    assert visitor.send({"back": "1"}).columns().form.fields["decision:(blank)"] == "neither"


@pytest.mark.parametrize(
    "content",
    [
        b"%PDF-1.7\n\x00\x01",
        b"\x89PNG\r\n\x1a\n\x00\x00",
        b"",
        b"Dear Sam\nThanks for the notes.\nSee you soon\n",
    ],
)
def test_what_is_no_table_is_refused_on_the_upload_page(visitor, content, tmp_path):
    visitor.upload(content, "gap")
    assert "file" in visitor.mistake_at()
    assert visitor.form.fields["question"] == "gap"
    assert str(tmp_path) not in visitor.text


def test_a_second_file_is_matched_by_its_values_and_labels_are_mapped(visitor, hires):
    survey = hires[["Applicant", "Gender", "Race"]].replace({"Asian": "B2"})
    survey = survey.rename(columns={"Applicant": "Candidate"}).to_csv(index=False)
    results = hires[["Applicant", "Result"]].fillna("Rejected")
    visitor.upload(results, "nyc", join=("survey.csv", survey))
    assert visitor.form.fields["join_on"] == "Applicant=Candidate"
    visitor.columns(group=["Gender", "Race"]).send()
    assert "label:Race:B2" in visitor.mistake_at()
    assert "spec" not in visitor.text
    visitor.send({"label:Race:B2": "=Asian"})
    assert visitor.counts(1) == {"White": (25, 60), "Asian": (25, 60)}


@pytest.mark.parametrize("question", ["nyc", "cutoffs"])
def test_the_guesses_lead_to_a_report_when_the_file_has_birth_dates(visitor, hires, question):
    people = hires[["Gender", "Race", "Result"]].fillna("Rejected")
    people["Score"], people["Date of Birth"] = hires.Test, ["1970-05-14", "2000-05-14"] * 60
    visitor.upload(people, question).columns().send()
    assert visitor.saved("report.json").json()["headline"]


def test_job_sections_without_a_job_are_refused_at_once(visitor, hires):
    visitor.upload(hires, "nyc").columns(decision="Result", job_sections="on")
    assert "job_sections" in visitor.mistake_at()


def test_stages_are_put_in_order_and_numbers_split(visitor, hires):
    hires["Reached"] = hires.Result.map({"Hired": "Offer"}).fillna("Screen")
    visitor.upload(hires).columns(group="Test", decision="", score="", stage="Reached")
    visitor.send({"stage:Offer": "2", "stage:Screen": "1", "cuts:group:Test": "60"})
    assert visitor.counts() == {"Under 60": (30, 40), "60 and over": (20, 80)}


def test_a_gap_and_pass_marks_on_one_upload(visitor, hires):
    visitor.upload(hires, "gap")
    visitor.columns(group="Gender", amount="Salary", log="", control="Test", decision="")
    visitor.send({"reference:Gender": "=Male"})
    groups = visitor.saved("report.json").json()["tables"][0]["groups"]
    assert groups[0]["adjusted"]["value"] == pytest.approx(-2000, abs=60)
    assert len(pd.read_csv(io.BytesIO(visitor.saved("report.csv").content))) == len(hires)

    visitor.go(visitor.link("Change the settings")).go(visitor.link("Try other pass marks"))
    visitor.columns(score="Test", at=["50", "70"], outcome="Result")
    visitor.send({"outcome:Hired": "good_outcome", "outcome:(blank)": "bad_outcome"})
    marks = visitor.saved("report.json").json()["cutoffs"]
    passed = {m["cutoff"]: sum(g["selected"] for g in m["tables"][0]["groups"]) for m in marks}
    assert passed == {50: 100, 70: 60}


def test_every_listed_setting_has_a_field_or_is_on_the_page_of_values(visitor, hires):
    visitor.upload(hires)
    offered = {"audit": set(), "gap": set(), "cutoffs": set()}
    for name, question in QUESTIONS.items():
        visitor.go(urljoin(visitor.url, f"../{name}/columns"))
        offered[question.command] |= {key.split(".")[0] for key in visitor.form.fields}
    elsewhere = {"favorable", "unfavorable", "good_outcome", "bad_outcome", "stage_order"}
    elsewhere |= {"reference", "standard", "fail_on", "definition"}
    for question in QUESTIONS.values():
        listed = {each.key for each in question.settings.declared() if each.is_listed}
        assert listed - offered[question.command] <= elsewhere
    assert "Compare within" in visitor.go("/help").text


def test_slow_work_shows_its_step_until_it_is_done(visitor, hires, monkeypatch):
    visitor.upload(hires).columns(group="Gender", decision="Result", score="")
    started, go_on = threading.Event(), threading.Event()

    def slow(*given, **more):
        logging.getLogger("evenhand.fairness").info("Counting the rows")
        started.set()
        go_on.wait(60)
        return audit(*given, **more)

    audit = evenhand.audit
    monkeypatch.setattr(evenhand, "audit", slow)
    monkeypatch.setattr(jobs, "PATIENCE_SECONDS", 0)
    visitor.send(BLANK_IS_NO)
    started.wait(60)
    assert "Counting the rows" in visitor.go(visitor.url).text
    assert visitor.page.xpath("//meta[@http-equiv='refresh']")
    go_on.set()
    monkeypatch.setattr(jobs, "PATIENCE_SECONDS", 120)
    assert "Save the report" in visitor.go(visitor.url).text


def test_an_upload_is_its_senders_alone_until_deleted(visitor, hires, sign_in, tmp_path):
    visitor.upload(hires).columns(group="Gender", decision="Result", score="").send(BLANK_IS_NO)
    admin = sign_in("admin")
    for address in (visitor.url, f"{visitor.url}/report.json", visitor.link("Columns")):
        assert admin.get(address).status_code == 404
    assert "are deleted" in visitor.send().text
    assert not list(tmp_path.glob("kept-*"))


def test_one_post_can_go_straight_to_a_report(visitor, hires):
    key = visitor.upload(hires).form.fields["upload"]
    form = {"upload": key, "step": "html", "group": "Gender", "decision": "Result"}
    form |= {"value": ["Hired", "(blank)"], "meaning": ["favorable", "unfavorable"]}
    answer = visitor.client.post("/audit/steps", data=form | {"csrf": visitor.client.csrf})
    assert "march-audit-report-1-" in answer.headers["content-disposition"]
    assert "66.7%" in answer.text


def test_absurd_values_get_a_warning_and_no_decision(visitor):
    assert "The model saw" in visitor.go("/try").text
    visitor.send({"field:skill_match": "9000", "field:relevant_experience": "lots"})
    assert "far above anything the model saw" in visitor.text
    assert "This is not a number" in visitor.text
    assert "Score; approved from" not in visitor.text
    assert visitor.go(visitor.url).form.fields["field:skill_match"] == "9000"
    visitor.send({"field:skill_match": "0.5", "field:relevant_experience": "-1"})
    assert "Do not rely on this decision" in visitor.text
    assert "Do not rely" not in visitor.send({"field:relevant_experience": "5"}).text


def test_a_new_secret_is_shown_once_and_only_to_that_browser(sign_in, tmp_path):
    admin = Visitor(sign_in("admin"))
    form = {"csrf": admin.client.csrf, "name": "ats", "role": "submit", "kind": "token"}
    address = admin.client.post("/accounts", data=form, follow_redirects=False).headers["location"]
    assert "Copy it now" not in Visitor(sign_in("admin")).go(address).text
    assert "Copy it now" in admin.go(address).text
    assert "Copy it now" not in admin.go(address).text
    assert not list(tmp_path.glob("answer-*/*"))


def test_a_link_signs_in_once_from_this_machine_for_a_few_minutes(app, database, monkeypatch):
    def follow(key, address="127.0.0.1"):
        return TestClient(app, client=(address, 1)).get("/open", params={"key": key}).url.path

    key = accounts.make_link(database)
    assert accounts.by_session(database, key) is None
    assert [follow(key, "elsewhere"), follow(key), follow(key)] == ["/sign-in", "/", "/sign-in"]
    assert accounts.sign_in(database, accounts.LOCAL, "", "") is None
    monkeypatch.setattr(accounts, "LINK_LIFE", -accounts.LINK_LIFE)
    assert follow(accounts.make_link(database)) == "/sign-in"
