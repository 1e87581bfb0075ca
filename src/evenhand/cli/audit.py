"""evenhand audit"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import evenhand
from evenhand.cli import running
from evenhand.cli.flags import Files, Join, option, with_settings
from evenhand.cli.progress import showing_progress
from evenhand.errors import SpecError
from evenhand.settings.audit import AuditSettings
from evenhand.settings.base import NYC
from evenhand.settings.shared import FailOn

if TYPE_CHECKING:
    from evenhand.fairness.result import AuditResult

OutSummary = Annotated[
    list[Path] | None,
    option("PATH", "Save the summary alone, as .html, .pdf or .xlsx. Repeatable.", heading=NYC),
]


@with_settings(AuditSettings)
def audit(
    run: running.Run, files: Files, join: Join = None, out_summary: OutSummary = None
) -> None:
    """Tell whether groups are treated differently, and how sure we can be.

    With only a file, list its columns and suggest a command.
    """
    spec = run.spec
    summaries = list(dict.fromkeys(out_summary or ()))
    run.check([*files, *(join or ())], summaries)
    _check_summaries(summaries, spec)
    roles = (spec.decision, spec.score, spec.stage, spec.outcome, spec.total, spec.selected)
    if not (spec.group or spec.probability or any(roles)):
        from evenhand.cli.survey import survey

        with showing_progress("Looking at the columns"):
            listed = survey(files, spec, join)
        with running.standard_output():
            listed.show(run.json)
        if run.out or summaries or run.save_spec or spec.fail_on:
            running.tell("Error: nothing was audited. Name the columns, as suggested above.")
            raise typer.Exit(running.BAD_INPUT)
        return

    with showing_progress():
        result = evenhand.audit(files, spec=spec, join=join)
    for path in summaries:
        result.save_summary(path)
    run.deliver(result)
    for path in summaries:
        running.tell(f"Wrote {path}")
    if result.ll144 and result.ll144.missing:
        needs = (n if " " in n else f"--{n.replace('_', '-')}" for n in result.ll144.missing)
        running.tell(f"Before it is published, the summary needs: {', '.join(needs)}.")
    if spec.fail_on and result.fails(spec.fail_on):
        run.fail(_why(result, spec.fail_on))


def _check_summaries(paths: list[Path], spec: AuditSettings) -> None:
    from evenhand.report.saving import DOCUMENT_WRITERS, check_output

    if paths and not spec.standard:
        raise SpecError("--out-summary goes with --standard ll144.")
    for path in paths:
        check_output(path, tuple(DOCUMENT_WRITERS))


def _why(result: "AuditResult", condition: FailOn) -> str:
    """The headline is about the whole, which can pass while a stratum or a period does not."""
    if not result.fails(condition, definitions=()):
        return "A definition given with --definition meets it."
    if condition == "significant":
        return "A gap is significant."
    verdicts = {group.verdict for table in result.tables for group in table.groups}
    if verdicts & {"adverse", condition}:
        return result.headline
    if condition == "adverse":
        return "A gap is adverse in a stratum, stage, period or subgroup. The report says which."
    return "A comparison is adverse, inconclusive or not assessable. The report says which."
