"""Starting the service: prepare the database once, say how to sign in, and run the workers."""

import os
import shlex
import socket
from collections.abc import Sequence
from contextlib import closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn

from evenhand.errors import SpecError
from evenhand.review import accounts
from evenhand.review import demo as simulated
from evenhand.review.store.database import Database
from evenhand.web.loopback import is_loopback, open_when_ready
from evenhand.web.service import CONFIG_VARIABLE, Config, load_models
from evenhand.web.uploads import ROOT_PREFIX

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
    url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    with closing(Database(location)) as database:
        database.migrate()
        if demo:
            simulated.fill(database)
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
    with TemporaryDirectory(prefix=ROOT_PREFIX) as uploads:
        config = Config(database=location, uploads=Path(uploads), models=tuple(models))
        os.environ[CONFIG_VARIABLE] = config.model_dump_json()
        uvicorn.run(
            "evenhand.web.app:from_environment",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            # Uvicorn's own log has whole URLs, and those hold candidates' ids.
            access_log=False,
            log_config=_LOGGING,
            server_header=False,
            timeout_graceful_shutdown=30,
            timeout_worker_healthcheck=60,
        )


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
            "Sign in with your account. To reset a password: evenhand admin account NAME "
            f"--role ROLE --database {shlex.quote(database.name) if database.is_sqlite else 'URL'}"
        )
    taken = {token.name for token in existing}
    name = next(n for at in count() if (n := f"admin{at or ''}") not in taken)
    password = accounts.create(database, "(first start)", name, "admin", is_token=False)
    return f"Sign in as {name}, with this password, which is shown only now: {password}"
