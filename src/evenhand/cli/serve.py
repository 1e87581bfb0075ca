"""evenhand serve"""

from pathlib import Path
from typing import Annotated

import typer

from evenhand._extras import require
from evenhand.cli.flags import option

DEFAULT_DATABASE, DEMO_DATABASE = "evenhand.db", "evenhand-demo.db"

Database = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        envvar="EVENHAND_DATABASE",
        help=f"A SQLite file, {DEFAULT_DATABASE} by default, or a postgresql:// URL.",
        show_default=False,
    ),
]


def serve(
    open_browser: Annotated[
        bool, option("", "Open it in your browser, signed in, with no account.", "--open")
    ] = False,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="The port; 0 picks a free one.")
    ] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="The address to listen on.")
    ] = "127.0.0.1",
    database: Database = None,
    demo: Annotated[
        bool, option("", f"Add simulated decisions; by default to {DEMO_DATABASE}.", "--demo")
    ] = False,
    model: Annotated[
        list[Path] | None, option("MODEL", "A model saved by train, for /predict. Repeatable.")
    ] = None,
    workers: Annotated[
        int, typer.Option(metavar="N", min=1, max=64, help="How many processes answer requests.")
    ] = 1,
) -> None:
    """Audit files in a browser, and queue live decisions for people to review."""
    require_service()
    from evenhand.web.server import run

    location = database or (DEMO_DATABASE if demo else DEFAULT_DATABASE)
    run(
        location,
        host=host,
        port=port,
        demo=demo,
        models=model or [],
        workers=workers,
        open_browser=open_browser,
    )


def require_service() -> None:
    for module in (
        "fastapi",
        "uvicorn",
        "sqlalchemy",
        "alembic",
        "argon2",
        "python_multipart",
        "prometheus_client",
    ):
        require(module, "serve")
