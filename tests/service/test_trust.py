"""Who may do what, and what the store keeps and forgets."""

import re
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from fastapi.routing import iter_route_contexts
from starlette.testclient import TestClient

from evenhand import DataError
from evenhand.review import accounts
from evenhand.review.store import schema
from evenhand.web import limits

only_sqlite = pytest.mark.parametrize("location", ["sqlite"], indirect=True)
API = "http://testserver/api/v1"

# Who may use each route besides an admin. The API's version and the scorer's name are left out.
ALLOWED = {
    "submit review audit": """
        GET / | GET /docs | GET /try | POST /try | POST /predict | GET /password | POST /password
        POST /sign-out | GET /help | API GET /scorers | GET /scorers/{scorer}""",
    "submit": """
        POST decisions | POST batches | POST resumes | POST files | GET files | GET files/{key}
        POST files/{key} | POST uploads/{number} | POST uploads/{number}/undo""",
    "submit audit": "GET uploads | GET uploads/{number}",
    "review": """
        POST reviews | POST reviews/undo | POST decisions/{number} | POST decisions/{number}/undo
        GET queue/next | POST queue/next""",
    "review audit": """
        GET decisions | GET queue | GET export | GET decisions/{id:text} | GET decisions/{number}
        GET /metrics | GET reviews | GET dashboard
        GET /audit | POST /audit | POST /audit/steps
        GET /audit/{key}/{name}/start | GET /audit/{key}/{name}/columns | POST /audit/{key}/delete
        GET /resumes | POST /resumes | GET /resumes/{key} | POST /resumes/{key}/delete
        GET /resumes/{key}/copies/{number} | POST /resumes/{key}/copies/{number}
        GET /resumes/{key}/blind-copies.zip | GET /resumes/{key}/key.csv
        GET /audit/{key}/{name}/values | POST /audit/{key}/{name}/values
        GET /audit/{key}/reports/{number} | GET /audit/{key}/reports/{number}/{part}.{kind}""",
    "audit": "GET versions | GET /history | GET uploads/{number}/corrections",
    "": """
        GET /scorers | POST /scorers | POST /scorers/upload | POST retrain | GET erasures
        POST erasures | POST versions/{number}/restore | GET /accounts | POST /accounts
        POST /accounts/revoke | DELETE /accounts/{name} | POST delete | DELETE /scorers/{scorer}
        POST cutoff | POST erase | GET erase | POST admissions | GET admissions | POST removals
        GET unusual | POST unusual | POST unusual/keep | GET /set-up/{key}/columns
        POST /set-up/{key}/columns | GET /set-up/{key}/values | POST /set-up/{key}/values
        GET /set-up/{key}/preview | POST /set-up/{key}/preview
        POST /accounts/role | POST /accounts/reset | POST /accounts/restore | GET /accounts/{action}
        PATCH /accounts/{name} | POST /accounts/{name}/reset | POST /accounts/{name}/restore""",
}
OPEN = {"/health", "/openapi.json", "/sign-in", "/open"}


@only_sqlite
def test_every_route_with_every_role(app, api, tokens, sign_in):
    allowed = {
        route.strip(): {"admin", *roles.split()}
        for roles, routes in ALLOWED.items()
        for route in re.split(r"[|\n]", routes)
    }
    routes = [(m, r.path) for r in iter_route_contexts(app.routes) for m in r.methods - {"HEAD"}]
    browsers, stranger = {role: sign_in(role) for role in tokens}, TestClient(app)
    assert len(routes) > 50
    # Deleting the scorer and signing out come last.
    for method, path in sorted(routes, key=lambda r: r[0] == "DELETE" or r[1] == "/sign-out"):
        if path in OPEN:
            assert stranger.get(path).status_code == 200
            continue
        is_api = path.startswith(("/api", "/predict", "/metrics"))
        short = f"{method} {path.removeprefix('/api/v1').removeprefix('/scorers/{scorer}/')}"
        roles = (is_api and allowed.get(f"API {short}")) or allowed[short]
        address = re.sub(r"\{.*?\}", "1", path.replace("{scorer}", "ats"))
        refusal = stranger.request(method, address, follow_redirects=False)
        assert refusal.status_code == (401 if is_api else 303), path
        for role, browser in browsers.items():
            if is_api:
                assert browser.request(method, address).status_code == 401
                answer = stranger.request(method, address, headers=tokens[role])
            else:
                answer = browser.request(method, address, data={"csrf": browser.csrf})
            assert answer.status_code < 500, (method, path, role)
            assert (answer.status_code != 403) == (role in roles), (method, path, role)
            assert "default-src 'none'" in answer.headers["content-security-policy"]


@only_sqlite
def test_a_form_needs_this_browsers_own_token(api, sign_in):
    ours, theirs = sign_in("admin"), sign_in("admin")
    for form in ({}, {"csrf": "é"}, {"csrf": theirs.csrf}):
        assert ours.post("/scorers/ats/retrain", data=form).status_code == 403
    form = {"name": ours.name, "password": ours.password}
    assert TestClient(ours.app).post("/sign-in", data=form | {"csrf": ""}).status_code == 403
    assert ours.post("/scorers/ats/retrain", data={"csrf": ours.csrf}).status_code == 303


def test_sign_in_is_throttled_even_for_the_right_password(api, sign_in):
    browser = sign_in("review")
    csrf = re.search(r'name="csrf" value="(\w+)"', browser.get("/sign-in").text)[1]
    form = {"name": browser.name.upper(), "csrf": csrf}
    guesses = [*"abcde", browser.password]
    answers = [browser.post("/sign-in", data=form | {"password": guess}) for guess in guesses]
    assert [answer.status_code for answer in answers] == [401] * 5 + [429]


def test_secrets_are_hashed_and_can_be_revoked(api, database, tokens, sign_in):
    browser = sign_in("review")
    secrets = [browser.password, *browser.cookies.values(), tokens["submit"]["authorization"][7:]]
    with database.reading() as connection:
        stored = str([connection.execute(t.select()).all() for t in schema.metadata.sorted_tables])
    assert not any(secret in stored for secret in secrets)

    for name in (browser.name, "submit"):
        assert api.delete(f"{API}/accounts/{name}").status_code == 204
    assert browser.get("/").status_code == 303
    assert api.get(f"{API}/scorers", headers=tokens["submit"]).status_code == 401
    assert accounts.sign_in(database, browser.name, browser.password, "") is None
    assert api.delete(f"{API}/accounts/admin").status_code == 409


def test_erasing_leaves_a_record_and_nothing_else(api, database, people, posts):
    theirs = [post | {"candidate": "cand-4711"} for post in posts[:2]]
    api.post("batches", json={"decisions": [*theirs, *posts[2:5]]})
    api.post("reviews", json={"id": posts[0]["id"], "verdict": "override", "note": "Was unwell"})
    erased = [api.post("erasures", json={"candidate": c}) for c in ("cand-4711", people.id[7])]
    assert [list(answer.json().values()) for answer in erased] == [[2, 0], [0, 1]]
    assert api.post("erasures", json={"candidate": "cand-4711"}).status_code == 404

    with database.reading() as connection:
        left = str([connection.execute(t.select()).all() for t in schema.metadata.sorted_tables])
    if database.is_sqlite:
        # In another process, since closing the file here would drop SQLite's locks on it.
        left += subprocess.run(
            ["cat", database.name, f"{database.name}-wal"], capture_output=True, check=True
        ).stdout.decode("latin-1")
    assert posts[2]["id"] in left
    assert not any(text in left for text in ("cand-4711", "unwell", posts[0]["id"], people.id[7]))
    rates = api.get("dashboard").json()["rates"]
    assert (rates["decisions"], rates["reviewed"]) == (3, 0)
    events = api.get(f"{API}/history?limit=3").json()["events"]
    assert [(e["actor"], e["action"]) for e in events] == [("admin", "erase")] * 2 + [
        ("admin", "review")
    ]


def test_a_scorer_can_be_deleted_and_its_name_used_again(api, database, people, posts):
    api.post("batches", json={"decisions": posts[:3]})
    api.post("reviews", json={"id": posts[0]["id"], "verdict": "override", "note": "Was unwell"})
    address = f"{API}/scorers/ats"
    assert [api.delete(address).status_code for _ in range(2)] == [204, 404]
    with database.reading() as connection:
        tables = schema.metadata.sorted_tables
        left = {table.name for table in tables if connection.execute(table.select()).first()}
    assert left == {"accounts", "events", "hash_keys"}

    past = people[:100].to_dict("records")
    body = {"name": "ats", "spec": {"score": "score", "cutoff": -1}, "past": past}
    api.post(f"{API}/scorers", json=body).raise_for_status()
    answer = api.post("decisions", json=posts[0] | {"score": 0}).json()
    assert (answer["passed"], answer["model_version"]) == (True, 2)
    assert api.post("versions/1/restore").status_code == 404


def test_the_history_cannot_be_changed(database, tokens):
    for change in (schema.events.delete(), schema.events.update().values(actor="nobody")):
        with pytest.raises(sa.exc.DBAPIError, match="append-only"), database.writing() as writing:
            writing.execute(change)


def test_the_migrations_give_the_schema_that_the_code_uses(database):
    database.migrate()
    with database.writing() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "evenhand_version"})
        assert compare_metadata(context, schema.metadata) == []
        connection.execute(sa.text("UPDATE evenhand_version SET version_num = 'later'"))
    with pytest.raises(DataError, match="newer Evenhand"):
        database.migrate()


@only_sqlite
def test_a_backup_is_whole_and_private(api, location, posts, run):
    api.post("batches", json={"decisions": posts[:9]})
    assert run("admin", "backup", "copy.db", "--database", location).status == 0
    with closing(sqlite3.connect("copy.db")) as copy:
        assert copy.execute("SELECT count(*) FROM decisions").fetchone() == (9,)
    assert [Path(path).stat().st_mode & 0o077 for path in ("copy.db", location)] == [0, 0]
    assert run("admin", "backup", location, "--database", location).status == 2


@pytest.mark.parametrize("url", ["mysql://x/y", "sqlite://", "no/folder/x.db", "text.db"])
def test_a_bad_database_is_named(run, write, url):
    write("not a database" * 20, name="text.db")
    done = run("serve", "--port", 0, "--database", url)
    assert (done.status, "--database" in done.err) == (2, True)


@pytest.mark.parametrize(
    "command", ["serve --port 0", "admin token a --role admin", "admin backup b"]
)
def test_someone_elses_sqlite_file_is_left_alone(run, tmp_path, command):
    with closing(sqlite3.connect(path := tmp_path / "resumes.db")) as other:
        other.execute("CREATE TABLE resumes (text)")
    before = path.read_bytes()
    done = run(*command.split(), "--database", path)
    assert (done.status, "left alone" in done.err, path.read_bytes()) == (2, True, before)


def test_resetting_a_password_cannot_replace_a_token(database, tokens, location, run):
    done = run("admin", "account", "submit", "--role", "admin", "--database", location)
    assert (done.status, "is taken" in done.err) == (2, True)
    assert run("admin", "token", "submit", "--role", "submit", "--database", location).status == 0
    assert accounts.by_token(database, tokens["submit"]["authorization"][7:]) is None


@only_sqlite
def test_limits_are_answered_at_once(api, posts):
    too_much = b" " * (limits.BODY_BYTES + 1)
    json = {"content-type": "application/json"}
    assert api.post("decisions", content=too_much, headers=json).status_code == 413
    assert api.post("decisions", content=iter([too_much]), headers=json).status_code == 413
    assert api.post("decisions", content=b"[" * 100_000, headers=json).status_code in (400, 422)
    assert api.post("decisions", content=b'{"id":"a","score":NaN}', headers=json).status_code == 422
    assert (
        api.post("batches", json={"decisions": posts[:1] * (limits.BATCH + 1)}).status_code == 422
    )
    assert api.get("queue", params={"limit": limits.LARGEST_PAGE + 1}).status_code == 422
