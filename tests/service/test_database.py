"""A database that is named with its password, has the wrong encoding, or has run out of room."""

import errno
import os
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import psycopg
import pytest
import sqlalchemy as sa

from evenhand import DataError
from evenhand.errors import DiskFullError
from evenhand.review import accounts
from evenhand.review.store import disk, history
from evenhand.review.store.database import Database
from evenhand.web.analysis import jobs

only_sqlite = pytest.mark.parametrize("location", ["sqlite"], indirect=True)
only_postgresql = pytest.mark.parametrize("location", ["postgresql"], indirect=True)
HEALTH = "http://testserver/health"


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://pat:hunter2@{host}/db",
        "postgres://pat@{host}/db?password=hunter2",
        "postgresql://pat@{host}/db?sslmode=disable&sslpassword=hunter2",
        "postgresql://pat:a@hunter2@{host}/db",
        "postgresql://pat:a@hunter2/b@{host}/db",
        "postgresql://{host}/db?password=a@hunter2",
        "postgresql:/pat:hunter2@{host}/db",
        "dbname=db password=hunter2",
    ],
)
def test_a_password_is_never_printed(run, url):
    # A port that is ours and takes no connection.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = url.format(host=f"127.0.0.1:{closed.getsockname()[1]}")
        done = run("admin", "token", "a", "--role", "admin", "--database", url)
    assert (done.status, "--database" in done.err, "hunter2" in done.err) == (2, True, False)


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_new_database_must_be_utf8(run, new_location, monkeypatch, encoding):
    options = f"ENCODING {encoding} TEMPLATE template0 LOCALE 'C'"
    location = new_location("postgresql", None, options)
    done = run("serve", "--port", 0, "--database", location)
    assert (done.status, encoding in done.err, "createdb -E UTF8" in done.err) == (2, True, True)

    with closing(Database(location)) as database:
        with monkeypatch.context() as as_released:
            as_released.setattr(Database, "_check_encoding", lambda *_: None)
            database.migrate()
        database.migrate()
        accounts.create(database, "Zoë", "a", "admin", is_token=True)
        assert history.latest(database, 1)[0].actor == "Zoë"
        if encoding == "LATIN1":
            with pytest.raises(DataError, match="cannot hold one of these characters"):
                accounts.create(database, "李", "b", "admin", is_token=True)


def assert_full(answer, what):
    assert answer.status_code == 503
    assert f"The disk that holds {what} is full" in answer.json()["detail"]


def no_room(*_, **__):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def test_a_full_database_is_named_and_loses_nothing(api, database, people, posts, request):
    def stop_growing(connection, *_):
        connection.exec_driver_sql(f"PRAGMA max_page_count = {1 if full else 10**9}")

    def execute(statement):
        with database.writing() as connection:
            connection.exec_driver_sql(statement)

    # Each database's own error for a full disk, with no disk to fill.
    if full := database.is_sqlite:
        sa.event.listen(sa.Engine, "begin", stop_growing)
        request.addfinalizer(lambda: sa.event.remove(sa.Engine, "begin", stop_growing))
    else:
        execute(
            "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS "
            "'BEGIN RAISE disk_full; END'; CREATE TRIGGER no_room BEFORE INSERT ON decisions "
            "EXECUTE FUNCTION no_room()"
        )
    file = ("month.csv", people[1000:1200].to_csv(index=False))
    assert_full(api.post("batches", json={"decisions": posts[:200]}), "the database")
    assert_full(api.post("files", files={"file": file}), "the database")
    assert api.get("decisions").json()["decisions"] == []

    full = False
    if not database.is_sqlite:
        # A scorer's first post takes a longer way than the rest.
        for _ in range(2):
            assert_full(api.post("decisions", json=posts[0]), "the database")
        execute("DROP FUNCTION no_room CASCADE")
    assert api.post("files", files={"file": file}).json()["new"] == 200


@only_sqlite
def test_a_full_disk_fails_health_and_uploads(api, monkeypatch):
    assert api.get(HEALTH).status_code == 200
    # A large upload is first written while its request is parsed, and a small one later.
    monkeypatch.setattr("tempfile.SpooledTemporaryFile.rollover", no_room)
    monkeypatch.setattr("shutil.copyfileobj", no_room)
    for size in (10, 2_000_000):
        answer = api.post("files", files={"file": ("month.csv", b"x" * size)})
        assert_full(answer, "the temporary folder")
    monkeypatch.setattr(disk, "TemporaryFile", no_room)
    assert_full(api.get(HEALTH), "the database")
    monkeypatch.setattr(Database, "check", lambda _: None)
    assert_full(api.get(HEALTH), "the temporary folder")


def test_work_that_found_no_room_is_tried_again(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE_SECONDS", 60)
    upload = SimpleNamespace(folder=tmp_path)
    with ThreadPoolExecutor(1) as pool:
        with pytest.raises(DiskFullError, match="temporary folder is full"):
            jobs.finished(pool, upload, "report", no_room)
        done = jobs.finished(pool, upload, "report", lambda folder: (folder / "made").touch())
    assert (done / "made").exists()


@only_postgresql
def test_the_check_of_postgresql_writes_to_its_disk(location, monkeypatch):
    with closing(Database(f"{location}?options=-ctemp_file_limit%3D100")) as limited:
        limited.check()
        # The error of that limit stands in for a full disk's.
        too_large = psycopg.errors.ConfigurationLimitExceeded.sqlstate
        monkeypatch.setattr(disk, "_POSTGRESQL_DISK_FULL", too_large)
        with pytest.raises(DiskFullError):
            limited.check()


@only_sqlite
def test_a_backup_with_no_room_says_so_and_keeps_the_last(database, location, run):
    resource = pytest.importorskip("resource")
    (backup := Path("backup.db")).write_text("the last backup")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, limits[1]))
    try:
        done = run("admin", "backup", backup, "--database", location)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (done.status, "Cannot write backup.db: its disk is full" in done.err) == (2, True)
    assert (backup.read_text(), list(Path().glob(".*.part*"))) == ("the last backup", [])
