"""evenhand explain"""

from pathlib import Path
from typing import Annotated

import evenhand
from evenhand.cli.flags import Files, Join, option, with_settings
from evenhand.cli.progress import showing_progress
from evenhand.cli.running import Run
from evenhand.settings.explain import ExplainSettings


@with_settings(ExplainSettings)
def explain(
    run: Run,
    files: Files,
    save_model: Annotated[Path | None, option("FILE.json", "Save the reference model.")] = None,
    using: Annotated[
        Path | None, option("FILE.json", "Apply a saved reference model instead of fitting one.")
    ] = None,
    join: Join = None,
) -> None:
    """Tell what a scorer rewards, and whose decision proxies changed."""
    run.check([*files, *(join or ()), using], [save_model])
    with showing_progress():
        result = evenhand.explain(files, spec=run.spec, join=join, using=using)
    if save_model:
        result.reference_model.save(save_model)
    run.deliver(result)
