"""evenhand admin: what the person who holds the service's database can do without signing in."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli import running, serve

if TYPE_CHECKING:
    from evenhand.review.store.database import Database

app = typer.Typer(help="Look after the review service's database.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME")]
Role = Annotated[
    str, typer.Option("--role", metavar="ROLE", help="submit, review, audit or admin.")
]


@app.command()
def account(name: Name, role: Role, database: serve.Database = None) -> None:
    """Add a person, or reset their password, and print the password."""
    _create(database, name, role, is_token=False)


@app.command()
def token(name: Name, role: Role, database: serve.Database = None) -> None:
    """Make an API token, or replace the one of this name, and print it."""
    _create(database, name, role, is_token=True)


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE")], database: serve.Database = None
) -> None:
    """Copy a SQLite database, even while it is in use."""
    with _opened(database) as opened:
        running.check_outputs([Path(opened.name)], (), [file])
        opened.back_up(file)
    running.tell(f"Wrote {file}")


def _create(location: str | None, name: str, role: str, *, is_token: bool) -> None:
    with _opened(location) as database:
        from evenhand.review import accounts

        if database.is_new:
            running.tell(f"Making a new database, {database.name}. Name another with --database.")
        database.migrate()
        typer.echo(
            accounts.create(database, "(command line)", name, role, is_token=is_token, replace=True)
        )
        running.tell(f"Saved in {database.name} as a hash only, so this cannot be shown again.")


@contextmanager
def _opened(location: str | None) -> Iterator["Database"]:
    serve.require_service()
    from evenhand.review.store.database import Database

    with closing(Database(location or serve.DEFAULT_DATABASE)) as database:
        yield database
