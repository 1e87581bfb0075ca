"""evenhand cutoffs"""

import evenhand
from evenhand.cli.flags import Files, Join, with_settings
from evenhand.cli.progress import showing_progress
from evenhand.cli.running import Run
from evenhand.settings.cutoffs import CutoffsSettings


@with_settings(CutoffsSettings)
def cutoffs(run: Run, files: Files, join: Join = None) -> None:
    """Tell what each pass mark would do to each group, and what it would cost."""
    run.check([*files, *(join or ())])
    with showing_progress():
        result = evenhand.cutoffs(files, spec=run.spec, join=join)
    run.deliver(result)
