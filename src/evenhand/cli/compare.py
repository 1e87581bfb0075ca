"""evenhand compare, and the flags that train shares with it."""

from typing import Annotated

from evenhand.cli import options as o
from evenhand.cli import running
from evenhand.cli.progress import showing_progress

Feature = Annotated[
    list[str] | None,
    o.option("COL", "A column that a model may read; by default, all others. Repeatable."),
]
Ignore = Annotated[list[str] | None, o.option("COL", "A column to leave out. Repeatable.")]
Protected = Annotated[
    list[str] | None, o.option("COL", "A column that no model may ever be given. Repeatable.")
]
Domain = Annotated[str | None, o.option("credit|employment", "What the decisions are about.")]
AgeFeature = Annotated[
    str | None, o.option("COL", "Let a credit model read this column of ages in years.")
]
Folds = Annotated[
    int | None, o.option("K", "Repeat it all K times, to test every row. By default, a fifth is.")
]
Family = Annotated[
    list[str] | None,
    o.option("NAME", "Search only logistic, boosting, scorecard, forest or tree. Repeatable."),
]
Trials = Annotated[int | None, o.option("N", "Trials in the search for a baseline; 60 by default.")]
SearchFolds = Annotated[int | None, o.option("K", "Folds within each trial; 5 by default.")]
ApprovalRate = Annotated[
    str | None, o.option("SHARE", "Set the threshold to approve this share, or: historical.")
]
CostRatio = Annotated[
    float | None, o.option("X", "The cost of approving a bad outcome over declining a good one.")
]
MaxAucLoss = Annotated[
    float | None, o.option("X", "The AUC that an alternative may give up; 0.02 by default.")
]


def compare(
    files: o.Files,
    outcome: o.Outcome = None,
    good_outcome: o.GoodOutcome = None,
    bad_outcome: o.BadOutcome = None,
    group: o.Group = None,
    feature: Feature = None,
    ignore: Ignore = None,
    protected: Protected = None,
    id: o.Id = None,
    categorical: o.Categorical = None,
    domain: Domain = None,
    age_feature: AgeFeature = None,
    folds: Folds = None,
    family: Family = None,
    trials: Trials = None,
    search_folds: SearchFolds = None,
    approval_rate: ApprovalRate = None,
    cost_ratio: CostRatio = None,
    max_auc_loss: MaxAucLoss = None,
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
    out: o.Out = None,
) -> None:
    """Tell which fairness fix helps, and what it costs, against a tuned baseline."""
    spec = running.settings_from(locals())
    running.check_outputs([*files, *(join or ())], out or (), [save_spec])

    import evenhand

    with showing_progress():
        result = evenhand.compare(files, spec=spec, join=join)
    for warning in result.warnings:
        running.tell(f"Warning: {warning}")
    if save_spec:
        spec.save(save_spec)
    running.deliver(result, out or (), json)
