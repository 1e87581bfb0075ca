"""evenhand explain"""

from pathlib import Path
from typing import Annotated

from evenhand.cli import options as o
from evenhand.cli import running
from evenhand.cli.progress import showing_progress


def explain(
    files: o.Files,
    score: o.Score = None,
    cutoff: Annotated[float | None, o.option("X", "The score that passes.")] = None,
    lower_is_better: o.LowerIsBetter = None,
    decision: o.Decision = None,
    favorable: o.Favorable = None,
    unfavorable: o.Unfavorable = None,
    merit: Annotated[
        list[str] | None,
        o.option("COL[=NEUTRAL]", "A feature that a fair scorer may use. Repeatable."),
    ] = None,
    proxy: Annotated[
        list[str] | None,
        o.option("COL[=NEUTRAL]", "A feature that it must not use, as in sex=Male. Repeatable."),
    ] = None,
    preset: Annotated[
        str | None, o.option("hiring", "Add the built-in features; the default if none is named.")
    ] = None,
    categorical: o.Categorical = None,
    id: o.Id = None,
    model: Annotated[
        str | None, o.option("KIND", "auto (the default: by held-out fit), linear or trees.")
    ] = None,
    watch_above: Annotated[
        float | None, o.option("X", "The bias score above which to watch; 0.15 by default.")
    ] = None,
    flag_above: Annotated[
        float | None, o.option("X", "The bias score above which to flag; 0.30 by default.")
    ] = None,
    save_model: Annotated[
        Path | None, o.option("FILE.json", "Save the fitted reference model.")
    ] = None,
    using: Annotated[
        Path | None, o.option("FILE.json", "Apply a saved reference model instead of fitting one.")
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
    out: o.Out = None,
) -> None:
    """Tell what a scorer rewards, and whose decision proxies changed."""
    spec = running.settings_from(locals())
    running.check_outputs([*files, *(join or ()), using], out or (), [save_spec, save_model])

    import evenhand

    with showing_progress():
        result = evenhand.explain(files, spec=spec, join=join, using=using)
    if save_spec:
        spec.save(save_spec)
    if save_model:
        result.reference_model.save(save_model)
    running.deliver(result, out or (), json)
