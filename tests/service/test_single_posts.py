"""One decision is stored by a quicker route than a batch, and must come out the same."""

from concurrent.futures import ThreadPoolExecutor, wait

import psycopg
import pytest
import sqlalchemy as sa

from evenhand.review.learning import forgetting
from evenhand.review.store import schema, tallies

only_postgresql = pytest.mark.parametrize("location", ["postgresql"], indirect=True)


def test_it_stores_what_a_batch_does(api, database, posts):
    def stored():
        columns = [column for column in schema.decisions.c if column.name != "number"]
        with database.reading() as connection:
            rows = connection.execute(sa.select(*columns).order_by("id")).all()
        return rows, tallies.cells(database, "ats")

    when = {"decided_at": "2026-03-31T23:30:00.25-02:00"}
    bodies = [
        post | when | {"candidate": None if at % 2 else f"é%s:{at}"}
        for at, post in enumerate(posts[:12])
    ]
    assert [api.post("decisions", json=body).status_code for body in bodies] == [201] * 12
    assert api.post("decisions", json=bodies[0]).status_code == 200
    singly = stored()
    with database.writing() as connection:
        connection.execute(schema.decisions.delete())
        connection.execute(schema.tallies.delete())
    api.post("batches", json={"decisions": bodies}).raise_for_status()
    assert singly == stored()
    assert ({cell.month for cell in singly[1]}, sum(singly[1].values())) == ({"2026-04"}, 12)


def test_a_post_that_meets_an_erasure_does_not_undo_it(api, database, posts, monkeypatch):
    def post_meanwhile(*arguments):
        count_erasure(*arguments)
        running.append(pool.submit(api.post, "decisions", json=second))
        assert wait(running, timeout=0.5).not_done

    first, second = (post | {"candidate": "pat"} for post in posts[:2])
    api.post("decisions", json=first).raise_for_status()
    running, count_erasure = [], forgetting.count_erasure
    monkeypatch.setattr(forgetting, "count_erasure", post_meanwhile)
    with ThreadPoolExecutor(1) as pool:
        api.post("erasures", json={"candidate": "pat"}).raise_for_status()
    assert running[0].result().status_code == 409
    for body in (second, first | {"candidate": "another"}):
        assert api.post("decisions", json=body).status_code == 409
    assert api.get("decisions").json()["decisions"] == []


@only_postgresql
def test_round_trips_and_a_dropped_connection(api, database, people, posts, monkeypatch):
    def counted(cursor, *arguments):
        sent.append(cursor.connection.autocommit)
        return execute(cursor, *arguments)

    # The check against erased people must not add any.
    api.post("erasures", json={"candidate": people.id[7]}).raise_for_status()
    for body in posts[3:5]:
        api.post("decisions", json=body).raise_for_status()
    sent, execute = [], psycopg.Cursor.execute
    with monkeypatch.context() as patch:
        patch.setattr(psycopg.Cursor, "execute", counted)
        assert api.post("decisions", json=posts[1]).status_code == 201
    assert sent == [True] * 2

    with database.reading() as connection:
        connection.exec_driver_sql(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid != pg_backend_pid()"
        )
    assert [api.post("decisions", json=posts[2]).status_code for _ in range(2)] == [503, 201]
