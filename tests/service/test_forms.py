"""What every form gets: one action for a double-click, and nothing typed lost."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from html import escape
from pathlib import Path

import lxml.html
import pytest
import sqlalchemy as sa
from hypothesis import given
from hypothesis import strategies as st

import evenhand.web
from evenhand.review.queue import reviews
from evenhand.review.store import schema
from evenhand.web.posting import waiting
from evenhand.web.posting.posts import Post
from evenhand.web.posting.refilling import refilled

only_sqlite = pytest.mark.parametrize("location", ["sqlite"], indirect=True)
DECISION, NOTE = "/scorers/ats/decisions/1", 'Was "unwell" <then> & cared\nfor a parent, né'


class Tab:
    """Follows redirects, and sends a form with every field that its page gives it."""

    def __init__(self, client):
        self.client, client.follow_redirects = client, True
        client.headers["accept"] = "text/html"

    def open(self, address):
        return self.show(self.client.get(address))

    def show(self, response):
        self.page = lxml.html.fromstring(response.text, base_url=str(response.url))
        self.text = " ".join(self.page.find(".//main").text_content().split())
        return self

    def form(self, button):
        return next(form for form in self.page.forms if button in form.text_content())

    def press(self, button, files=None, **typed):
        """Returns the click, to be made as often as wanted."""
        form = self.form(button)
        data = dict(form.form_values()) | typed
        address = form.action or self.page.base_url
        return lambda: self.client.post(address, data=data, files=files)

    def send(self, button, **typed):
        return self.show(self.press(button, **typed)())

    def sign_in(self, person=None):
        person = person or self.client
        return self.send("Sign in", name=person.name, password=person.password)

    @property
    def note(self):
        return self.form("Override").fields["note"].removeprefix("\n")


def end_sessions(database):
    with database.writing() as connection:
        connection.execute(schema.sessions.delete())


@only_sqlite
def test_a_double_click_is_one_action_with_one_answer(api, posts, sign_in, monkeypatch):
    api.post("batches", json={"decisions": posts[:9]})
    tab, record = Tab(sign_in("admin")), reviews.record
    monkeypatch.setattr(reviews, "record", lambda *given: (time.sleep(0.2), record(*given))[1])
    click = tab.open(DECISION).press("Override", verdict="override", note=NOTE)
    with ThreadPoolExecutor() as pool:
        answers = [done.result() for done in [pool.submit(click), pool.submit(click)]]
    for answer in [*answers, click()]:
        assert "is saved, with its note. Overrode the scorer" in tab.show(answer).text
    assert api.get("dashboard").json()["rates"]["reviewed"] == 1

    for versions in (2, 3):
        click = tab.open("/scorers/ats/versions").press("Retrain now")
        assert click().url == click().url
        assert len(api.get("versions").json()) == versions

    # The first click ends the session that the second was sent in.
    click = tab.open("/password").press("Change it", current=tab.client.password, new="x" * 12)
    for answer in (click(), click()):
        assert "not saved" not in tab.show(answer).text
        assert answer.url.path == "/sign-in"


@only_sqlite
def test_what_was_typed_outlives_a_session(api, database, posts, sign_in, tmp_path):
    api.post("batches", json={"decisions": posts[:9]})
    tab, other = Tab(sign_in("admin")), sign_in("review")
    click = tab.open(DECISION).press("Override", verdict="override", note=NOTE)
    end_sessions(database)
    assert "Sign in, and you get back" in tab.show(click()).text
    tab.send("Sign in", name=tab.client.name, password="mistyped")
    assert tab.form("Sign in").fields["name"] == tab.client.name
    assert "unwell" not in tab.sign_in(other).text
    assert tab.open("/sign-in").sign_in().note == NOTE
    assert "not saved yet" in tab.text
    assert api.get("dashboard").json()["rates"]["reviewed"] == 0
    # Here the form is from the earlier session, and the browser has a new one.
    assert tab.show(click()).note == NOTE
    assert "is saved" in tab.send("Override", verdict="override", note=tab.note).text

    click = tab.open("/audit").press("Next", {"file": ("a.csv", "secret,row")}, question="gap")
    secret = tab.open("/password").press("Change it", current="an old secret", new="a new secret")
    end_sessions(database)
    secret()
    tab.show(click())
    left = [path.read_text() for path in tmp_path.glob("kept-typed-*/*")]
    assert (len(left), "secret" in str(left)) == (2, False)
    assert tab.sign_in().form("Next").fields["question"] == "gap"
    assert "Choose the file again" in tab.text


@only_sqlite
def test_what_was_typed_outlives_any_error(api, posts, sign_in, monkeypatch):
    api.post("batches", json={"decisions": posts[:9]})
    tab = Tab(sign_in("admin"))
    tab.open("/accounts").send("API token", name="no spaces", kind="token", role="audit")
    fields = tab.form("API token").fields
    assert "cannot be a name" in tab.text
    assert (fields["name"], fields["kind"], fields["role"]) == ("no spaces", "token", "audit")

    assert tab.open(DECISION).send("Override", verdict="perhaps", note=NOTE).note == NOTE
    click = tab.press("Override", verdict="override", note=NOTE)
    with monkeypatch.context() as broken:
        broken.setattr(reviews, "record", failing)
        assert tab.show(click()).note == NOTE
        assert "database is busy" in tab.text
    assert "is saved" in tab.show(click()).text

    click = tab.open(DECISION).press("Override", verdict="accept", note=NOTE)
    api.delete("http://testserver/api/v1/scorers/ats")
    assert " ".join(NOTE.split()) in tab.show(click()).text


def failing(*_):
    raise sa.exc.TimeoutError


@only_sqlite
def test_strangers_can_leave_only_so_much(app, sign_in, tmp_path, monkeypatch):
    monkeypatch.setattr(waiting, "_MOST_WAITING", 3)
    client = sign_in("review")

    def left(page="/try", times=1, text="", **headers):
        for at in range(times):
            client.cookies.clear()
            data = {"_page": f"{at} {page} someone", "note": text}
            assert client.post("/try", data=data, headers=headers).status_code == 303
        return len(list(tmp_path.glob("kept-typed-*/*")))

    assert left("//example.com") == left(text="x" * 600_000) == 0
    assert left(**{"sec-fetch-site": "cross-site"}) == 0
    assert left(times=5) == 3


def test_every_form_has_the_token_and_names_its_passwords():
    pages = [p.read_text() for p in Path(evenhand.web.__file__).parent.glob("templates/*.html")]
    forms = re.findall(r'<form[^>]*method="post".*?</form>', "".join(pages), re.DOTALL)
    assert len(forms) > 15
    assert [form for form in forms if "token()" not in form] == []
    assert [form for form in forms if re.search(r'<input[^>]*type="password"', form)] == []


TEXT = st.text("ab \"'<>&;/é\u202e", max_size=6)


def test_any_form_is_refilled_as_a_browser_would_send_it():
    @given(st.lists(TEXT, min_size=3, max_size=3), st.booleans(), st.lists(TEXT, unique=True))
    def check(texts, is_ticked, others):
        options = "".join(f'<option value="{escape(o)}">x</option>' for o in others)
        form = (
            '<form method="post" action="save"><input type="hidden" name="row" value="{}">\n'
            '<input name="a" value="old"><input name="a"><input type="checkbox" name="b" checked>'
            '<textarea name="c">old</textarea><select name="d">'
        )
        html = "".join(
            f"<details>{form.format(row)}{options}<option> z</option></select></form></details>"
            for row in (1, 2)
        )
        typed = [("row", "2"), ("a", texts[0]), ("a", texts[1]), *[("b", "on")] * is_ticked]
        typed += [("c", texts[2]), ("d", "z")]
        post = Post(action="/x/save", page="", account="", typed=typed, had_files=False, digest="")
        first, second = lxml.html.fromstring(f"<p></p>{refilled(html, '/x/y', post)}").forms
        assert [(name, text.removeprefix("\n")) for name, text in second.form_values()] == typed
        assert first.fields["c"] == "old"
        assert ["open" in form.getparent().attrib for form in (first, second)] == [False, True]
        assert refilled(html, "/elsewhere", post) is None

    check()
