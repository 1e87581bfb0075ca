"""Time the review service on loopback: posts against a bare route, and pages as the store grows."""

import argparse
import itertools
import json
import os
import re
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from harness import EVENHAND, PYTHON, WORKERS, Command, Figure, Timing, save_run, versions

POSTS, BATCH, BATCHES, QUEUE_VIEWS, DASHBOARD_VIEWS = 500, 1_000, 10, 100, 3
SERIAL = itertools.count()


class Server:
    def __init__(self, pid: int, port: int, client: Mapping[str, Any]) -> None:
        self._pid, self._port, self._posts = pid, port, client["posts"]
        self._headers = {
            "authorization": f"Bearer {client['token']}",
            "cookie": f"evenhand_session={client['session']}",
            "content-type": "application/json",
        }

    def decisions(self, count: int) -> list[dict[str, Any]]:
        return [post | {"id": f"new-{next(SERIAL):07}"} for post in self._posts[:count]]

    def seconds_for(self, path: str, bodies: list[Any]) -> float:
        """One request after another on one connection. A body of None makes it a GET."""
        encoded = [body and json.dumps(body).encode() for body in bodies]
        with closing(HTTPConnection("127.0.0.1", self._port)) as connection:
            started = time.perf_counter()
            for body in encoded:
                connection.request("POST" if body else "GET", path, body, self._headers)
                answer = connection.getresponse()
                content = answer.read()
                if answer.status not in (200, 201):
                    sys.exit(f"{path} answered {answer.status}: {content[:300]!r}")
            return time.perf_counter() - started

    def peak_mb(self) -> float:
        status = Path(f"/proc/{self._pid}/status").read_text()
        return round(int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6, 1)


def filled(database: str, count: int) -> dict[str, Any]:
    print(f"Storing {count:,} decisions", file=sys.stderr)
    return json.loads(
        subprocess.check_output([PYTHON, WORKERS / "service_fill.py", database, str(count)])
    )


@contextmanager
def started(command: Command, client: Mapping[str, Any]) -> Iterator[Server]:
    """The port is added as the command's last argument."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    quiet = subprocess.DEVNULL
    with subprocess.Popen([*map(str, command), str(port)], stdout=quiet, stderr=quiet) as process:
        try:
            while not is_listening(port):
                if process.poll() is not None:
                    sys.exit(f"{command[1]} did not start")
                time.sleep(0.2)
            yield Server(process.pid, port, client)
        finally:
            process.terminate()


def is_listening(port: int) -> bool:
    with socket.socket() as trial:
        return trial.connect_ex(("127.0.0.1", port)) == 0


Job = tuple[Server, str, Callable[[], list[Any]]]


def take_turns(jobs: Mapping[str, Job], repeats: int) -> dict[str, Timing]:
    os.sync()
    runs: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(repeats + 1):
        for name, (server, path, bodies) in jobs.items():
            runs[name].append(round(server.seconds_for(path, bodies()), 4))
            print(f"{name}: {runs[name][-1]:.2f} s", file=sys.stderr)
    return {
        name: Timing(statistics.median(seconds[1:]), jobs[name][0].peak_mb(), seconds[1:])
        for name, seconds in runs.items()
    }


def time_pages(servers: Mapping[int, Server], repeats: int) -> dict[str, Timing]:
    jobs: dict[str, Job] = {
        f"{views} views of the {page}, {size:,} stored": (
            server,
            f"/scorers/ats/{page}",
            lambda views=views: [None] * views,
        )
        for page, views in (("queue", QUEUE_VIEWS), ("dashboard", DASHBOARD_VIEWS))
        for size, server in servers.items()
    }
    return take_turns(jobs, repeats)


def time_posts(ours: Server, bare: Server, repeats: int) -> dict[str, Timing]:
    api = "/api/v1/scorers/ats"
    jobs: dict[str, Job] = {
        f"{POSTS} posts, bare route": (bare, "/decisions", lambda: bare.decisions(POSTS)),
        f"{POSTS} posts, Evenhand": (ours, f"{api}/decisions", lambda: ours.decisions(POSTS)),
        f"{BATCHES} batches of {BATCH:,}": (
            ours,
            f"{api}/batches",
            lambda: [{"decisions": ours.decisions(BATCH)} for _ in range(BATCHES)],
        ),
    }
    return take_turns(jobs, repeats)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stored", type=int, default=1_000_000, help="the targets assume 1000000")
    parser.add_argument("--repeats", type=int, default=5, help="timed runs of each job")
    parser.add_argument(
        "--databases",
        nargs=2,
        metavar="URL",
        help="two empty PostgreSQL ones; the command is saved, so give a password in PGPASSWORD",
    )
    options = parser.parse_args()
    sizes = (options.stored // 10, options.stored)
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        databases = options.databases or [f"sqlite:///{folder}/{size}.db" for size in sizes]
        clients = list(map(filled, databases, sizes))
        servers = {
            size: stack.enter_context(
                started([EVENHAND, "serve", "--database", database, "--port"], client)
            )
            for size, database, client in zip(sizes, databases, clients, strict=True)
        }
        pages = time_pages(servers, options.repeats)
        command = [PYTHON, WORKERS / "service_bare.py", databases[0]]
        with started(command, clients[0]) as bare:
            posts = time_posts(servers[sizes[0]], bare, options.repeats)
    floor, single, batched = (timing.seconds for timing in posts.values())
    queue, long_queue, dashboard, long_dashboard = (timing.seconds for timing in pages.values())
    gain = (single / POSTS) / (batched / BATCH / BATCHES)
    target = 0.5 if options.databases else 0.65
    save_run(
        title=f"The review service on {'PostgreSQL' if options.databases else 'SQLite'}",
        suffix="_postgresql" if options.databases else "",
        method=[
            "`evenhand serve` runs with one worker. One client on loopback sends a request at a "
            "time. Times are of the requests alone, and memory is the server's.",
            "The bare route is FastAPI and SQLAlchemy committing the posted body as one row of the "
            f"same database, with the same durability. That database holds {sizes[0]:,} decisions.",
            "Evenhand also checks the token and the model's version, so that a revocation or a "
            "retrain holds at once, explains the decision, checks it against erased people and "
            "updates the dashboard's counts. On PostgreSQL it makes two round trips, and "
            "the bare route three. On SQLite it stores a post without a thread while the database "
            "is free and quick; the bare route, an ordinary one, always takes a thread.",
            "Pages are fetched as an admin, so the dashboard runs its three audits and draws them.",
        ],
        timings=posts | pages,
        figures=[
            Figure(
                "Rate of single posts against the bare route", floor / single, "at least", target
            ),
            Figure("Speed per decision in a batch", gain, "at least", 20),
            Figure("Queue, with ten times the decisions", long_queue / queue, "at most", 3),
            Figure("Dashboard, likewise", long_dashboard / dashboard, "at most", 3),
        ],
        software=versions("evenhand", "fastapi", "SQLAlchemy", "uvicorn"),
    )


if __name__ == "__main__":
    main()
