"""The HTTP scorer, against a server on this machine that misbehaves to order."""

import json
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from evenhand import DataError, SpecError
from evenhand.probing.scorers import connection


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        rows = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["rows"]
        server.calls.append(SimpleNamespace(rows=rows, token=self.headers["Authorization"]))
        scores = [row["skill"] - 4 * (row["sex"] == "Female") for row in rows]
        fault = server.faults.pop(0) if server.faults else server.afterward
        if fault.get("hang"):
            server.closing.wait(5)
        if fault.get("hang") or fault.get("drop"):
            return
        scores[: len(fault.get("first", ()))] = fault.get("first", ())
        self.send_response(fault.get("status", 200))
        for name, value in fault.get("headers", {}).items():
            self.send_header(name, value)
        with suppress(OSError):
            self.end_headers()
            while fault.get("trickle") and not server.closing.wait(0.05):
                self.wfile.write(b" ")
            self.wfile.write(fault.get("body", json.dumps({"scores": scores}).encode()))

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.faults, server.afterward = [], [], {}
        server.closing = threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/score"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def waits(monkeypatch):
    """The client's waits, which pass at once on a clock of its own."""
    waits = []
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + sum(waits))
    monkeypatch.setattr(connection, "time", clock)
    monkeypatch.setattr(connection.Connection, "_pause", staticmethod(waits.append))
    return waits


@pytest.fixture
def ask(server, people, swap, waits):
    """Twenty people make 60 variants, in six calls."""
    return lambda **settings: swap(people(20), server.url, **{"batch_size": 10} | settings)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"hang": True}, "no answer within 0.7 s"),
        ({"trickle": True}, "no answer within 0.7 s"),
        ({"drop": True}, "the connection failed"),
        ({"status": 429}, "HTTP 429"),
        ({"status": 503}, "HTTP 503"),
        ({"body": b"<html>Welcome</html>"}, "not JSON"),
        ({"body": b'{"scores": [1]}'}, "one score for each row"),
    ],
)
def test_a_fault_is_retried_and_then_counted(server, ask, fault, cause):
    # The first call fails for good, and the second passes at its next try.
    server.faults = [fault] * 3
    result = ask(retries=1, timeout=0.7)
    ((said, count),) = result.calls.failed.items()
    assert cause in said
    assert (count, len(server.calls)) == (10, 8)
    assert result.score_shift.value == pytest.approx(-4)


def test_nonsense_scores_are_counted_and_are_in_no_figure(server, ask):
    server.faults = [{"first": [None, "high", float("nan"), [1], 1e400]}]
    result = ask()
    assert sum(result.calls.failed.values()) == 5
    assert result.score_shift.value == pytest.approx(-4)


def test_retry_after_and_the_rate_limit_are_honored(server, ask, waits):
    server.faults = [{"status": 429, "headers": {"Retry-After": "120"}}]
    assert ask(rate_limit=1 / 60).calls.scored == 60
    assert waits == pytest.approx([120, *[60] * 5], abs=5)
    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=100), usegmt=True)
    assert connection.retry_after(soon) == pytest.approx(100, abs=5)


@pytest.mark.parametrize(
    ("fault", "calls"),
    [({"status": 500}, 3 * 4), ({"status": 429, "headers": {"Retry-After": "86400"}}, 1)],
)
def test_a_hopeless_server_is_left_alone(server, ask, fault, calls):
    server.afterward = fault
    with pytest.raises(DataError, match="None of the 60 variants"):
        ask()
    assert len(server.calls) == calls


def test_a_probe_resumes_without_paying_twice(server, ask, tmp_path, people, swap):
    cache = tmp_path / "cache.jsonl"
    server.faults, server.afterward = [{}] * 4, {"status": 500}
    assert ask(cache=cache, retries=0).calls.scored == 40
    with cache.open("a") as cut_short:
        cut_short.write('\n{"v12')
    server.calls, server.afterward = [], {}
    resumed = ask(cache=cache)
    assert (resumed.calls.reused, sum(len(call.rows) for call in server.calls)) == (40, 20)
    assert resumed.comparisons == ask().comparisons
    with pytest.raises(DataError, match="another scorer"):
        swap(people(20), f"{server.url}/v2", cache=cache)


def test_the_token_is_sent_and_never_shown(server, ask, monkeypatch, tmp_path):
    monkeypatch.setenv("EVENHAND_SCORER_TOKEN", "made-up-token")
    server.faults = [{}, {"status": 500, "body": b"made-up-token"}]
    server.url += "?key=made-up-key"
    result = ask(retries=0, cache=tmp_path / "cache")
    assert {call.token for call in server.calls} == {"Bearer made-up-token"}
    assert "made-up" not in json.dumps(result.to_dict()) + (tmp_path / "cache").read_text()


@pytest.mark.parametrize(("status", "advice"), [(401, "valid token"), (302, "not followed")])
def test_a_wrong_token_or_address_stops_at_once(server, ask, status, advice):
    server.afterward = {"status": status, "headers": {"Location": server.url}}
    with pytest.raises(SpecError, match=advice):
        ask()
    assert len(server.calls) == 1
