"""evenhand gap"""

import evenhand
from evenhand.cli import running
from evenhand.cli.flags import Files, Join, with_settings
from evenhand.cli.progress import showing_progress
from evenhand.settings.gap import GapSettings


@with_settings(GapSettings)
def gap(run: running.Run, files: Files, join: Join = None) -> None:
    """Measure what is left of a gap in pay, price or approvals after legitimate factors.

    Saved as .csv or .xlsx, the result has each person's expected and actual result.
    """
    spec = run.spec
    run.check([*files, *(join or ())])
    with showing_progress():
        result = evenhand.gap(files, spec=spec, join=join)
    run.deliver(result)
    if spec.fail_on and result.fails(spec.fail_on):
        run.fail(result.headline)
