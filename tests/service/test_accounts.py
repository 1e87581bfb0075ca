"""What an admin can do to an account, and what becomes of its secrets and sessions."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

import pytest
from starlette.testclient import TestClient

from evenhand import SpecError
from evenhand.review import accounts
from evenhand.review.errors import ConflictError
from evenhand.review.store import history

only_sqlite = pytest.mark.parametrize("location", ["sqlite"], indirect=True)
NEW = "twelve or more"


def secret_on(page):
    return re.search(r'id="secret">(.+?)<', page.text)[1]


@only_sqlite
def test_the_page_changes_a_role_resets_and_restores(database, sign_in):
    admin, person = sign_in("admin"), sign_in("review")

    def press(action, **form):
        form |= {"csrf": admin.csrf, "name": person.name}
        return admin.post(f"/accounts/{action}", data=form)

    def works(password):
        return bool(accounts.sign_in(database, person.name, password, ""))

    assert person.get("/history").status_code == 403
    assert f"{person.name} now has the role audit" in press("role", role="audit").text
    assert person.get("/history").status_code == 200

    for _ in range(5):
        assert not works("a guess that leads to a lockout")
    second = secret_on(press("reset"))
    assert (works(person.password), works(second)) == (False, True)
    assert person.get("/").status_code == 303

    assert press("restore").status_code == 409
    assert press("revoke").status_code == 303
    assert (press("reset").status_code, works(second)) == (409, False)
    third = secret_on(press("restore"))
    assert (works(second), works(third)) == (False, True)

    events = history.latest(database, 4)[::-1]
    assert [(event.actor, event.action) for event in events] == [
        (admin.name, action)
        for action in ("change_role", "reset_password", "revoke_account", "restore_account")
    ]
    assert events[0].details == {"name": person.name, "role": "audit", "was": "review"}


def test_the_api_does_the_same_for_a_token(app, database, tokens):
    def role_of(token):
        return getattr(accounts.by_token(database, token), "role", None)

    first = tokens["submit"]["authorization"].split()[1]
    base = "http://testserver/api/v1/accounts/"
    with TestClient(app, base_url=base, headers=tokens["admin"]) as api:
        assert api.patch("SUBMIT", json={"role": "audit"}).json()["role"] == role_of(first)
        second = api.post("submit/reset").json()["secret"]
        assert (role_of(first), role_of(second)) == (None, "audit")
        assert [api.delete("submit").status_code for _ in range(2)] == [204, 404]
        third = api.post("submit/restore").json()["secret"]
        assert (role_of(second), role_of(third)) == (None, "audit")

        accounts.make_link(database)
        for name, status in (("admin", 409), (accounts.LOCAL, 409), ("nobody", 404)):
            assert api.patch(name, json={"role": "review"}).status_code == status
            assert api.post(f"{name}/reset").status_code == status
        assert api.patch("submit", json={"role": "owner"}).status_code == 422


def test_two_admins_cannot_remove_each_other(database):
    def demote(actor, name):
        together.wait()
        accounts.change_role(database, actor, name, "review")

    together = threading.Barrier(2)
    for name in "ab":
        accounts.create(database, "-", name, "admin", is_token=True)
    with ThreadPoolExecutor(2) as pool:
        tries = [pool.submit(demote, *names) for names in ("ab", "ba")]
    assert {type(each.exception()) for each in tries} == {type(None), ConflictError}
    assert sorted(account.role for account in accounts.everyone(database)) == ["admin", "review"]


@only_sqlite
def test_changing_a_password_ends_the_sessions(database, sign_in):
    browser = sign_in("audit")
    form = {"csrf": browser.csrf, "current": browser.password, "new": NEW}
    assert browser.post("/password", data=form | {"current": "?"}).status_code == 422
    assert browser.post("/password", data=form | {"new": "short"}).status_code == 422
    assert browser.post("/password", data=form).status_code == 303
    assert browser.get("/").status_code == 303
    assert accounts.sign_in(database, browser.name, NEW, "")


def interrupt(monkeypatch, step, meanwhile):
    """Call `meanwhile` once, just after the next call of a step in `accounts`."""
    real = getattr(accounts, step)

    def interrupted(*arguments):
        monkeypatch.setattr(accounts, step, real)
        result = real(*arguments)
        meanwhile()
        return result

    monkeypatch.setattr(accounts, step, interrupted)


@pytest.mark.parametrize("step", ["_check_password", "_still_holds"])
def test_no_sign_in_that_is_in_flight_survives_a_change(database, monkeypatch, step):
    def revoke_and_restore():
        accounts.revoke(database, "-", "pat")
        accounts.restore(database, "-", "pat")

    def change_password():
        accounts.change_password(database, "pat", old, NEW, "")

    def start(change):
        running.append(pool.submit(change))
        # Inside the sign-in's transaction, the change can only wait for it.
        wait(running, timeout=30 if step == "_check_password" else 0.1)

    reset = partial(accounts.reset, database, "-", "pat")
    for change in (change_password, reset, revoke_and_restore):
        old = accounts.create(database, "-", "pat", "review", is_token=False, replace=True)
        running = []
        with ThreadPoolExecutor(1) as pool:
            interrupt(monkeypatch, step, partial(start, change))
            session = accounts.sign_in(database, "pat", old, "")
        running[0].result()
        assert accounts.by_session(database, session or "") is None


def test_an_old_password_cannot_undo_a_reset(database, monkeypatch):
    old, given = accounts.create(database, "-", "pat", "review", is_token=False), []
    interrupt(
        monkeypatch, "_check_password", lambda: given.append(accounts.reset(database, "-", "pat"))
    )
    with pytest.raises(SpecError, match="current password is wrong"):
        accounts.change_password(database, "pat", old, NEW, "")
    assert accounts.sign_in(database, "pat", given[0], "")
