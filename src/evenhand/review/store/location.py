"""Where the database is: reading `--database`, and naming it without its password."""

import re

import sqlalchemy as sa

from evenhand.errors import SpecError

_ADVICE = "Give a file name, sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME."
# Taken for a file's name, either of these would be printed, password and all.
_MEANT_FOR_POSTGRESQL = re.compile(r"^postgres\w*[:+]|(^|\s)(host|dbname|password)\s*=", re.I)
# Several of the other options hold a secret, and new versions of PostgreSQL add more.
_SHOWN_OPTIONS = ("host", "hostaddr", "port", "dbname", "user", "service")


def parse(location: str) -> sa.URL:
    """No message repeats the location, since it can hold a password."""
    try:
        is_url = "://" in location or _MEANT_FOR_POSTGRESQL.search(location)
        url = sa.make_url(location) if is_url else sa.URL.create("sqlite", database=location)
    except (sa.exc.ArgumentError, ValueError):
        raise SpecError(f"--database is not a database URL. {_ADVICE}") from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        # The rest of a password with a bare @ would be read, and printed, as the host.
        if "@" in f"{url.host}{url.database}" or "password=" in (url.password or ""):
            raise SpecError(
                "--database has an @ in its password. Write it as %40, or set PGPASSWORD instead."
            )
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise SpecError(f"--database must be a SQLite file or PostgreSQL. {_ADVICE}")
    return url.set(drivername="sqlite")


def name_of(url: sa.URL) -> str:
    if url.get_backend_name() == "sqlite":
        return str(url.database)
    options = {key: value for key, value in url.query.items() if key in _SHOWN_OPTIONS}
    return url.set(drivername="postgresql", query=options).render_as_string(hide_password=True)
