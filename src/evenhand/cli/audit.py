"""evenhand audit"""

from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli import options as o
from evenhand.cli import running
from evenhand.cli.progress import showing_progress

if TYPE_CHECKING:
    from evenhand.fairness.result import AuditResult
    from evenhand.spec import FailOn


def audit(
    files: o.Files,
    group: o.Group = None,
    decision: o.Decision = None,
    favorable: o.Favorable = None,
    unfavorable: o.Unfavorable = None,
    score: o.Score = None,
    cutoff: o.Cutoff = None,
    lower_is_better: o.LowerIsBetter = None,
    outcome: o.Outcome = None,
    good_outcome: o.GoodOutcome = None,
    bad_outcome: o.BadOutcome = None,
    count: Annotated[
        str | None, o.option("COL", "The column that says how many people a row stands for.")
    ] = None,
    total: Annotated[
        str | None, o.option("COL", "In a table of counts, the column of how many applied.")
    ] = None,
    selected: Annotated[
        str | None, o.option("COL", "In a table of counts, the column of how many were selected.")
    ] = None,
    where: o.Where = None,
    one_per: Annotated[
        list[str] | None, o.option("COL", "Count each value of this id once. Repeatable.")
    ] = None,
    repeats: Annotated[
        str | None, o.option("WHICH", "Which of a person's rows counts: first, last or best.")
    ] = None,
    undecided: Annotated[
        list[str] | None,
        o.option("COL=VALUE", "Marks those who withdrew or are still in process. Repeatable."),
    ] = None,
    date: Annotated[str | None, o.option("COL", "The column with each row's date.")] = None,
    date_order: Annotated[
        str | None, o.option("ORDER", "How to read 01/02/2026: day-first or month-first.")
    ] = None,
    since: Annotated[str | None, o.option("YYYY-MM-DD", "The first day to include.")] = None,
    until: Annotated[str | None, o.option("YYYY-MM-DD", "The last day to include.")] = None,
    as_of: Annotated[
        str | None, o.option("YYYY-MM-DD", "The day on which to take ages from birth dates.")
    ] = None,
    focus: Annotated[
        str | None, o.option("RESULT", "Judge the unfavorable result, as for layoffs and denials.")
    ] = None,
    period: Annotated[
        str | None, o.option("LENGTH", "Show the trend by month, quarter or year of --date.")
    ] = None,
    cluster: Annotated[
        str | None, o.option("COL", "Rows that share this value are not independent.")
    ] = None,
    top: Annotated[
        int | None, o.option("N", "Select the best N scores, in each --by if there is one.")
    ] = None,
    reference: Annotated[
        list[str] | None, o.option("COL=VALUE", "The group to compare with. Repeatable.")
    ] = None,
    by: Annotated[
        list[str] | None,
        o.option("COL", "Compare like with like within this column, such as the job. Repeatable."),
    ] = None,
    stage: Annotated[str | None, o.option("COL", "The furthest stage each person reached.")] = None,
    stage_order: Annotated[
        list[str] | None, o.option("A,B,...", "The stages from first to last.")
    ] = None,
    scan: Annotated[
        list[str] | None,
        o.option("COL", "Search these columns for the people treated worst. Repeatable."),
    ] = None,
    standard: Annotated[
        str | None, o.option("ll144", "Give New York City's Local Law 144 summary.")
    ] = None,
    exclude_under_2_percent: Annotated[
        bool | None,
        o.switch("--exclude-under-2-percent", "ll144: omit the ratios of very small categories."),
    ] = None,
    exclusion_justification: Annotated[
        str | None, o.option("TEXT", "ll144: the auditor's reason for omitting them.")
    ] = None,
    audit_date: Annotated[str | None, o.option("YYYY-MM-DD", "ll144: the audit's date.")] = None,
    distribution_date: Annotated[
        str | None, o.option("YYYY-MM-DD", "ll144: when the employer began to use the tool.")
    ] = None,
    data_source: Annotated[str | None, o.option("TEXT", "ll144: where the data came from.")] = None,
    data_explanation: Annotated[
        str | None, o.option("TEXT", "ll144: what the data covers; for test data, why and how.")
    ] = None,
    auditor: Annotated[str | None, o.option("TEXT", "ll144: the independent auditor.")] = None,
    fail_on: Annotated[
        str | None,
        o.option("WHEN", "Exit with status 1 on a gap: adverse, significant or inconclusive."),
    ] = None,
    definition: Annotated[
        list[str] | None,
        o.option("NAME", "Make --fail-on count this definition, as equal_opportunity. Repeatable."),
    ] = None,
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
    """Tell whether groups are treated differently, and how sure we can be.

    With only a file, list its columns and suggest a command.
    """
    spec = running.settings_from(locals())
    running.check_outputs([*files, *(join or ())], out or (), [save_spec])

    roles = (spec.decision, spec.score, spec.stage, spec.outcome, spec.total, spec.selected)
    if not (spec.group or any(roles)):
        from evenhand.cli.survey import survey

        with showing_progress("Looking at the columns"):
            listed = survey(files, spec, join)
        with running.standard_output():
            listed.show(json)
        if out or save_spec or spec.fail_on:
            running.tell("Error: nothing was audited. Name the columns, as suggested above.")
            raise typer.Exit(running.BAD_INPUT)
        return

    import evenhand

    with showing_progress():
        result = evenhand.audit(files, spec=spec, join=join)
    if save_spec:
        spec.save(save_spec)
    running.deliver(result, out or (), json)
    if spec.fail_on and result.fails(spec.fail_on):
        # With --json sent to a file, this line is all that a pipeline's log shows.
        running.tell(f"The condition --fail-on {spec.fail_on} holds. {_why(result, spec.fail_on)}")
        raise typer.Exit(running.CONDITION_HOLDS)


def _why(result: "AuditResult", condition: "FailOn") -> str:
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
