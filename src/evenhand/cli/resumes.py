"""evenhand resumes"""

from os.path import isfile
from pathlib import Path
from typing import Annotated

import typer

import evenhand
from evenhand.cli.flags import Json, Out, argument, option, with_settings
from evenhand.cli.progress import showing_progress
from evenhand.cli.running import Run, check_outputs, deliver, tell
from evenhand.errors import DataError, SpecError
from evenhand.report.result import Result
from evenhand.settings.resumes import FeaturesSettings, ScreenerSettings, ScreenSettings

app = typer.Typer(help="Read, redact and screen resumes blind.", no_args_is_help=True)

Folder = Annotated[Path, argument("FOLDER", "PDF, DOCX, text or Markdown resumes, or one.")]
Database = Annotated[Path, argument("DATABASE", "The file that import wrote.")]
Key = Annotated[
    Path | None, option("FILE.csv", "The key from ids to files; NAME-key.csv by default.")
]
Demographics = Annotated[
    list[Path] | None, option("FILE", "A self-reported table of file, sex and race. Repeatable.")
]


@app.command()
def redact(
    folder: Folder,
    out: Annotated[Path, option("FOLDER2", "The folder for the blind copies.")],
    key: Annotated[
        Path | None,
        option("FILE.csv", "Where to write which copy is whose; FOLDER2-key.csv by default."),
    ] = None,
    removals: Annotated[
        Path | None, option("FILE.html", "Write a page with each removal and its rule.")
    ] = None,
    json: Json = False,
) -> None:
    """Write a copy of each resume without what tells who wrote it."""
    from evenhand.resumes.redaction.folder import default_key

    with showing_progress():
        result = evenhand.redact_resumes(folder, out, key=key, removals=removals)
    deliver(result, (), json)
    if not result.rows.used:
        raise DataError("No file could be read, so there are no blind copies.")
    tell(f"Wrote the blind copies to {out}")
    for private in filter(None, [key or default_key(out), removals]):
        tell(f"Wrote {private}, which identifies the applicants: keep it from screeners.")


@app.command()
@with_settings(FeaturesSettings)
def features(run: Run, folder: Folder, join: Demographics = None) -> None:
    """Extract from each resume the features that explain takes."""
    named = [Path(path) for path in (run.spec.job, run.spec.tiers) if path]
    run.check([folder, *named, *(join or ())])
    with showing_progress("Reading the resumes"):
        result = evenhand.resume_features(folder, spec=run.spec, join=join)
    run.deliver(result)


@app.command("import")
def import_(
    folder: Annotated[Path, argument("FOLDER", "Holds 1/ (shortlisted) and 0/ (not).")],
    database: Annotated[
        Path, option("FILE", "The SQLite file to make or add to; resumes.db by default.")
    ] = Path("resumes.db"),
    key: Key = None,
    relabel: Annotated[
        bool, option("", "Let these labels replace different ones already stored.", "--relabel")
    ] = False,
    json: Json = False,
    out: Out = None,
) -> None:
    """Store past resumes as blind text, with their labels."""
    from evenhand.screening.store.key import default_key

    check_outputs([], out or (), [database, key or default_key(database)])
    with showing_progress("Finding the resumes"):
        result = evenhand.import_resumes(folder, database, key=key, relabel=relabel)
    deliver(result, out or (), json)


@app.command()
def erase(
    database: Database,
    resumes: Annotated[list[str], argument("RESUME...", "Each one's file name, path or id.")],
    key: Key = None,
    json: Json = False,
    out: Out = None,
) -> None:
    """Remove a person's resumes from the database and its key, for good."""
    from evenhand.screening.store.key import default_key

    check_outputs([], out or (), [database, key or default_key(database)])
    with showing_progress("Erasing"):
        result = evenhand.erase_resumes(database, resumes, key=key)
    deliver(result, out or (), json)


@app.command()
@with_settings(ScreenerSettings)
def train(
    run: Run,
    database: Database,
    save_model: Annotated[Path | None, option("FILE.json", "Save the screener.")] = None,
    join: Demographics = None,
    key: Key = None,
) -> None:
    """Train a screener on blind text, and audit what it learned."""
    from evenhand.screening.store.key import default_key

    run.check([database, *(join or ()), key or default_key(database)], [save_model])
    with showing_progress():
        result = evenhand.train_screener(database, spec=run.spec, join=join, key=key)
    if save_model:
        result.screener.save(save_model)
    run.deliver(result)
    tell(
        f"Wrote the screener to {save_model}"
        if save_model
        else "The screener was not saved. To use it, add --save-model FILE.json."
    )


@app.command()
@with_settings(ScreenSettings)
def screen(
    run: Run,
    screener: Annotated[Path, argument("SCREENER", "The file from --save-model.")],
    folder: Annotated[Path | None, argument("FOLDER", "New resumes, or one resume.")] = None,
    inspect: Annotated[
        str | None,
        option("TEXT", "Show the tokens, lemmas and sequence of a text or a file instead."),
    ] = None,
) -> None:
    """Rank new resumes, and show the blind sentences that counted most."""
    run.check([screener, folder])
    result: Result
    with showing_progress():
        if folder is not None and inspect is None:
            result = evenhand.screen_resumes(screener, folder, spec=run.spec)
        elif inspect is not None and folder is None:
            result = _inspected(screener, inspect)
        else:
            raise SpecError(
                "After the screener, give either a folder of resumes or --inspect TEXT."
            )
    run.deliver(result)


def _inspected(screener: Path, text: str) -> Result:
    from evenhand.resumes.reading import UnreadableResume, read_resume

    try:
        resume = read_resume(Path(text)) if isfile(text) else text  # noqa: PTH113
    except UnreadableResume as error:
        raise DataError(f"Cannot inspect that file. {error}") from error
    return evenhand.Screener.load(screener).inspect(resume)
