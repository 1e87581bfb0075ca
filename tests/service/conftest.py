import os
import pickle
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import httpx
import pandas as pd
import psycopg
import pytest
from argon2 import PasswordHasher, profiles
from starlette.testclient import TestClient

import evenhand
from evenhand._isolation import StoppedError
from evenhand.review import accounts
from evenhand.review.store.database import Database
from evenhand.simulation.ats import simulate_ats
from evenhand.web.app import create_app
from evenhand.web.service import Config

SPEC = {"score": "score", "cutoff": 60, "model": "linear"}


@pytest.fixture(autouse=True)
def cheap_hashes(monkeypatch):
    """A real hash is slow on purpose. The servers that tests start still make real ones."""
    monkeypatch.setattr(accounts, "_HASHER", PasswordHasher.from_parameters(profiles.CHEAPEST))


@pytest.fixture(autouse=True)
def same_process(monkeypatch):
    """Work on uploads is still packed and unpacked, but runs here, where a test's patches hold."""
    here = SimpleNamespace(
        run=lambda work, **_: pickle.loads(pickle.dumps(work())), StoppedError=StoppedError
    )
    monkeypatch.setattr("evenhand.web.isolated._isolation", here)


def lacking(program):
    if os.environ.get("CI"):
        pytest.fail(f"{program} is not installed")
    pytest.skip(f"{program} is not installed")


@pytest.fixture(scope="session")
def chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser") or lacking("Chromium")


@pytest.fixture(scope="session")
def postgres():
    """A PostgreSQL server of our own, on loopback. It will not run as root."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=""
    )
    programs = Path(found or lacking("PostgreSQL")).parent
    user = "postgres" if os.geteuid() == 0 else None
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def call(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        call("initdb", "--no-sync", "--auth=trust", "--username=tests", "--encoding=UTF8")
        # No test cuts its power, and deleting files that were synced takes seconds.
        options = f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off"
        call("pg_ctl", "-w", "-l", "log", "-o", options, "start")
        yield f"postgresql://tests@127.0.0.1:{port}"
        call("pg_ctl", "-w", "-m", "immediate", "stop")


@pytest.fixture(scope="session")
def new_location(request):
    def new_location(kind, folder, options=""):
        if kind == "sqlite":
            return str(folder / "service.db")
        server, name = request.getfixturevalue("postgres"), f"t{uuid.uuid4().hex}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return f"{server}/{name}"

    return new_location


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, new_location, tmp_path):
    """An empty database of each kind. Parametrize it with `sqlite` where the kind is no matter."""
    return new_location(request.param, tmp_path)


@pytest.fixture
def database(location):
    with closing(Database(location)) as opened:
        opened.migrate()
        yield opened


@pytest.fixture(scope="session")
def people():
    return pd.DataFrame(simulate_ats(2000, seed=3).columns).drop(columns=["age", "decision"])


@pytest.fixture
def hires():
    """Of 60 each, 10 women and 40 men are hired. At equal scores, women are paid 2,000 less."""
    rows = [
        {
            "Applicant": f"A-{60 * side + at:03}",
            "Gender": gender,
            "Race": "Asian" if at % 2 else "White",
            "Hispanic": "Yes" if at % 10 == 0 else None,
            "Result": "Hired" if at < hired else None,
            "Test": 40 + at,
            "Salary": base + 100 * at + 50 * (at % 3),
        }
        for side, (gender, hired, base) in enumerate([("Female", 10, 48_000), ("Male", 40, 50_000)])
        for at in range(60)
    ]
    return pd.DataFrame(rows)


@pytest.fixture(scope="session")
def posts(people):
    """A thousand decisions as the API takes them. The first thousand people are the past."""
    rows = people[1000:].to_dict("records")
    return [{"id": row.pop("id"), "score": row.pop("score"), "features": row} for row in rows]


@pytest.fixture(scope="session")
def saved_model(tmp_path_factory, people):
    loans = people[["skill_match", "relevant_experience"]].assign(
        home=people.prestige_top.map({0: "rent", 1: "own"}),
        sex=people.gender_female_proxy.map({0: "Male", 1: "Female"}),
        repaid=people.score > 50,
    )
    model = evenhand.train(loans, outcome="repaid", good_outcome=True, group="sex", trials=1)
    model.save(path := tmp_path_factory.mktemp("model") / "loans.json")
    return path


@pytest.fixture
def tokens(database):
    return {
        role: {
            "authorization": f"Bearer {accounts.create(database, '-', role, role, is_token=True)}"
        }
        for role in accounts.ROLES
    }


@pytest.fixture
def app(location, database, tmp_path, saved_model):
    return create_app(Config(database=location, uploads=tmp_path, models=(saved_model,)))


@pytest.fixture
def api(app, tokens, people):
    """An admin's client, at the address of a scorer named `ats`."""
    base = "http://testserver/api/v1/scorers/ats/"
    with TestClient(app, base_url=base, headers=tokens["admin"]) as client:
        body = {"name": "ats", "spec": SPEC, "past": people[:1000].to_dict("records")}
        made = client.post(base.removesuffix("/ats/"), json=body | {"spot_checks": 0.2})
        assert made.status_code == 201, made.text
        yield client


@pytest.fixture
def sign_in(app, database):
    """A browser in which a new person has signed in. Its `csrf` is what forms must carry."""

    def csrf(page):
        return re.search(r'name="csrf" value="(\w+)"', page.text)[1]

    def sign_in(role):
        name = f"{role}-{uuid.uuid4().hex[:6]}"
        password = accounts.create(database, "-", name, role, is_token=False)
        client = TestClient(app, follow_redirects=False)
        form = {"name": name, "password": password, "csrf": csrf(client.get("/sign-in"))}
        assert client.post("/sign-in", data=form).status_code == 303
        client.csrf, client.name, client.password = csrf(client.get("/")), name, password
        return client

    return sign_in


@pytest.fixture(scope="session")
def serve():
    """Start `evenhand serve` as users do, in a process group of its own."""

    @contextmanager
    def serve(location, folder, *flags, **variables):
        log = folder / "server.log"
        command = [sys.executable, "-m", "evenhand", "serve", "--port", "0", "--database", location]
        with (
            log.open("a") as errors,
            subprocess.Popen(
                [*command, *map(str, flags)],
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                start_new_session=True,
                env=os.environ | {"TMPDIR": str(folder), **variables},
            ) as process,
        ):
            try:
                said = process.stdout.readline() + process.stdout.readline()
                assert "http://127.0.0.1:" in said, log.read_text()
                url = re.search(r"http://\S+", said)[0]
                wait_for(url)
                password = said.split()[-1]
                yield SimpleNamespace(
                    url=url, said=said, password=password, pid=process.pid, log=log
                )
            finally:
                process.terminate()

    return serve


@pytest.fixture
def serving(serve, location, tmp_path):
    return partial(serve, location, tmp_path)


def wait_for(url):
    for _ in range(600):
        try:
            return httpx.get(f"{url}/health", trust_env=False, timeout=60)
        except httpx.TransportError:
            time.sleep(0.1)
    raise AssertionError("the server did not start")
