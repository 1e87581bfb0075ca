"""Several processes on one database: a service with two workers, and a second service beside it.

Starting them is slow, so the tests share them, each with a scorer of its own.
"""

import os
import signal
import socket
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from itertools import count
from types import SimpleNamespace

import httpx
import pytest
import sqlalchemy as sa
from starlette.testclient import TestClient

from evenhand.review import accounts
from evenhand.review.store import schema, tallies
from evenhand.review.store.database import Database
from evenhand.web.app import create_app
from evenhand.web.service import Config

NUMBERS = count()


@pytest.fixture(scope="module")
def real(new_location, serve, tmp_path_factory):
    """Both are started at the same moment, on an empty PostgreSQL database."""
    folder = tmp_path_factory.mktemp("workers")
    location = new_location("postgresql", folder) + "?password=hunter2"
    with ExitStack() as stack:
        starting = [serve(location, folder, "--workers", workers) for workers in (2, 1)]
        servers = at_once(stack.enter_context, starting)
        # A new connection for each request, so that any worker may get it.
        options = {"headers": {"connection": "close"}, "timeout": 120, "trust_env": False}
        clients = [stack.enter_context(httpx.Client(base_url=s.url, **options)) for s in servers]
        idle = stack.enter_context(closing(HTTPConnection("127.0.0.1", port_of(servers[1]))))
        assert health(idle) == 200
        yield SimpleNamespace(
            location=location, servers=servers, clients=clients, idle=idle, started=time.monotonic()
        )


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def team(request, tmp_path_factory):
    """On SQLite, two applications in this process stand in, each with its own connections."""
    with ExitStack() as stack:
        if request.param == "sqlite":
            folder = tmp_path_factory.mktemp("workers")
            config = Config(database=(location := str(folder / "service.db")), uploads=folder)
            clients = [stack.enter_context(TestClient(create_app(config))) for _ in range(2)]
        else:
            real = request.getfixturevalue("real")
            location, clients = real.location, real.clients
        database, turns = stack.enter_context(closing(Database(location))), count()
        database.migrate()
        token = accounts.create(database, "-", "tests", "admin", is_token=True, replace=True)

        def call(method, path, token=token, **sent):
            client, headers = (
                clients[next(turns) % len(clients)],
                {"authorization": f"Bearer {token}"},
            )
            return client.request(method, f"/api/v1/{path}", headers=headers, **sent)

        yield SimpleNamespace(database=database, call=call)


@pytest.fixture
def scorer(team, people):
    name, spec = f"s{next(NUMBERS)}", {"score": "score", "cutoff": 60, "model": "linear"}
    body = {"name": name, "spec": spec, "past": people[:300].to_dict("records")}
    made = at_once(lambda _: team.call("POST", "scorers", json=body), range(2))
    assert sorted(answer.status_code for answer in made) == [201, 409]

    def stored():
        """By id, after checking that the running counts are those of the rows."""
        query = schema.decisions.select().where(schema.decisions.c.scorer == name)
        with team.database.reading() as connection:
            rows = connection.execute(query).mappings().all()
        assert tallies.cells(team.database, name) == Counter(map(tallies.Cell.of, rows))
        return {row["id"]: row for row in rows}

    def post(path, **sent):
        return team.call("POST", f"scorers/{name}/{path}", **sent)

    return SimpleNamespace(name=name, post=post, stored=stored)


def at_once(work, items):
    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(work, items))


def port_of(server):
    return httpx.URL(server.url).port


def health(connection):
    connection.request("GET", "/health")
    with connection.getresponse() as answer:
        answer.read()
        return answer.status


def test_the_first_start_makes_one_admin(real):
    (first,) = [server for server in real.servers if "shown only now" in server.said]
    with closing(Database(real.location)) as database:
        assert [a.name for a in accounts.everyone(database) if not a.is_token] == ["admin"]
        assert accounts.sign_in(database, "admin", first.password, "")
    assert not any("hunter2" in server.said for server in real.servers)


def test_of_reviews_sent_at_once_one_counts(team, scorer, posts):
    def review(sent):
        return scorer.post("reviews", json={"id": sent[0], "verdict": sent[1], "note": "Why"})

    scorer.post("batches", json={"decisions": posts[:10]}).raise_for_status()
    sent = [(post["id"], verdict) for post in posts[:10] for verdict in ("accept", "override") * 2]
    statuses = [answer.status_code for answer in at_once(review, sent)]
    assert Counter(statuses) == {201: 10, 409: 30}
    saved = dict(one for one, status in zip(sent, statuses, strict=True) if status == 201)
    stored = scorer.stored()
    assert {id: row["verdict"] for id, row in stored.items()} == saved
    theirs = schema.reviews.c.decision.in_([row["number"] for row in stored.values()])
    with team.database.reading() as connection:
        assert connection.scalar(sa.select(sa.func.count()).where(theirs)) == 10


def test_overlapping_uploads_store_each_row_once(scorer, people):
    def upload(rows):
        file = ("month.csv", rows.to_csv(index=False))
        return scorer.post("files", files={"file": file}).raise_for_status().json()

    # Two of them run backward, which would deadlock rows that were locked in the file's order.
    files = [people[1000:1200], people[1299:1099:-1], people[1200:1400], people[1199:999:-1]]
    answers = at_once(upload, files)
    assert [answer["new"] + answer["repeated"] for answer in answers] == [200] * 4
    assert sum(answer["new"] for answer in answers) == 400
    assert sorted(scorer.stored()) == list(people.id[1000:1400])


def test_retraining_under_load(scorer, posts):
    def keep_posting(size):
        versions = {}
        while not done:
            batch = [post | {"id": f"new-{next(NUMBERS)}"} for post in posts[:size]]
            answer = scorer.post("batches", json={"decisions": batch}).raise_for_status().json()
            assert len({d["model_version"] for d in answer["decisions"]}) == 1
            versions |= {d["id"]: d["model_version"] for d in answer["decisions"]}
            time.sleep(0.05)
        return versions

    def post(body):
        return scorer.post("decisions", json=body).raise_for_status().json()["model_version"]

    done, told = False, {body["id"]: post(body) for body in posts[:6]}
    with ThreadPoolExecutor(3) as pool:
        posting = [pool.submit(keep_posting, size) for size in (1, 2, 3)]
        try:
            made = at_once(lambda _: scorer.post("retrain").raise_for_status(), range(4))
        finally:
            done = True
    assert sorted(answer.json()["number"] for answer in made) == [2, 3, 4, 5]
    told |= {id: version for each in posting for id, version in each.result().items()}
    # Every worker must use the newest version at once, and then the restored one.
    assert at_once(post, posts[6:12]) == [5] * 6
    scorer.post("versions/2/restore").raise_for_status()
    assert at_once(post, posts[12:18]) == [2] * 6
    told |= {body["id"]: 5 if at < 6 else 2 for at, body in enumerate(posts[6:18])}
    assert {id: row["version"] for id, row in scorer.stored().items()} == told


def test_a_change_to_a_token_holds_at_once_in_every_worker(team, scorer, posts):
    def statuses():
        bodies = [posts[0] | {"id": f"new-{next(NUMBERS)}"} for _ in range(6)]
        answers = at_once(lambda body: scorer.post("decisions", json=body, token=token), bodies)
        return {answer.status_code for answer in answers}

    token = team.call("POST", "accounts", json={"name": "feed", "role": "submit"}).json()["secret"]
    assert statuses() == {201}
    team.call("PATCH", "accounts/feed", json={"role": "audit"})
    assert statuses() == {403}
    team.call("DELETE", "accounts/feed")
    assert statuses() == {401}
    assert len(scorer.stored()) == 6


def test_an_idle_connection_stays_open_for_a_proxy(real):
    # Uvicorn's default is five seconds.
    time.sleep(max(0, real.started + 5.5 - time.monotonic()))
    assert health(real.idle) == 200


def test_workers_end_with_a_parent_that_is_killed(real):
    """This comes last, since it leaves only the second service."""
    del real.clients[0]
    os.kill((server := real.servers[0]).pid, signal.SIGKILL)
    for _ in range(300):
        with suppress(OSError), socket.create_server(("127.0.0.1", port_of(server))):
            return
        time.sleep(0.1)
    os.killpg(server.pid, signal.SIGKILL)
    pytest.fail("the workers still hold the port")
