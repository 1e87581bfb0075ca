"""evenhand resumes features"""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import options as o
from evenhand.cli import running
from evenhand.cli.progress import showing_progress


def features(
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="FOLDER", help="Resumes in PDF, DOCX, text or Markdown.", readable=False
        ),
    ],
    job: Annotated[Path | None, o.option("FILE", "A job description, or a list of skills.")] = None,
    as_of: Annotated[
        str | None, o.option("DATE", "The day that Present means, as 2026-01-31; today by default.")
    ] = None,
    tiers: Annotated[
        Path | None, o.option("FILE", "A table of institution and tier: top, middle or low.")
    ] = None,
    join: Annotated[
        list[Path] | None,
        o.option("FILE", "A self-reported table of file, sex and race. Repeatable."),
    ] = None,
    join_on: Annotated[
        str | None, o.option("COL", "Its column of file names; file by default.")
    ] = None,
    join_sheet: Annotated[str | None, o.option("NAME", "The sheet of demographics.")] = None,
    evidence: Annotated[
        bool | None, o.switch("--evidence/--no-evidence", "Add the text behind each value.")
    ] = None,
    title: o.Title = None,
    sheet: Annotated[str | None, o.option("NAME", "The sheet of tiers.")] = None,
    header_row: o.HeaderRow = None,
    delimiter: o.Delimiter = None,
    encoding: o.Encoding = None,
    spec_file: o.SpecFile = None,
    save_spec: o.SaveSpec = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Extract from each resume the features that explain takes."""
    spec = running.settings_from(locals())
    named = [Path(path) for path in (spec.job, spec.tiers) if path]
    running.check_outputs([folder, *named, *(join or ())], out or (), [save_spec])

    from evenhand.resumes.features import resume_features

    with showing_progress("Reading the resumes"):
        result = resume_features(folder, spec=spec, join=join)
    if save_spec:
        spec.save(save_spec)
    running.deliver(result, out or (), json)
