"""evenhand train"""

from pathlib import Path
from typing import Annotated

from evenhand.cli import compare as c
from evenhand.cli import options as o
from evenhand.cli import running
from evenhand.cli.progress import showing_progress
from evenhand.errors import SpecError


def train(
    files: o.Files,
    outcome: o.Outcome = None,
    good_outcome: o.GoodOutcome = None,
    bad_outcome: o.BadOutcome = None,
    group: o.Group = None,
    feature: c.Feature = None,
    ignore: c.Ignore = None,
    protected: c.Protected = None,
    id: o.Id = None,
    categorical: o.Categorical = None,
    domain: c.Domain = None,
    age_feature: c.AgeFeature = None,
    folds: c.Folds = None,
    family: c.Family = None,
    trials: c.Trials = None,
    search_folds: c.SearchFolds = None,
    approval_rate: c.ApprovalRate = None,
    cost_ratio: c.CostRatio = None,
    max_auc_loss: c.MaxAucLoss = None,
    track: Annotated[
        str | None, o.option("NAME", "baseline (default), reweighing, constrained or alternative.")
    ] = None,
    where: o.Where = None,
    seed: o.Seed = None,
    title: o.Title = None,
    sheet: o.Sheet = None,
    header_row: o.HeaderRow = None,
    columns: o.Columns = None,
    delimiter: o.Delimiter = None,
    decimal: o.Decimal = None,
    encoding: o.Encoding = None,
    join: o.Join = None,
    join_on: o.JoinOn = None,
    join_sheet: o.JoinSheet = None,
    spec_file: o.SpecFile = None,
    save_spec: o.SaveSpec = None,
    json: o.Json = False,
    out: Annotated[
        list[Path] | None,
        o.option("PATH", "Where to save the model. Repeat it to save the card, as in card.html."),
    ] = None,
) -> None:
    """Train and save one track of a comparison, with its model card."""
    spec = running.settings_from(locals())
    model_path, cards = _model_and_cards(out or [])
    running.check_outputs([*files, *(join or ())], cards, [model_path, save_spec])

    import evenhand

    with showing_progress():
        model = evenhand.train(files, spec=spec, join=join)
    for warning in model.card.warnings:
        running.tell(f"Warning: {warning}")
    model.save(model_path)
    if save_spec:
        spec.save(save_spec)
    running.deliver(model.card, cards, json)
    running.tell(f"Wrote {model_path}")


def _model_and_cards(out: list[Path]) -> tuple[Path, list[Path]]:
    """The model goes to the first path that is not plainly a report's."""
    from evenhand.report.saving import FLAT, WRITERS

    reports = {*WRITERS, *FLAT} - {".json"}
    for at, path in enumerate(out):
        if path.suffix.lower() not in reports:
            return path, out[:at] + out[at + 1 :]
    raise SpecError(
        "Say where to save the model, as in --out model.json. A name that ends like a report's, "
        "such as card.html, gets the model card."
    )
