"""Starting the service: prepare the database once, say how to sign in, and run the workers."""

import os
import socket
from collections.abc import Sequence
from contextlib import closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn

from evenhand._shell import typed
from evenhand.errors import OutputError, SpecError
from evenhand.review import accounts
from evenhand.review.errors import ConflictError
from evenhand.review.store.database import Database
from evenhand.web.loopback import is_loopback, open_when_ready
from evenhand.web.service import CONFIG_VARIABLE, Config, load_models
from evenhand.web.uploads import ROOT_PREFIX
from evenhand.web.worker import GRACE_SECONDS

# Longer than a proxy keeps an idle connection (Caddy: two minutes). A proxy that posts on one
# just as we close it answers 502.
_IDLE_SECONDS = 130
_LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"errors": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "loggers": {
        name: {"handlers": ["errors"], "level": level, "propagate": False}
        for name, level in (("uvicorn", "WARNING"), ("evenhand.web", "INFO"))
    },
}


def run(
    location: str,
    *,
    host: str,
    port: int,
    demo: bool,
    models: Sequence[Path],
    workers: int,
    open_browser: bool = False,
) -> None:
    load_models(models)
    if open_browser and not is_loopback(host):
        raise SpecError(
            "--open signs in with no password, so it is for this machine only. Drop --host."
        )
    try:
        port = _free_port(host, port)
    except SpecError:
        if not open_browser:
            raise
        # The link carries the port, so any will do.
        port = _free_port(host, 0)
    with _folder_for_uploads() as uploads:
        with closing(Database(location)) as database:
            database.migrate()
            if demo:
                from evenhand.review import demo as simulated

                simulated.fill(database)
            _announce(database, host, port, open_browser=open_browser)
        config = Config(database=location, uploads=Path(uploads), models=tuple(models))
        os.environ[CONFIG_VARIABLE] = config.model_dump_json()
        uvicorn.run(
            "evenhand.web.worker:start",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            # Uvicorn's own log has whole URLs, and those hold candidates' ids.
            access_log=False,
            log_config=_LOGGING,
            server_header=False,
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=GRACE_SECONDS,
            timeout_worker_healthcheck=60,
        )


def _folder_for_uploads() -> TemporaryDirectory[str]:
    try:
        return TemporaryDirectory(prefix=ROOT_PREFIX)
    except OSError as error:
        raise OutputError(
            "Cannot make a temporary folder for uploads: its disk is full or read-only. "
            "Free some space, or name another folder in TMPDIR."
        ) from error


def _announce(database: Database, host: str, port: int, *, open_browser: bool) -> None:
    url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    lines = [f"Evenhand is starting at {url} with the database {database.name}"]
    if open_browser:
        link = f"{url}/open?key={accounts.make_link(database)}"
        lines.append(f"If no browser opens, follow this link, which works once: {link}")
        lines.append("Leave this window open while you work.")
        open_when_ready(link, host, port)
    else:
        lines.append(_how_to_sign_in(database))
    if not is_loopback(host):
        lines.append("Other machines can reach this address. Put a TLS proxy in front of it.")
    print("\n".join([*lines, "Press Ctrl-C to stop."]), flush=True)


def _free_port(host: str, port: int) -> int:
    """Find out now, before a password that is shown only once has been made."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as trial:
            return int(trial.getsockname()[1])
    except OSError as error:
        raise SpecError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port or --host."
        ) from error


def _how_to_sign_in(database: Database) -> str:
    existing = accounts.everyone(database)
    if any(not account.is_token and account.name != accounts.LOCAL for account in existing):
        return (
            "Sign in with your account. If no admin can: evenhand admin account NAME "
            f"--role ROLE --database {typed([database.name]) if database.is_sqlite else 'URL'}"
        )
    taken = {token.name for token in existing}
    name = next(n for at in count() if (n := f"admin{at or ''}") not in taken)
    try:
        password = accounts.create(database, "(first start)", name, "admin", is_token=False)
    except ConflictError:
        # Another machine started on this database at the same moment, and printed the password.
        return _how_to_sign_in(database)
    return f"Sign in as {name}, with this password, which is shown only now: {password}"
