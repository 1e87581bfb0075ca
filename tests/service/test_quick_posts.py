"""A post that is stored without a thread must never keep the other requests waiting."""

import math
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from evenhand.review.queue import single
from evenhand.review.store import tallies

pytestmark = pytest.mark.parametrize("location", ["sqlite"], indirect=True)


@pytest.fixture
def threaded(monkeypatch):
    """Set once a post has gone to a thread."""
    event, submit = threading.Event(), single.submit
    monkeypatch.setattr(single, "submit", lambda *given: event.set() or submit(*given))
    return event


@contextmanager
def another_process(database):
    with closing(sqlite3.connect(database.name)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


def another_thread(database):
    return database.writing()


@pytest.mark.parametrize("writer", [another_process, another_thread])
def test_a_post_waits_for_another_writer_while_the_service_answers(
    api, posts, database, threaded, monkeypatch, writer
):
    monkeypatch.setattr(single, "_QUICK_SECONDS", math.inf)
    for post in posts[:2]:
        api.post("decisions", json=post)
    threaded.clear()
    assert api.post("decisions", json=posts[2]).status_code == 201
    assert not threaded.is_set()

    own, _ = next(key for key in single._last_used if key[0].name == database.name)
    with ThreadPoolExecutor(1) as client:
        with writer(own):
            posting = client.submit(api.post, "decisions", json=posts[3])
            assert threaded.wait(20)
            assert api.get("queue").status_code == 200
            assert not posting.done()
        assert posting.result().status_code == 201
    assert tallies.total(database, "ats") == 4


def test_slow_posts_go_to_a_thread_until_one_is_quick(api, posts, threaded, monkeypatch):
    went = []
    for post, limit in zip(posts, [math.inf] * 3 + [0] * 2 + [math.inf] * 2, strict=False):
        monkeypatch.setattr(single, "_QUICK_SECONDS", limit)
        threaded.clear()
        assert api.post("decisions", json=post).status_code == 201
        went.append(threaded.is_set())
    assert went == [True, True, False, False, True, True, False]
