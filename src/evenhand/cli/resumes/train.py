"""evenhand resumes train"""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import options as o
from evenhand.cli import running
from evenhand.cli.progress import showing_progress
from evenhand.cli.resumes.importing import Key


def train(
    database: Annotated[
        Path, typer.Argument(metavar="DATABASE", help="The file that import wrote.", readable=False)
    ],
    save_model: Annotated[Path | None, o.option("FILE.json", "Save the screener.")] = None,
    encoder: Annotated[
        str | None,
        o.option("NAME", "sequence (the default), or a pretrained encoder's hub name or folder."),
    ] = None,
    join: Annotated[
        list[Path] | None, o.option("FILE", "Self-reported demographics. Repeatable.")
    ] = None,
    join_on: Annotated[
        str | None, o.option("COL", "Its column of file names or ids; file or id by default.")
    ] = None,
    join_sheet: Annotated[str | None, o.option("NAME", "The sheet of demographics.")] = None,
    key: Key = None,
    group: o.Group = None,
    erase: Annotated[
        list[str] | None, o.option("COL", "Erase this attribute, and audit it. Repeatable.")
    ] = None,
    reference: Annotated[
        list[str] | None, o.option("COL=VALUE", "The group to compare with. Repeatable.")
    ] = None,
    outcome: o.Outcome = None,
    good_outcome: o.GoodOutcome = None,
    bad_outcome: o.BadOutcome = None,
    cutoff: Annotated[
        float | None, o.option("X", "The score to shortlist at; by default, the past share passes.")
    ] = None,
    folds: Annotated[int | None, o.option("K", "Folds of cross-validation; 5 by default.")] = None,
    seed: o.Seed = None,
    title: o.Title = None,
    header_row: o.HeaderRow = None,
    delimiter: o.Delimiter = None,
    encoding: o.Encoding = None,
    spec_file: o.SpecFile = None,
    save_spec: o.SaveSpec = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Train a screener on blind text, and audit what it learned."""
    spec = running.settings_from(locals())

    from evenhand.screening.store.key import default_key
    from evenhand.screening.training.train import train_screener

    inputs = [database, *(join or ()), key or default_key(database)]
    running.check_outputs(inputs, out or (), [save_spec, save_model])
    with showing_progress():
        result = train_screener(database, spec=spec, join=join, key=key)
    if save_spec:
        spec.save(save_spec)
    if save_model:
        result.screener.save(save_model)
    running.deliver(result, out or (), json)
    running.tell(
        f"Wrote the screener to {save_model}"
        if save_model
        else "The screener was not saved. To use it, add --save-model FILE.json."
    )
