"""evenhand resumes import"""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import options as o
from evenhand.cli import running
from evenhand.cli.progress import showing_progress

Key = Annotated[
    Path | None, o.option("FILE.csv", "The key from ids to files; NAME-key.csv by default.")
]


def import_(
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="FOLDER", help="Holds 1/ (shortlisted) and 0/ (not).", readable=False
        ),
    ],
    database: Annotated[
        Path, o.option("FILE", "The SQLite file to make or add to; resumes.db by default.")
    ] = Path("resumes.db"),
    key: Key = None,
    relabel: Annotated[
        bool, o.switch("--relabel", "Let these labels replace different ones already stored.")
    ] = False,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Store past resumes as blind text, with their labels."""
    from evenhand.screening.store.importing import import_resumes
    from evenhand.screening.store.key import default_key

    running.check_outputs([], out or (), [database, key or default_key(database)])
    with showing_progress("Finding the resumes"):
        result = import_resumes(folder, database, key=key, relabel=relabel)
    running.deliver(result, out or (), json)
